"""Training text for the accurate model's head, with the encoder's states."""

import random
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch

from asr_textprep.diacritize.accurate.stored import StoredEncoder
from asr_textprep.diacritize.analyser import Analyser
from asr_textprep.diacritize.bilstm.training.text import Group, TrainingText
from asr_textprep.diacritize.bilstm.training.typing_noise import misspelled
from asr_textprep.script.words import WORD

_WITHOUT_PUNCTUATION = 0.25
# The encoder has met much careless typing, so the head needs less of it than the BiLSTM.
_MAYBE_CARELESS = 0.6


def _writer(passage: Sequence[str], purpose: str) -> random.Random:
    return random.Random(f"{purpose} {' '.join(passage)}")


def _as_transcribed(passage: list[str]) -> list[str]:
    if _writer(passage, "punctuation").random() >= _WITHOUT_PUNCTUATION:
        return passage
    return [token for token in passage if token[0].isalnum()]


class HeadText(TrainingText):
    """Encoding is slow, so each passage has one writer for good, who follows from its words."""

    def __init__(
        self,
        sources: Iterable[Iterable[list[str]]],
        analyser: Analyser | None,
        seed: int,
        encoder: StoredEncoder,
        base: Path | None = None,
        taught: bool = False,
    ) -> None:
        """A `taught` first source stays as its teacher read it, since those states are at hand."""
        known = [
            [*source] if taught and not i else [*filter(None, map(_as_transcribed, source))]
            for i, source in enumerate(sources)
        ]
        super().__init__(known, analyser, seed, base)
        typed, start = [], 0
        for passage in chain.from_iterable(known):
            words = [self.word(place) for place in range(start, start + len(passage))]
            rng, start = _writer(passage, "spelling"), start + len(passage)
            letters = [word.letters for word in words]
            if rng.random() < _MAYBE_CARELESS and start > taught * self.sizes[0]:
                letters = misspelled(words, self.spellings, rng)
            pairs = zip(passage, letters, strict=True)
            typed.append([new if WORD.match(token) else token for token, new in pairs])
        self._typed = list(chain.from_iterable(typed))
        self._encoder, self._passages = encoder, typed
        self.states = np.empty((len(self._typed), encoder.width), np.float16)

    def encode(self) -> None:
        """Fill `states`: a row for each place."""
        starts = np.cumsum([0, *map(len, self._passages)])
        for i, own in self._encoder.each(self._passages):
            self.states[starts[i] : starts[i + 1]] = own

    def _lines(self, places: Sequence[int], rng: random.Random) -> list[Sequence[int]]:
        return [places]

    def _letters(self, line: Sequence[int], rng: random.Random) -> list[str]:
        return [self._typed[i] if self.is_word(i) else self.word(i).letters for i in line]

    def batch(self, groups: Sequence[Group], rng: random.Random) -> Any:
        inputs, *answers = super().batch(groups, rng)
        places = np.fromiter(chain.from_iterable(chain.from_iterable(groups)), np.int64)
        return inputs._replace(states=torch.from_numpy(self.states[places])), *answers
