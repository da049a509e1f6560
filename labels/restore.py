"""Writes the labels as vowelized text: `composed.txt`, `interface.txt` and `proofread.txt`.

The proofread marks are put back on the sentences of DATA/text.
"""

import argparse
import sys
from pathlib import Path

from choose import SOURCES
from marks import LABELS, checksum, proofread_marks, source_sentences, with_marks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, help="a folder")
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    for name in ("composed", "interface"):
        texts = (path.read_bytes() for path in sorted((LABELS / name).glob("*.txt")))
        (args.output / f"{name}.txt").write_bytes(b"".join(texts))
    marks = proofread_marks()
    with (args.output / "proofread.txt").open("w", encoding="utf-8") as proofread:
        for source in SOURCES:
            for sentence in source_sentences(args.data, source):
                if codes := marks.pop(checksum(sentence), None):
                    print(with_marks(sentence, codes), file=proofread)
    if marks:
        print(f"{len(marks):,} proofread sentences are not in {args.data}", file=sys.stderr)


if __name__ == "__main__":
    main()
