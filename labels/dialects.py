"""Lists dialect words and sentences to transcribe, and stores their pronunciations.

`words`, `dev` and `sentences` print numbered items of DATA/dialects. With --store, they read
lines of a number and its transcription instead, and add them to `dialects/DIALECT-PART.tsv`.
`headwords` only stores, and its lines have the word itself in place of a number.
"""

import argparse
import bz2
import re
import sys
from collections import Counter
from pathlib import Path

from marks import LABELS, checksum

from asr_textprep.script.letters import strip_marks
from asr_textprep.script.words import WORD

TEXTS = {
    "egyptian": "text-egyptian-dialogue",
    "levantine": "text-levantine",
    "gulf": "text-gulf",
    "moroccan": "text-moroccan",
}
_WORDS = 20_000
_LENGTHS = range(5, 19)
_FORM = "(?:[ʔbtθʒɡħxdðrzsʃʕɣfqklmnhwjvp]ˤ?|[aiueoə]ː?|[+])+"
_TRANSCRIPTION = re.compile(f"{_FORM}(?:[|]{_FORM})*")


def items(data: Path, dialect: str, part: str) -> list[str]:
    """The commonest words, or sentences in the order of their checksums. A sixteenth is dev."""
    with bz2.open(data / "dialects" / f"{TEXTS[dialect]}.txt.bz2", "rt", encoding="utf-8") as text:
        lines = {" ".join(WORD.findall(strip_marks(line))) for line in text}
    own = sorted((x for x in lines if checksum(x).startswith("0") == (part == "dev")), key=checksum)
    if part == "words":
        return [word for word, _ in Counter(" ".join(own).split()).most_common(_WORDS)]
    return [line for line in own if len(line.split()) in _LENGTHS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("dialect", choices=TEXTS)
    parser.add_argument("part", choices=["words", "dev", "sentences", "headwords"])
    parser.add_argument("--store", action="store_true")
    args = parser.parse_args()
    is_composed = args.part == "headwords"
    listed = {} if is_composed else dict(enumerate(items(args.data, args.dialect, args.part), 1))
    if not args.store:
        sys.stdout.writelines(f"{number} {item}\n" for number, item in listed.items())
        return
    path = LABELS / "dialects" / f"{args.dialect}-{args.part}.tsv"
    with path.open("a", encoding="utf-8") as labels:
        for number, *forms in filter(None, map(str.split, sys.stdin)):
            item = strip_marks(number) if is_composed else listed[int(number)]
            forms = [form.replace("g", "ɡ") for form in forms]
            if len(forms) == len(item.split()) and all(map(_TRANSCRIPTION.fullmatch, forms)):
                key = item if args.part.endswith("words") else checksum(item)
                print(key, " ".join(forms), sep="\t", file=labels)
            else:
                print(f"{number}: not one transcription for each word of {item}", file=sys.stderr)


if __name__ == "__main__":
    main()
