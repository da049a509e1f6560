"""Applies a proofreader's corrections to a draft, and writes the labels.

A draft is a TSV of source sentences and their vowelized forms. A correction is a line's number,
the right word and, if its letters recur in the line, which occurrence. A number and `-` drops
the line.
"""

import argparse
import sys
from pathlib import Path

from marks import checksum, marks_of

from asr_textprep.diacritize.convention import completed, in_convention
from asr_textprep.script.spelling import SKELETON
from asr_textprep.script.words import WORD, parse_word


def _skeleton(word: str) -> str:
    return parse_word(word).letters.translate(SKELETON)


def corrected(line: str, right: str, occurrence: str = "") -> str:
    word = completed(parse_word(right)) if WORD.fullmatch(right) else None
    if not (word := word and in_convention(word)):
        raise ValueError("the word lacks a mark, or has an impossible one")
    found = [match for match in WORD.finditer(line) if _skeleton(match[0]) == _skeleton(right)]
    if not found:
        raise ValueError("the line has no word with these letters")
    if not occurrence:
        found = [match for match in found if match[0] != str(word)] or found[:1]
        if len(found) > 1:
            raise ValueError("these letters recur in the line: add which occurrence")
    elif not 1 <= int(occurrence) <= len(found):
        raise ValueError(f"these letters occur {len(found)} times")
    match = found[int(occurrence or 1) - 1]
    return line[: match.start()] + str(word) + line[match.end() :]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("draft", type=Path)
    parser.add_argument("corrections", type=Path)
    parser.add_argument("output", type=Path, help="a .txt gets whole sentences, a .tsv only marks")
    args = parser.parse_args()
    rows = [row.split("\t") for row in args.draft.read_text("utf-8").splitlines()]
    kept, dropped, faults = dict(enumerate(rows, 1)), set(), 0
    for correction in filter(str.strip, args.corrections.read_text("utf-8").splitlines()):
        try:
            number, right, *occurrence = correction.split()
            if right == "-":
                dropped.add(int(number))
            else:
                kept[int(number)][1] = corrected(kept[int(number)][1], right, *occurrence)
        except (ValueError, KeyError, TypeError) as error:
            print(f"{correction}: {error}", file=sys.stderr)
            dropped.update(int(n) for n in correction.split()[:1] if n.isdigit())
            faults += 1
    rows = [row for number, row in kept.items() if number not in dropped]
    whole = args.output.suffix == ".txt"
    lines = [new if whole else f"{checksum(old)}\t{marks_of(old, new)}" for old, new in rows]
    args.output.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    words = sum(len(WORD.findall(new)) for _, new in rows)
    print(f"{words} words kept; {len(dropped)} lines dropped, {faults} for a faulty correction")


if __name__ == "__main__":
    main()
