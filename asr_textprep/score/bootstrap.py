"""Intervals and a paired test, from resampling utterances (Bisani and Ney, 2004)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_RESAMPLES = 2000


@dataclass(frozen=True)
class Comparison:
    """The hypothesis's WER less another system's, over all references."""

    difference: float
    interval: tuple[float, float]
    p_value: float
    """Two-sided, from resampling the utterances of both systems together."""


def _resampled_rates(words: Sequence[int], errors: Sequence[int]) -> NDArray[np.float64]:
    # Utterances with the same counts are one kind, and drawing kinds is far quicker.
    kinds, sizes = np.unique(np.array([words, errors]).T, axis=0, return_counts=True)
    sums = np.random.default_rng(0).multinomial(len(words), sizes / len(words), _RESAMPLES) @ kinds
    return np.asarray(100 * sums[:, 1] / np.maximum(sums[:, 0], 1))


def _middle(rates: NDArray[np.float64]) -> tuple[float, float]:
    low, high = np.percentile(rates, [2.5, 97.5]).tolist()
    return low, high


def wer_interval(words: Sequence[int], errors: Sequence[int]) -> tuple[float, float]:
    """The middle 95% of the resampled WERs, given each utterance's words and errors."""
    return _middle(_resampled_rates(words, errors))


def paired_test(words: Sequence[int], differences: Sequence[int]) -> Comparison:
    """`differences` are one system's errors less the other's, in each utterance."""
    difference, rates = 100 * sum(differences) / sum(words), _resampled_rates(words, differences)
    as_far = int((np.abs(rates - difference) >= abs(difference)).sum())
    return Comparison(difference, _middle(rates), (as_far + 1) / (_RESAMPLES + 1))
