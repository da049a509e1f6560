"""From the network's scores to one spelling, label and split, among those that Arabic allows."""

from functools import cache, lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from asr_textprep.diacritize.convention import HINTS, LABELS, is_possible, labels_for_hint
from asr_textprep.diacritize.symbols import (
    LABEL_SCORES,
    SPELLING_SCORES,
    SPLIT_SCORES,
    SYMBOLS,
    spellings,
)
from asr_textprep.script.clitics import SPLITS, possible_splits
from asr_textprep.script.letters import (
    ALEF,
    ALEF_HAMZA_BELOW,
    ALEF_MAKSURA,
    ALEFS,
    HEH,
    KASRA,
    SHORT_VOWELS,
    YEH,
)

_FORBIDDEN = np.float32(-1e4)
_FIRST, _LAST, _BEFORE_SEAT = 1, 2, 4
_PLACES = range(8)


def _penalties(allowed: object) -> NDArray[np.float32]:
    return np.where(np.array(allowed, bool), np.float32(0), _FORBIDDEN)


def _cost_of_respelling(typed: str, meant: str) -> float:
    """How much likelier than the typed letter, as a natural log, another must be to replace it.

    People often leave a hamza or dots out, or put a hamza on a connecting alef. They seldom type
    the wrong hamza, or dots that do not belong.
    """
    if typed == meant:
        return 0.0
    if typed in (ALEF, ALEF_MAKSURA, HEH) or meant == ALEF:
        return 0.5
    return 1.5 if typed == YEH else 5.0


def _spelling_tables() -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """By symbol and place: what is added to each spelling's score, and that spelling's symbol."""
    bonuses = np.full((len(SYMBOLS), len(_PLACES), len(ALEFS)), _FORBIDDEN)
    meant = np.zeros(bonuses.shape, np.int64)
    for (symbol, typed), place in product(enumerate(SYMBOLS), _PLACES):
        for i, letter in enumerate(spellings(typed, last=bool(place & _LAST))):
            bonuses[symbol, place, i] = -_cost_of_respelling(typed, letter)
            meant[symbol, place, i] = SYMBOLS.index(letter)
    return bonuses, meant


_SPELLING_BONUSES, _MEANT = _spelling_tables()
# A kasra typed on a bare alef rules out a hamza above it, and any other vowel one below.
_SPELLING_PENALTIES = np.zeros((len(SYMBOLS), len(HINTS), len(ALEFS)), np.float32)
_SPELLING_PENALTIES[SYMBOLS.index(ALEF)] = _penalties(
    [
        [
            hint not in tuple(SHORT_VOWELS)
            or alef == ALEF
            or (hint == KASRA) == (alef == ALEF_HAMZA_BELOW)
            for alef in ALEFS
        ]
        for hint in HINTS
    ]
)
_LABEL_PENALTIES = _penalties(
    [
        is_possible(
            label,
            letter,
            first=p & _FIRST > 0,
            last=p & _LAST > 0,
            before_seat=p & _BEFORE_SEAT > 0,
        )
        for letter, p, label in product(SYMBOLS, _PLACES, LABELS)
    ]
).reshape(len(SYMBOLS), len(_PLACES), len(LABELS))
# What the writer typed outranks our rules.
_HINT_PENALTIES = 2 * _penalties([[x in labels_for_hint(h) for x in LABELS] for h in HINTS])


@lru_cache(256)
def _places(length: int, seat: bool) -> bytes:
    places = bytearray(length)
    places[0] = _FIRST
    places[-1] |= _LAST
    if seat and length > 1:
        places[-2] |= _BEFORE_SEAT
    return bytes(places)


def places(letters: str) -> bytes:
    """For each letter, the flags that say where in the word it stands."""
    return _places(len(letters), letters.endswith((ALEF, ALEF_MAKSURA)))


def split_bits(letters: str) -> int:
    return sum(1 << SPLITS.index(split) for split in possible_splits(letters))


def choose_letters(scores: NDArray[np.float32], facts: NDArray[np.uint8]) -> NDArray[np.int64]:
    """One code a letter, for `decode_letter`. A row of `facts` is its symbol, hint and place."""
    symbol, hint, place = facts.T
    bonuses = _SPELLING_BONUSES[symbol, place] + _SPELLING_PENALTIES[symbol, hint]
    spelling = (scores[:, SPELLING_SCORES] + bonuses).argmax(1)
    penalties = _LABEL_PENALTIES[_MEANT[symbol, place, spelling], place] + _HINT_PENALTIES[hint]
    codes: NDArray[np.int64] = spelling * len(LABELS) + (
        scores[:, LABEL_SCORES] + penalties
    ).argmax(1)
    return codes


@cache
def decode_letter(typed: str, code: int, last: bool) -> tuple[str, str]:
    """The letter that was meant, and its label."""
    spelling, label = divmod(code, len(LABELS))
    return spellings(typed, last=last)[spelling], LABELS[label]


def choose_splits(scores: NDArray[np.float32], bits: NDArray[np.int64]) -> NDArray[np.int64]:
    """The place in `SPLITS` of each word's split, from the scores of its first letter."""
    allowed = bits[:, None] >> np.arange(len(SPLITS)) & 1
    choices: NDArray[np.int64] = (scores[:, SPLIT_SCORES] + _penalties(allowed)).argmax(1)
    return choices
