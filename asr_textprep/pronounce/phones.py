"""The phone set, and each letter's phone, grapheme unit and name."""

from asr_textprep.script.letters import DAMMA, DAMMATAN, FATHA, FATHATAN, KASRA, KASRATAN
from asr_textprep.script.tables import read_table

Phones = tuple[str, ...]

IPA = dict(read_table(__file__, "phones"))
_LETTERS = read_table(__file__, "letters")
CONSONANTS = {letter: phone for letter, phone, _, _ in _LETTERS}
GRAPHEMES = {letter: unit for letter, _, unit, _ in _LETTERS}
LETTER_NAMES = {letter: name for letter, _, _, name in _LETTERS}

GLOTTAL_STOP, PLAIN_L, DARK_L = "gs", "l", "lx"
LONG = {"a": "aa", "i": "ii", "u": "uu"}
SHORT = {long: short for short, long in LONG.items()}
VOWELS: dict[str, Phones] = {
    FATHA: ("a",),
    KASRA: ("i",),
    DAMMA: ("u",),
    FATHATAN: ("a", "n"),
    KASRATAN: ("i", "n"),
    DAMMATAN: ("u", "n"),
}
