"""The figures behind the report's plots."""

from collections import Counter
from collections.abc import Iterable, Sequence
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from asr_textprep.lexicon.entries import Entry
from asr_textprep.ngram.text import END_ID, SPECIAL_WORDS, START_ID
from asr_textprep.pronounce.phones import PHONES
from asr_textprep.score.oov import coverage

Curve = list[tuple[float, float]]

HELD_OUT = 10
_POINTS = 40


def growth(tokens: NDArray[np.int32], words: NDArray[np.int32]) -> Curve:
    """The vocabulary after so many words. Both are one text, numbered by first occurrence."""
    ends, word_ends = np.flatnonzero(tokens == END_ID), np.flatnonzero(words == END_ID)
    lines = np.unique(np.linspace(0, len(ends) - 1, _POINTS).astype(int))
    seen = np.maximum.accumulate(tokens)[ends[lines]] + 1 - len(SPECIAL_WORDS)
    return [(0, 0), *zip((word_ends[lines] - 2 * lines - 1).tolist(), seen.tolist(), strict=True)]


def out_of_vocabulary(vocabulary: Sequence[str], tokens: NDArray[np.int32], lines: int) -> Curve:
    """The normalised OOV rate of every tenth of the first `lines`, by the rest's vocabulary."""
    line = (tokens == START_ID).cumsum(dtype=np.int32)
    is_held_out = (line % HELD_OUT == 0) & (line <= lines)
    train, test = (
        Counter({vocabulary[i]: n for i, n in enumerate(counts) if n and i > END_ID})
        for counts in (np.bincount(tokens[own]).tolist() for own in (~is_held_out, is_held_out))
    )
    if not (train and test):
        return []
    sizes = np.geomspace(max(1, len(train) // 100), len(train), _POINTS // 3).astype(int).tolist()
    return [(row.size, row.normalized_oov_rate) for row in coverage(train, test, sizes)]


def variants_per_word(entries: Iterable[Entry]) -> dict[int, int]:
    """How many headwords have each number of pronunciations."""
    return dict(sorted(Counter(Counter(map(itemgetter(0), entries)).values()).items()))


def phone_counts(entries: Iterable[Entry], words: Counter[str]) -> dict[str, int]:
    """Each phone's occurrences, if each of `words` has its likeliest pronunciation."""
    counts, previous = Counter[str](), ""
    for word, _, pronunciation in entries:
        if word != previous and word in words:
            for phone in pronunciation.split():
                counts[phone] += words[word]
        previous = word
    return {phone: counts[phone] for phone in sorted(PHONES, key=counts.__getitem__, reverse=True)}
