"""Sentences as one array of integer tokens."""

from array import array
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

UNKNOWN_ID, START_ID, END_ID = range(3)
# The word of each reserved id. KenLM reads <UNK> as it does <unk>, and Kaldi's lexicons use it.
SPECIAL_WORDS = ("<UNK>", "<s>", "</s>")


class NumberedText:
    """Numbers each new word as it comes, and keeps the sentences with their boundaries."""

    def __init__(self, sentences: Iterable[Iterable[str]] = ()) -> None:
        self._ids = defaultdict[str, int](None, {word: i for i, word in enumerate(SPECIAL_WORDS)})
        self._ids.default_factory = self._ids.__len__
        self._tokens = array("i")
        self.sentences = 0
        self.extend(sentences)

    def extend(self, sentences: Iterable[Iterable[str]]) -> None:
        """Add sentences, which must not hold the boundary words themselves."""
        for sentence in sentences:
            self._tokens.append(START_ID)
            self._tokens.extend(map(self._ids.__getitem__, sentence))
            self._tokens.append(END_ID)
            self.sentences += 1

    @property
    def words(self) -> list[str]:
        return list(self._ids)

    @property
    def tokens(self) -> NDArray[np.int32]:
        return np.array(self._tokens, np.int32)

    @property
    def running_words(self) -> int:
        return len(self._tokens) - 2 * self.sentences
