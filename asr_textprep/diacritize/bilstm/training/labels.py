"""What a word in the training text tells us about its marks, spelling and proclitics.

A target is a set of allowed answers, held as bits. The marks that the writer typed narrow it,
and so do the analyser's readings. A letter that was merely left bare teaches nothing.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr_textprep.diacritize.analyser import OPEN_ENDING, Analyser, Analysis
from asr_textprep.diacritize.convention import (
    ARTICLE_LAM,
    LABELS,
    VOWEL_LETTERS,
    is_complete,
    labels_for_hint,
    stays_bare,
)
from asr_textprep.script.clitics import (
    FUTURE,
    SPLITS,
    WHOLE,
    Article,
    Split,
    has_clitic_marks,
    possible_splits,
)
from asr_textprep.script.letters import (
    ALEF,
    ALEF_HAMZA_BELOW,
    ALEFS,
    BEH,
    DAMMA,
    FATHA,
    FEH,
    KAF,
    KASRA,
    LAM,
    NOON,
    SHADDA,
    SUN_LETTERS,
    TEH,
    TEH_MARBUTA,
    WAW,
    YEH,
)
from asr_textprep.script.spelling import misspelling_score, spellings
from asr_textprep.script.words import Word

# Readings this many powers of ten less likely than the best are left out of a target.
_MARKS_MARGIN = 2.0
_SPLIT_MARGIN = 1.2
# How far the lemma counts are trusted over the context. 1 would drown every rarer reading.
_PRIOR_POWER = 0.25
_RARE_LEMMA = -5.3
# How much commoner than the word its remainder must be before counts alone split a clitic off.
_EVIDENCE = {WAW: 1, BEH: 2, LAM: 2, FEH: 20, KAF: 20, FUTURE: 20}
_VOWEL_BEFORE = {ALEF: FATHA, WAW: DAMMA, YEH: KASRA}


class Target(NamedTuple):
    """The allowed answers for one word. No bits, or no alternatives, means nothing is known."""

    word: Word
    alternatives: NDArray[np.uint16]
    """A row for each way to vowelize the stem, with the label bits of each letter."""
    weights: list[float]
    bits: NDArray[np.uint16]
    """A row for each letter, with its spelling bits and, in the first row, the split bits."""


@cache
def _label_bits(labels: tuple[str, ...]) -> int:
    return sum(1 << LABELS.index(label) for label in set(labels))


_ANY_LABEL = _label_bits(LABELS)


@cache
def _hint_bits(hint: str) -> int:
    return _label_bits(labels_for_hint(hint))


@cache
def _reading_bits(mark: str) -> int:
    if mark == OPEN_ENDING:
        return _label_bits(tuple(label for label in LABELS if SHADDA not in label))
    return _hint_bits(mark) if mark == SHADDA else _label_bits((mark,))


def typed_bits(word: Word) -> list[int]:
    """The labels that the writer's marks allow."""
    letters, marks = word
    # Someone who marks most letters also writes shaddas, and leaves long vowels bare on purpose.
    consonants = sum(letter not in _VOWEL_BEFORE for letter in letters)
    careful = is_complete(word) or sum(map(bool, marks)) >= max(2, consonants / 2)
    article = ARTICLE_LAM.match(letters)
    lam = article.end() - 1 if article and not marks[article.end() - 1] else None
    bits = []
    for i, (letter, mark) in enumerate(zip(letters, marks, strict=True)):
        after_article = lam == i - 1 and letter in SUN_LETTERS
        if letter == ALEF or not any(marks):
            bits.append(_ANY_LABEL)
        elif careful and mark in LABELS[1:] and not after_article:
            bits.append(_label_bits((mark,)))
        elif (
            careful and not mark and (stays_bare(letters, marks, i) or (i == lam and marks[i + 1]))
        ):
            bits.append(_label_bits(("",)))
        elif letter == ALEF_HAMZA_BELOW and not mark and i + 1 < len(letters):
            bits.append(_label_bits((KASRA,)))
        else:
            bits.append(_hint_bits(mark))
    return bits


def _foreign_name_bits(letters: str, start: int) -> list[int]:
    """Foreign names spell their vowels with alef, waw and yeh, and take no case ending."""
    bits = [_label_bits(("",)) if letter in VOWEL_LETTERS else _ANY_LABEL for letter in letters]
    for i in range(start, len(letters)):
        following = letters[i + 1 : i + 2]
        consonant = letters[i] not in ALEFS and (i == start or letters[i] not in _VOWEL_BEFORE)
        if letters[i] in VOWEL_LETTERS:
            continue
        if following == ALEF or (consonant and following in _VOWEL_BEFORE):
            bits[i] = _label_bits((_VOWEL_BEFORE[following],))
        elif i > start and letters[i] in _VOWEL_BEFORE and following not in _VOWEL_BEFORE:
            bits[i] = _label_bits(("",))
    bits[-1] = _label_bits(("",))
    return bits


