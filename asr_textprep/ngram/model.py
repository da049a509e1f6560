"""A back-off n-gram model, held as a trie in flat arrays."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from asr_textprep.ngram.text import START_ID, UNKNOWN_ID

ROOT = 0
# ARPA's log probability for the start of a sentence, which is never predicted.
NEVER = -99.0

Indices = NDArray[np.int64]


class Trie:
    """The sizes of a model, whether its arrays are in memory or on disk."""

    bounds: Indices | list[int]

    @property
    def order(self) -> int:
        return len(self.bounds) - 1

    @property
    def counts(self) -> list[int]:
        """How many n-grams there are of each order."""
        return [int(count) for count in np.diff(self.bounds)]

    def nodes(self, order: int) -> slice:
        return slice(int(self.bounds[order - 1]), int(self.bounds[order]))


@dataclass(frozen=True, eq=False)
class NgramModel(Trie):
    """Each n-gram is a node, and node 0 is the empty context.

    Nodes are numbered by order, then by key, and a node's key is its context's node times the
    vocabulary size plus its last token. All keys are therefore in one ascending array, and a
    look-up is a binary search. Token t is node t + 1. Scores are in log10.
    """

    words: list[str]
    bounds: Indices
    """The n-grams of order n are the nodes from ``bounds[n - 1]`` up to ``bounds[n]``."""
    keys: Indices
    suffixes: NDArray[np.int32]
    """The longest n-gram in the model that each node ends with, other than itself."""
    log_probs: NDArray[np.float32]
    backoffs: NDArray[np.float32]

    @classmethod
    def of_unigrams(cls, words: list[str], log_probs: NDArray[np.floating]) -> Self:
        nodes = len(words) + 1
        return cls(
            words,
            np.array([1, nodes]),
            np.arange(-1, len(words)),
            np.zeros(nodes, np.int32),
            np.concatenate([[0], log_probs], dtype=np.float32),
            np.zeros(nodes, np.float32),
        )

    def with_order(self, keys: Indices, log_probs: NDArray[np.floating]) -> Self:
        """This model and one more order, whose `keys` ascend. Its back-off weights are zero."""
        contexts, tokens = np.divmod(keys, len(self.words))
        _, suffixes = self.look_up(self.suffixes[contexts], tokens)
        return replace(
            self,
            bounds=np.append(self.bounds, len(self.keys) + len(keys)),
            keys=np.concatenate([self.keys, keys]),
            suffixes=np.concatenate([self.suffixes, suffixes], dtype=np.int32),
            log_probs=np.concatenate([self.log_probs, log_probs], dtype=np.float32),
            backoffs=np.concatenate([self.backoffs, np.zeros(len(keys), np.float32)]),
        )

    @cached_property
    def ids(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.words)}

    def number(self, words: Iterable[str]) -> list[int]:
        """The id of each word, or that of the unknown word."""
        ids = self.ids
        return [ids.get(word, UNKNOWN_ID) for word in words]

    @cached_property
    def _states(self) -> NDArray[np.int32]:
        """For each node, its longest suffix that can affect what comes next."""
        states = np.arange(len(self.keys), dtype=np.int32)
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

    def children(
        self, contexts: NDArray[np.integer], tokens: NDArray[np.integer]
    ) -> tuple[Indices, NDArray[np.bool_]]:
        """The node of each context followed by its token, and whether there is one."""
        wanted = contexts.astype(np.int64) * len(self.words) + tokens
        found = np.minimum(np.searchsorted(self.keys, wanted), len(self.keys) - 1)
        return found, self.keys[found] == wanted

    def look_up(
        self, contexts: NDArray[np.integer], tokens: NDArray[np.integer]
    ) -> tuple[NDArray[np.float64], Indices]:
        """The score of each token after its context, and the longest n-gram that it ends."""
        scores = np.zeros(len(contexts))
        nodes = tokens.astype(np.int64) + 1
        waiting = np.flatnonzero(contexts)
        contexts = contexts[waiting]
        while len(waiting):
            found, hit = self.children(contexts, tokens[waiting])
            nodes[waiting[hit]] = found[hit]
            waiting, contexts = waiting[~hit], contexts[~hit]
            scores[waiting] += self.backoffs[contexts]
            contexts = self.suffixes[contexts]
            waiting, contexts = waiting[contexts != ROOT], contexts[contexts != ROOT]
        return scores + self.log_probs[nodes], nodes

    def advance(
        self, states: NDArray[np.integer], tokens: NDArray[np.integer]
    ) -> tuple[NDArray[np.float64], NDArray[np.int32]]:
        """The score of each token in its state, and the state that follows."""
        scores, nodes = self.look_up(states, tokens)
        return scores, self._states[nodes]

    def score(self, tokens: NDArray[np.integer]) -> NDArray[np.float64]:
        """The score of each token in a run of whole sentences, except of their starts."""
        predicted = np.flatnonzero(tokens != START_ID)
        nodes = tokens.astype(np.int64) + 1
        # Each pass lets the n-gram that ends at every position grow by one token.
        for _ in range(max(1, self.order - 1)):
            scores, nodes[predicted] = self.look_up(nodes[predicted - 1], tokens[predicted])
        return scores
