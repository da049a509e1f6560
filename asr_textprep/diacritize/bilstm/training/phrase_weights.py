"""The weights of a phrase table: a log-linear model of the candidates, on top of their scores."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from asr_textprep.diacritize.bilstm.phrases import LEAST_WEIGHT, Keys
from asr_textprep.diacritize.bilstm.training.phrase_cases import Cases

# All were chosen on the dev sets. The scores are divided by the temperature only while fitting:
# on new text, the weights do best at less than their full strength.
_TEMPERATURE = 1.3
# For each span, the precision of its weights' Gaussian prior.
_PRECISIONS = (2.0, 2.0, 0.4, 0.4, 0.5, 0.5)
_DAMPING = 0.7
# After each sweep, so many times the wanted number of weights are kept.
_KEPT = (3, 1.5, 1, 1, 1)

_Floats = NDArray[np.float32]


@dataclass
class _Span:
    """The keys of one span that are ever right. Row `rows[i]` of the cases has key `owners[i]`."""

    keys: Keys
    rows: NDArray[np.int32]
    owners: NDArray[np.int32]
    precision: float
    weights: _Floats
    worth: _Floats
    """What the last step found each weight to add to the log likelihood, doubled."""

    @classmethod
    def of(cls, column: Keys, is_right: NDArray[np.bool_], precision: float) -> Self:
        keys, owners = np.unique(column, return_inverse=True)
        rows, zeros = np.arange(len(column), dtype=np.int32), np.zeros(len(keys), np.float32)
        span = cls(keys, rows, owners.astype(np.int32), precision, zeros, zeros)
        span.keep(np.bincount(owners[is_right], minlength=len(keys)) > 0)
        return span

    def keep(self, wanted: NDArray[np.bool_]) -> None:
        self.keys, self.weights = self.keys[wanted], self.weights[wanted]
        kept = wanted[self.owners]
        self.rows = self.rows[kept]
        self.owners = wanted.cumsum(dtype=np.int32)[self.owners[kept]] - 1

    def step(self, scores: _Floats, chances: _Floats, is_right: NDArray[np.bool_]) -> None:
        """A damped Newton step for each weight on its own, which is also added to `scores`."""
        own, size = chances[self.rows], len(self.keys)
        slope = np.bincount(self.owners, is_right[self.rows] - own, size)
        curve = np.bincount(self.owners, own * (1 - own), size) + self.precision
        change = (_DAMPING * (slope - self.precision * self.weights) / curve).clip(-1, 1)
        self.weights = (self.weights + change).astype(np.float32)
        self.worth = (self.weights**2 * curve).astype(np.float32)
        scores[self.rows] += change[self.owners]


def fitted_weights(cases: Cases, most: int) -> tuple[Keys, _Floats]:
    """Up to `most` keys whose weights explain the cases best. A key can come twice."""
    pairs = zip(cases.keys.T, _PRECISIONS, strict=True)
    spans = [_Span.of(column, cases.is_right, precision) for column, precision in pairs]
    words = cases.is_first.cumsum() - 1
    for kept in _KEPT:
        scores = cases.scores / np.float32(_TEMPERATURE)
        for span in spans:
            scores[span.rows] += span.weights[span.owners]
        for span in reversed(spans):
            masses = np.exp(scores)
            span.step(
                scores,
                masses / np.bincount(words, masses).astype(np.float32)[words],
                cases.is_right,
            )
        worth = np.sort(np.concatenate([span.worth for span in spans]))
        least = worth[-int(kept * most) - 1] if len(worth) > kept * most else 0
        for span in spans:
            span.keep((span.worth > least) & (np.abs(span.weights) > LEAST_WEIGHT * (kept == 1)))
    weights = np.concatenate([span.weights for span in spans])
    return np.concatenate([span.keys for span in spans]), weights
