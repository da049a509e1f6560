"""What the network reads and writes. Training and inference share these tables.

A word is its letters, each with the marks typed on it and the hashed windows of letters around
it. For each letter the network scores the labels and the spellings, and on a word's first letter
also the splits.
"""

import numpy as np
from numpy.typing import NDArray

from asr_textprep.diacritize.convention import HINTS, LABELS
from asr_textprep.diacritize.tokens import OTHER, STAND_INS
from asr_textprep.script.clitics import SPLITS
from asr_textprep.script.letters import ALEFS, ARABIC_LETTERS, LOAN_LETTERS, SHORT_VOWELS, TANWEEN
from asr_textprep.script.spelling import SKELETON

# Id 0 is the edge of a word.
SYMBOLS = " " + ARABIC_LETTERS + STAND_INS
FIRST_PUNCTUATION = SYMBOLS.index(OTHER)
_SYMBOL_IDS = {ord(symbol): i for i, symbol in enumerate(SYMBOLS)}
_SYMBOL_IDS |= {ord(loan): SYMBOLS.index(base) for loan, base in LOAN_LETTERS.items()}
HINT_IDS = {hint: i for i, hint in enumerate(HINTS)}

# A letter's labels are scored once for each state that the letters before it can leave: the last
# vowel so far, and whether a letter without one followed. So a word's vowels come from one
# reading, kataba or kutiba, and never from a mix of the two.
STATES = 2 * len(SHORT_VOWELS)
FIRST_STATE = 1
NEXT_STATE = np.array(
    [
        [
            2 * ((SHORT_VOWELS + TANWEEN).index(label[-1]) % 3) if label else state | 1
            for label in LABELS
        ]
        for state in range(STATES)
    ]
)

LABEL_SCORES = slice(0, STATES * len(LABELS))
SPELLING_SCORES = slice(LABEL_SCORES.stop, LABEL_SCORES.stop + len(ALEFS))
SPLIT_SCORES = slice(SPELLING_SCORES.stop, SPELLING_SCORES.stop + len(SPLITS))

_WINDOW_WIDTHS = (3, 4, 5)
_REACH = max(_WINDOW_WIDTHS) // 2
_HASH_BASE = 53
SKELETON_IDS = np.array([SYMBOLS.index(symbol) for symbol in SYMBOLS.translate(SKELETON)])


def symbol_ids(symbols: str) -> bytes:
    """One byte for each letter or stand-in."""
    return symbols.translate(_SYMBOL_IDS).encode("latin-1")


def window_rows(symbols: NDArray[np.integer], rows: int) -> NDArray[np.int64]:
    """For `symbols` shaped [letter, word], the table row of each window: [width, letter, word]."""
    padded = np.zeros((len(symbols) + 2 * _REACH, symbols.shape[1]), np.int64)
    padded[_REACH:-_REACH] = SKELETON_IDS[symbols]
    codes = []
    for width in _WINDOW_WIDTHS:
        code = np.full(symbols.shape, width)
        for start in range(_REACH - (width - 1) // 2, _REACH + width // 2 + 1):
            code = code * _HASH_BASE + padded[start : start + len(symbols)]
        codes.append(code)
    return np.asarray(np.stack(codes) % rows)
