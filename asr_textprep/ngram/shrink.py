"""A model cut down to a given size, by what each n-gram adds to the likelihood of a text."""

import numpy as np
from numpy.typing import NDArray

from asr_textprep.ngram.interpolate import set_backoffs
from asr_textprep.ngram.model import NgramModel
from asr_textprep.ngram.text import START_ID


def _counts(model: NgramModel, tokens: NDArray[np.integer]) -> NDArray[np.int64]:
    """How often each n-gram above order 1 occurs."""
    counts = np.zeros(len(model.keys), np.int64)
    ends, nodes = np.arange(len(tokens)), tokens.astype(np.int64) + 1
    followed = np.append(tokens, START_ID)  # no n-gram ends with the start of a sentence
    for _ in range(1, model.order):
        nodes, hit = model.children(nodes, followed[ends + 1])
        ends, nodes = ends[hit] + 1, nodes[hit]
        counts += np.bincount(nodes, minlength=len(counts))
    return counts


def shrink(model: NgramModel, tokens: NDArray[np.integer], size: int) -> NgramModel:
    """The unigrams, and at most `size` longer n-grams: those worth most to the sentences `tokens`.

    An n-gram's worth is its count times what it scores above backing off (Seymore and Rosenfeld's
    weighted difference). Unlike a threshold on counts, that keeps what is rare but irregular.
    """
    vocabulary, longer = len(model.words), slice(int(model.bounds[1]), None)
    if len(model.keys[longer]) <= size:
        return model
    contexts, last = np.divmod(model.keys, vocabulary)
    gains = model.log_probs - model.log_probs[model.suffixes] - model.backoffs[contexts]
    worth = _counts(model, tokens) * gains
    for order in range(model.order, 2, -1):  # an n-gram needs its context
        np.maximum.at(worth, contexts[model.nodes(order)], worth[model.nodes(order)])
    kept = worth > np.sort(worth[longer])[-size - 1]
    kept[: longer.start] = True
    renumbered = kept.cumsum() - 1
    small = NgramModel.of_unigrams(model.words, model.log_probs[model.nodes(1)])
    for order in range(2, model.order + 1):
        nodes = model.nodes(order).start + np.flatnonzero(kept[model.nodes(order)])
        if len(nodes):
            keys = renumbered[contexts[nodes]] * vocabulary + last[nodes]
            small = small.with_order(keys, model.log_probs[nodes])
            set_backoffs(small)
    return small
