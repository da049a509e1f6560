"""How often a lexicon built from bare text holds the pronunciation of the right vowels.

    python benchmarks/lexicon.py VOWELIZED

The marks are stripped and a phoneme lexicon is built. Each word that the reference vowelizes is
then pronounced from the reference's marks, in its sentence and on its own.
"""

import argparse
import re
import tempfile
from pathlib import Path

from timing import print_head, print_row

from asr_textprep.lexicon import build_lexicon
from asr_textprep.lexicon.entries import Limits
from asr_textprep.pronounce import Phonemizer
from asr_textprep.script.letters import LETTERS, MARKS, strip_marks

LIMITS = [Limits(2), Limits(4), Limits(min_count=0.1), Limits(), Limits(32, 0, 0.001)]


def references(path: Path) -> tuple[list[str], list[tuple[str, str, str]]]:
    """The bare lines, and for each vowelized word its headword and its two pronunciations."""
    # Of a word's alternatives, the first is taken.
    text = re.sub(
        f"(?<=[{LETTERS}{MARKS}])/[{LETTERS}]+[{MARKS}][{LETTERS}{MARKS}]*",
        "",
        path.read_text("utf-8"),
    )
    lines, phonemize = text.splitlines(), Phonemizer()
    words = [
        word
        for line in lines
        for word in phonemize.words(line)
        if re.search(f"[{MARKS}]", line[word.start : word.end]) and word.text[0] in LETTERS
    ]
    alone = phonemize.lines(word.text for word in words)
    said = [
        (strip_marks(w.text), " ".join(w.phones), own) for w, own in zip(words, alone, strict=True)
    ]
    return list(map(strip_marks, lines)), said


def measure(lines: list[str], said: list[tuple[str, str, str]], limits: Limits) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "bare.txt")
        corpus.write_text("\n".join(lines), "utf-8")
        entries = build_lexicon(corpus, Path(folder, "dict"), **vars(limits)).entries
    held = {(entry.word, entry.pronunciation) for entry in entries}
    recalls = (100 * sum((row[0], row[i]) in held for row in said) / len(said) for i in (1, 2))
    return [len(entries) / len({entry.word for entry in entries}), *recalls]


def main() -> None:
    parser = argparse.ArgumentParser(description="Lexicon recall against size.")
    parser.add_argument("vowelized", type=Path)
    lines, said = references(parser.parse_args().vowelized)
    print_head(
        "`--max-variants`",
        "`--min-probability`",
        "`--min-count`",
        "Variants a word",
        "In its sentence, %",
        "On its own, %",
    )
    for limits in LIMITS:
        given = ("Default" if v == getattr(Limits(), k) else v for k, v in vars(limits).items())
        print_row(*given, *(f"{x:.2f}" for x in measure(lines, said, limits)))


if __name__ == "__main__":
    main()
