"""English phones as an Arabic speaker says them, in vowelized Arabic letters."""

import re
from collections.abc import Sequence

from asr_textprep.script.buckwalter import to_buckwalter
from asr_textprep.script.letters import (
    ALEF,
    ALEF_HAMZA_ABOVE,
    ALEF_HAMZA_BELOW,
    ALEF_MADDA,
    FATHA,
    HAMZA,
    KASRA,
    SHORT_VOWELS,
    SUKUN,
    WAW,
    YEH,
)
from asr_textprep.script.tables import read_table

_SOUNDS: dict[str, list[tuple[str, str]]] = {}
for _phone, _pattern, _arabic, _ in read_table(__file__, "latin_sounds"):
    _SOUNDS.setdefault(_phone, []).append((_pattern, _arabic))

_SEATS = (
    (HAMZA + FATHA + ALEF, ALEF_MADDA),
    (HAMZA + KASRA, ALEF_HAMZA_BELOW + KASRA),
    (HAMZA, ALEF_HAMZA_ABOVE),
)
# From safe Buckwalter to phone symbols. A waw or yeh with no mark of its own is a long vowel.
_READING = (
    ("M", "CA"),
    ("[OI]", "C"),
    ("aA", "A"),
    ("iy(?![aiuoA])", "I"),
    ("uw(?![aiuoAI])", "U"),
    ("o", ""),
)


class Loanword(str):
    """A spelling that is said letter for letter. The rules of Arabic would mishear some: they
    take "faster" for fa- and a verb with a silent alef."""

    __slots__ = ()

    @property
    def phones(self) -> str:
        symbols = to_buckwalter(self, "safe")
        for letters, phone in _READING:
            symbols = re.sub(letters, phone, symbols)
        return symbols


def _joined(spelling: str, sound: str) -> str:
    if sound[0] not in SHORT_VOWELS:  # a consonant is never doubled
        return spelling if spelling.endswith(sound) else spelling + sound
    if spelling.endswith(SUKUN):
        return spelling[:-1] + sound
    # Every syllable starts with a consonant: a glide after a long i or u (vidiyu), else a hamza.
    return spelling + (spelling[-1] if spelling.endswith((WAW, YEH)) else HAMZA) + sound


def in_arabic(pairs: Sequence[tuple[str, Sequence[str]]]) -> Loanword:
    """The spelling of a word whose letters stand for these ARPAbet phones."""
    word, spelling = "".join(letter for letter, _ in pairs), ""
    for at, (_, phones) in enumerate(pairs):
        for phone in phones:
            fitting = (own for where, own in _SOUNDS[phone] if re.compile(where).match(word, at))
            spelling = _joined(spelling, next(fitting))
    for hamza, seated in _SEATS:
        spelling = spelling.replace(hamza, seated)
    return Loanword(spelling)
