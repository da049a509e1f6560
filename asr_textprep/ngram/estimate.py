"""Interpolated modified Kneser-Ney estimation (Chen and Goodman)."""

import numpy as np
from numpy.typing import NDArray

from asr_textprep.errors import TextprepError, check_at_least
from asr_textprep.ngram.count import Level, Map, count
from asr_textprep.ngram.model import NEVER, NgramModel
from asr_textprep.ngram.text import START_ID

MAX_ORDER = 20
# For counts of 1, 2 and more, where a text is too small to estimate its own discounts.
_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)


def check_settings(order: int, prune: int = 0) -> None:
    check_at_least("prune", prune, 0)
    if not 1 <= order <= MAX_ORDER:
        raise TextprepError(f"the order is {order}. Give a number from 1 to {MAX_ORDER}.")


def _discounts(counts: NDArray[np.int32]) -> NDArray[np.float64]:
    """What is taken from an n-gram seen 0, 1, 2 and 3 or more times."""
    n = np.bincount(np.minimum(counts, 5), minlength=6)
    if n[1:4].all():
        y = n[1] / (n[1] + 2 * n[2])
        discounts = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
        if all(0 < discount <= k for k, discount in enumerate(discounts, 1)):
            return np.array([0.0, *discounts])
    return np.array([0.0, *_FALLBACK_DISCOUNTS])


def _adjusted_counts(level: Level, above: Level | None) -> NDArray[np.int32]:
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
    map_: Map = map,
) -> NgramModel:
    """A model of the sentences `tokens`, which are numbered as in a `NumberedText`.

    Above order 1, n-grams seen at most `prune` times are left out. The order is lower than asked
    if no sentence is long enough to fill it. `map_` spreads the counting.
    """
    check_settings(order, prune)
    size = len(words)
    levels = count(tokens, size, order, map_)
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
