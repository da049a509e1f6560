"""Builds ONNX graphs with integer matrix products.

Every product is taken in integers at a constant scale, so it is exact, and a line's result
cannot depend on the batch it is in. Weights use 7 bits: with 8, the sums saturate on processors
that have AVX2 without VNNI.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from asr_textprep.diacritize.bilstm.network import UNIT, Range

_OPSET = 18
_IR_VERSION = 9
# ONNX Runtime's own, which fuse a product with its scale and bias.
_RUNTIME_OPERATORS = "com.microsoft"
U8, I64, F32 = TensorProto.UINT8, TensorProto.INT64, TensorProto.FLOAT

_Port = tuple[str, int, Sequence[int | str]]


def as_array(tensor: Tensor) -> NDArray[np.float32]:
    return tensor.detach().numpy()


def _gates(lstm: nn.LSTM, backward: bool) -> Iterator[tuple[Tensor, Tensor]]:
    """Each gate's weights, over the input and then the hidden state, and its bias."""
    names = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    *weights, bias, other = (getattr(lstm, f"{name}_l0{'_reverse' * backward}") for name in names)
    return zip(torch.cat(weights, 1).chunk(4), (bias + other).chunk(4), strict=True)


class Graph:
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

    def _range(self, range_: Range) -> tuple[str, str]:
        return self.constant(range_.scale, np.float32), self.constant(range_.zero, np.uint8)

    def quantise(self, x: str, range_: Range) -> str:
        """Also clamps, since bytes saturate at the ends of the range."""
        return self.op("QuantizeLinear", x, *self._range(range_))

    def dequantise(self, x: str, range_: Range) -> str:
        return self.op("DequantizeLinear", x, *self._range(range_))

    def linear(self, x: str, range_: Range, weight: Tensor, bias: Tensor) -> str:
        scales = np.abs(as_array(weight)).max(1) / 63 + 1e-12
        integers = self.constant(np.round(as_array(weight).T / scales), np.int8)
        one, steps = (self.constant(value, np.float32) for value in (1, scales * range_.scale))
        zero = self.constant(range_.zero, np.uint8)
        shift = self.constant(as_array(bias), np.float32)
        inputs = x, integers, one, steps, zero, "", shift
        return self.op("MatMulIntegerToFloat", *inputs, domain=_RUNTIME_OPERATORS)

    def dense(self, x: str, range_: Range, layer: nn.Linear) -> str:
        return self.linear(x, range_, layer.weight, layer.bias)

    def cell(
        self,
        state: tuple[str, str],
        inputs: str,
        lstm: nn.LSTM,
        backward: bool = False,
        live: str | None = None,
    ) -> tuple[str, str]:
        """One step on bytes of input. A state is the hidden bytes and the cell."""
        both = self.op("Concat", inputs, state[0], axis=1)
        admit, keep, candidate, show = (self.linear(both, UNIT, *g) for g in _gates(lstm, backward))
        admit, keep, show = (self.op("Sigmoid", gate) for gate in (admit, keep, show))
        admitted = self.op("Mul", admit, self.op("Tanh", candidate))
        cell = self.op("Add", self.op("Mul", keep, state[1]), admitted)
        cell = self.op("Mul", cell, live) if live else cell
        return self.quantise(self.op("Mul", show, self.op("Tanh", cell)), UNIT), cell

    def _direction(self, x: str, lstm: nn.LSTM, backward: bool, mask: str | None) -> list[str]:
        size, step = lstm.hidden_size, Graph(self._names)
        hidden, cell, inputs, live = (next(self._names) for _ in range(4))
        # Padding follows a line, so only the backward direction meets it first.
        mask = mask if backward else None
        new_hidden, new_cell = step.cell((hidden, cell), inputs, lstm, backward, mask and live)
        scanned = [x]
        ports: list[_Port] = [
            (hidden, U8, ["batch", size]),
            (cell, F32, ["batch", size]),
            (inputs, U8, ["batch", lstm.input_size]),
        ]
        if mask:
            scanned.append(mask)
            ports.append((live, F32, ["batch", 1]))
        results: list[_Port] = [
            (new_hidden, U8, ["batch", size]),
            (new_cell, F32, ["batch", size]),
            (step.op("Identity", new_hidden), U8, ["batch", size]),
        ]
        batch = self.op("Shape", x, start=1, end=2)
        zeros = self.op("ConstantOfShape", self.op("Concat", batch, self.constant([size]), axis=0))
        return self.many(
            "Scan",
            3,
            self.quantise(zeros, UNIT),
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


def save_graph(graph: onnx.GraphProto, path: Path) -> None:
    opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid(_RUNTIME_OPERATORS, 1)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
    onnx.checker.check_model(model)
    onnx.save(model, path)
