"""Counting n-grams, in parts that can go to other machines.

A part has all the n-grams that start with a range of tokens. So no two parts share one, and the
parts' results in order are the whole count.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr_textprep.errors import TextprepError
from asr_textprep.ngram.text import END_ID

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]
_Numbers = NDArray[np.int32]

_PART_TOKENS = 1 << 18
# Positions and n-grams are numbered in 32 bits.
_MOST = 2_000_000_000


class Level(NamedTuple):
    """The n-grams of one order. Contexts and suffixes are places in the level below."""

    contexts: _Numbers
    tokens: _Numbers
    suffixes: _Numbers
    counts: _Numbers


class _Counted(NamedTuple):
    """A part's n-grams of one order, numbered within the part."""

    contexts: _Numbers
    tokens: _Numbers
    counts: _Numbers
    examples: _Numbers
    """For each n-gram, a row that starts with it."""
    numbers: _Numbers
    """For each row that is long enough, its n-gram."""


def _count_part(rows: _Numbers) -> list[_Counted]:
    """Each order from the one below: an n-gram is a shorter one and the token after it."""
    levels = []
    live, last, ngrams = np.arange(len(rows), dtype=np.int32), rows[:, 0], rows[:, 0]
    for column in rows.T[1:]:
        goes_on = last != END_ID
        live, ngrams = live[goes_on], ngrams[goes_on]
        if not len(live):
            break
        last = column[live]
        by_key = (ngrams.astype(np.int64) << 32 | last).argsort()
        live, last, ngrams = live[by_key], last[by_key], ngrams[by_key]
        is_new = np.concatenate([[True], (ngrams[1:] != ngrams[:-1]) | (last[1:] != last[:-1])])
        firsts = np.flatnonzero(is_new)
        counts = np.diff(firsts, append=len(live)).astype(np.int32)
        numbers = np.zeros(len(rows), np.int32)
        levels.append(_Counted(ngrams[firsts], last[firsts], counts, live[firsts], numbers))
        numbers[live] = ngrams = is_new.cumsum(dtype=np.int32) - 1
    return levels


def _parts(tokens: _Numbers, counts: _Numbers) -> Iterator[NDArray[np.int64]]:
    """The positions in each part."""
    owners = (counts.cumsum() // _PART_TOKENS).astype(np.uint16)[tokens]
    positions = owners.argsort(kind="stable")
    bounds = np.unique(np.append(0, np.bincount(owners).cumsum()))
    return (positions[start:end] for start, end in pairwise(bounds))


def _check_size(size: int, what: str) -> None:
    if size > _MOST:
        raise TextprepError(
            f"the text has over {_MOST:,} {what}. Train pruned parts, and interpolate them."
        )


def count(tokens: _Numbers, size: int, order: int, map_: Map = map) -> list[Level]:
    """The levels up to `order`, or to the length of the longest sentence."""
    _check_size(len(tokens), "tokens")
    root, counts = np.zeros(size, np.int32), np.bincount(tokens, minlength=size).astype(np.int32)
    parts = list(_parts(tokens, counts))
    rows = (tokens.take(part[:, None] + np.arange(order), mode="clip") for part in parts)
    # By order: the n-gram that starts at each position, how many there are, and their pieces.
    starting_at = [tokens, *(np.empty_like(tokens) for _ in range(order - 2))]
    totals = [0] * order
    pieces: list[list[Level]] = [[] for _ in range(order - 1)]
    for counted, part in zip(map_(_count_part, rows), parts, strict=True):
        before = totals.copy()
        for n, own in enumerate(counted, 1):
            seconds = part[own.examples].astype(np.uint32) + 1
            pieces[n - 1].append(
                Level(own.contexts + before[n - 1], own.tokens, seconds, own.counts)
            )
            totals[n] += len(own.tokens)
            _check_size(size + sum(totals), "n-grams")
            if n < len(starting_at):
                starting_at[n][part] = own.numbers + before[n]
    levels = [Level(root, np.arange(size, dtype=np.int32), root, counts)]
    while pieces and pieces[0]:
        level = Level(*map(np.concatenate, zip(*pieces.pop(0), strict=True)))
        # An n-gram's suffix is the shorter one that starts at its second token.
        levels.append(level._replace(suffixes=starting_at.pop(0)[level.suffixes]))
    return levels
