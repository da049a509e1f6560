"""The figures behind the report's plots."""

from collections import Counter
from collections.abc import Iterable
from operator import itemgetter

import numpy as np

from asr_textprep.decompose.forms import Ids, TokenTable
from asr_textprep.lexicon.entries import Entry
from asr_textprep.ngram.text import SPECIAL_WORDS
from asr_textprep.score.oov import coverage

Curve = list[tuple[float, float]]

HELD_OUT = 10
_POINTS = 40


def growth(tokens: TokenTable, first_seen: Ids, words: int) -> Curve:
    """The vocabulary's size after so many of the `words`, from where each form first occurs."""
    _, firsts = np.unique(tokens.ids, return_index=True)
    places = first_seen.repeat(tokens.sizes)[firsts[len(SPECIAL_WORDS) :]]
    read = np.unique(np.linspace(0, words, _POINTS + 1).astype(int))
    return list(zip(read.tolist(), places.searchsorted(read).tolist(), strict=True))


def out_of_vocabulary(tokens: TokenTable, counts: Ids, held_out: Ids) -> Curve:
    """The normalised OOV rate of the `held_out` counts of forms, by the rest's vocabulary."""
    train, test = tokens.counter(counts - held_out), tokens.counter(held_out)
    for word in SPECIAL_WORDS:
        del train[word], test[word]
    if not (train and test):
        return []
    sizes = np.geomspace(max(1, len(train) // 100), len(train), _POINTS // 3).astype(int).tolist()
    return [(row.size, row.normalized_oov_rate) for row in coverage(train, test, sizes)]


def variants_per_word(entries: Iterable[Entry]) -> dict[int, int]:
    """How many headwords have each number of pronunciations."""
    return dict(sorted(Counter(Counter(map(itemgetter(0), entries)).values()).items()))


def phone_counts(
    entries: Iterable[Entry], words: Counter[str], phones: list[str]
) -> dict[str, int]:
    """The occurrences of `phones`, if each of `words` has its likeliest pronunciation."""
    counts, previous = dict.fromkeys(phones, 0), ""
    for word, _, pronunciation in entries:
        if word != previous and (count := words.get(word)):
            for phone in filter(counts.__contains__, pronunciation.split()):
                counts[phone] += count
        previous = word
    return dict(sorted(counts.items(), key=itemgetter(1), reverse=True))
