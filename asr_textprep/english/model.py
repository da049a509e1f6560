"""The letter-to-sound model, and the search for a word's phones."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.folders import open_model
from asr_textprep.english.align import Pair
from asr_textprep.english.dictionary import Pronunciation
from asr_textprep.models.kinds import ENGLISH
from asr_textprep.ngram import Lattices, NgramModel, read_binary, search
from asr_textprep.ngram.text import SPECIAL_WORDS, UNKNOWN_ID

FILE = "tuples.npz"
_BEAM = 4
_WORDS_AT_ONCE = 256


def as_sentence(pairs: Sequence[Pair]) -> list[str]:
    """A word's tuples from the last to the first, since its ending decides its vowels: fil-e."""
    return [" ".join((letter, *phones)) for letter, phones in reversed(pairs)]


class Sounded(NamedTuple):
    """A word as the model reads it."""

    pairs: list[Pair]
    """Each letter, with its ARPAbet phones."""
    log_prob: float
    """Of the spelling and the phones together, in log10."""

    @property
    def phones(self) -> Pronunciation:
        return tuple(phone for _, phones in self.pairs for phone in phones)


class LetterToSound:
    """Reads English words by n-grams over the tuples of `as_sentence`."""

    def __init__(self, ngrams: NgramModel) -> None:
        self._ngrams = ngrams
        self._phones: list[Pronunciation] = [()] * len(SPECIAL_WORDS)
        self._tuples: dict[str, list[int]] = {}
        for letter, *phones in map(str.split, self._ngrams.words[len(SPECIAL_WORDS) :]):
            self._tuples.setdefault(letter, []).append(len(self._phones))
            self._phones.append(tuple(phones))

    def read(self, words: Sequence[str]) -> list[Sounded]:
        """The likeliest reading of each lower-case word. A letter never seen is silent."""
        sounded = []
        for first in range(0, len(words), _WORDS_AT_ONCE):
            batch = words[first : first + _WORDS_AT_ONCE]
            slots = [self._tuples.get(c, [UNKNOWN_ID]) for word in batch for c in reversed(word)]
            paths = search(self._ngrams, Lattices.of(slots, list(map(len, batch))), beam=_BEAM)
            taken = map(list.__getitem__, slots, paths.choices[0].tolist())
            for word, score in zip(batch, paths.scores[0].tolist(), strict=True):
                pairs = [(letter, self._phones[next(taken)]) for letter in reversed(word)]
                sounded.append(Sounded(pairs[::-1], score))
        return sounded


def load_english(folder: PathLike) -> LetterToSound:
    """The model in a folder from `train_english`."""
    open_model(Path(folder), ENGLISH, [FILE])
    return LetterToSound(read_binary(Path(folder, FILE)))
