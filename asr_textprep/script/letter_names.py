"""Each letter's vowelized name, and its unit in a grapheme lexicon."""

from asr_textprep.script.tables import read_table

_LETTERS = read_table(__file__, "letters")
GRAPHEMES = {letter: unit for letter, unit, _ in _LETTERS}
LETTER_NAMES = {letter: name for letter, _, name in _LETTERS}
