"""sclite's alignment of transcripts that have alternatives, optional words or fragments."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, product
from math import inf
from typing import NamedTuple

from asr_textprep.errors import TextprepError
from asr_textprep.score.alignment import (
    CORRECT,
    DELETION,
    INSERTION,
    NO_WORD,
    SCLITE,
    SUBSTITUTION,
    Alignment,
    Task,
    align,
)
from asr_textprep.score.markup import Alternatives, LenientWord, Part, first_reading


def _single(cost: float) -> float:
    """sclite adds in single precision, and the rounding decides some ties."""
    return array("f", [cost])[0]


_OPTIONAL_COST, _NO_WORD_COST = 2.0, _single(0.001)
# Past this many cells, the search keeps near the alignment of the first readings.
_CELLS, _NARROWEST = 1_000_000, 30
_MOST_STEPS = 50_000_000


class _Arc(NamedTuple):
    word: LenientWord
    previous: Sequence[int]
    gap_cost: float


class _Lattice:
    """Arcs in order, after one that stands for the start."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self.arcs = [_Arc(LenientWord(NO_WORD), (), inf)]
        self.last: Sequence[int] = [0]
        self.words: list[str] = []
        # For each arc, the span of the first reading's `words` that its whole part takes.
        self.starts, self.ends = [0], [0]
        for part in parts:
            start = len(self.words)
            self.last = self._add([part], self.last)
            self.words += first_reading([part])
            added = len(self.arcs) - len(self.starts)
            self.starts += [start] * added
            self.ends += [len(self.words)] * added

    def _add(self, parts: Sequence[Part], previous: Sequence[int]) -> Sequence[int]:
        """Add `parts` after the arcs `previous`, and return the arcs that they end with."""
        for part in parts or [NO_WORD]:
            if isinstance(part, Alternatives):
                previous = [arc for branch in part.branches for arc in self._add(branch, previous)]
                continue
            word = LenientWord(part) if isinstance(part, str) else part
            cost = _OPTIONAL_COST if word.is_optional else SCLITE.gap
            self.arcs.append(_Arc(word, previous, cost if word.text else _NO_WORD_COST))
            previous = [len(self.arcs) - 1]
        return previous


class _Row(NamedTuple):
    """The least costs of ending at one arc of the reference, by arc of the hypothesis."""

    start: int
    costs: Sequence[float]

    def at(self, arc: int) -> float:
        return self.costs[arc - self.start] if 0 <= arc - self.start < len(self.costs) else inf


def _corridor(reference: _Lattice, hypothesis: _Lattice) -> list[range]:
    """For each arc of the reference, the arcs of the hypothesis that are searched."""
    if len(reference.arcs) * len(hypothesis.arcs) <= _CELLS:
        return [range(len(hypothesis.arcs))] * len(reference.arcs)
    (edits,) = align([Task([reference.words], hypothesis.words)])
    columns = accumulate(edit != DELETION for edit in edits)
    inner = (column for edit, column in zip(edits, columns, strict=True) if edit != INSERTION)
    across = [0, *inner, len(hypothesis.words)]
    margin = max(_NARROWEST, _CELLS // len(reference.arcs) // 2)
    return [
        range(
            bisect_left(hypothesis.ends, across[start] - margin),
            bisect_right(hypothesis.starts, across[end + 1] + margin),
        )
        for start, end in zip(reference.starts, reference.ends, strict=True)
    ]


def _pair_cost(first: LenientWord, second: LenientWord) -> float:
    if not (first.text and second.text):
        return inf
    return 0 if first.matches(second) else SCLITE.substitution


def _table(reference: _Lattice, hypothesis: _Lattice) -> list[_Row]:
    corridor = list(zip(reference.arcs, _corridor(reference, hypothesis), strict=True))
    links = sum(len(arc.previous) for arc in hypothesis.arcs) / len(hypothesis.arcs)
    if (1 + links) * sum(len(arc.previous) * len(own) for arc, own in corridor) > _MOST_STEPS:
        raise TextprepError(
            f"the utterance that starts with '{' '.join(reference.words[:5])}' has too many words "
            "in its alternatives. Cut it into segments, as STM does."
        )
    rows: list[_Row] = []
    for arc, columns in corridor:
        above: dict[int, float] = {}
        for start, earlier in map(rows.__getitem__, arc.previous):
            for column, cost in enumerate(earlier, start):
                if cost < above.get(column, inf):
                    above[column] = cost
        costs = array("f")
        for column in columns:
            word, previous, gap_cost = hypothesis.arcs[column]
            best = above.get(column, inf) + arc.gap_cost if rows or column else 0
            pair_cost = _pair_cost(arc.word, word)
            for before in previous:
                left = costs[before - columns.start] if before >= columns.start else inf
                best = min(best, left + gap_cost, above.get(before, inf) + pair_cost)
            costs.append(best)
        rows.append(_Row(columns.start, costs))
    return rows


def _best_path(reference: _Lattice, hypothesis: _Lattice) -> list[tuple[LenientWord, LenientWord]]:
    """The aligned words. A tie goes to a pair, then an insertion, and to the earlier branch."""
    rows, absent, path = _table(reference, hypothesis), LenientWord(NO_WORD), []

    def cheapest(firsts: Sequence[int], seconds: Sequence[int]) -> tuple[float, int, int]:
        cells = ((rows[i].at(j), i, j) for i, j in product(firsts, seconds))
        return min(cells, default=(inf, 0, 0))

    cost, i, j = cheapest(reference.last, hypothesis.last)
    while i or j:
        first, second = reference.arcs[i], hypothesis.arcs[j]
        for firsts, seconds, step, words in (
            (first.previous, second.previous, None, (first.word, second.word)),
            ([i], second.previous, second.gap_cost, (absent, second.word)),
            (first.previous, [j], first.gap_cost, (first.word, absent)),
        ):
            before = cheapest(firsts, seconds)
            if _single(before[0] + (step or _pair_cost(*words))) == cost:
                break
        path.append(words)
        cost, i, j = before
    return path[::-1]


def align_lattices(reference: Sequence[Part], hypothesis: Sequence[Part]) -> Alignment:
    """The readings of the two that agree best. A fragment is given as the word that it matches."""
    firsts, seconds, edits, forgiven = [], [], [], 0
    for first, second in _best_path(_Lattice(reference), _Lattice(hypothesis)):
        if first.text and second.text:
            is_correct = first.matches(second)
            edits.append(CORRECT if is_correct else SUBSTITUTION)
            firsts.append(second.text if is_correct else first.text)
            seconds.append(second.text)
        elif first.is_optional or second.is_optional:
            forgiven += 1
        elif first.text:
            edits.append(DELETION)
            firsts.append(first.text)
        elif second.text:
            edits.append(INSERTION)
            seconds.append(second.text)
    return Alignment(firsts, seconds, "".join(edits), forgiven)
