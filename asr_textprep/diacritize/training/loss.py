"""The loss: the probability that the network gives to each set of allowed answers."""

import torch
from torch import Tensor

from asr_textprep.diacritize.symbols import LABEL_SCORES, SPELLING_SCORES, SPLIT_SCORES
from asr_textprep.diacritize.training.batches import Batch
from asr_textprep.diacritize.training.network import Network


def _log_mass(scores: Tensor, bits: Tensor) -> Tensor:
    """The log probability of each row's allowed answers."""
    allowed = (bits[:, None] >> torch.arange(scores.shape[1])) & 1 > 0
    return scores.masked_fill(~allowed, -1e4).logsumexp(1) - scores.logsumexp(1)


def _set_loss(scores: Tensor, bits: Tensor) -> Tensor:
    return -_log_mass(scores[bits > 0], bits[bits > 0]).sum()


def _marks_loss(scores: Tensor, batch: Batch) -> Tensor:
    """A word's probability is the weighted sum over its alternatives."""
    letters, alternatives, bits = batch.choices
    masses = _log_mass(scores.index_select(0, letters), bits).double()
    logs = batch.weights.log().index_add(0, alternatives, masses)
    known, owners = torch.unique_consecutive(batch.alternative_words, return_inverse=True)
    words = torch.full((len(known),), 1e-300, dtype=torch.double).index_add(0, owners, logs.exp())
    return -words.log().sum().float()


def batch_losses(network: Network, batch: Batch) -> Tensor:
    """The losses on marks, spelling and splits, per running word."""
    letters, words = network.encode(batch.symbols, batch.hints)
    context = torch.cat(
        [
            network.read(torch.embedding(words, lines)).transpose(0, 1).flatten(0, 1)
            for lines in batch.lines
        ]
    )
    scores = network.score(
        letters.index_select(0, batch.letter_rows), context.index_select(0, batch.word_rows)
    )
    losses = [
        _marks_loss(scores[:, LABEL_SCORES], batch),
        _set_loss(scores[:, SPELLING_SCORES], batch.bits[:, 0]),
        _set_loss(scores[:, SPLIT_SCORES], batch.bits[:, 1]),
    ]
    return torch.stack(losses) / len(context)
