"""Counting n-grams in bounded memory.

The text is cut into runs of whole sentences. Each run's n-grams are counted and sorted, here or on
another machine, and go to a file. The runs are then merged, one order after another.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from asr_textprep.errors import TextprepError
from asr_textprep.ngram.text import END_ID
from asr_textprep.ngram.workspace import BLOCK, Column, Workspace, slices

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]
_Numbers = NDArray[np.int32]
_Array = TypeVar("_Array", _Numbers, Column)

# Small runs sort fastest, but a merge's reads grow with the square of their number.
_RUN_TOKENS, _MOST_RUNS = 1 << 19, 512
# N-grams are numbered in 32 bits.
_MOST = 2_000_000_000


class Level(NamedTuple, Generic[_Array]):
    """The n-grams of one order, sorted. Contexts and suffixes are rows of the level below."""

    contexts: _Array
    tokens: _Array
    suffixes: _Array
    counts: _Array


@dataclass
class _Runs:
    """One order's level of every run, end to end. Run r is from `bounds[r]` to `bounds[r + 1]`."""

    level: Level[Column]
    bounds: list[int]


def _new_level(space: Workspace) -> Level[Column]:
    return Level(*(space.column(np.int32) for _ in Level._fields))


def _append(level: Level[Column], *arrays: NDArray[np.integer]) -> None:
    for column, values in zip(level, arrays, strict=True):
        column.append(values)


def _keys(contexts: _Numbers, tokens: _Numbers) -> NDArray[np.int64]:
    return contexts.astype(np.int64) << 32 | tokens


def _grouped(keys: NDArray[np.int64]) -> tuple[NDArray[np.intp], NDArray[np.intp], _Numbers]:
    """The order that sorts `keys`, where each distinct key starts in it, and each key's rank."""
    by_key = keys.argsort()
    ordered, is_new = keys[by_key], np.ones(len(keys), bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    ranks = np.empty(len(keys), np.int32)
    ranks[by_key] = is_new.cumsum(dtype=np.int32) - 1
    return by_key, np.flatnonzero(is_new), ranks


def _count_run(order: int, tokens: _Numbers) -> list[Level[_Numbers]]:
    """The levels from 2 to `order`. An n-gram is a shorter one and the token after it."""
    levels = []
    starts, starting_at = np.arange(len(tokens)), tokens.copy()
    for n in range(1, order):
        starts = starts[tokens[starts + (n - 1)] != END_ID]
        contexts, last = starting_at[starts], tokens[starts + n]
        by_key, firsts, ranks = _grouped(_keys(contexts, last))
        examples, counts = by_key[firsts], np.diff(firsts, append=len(starts)).astype(np.int32)
        # An n-gram's suffix is the shorter one that starts at its second token.
        suffixes = starting_at[starts[examples] + 1]
        levels.append(Level(contexts[examples], last[examples], suffixes, counts))
        starting_at[starts] = ranks
    return levels


def _sentence_runs(text: Column, size: int) -> Iterator[_Numbers]:
    """Runs of at least `size` tokens, but for the last, each up to the end of a sentence."""
    start = 0
    while start < len(text):
        for rows in slices(min(start + size, len(text)) - 1, len(text)):
            if len(ends := np.flatnonzero(text[rows] == END_ID)):
                break
        stop = rows.start + int(ends[0]) + 1
        yield text[start:stop]
        start = stop


def _merge(
    runs: _Runs, rows_below: tuple[Column, list[int]] | None, size: int, space: Workspace
) -> tuple[Level[Column], Column]:
    """The level of the whole text, and for each n-gram of each run, its row there.

    `rows_below` is the latter for the order below, with its runs' bounds. About `size` n-grams
    are merged at a time.
    """
    own, spans = runs.level, [slice(*pair) for pair in pairwise(runs.bounds)]
    step, samples = max(1, size // (2 * len(spans))), []
    for run, span in enumerate(spans):
        contexts = own.contexts[span]
        if rows_below:
            below = rows_below[0][slice(*rows_below[1][run : run + 2])]
            own.contexts.write(span.start, contexts := below[contexts])
            own.suffixes.write(span.start, below[own.suffixes[span]])
        samples.append(_keys(contexts[::step], own.tokens[span][::step]))
    # Keys that cut the merged level into parts, and where they cut each run.
    pivots = np.unique(np.append(np.sort(np.concatenate(samples))[:: size // step], 1 << 62))
    cuts = [s.start + _keys(own.contexts[s], own.tokens[s]).searchsorted(pivots) for s in spans]
    level, rows = _new_level(space), space.column(np.int32)
    for starts, stops in pairwise(np.transpose(cuts)):
        pieces = list(map(slice, starts.tolist(), stops.tolist()))
        contexts, tokens, suffixes, counts = (np.concatenate([c[p] for p in pieces]) for c in own)
        by_key, firsts, ranks = _grouped(_keys(contexts, tokens))
        ranks += len(level.tokens)
        for start, part in zip(starts, np.split(ranks, (stops - starts).cumsum()), strict=False):
            rows.write(start, part)
        kept, counts = by_key[firsts], np.add.reduceat(counts[by_key], firsts)
        _append(level, contexts[kept], tokens[kept], suffixes[kept], counts)
    return level, rows


def _check_size(size: int, what: str) -> None:
    if size > _MOST:
        raise TextprepError(
            f"the text has over {_MOST:,} {what}. Train pruned parts, and interpolate them."
        )


def token_counts(text: Column, vocabulary_size: int) -> _Numbers:
    """How often each token occurs."""
    _check_size(len(text), "tokens")
    counts = np.zeros(vocabulary_size, np.int32)
    for block in text.blocks():
        np.add.at(counts, block, np.int32(1))
    return counts


def count(
    text: Column, vocabulary_size: int, order: int, space: Workspace, map_: Map = map
) -> list[Level[Column]]:
    """The levels up to `order`, or to the length of the longest sentence."""
    levels, root = [_new_level(space)], np.zeros(vocabulary_size, np.int32)
    _append(levels[0], root, np.arange(len(root)), root, token_counts(text, len(root)))
    # A run takes about 100 bytes a token, and its levels 32 more for each order as they travel.
    fitting = max(BLOCK, space.spare // (100 + 32 * order))
    size = max(min(_RUN_TOKENS, fitting), len(text) // _MOST_RUNS)
    waiting = [_Runs(_new_level(space), [0]) for _ in range(order - 1)]
    for counted in map_(partial(_count_run, order), _sentence_runs(text, size)):
        for runs, level in zip(waiting, counted, strict=True):
            _append(runs.level, *level)
            runs.bounds.append(len(runs.level.tokens))
    rows_below = None
    while waiting and (runs := waiting.pop(0)).bounds[-1]:
        level, rows = _merge(runs, rows_below, size, space)
        levels.append(level)
        rows_below = rows, runs.bounds
        _check_size(sum(len(level.tokens) for level in levels), "n-grams")
    return levels
