"""The two-level BiLSTM in torch. `export` rebuilds the same computation in integers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import rnn

from asr_textprep.diacritize.bilstm.inputs import Inputs
from asr_textprep.diacritize.bilstm.symbols import SPLIT_SCORES, SYMBOLS, window_rows
from asr_textprep.diacritize.convention import HINTS

# Every input of a matrix product is bounded, so that it can be quantised at a constant scale.
LIMIT = 4.0


class Range(NamedTuple):
    """How a bounded tensor is held in unsigned bytes."""

    scale: float
    zero: int


UNIT = Range(1 / 127, 128)
SIGNED = Range(LIMIT / 127, 128)
POSITIVE = Range(LIMIT / 255, 0)


@dataclass(frozen=True)
class Shape:
    """Layer sizes. Multiples of 16 keep every row on the same vector code path."""

    ngram_rows: int = 131_071
    ngram: int = 48
    symbol: int = 32
    letter_lstm: int = 128
    word_lstm: int = 160
    word_layers: int = 2
    head: int = 160


def _padded(rows: Tensor, multiple: int) -> Tensor:
    """With rows of zeros up to a `multiple`. torch compiles a kernel for each new shape."""
    return functional.pad(rows, (0, 0, 0, -rows.shape[-2] % multiple))


def applied(layer: nn.Linear, rows: Tensor) -> Tensor:
    outputs: Tensor = layer(_padded(rows, 256))
    return outputs[: len(rows)]


def dropped(values: Tensor, share: float) -> Tensor:
    """Dropout. torch's own draws a number for each value, which takes longer than the layers."""
    if not share:
        return values
    size, period = values.numel(), 65_521
    mask = (torch.rand(period) >= share).to(values) / (1 - share)
    return values * mask.repeat(size // period + 1)[:size].view(values.shape)


class Network(nn.Module):
    """Letters to word vectors, word vectors to context, and both to scores for each letter."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.symbols = nn.Embedding(len(SYMBOLS), shape.symbol)
        self.hints = nn.Embedding(len(HINTS), shape.symbol, padding_idx=0)
        # Hashed letter windows remember stems at almost no cost in arithmetic.
        self.ngrams = nn.Embedding(shape.ngram_rows, shape.ngram, sparse=True)
        nn.init.zeros_(self.ngrams.weight)
        self.letter_lstm = nn.LSTM(
            shape.symbol + shape.ngram, shape.letter_lstm, bidirectional=True
        )
        self.to_letter = nn.Linear(2 * shape.letter_lstm, shape.head)
        self.to_word = nn.Linear(2 * shape.letter_lstm, shape.word_lstm)
        self.word_lstms = nn.ModuleList(
            nn.LSTM(shape.word_lstm * (2 if layer else 1), shape.word_lstm, bidirectional=True)
            for layer in range(shape.word_layers)
        )
        self.to_context = nn.Linear(3 * shape.word_lstm, 2 * shape.head)
        self.hidden = nn.Linear(shape.head, shape.head)
        self.scores = nn.Linear(shape.head, SPLIT_SCORES.stop)

    def _here(self, tensor: Tensor) -> Tensor:
        return tensor.to(self.scores.weight.device)

    def encode(self, symbols: Sequence[Tensor], hints: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        """Features of each letter and each word, for groups of words shaped [letter, word]."""
        hashed = (window_rows(group.numpy(), self.shape.ngram_rows) for group in symbols)
        rows = self._here(torch.cat([torch.from_numpy(group).flatten(1).T for group in hashed]))
        # Whole windows drop out, so that unseen words are still read from their letters.
        kept = functional.dropout(torch.ones_like(rows, dtype=torch.float), 0.15, self.training)
        windows = functional.embedding_bag(
            rows, self.ngrams.weight, mode="sum", sparse=True, per_sample_weights=kept
        )
        typed = self.symbols(self._here(torch.cat([group.flatten() for group in symbols])))
        typed = typed + self.hints(self._here(torch.cat([group.flatten() for group in hints])))
        inputs = torch.split(torch.cat([typed, windows], 1).tanh(), [g.numel() for g in symbols])
        letters, words = [], []
        for group, flat in zip(symbols, inputs, strict=True):
            count = group.shape[1]
            padded = _padded(flat.view(*group.shape, -1), 16 if count > 8 else 4)
            states, (last, _) = self.letter_lstm(padded)
            letters.append(states[:, :count].transpose(0, 1).flatten(0, 1))
            words.append(torch.cat([last[0], last[1]], 1)[:count])
        return (
            functional.hardtanh(applied(self.to_letter, torch.cat(letters)), -LIMIT, LIMIT),
            applied(self.to_word, torch.cat(words)).tanh(),
        )

    def read(self, words: Tensor, lengths: Tensor | None = None) -> Tensor:
        """The context of each word, shaped [word, line, feature]. Any `lengths` descend."""
        states: Any = words if lengths is None else rnn.pack_padded_sequence(words, lengths)
        for lstm in self.word_lstms:
            states, _ = lstm(states)
        states = states if lengths is None else rnn.pad_packed_sequence(states)[0]
        context: Tensor = self.to_context(torch.cat([states, words], 2))
        return context

    def contexts(self, words: Tensor, inputs: Inputs) -> Tensor:
        """The context of each running word, from the features of the distinct words."""
        groups = (torch.embedding(words, self._here(lines)) for lines in inputs.lines)
        return torch.cat([self.read(group).transpose(0, 1).flatten(0, 1) for group in groups])

    def forward(self, inputs: Inputs) -> Tensor:
        """The scores of each running letter."""
        letters, words = self.encode(inputs.symbols, inputs.hints)
        context = self.contexts(words, inputs).index_select(0, self._here(inputs.word_rows))
        return self.score(letters.index_select(0, self._here(inputs.letter_rows)), context)

    def score(self, letters: Tensor, context: Tensor) -> Tensor:
        """Scores for each letter, gated by its word's context."""
        gate, shift = context.chunk(2, 1)
        gated = functional.hardtanh(torch.addcmul(shift + letters, letters, gate), 0, LIMIT)
        return applied(self.scores, functional.hardtanh(applied(self.hidden, gated), 0, LIMIT))
