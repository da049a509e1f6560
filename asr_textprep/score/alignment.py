"""The least-cost alignment of two word sequences, for scoring and for voting.

Libraries offer these costs, but none breaks ties as sclite does, which moves a WER by some 0.02,
and none aligns to slots that hold several words.

The table holds savings: what an alignment costs less than deleting and inserting everything. A
deletion or an insertion then adds nothing, and a row of the table is a running maximum.
"""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from asr_textprep.ngram.text import Numbering

# The most words in an utterance. Time can grow with the product of the two lengths.
LONGEST = 100_000
NO_WORD = ""
CORRECT, SUBSTITUTION, DELETION, INSERTION = "CSDI"

# One of those four letters for each step of an alignment.
Edits = str
_Numbers = NDArray[np.int32]
_First = TypeVar("_First")
_Second = TypeVar("_Second")
_Absent = TypeVar("_Absent")

_TABLE_CELLS = 1_000_000
_CHECKPOINTS = 32


class Costs(NamedTuple):
    """Going back from the end, a tie goes to pairing two words, and then to `preferred_gap`."""

    gap: int
    substitution: int
    preferred_gap: str


SCLITE = Costs(3, 4, INSERTION)
MR_WER = Costs(1, 2, DELETION)
LEVENSHTEIN = Costs(1, 1, INSERTION)


class Task(NamedTuple):
    """Slot i holds word i of each of `references`. A slot with `NO_WORD` is free to delete."""

    references: Sequence[Sequence[str]]
    hypothesis: Sequence[str]

    @property
    def size(self) -> int:
        return 1 + max(len(self.references[0]), len(self.hypothesis))


def _padded(sequences: Sequence[Sequence[str]], ids: Numbering[str], length: int) -> _Numbers:
    """Word ids as [place, sequence], with -1 after a sequence's end."""
    padded = np.full((len(sequences), length), -1, np.int32)
    is_word = np.arange(length) < np.array(list(map(len, sequences)))[:, None]
    padded[is_word] = list(map(ids.__getitem__, chain.from_iterable(sequences)))
    return padded.T.copy()


def _numbered(tasks: Sequence[Task]) -> tuple[_Numbers, _Numbers]:
    """Slots as [place, reference, task] and words as [place, task]. `NO_WORD` is 0."""
    ids = Numbering([NO_WORD])
    length = max(len(task.references[0]) for task in tasks)
    layers = [
        _padded([task.references[n % len(task.references)] for task in tasks], ids, length)
        for n in range(max(len(task.references) for task in tasks))
    ]
    hypotheses = [task.hypothesis for task in tasks]
    return np.stack(layers, 1), _padded(hypotheses, ids, max(map(len, hypotheses)))


def _advance(
    row: _Numbers,
    slots: _Numbers,
    words: _Numbers,
    costs: Costs,
    moves: NDArray[np.uint8] | None = None,
) -> _Numbers:
    """The row of savings after `slots`. `moves` is given the edit that ends at each cell."""
    gains = np.where(slots.all(1), np.int32(2 * costs.gap), np.int32(costs.gap))
    for i, (slot, gain) in enumerate(zip(slots, gains, strict=True)):
        differs = words != slot[0]
        for other in slot[1:]:
            differs &= words != other
        above, row = row, row.copy()
        paired = above[:-1] + gain
        paired -= differs * np.int8(costs.substitution)
        np.maximum(row[1:], paired, out=row[1:])
        np.maximum.accumulate(row, out=row)
        if moves is not None:
            inserts = (
                row[1:] == row[:-1] if costs.preferred_gap == INSERTION else row[1:] != above[1:]
            )
            moves[i] = np.where(row[1:] == paired, differs, inserts + np.uint8(2))
    return row


def _trace(
    row: _Numbers, slots: _Numbers, words: _Numbers, costs: Costs, ends: Sequence[tuple[int, int]]
) -> list[tuple[Edits, int]]:
    """For each task, the edits that lead to its end, and the column at which they leave `row`."""
    moves = np.empty((len(slots), *words.shape), np.uint8)
    _advance(row, slots, words, costs, moves)
    letters = (CORRECT + SUBSTITUTION + DELETION + INSERTION).encode().ljust(256)
    table = moves.tobytes().translate(letters).decode()
    width, tasks = words.shape
    paths = []
    for task, (i, j) in enumerate(ends):
        backwards = []
        while i and j:
            edit = table[((i - 1) * width + j - 1) * tasks + task]
            backwards.append(edit)
            if edit != INSERTION:
                i -= 1
            if edit != DELETION:
                j -= 1
        paths.append((DELETION * i + "".join(reversed(backwards)), j))
    return paths


