"""Compares `phonemize --alphabet halabi --endings full` with the Arabic Speech Corpus's phones.

    python benchmarks/halabi.py TABLE [--show N]

TABLE has an id, vowelized text and phones on each line, with tabs between. Every fourth line was
set aside before the rules were written. --show prints the commonest differences in the others.
"""

import argparse
from collections import Counter
from pathlib import Path

from rapidfuzz.distance import Levenshtein
from timing import print_head, print_row

from asr_textprep.pronounce import Phonemizer

BETWEEN_WORDS = "+"


def phones(line: str) -> list[str]:
    return [phone for phone in line.split() if phone != BETWEEN_WORDS]


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare with the Arabic Speech Corpus.")
    parser.add_argument("table", type=Path)
    parser.add_argument("--show", type=int, default=0)
    args = parser.parse_args()
    rows = [line.split("\t")[1:] for line in args.table.read_text("utf-8").splitlines()]
    parts = {"Studied": [row for i, row in enumerate(rows, 1) if i % 4]}
    parts |= {} if args.show else {"Set aside": rows[3::4]}
    phonemizer, differences = Phonemizer("halabi", endings="full"), Counter[tuple[str, str]]()
    print_head("Lines", "Number", "Phones", "Differ, %")
    for name, part in parts.items():
        wrong = total = 0
        for (_, theirs), ours in zip(part, phonemizer.lines(t for t, _ in part), strict=True):
            wanted, found = phones(theirs), phones(ours)
            wrong, total = wrong + Levenshtein.distance(wanted, found), total + len(wanted)
            differences.update(
                (" ".join(wanted[a:b]), " ".join(found[c:d]))
                for kind, a, b, c, d in Levenshtein.opcodes(wanted, found)
                if kind != "equal"
            )
        print_row(name, str(len(part)), str(total), f"{100 * wrong / total:.2f}")
    for (theirs, ours), count in differences.most_common(args.show):
        print(f"{count}\t{theirs}\t{ours}")


if __name__ == "__main__":
    main()
