"""Writes drafts to proofread: the sentences on which two diacritizers differ most.

The three files have the same sentences, a line each. Those that have labels are left out.
"""

import argparse
import random
from pathlib import Path

from marks import checksum, proofread_marks

from asr_textprep.script.words import WORD

_DRAFT_WORDS = 2200
# A sentence with more differences than this is usually garbled.
_MOST_DIFFERENT = 0.4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("sentences", "best", "other"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--words", type=int, required=True)
    parser.add_argument("-o", "--output", required=True, help="drafts are named OUTPUT-001.tsv...")
    args = parser.parse_args()
    texts = (
        path.read_text("utf-8").splitlines() for path in (args.sentences, args.best, args.other)
    )
    labelled, ranked = proofread_marks(), []
    for sentence, best, other in zip(*texts, strict=True):
        words = WORD.findall(best)
        differences = sum(map(str.__ne__, words, WORD.findall(other)))
        if 0 < differences <= _MOST_DIFFERENT * len(words) and checksum(sentence) not in labelled:
            ranked.append((differences / (len(words) + 6), len(words), f"{sentence}\t{best}\n"))
    chosen, left = [], args.words
    for _, words, row in sorted(ranked, reverse=True):
        if (left := left - words) >= 0:
            chosen.append((words, row))
    random.Random(0).shuffle(chosen)
    drafts: dict[int, list[str]] = {}
    total = 0
    for words, row in chosen:
        drafts.setdefault(1 + (total := total + words) // _DRAFT_WORDS, []).append(row)
    for number, rows in drafts.items():
        Path(f"{args.output}-{number:03}.tsv").write_text("".join(rows), "utf-8")


if __name__ == "__main__":
    main()
