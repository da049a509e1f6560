"""The loss: the probability that the network gives to each set of allowed answers."""

import torch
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
from asr_textprep.diacritize.bilstm.training.batches import Batch
from asr_textprep.diacritize.convention import LABELS

# From each state and label to the state that follows.
_MOVES = functional.one_hot(torch.from_numpy(NEXT_STATE), STATES).flatten(0, 1).float()


def _allowed(bits: Tensor, answers: int) -> Tensor:
    return (bits[:, None] >> torch.arange(answers)) & 1 > 0


def _set_loss(scores: Tensor, bits: Tensor) -> Tensor:
    scores, allowed = scores[bits > 0], _allowed(bits[bits > 0], scores.shape[1])
    return (scores.logsumexp(1) - scores.masked_fill(~allowed, -1e4).logsumexp(1)).sum()


def alternative_log_probs(scores: Tensor, batch: Batch) -> Tensor:
    """The log probability of each alternative, summed over its allowed labels in turn."""
    probabilities = scores[:, LABEL_SCORES].reshape(-1, STATES, len(LABELS)).softmax(2)
    letters, bits = batch.choices
    lengths, order = batch.alternative_lengths.sort(descending=True, stable=True)
    firsts = (batch.alternative_lengths.cumsum(0) - batch.alternative_lengths)[order]
    places = [firsts[lengths > i] + i for i in range(int(lengths[0]) if len(lengths) else 0)]
    rows = torch.cat([firsts[:0], *places])
    allowed = probabilities[letters[rows]] * _allowed(bits[rows], len(LABELS))[:, None]
    states = functional.one_hot(torch.full_like(order, FIRST_STATE), STATES).float()
    logs = torch.zeros(len(order))
    for step in torch.split(allowed, [len(place) for place in places]) if places else ():
        states = (states[: len(step), :, None] * step).flatten(1) @ _MOVES + 1e-12
        mass = states.sum(1)
        states = states / mass[:, None]
        logs = logs + functional.pad(mass.log(), (0, len(order) - len(step)))
    return logs[order.argsort()]


def _marks_loss(scores: Tensor, batch: Batch) -> Tensor:
    """A word's probability is the weighted sum over its alternatives."""
    masses = batch.weights * alternative_log_probs(scores, batch).double().exp()
    known, owners = torch.unique_consecutive(batch.alternative_words, return_inverse=True)
    words = torch.full((len(known),), 1e-300, dtype=torch.double).index_add(0, owners, masses)
    return -words.log().sum().float()


def batch_losses(scores: Tensor, batch: Batch) -> dict[str, Tensor]:
    """Per running word."""
    losses = {
        "marks": _marks_loss(scores, batch),
        "spelling": _set_loss(scores[:, SPELLING_SCORES], batch.bits[:, 0]),
        "splits": _set_loss(scores[:, SPLIT_SCORES], batch.bits[:, 1]),
    }
    return {name: loss / (batch.word_rows[-1] + 1) for name, loss in losses.items()}
