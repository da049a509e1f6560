"""Maps each system's output to words, combines systems, and prints the paper's Tables 2 to 5.

Run in the work folder.
"""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from asr_textprep.backmap import Backmapper
from asr_textprep.score import rover, score_wer

SETS = ("dev", "test")
SCHEMES = {"word": "Word", "d2": "D2", "d2+al": "D2+Al", "d2+rejoin": "D2+rejoin"}
SYSTEMS = {
    f"{letter} {SCHEMES[scheme]}": f"{scheme}-{units}"
    for units, letter in (("grapheme", "G"), ("vowelized", "V"), ("phoneme", "P"))
    for scheme in ("word", "d2")
}
COMBINED = [
    ("V Word", "G Word"),
    ("G D2", "G Word"),
    ("V Word", "G D2"),
    ("P D2", "V Word", "G D2"),
]


@cache
def words(part: str, system: str, order: int = 4, mapping: int = 3) -> Path:
    tokens = Path("decode", system, f"{part}.{order}.tokens.ctm")
    if system.startswith("word"):
        return tokens
    mapped = tokens.with_name(f"{part}.{order}.words{mapping}.ctm")
    Backmapper(f"systems/backmapper{mapping}").files([tokens], mapped)
    return mapped


def wer(part: str, hypothesis: Path) -> str:
    return f"{score_wer([f'text/{part}/text.normalized'], hypothesis).references[0].errors.wer:.1f}"


def rates(*system: str | int) -> list[str]:
    return [wer(part, words(part, *system)) for part in SETS]


def combined(names: tuple[str, ...]) -> list[str]:
    outputs = {
        part: Path("decode", f"{'+'.join(map(SYSTEMS.get, names))}.{part}.ctm") for part in SETS
    }
    for part, output in outputs.items():
        rover([words(part, SYSTEMS[name]) for name in names], output)
    return [f"ROVER: {' + '.join(names)}", *map(wer, SETS, outputs.values())]


def out_of_vocabulary(scheme: str) -> list[str]:
    whole = json.loads(Path("systems", scheme, "oov.json").read_bytes())["vocabularies"][-1]
    figures = (f"{whole[name]:.2f}" for name in ("morphemes_per_word", "normalized_oov_rate"))
    return [SCHEMES[scheme], f"{whole['size']:,}", *figures]


def table(title: str, headings: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n{title}\n")
    for row in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(row)} |")


def main() -> None:
    print(Path("corpus/origin.txt").read_text("utf-8").strip())
    table(
        "Table 2. Out of vocabulary, on test.",
        ["System", "Vocabulary", "Morphemes a word", "Normalised OOV, %"],
        map(out_of_vocabulary, ("word", "d2", "d2+al")),
    )
    mappings = [("word", 3), ("d2", 1), ("d2", 3), ("d2+rejoin", 3)]
    table(
        "Table 3. WER, %, of graphemic systems with 4-grams, by the order of the back-mapper.",
        ["System", "Back-mapper", *SETS],
        (
            [SCHEMES[s], f"{n}-gram" if s != "word" else "none", *rates(f"{s}-grapheme", 4, n)]
            for s, n in mappings
        ),
    )
    table(
        "Table 4. WER, %, of graphemic systems, by the order of the language model.",
        ["System", "Order", *SETS],
        (
            [SCHEMES[scheme], str(order), *rates(f"{scheme}-grapheme", order)]
            for scheme in ("word", "d2", "d2+al")
            for order in (3, 4, 5)
        ),
    )
    table(
        "Table 5. WER, %, with 4-grams. Units are graphemic (G), vowelized (V) or phonemes (P).",
        ["System", *SETS],
        [*([name, *rates(system)] for name, system in SYSTEMS.items()), *map(combined, COMBINED)],
    )


if __name__ == "__main__":
    main()
