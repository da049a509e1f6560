"""Sentences as one array of integer tokens."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

UNKNOWN_ID, START_ID, END_ID = range(3)
# The word of each reserved id. KenLM reads <UNK> as it does <unk>, and Kaldi's lexicons use it.
SPECIAL_WORDS = ("<UNK>", "<s>", "</s>")
UNKNOWN = SPECIAL_WORDS[UNKNOWN_ID]

Key = TypeVar("Key")


class Numbering(defaultdict[Key, int]):
    """Gives the next number to each new key that is looked up, after those of `first`."""

    def __init__(self, first: Iterable[Key] = ()) -> None:
        super().__init__(self.__len__, zip(first, count()))


class NumberedText:
    """Numbers each new word as it comes, and keeps the sentences with their boundaries."""

    def __init__(self, sentences: Iterable[Iterable[str]] = ()) -> None:
        self._ids = Numbering(SPECIAL_WORDS)
        self._tokens = array("i")
        self.sentences = 0
        self.extend(sentences)

    def number(self, words: Iterable[str]) -> list[int]:
        """The id of each word. New ones join the vocabulary."""
        return list(map(self._ids.__getitem__, words))

    def extend(self, sentences: Iterable[Iterable[str]]) -> None:
        """Add sentences, which must not hold the boundary words themselves."""
        self.extend_numbered(map(self.number, sentences))

    def extend_numbered(self, sentences: Iterable[list[int]]) -> None:
        """Add sentences whose words have been numbered already."""
        for sentence in sentences:
            self._tokens.fromlist([START_ID, *sentence, END_ID])
            self.sentences += 1

    @property
    def length(self) -> int:
        """In tokens, with the boundaries."""
        return len(self._tokens)

    @property
    def vocabulary_size(self) -> int:
        return len(self._ids)

    @property
    def words(self) -> list[str]:
        return list(self._ids)

    @property
    def tokens(self) -> NDArray[np.int32]:
        return np.array(self._tokens, np.int32)

    def tokens_in(self, vocabulary: Sequence[str]) -> NDArray[np.int64]:
        """The tokens, renumbered by another vocabulary. Words that it lacks are unknown."""
        ids = np.full(len(self._ids), UNKNOWN_ID, np.int64)
        for number, word in enumerate(vocabulary):
            if word in self._ids:
                ids[self._ids[word]] = number
        return ids[self.tokens]

    def take_tokens(self) -> NDArray[np.int32]:
        """The tokens so far, which are then forgotten. The vocabulary stays."""
        tokens, self._tokens, self.sentences = self.tokens, array("i"), 0
        return tokens

    @property
    def running_words(self) -> int:
        """The length in tokens, without the sentence boundaries."""
        return len(self._tokens) - 2 * self.sentences


def commonest(
    words: Sequence[str], frequencies: NDArray[np.float64], size: int
) -> tuple[list[str], NDArray[np.int32]]:
    """The `size` commonest words after the reserved ones, and each old id's new id.

    The other words become the unknown word. Of equally common words, the earlier stay.
    """
    reserved = len(SPECIAL_WORDS)
    ranked = reserved + np.argsort(-frequencies[reserved:], kind="stable")
    kept = np.concatenate([np.arange(reserved), np.sort(ranked[:size])])
    renumbered = np.full(len(words), UNKNOWN_ID, np.int32)
    renumbered[kept] = np.arange(len(kept))
    return [words[i] for i in kept.tolist()], renumbered
