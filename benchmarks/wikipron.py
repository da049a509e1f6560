"""Compares the lexicon of a bare word list with WikiPron's Arabic pronunciations.

    python benchmarks/wikipron.py WIKIPRON [--show N]

WIKIPRON has a headword, a tab and IPA phones on each line. Short vowels and doubling come from the
diacritizer, so differences in them are counted apart. --show prints some of the others.
"""

import argparse
import re
import tempfile
from pathlib import Path

from timing import print_head, print_row

from asr_textprep.lexicon import build_lexicon
from asr_textprep.pronounce.phones import NAMES

_IPA = {NAMES["ascii"][symbol]: ipa for symbol, ipa in NAMES["ipa"].items()}


def comparable(phones: str) -> str:
    """Without spaces and tie bars, and with the dark l as a plain one."""
    return re.sub("[ \u0361]", "", phones).replace("lˤ", "l").replace("ɫ", "l")


def consonants(phones: str) -> str:
    """Long vowels stay, and a doubled consonant counts once."""
    return re.sub(r"(dʒ|.ˤ?)\1", r"\1", re.sub("[aiu](?!ː)", "", phones))


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare with WikiPron.")
    parser.add_argument("wikipron", type=Path)
    parser.add_argument("--show", type=int, default=0)
    args = parser.parse_args()
    theirs, ours = {}, {}
    for line in args.wikipron.read_text("utf-8").splitlines():
        word, phones = line.split("\t")
        theirs.setdefault(word, []).append(comparable(phones))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "words.txt").write_text("\n".join(theirs), "utf-8")
        for word, _, phones in build_lexicon(
            Path(folder, "words.txt"), Path(folder, "dict")
        ).entries:
            ours.setdefault(word, []).append(
                comparable("".join(_IPA.get(p, p) for p in phones.split()))
            )
    words = [word for word in theirs if word in ours]
    missed = [word for word in words if not set(theirs[word]) & set(ours[word])]
    beyond_vowels = [
        word
        for word in missed
        if not set(map(consonants, theirs[word])) & set(map(consonants, ours[word]))
    ]
    shares = {
        "One of its readings is among ours": len(words) - len(missed),
        "Only short vowels or doubling differ": len(missed) - len(beyond_vowels),
        "Something else differs": len(beyond_vowels),
    }
    variants = f"{sum(len(ours[word]) for word in words) / len(words):.2f}"
    print_head("Headwords", "Variants a word", *shares)
    print_row(f"{len(words):,}", variants, *(f"{n / len(words):.1%}" for n in shares.values()))
    for word in beyond_vowels[:: max(1, len(beyond_vowels) // args.show)] if args.show else ():
        print(word, "|".join(theirs[word]), "|".join(ours[word][:2]))


if __name__ == "__main__":
    main()