def _within_reach(row: _Numbers, slots: _Numbers, words: int, costs: Costs, goal: int) -> slice:
    """The columns of `row` that would save `goal` if all the slots and words after them matched."""
    left = words - np.arange(len(row))
    best = costs.gap * (np.minimum(left, len(slots)) + np.minimum(left, slots.all(1).sum()))
    columns = np.flatnonzero(row[:, 0] + best >= goal)
    return slice(int(columns[0]), int(columns[-1]) + 1)


def _widened(row: _Numbers, columns: int) -> _Numbers:
    return np.pad(row, ((0, columns - len(row)), (0, 0)), "edge")


def _trace_long(
    row: _Numbers, slots: _Numbers, words: _Numbers, costs: Costs, goal: int
) -> tuple[Edits, int]:
    """`_trace` for one task that saves `goal` or more, in memory that grows with its length.

    Only a few rows are kept, each cut to the columns that can still reach the goal. The blocks
    between them are then traced in the same way, from the last to the first.
    """
    if len(slots) * len(words) <= _TABLE_CELLS or len(slots) == 1:
        ends = [(len(slots), len(words))]
        return _trace(_widened(row, len(words) + 1), slots, words, costs, ends)[0]
    blocks = list(pairwise([*range(0, len(slots), -(-len(slots) // _CHECKPOINTS)), len(slots)]))
    checkpoints, start = [], 0
    for top, bottom in blocks:
        live = _within_reach(row, slots[top:], len(words) - start, costs, goal)
        row, start = row[live], start + live.start
        checkpoints.append((row, start))
        reachable = words[start : start + len(row) + bottom - top]
        row = _advance(_widened(row, len(reachable) + 1), slots[top:bottom], reachable, costs)
    edits, end, goal = "", len(words), int(row[-1, 0])
    for (top, bottom), (row, start) in zip(blocks[::-1], checkpoints[::-1], strict=True):
        row = row[: end - start + 1]
        live = _within_reach(row, slots[top:bottom], end - start, costs, goal)
        row, start = row[live], start + live.start
        block, column = _trace_long(row, slots[top:bottom], words[start:end], costs, goal)
        edits, end, goal = block + edits, start + column, int(row[min(column, len(row) - 1), 0])
    return edits, end


def _least_saving(slots: _Numbers, words: _Numbers, costs: Costs) -> int:
    """What the best alignment saves at least, judged by the plain edit distance."""
    edits = Levenshtein.distance(slots.max(1)[:, 0].tolist(), words[:, 0].tolist(), score_hint=64)
    gaps = abs(len(slots) - len(words))
    cost = costs.gap * gaps + costs.substitution * (edits - gaps)
    return costs.gap * (int(slots.all(1).sum()) + len(words)) - cost


def _align_batch(tasks: Sequence[Task], costs: Costs) -> list[Edits]:
    slots, words = _numbered(tasks)
    row = np.zeros((len(words) + 1, len(tasks)), np.int32)
    if len(tasks) == 1:
        paths = [_trace_long(row, slots, words, costs, _least_saving(slots, words, costs))]
    else:
        ends = [(len(task.references[0]), len(task.hypothesis)) for task in tasks]
        paths = _trace(row, slots, words, costs, ends)
    return [INSERTION * column + edits for edits, column in paths]


def align(tasks: Sequence[Task], costs: Costs = SCLITE) -> list[Edits]:
    """The edits of each task. Tasks of a like size are aligned in step."""
    waiting = sorted(range(len(tasks)), key=lambda n: tasks[n].size)
    done: dict[int, Edits] = {}
    while waiting:
        batch = waiting[-max(1, _TABLE_CELLS // tasks[waiting[-1]].size ** 2) :]
        del waiting[-len(batch) :]
        done.update(zip(batch, _align_batch([tasks[n] for n in batch], costs), strict=True))
    return [done[n] for n in range(len(tasks))]


def paired(
    edits: Edits, first: Iterable[_First], second: Iterable[_Second], absent: _Absent
) -> list[tuple[_First | _Absent, _Second | _Absent]]:
    """The two items of each edit, with `absent` across from a deletion or an insertion."""
    next_first, next_second = iter(first).__next__, iter(second).__next__
    return [
        (
            absent if edit == INSERTION else next_first(),
            absent if edit == DELETION else next_second(),
        )
        for edit in edits
    ]


class Alignment(NamedTuple):
    """An utterance's words, and the edits that turn the reference into the hypothesis."""

    reference: Sequence[str]
    hypothesis: Sequence[str]
    edits: Edits
    optional_words: int = 0
    """Optional words that only one side has. As in sclite, they count as correct words."""

    @property
    def reversed(self) -> "Alignment":
        """With the reference and the hypothesis in each other's place."""
        edits = self.edits.translate(str.maketrans(DELETION + INSERTION, INSERTION + DELETION))
        return Alignment(self.hypothesis, self.reference, edits, self.optional_words)

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """Each reference word beside its hypothesis word. One of the two can be empty."""
        return paired(self.edits, self.reference, self.hypothesis, NO_WORD)
