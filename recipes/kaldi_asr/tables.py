"""Maps each system's output to words, combines systems, and prints the paper's Tables 2 to 5.

Run in the work folder.
"""

import json
from functools import cache, partial
from pathlib import Path

from figures import SETS, Output, differences, rates, table

from asr_textprep.backmap import Backmapper
from asr_textprep.score import rover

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
COMPARED = [
    ("G D2", "G Word"),
    ("V Word", "G Word"),
    ("V D2", "V Word"),
    ("V D2", "G Word"),
    ("P Word", "V Word"),
    ("P D2", "V D2"),
    ("ROVER: P D2 + V Word + G D2", "P D2"),
]


@cache
def backmapper(order: int) -> Backmapper:
    return Backmapper(f"systems/backmapper{order}")


@cache
def words(system: str, order: int, mapping: int, part: str) -> Path:
    tokens = Path("decode", system, f"{part}.{order}.tokens.ctm")
    if system.startswith("word"):
        return tokens
    mapped = tokens.with_name(f"{part}.{order}.words{mapping}.ctm")
    backmapper(mapping).files([tokens], mapped)
    return mapped


def output(system: str, order: int = 4, mapping: int = 3) -> Output:
    return partial(words, system, order, mapping)


@cache
def combined(names: tuple[str, ...], part: str) -> Path:
    path = Path("decode", f"{'+'.join(map(SYSTEMS.get, names))}.{part}.ctm")
    rover([output(SYSTEMS[name])(part) for name in names], path)
    return path


def out_of_vocabulary(scheme: str) -> list[str]:
    whole = json.loads(Path("systems", scheme, "oov.json").read_bytes())["vocabularies"][-1]
    figures = (f"{whole[name]:.2f}" for name in ("morphemes_per_word", "normalized_oov_rate"))
    return [SCHEMES[scheme], f"{whole['size']:,}", *figures]


def variant_probabilities() -> None:
    systems, pairs = {}, []
    for name, system in SYSTEMS.items():
        if Path("decode", f"{system}-audio").exists():
            uniform, text, audio = (f"{name}, {kind}" for kind in ("uniform", "text", "audio"))
            systems[uniform] = output(f"{system}-uniform")
            systems |= {text: output(system), audio: output(f"{system}-audio")}
            pairs += [(text, uniform), (audio, text)]
    table(
        "WER, %, by where the probabilities of the pronunciations come from.",
        ["System", *SETS],
        ([name, *rates(own)] for name, own in systems.items()),
    )
    differences(systems, pairs)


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
            [
                SCHEMES[s],
                "none" if s == "word" else f"{n}-gram",
                *rates(output(f"{s}-grapheme", 4, n)),
            ]
            for s, n in mappings
        ),
    )
    table(
        "Table 4. WER, %, of graphemic systems, by the order of the language model.",
        ["System", "Order", *SETS],
        (
            [SCHEMES[scheme], str(order), *rates(output(f"{scheme}-grapheme", order))]
            for scheme in ("word", "d2", "d2+al")
            for order in (3, 4, 5)
        ),
    )
    systems = {name: output(system) for name, system in SYSTEMS.items()}
    systems |= {f"ROVER: {' + '.join(names)}": partial(combined, names) for names in COMBINED}
    table(
        "Table 5. WER, %, with 4-grams. Units are graphemic (G), vowelized (V) or phonemes (P).",
        ["System", *SETS],
        ([name, *rates(own)] for name, own in systems.items()),
    )
    differences(systems, COMPARED)
    variant_probabilities()


if __name__ == "__main__":
    main()
