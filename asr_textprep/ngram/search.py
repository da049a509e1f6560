"""Viterbi search through lattices of alternatives, many lattices at once."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from asr_textprep.ngram.model import Indices, NgramModel
from asr_textprep.ngram.ragged import ranges
from asr_textprep.ngram.text import END_ID

NOTHING = -1


class Lattices(NamedTuple):
    """A lattice is a row of slots, and a path takes one arc in each. All lie end to end."""

    arcs: Indices
    """For each arc, its token, or a row of tokens. `NOTHING` pads a row at its front."""
    widths: Indices
    """For each slot, how many arcs it has: at least one."""
    lengths: Indices
    """For each lattice, how many slots it has."""
    bonuses: NDArray[np.float64] | None = None
    """For each arc, a log10 score to add to the model's."""

    @classmethod
    def of(
        cls,
        slots: Sequence[Sequence[int] | Sequence[Sequence[int]]],
        lengths: Sequence[int],
        bonuses: Sequence[Sequence[float]] | None = None,
    ) -> Self:
        return cls(
            np.array(list(chain.from_iterable(slots)), np.int64),
            np.fromiter(map(len, slots), np.int64, len(slots)),
            np.array(lengths, np.int64),
            None if bonuses is None else np.fromiter(chain.from_iterable(bonuses), np.float64),
        )


class Paths(NamedTuple):
    """Row r holds each lattice's path of rank r. Where there is none, its score is -inf."""

    choices: Indices
    """For each slot, the place among its arcs of the one taken."""
    scores: NDArray[np.float64]
    """For each lattice, the log10 score of the whole sentence."""


def _ranks(*keys: NDArray[np.integer]) -> Indices:
    """For sorted rows, each one's place in its run of equal keys."""
    places = np.arange(len(keys[0]))
    leads = np.zeros(len(places), bool)
    for key in keys:
        leads[1:] |= key[1:] != key[:-1]
    return places - np.maximum.accumulate(places * leads)


def search(
    model: NgramModel, lattices: Lattices, *, n_best: int = 1, beam: float | None = None
) -> Paths:
    """The likeliest paths. A tie is broken the same way whatever the other lattices are.

    The search is exact unless `beam` is given: then a hypothesis is dropped where it falls that
    many powers of ten behind its lattice's best.
    """
    arcs, widths, lengths, bonuses = lattices
    columns = arcs.T if arcs.ndim > 1 else arcs[None]
    first_arcs, first_slots = widths.cumsum() - widths, lengths.cumsum() - lengths
    paths = Paths(
        np.zeros((n_best, len(widths)), np.int64), np.full((n_best, len(lengths)), -np.inf)
    )

    # Each live hypothesis belongs to a lattice, and has a state of the model and a score.
    owners = np.arange(len(lengths))
    states, scores = np.full(len(lengths), model.start, np.int32), np.zeros(len(lengths))
    steps: list[tuple[Indices, Indices]] = []
    endings = []
    while len(owners):
        is_done = lengths[owners] == len(steps)
        done, live = np.flatnonzero(is_done), np.flatnonzero(~is_done)
        if len(done):
            totals = scores[done] + model.advance(states[done], np.full(len(done), END_ID))[0]
            order = np.lexsort((-totals, owners[done]))
            ranks = _ranks(owners[done[order]])
            order, ranks = order[ranks < n_best], ranks[ranks < n_best]
            paths.scores[ranks, owners[done[order]]] = totals[order]
            endings.append((len(steps), np.stack([done[order], owners[done[order]], ranks])))
        slots = first_slots[owners[live]] + len(steps)
        parents, taken = np.repeat(live, widths[slots]), ranges(first_arcs[slots], widths[slots])
        owners, states, scores = owners[parents], states[parents], scores[parents]
        for column in columns:
            moving = np.flatnonzero(column[taken] != NOTHING)
            gains, states[moving] = model.advance(states[moving], column[taken[moving]])
            scores[moving] += gains
        if bonuses is not None:
            scores += bonuses[taken]
        kept = np.arange(len(owners))
        if beam is not None and len(owners):
            leads = np.flatnonzero(np.diff(owners, prepend=-1))
            best = np.repeat(np.maximum.reduceat(scores, leads), np.diff(leads, append=len(owners)))
            kept = kept[scores >= best - beam]
        # Of the hypotheses that share a lattice and a state, only the n best can win.
        kept = kept[np.lexsort((-scores[kept], states[kept], owners[kept]))]
        kept = kept[_ranks(owners[kept], states[kept]) < n_best]
        steps.append((parents[kept], taken[kept]))
        owners, states, scores = owners[kept], states[kept], scores[kept]

    traced = np.empty((3, 0), np.int64)
    for step, (parents, taken) in reversed(list(enumerate(steps))):
        if endings and endings[-1][0] == step + 1:
            traced = np.concatenate([traced, endings.pop()[1]], 1)
        hypotheses, owners, ranks = traced
        slots = first_slots[owners] + step
        paths.choices[ranks, slots] = taken[hypotheses] - first_arcs[slots]
        traced[0] = parents[hypotheses]
    return paths


def best_choices(model: NgramModel, lattices: Lattices, *, beam: float | None = None) -> Indices:
    """The best path's arc in each slot. Only the stretches around a real choice are searched.

    A stretch starts and ends with enough one-arc slots to fill the model's context, so the result
    is that of searching the whole lattice.
    """
    arcs, widths, lengths, bonuses = lattices
    choices = np.zeros(len(widths), np.int64)
    open_ = np.flatnonzero(widths > 1)
    if len(open_):
        shortest = 1 if arcs.ndim == 1 else int((arcs != NOTHING).all(0).sum())
        reach = -(-(model.order - 1) // shortest)
        ends = lengths.cumsum()
        owners = ends.searchsorted(open_, "right")
        is_apart = (np.diff(open_) > reach) | (np.diff(owners) > 0)
        firsts, lasts = np.append(True, is_apart), np.append(is_apart, True)
        starts = np.maximum(open_[firsts] - reach, (ends - lengths)[owners[firsts]])
        sizes = np.minimum(open_[lasts] + reach + 1, ends[owners[lasts]]) - starts
        slots = ranges(starts, sizes)
        kept = ranges((widths.cumsum() - widths)[slots], widths[slots])
        parts = Lattices(
            arcs[kept], widths[slots], sizes, None if bonuses is None else bonuses[kept]
        )
        choices[slots] = search(model, parts, beam=beam).choices[0]
    return choices
