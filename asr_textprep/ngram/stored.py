"""A model whose arrays are in temporary files, so that it can be larger than memory."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from asr_textprep.ngram.model import NgramModel, Trie
from asr_textprep.ngram.workspace import Column, Workspace, slices


@dataclass(frozen=True, eq=False)
class StoredModel(Trie):
    """The fields of an `NgramModel`, as columns. It can be written, but not searched."""

    words: list[str]
    bounds: list[int]
    keys: Column
    suffixes: Column
    log_probs: Column
    backoffs: Column

    @classmethod
    def of_root(cls, words: list[str], space: Workspace) -> Self:
        """Only the empty context, without its back-off weight. Orders are appended to it."""
        model = cls(words, [1], *map(space.column, (np.int64, np.int32, np.float32, np.float32)))
        for column, value in ((model.keys, -1), (model.suffixes, 0), (model.log_probs, 0)):
            column.append(np.array([value]))
        return model

    def load(self) -> NgramModel:
        arrays = self.keys[:], self.suffixes[:], self.log_probs[:], self.backoffs[:]
        return NgramModel(self.words, np.array(self.bounds), *arrays)

    def load_for(self, tokens: NDArray[np.integer]) -> NgramModel:
        """A model with only the n-grams in the sentences `tokens`, which scores them the same."""
        size, stored = len(self.words), np.arange(self.bounds[1])
        model = NgramModel.of_unigrams(self.words, self.log_probs[self.nodes(1)])
        # `stored` has each loaded node's number here, and `nodes` the one at each of `starts`.
        starts, nodes = np.arange(len(tokens)), tokens.astype(np.int64) + 1
        for order in range(2, self.order + 1):
            fits = starts + order <= len(tokens)
            starts, nodes = starts[fits], nodes[fits]
            keys, places = np.unique(nodes * size + tokens[starts + order - 1], return_inverse=True)
            wanted, found = stored[keys // size] * size + keys % size, np.full(len(keys), -1)
            for rows in slices(self.bounds[order - 1], self.bounds[order]):
                block = self.keys[rows]
                near = slice(*wanted.searchsorted([block[0], block[-1] + 1]))
                at = block.searchsorted(wanted[near])
                found[near] = np.where(block[at] == wanted[near], rows.start + at, -1)
            hit = found >= 0
            nodes = (len(stored) - 1 + hit.cumsum())[places[hit[places]]]
            starts, stored = starts[hit[places]], np.append(stored, found[hit])
            model = model.with_order(keys[hit], self.log_probs[found[hit]])
        model.backoffs[:] = self.backoffs[stored]
        return model
