"""NIST's alignment of words to slots, for scoring and for voting.

Libraries offer its costs, but none breaks ties as sclite does, which moves a WER by some 0.02,
and none aligns to slots that hold several words.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr_textprep.ngram.text import Numbering

# Time and memory grow with the product of the two lengths.
LONGEST = 5000
NO_WORD = ""
_GAP, _MISMATCH = 3, 4
_BATCH_CELLS = 1_000_000

# Pairs of a slot's place and a word's, with -1 for none.
Pairs = list[tuple[int, int]]


class Task(NamedTuple):
    """Slot i holds word i of each of `earlier`. A slot with `NO_WORD` is optional."""

    earlier: Sequence[Sequence[str]]
    words: Sequence[str]

    @property
    def size(self) -> int:
        return 1 + max(len(self.earlier[0]), len(self.words))


def _numbered(tasks: Sequence[Task]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Slots as [task, sequence, place] and words as [task, place]. `NO_WORD` is 0."""
    ids = Numbering([NO_WORD])
    size, depth = max(task.size for task in tasks), max(len(task.earlier) for task in tasks)
    slots = np.full((len(tasks), depth, size), -1, np.int32)
    words = np.full((len(tasks), size), -2, np.int32)
    for task, own_slots, own_words in zip(tasks, slots, words, strict=True):
        for row, sequence in zip(
            (own_words, *own_slots), (task.words, *task.earlier), strict=False
        ):
            row[: len(sequence)] = list(map(ids.__getitem__, sequence))
    return slots, words


def _align_batch(tasks: Sequence[Task]) -> Iterator[Pairs]:
    slots, words = _numbered(tasks)
    i, j = np.array([(len(task.earlier[0]), len(task.words)) for task in tasks]).T
    insertions = _GAP * np.arange(words.shape[1], dtype=np.int32)
    costs = np.empty((i.max() + 1, *words.shape), np.int32)
    costs[0] = insertions
    for slot, above, row in zip(slots.transpose(2, 0, 1), costs, costs[1:], strict=False):
        differs = (slot[:, :, None] != words[:, None, :-1]).all(1)
        row[:] = above + _GAP * slot.all(1, keepdims=True)
        row[:, 1:] = np.minimum(row[:, 1:], above[:, :-1] + np.int32(_MISMATCH) * differs)
        row[:] = np.minimum.accumulate(row - insertions, 1) + insertions
    each, steps = np.arange(len(tasks)), []
    while (i | j).any():
        cost, differs = costs[i, each, j], (words[each, j - 1] != slots[each, :, i - 1].T).all(0)
        is_paired = (i > 0) & (j > 0) & (cost == costs[i - 1, each, j - 1] + _MISMATCH * differs)
        takes_word = is_paired | ((j > 0) & (cost == costs[i, each, j - 1] + _GAP))
        takes_slot = is_paired | (~takes_word & (i > 0))
        steps.append((i * takes_slot - 1, j * takes_word - 1))
        i, j = i - takes_slot, j - takes_word
    paths = np.array(steps[::-1], np.int64).reshape(-1, 2, len(tasks)).T
    for (places, found), idle in zip(
        paths.tolist(), (paths < 0).all(1).sum(1).tolist(), strict=True
    ):
        yield list(zip(places[idle:], found[idle:], strict=True))


def align(tasks: Sequence[Task]) -> list[Pairs]:
    """Tasks of a like size are aligned in step."""
    waiting = sorted(range(len(tasks)), key=lambda n: tasks[n].size)
    done: dict[int, Pairs] = {}
    while waiting:
        batch = waiting[-max(1, _BATCH_CELLS // tasks[waiting[-1]].size ** 2) :]
        del waiting[-len(batch) :]
        done.update(zip(batch, _align_batch([tasks[n] for n in batch]), strict=True))
    return [done[n] for n in range(len(tasks))]
