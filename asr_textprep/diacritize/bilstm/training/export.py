"""The trained network as two ONNX graphs: one for distinct words, and one for lines."""

from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto
from torch import nn

from asr_textprep.diacritize.bilstm.folder import LINE_GRAPH, WORD_GRAPH
from asr_textprep.diacritize.bilstm.network import POSITIVE, SIGNED, UNIT, Network
from asr_textprep.diacritize.bilstm.training.graph import (
    F32,
    I64,
    U8,
    Graph,
    as_array,
    save_graph,
)
from asr_textprep.diacritize.bilstm.weights import write_weights


def _word_graph(network: Network, window_scale: float) -> onnx.GraphProto:
    graph, shape = Graph(), network.shape
    typed = graph.op(
        "Add",
        graph.lookup(as_array(network.symbols.weight), "symbols"),
        graph.lookup(as_array(network.hints.weight), "hints"),
    )
    windows = graph.op("Cast", "windows", to=F32)
    windows = graph.op("Mul", windows, graph.constant(window_scale, np.float32))
    inputs = graph.op("Tanh", graph.op("Concat", typed, windows, axis=2))
    states, last = graph.bilstm(graph.quantise(inputs, UNIT), network.letter_lstm)
    letters = graph.quantise(graph.dense(states, UNIT, network.to_letter), SIGNED)
    words = graph.quantise(graph.op("Tanh", graph.dense(last, UNIT, network.to_word)), UNIT)
    return graph.finish(
        [
            *((name, I64, ["letter", "word"]) for name in ("symbols", "hints")),
            ("windows", TensorProto.INT16, ["letter", "word", shape.ngram]),
        ],
        [(letters, U8, ["letter", "word", shape.head]), (words, U8, ["word", shape.word_lstm])],
    )


def _line_graph(network: Network) -> onnx.GraphProto:
    graph, shape = Graph(), network.shape
    states = "words"
    for lstm in network.word_lstms:
        assert isinstance(lstm, nn.LSTM)
        states, _ = graph.bilstm(states, lstm, "mask")
    flat = graph.op("Flatten", graph.op("Concat", states, "words", axis=2), axis=2)
    # The gate's bias takes up the letter's own term: letter * (1 + gate) + shift.
    weights, biases = network.to_context.weight.chunk(2), network.to_context.bias.chunk(2)
    gate, shift = (
        graph.op("Gather", graph.linear(flat, UNIT, weight, bias), "rows")
        for weight, bias in zip(weights, (biases[0] + 1, biases[1]), strict=True)
    )
    gated = graph.op("Add", graph.op("Mul", graph.dequantise("letters", SIGNED), gate), shift)
    hidden = graph.dense(graph.quantise(gated, POSITIVE), POSITIVE, network.hidden)
    scores = graph.dense(graph.quantise(hidden, POSITIVE), POSITIVE, network.scores)
    return graph.finish(
        [
            ("words", U8, ["word", "line", shape.word_lstm]),
            ("mask", F32, ["word", "line", 1]),
            ("letters", U8, ["letter", shape.head]),
            ("rows", I64, ["letter"]),
        ],
        [(scores, F32, ["letter", network.scores.out_features])],
    )


def export(network: Network, folder: Path) -> None:
    save_graph(_word_graph(network, write_weights(network, folder)), folder / WORD_GRAPH)
    save_graph(_line_graph(network), folder / LINE_GRAPH)