def _alternatives(
    typed: Sequence[int], readings: Iterable[Analysis]
) -> dict[tuple[int, ...], float]:
    """Label bits and a weight for each stem. Readings that differ only in the ending are one.

    Stems are kept apart, so that no mix of two of them (kura and karra as kara) is allowed.
    """
    stems: dict[tuple[int, ...], tuple[int, float]] = {}
    for reading in readings:
        *stem, ending = map(int.__and__, typed, map(_reading_bits, reading.word.marks))
        endings, score = stems.get(tuple(stem), (0, reading.score))
        stems[tuple(stem)] = endings | ending, max(score, reading.score)
    return {(*stem, ends): 10 ** (_PRIOR_POWER * score) for stem, (ends, score) in stems.items()}


def taught_split_bits(word: Word, split: Split) -> int:
    """The bit of `split`, unless the marks rule it out: la-frov is no li- "for" and a stem."""
    possible = [own for own in possible_splits(word.letters) if has_clitic_marks(word, own)]
    return sum(1 << SPLITS.index(own) for own in ([split] if split in possible else possible))


class Labeller:
    """Makes the target of each word, from its marks, an analyser and the corpus's word counts."""

    def __init__(self, analyser: Analyser | None, counts: Counter[str]) -> None:
        self._analyse = lru_cache(100_000)(analyser) if analyser else None
        self._counts = counts

    def __call__(self, word: Word) -> Target:
        letters, typed = word.letters, typed_bits(word)
        # Unless the analyser knows better, the spelling is right, and an alef carries no vowel.
        as_spelled = [
            _label_bits(("",)) if letter in VOWEL_LETTERS and not mark else bits
            for letter, mark, bits in zip(*word, typed, strict=True)
        ]
        alternatives, meant = {tuple(as_spelled): 1.0}, [letters]
        splits: list[Split] = []
        if self._analyse:
            if readings := self._likely_readings(word, typed, self._analyse(letters)):
                best = [r for r in readings if r.score >= -_SPLIT_MARGIN]
                meant = [reading.word.letters for reading in best]
                splits = [reading.grammatical_split for reading in best]
                alternatives = _alternatives(typed, readings)
            else:
                splits = self._splits_by_counts(word)
                if self._is_foreign_name(word, splits):
                    alternatives = {tuple(_foreign_name_bits(letters, splits[0].clitic_count)): 1.0}
        alternatives.pop((_ANY_LABEL,) * len(letters), None)

        bits = np.zeros((len(letters), 2), np.uint16)
        for i, letter in enumerate(letters):
            if len(group := spellings(letter, last=i == len(letters) - 1)) > 1:
                bits[i, 0] = sum({1 << group.index(spelling[i]) for spelling in meant})
        bits[0, 1] = sum({1 << SPLITS.index(split) for split in splits})
        rows = np.array([*alternatives], np.uint16).reshape(-1, len(letters))
        return Target(word, rows, [*alternatives.values()], bits)

    def _likely_readings(
        self, word: Word, typed: Sequence[int], analyses: Iterable[Analysis]
    ) -> list[Analysis]:
        """The analyses that fit the typed marks, scored relative to the best of them."""
        marked = [(i, bits) for i, bits in enumerate(typed) if bits != _ANY_LABEL]
        scored = [
            (analysis.score + misspelling_score(word.letters, analysis.word.letters), analysis)
            for analysis in analyses
            if all(bits & _reading_bits(analysis.word.marks[i]) for i, bits in marked)
            and not (analysis.lemma_score < _RARE_LEMMA and self._is_far_fetched(word, analysis))
        ]
        best = max((score for score, _ in scored), default=0.0)
        return [a._replace(score=s - best) for s, a in scored if s >= best - _MARKS_MARGIN]

    def _is_far_fetched(self, word: Word, analysis: Analysis) -> bool:
        """Whether a rare reading is more likely an accident of spelling: b + watin for Putin."""
        letters, count = word.letters, self._counts[word.letters]
        if analysis.word.letters != letters:
            return self._counts[analysis.word.letters] < count
        if any(word.marks) or analysis.split.article or not analysis.split.clitic_count:
            return False
        return count >= 4 and count > 2 * self._counts[analysis.split.stem(letters)]

    def _splits_by_counts(self, word: Word) -> list[Split]:
        """For a word without analysis: a clitic is one whose remainder is the commoner word."""
        letters, count = word.letters, self._counts[word.letters]
        options = [
            split
            for split in possible_splits(letters)
            if split.article != Article.HIDDEN and has_clitic_marks(word, split)
        ]
        best = WHOLE
        for split in options:
            stem = split.stem(letters)
            needed = count * max((_EVIDENCE[c] for c in letters[: split.clitic_count]), default=0)
            attested = self._counts[stem] >= needed * (1 if len(stem) > 3 else 10)
            if attested or (split.article and count < 5 and len(stem) > 4):
                best = max(best, split, key=lambda s: (s.clitic_count, s.article))
        if best == WHOLE and count <= 2 and letters[0] == WAW:
            return options
        return [best]

    def _is_foreign_name(self, word: Word, splits: Sequence[Split]) -> bool:
        if any(word.marks) or len(splits) != 1 or splits[0].article:
            return False
        stem = splits[0].stem(word.letters)
        arabic_ending = stem.endswith((TEH_MARBUTA, ALEF + TEH, YEH + YEH + NOON, "ها", "هم", "ته"))
        return len(stem) > 2 and self._counts[stem] > 1 and not arabic_ending
