"""The trained network as two ONNX graphs with integer matrix products.

Every product is taken in integers at a constant scale, so it is exact, and a line's result
cannot depend on the batch it is in. Weights use 7 bits: with 8, the sums saturate on processors
that have AVX2 without VNNI.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from asr_textprep.diacritize.bilstm.runtime import LINE_GRAPH, WORD_GRAPH
from asr_textprep.diacritize.bilstm.training.network import LIMIT, Network
from asr_textprep.diacritize.bilstm.training.weights import write_weights

_OPSET = 18
_IR_VERSION = 9
_U8, _I64, _F32 = TensorProto.UINT8, TensorProto.INT64, TensorProto.FLOAT

_Port = tuple[str, int, Sequence[int | str]]


class _Range(NamedTuple):
    """How a bounded tensor is held in unsigned bytes."""

    scale: float
    zero: int


_UNIT = _Range(1 / 127, 128)
_SIGNED = _Range(LIMIT / 127, 128)
_POSITIVE = _Range(LIMIT / 255, 0)


def _array(tensor: Tensor) -> NDArray[np.float32]:
    return tensor.detach().numpy()


class _Graph:
    """Collects nodes. Each method returns the name of its result."""

    def __init__(self, names: Iterator[str] | None = None) -> None:
        self._names = names or (f"t{i}" for i in count())
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def constant(self, value: Any, dtype: type = np.int64) -> str:
        name = next(self._names)
        self._constants.append(numpy_helper.from_array(np.array(value, dtype), name))
        return name

    def many(self, kind: str, results: int, *inputs: str, **attributes: Any) -> list[str]:
        outputs = [next(self._names) for _ in range(results)]
        self._nodes.append(helper.make_node(kind, inputs, outputs, **attributes))
        return outputs

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        return self.many(kind, 1, *inputs, **attributes)[0]

    def lookup(self, table: Any, ids: str, dtype: type = np.float32) -> str:
        return self.op("Gather", self.constant(table, dtype), ids)

    def _range(self, range_: _Range) -> tuple[str, str]:
        return self.constant(range_.scale, np.float32), self.constant(range_.zero, np.uint8)

    def quantise(self, x: str, range_: _Range) -> str:
        """Also clamps, since bytes saturate at the ends of the range."""
        return self.op("QuantizeLinear", x, *self._range(range_))

    def dequantise(self, x: str, range_: _Range) -> str:
        return self.op("DequantizeLinear", x, *self._range(range_))

    def linear(self, x: str, range_: _Range, weight: Tensor, bias: Tensor | None) -> str:
        scales = np.abs(_array(weight)).max(1) / 63 + 1e-12
        integers = self.constant(np.round(_array(weight).T / scales), np.int8)
        product = self.op("MatMulInteger", x, integers, self.constant(range_.zero, np.uint8))
        floats = self.op("Cast", product, to=_F32)
        y = self.op("Mul", floats, self.constant(scales * range_.scale, np.float32))
        return y if bias is None else self.op("Add", y, self.constant(_array(bias), np.float32))

    def dense(self, x: str, range_: _Range, layer: nn.Linear) -> str:
        return self.linear(x, range_, layer.weight, layer.bias)

    def _direction(self, x: str, lstm: nn.LSTM, backward: bool, mask: str | None) -> list[str]:
        size = lstm.hidden_size
        # torch's gates are input, forget, candidate, output. Here the three sigmoids come first.
        order = torch.arange(4 * size).view(4, size)[[0, 1, 3, 2]].flatten()
        weight_ih, weight_hh, bias_ih, bias_hh = (
            getattr(lstm, f"{name}_l0{'_reverse' * backward}")[order]
            for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        step = _Graph(self._names)
        hidden, cell, inputs, live = (next(self._names) for _ in range(4))
        total = step.op("Add", inputs, step.linear(hidden, _UNIT, weight_hh, None))
        *gates, candidate = step.many("Split", 4, total, axis=1, num_outputs=4)
        admit, keep, show = (step.op("Sigmoid", gate) for gate in gates)
        admitted = step.op("Mul", admit, step.op("Tanh", candidate))
        new_cell = step.op("Add", step.op("Mul", keep, cell), admitted)
        scanned = [self.linear(x, _UNIT, weight_ih, bias_ih + bias_hh)]
        ports: list[_Port] = [
            (hidden, _U8, ["batch", size]),
            (cell, _F32, ["batch", size]),
            (inputs, _F32, ["batch", 4 * size]),
        ]
        if mask and backward:  # padding follows a line, so only this direction meets it first
            new_cell = step.op("Mul", new_cell, live)
            scanned.append(mask)
            ports.append((live, _F32, ["batch", 1]))
        new_hidden = step.quantise(step.op("Mul", show, step.op("Tanh", new_cell)), _UNIT)
        results: list[_Port] = [
            (new_hidden, _U8, ["batch", size]),
            (new_cell, _F32, ["batch", size]),
            (step.op("Identity", new_hidden), _U8, ["batch", size]),
        ]
        batch = self.op("Shape", x, start=1, end=2)
        zeros = self.op("ConstantOfShape", self.op("Concat", batch, self.constant([size]), axis=0))
        return self.many(
            "Scan",
            3,
            self.quantise(zeros, _UNIT),
            zeros,
            *scanned,
            body=step.finish(ports, results),
            num_scan_inputs=len(scanned),
            scan_input_directions=[int(backward)] * len(scanned),
            scan_output_directions=[int(backward)],
        )

    def bilstm(self, x: str, lstm: nn.LSTM, mask: str | None = None) -> tuple[str, str]:
        """The states at each step, and the last state of each direction."""
        last, _, states = zip(
            *(self._direction(x, lstm, backward, mask) for backward in (False, True)), strict=True
        )
        return self.op("Concat", *states, axis=2), self.op("Concat", *last, axis=1)

    def finish(self, inputs: Sequence[_Port], outputs: Sequence[_Port]) -> onnx.GraphProto:
        ports = (
            [helper.make_tensor_value_info(*port) for port in side] for side in (inputs, outputs)
        )
        return helper.make_graph(
            self._nodes, next(self._names), next(ports), next(ports), self._constants
        )


def _word_graph(network: Network, window_scale: float) -> onnx.GraphProto:
    graph, shape = _Graph(), network.shape
    typed = graph.op(
        "Add",
        graph.lookup(_array(network.symbols.weight), "symbols"),
        graph.lookup(_array(network.hints.weight), "hints"),
    )
    windows = graph.op("Cast", "windows", to=_F32)
    windows = graph.op("Mul", windows, graph.constant(window_scale, np.float32))
    inputs = graph.op("Tanh", graph.op("Concat", typed, windows, axis=2))
    states, last = graph.bilstm(graph.quantise(inputs, _UNIT), network.letter_lstm)
    letters = graph.quantise(graph.dense(states, _UNIT, network.to_letter), _SIGNED)
    words = graph.quantise(graph.op("Tanh", graph.dense(last, _UNIT, network.to_word)), _UNIT)
    return graph.finish(
        [
            *((name, _I64, ["letter", "word"]) for name in ("symbols", "hints")),
            ("windows", TensorProto.INT16, ["letter", "word", shape.ngram]),
        ],
        [(letters, _U8, ["letter", "word", shape.head]), (words, _U8, ["word", shape.word_lstm])],
    )


def _line_graph(network: Network) -> onnx.GraphProto:
    graph, shape = _Graph(), network.shape
    states = "words"
    for lstm in network.word_lstms:
        assert isinstance(lstm, nn.LSTM)
        states, _ = graph.bilstm(states, lstm, "mask")
    flat = graph.op("Flatten", graph.op("Concat", states, "words", axis=2), axis=2)
    # The gate's bias takes up the letter's own term: letter * (1 + gate) + shift.
    weights, biases = network.to_context.weight.chunk(2), network.to_context.bias.chunk(2)
    gate, shift = (
        graph.op("Gather", graph.linear(flat, _UNIT, weight, bias), "rows")
        for weight, bias in zip(weights, (biases[0] + 1, biases[1]), strict=True)
    )
    gated = graph.op("Add", graph.op("Mul", graph.dequantise("letters", _SIGNED), gate), shift)
    hidden = graph.dense(graph.quantise(gated, _POSITIVE), _POSITIVE, network.hidden)
    scores = graph.dense(graph.quantise(hidden, _POSITIVE), _POSITIVE, network.scores)
    return graph.finish(
        [
            ("words", _U8, ["word", "line", shape.word_lstm]),
            ("mask", _F32, ["word", "line", 1]),
            ("letters", _U8, ["letter", shape.head]),
            ("rows", _I64, ["letter"]),
        ],
        [(scores, _F32, ["letter", network.scores.out_features])],
    )


def export(network: Network, folder: Path) -> None:
    words = _word_graph(network, write_weights(network, folder))
    for name, graph in ((WORD_GRAPH, words), (LINE_GRAPH, _line_graph(network))):
        opsets = [helper.make_opsetid("", _OPSET)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        onnx.checker.check_model(model)
        onnx.save(model, folder / name)
