"""The loss: the probability that the network gives to each set of allowed answers."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from asr_textprep.diacritize.bilstm.symbols import (
    FIRST_STATE,
    LABEL_SCORES,
    NEXT_STATE,
    SPELLING_SCORES,
    SPLIT_SCORES,
    STATES,
)
from asr_textprep.diacritize.bilstm.training.answers import Answers
from asr_textprep.diacritize.convention import LABELS

# From each state and label to the state that follows.
_MOVES = functional.one_hot(torch.from_numpy(NEXT_STATE), STATES).flatten(0, 1).T.float()
# Teacher and student are compared at this temperature, at which second choices count too.
_SOFTNESS = 2.0


def _allowed(bits: Tensor, answers: int) -> Tensor:
    return (bits[:, None] >> torch.arange(answers)) & 1 > 0


def _set_loss(scores: Tensor, bits: Tensor) -> Tensor:
    scores, allowed = scores[bits > 0], _allowed(bits[bits > 0], scores.shape[1])
    return (scores.logsumexp(1) - scores.masked_fill(~allowed, -1e4).logsumexp(1)).sum()


def _alternative_log_probs(scores: Tensor, answers: Answers) -> Tensor:
    """The log probability of each alternative, summed over its allowed labels in turn."""
    letters, bits = answers.choices
    lengths, order = answers.alternative_lengths.sort(descending=True, stable=True)
    firsts = (answers.alternative_lengths.cumsum(0) - answers.alternative_lengths)[order]
    places = [firsts[lengths > i] + i for i in range(int(lengths[0]) if len(lengths) else 0)]
    rows = torch.cat([firsts[:0], *places])
    own = _by_state(scores.index_select(0, letters[rows]))
    allowed = own.softmax(1) * _allowed(bits[rows], len(LABELS)).T
    states = functional.one_hot(torch.full_like(order, FIRST_STATE), STATES).T.float()
    logs = torch.zeros(len(order))
    for step in torch.split(allowed, [len(place) for place in places], 2) if places else ():
        live = step.shape[2]
        states = _MOVES @ (states[:, None, :live] * step).flatten(0, 1) + 1e-12
        mass = states.sum(0)
        states = states / mass
        logs = logs + functional.pad(mass.log(), (0, len(order) - live))
    return logs[order.argsort()]


def _marks_loss(scores: Tensor, answers: Answers) -> Tensor:
    """A word's probability is the weighted sum over its alternatives."""
    masses = answers.weights * _alternative_log_probs(scores, answers).double().exp()
    known, owners = torch.unique_consecutive(answers.alternative_words, return_inverse=True)
    words = torch.full((len(known),), 1e-300, dtype=torch.double).index_add(0, owners, masses)
    return -words.log().sum().float()


def _by_state(scores: Tensor) -> Tensor:
    """[state, label, letter], since torch is slow on short rows."""
    return scores.T[LABEL_SCORES].reshape(STATES, len(LABELS), -1).contiguous()


def label_chances(scores: Tensor, lengths: NDArray[np.int64]) -> Tensor:
    """For each letter of words of these `lengths`, the chance of each state with each label."""
    chances = (_by_state(scores) / _SOFTNESS).softmax(1)
    rows = lengths.cumsum() - lengths
    states = functional.one_hot(torch.full((len(rows),), FIRST_STATE), STATES).T.float()
    while len(rows):
        chances[..., rows] = step = states[:, None] * chances[..., rows]
        live = lengths > 1
        rows, lengths = rows[live] + 1, lengths[live] - 1
        states = _MOVES @ step[..., torch.from_numpy(live)].flatten(0, 1)
    return chances.flatten(0, 1).T


def soft_loss(scores: Tensor, chances: Tensor) -> Tensor:
    """The cross entropy of whole readings, against another network's `label_chances`."""
    logs = (_by_state(scores) / _SOFTNESS).log_softmax(1)
    return -_SOFTNESS * (chances.T * logs.flatten(0, 1)).sum()


def word_losses(scores: Tensor, answers: Answers, words: int) -> dict[str, Tensor]:
    """The mean over so many running `words`."""
    losses = {
        "marks": _marks_loss(scores, answers),
        "spelling": _set_loss(scores[:, SPELLING_SCORES], answers.bits[:, 0]),
        "splits": _set_loss(scores[:, SPLIT_SCORES], answers.bits[:, 1]),
    }
    return {name: loss / words for name, loss in losses.items()}
