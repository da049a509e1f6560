"""The phone set.

The rules hold phones as a string with one symbol for each, as ``data/phones.tsv`` lists them.
"""

from typing import Literal

from asr_textprep.script.tables import read_table

Alphabet = Literal["ascii", "ipa", "halabi"]

_PHONES = read_table(__file__, "phones")
_VOICE_PHONES = read_table(__file__, "voice_phones")
PHONES = [name for name, _, _ in _PHONES]
NAMES: dict[Alphabet, dict[str, str]] = {
    "ascii": {symbol: name for name, _, symbol, *_ in _PHONES + _VOICE_PHONES},
    "ipa": {symbol: ipa for _, ipa, symbol, *_ in _PHONES + _VOICE_PHONES},
}
SYMBOLS = {name: symbol for symbol, name in NAMES["ascii"].items()}
VOICE_VARIANTS = {plain: symbol for _, _, symbol, plain in _VOICE_PHONES}

SHORT, LONG = "aiu", "AIU"
# From a vowel to its variant beside an emphatic.
COLOURED = str.maketrans({vowel: VOICE_VARIANTS[vowel] for vowel in SHORT + LONG})
# Signs among the phones. A connecting alef's vowel follows ONSET, and is said only after a pause.
# Stress falls after the last STEM_START.
ONSET, STEM_START = "@", "-"
