"""The network in torch, and its export. A BiLSTM reads the letters, and an LSTM labels them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto
from torch import Tensor, nn
from torch.nn import functional

from asr_textprep.corpus.folders import open_model
from asr_textprep.diacritize.bilstm.network import LIMIT, UNIT, dropped
from asr_textprep.diacritize.bilstm.symbols import window_rows
from asr_textprep.diacritize.bilstm.training.graph import F32, I64, U8, Graph, as_array, save_graph
from asr_textprep.diacritize.dialects.features import (
    DECODER,
    ENCODER,
    FEATURES,
    OFFSETS,
    SYMBOL,
    WEIGHTS,
    WINDOWS,
)
from asr_textprep.diacritize.dialects.sounds import LABELS
from asr_textprep.models.kinds import DIALECT_MODEL
from asr_textprep.ngram.text import Numbering

_DROPOUT, _WINDOW_DROPOUT = 0.15, 0.3
_BRANCHES = 5
_TABLE = "ngrams.weight"


@dataclass(frozen=True)
class Shape:
    """Layer sizes. Multiples of 16 keep every row on the same vector code path."""

    ngram_rows: int = 49_139
    ngram: int = 32
    symbol: int = 80
    encoder: int = 128
    letter: int = 128
    label: int = 32
    decoder: int = 128


def _label_parts() -> Tensor:
    """[label, part]. A rare label is scored mostly by the parts that it shares with common ones."""
    ids = Numbering[Any]()
    parts = [
        [ids[part] for part in enumerate([label, label.reflex, label[:2], label[1:3], *label[1:]])]
        for label in LABELS
    ]
    return torch.zeros(len(LABELS), len(ids)).scatter_(1, torch.tensor(parts), 0.5)


class Network(nn.Module):
    """Scores each letter's labels, given its word and the labels before it."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, self._parts = shape, _label_parts()
        self.symbols = nn.EmbeddingBag(FEATURES, shape.symbol, mode="sum")
        nn.init.normal_(self.symbols.weight, std=0.2)
        self.ngrams = nn.EmbeddingBag(shape.ngram_rows, shape.ngram, mode="sum", sparse=True)
        nn.init.zeros_(self.ngrams.weight)
        self.lower = nn.LSTM(shape.symbol + shape.ngram, shape.encoder, bidirectional=True)
        self.upper = nn.LSTM(2 * shape.encoder, shape.encoder, bidirectional=True)
        self.to_letter = nn.Linear(4 * shape.encoder, shape.letter)
        self.symbols_before = nn.Embedding(len(LABELS) + 1, shape.label)
        self.decoder = nn.LSTM(shape.letter + shape.label, shape.decoder)
        self.scores = nn.Linear(shape.decoder + shape.letter, self._parts.shape[1])

    def scoring(self) -> tuple[Tensor, Tensor]:
        """The weights and biases of whole labels."""
        return self._parts @ self.scores.weight, self._parts @ self.scores.bias

    def _states(self, inputs: Tensor, labels: Tensor) -> Tensor:
        share = _DROPOUT * self.training
        lower = dropped(self.lower(inputs.view(*labels.shape, -1))[0], share)
        both = torch.cat([lower, dropped(self.upper(lower)[0], share)], 2)
        letters = self.to_letter(both).tanh()
        before = self.symbols_before(functional.pad(labels[:-1], (0, 0, 1, 0), value=len(LABELS)))
        states, _ = self.decoder(torch.cat([letters, before.tanh().to(letters)], 2))
        return torch.cat([states, letters], 2).flatten(0, 1)

    def forward(self, features: Sequence[Any], labels: Sequence[Tensor]) -> Tensor:
        """The scores of each letter, for groups of words shaped [letter, word]."""
        hashed = (window_rows(group[..., SYMBOL], self.shape.ngram_rows) for group in features)
        rows = torch.cat([torch.from_numpy(group).flatten(1).T for group in hashed])
        # Whole windows drop out, so that unseen words are still read from their letters.
        kept = functional.dropout(torch.ones(rows.shape), _WINDOW_DROPOUT, self.training)
        ids = torch.cat([torch.from_numpy(group + OFFSETS).flatten(0, 1) for group in features])
        inputs = torch.cat([self.symbols(ids), self.ngrams(rows, per_sample_weights=kept)], 1)
        groups = torch.split(inputs.tanh(), [group.numel() for group in labels])
        return functional.linear(
            torch.cat(list(map(self._states, groups, labels))), *self.scoring()
        )


