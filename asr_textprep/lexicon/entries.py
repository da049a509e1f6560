"""From weighted pronunciations to the lines of a lexicon."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from asr_textprep.errors import TextprepError, check_at_least

SILENCE, SPOKEN_NOISE = "SIL", "SPN"
SILENT_WORD = "!SIL"
# The least that four decimals can hold. Toolkits refuse a probability of zero.
_LEAST = 0.0001


class Entry(NamedTuple):
    """One pronunciation: units with spaces between. As in Kaldi, a word's likeliest has 1."""

    word: str
    probability: float
    pronunciation: str


@dataclass(frozen=True)
class Limits:
    """The most variants for a word, and the least probability and expected count of each."""

    max_variants: int = 12
    min_probability: float = 0.001
    min_count: float = 0.02

    def __post_init__(self) -> None:
        check_at_least("max-variants", self.max_variants, 1)
        if not 0 <= self.min_probability <= 1:
            raise TextprepError(f"min-probability is {self.min_probability}. Give 0 to 1.")
        if not self.min_count >= 0:
            raise TextprepError(f"min-count is {self.min_count}. Give 0 or more.")

    def for_dialect(self) -> Self:
        """A rare word's less likely readings are right more often than in Standard Arabic."""
        return replace(self, min_count=0.6 * self.min_count)


def likeliest(
    owners: NDArray[np.int64],
    weights: NDArray[np.float64],
    limits: Limits,
    in_isolation: NDArray[np.float64] | None = None,
) -> tuple[NDArray[np.int64], list[float]]:
    """The rows of the variants within the limits, by headword and rank, and their probabilities.

    `owners` has each row's headword, in order. The variant that weighs most `in_isolation` always
    stays, so that a word can be said between two pauses.
    """
    # Sums that differ only by rounding are equal, so the earlier variant wins on any machine.
    order = np.lexsort((-weights.astype(np.float32), owners))
    firsts = owners.searchsorted(owners)
    weights, ranks = weights[order], np.arange(len(order)) - firsts
    best = weights[firsts]
    floor = np.minimum(best, np.maximum(limits.min_probability * best, limits.min_count))
    is_kept = (ranks < limits.max_variants) & (weights >= floor)
    if in_isolation is not None:
        isolated = np.lexsort((-in_isolation[order], owners))[ranks == 0]
        added = isolated[~is_kept[isolated] & (in_isolation[order[isolated]] > 0)]
        is_kept &= (ranks < limits.max_variants - 1) | ~np.isin(owners, owners[added])
        is_kept[added] = True
    owners, weights = owners[is_kept], weights[is_kept]
    most = weights[owners.searchsorted(owners)]
    return order[is_kept], (weights / np.where(most, most, 1)).round(4).clip(_LEAST, 1).tolist()
