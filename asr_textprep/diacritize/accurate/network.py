"""The accurate model's head: the two-level BiLSTM, fed with a pretrained encoder's states too."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from asr_textprep.diacritize.bilstm.inputs import Inputs
from asr_textprep.diacritize.bilstm.network import Network, Shape, applied, dropped

_STATE_DROPOUT, _HIDDEN_DROPOUT = 0.2, 0.15
# The BiLSTM that a head starts from knows the training text well, so some words are hidden from it.
_WORD_DROPOUT = 0.2


@dataclass(frozen=True)
class HeadShape(Shape):
    states: int = 2048
    projection: int = 384
    state_lstm: int = 192


class Head(Network):
    """A new head adds nothing to its BiLSTM's scores until it is trained."""

    shape: HeadShape
    mean: Tensor
    deviation: Tensor

    def __init__(self, shape: HeadShape) -> None:
        super().__init__(shape)
        self.register_buffer("mean", torch.zeros(shape.states))
        self.register_buffer("deviation", torch.ones(shape.states))
        self.from_states = nn.Linear(shape.states, shape.projection)
        width = shape.projection + shape.word_lstm
        self.state_lstm = nn.LSTM(width, shape.state_lstm, bidirectional=True)
        self.to_extra = nn.Linear(width + 2 * shape.state_lstm, shape.word_lstm + 2 * shape.head)
        nn.init.zeros_(self.to_extra.weight)
        nn.init.zeros_(self.to_extra.bias)

    def contexts(self, words: Tensor, inputs: Inputs) -> Tensor:
        assert inputs.states is not None
        states = (self._here(inputs.states).float() - self.mean) / self.deviation
        states = dropped(states, _STATE_DROPOUT * self.training)
        projected = functional.gelu(applied(self.from_states, states))
        projected = dropped(projected, _HIDDEN_DROPOUT * self.training)
        contexts, sizes = [], [lines.numel() for lines in inputs.lines]
        for lines, flat in zip(inputs.lines, torch.split(projected, sizes), strict=True):
            kept = self._here(torch.rand(*lines.shape, 1) >= _WORD_DROPOUT * self.training)
            own = torch.embedding(words, self._here(lines)) * kept
            both = torch.cat([own, flat.view(*lines.T.shape, -1).transpose(0, 1)], 2)
            read = dropped(self.state_lstm(both)[0], _HIDDEN_DROPOUT * self.training)
            extra = self.to_extra(torch.cat([both, read], 2))
            added, direct = extra.split([self.shape.word_lstm, 2 * self.shape.head], 2)
            contexts.append((self.read(own + added) + direct).transpose(0, 1).flatten(0, 1))
        return torch.cat(contexts)
