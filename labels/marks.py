"""Sentences of other people's text, and their marks kept apart from them.

A row of `proofread/*.tsv` is the checksum of a bare sentence, a tab, and a hexadecimal
digit for each letter's marks, with a space between words. A corrected letter precedes its digit.
"""

import bz2
import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from asr_textprep.script.letters import strip_marks
from asr_textprep.script.words import WORD, Word, parse_word

LABELS = Path(__file__).parent
_VOWELS = "\u064e\u064f\u0650\u064b\u064c\u064d"
_SHADDA, _SUKUN = "\u0651", "\u0652"
_MARKS = ("", *_VOWELS, *(_SHADDA + vowel for vowel in _VOWELS), _SUKUN, _SHADDA, _SHADDA + _SUKUN)
_CODE = re.compile("([^0-9a-f]?)([0-9a-f])")
_SENTENCE_END = re.compile(r"(?<=[.!؟؛])\s+")


def source_sentences(data: Path, source: str) -> Iterator[str]:
    """The sentences of DATA/text/SOURCE.txt, or of that file with .bz2 added."""
    path = data / "text" / f"{source}.txt"
    with path.open("rb") if path.exists() else bz2.open(f"{path}.bz2") as stream:
        for line in map(bytes.decode, stream):
            yield from filter(None, map(" ".join, map(str.split, _SENTENCE_END.split(line))))


def checksum(sentence: str) -> str:
    return hashlib.sha256(strip_marks(sentence).encode()).hexdigest()[:12]


def marks_of(source: str, vowelized: str) -> str:
    """The codes that turn the sentence `source` into `vowelized`."""
    pairs = zip(WORD.findall(source), WORD.findall(vowelized), strict=True)
    return " ".join(
        "".join(
            letter * (letter != typed) + f"{_MARKS.index(mark):x}"
            for typed, letter, mark in zip(parse_word(old).letters, *parse_word(new), strict=True)
        )
        for old, new in pairs
    )


def with_marks(source: str, codes: str) -> str:
    words = iter(codes.split())

    def marked(match: re.Match[str]) -> str:
        pairs = list(zip(parse_word(match[0]).letters, _CODE.findall(next(words)), strict=True))
        letters = "".join(letter or typed for typed, (letter, _) in pairs)
        return str(Word(letters, tuple(_MARKS[int(digit, 16)] for _, (_, digit) in pairs)))

    return WORD.sub(marked, source)


def proofread_marks() -> dict[str, str]:
    """The codes of every proofread sentence, by its checksum."""
    paths = sorted((LABELS / "proofread").glob("*.tsv"))
    return dict(row.split("\t") for path in paths for row in path.read_text("utf-8").splitlines())
