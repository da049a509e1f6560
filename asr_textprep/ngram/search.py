"""Exact Viterbi search through lattices of alternatives, many lattices in step."""

from collections.abc import Sequence
from itertools import chain, islice

import numpy as np

from asr_textprep.ngram.model import NgramModel
from asr_textprep.ngram.ragged import ranges
from asr_textprep.ngram.text import END_ID

# For each place in a sentence, the tokens that may stand there.
Lattice = Sequence[Sequence[int]]


def best_paths(model: NgramModel, lattices: Sequence[Lattice]) -> list[list[int]]:
    """For each lattice, its likeliest sentence. Of equally likely ones, always the same."""
    if not lattices:
        return []
    slots = [slot for lattice in lattices for slot in (*lattice, (END_ID,))]
    widths = np.fromiter(map(len, slots), np.int64, len(slots))
    tokens = np.fromiter(chain.from_iterable(slots), np.int64)
    first_tokens = widths.cumsum() - widths
    lengths = np.array([len(lattice) + 1 for lattice in lattices])
    is_last = np.zeros(len(slots), bool)
    is_last[lengths.cumsum() - 1] = True

    # Each live hypothesis waits at a slot, in a state of the model, with a score.
    waiting = lengths.cumsum() - lengths
    states, scores = np.full(len(lattices), model.start), np.zeros(len(lattices))
    live = np.arange(len(lattices))
    steps = []
    while len(waiting):
        parents = np.repeat(np.arange(len(waiting)), widths[waiting])
        chosen = tokens[ranges(first_tokens[waiting], widths[waiting])]
        gains, states = model.advance(states[parents], chosen)
        at, scores = waiting[parents], scores[parents] + gains
        # Of the hypotheses that share a slot and a state, only the best can win.
        merged = np.where(is_last[at], 0, states)
        order = np.lexsort((-scores, merged, at))
        leads = np.ones(len(order), bool)
        leads[1:] = (np.diff(at[order]) != 0) | (np.diff(merged[order]) != 0)
        best = order[leads]
        steps.append((at[best], chosen[best], live[parents[best]]))
        live = np.flatnonzero(~is_last[at[best]])
        waiting, states, scores = at[best[live]] + 1, states[best[live]], scores[best[live]]

    path = np.empty(len(slots), np.int64)
    on_path = np.empty(0, np.int64)
    for at, chosen, parents in reversed(steps):
        on_path = np.concatenate([on_path, np.flatnonzero(is_last[at])])
        path[at[on_path]] = chosen[on_path]
        on_path = parents[on_path]
    remaining = iter(path[~is_last].tolist())
    return [list(islice(remaining, len(lattice))) for lattice in lattices]
