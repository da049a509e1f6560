"""The two graphs of a model folder as torch computes them, in floats, on any of its devices."""

from pathlib import Path
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor

from asr_textprep.diacritize.bilstm.network import SIGNED, UNIT
from asr_textprep.diacritize.bilstm.weights import read_weights

_Array = NDArray[Any]


def _in_bytes(values: Tensor, scale: float, zero: int) -> _Array:
    return (values / scale + zero).round().clamp(0, 255).byte().cpu().numpy()


class OnDevice:
    """The methods take and give what the graphs do."""

    def __init__(self, folder: Path, device: str) -> None:
        self._device = device
        self._network = read_weights(folder).to(device).eval()

    def _in_floats(self, values: _Array, scale: float, zero: int) -> Tensor:
        return (torch.from_numpy(values).to(self._device).float() - zero) * scale

    @torch.inference_mode()
    def words(self, symbols: _Array, hints: _Array, windows: _Array) -> tuple[_Array, _Array]:
        letters, words = self._network.encode(
            [torch.from_numpy(symbols)], [torch.from_numpy(hints)]
        )
        letters = letters.view(len(words), len(symbols), -1).transpose(0, 1)
        return _in_bytes(letters, *SIGNED), _in_bytes(words, *UNIT)

    @torch.inference_mode()
    def lines(self, words: _Array, mask: _Array, letters: _Array, rows: _Array) -> _Array:
        lengths = torch.from_numpy(mask).sum((0, 2)).long()
        contexts = self._network.read(self._in_floats(words, *UNIT), lengths).flatten(0, 1)
        own = contexts[torch.from_numpy(rows).to(self._device)]
        return self._network.score(self._in_floats(letters, *SIGNED), own).cpu().numpy()
