"""A word in a dialect as it is to be pronounced. Its marks alone do not settle its sounds."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

from asr_textprep.script.clitics import Split
from asr_textprep.script.letters import ALEF, ALEFS, ARTICLE, LAM, WAW

# What stands between the fields in `Reading.spoken`.
SEPARATOR = "/"
PHONE = re.compile("dʒ|tʃ|[sdtðzl]ˤ|[aiueo]ː|[ʔbptθʒɡħxdðrzsʃʕɣfvqklmnhwjaiueoə]")
_VOWELS = "aiueoə"


class Transcription(NamedTuple):
    """Its ``str`` is the `Reading.spoken` of a word in a dialect."""

    text: str
    dialect: str
    phones: str
    """As in `Reading.phones`."""
    unstressed: int = 0
    """How many of the phones are those of an article or a conjunction, which take no stress."""

    def __str__(self) -> str:
        return SEPARATOR.join(map(str, self))

    @classmethod
    def parse(cls, spoken: str) -> Self | None:
        """None for a word in Standard Arabic."""
        if SEPARATOR not in spoken:
            return None
        text, dialect, phones, unstressed = spoken.split(SEPARATOR)
        return cls(text, dialect, phones, int(unstressed))


def marked(spoken: str) -> str:
    """The vowelized letters of any `Reading.spoken`."""
    return spoken.partition(SEPARATOR)[0]


def phones_in(letters: str, count: int, phones: Sequence[str]) -> int:
    """How many of a word's `phones` belong to its first `count` letters, which are proclitics.

    A vowel between the two parts is the proclitic's (bi-lbeet), unless the stem writes it with
    an alef (b-aktib).
    """
    at = 0
    for letter in letters[:count].replace(ALEF, ""):
        # A helping vowel can come first, and "and" can be just u.
        at += 1 + (at < len(phones) and phones[at][0] in _VOWELS and letter != WAW)
    stem = letters[count:]
    is_the_stem_s = stem.startswith(tuple(ALEFS)) and not stem.startswith(ARTICLE)
    if 0 < at < len(phones) and phones[at][0] in _VOWELS and not is_the_stem_s:
        at += 1
    return min(at, len(phones))


def unstressed_phones(letters: str, split: Split, phones: str) -> int:
    """The `Transcription.unstressed` of a word with this split."""
    count = letters.find(LAM, split.clitic_count) + 1 if split.article else split.conjunction
    return phones_in(letters, count, phones.split()) if count else 0
