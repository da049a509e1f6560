"""The cost of each misspelling of hamza or dots, in powers of ten, given the rest of the line."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr_textprep.script.clitics import CONJUNCTION, FUTURE, pronoun_suffix
from asr_textprep.script.letters import (
    ALEF,
    ALEF_HAMZA_BELOW,
    ALEF_MAKSURA,
    ALEFS,
    HEH,
    LAM,
    LETTERS,
    NOON,
    TEH_MARBUTA,
    YEH,
)
from asr_textprep.utterance import Parse


class _Cost(NamedTuple):
    careful: re.Pattern[str]
    """What shows that a line's writer does not usually make this mistake."""
    if_careful: float
    otherwise: float


class _Kind(IntEnum):
    FIRST_HAMZA_LEFT_OUT = 0
    LATER_HAMZA_LEFT_OUT = 1
    # A last alef is usually a verb of its own: bada, "seemed", beside bada'a, "began".
    LAST_HAMZA_LEFT_OUT = 2
    DOTS_LEFT_OUT = 3
    HEH_FOR_TEH_MARBUTA = 4
    HAMZA_ADDED_BELOW = 5
    DOTS_ADDED = 6
    WRONG_HAMZA = 7
    HAMZA_ADDED = 8
    # Nobody types ka-anna for kana.
    LATER_HAMZA_ADDED = 9


_HAS_HAMZA, _ALWAYS = re.compile(f"[{ALEFS[1:]}]"), re.compile("")
_COSTS = [
    _Cost(_HAS_HAMZA, 1.0, 0.0),
    _Cost(_HAS_HAMZA, 2.0, 0.0),
    _Cost(_HAS_HAMZA, 5.0, 0.0),
    _Cost(re.compile(f"{YEH}(?![{LETTERS}])"), 2.0, 0.0),
    _Cost(re.compile(TEH_MARBUTA), 2.0, 0.5),
    *(_Cost(_ALWAYS, cost, cost) for cost in (1.2, 2.0, 3.0, 4.0, 20.0)),
]
KINDS = len(_COSTS)

# "That" is inna after "said", however far back that stands, which no n-gram can see.
SAYING = re.compile(f"{CONJUNCTION}?(?:قال(?:ت|وا|ا)?|{FUTURE}?[يتنأا]قول(?:ون)?|قائل(?:ا|ة|ين))")
THAT = re.compile(f"[{ALEFS}]{NOON}(?:{NOON}{YEH}|{pronoun_suffix(first_person=True)})?")
_REACH = 30
INNA_BONUS = 2.0


def _kind(typed: str, meant: str, *, first: bool, last: bool) -> _Kind:
    if typed == ALEF and last and not first:
        return _Kind.LAST_HAMZA_LEFT_OUT
    if typed == ALEF:
        return _Kind.FIRST_HAMZA_LEFT_OUT if first else _Kind.LATER_HAMZA_LEFT_OUT
    if typed not in ALEFS:
        return {ALEF_MAKSURA: _Kind.DOTS_LEFT_OUT, HEH: _Kind.HEH_FOR_TEH_MARBUTA}.get(
            typed, _Kind.DOTS_ADDED
        )
    if meant != ALEF:
        return _Kind.WRONG_HAMZA
    added = _Kind.HAMZA_ADDED_BELOW if typed == ALEF_HAMZA_BELOW else _Kind.HAMZA_ADDED
    return added if first else _Kind.LATER_HAMZA_ADDED


def counted(typed: str, parse: Parse | None) -> list[int]:
    """How many misspellings of each kind turn the parsed word into `typed`."""
    counts = [0] * KINDS
    if parse and typed != parse.letters:
        # The stem's first letter, or the one after its article.
        start = parse.split.clitic_count
        firsts = (start, start + 1 + (typed[start] != LAM)) if parse.split.article else (start,)
        for i, (a, b) in enumerate(zip(typed, parse.letters, strict=True)):
            if a != b:
                counts[_kind(a, b, first=i in firsts, last=i == len(typed) - 1)] += 1
    return counts


def lacks_later_hamza(typed: str, parse: Parse) -> bool:
    counts = counted(typed, parse)
    return bool(counts[_Kind.LATER_HAMZA_LEFT_OUT] or counts[_Kind.LAST_HAMZA_LEFT_OUT])


def is_likely(typed: str, parse: Parse) -> bool:
    """Whether the word was typed as it is parsed, or with only the commonest misspellings."""
    return typed == parse.letters or not any(counted(typed, parse)[_Kind.WRONG_HAMZA :])


def costs(lines: Sequence[str]) -> NDArray[np.float64]:
    """For each line, the cost of each kind of misspelling."""
    rows = [
        [s.if_careful if s.careful.search(line) else s.otherwise for s in _COSTS] for line in lines
    ]
    return np.reshape(rows, (-1, KINDS))


def after_saying(
    is_saying: NDArray[np.bool_], is_that: NDArray[np.bool_], lines: NDArray[np.int64]
) -> NDArray[np.int64]:
    """The places of each first "that" after a verb of saying. `lines` has each token's line."""
    places = np.flatnonzero(is_saying | is_that)
    before, after = places[:-1], places[1:]
    is_near = (after - before <= _REACH) & (lines[before] == lines[after])
    return after.compress(is_saying[before] & is_that[after] & is_near)
