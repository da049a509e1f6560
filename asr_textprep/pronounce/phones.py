"""The phone set.

The rules hold phones as a string with one symbol for each, as ``data/phones.tsv`` lists them.
"""

from typing import Literal

from asr_textprep.script.tables import read_table

Alphabet = Literal["ascii", "ipa", "halabi"]

_PHONES = read_table(__file__, "phones")
_VOICE_PHONES = read_table(__file__, "voice_phones")
_DIALECT_PHONES = read_table(__file__, "dialect_phones")
_ALL = _PHONES + _VOICE_PHONES + _DIALECT_PHONES
PHONES = [name for name, _, _ in _PHONES]
# By the name of each phone that only dialects have, the nearest one of Standard Arabic.
DIALECT_PHONES = {name: nearest for name, _, _, nearest in _DIALECT_PHONES}
NAMES: dict[Alphabet, dict[str, str]] = {
    "ascii": {symbol: name for name, _, symbol, *_ in _ALL},
    "ipa": {symbol: ipa for _, ipa, symbol, *_ in _ALL},
}
SYMBOLS = {name: symbol for symbol, name in NAMES["ascii"].items()}
VOICE_VARIANTS = {plain: symbol for _, _, symbol, plain in _VOICE_PHONES}

SHORT, LONG = "aiu", "AIU"
# With those of the dialects.
ALL_SHORT, ALL_LONG = SHORT + "eo0", LONG + "YO"
# From a vowel to its variant beside an emphatic.
COLOURED = str.maketrans({vowel: VOICE_VARIANTS[vowel] for vowel in SHORT + LONG})
# Signs among the phones. A connecting alef's vowel follows ONSET, and is said only after a pause.
# Stress falls after the last STEM_START.
ONSET, STEM_START = "@", "-"
# In a dialect, these follow the vowel that is stressed, and one that is lost after another vowel.
STRESS, ELIDED = "'", "^"
