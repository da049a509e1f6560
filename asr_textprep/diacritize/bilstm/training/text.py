"""Training text to batches. Any round of batches follows from the seed, so a run can resume."""

import math
import random
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from asr_textprep.diacritize.analyser import Analyser
from asr_textprep.diacritize.bilstm.inputs import Form, network_inputs
from asr_textprep.diacritize.bilstm.precision import fast_products
from asr_textprep.diacritize.bilstm.symbols import symbol_ids
from asr_textprep.diacritize.bilstm.training.answers import answers_of
from asr_textprep.diacritize.bilstm.training.labels import Labeller, Target, taught_split_bits
from asr_textprep.diacritize.bilstm.training.loss import soft_loss, word_losses
from asr_textprep.diacritize.bilstm.training.typing_noise import (
    misspelled,
    right_spellings,
    shown_marks,
)
from asr_textprep.diacritize.convention import without_helping_vowels
from asr_textprep.diacritize.tokens import FOREIGN, NUMBER, TOKEN, as_word
from asr_textprep.diacritize.vowelizer import Vowelizer
from asr_textprep.models import Models
from asr_textprep.ngram.ragged import ranges
from asr_textprep.ngram.text import Numbering
from asr_textprep.script.words import WORD, Word

STEPS_PER_ROUND = 100
# Lines of one length, each as the places of its tokens in the training text.
Group = Sequence[Sequence[int]]


class Lessons(NamedTuple):
    """A teacher's `label_chances` for the first source.

    Place i has the rows from `starts[i]`. That is -1 for a word that keeps its own marks.
    """

    starts: NDArray[np.int64]
    chances: NDArray[np.float16]


