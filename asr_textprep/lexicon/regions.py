"""Gives regional variants their due. The model learned each dialect mostly from one city."""

import numpy as np

from asr_textprep.diacritize.transcription import SEPARATOR, Transcription
from asr_textprep.lexicon.counts import Counts
from asr_textprep.script.tables import read_table

_SOUNDS = [
    (name, letter, set(own.split()))
    for name, letter, own in read_table(__file__, "regional_sounds")
]
# A variant's count is multiplied by the first, but not beyond the second's share of the best's.
_FACTOR, _MOST = 3, 0.5


def _is_regional(usual: str, other: str) -> bool:
    """Whether two readings differ only in the regional sounds of one letter: 'alb and galb."""
    first, second = Transcription.parse(usual), Transcription.parse(other)
    if not (first and second) or first.phones.count(" ") != second.phones.count(" "):
        return False
    pairs = zip(first.phones.split(), second.phones.split(), strict=True)
    changed = {phone for pair in pairs if pair[0] != pair[1] for phone in pair}
    return bool(changed) and any(
        name == first.dialect and letter in first.text and changed <= phones
        for name, letter, phones in _SOUNDS
    )


def with_regions(counts: Counts) -> Counts:
    """`summed` counts with more weight on the regional variants of each headword's best reading."""
    if not any(SEPARATOR in word for word in counts.spoken):
        return counts
    firsts, pairs = counts.pairs()
    weights, best = counts.ranked(firsts, pairs)
    spoken = [counts.spoken[i] for i in counts.readings[firsts].tolist()]
    is_regional = [
        _is_regional(spoken[i], own) for i, own in zip(best.tolist(), spoken, strict=True)
    ]
    factors = np.where(is_regional, np.clip(_MOST * weights[best] / weights, 1, _FACTOR), 1)
    return counts._replace(weights=counts.weights * factors[pairs])
