"""What the network reads and writes. Training and inference share these tables.

A line is a sequence of tokens. An Arabic word is its letters, each with the marks typed on it.
Any other token is one stand-in symbol. For each letter the network scores the labels and the
spellings, and on a word's first letter also the splits.
"""

import re

from asr_textprep.diacritize.convention import HINTS, LABELS
from asr_textprep.script.clitics import SPLITS
from asr_textprep.script.letters import (
    ALEF,
    ALEF_MAKSURA,
    ALEFS,
    ARABIC_LETTERS,
    HEH,
    LOAN_LETTERS,
    TEH_MARBUTA,
    YEH,
)
from asr_textprep.script.words import ATTACHED, WORD

_INVISIBLE = "\u061c\u200b\u202a-\u202e\u2060-\u2069\ufeff"
NUMBER, FOREIGN, OTHER = "0", "A", "*"
_PUNCTUATION = {".": ".!…۔", "?": "?؟", ",": ",،;؛", ":": ":", "(": "([{«“", ")": ")]}»”", '"': '"'}
_STAND_INS = {char: symbol for symbol, chars in _PUNCTUATION.items() for char in chars}

# Id 0 is the edge of a word.
SYMBOLS = " " + ARABIC_LETTERS + NUMBER + FOREIGN + OTHER + "".join(_PUNCTUATION)
_SYMBOL_IDS = {ord(symbol): i for i, symbol in enumerate(SYMBOLS)}
_SYMBOL_IDS |= {ord(loan): SYMBOLS.index(base) for loan, base in LOAN_LETTERS.items()}
HINT_IDS = {hint: i for i, hint in enumerate(HINTS)}

# Stray marks and invisible characters are not tokens, so they cannot sway their neighbours.
TOKEN = re.compile(
    rf"{WORD.pattern}|\d+(?:[.,:/٫٬]\d+)*|[A-Za-z\u00c0-\u024f]+|[^\s{ATTACHED}{_INVISIBLE}]"
)

# Letters that writers confuse. The spelling scores choose a place in the letter's group.
_FINAL_GROUPS = (YEH + ALEF_MAKSURA, HEH + TEH_MARBUTA)
SKELETON = str.maketrans(dict.fromkeys(ALEFS, ALEF) | {ALEF_MAKSURA: YEH, TEH_MARBUTA: HEH})

LABEL_SCORES = slice(0, len(LABELS))
SPELLING_SCORES = slice(LABEL_SCORES.stop, LABEL_SCORES.stop + len(ALEFS))
SPLIT_SCORES = slice(SPELLING_SCORES.stop, SPELLING_SCORES.stop + len(SPLITS))


def stand_in(token: str) -> str:
    """The symbol for a token that is not an Arabic word."""
    if token[0].isdigit():
        return NUMBER
    return FOREIGN if token[0].isalpha() else _STAND_INS.get(token, OTHER)


def symbol_ids(symbols: str) -> bytes:
    """One byte for each letter or stand-in."""
    return symbols.translate(_SYMBOL_IDS).encode("latin-1")


def spellings(letter: str, *, last: bool) -> str:
    """The letters that may have been meant by this one, in the order of the spelling scores."""
    groups = (ALEFS, *_FINAL_GROUPS) if last else (ALEFS,)
    return next((group for group in groups if letter in group), letter)
