"""Phones as text, with the options that voices need: stress, emphasis and endings."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from asr_textprep.diacritize.endings import Endings
from asr_textprep.errors import TextprepError, check_choice
from asr_textprep.pronounce.halabi import in_halabi
from asr_textprep.pronounce.joins import BETWEEN_WORDS, BREAK
from asr_textprep.pronounce.manner import Manner
from asr_textprep.pronounce.phones import (
    ALL_LONG,
    ALL_SHORT,
    COLOURED,
    LONG,
    NAMES,
    ONSET,
    SHORT,
    STEM_START,
    STRESS,
    Alphabet,
)
from asr_textprep.pronounce.punctuation import PUNCTUATION

_ANY_SHORT, _ANY_LONG = ALL_SHORT + SHORT.translate(COLOURED), ALL_LONG + LONG.translate(COLOURED)
_V, _C = (
    f"[{_ANY_SHORT}{_ANY_LONG}]",
    f"[^{STEM_START}{_ANY_SHORT}{_ANY_LONG}{BETWEEN_WORDS}{BREAK}\n]",
)
_END = f"(?=[{BETWEEN_WORDS}{BREAK}\n])"
# A stressed vowel's symbol is its plain one, moved up by this much.
_STRESSED = 0x80

_EMPHATIC = "[SDTZXqL]"
_BESIDE_EMPHATIC = re.compile(
    f"[{SHORT}{LONG}](?:(?<={_EMPHATIC}.)|(?={STRESS}?{STEM_START}?{_EMPHATIC}))"
)
# Stress falls on a last syllable that is extra heavy (kitab, katabt), else on a heavy last but one
# (kitabun), else on the last but two (kataba), or on the first of a shorter word.
_STRESS = re.compile(
    f"(?<![^{STEM_START}{BETWEEN_WORDS}\n])(?![^{BETWEEN_WORDS}\n]*[{STRESS}{STEM_START}])(?:"
    + "|".join(
        f"[^{BETWEEN_WORDS}\n]*?(?={syllables}{_END})"
        for syllables in (
            f"(?:[{_ANY_LONG}]{_C}+|{_V}{_C}{{2,}})",
            f"(?:[{_ANY_LONG}]{_C}+|{_V}{_C}{{2,}}){_V}{_C}*",
            f"(?:{_V}{_C}*){{1,3}}",
        )
    )
    + f"){_V}"
)
# A word in a dialect comes with its stress.
_GIVEN_STRESS = re.compile(_V + STRESS)
# wa and fa take no stress from the little word that they lead: wa-qad, fa-lam.
_LEADING_AND = re.compile(
    f"(?<![^{BETWEEN_WORDS}\n])[wf]a(?=(?:qad|la[mnw]|[lm][aA]|f[iI]|m[ai]n|Ean|hal|C[ai]n)[ai]?{_END})"
)


def _stressed(vowel: str) -> str:
    return chr(ord(vowel) + _STRESSED)


@dataclass(frozen=True)
class Voice:
    alphabet: Alphabet = "ascii"
    stress: bool = False
    emphasis: bool = False
    endings: Endings = "pausal"

    def __post_init__(self) -> None:
        check_choice("alphabet", self.alphabet, get_args(Alphabet))
        check_choice("endings", self.endings, get_args(Endings))
        if self.stress and self.alphabet == "halabi":
            raise TextprepError("the halabi alphabet has no mark for stress. Leave --stress out.")

    @property
    def manner(self) -> Manner:
        return Manner(self.endings, weak_words=self.stress, shortens=self.alphabet != "halabi")

    @cached_property
    def _names(self) -> NDArray[np.bytes_]:
        """By each symbol's code, its name and a space, padded with zero bytes."""
        names = NAMES[self.alphabet] | {sign: sign for sign in PUNCTUATION + BETWEEN_WORDS}
        names[ONSET] = names["C"]
        for vowel in _ANY_SHORT + _ANY_LONG if self.stress else ():
            marked = f"ˈ{names[vowel]}" if self.alphabet == "ipa" else f"{names[vowel]}1"
            names[_stressed(vowel)] = marked
        spaced = {symbol: f"{name} " for symbol, name in names.items()} | {"\n": "\n"}
        return np.array([spaced.get(chr(code), "").encode() for code in range(2 * _STRESSED)])

    def spell(self, text: str) -> list[str]:
        """The phones of each line of symbols, with spaces between. The last line ends too."""
        if self.alphabet == "halabi":
            return in_halabi(text).replace(" \n", "\n").split("\n")[:-1]
        if self.stress:
            text = _LEADING_AND.sub(lambda match: match[0] + STEM_START, text)
        if self.emphasis:
            text = _BESIDE_EMPHATIC.sub(lambda match: match[0].translate(COLOURED), text)
        if self.stress:
            text = _STRESS.sub(lambda match: match[0][:-1] + _stressed(match[0][-1]), text)
            if STRESS in text:
                text = _GIVEN_STRESS.sub(lambda match: _stressed(match[0][0]), text)
        # str.translate would take a sixth of the whole time.
        padded = self._names.take(np.frombuffer(text.encode("latin-1"), np.uint8)).tobytes()
        return padded.translate(None, b"\0").replace(b" \n", b"\n").decode().split("\n")[:-1]
