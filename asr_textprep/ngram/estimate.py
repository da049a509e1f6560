"""Interpolated modified Kneser-Ney estimation (Chen and Goodman)."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr_textprep.errors import TextprepError, check_at_least
from asr_textprep.ngram.model import NEVER, NgramModel
from asr_textprep.ngram.text import END_ID, START_ID

MAX_ORDER = 20
# For counts of 1, 2 and more, where a text is too small to estimate its own discounts.
_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)


class _Level(NamedTuple):
    """The n-grams of one order. Contexts and suffixes are places in the level below."""

    contexts: NDArray[np.int32]
    tokens: NDArray[np.int32]
    suffixes: NDArray[np.int32]
    counts: NDArray[np.int32]


def check_settings(order: int, prune: int = 0) -> None:
    check_at_least("prune", prune, 0)
    if not 1 <= order <= MAX_ORDER:
        raise TextprepError(f"the order is {order}. Give a number from 1 to {MAX_ORDER}.")


def _count(tokens: NDArray[np.int32], size: int, order: int) -> Iterator[_Level]:
    """Count each order from the one below: an n-gram is a shorter one and the token after it."""
    root = np.zeros(size, np.int32)
    counts = np.bincount(tokens, minlength=size).astype(np.int32)
    yield _Level(root, np.arange(size, dtype=np.int32), root, counts)
    ending_at = tokens.copy()  # the n-gram of the current order that ends at each position
    # Each occurrence of such an n-gram: where it ends, its last token, and its number.
    ends, last, ngrams = np.arange(len(tokens), dtype=np.int32), tokens, tokens
    for length in range(1, order):
        goes_on = last != END_ID
        ends, ngrams = ends[goes_on] + 1, ngrams[goes_on]
        if not len(ends):  # no sentence is this long
            return
        last = tokens[ends]
        # From the second round on, contexts are in order already, which the stable sort exploits.
        by_key = (ngrams * np.int64(size) + last).argsort(kind="stable" if length > 1 else None)
        ends, last, ngrams = ends[by_key], last[by_key], ngrams[by_key]
        is_new = np.concatenate([[True], (ngrams[1:] != ngrams[:-1]) | (last[1:] != last[:-1])])
        firsts = np.flatnonzero(is_new)
        counts = np.diff(firsts, append=len(ends)).astype(np.int32)
        yield _Level(ngrams[firsts], last[firsts], ending_at[ends[firsts]], counts)
        if length + 1 < order:
            ending_at[ends] = ngrams = is_new.cumsum(dtype=np.int32) - 1


def _discounts(counts: NDArray[np.int32]) -> NDArray[np.float64]:
    """What is taken from an n-gram seen 0, 1, 2 and 3 or more times."""
    n = np.bincount(np.minimum(counts, 5), minlength=6)
    if n[1:4].all():
        y = n[1] / (n[1] + 2 * n[2])
        discounts = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
        if all(0 < discount <= k for k, discount in enumerate(discounts, 1)):
            return np.array([0.0, *discounts])
    return np.array([0.0, *_FALLBACK_DISCOUNTS])


def _adjusted_counts(level: _Level, above: _Level | None) -> NDArray[np.int32]:
    """Below the top order, an n-gram counts the distinct tokens that precede it.

    Nothing precedes the start of a sentence, so n-grams that begin there keep their own counts.
    """
    if above is None:
        return level.counts.copy()
    preceding = np.bincount(above.suffixes, minlength=len(level.counts)).astype(np.int32)
    return np.where(preceding > 0, preceding, level.counts)


def estimate(
    words: list[str],
    tokens: NDArray[np.int32],
    order: int,
    *,
    prune: int = 0,
) -> NgramModel:
    """A model of the sentences `tokens`, which are numbered as in a `NumberedText`.

    Above order 1, n-grams seen at most `prune` times are left out. The order is lower than asked
    if no sentence is long enough to fill it.
    """
    check_settings(order, prune)
    size = len(words)
    levels = list(_count(tokens, size, order))
    # The level below, starting from the root. Its probability is uniform over all but <s>.
    probs, nodes = np.array([1 / (size - 1)]), np.zeros(1, np.int32)
    kept_below = np.ones(1, bool)
    bounds = [1]
    keys, suffixes = [np.array([-1])], [nodes]
    log_probs, backoffs = [np.zeros(1, np.float32)], []
    while levels:
        level = levels.pop(0)
        counts = _adjusted_counts(level, levels[0] if levels else None)
        kept = level.counts > prune
        if len(bounds) == 1:
            counts[START_ID] = 0
            kept[:] = True
        if not kept.any():
            break
        own = (counts - _discounts(counts)[np.minimum(counts, 3)]) * kept
        totals = np.maximum(np.bincount(level.contexts, counts, len(probs)), 1)
        # What discounting and pruning take from a context goes to the order below.
        left_over = 1 - np.bincount(level.contexts, own, len(probs)) / totals
        probs = own / totals[level.contexts] + left_over[level.contexts] * probs[level.suffixes]
        backoffs.append(np.log10(left_over[kept_below], dtype=np.float32))
        log_probs.append(np.log10(probs[kept], dtype=np.float32))
        keys.append(nodes[level.contexts[kept]].astype(np.int64) * size + level.tokens[kept])
        suffixes.append(nodes[level.suffixes[kept]])
        nodes, kept_below = kept.cumsum(dtype=np.int32) + (bounds[-1] - 1), kept
        bounds.append(bounds[-1] + len(keys[-1]))
    backoffs.append(np.zeros(len(keys[-1]), np.float32))
    log_probs[1][START_ID] = NEVER
    return NgramModel(
        words,
        np.array(bounds),
        np.concatenate(keys),
        np.concatenate(suffixes),
        np.concatenate(log_probs),
        np.concatenate(backoffs),
    )
