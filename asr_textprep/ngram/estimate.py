"""Interpolated modified Kneser-Ney estimation (Chen and Goodman), a block at a time."""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from asr_textprep.errors import TextprepError, check_at_least
from asr_textprep.ngram.count import Level, Map, count
from asr_textprep.ngram.model import NEVER, NgramModel
from asr_textprep.ngram.stored import StoredModel
from asr_textprep.ngram.text import START_ID
from asr_textprep.ngram.workspace import Column, InMemory, Workspace, slices

MAX_ORDER = 20
# For counts of 1, 2 and more, where a text is too small to estimate its own discounts.
_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)


def check_settings(order: int, prune: int = 0) -> None:
    check_at_least("prune", prune, 0)
    if not 1 <= order <= MAX_ORDER:
        raise TextprepError(f"the order is {order}. Give a number from 1 to {MAX_ORDER}.")


def _discounts(counts: Column) -> NDArray[np.float64]:
    """What is taken from an n-gram seen 0, 1, 2 and 3 or more times."""
    n = np.sum([np.bincount(np.minimum(block, 5), minlength=6) for block in counts.blocks()], 0)
    if n[1:4].all():
        y = n[1] / (n[1] + 2 * n[2])
        discounts = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
        if all(0 < discount <= k for k, discount in enumerate(discounts, 1)):
            return np.array([0.0, *discounts])
    return np.array([0.0, *_FALLBACK_DISCOUNTS])


def _adjusted_counts(level: Level[Column], above: Level[Column], space: Workspace) -> Column:
    """Below the top order, an n-gram counts the distinct tokens that precede it.

    Nothing precedes the start of a sentence, so n-grams that begin there keep their own counts.
    """
    counts = space.bincount(above.suffixes, len(level.counts))
    for rows in slices(0, len(counts)):
        if not (preceding := counts[rows]).all():
            counts.write(rows.start, np.where(preceding > 0, preceding, level.counts[rows]))
    return counts


def _whole_contexts(contexts: Column, size: int) -> Iterator[tuple[slice, slice]]:
    """Blocks of the `size` rows of the level below, each with the rows that continue them."""

    def context_at(row: int) -> int:
        return int(contexts[row : row + 1][0]) if row < len(contexts) else size

    first = start = 0
    while first < size:
        below, rows = next(slices(first, size)), next(slices(start, start + size + len(contexts)))
        last = min(below.stop, max(first + 1, context_at(rows.stop)))
        stop = bisect_left(range(len(contexts)), last, start, key=context_at)
        yield slice(first, last), slice(start, stop)
        first, start = last, stop


def estimate_on_disk(
    words: list[str], text: Column, order: int, space: Workspace, *, prune: int = 0, map_: Map = map
) -> StoredModel:
    """A model of the sentences `text`, which are numbered as in a `NumberedText`.

    Above order 1, n-grams seen at most `prune` times are left out. The order is lower than asked
    if no sentence is long enough to fill it. `map_` spreads the counting.
    """
    check_settings(order, prune)
    size = len(words)
    levels = count(text, size, order, space, map_)
    model = StoredModel.of_root(words, space)
    # The probability of each n-gram of the level below, and its node, or -1 if it was pruned.
    # That level starts as the root, whose probability is uniform over all but <s>.
    probs, nodes = space.column(np.float64), space.column(np.int32)
    probs.append(np.array([1 / (size - 1)]))
    nodes.append(np.array([0]))
    while levels:
        level, is_first = levels.pop(0), len(model.bounds) == 1
        counts = _adjusted_counts(level, levels[0], space) if levels else level.counts
        if is_first:
            counts.write(START_ID, np.array([0]))
        discounts, nodes_below = _discounts(counts), nodes
        lower, suffixes = space.take(probs, level.suffixes), space.take(nodes, level.suffixes)
        probs, nodes = space.column(np.float64), space.column(np.int32)
        for below, rows in _whole_contexts(level.contexts, len(nodes_below)):
            contexts = np.subtract(level.contexts[rows], below.start, dtype=np.intp)
            parents, seen = nodes_below[below], counts[rows]
            kept = level.counts[rows] > (-1 if is_first else prune)
            own = (seen - discounts.take(seen, mode="clip")) * kept
            totals = np.maximum(np.bincount(contexts, seen, len(parents)), 1)
            # What discounting and pruning take from a context goes to the order below.
            left_over = 1 - np.bincount(contexts, own, len(parents)) / totals
            own = own / totals[contexts] + left_over[contexts] * lower[rows]
            if levels:
                probs.append(own)
                nodes.append(np.where(kept, kept.cumsum(dtype=np.int32) + len(model.keys) - 1, -1))
            model.backoffs.append(np.log10(left_over[parents >= 0], dtype=np.float32))
            model.log_probs.append(np.log10(own[kept], dtype=np.float32))
            model.keys.append(
                (parents.astype(np.int64)[contexts] * size + level.tokens[rows])[kept]
            )
            model.suffixes.append(suffixes[rows][kept])
        del lower, suffixes
        if len(model.keys) == model.bounds[-1]:
            break
        model.bounds.append(len(model.keys))
    model.backoffs.write(len(model.keys) - 1, np.zeros(1))  # the top order's are all zero
    model.log_probs.write(START_ID + 1, np.array([NEVER]))
    return model


def estimate(
    words: list[str], tokens: NDArray[np.int32], order: int, *, prune: int = 0, map_: Map = map
) -> NgramModel:
    """As `estimate_on_disk`, from an array to a model in memory."""
    space = InMemory()
    text = space.column(np.int32)
    text.append(tokens)
    return estimate_on_disk(words, text, order, space, prune=prune, map_=map_).load()