def passages(lines: Iterable[str], longest: int = 40) -> Iterator[list[str]]:
    """Tokens in runs short enough to train on, cut after punctuation where there is any."""
    for line in lines:
        tokens, start = TOKEN.findall(without_helping_vowels(line)), 0
        while start < len(tokens):
            end = start + longest
            if end < len(tokens):
                stops = range(end, start + longest // 3, -1)
                end = next((i for i in stops if tokens[i - 1] in ".،,؛:؟!"), end)
            yield tokens[start:end]
            start = end


def equal_lengths(lines: Iterable[Sequence[int]], tokens: float) -> list[Group]:
    """Groups of about so many `tokens`. Lines of one length need no padding."""
    groups: list[Group] = []
    for length, same in groupby(sorted(lines, key=len), key=len):
        equal = list(same)
        parts = max(1, round(len(equal) * length / tokens))
        groups += [equal[part::parts] for part in range(min(parts, len(equal)))]
    return groups


class TrainingText:
    """Several sources of passages as one run of numbered tokens, drawn from by weight."""

    step_tokens = 3000
    groups_per_step = 3
    lessons: Lessons | None = None

    def __init__(
        self,
        sources: Iterable[Iterable[list[str]]],
        analyser: Analyser | None,
        seed: int,
        base: Path | None = None,
    ) -> None:
        """Without an analyser, a marked word's split is the one that the model `base` gives it.

        A network that was taught no splits while it is tuned would forget them.
        """
        self._seed = seed
        self._base = Vowelizer(Models(base)) if base and not analyser else None
        ids = Numbering[str]()
        self._tokens = array("i")
        self.sources: list[list[range]] = []
        for source in sources:
            self.sources.append(places := [])
            for passage in source:
                places.append(range(len(self._tokens), len(self._tokens) + len(passage)))
                self._tokens.extend(map(ids.__getitem__, passage))
            random.Random(seed).shuffle(places)
        self._texts = list(ids)
        self._is_word = [bool(WORD.match(token)) for token in ids]
        self._words = list(map(as_word, ids))
        self._is_spoken = [
            is_word or word.letters in (NUMBER, FOREIGN)
            for word, is_word in zip(self._words, self._is_word, strict=True)
        ]
        self.sizes = [sum(map(len, places)) for places in self.sources]
        self.counts: Counter[str] = Counter()
        for word, count in zip(self._words, np.bincount(self._tokens).tolist(), strict=True):
            self.counts[word.letters] += count
        self.spellings = right_spellings(self.counts)
        self.has_marks = any(any(word.marks) for word in self._words)
        self._label = Labeller(analyser, self.counts)
        self._targets: dict[int, Target] = {}

    def words_by_frequency(self) -> list[Word]:
        order = (-np.bincount(self._tokens)).argsort(kind="stable").tolist()
        return [self._words[token] for token in order if self._is_word[token]]

    def token(self, place: int) -> str:
        return self._texts[self._tokens[place]]

    def word(self, place: int) -> Word:
        return self._words[self._tokens[place]]

    def is_word(self, place: int) -> bool:
        return self._is_word[self._tokens[place]]

    def target(self, place: int) -> Target:
        token = self._tokens[place]
        if token not in self._targets:
            word = self._words[token]
            unknown = Target(word, np.zeros((0, 1), np.uint16), [], np.zeros((1, 2), np.uint16))
            self._targets[token] = self._label(word) if self._is_word[token] else unknown
        return self._targets[token]

    def _add_splits(self, places: Iterable[int], base: Vowelizer) -> None:
        new = {self._tokens[i]: i for i in places if self._tokens[i] not in self._targets}
        marked = [place for place in new.values() if any(self.word(place).marks)]
        found = base.alone([str(self.word(place)) for place in marked], 1)
        for place, readings in zip(marked, found, strict=True):
            split = next(iter(readings)).split
            self.target(place).bits[0, 1] = taught_split_bits(self.word(place), split)

    def _lines(self, places: Sequence[int], rng: random.Random) -> list[Sequence[int]]:
        """The lines to train on for one passage."""
        if rng.random() < 0.35:  # transcripts have no punctuation
            places = [place for place in places if self._is_spoken[self._tokens[place]]]
        words = list(filter(self.is_word, places))
        if rng.random() < 0.02:  # word lists have no context
            return [[place] for place in words]
        return [places] if words else []

    def _letters(self, line: Sequence[int], rng: random.Random) -> list[str]:
        return misspelled(list(map(self.word, line)), self.spellings, rng)

    def batch(self, groups: Sequence[Group], rng: random.Random) -> Any:
        forms: list[Form] = []
        lines = list(chain.from_iterable(groups))
        for line in lines:
            hints = shown_marks(list(map(self.word, line)), rng)
            forms += zip(map(symbol_ids, self._letters(line, rng)), hints, strict=True)
        inputs = network_inputs(forms, [(len(group), len(group[0])) for group in groups])
        places = list(chain.from_iterable(lines))
        targets, taught = list(map(self.target, places)), None
        if self.lessons:
            # The teacher saw no marks, so a word that is shown with some keeps its own label.
            soft = [i for i, at in enumerate(places) if at < self.sizes[0] and not any(forms[i][1])]
            soft = [i for i in soft if targets[i].weights and self.lessons.starts[places[i]] >= 0]
            for i in soft:
                targets[i] = targets[i]._replace(
                    alternatives=targets[i].alternatives[:0], weights=[]
                )
            lengths = np.array([len(symbols) for symbols, _ in forms])
            letters = ranges((lengths.cumsum() - lengths)[soft], lengths[soft])
            rows = ranges(self.lessons.starts[[places[i] for i in soft]], lengths[soft])
            taught = torch.from_numpy(letters), torch.from_numpy(self.lessons.chances[rows])
        return inputs, answers_of(targets), taught

    def losses(self, network: Any, batch: Any) -> dict[str, Tensor]:
        inputs, answers, taught = batch
        with fast_products(network.scores.weight.device.type):
            scores = network(inputs).float().cpu()
        losses = word_losses(scores, answers, words := int(inputs.word_rows[-1]) + 1)
        if taught:
            letters, chances = taught
            losses["lessons"] = soft_loss(scores.index_select(0, letters), chances.float()) / words
        return losses

    def lines_read(self, shares: Sequence[float], steps: int) -> Iterator[str]:
        """The passages that so many steps draw on, once each."""
        for source, size, share in zip(self.sources, self.sizes, shares, strict=True):
            for places in source[
                : math.ceil(share * steps * self.step_tokens * len(source) / size)
            ]:
                yield " ".join(str(self.word(place)) for place in places)

    def round(self, number: int, shares: Sequence[float]) -> Iterator[Any]:
        """The `STEPS_PER_ROUND` batches of one round. Each source is read through in turn."""
        # A small corpus would otherwise be repeated within every step.
        step_tokens = min(self.step_tokens, sum(self.sizes))
        rng = random.Random(f"{self._seed} {number}")
        drawn: list[Sequence[int]] = []
        for source, size, share in zip(self.sources, self.sizes, shares, strict=True):
            count = max(1, round(share * STEPS_PER_ROUND * step_tokens * len(source) / size))
            for i in range(number * count, (number + 1) * count):
                drawn += self._lines(source[i % len(source)], rng)
        if self._base:
            self._add_splits(chain.from_iterable(drawn), self._base)
        rng.shuffle(drawn)
        groups = equal_lengths(drawn, step_tokens / self.groups_per_step)
        rng.shuffle(groups)
        for step in range(STEPS_PER_ROUND):
            mixed = groups[step % len(groups) :: STEPS_PER_ROUND]
            yield self.batch(mixed, rng)
