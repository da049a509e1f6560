"""Linear interpolation of several models into one back-off model."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from asr_textprep.ngram.model import NEVER, ROOT, Indices, NgramModel
from asr_textprep.ngram.text import START_ID, UNKNOWN_ID

_ROUNDS = 500
_SETTLED = 1e-7
# Scores are single-precision, so a smaller left-over probability is only rounding.
_LEAST_MASS = 1e-7


class Component:
    """One model of a mixture, with its words mapped to the mixture's vocabulary.

    The words that it lacks share the probability of its unknown word. Its words that the
    vocabulary lacks give theirs to the unknown word, through the orders below.
    """

    def __init__(self, model: NgramModel, words: list[str]) -> None:
        self.model = model
        self.own_ids = np.array(model.number(words))
        lacking = self.own_ids == UNKNOWN_ID
        self._shares = np.where(lacking, 1 / lacking.sum(), 1.0)
        self.shared_ids = np.full(len(model.words), -1)
        self.shared_ids[self.own_ids[~lacking]] = np.flatnonzero(~lacking)
        self.shared_ids[UNKNOWN_ID] = UNKNOWN_ID

    def look_up(self, contexts: Indices, tokens: Indices) -> tuple[NDArray[np.float64], Indices]:
        """As `NgramModel.look_up`, for the mixture's tokens and without the logarithm."""
        scores, nodes = self.model.look_up(contexts, self.own_ids[tokens])
        return 10**scores * self._shares[tokens], nodes

    def probabilities(self, tokens: Indices) -> NDArray[np.float64]:
        """As `NgramModel.score`, without the logarithm."""
        shares = self._shares[tokens[tokens != START_ID]]
        return np.asarray(10 ** self.model.score(self.own_ids[tokens]) * shares)


def tuned_weights(components: Sequence[Component], tokens: Indices) -> list[float]:
    """The weights under which the sentences `tokens` are likeliest, by expectation maximisation."""
    probabilities = np.stack([component.probabilities(tokens) for component in components], 1)
    # An unknown word would only vote for the model with the smallest vocabulary.
    probabilities = probabilities[tokens[tokens != START_ID] != UNKNOWN_ID]
    weights = np.full(len(components), 1 / len(components))
    for _ in range(_ROUNDS):
        shares = probabilities * weights
        weights, before = (shares / shares.sum(1, keepdims=True)).mean(0), weights
        if np.abs(weights - before).max() < _SETTLED:
            break
    return [float(weight) for weight in weights]


def _log(probabilities: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.log10(np.maximum(probabilities, 10**NEVER))


def set_backoffs(model: NgramModel) -> None:
    """Make each context of the top order sum to one."""
    top, below = model.nodes(model.order), model.nodes(model.order - 1)
    contexts, tokens = np.divmod(model.keys[top], len(model.words))
    own, lower = model.log_probs[top], model.look_up(model.suffixes[contexts], tokens)[0]
    left, left_below = (
        np.maximum(1 - np.bincount(contexts, 10.0**scores, below.stop)[below], _LEAST_MASS)
        for scores in (own, lower)
    )
    model.backoffs[below] = np.log10(left / left_below)


def interpolate(
    components: Sequence[Component], weights: Sequence[float], words: list[str]
) -> NgramModel:
    """A model with every n-gram of the `components`, each at its interpolated probability."""
    size = len(words)

    def mix(
        states: Sequence[Indices], tokens: Indices
    ) -> tuple[NDArray[np.float64], list[Indices]]:
        found = [c.look_up(own, tokens) for c, own in zip(components, states, strict=True)]
        mixed = np.average([probabilities for probabilities, _ in found], 0, weights)
        return mixed, [nodes for _, nodes in found]

    # For each component, `states` has its own node for each n-gram of the mixture's top order,
    # and `places` has the mixture's node for each n-gram of its own, or -1.
    unigrams, states = mix([np.full(size, ROOT)] * len(components), np.arange(size))
    unigrams[START_ID] = 0
    unigrams[UNKNOWN_ID] += max(0, 1 - unigrams.sum())
    model = NgramModel.of_unigrams(words, _log(unigrams))
    places = [np.where(c.shared_ids < 0, -1, c.shared_ids + 1) for c in components]
    for order in range(2, max(c.model.order for c in components) + 1):
        own_keys = []
        for component, place in zip(components, places, strict=True):
            own = component.model
            keys = own.keys[own.nodes(order) if order <= own.order else slice(0)]
            contexts, tokens = np.divmod(keys, len(own.words))
            contexts = place[contexts - own.bounds[min(order - 2, own.order)]]
            tokens = component.shared_ids[tokens]
            own_keys.append(np.where((contexts < 0) | (tokens < 0), -1, contexts * size + tokens))
        keys = np.sort(np.concatenate(own_keys))
        keys = keys[np.diff(keys, prepend=-1) > 0]
        if not len(keys):
            break
        places = [np.where(k < 0, -1, len(model.keys) + keys.searchsorted(k)) for k in own_keys]
        contexts, tokens = np.divmod(keys, size)
        mixed, states = mix([own[contexts - model.bounds[-2]] for own in states], tokens)
        model = model.with_order(keys, _log(mixed))
        set_backoffs(model)
    return model
