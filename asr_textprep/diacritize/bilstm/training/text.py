"""Training text to batches. Any round of batches follows from the seed, so a run can resume."""

import math
import random
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from typing import Any

import numpy as np

from asr_textprep.diacritize.analyser import Analyser
from asr_textprep.diacritize.bilstm.training.batches import Group, make_batch
from asr_textprep.diacritize.bilstm.training.labels import Labeller, Target
from asr_textprep.diacritize.bilstm.training.typists import Typed, as_typed
from asr_textprep.diacritize.convention import without_helping_vowels
from asr_textprep.diacritize.tokens import FOREIGN, NUMBER, TOKEN, as_word
from asr_textprep.ngram.text import Numbering
from asr_textprep.script.words import WORD, Word

STEPS_PER_ROUND = 100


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

    def __init__(
        self, sources: Iterable[Iterable[list[str]]], analyser: Analyser | None, seed: int
    ) -> None:
        self._seed = seed
        ids = Numbering[str]()
        self._tokens = array("i")
        self.sources: list[list[range]] = []
        for source in sources:
            self.sources.append(places := [])
            for passage in source:
                places.append(range(len(self._tokens), len(self._tokens) + len(passage)))
                self._tokens.extend(map(ids.__getitem__, passage))
            random.Random(seed).shuffle(places)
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
        self.has_marks = any(any(word.marks) for word in self._words)
        self._label = Labeller(analyser, self.counts)
        self._targets: dict[int, Target] = {}

    def words_by_frequency(self) -> list[Word]:
        order = (-np.bincount(self._tokens)).argsort(kind="stable").tolist()
        return [self._words[token] for token in order if self._is_word[token]]

    def target(self, place: int) -> Target:
        token = self._tokens[place]
        if token not in self._targets:
            word = self._words[token]
            unknown = Target(word, np.zeros((0, 1), np.uint16), [], np.zeros((1, 2), np.uint16))
            self._targets[token] = self._label(word) if self._is_word[token] else unknown
        return self._targets[token]

    def batch(self, groups: Sequence[Group], typist: Callable[[list[Word]], list[Typed]]) -> Any:
        lines = [list(map(self.target, line)) for line in chain.from_iterable(groups)]
        typed = [form for line in lines for form in typist([target.word for target in line])]
        return make_batch(groups, typed, list(chain.from_iterable(lines)))

    def lines_read(self, shares: Sequence[float], steps: int) -> Iterator[str]:
        """The passages that so many steps draw on, once each."""
        for source, size, share in zip(self.sources, self.sizes, shares, strict=True):
            for places in source[
                : math.ceil(share * steps * self.step_tokens * len(source) / size)
            ]:
                yield " ".join(str(self._words[self._tokens[place]]) for place in places)

    def round(self, number: int, shares: Sequence[float]) -> Iterator[Any]:
        """The `STEPS_PER_ROUND` batches of one round. Each source is read through in turn."""
        # A small corpus would otherwise be repeated within every step.
        step_tokens = min(self.step_tokens, sum(self.sizes))
        rng = random.Random(f"{self._seed} {number}")
        drawn: list[Sequence[int]] = []
        for source, size, share in zip(self.sources, self.sizes, shares, strict=True):
            count = max(1, round(share * STEPS_PER_ROUND * step_tokens * len(source) / size))
            for i in range(number * count, (number + 1) * count):
                places: Sequence[int] = source[i % len(source)]
                if rng.random() < 0.35:  # transcripts have no punctuation
                    places = [place for place in places if self._is_spoken[self._tokens[place]]]
                words = [place for place in places if self._is_word[self._tokens[place]]]
                if rng.random() < 0.02:  # word lists have no context
                    drawn += [[place] for place in words]
                elif words:
                    drawn.append(places)
        rng.shuffle(drawn)
        groups = equal_lengths(drawn, step_tokens / self.groups_per_step)
        rng.shuffle(groups)
        for step in range(STEPS_PER_ROUND):
            mixed = groups[step % len(groups) :: STEPS_PER_ROUND]
            yield self.batch(mixed, partial(as_typed, rng=rng))
