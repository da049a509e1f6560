"""The forms that a word's last sounds take, by what follows it."""

import re
from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

from asr_textprep.pronounce.phones import LONG, ONSET, SHORT, STEM_START

_SHORTENED = dict(zip(LONG, SHORT, strict=True))
_LENGTHENED = {"iy": "I", "uw": "U"}
_TEH_MARBUTA, _PLURAL_WAW = "p", "+"
# Speakers keep the last vowel of huwa and hiya even at a pause, and that of a lone particle.
_KEEPS_ITS_VOWEL = re.compile("(?:[wf]a)?(?:huw|hiy)|[^aiuAIU]*")
# "Son of" between two names has no vowel but its ending. Without that it is bin.
SON, SON_ALONE = "bn", "bin"
_MIN = re.compile("(?:[wf]a)?min")
# -hum, -kum and -tum, but not the stems of yahkum, yaktum and yashtum. -him follows only i or y.
_PLURAL_PRONOUN = re.compile("(?<=[iIy])him$|hum$|(?<![au]H)kum$|(?<!a[kcx])tum$")


class End(IntEnum):
    """What comes after a word. The value is the place of that form in `WordForms`."""

    PAUSE = 0
    WORD = 1
    ARTICLE = 2
    CONNECTING_ALEF = 3
    # A word, for a speaker who leaves endings off.
    CLIPPED = 4


class WordForms(NamedTuple):
    """A word's phone symbols before each `End`."""

    pausal: str
    full: str
    before_article: str
    before_connecting_alef: str
    clipped: str
    kind: End
    """What this word is to the one before it."""

    @classmethod
    def always(cls, phones: str, kind: End = End.WORD) -> "WordForms":
        return cls(phones, phones, phones, phones, phones, kind)

    def form(self, end: End) -> str:
        return self[:5][end]


def _helped(full: str, plural_waw: bool) -> tuple[str, str]:
    """Three consonants never meet, and a closed syllable holds no long vowel.

    So mina l-bayt, lahumu l-haqq, qalati l-bint, and fi l-bayt with a short i.
    """
    last = full[-1]
    if last in SHORT:
        return full, full
    if last in LONG:
        joined = full[:-1] + _SHORTENED[last]
    else:
        joined = full + (
            "u" if plural_waw or (last == "m" and _PLURAL_PRONOUN.search(full)) else "i"
        )
    return full + "a" if last == "n" and _MIN.fullmatch(full) else joined, joined


def with_endings(phones: str, endings: Mapping[str, str]) -> WordForms:
    """Every form of a word, from the result of `to_phones` and a dialect's `endings`."""
    plural_waw, phones = phones[-1] == _PLURAL_WAW, phones.removesuffix(_PLURAL_WAW)
    ending = endings.get(phones[-1], "")
    stem = phones[:-1] if ending else phones
    full = stem + ending
    if stem[-1] == _TEH_MARBUTA:
        # It is t before an ending and in construct. At a pause: madrasa, but hayah.
        pausal = stem[:-1] if stem[-2:-1] == "a" else stem[:-1] + "h"
        full = f"{stem[:-1]}t{ending}" if ending else pausal
        clipped = (
            full[:-1]
            if len(ending) == 1 and f"a{STEM_START}" not in stem and f"i{STEM_START}l" not in stem
            else pausal
        )
    elif stem == SON:
        pausal = clipped = SON_ALONE
        full = full if ending else SON_ALONE
    elif ending == "an":
        pausal, clipped = stem + "A", full
    elif len(stem) < 6 and _KEEPS_ITS_VOWEL.fullmatch(stem):
        pausal = clipped = full
    elif stem.endswith("iyy"):  # in running speech, misriyy is misri
        pausal, clipped = stem, stem[:-3] + "I"
    else:  # baqiya becomes baqi
        pausal = clipped = stem[:-2] + _LENGTHENED[stem[-2:]] if stem[-2:] in _LENGTHENED else stem
    kind = End.WORD if full[0] != ONSET else End.ARTICLE if full[1] == "a" else End.CONNECTING_ALEF
    return WordForms(pausal, full, *_helped(full, plural_waw), clipped, kind)
