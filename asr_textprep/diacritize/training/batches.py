"""Training text to batches. Any round of batches follows from the seed, so a run can resume."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from asr_textprep.diacritize.symbols import (
    FOREIGN,
    HINT_IDS,
    NUMBER,
    TOKEN,
    stand_in,
    symbol_ids,
)
from asr_textprep.diacritize.training.analyser import Analyser
from asr_textprep.diacritize.training.labels import Labeller, Target, without_helping_vowels
from asr_textprep.ngram.ragged import ranges
from asr_textprep.script.letters import (
    ALEF,
    ALEF_HAMZA_ABOVE,
    ALEF_HAMZA_BELOW,
    ALEF_MAKSURA,
    DAMMA,
    FATHA,
    FATHATAN,
    HEH,
    KASRA,
    SHADDA,
    TANWEEN,
    TEH,
    TEH_MARBUTA,
    YEH,
    bare_alefs,
    fold,
)
from asr_textprep.script.words import WORD, Word, parse_word

STEPS_PER_ROUND = 100
_LONGEST = 40
_GROUPS_PER_STEP = 3
_SHARES_SHOWN = (0.005, 0.005, 0.005, 0.05, 0.15, 0.4, 1.0)
_UNDOTTED = {TEH_MARBUTA: HEH, ALEF_MAKSURA: YEH, YEH: ALEF_MAKSURA}


class Batch(NamedTuple):
    """Distinct words grouped by length, the lines that use them, and a target for each letter."""

    symbols: list[Tensor]
    hints: list[Tensor]
    lines: list[Tensor]  # [word, line] indices of distinct words
    letter_rows: Tensor  # for each running letter, its row among the distinct words' letters
    word_rows: Tensor  # for each running letter, its running word
    bits: Tensor  # for each running letter, as in `Target`
    weights: Tensor  # for each alternative
    alternative_words: Tensor  # for each alternative, its running word
    choices: Tensor  # for each letter of each alternative: running letter, alternative, label bits


def _mistype(letters: str, style: float, rng: random.Random) -> str:
    """`letters` as a writer of the given style, a number below 1, would type them."""
    if style < 0.62:
        return letters
    if style < 0.74:
        return fold(letters)
    if style < 0.80:
        return bare_alefs(letters)
    careless = style < 0.90
    if careless or rng.random() < 0.4:
        letters = bare_alefs(letters)
    elif letters[0] == ALEF and rng.random() < 0.1:  # a hamza where none belongs
        letters = rng.choice((ALEF_HAMZA_BELOW, ALEF_HAMZA_BELOW, ALEF_HAMZA_ABOVE)) + letters[1:]
    if rng.random() < (0.8 if careless and letters[-1] == TEH_MARBUTA else 0.15):
        letters = letters[:-1] + _UNDOTTED.get(letters[-1], letters[-1])
    return letters


def _looks_passive(word: Word) -> bool:
    """Whether a word has the vowels of kutiba, "was written", or yuktabu, "is written"."""
    letters, marks = word
    if len(letters) < 3 or marks[0] != DAMMA:
        return False
    if letters[0] in (YEH, TEH) and marks[-2].endswith(FATHA):
        return True
    stem = marks[:-1] if letters[-1] == TEH else marks
    return stem[-2].endswith(KASRA) and stem[-1] == FATHA


def _reveal(word: Word, share: float, rng: random.Random) -> bytes:
    """Hints: a share of a word's marks, and the shaddas, tanween and passive u that writers add."""
    if not share or not any(word.marks):
        return bytes(len(word.marks))
    hints = []
    for mark in word.marks:
        shadda, vowel = SHADDA * (SHADDA in mark), mark.removeprefix(SHADDA)
        if rng.random() >= share:
            shadda *= rng.random() < 0.25
            vowel *= vowel in TANWEEN and rng.random() < (0.7 if vowel == FATHATAN else 0.1)
        elif share < 1:
            shadda *= rng.random() < 0.7
        hints.append(HINT_IDS[shadda + vowel])
    if not hints[0] and _looks_passive(word) and rng.random() < 0.7:
        hints[0] = HINT_IDS[DAMMA]
    return bytes(hints)


