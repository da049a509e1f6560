"""The loss: the probability that the network gives to each set of allowed answers."""

import torch
from torch import Tensor

from asr_textprep.diacritize.symbols import LABEL_SCORES, SPELLING_SCORES, SPLIT_SCORES
from asr_textprep.diacritize.training.batches import Batch
from asr_textprep.diacritize.training.network import Network


def _set_loss(scores: Tensor, bits: Tensor) -> Tensor:
    known = bits > 0
    scores = scores[known]
    allowed = (bits[known, None] >> torch.arange(scores.shape[1])) & 1 > 0
    return (scores.logsumexp(1) - scores.masked_fill(~allowed, -1e4).logsumexp(1)).sum()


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
    parts = (LABEL_SCORES, SPELLING_SCORES, SPLIT_SCORES)
    losses = [_set_loss(scores[:, part], batch.bits[:, i]) for i, part in enumerate(parts)]
    return torch.stack(losses) / len(context)
