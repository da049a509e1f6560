"""A flat network as ONNX graphs, and its dictionary."""

from collections.abc import Iterable
from pathlib import Path

import onnx
from torch import nn

from asr_textprep.corpus.files import encode_lines
from asr_textprep.diacritize.bilstm.network import UNIT
from asr_textprep.diacritize.bilstm.training.graph import (
    F32,
    I64,
    U8,
    Graph,
    as_array,
    save_graph,
)
from asr_textprep.diacritize.convention import completed, in_convention
from asr_textprep.diacritize.flat.folder import DICTIONARY, ENCODER, STEP
from asr_textprep.diacritize.flat.networks import Letters
from asr_textprep.script.words import Word


def _embedded(graph: Graph, table: nn.Embedding, ids: str) -> str:
    return graph.quantise(graph.lookup(as_array(table.weight.tanh()), ids), UNIT)


def _encoder(network: Letters) -> onnx.GraphProto:
    graph = Graph()
    states = _embedded(graph, network.symbols, "symbols")
    for lstm in network.lstms:
        assert isinstance(lstm, nn.LSTM)
        states, _ = graph.bilstm(states, lstm, "mask")
    last = network.from_letters if network.shape.transducer else network.scores
    frames = graph.dense(states, UNIT, last)
    return graph.finish(
        [("symbols", I64, ["letter", "line"]), ("mask", F32, ["letter", "line", 1])],
        [(frames, F32, ["letter", "line", last.out_features])],
    )


def _step(network: Letters) -> onnx.GraphProto:
    """The prediction network reads the last output, and the joint network scores the next."""
    graph, lstm, row = Graph(), network.prediction, ("line", network.shape.hidden)
    inputs = _embedded(graph, network.symbols_written, "last")
    hidden, cell = graph.cell(("hidden", "cell"), inputs, lstm)
    joint = graph.op(
        "Tanh", graph.op("Add", "frame", graph.dense(hidden, UNIT, network.from_prediction))
    )
    scores = graph.dense(graph.quantise(joint, UNIT), UNIT, network.scores)
    return graph.finish(
        [("last", I64, ["line"]), ("hidden", U8, row), ("cell", F32, row), ("frame", F32, row)],
        [(scores, F32, ["line", network.scores.out_features]), (hidden, U8, row), (cell, F32, row)],
    )


def export_flat(network: Letters, words: Iterable[Word], folder: Path) -> None:
    save_graph(_encoder(network), folder / ENCODER)
    if network.shape.transducer:
        save_graph(_step(network), folder / STEP)
    forms = filter(None, map(in_convention, filter(None, map(completed, words))))
    (folder / DICTIONARY).write_bytes(encode_lines(dict.fromkeys(map(str, forms))))