class TrainingText:
    """Several sources as numbered tokens, cut into passages that are drawn by weight."""

    def __init__(
        self, sources: Iterable[Iterable[str]], analyser: Analyser | None, seed: int
    ) -> None:
        self._seed = seed
        ids: defaultdict[str, int] = defaultdict()
        ids.default_factory = ids.__len__
        self._sources = [self._passages(lines, ids) for lines in sources]
        self._is_word = [bool(WORD.match(token)) for token in ids]
        self._words = [
            parse_word(token) if is_word else Word(stand_in(token), ("",))
            for token, is_word in zip(ids, self._is_word, strict=True)
        ]
        self._is_spoken = [
            is_word or word.letters in (NUMBER, FOREIGN)
            for word, is_word in zip(self._words, self._is_word, strict=True)
        ]
        self.sizes = [sum(map(len, passages)) for passages in self._sources]
        counts: Counter[str] = Counter()
        running = np.concatenate([np.concatenate(passages) for passages in self._sources])
        for word, count in zip(self._words, np.bincount(running).tolist(), strict=True):
            counts[word.letters] += count
        self.has_marks = any(any(word.marks) for word in self._words)
        self._label = Labeller(analyser, counts)
        self._targets: dict[int, Target] = {}

    def _passages(self, lines: Iterable[str], ids: dict[str, int]) -> list[np.ndarray]:
        passages = []
        for line in lines:
            tokens = TOKEN.findall(without_helping_vowels(line))
            numbered = np.array([ids[token] for token in tokens], np.int32)
            start = 0
            while start < len(tokens):
                end = start + _LONGEST
                if end < len(tokens):  # cut after the last punctuation mark, if there is one
                    stops = range(end, start + _LONGEST // 3, -1)
                    end = next((i for i in stops if tokens[i - 1] in ".،,؛:؟!"), end)
                passages.append(numbered[start:end])
                start = end
        random.Random(self._seed).shuffle(passages)
        return passages

    def _target(self, token: int) -> Target:
        if token not in self._targets:
            word = self._words[token]
            unknown = Target(word, np.zeros((0, 1), np.uint16), [], np.zeros((1, 2), np.uint16))
            self._targets[token] = self._label(word) if self._is_word[token] else unknown
        return self._targets[token]

    def round(self, number: int, shares: Sequence[float], step_tokens: int) -> Iterator[Batch]:
        """The `STEPS_PER_ROUND` batches of one round. Each source is read through in turn."""
        rng = random.Random(f"{self._seed} {number}")
        drawn = []
        for passages, size, share in zip(self._sources, self.sizes, shares, strict=True):
            count = max(1, round(share * STEPS_PER_ROUND * step_tokens * len(passages) / size))
            for i in range(number * count, (number + 1) * count):
                tokens = passages[i % len(passages)].tolist()
                if rng.random() < 0.35:  # transcripts have no punctuation
                    tokens = [token for token in tokens if self._is_spoken[token]]
                if any(self._is_word[token] for token in tokens):
                    drawn.append(tokens)
        rng.shuffle(drawn)
        # Lines of one length need no padding. A step mixes several lengths.
        groups = []
        for length, same in groupby(sorted(drawn, key=len), key=len):
            lines = list(same)
            parts = max(1, round(len(lines) * length * _GROUPS_PER_STEP / step_tokens))
            groups += [lines[part::parts] for part in range(min(parts, len(lines)))]
        rng.shuffle(groups)
        for step in range(STEPS_PER_ROUND):
            yield self._batch(groups[step % len(groups) :: STEPS_PER_ROUND], rng)

    def _batch(self, groups: Sequence[Sequence[list[int]]], rng: random.Random) -> Batch:
        typed: list[tuple[str, bytes]] = []
        targets = []
        for group in groups:
            for line in group:
                style = rng.random()
                share = 0.0 if rng.random() < 0.75 else rng.choice(_SHARES_SHOWN)
                for token in line:
                    targets.append(self._target(token))
                    word = targets[-1].word
                    # A fully marked line keeps some bare words, as where a name was skipped.
                    shown = share if share < 1 or rng.random() < 0.7 else 0.0
                    typed.append((_mistype(word.letters, style, rng), _reveal(word, shown, rng)))

        distinct = sorted(dict.fromkeys(typed), key=lambda form: len(form[0]))
        symbols, hints = [], []
        for length, same in groupby(distinct, key=lambda form: len(form[0])):
            letters, marks = zip(*same, strict=True)
            symbols.append(_tensor(symbol_ids("".join(letters)), length))
            hints.append(_tensor(b"".join(marks), length))
        index = {form: i for i, form in enumerate(distinct)}
        running = np.array([index[form] for form in typed])
        distinct_lengths = np.array([len(letters) for letters, _ in distinct])
        lengths = distinct_lengths[running]
        parts = np.split(running, np.cumsum([len(group) * len(group[0]) for group in groups])[:-1])
        owners = np.repeat(np.arange(len(targets)), [len(target.weights) for target in targets])
        choices = [
            ranges((lengths.cumsum() - lengths)[owners], lengths[owners]),
            np.repeat(np.arange(len(owners)), lengths[owners]),
            np.concatenate([target.alternatives.ravel() for target in targets]),
        ]
        arrays = [
            ranges(distinct_lengths.cumsum()[running] - lengths, lengths),
            np.repeat(np.arange(len(targets)), lengths),
            np.concatenate([target.bits for target in targets]).astype(np.int64),
            np.array([weight for target in targets for weight in target.weights]),
            owners,
            np.stack(choices),
        ]
        lines = [torch.tensor(p).view(len(g), -1).T for p, g in zip(parts, groups, strict=True)]
        return Batch(symbols, hints, lines, *map(torch.from_numpy, arrays))


def _tensor(ids: bytes, length: int) -> Tensor:
    return torch.tensor(list(ids)).view(-1, length).T.contiguous()
