"""A back-off n-gram model, held as a trie in flat arrays."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from asr_textprep.ngram.text import START_ID

ROOT = 0
_ARRAYS = ("bounds", "keys", "suffixes", "log_probs", "backoffs")


@dataclass(frozen=True, eq=False)
class NgramModel:
    """Each n-gram is a node, and node 0 is the empty context.

    Nodes are numbered by order, then by key, and a node's key is its context's node times the
    vocabulary size plus its last token. All keys are therefore in one ascending array, and a
    look-up is a binary search. Token t is node t + 1. Scores are in log10.
    """

    words: list[str]
    bounds: NDArray[np.int64]
    """The n-grams of order n are the nodes from ``bounds[n - 1]`` up to ``bounds[n]``."""
    keys: NDArray[np.int64]
    suffixes: NDArray[np.int32]
    """The node of each n-gram without its first token."""
    log_probs: NDArray[np.float32]
    backoffs: NDArray[np.float32]

    @property
    def order(self) -> int:
        return len(self.bounds) - 1

    @property
    def counts(self) -> list[int]:
        """How many n-grams there are of each order."""
        return [int(count) for count in np.diff(self.bounds)]

    @cached_property
    def _states(self) -> NDArray[np.int64]:
        """For each node, its longest suffix that can affect what comes next."""
        states = np.arange(len(self.keys))
        matters = self.backoffs != 0
        matters[self.keys[1:] // len(self.words)] = True
        for start, end in zip(self.bounds, self.bounds[1:], strict=False):
            idle = start + np.flatnonzero(~matters[start:end])
            states[idle] = states[self.suffixes[idle]]
        return states

    @property
    def start(self) -> int:
        """The state at the start of a sentence."""
        return int(self._states[START_ID + 1])

    def advance(
        self, states: NDArray[np.int64], tokens: NDArray[np.int64]
    ) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """The score of each token in its state, and the state that follows."""
        scores = np.zeros(len(states))
        nodes = tokens + 1
        waiting = np.flatnonzero(states)
        contexts = states[waiting]
        while len(waiting):
            wanted = contexts * len(self.words) + tokens[waiting]
            found = np.minimum(np.searchsorted(self.keys, wanted), len(self.keys) - 1)
            hit = self.keys[found] == wanted
            nodes[waiting[hit]] = found[hit]
            waiting, contexts = waiting[~hit], contexts[~hit]
            scores[waiting] += self.backoffs[contexts]
            contexts = self.suffixes[contexts].astype(np.int64)
            waiting, contexts = waiting[contexts != ROOT], contexts[contexts != ROOT]
        return scores + self.log_probs[nodes], self._states[nodes]

    def save(self, path: Path) -> None:
        """Write an npz file. Words must not hold a newline."""
        words = np.frombuffer("\n".join(self.words).encode(), np.uint8)
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        np.savez_compressed(path, allow_pickle=False, words=words, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            words = saved["words"].tobytes().decode().split("\n")
            return cls(words, *(saved[name] for name in _ARRAYS))