def _encoder_graph(network: Network, window_scale: float) -> onnx.GraphProto:
    graph, shape = Graph(), network.shape
    looked_up = graph.lookup(as_array(network.symbols.weight), "features")
    # One by one, so that the order of the sum is the same in any batch.
    columns = (
        graph.op("Gather", looked_up, graph.constant(i), axis=2) for i in range(len(OFFSETS))
    )
    windows = graph.op("Cast", "windows", to=F32)
    windows = graph.op("Mul", windows, graph.constant(window_scale, np.float32))
    inputs = graph.op("Tanh", graph.op("Concat", graph.op("Sum", *columns), windows, axis=2))
    lower, _ = graph.bilstm(graph.quantise(inputs, UNIT), network.lower)
    both = graph.op("Concat", lower, graph.bilstm(lower, network.upper)[0], axis=2)
    letters = graph.quantise(graph.op("Tanh", graph.dense(both, UNIT, network.to_letter)), UNIT)
    return graph.finish(
        [
            ("features", I64, ["letter", "word", len(OFFSETS)]),
            ("windows", TensorProto.INT16, ["letter", "word", shape.ngram]),
        ],
        [(letters, U8, ["letter", "word", shape.letter])],
    )


def _decoder_graph(network: Network) -> onnx.GraphProto:
    """One step for each reading: its new state, and the likeliest next labels."""
    graph, shape = Graph(), network.shape
    before = graph.lookup(as_array(network.symbols_before.weight.tanh()), "before")
    inputs = graph.op("Concat", "letters", graph.quantise(before, UNIT), axis=1)
    hidden, cell = graph.cell(("hidden", "cell"), inputs, network.decoder)
    scores = graph.linear(graph.op("Concat", hidden, "letters", axis=1), UNIT, *network.scoring())
    scores = graph.op("Add", graph.op("LogSoftmax", scores), "penalties")
    best, labels = graph.many("TopK", 2, scores, graph.constant([_BRANCHES]))
    state: list[str | int] = ["reading", shape.decoder]
    branches: list[str | int] = ["reading", _BRANCHES]
    return graph.finish(
        [
            ("hidden", U8, state),
            ("cell", F32, state),
            ("letters", U8, ["reading", shape.letter]),
            ("before", I64, ["reading"]),
            ("penalties", F32, ["reading", len(LABELS)]),
        ],
        [(hidden, U8, state), (cell, F32, state), (best, F32, branches), (labels, I64, branches)],
    )


def export(network: Network, folder: Path) -> None:
    """Write the graphs, and the weights in bytes so that training can go on from them."""
    arrays = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    scales = {
        name: np.abs(array).max(-1, keepdims=True) / 127 + 1e-12 for name, array in arrays.items()
    }
    scales[_TABLE] = np.minimum(scales[_TABLE].max(), LIMIT / 127)
    stored = {n: np.round(arrays[n] / scales[n]).clip(-127, 127).astype(np.int8) for n in arrays}
    np.save(folder / WINDOWS, stored.pop(_TABLE))
    stored |= {f"{name}/scale": scale for name, scale in scales.items()}
    np.savez_compressed(folder / WEIGHTS, allow_pickle=False, **stored)
    save_graph(_encoder_graph(network, float(scales[_TABLE])), folder / ENCODER)
    save_graph(_decoder_graph(network), folder / DECODER)


def read_network(folder: Path) -> Network:
    manifest = open_model(folder, DIALECT_MODEL, (WEIGHTS, WINDOWS))
    network = Network(Shape(**manifest["settings"]["shape"]))
    with np.load(folder / WEIGHTS) as saved:
        stored = {**saved, _TABLE: np.load(folder / WINDOWS)}
    weights = {name: stored[name] * stored[f"{name}/scale"] for name in network.state_dict()}
    network.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})
    return network
