"""Runs the exported network: each distinct word is encoded once, then lines are scored."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from asr_textprep.corpus.folders import Kind, open_model
from asr_textprep.diacritize.bilstm.symbols import window_rows
from asr_textprep.errors import TextprepError, check_choice, require_extra
from asr_textprep.ngram.ragged import ranges

DIACRITIZER = Kind("diacritizer", 1)
WORD_GRAPH, LINE_GRAPH, WINDOWS = "words.onnx", "lines.onnx", "windows.npy"

# A longer line is read in overlapping windows, so that memory stays flat.
_WINDOW = 128
_OVERLAP = 16
_BATCH_TOKENS = 2560
_BATCH_LETTERS = 2048

Indices = NDArray[np.int64]
Device = Literal["cpu", "cuda"]


class Encoded(NamedTuple):
    """Distinct tokens after the letter LSTM. Token i owns `lengths[i]` letters from `starts[i]`."""

    words: NDArray[np.uint8]
    letters: NDArray[np.uint8]
    starts: Indices
    lengths: Indices


class Scored(NamedTuple):
    """The scores of each letter of some running tokens, and that letter's row in `Encoded`."""

    tokens: Indices
    letter_rows: Indices
    scores: NDArray[np.float32]


def windows_of(line_lengths: Sequence[int]) -> list[tuple[int, int, int, int]]:
    """Length and start of each window, and the part of it whose scores count. Longest first."""
    windows, offset = [], 0
    for length in line_lengths:
        step = _WINDOW if length <= _WINDOW else _WINDOW - 2 * _OVERLAP
        for kept in range(0, length, step):
            start, end = max(0, kept - _OVERLAP), min(length, kept + step + _OVERLAP)
            windows.append((end - start, offset + start, kept - start, min(step, length - kept)))
        offset += length
    return sorted(windows, reverse=True)


def check_device(device: Device) -> None:
    check_choice("device", device, get_args(Device))
    if device == "cuda":
        require_extra("train", "torch")
        import torch

        if not torch.cuda.is_available():
            raise TextprepError(
                "torch finds no CUDA device. Install a CUDA build of torch, or leave --device out."
            )


def open_graph(path: Path) -> Any:
    """A graph on one thread: parallel work uses processes."""
    import onnxruntime  # here, so that `backmap` does not wait for it

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # shapes seldom repeat
    return onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])


class Runtime:
    """The two graphs of a model folder. With `torch_device`, torch computes them there."""

    def __init__(self, folder: Path, torch_device: str | None = None) -> None:
        open_model(folder, DIACRITIZER, (WORD_GRAPH, LINE_GRAPH, WINDOWS))
        self._windows = np.load(folder / WINDOWS)
        words, lines = (open_graph(folder / name) for name in (WORD_GRAPH, LINE_GRAPH))
        self.letter_width, self.word_width = (port.shape[-1] for port in words.get_outputs())
        self._words: Callable[..., Any] = lambda **inputs: words.run(None, inputs)
        self._lines: Callable[..., Any] = lambda **inputs: lines.run(None, inputs)[0]
        if torch_device:
            from asr_textprep.diacritize.bilstm.training.on_device import OnDevice

            network = OnDevice(folder, torch_device)
            self._words, self._lines = network.words, network.lines

    def encode(self, forms: Sequence[tuple[bytes, bytes]]) -> Iterator[tuple[Any, Any]]:
        """Word and letter features, batch by batch, for (symbols, hints) sorted by length."""
        for length, same in groupby(forms, key=lambda form: len(form[0])):
            symbols, hints = (
                np.frombuffer(b"".join(part), np.uint8).reshape(-1, length).T
                for part in zip(*same, strict=True)
            )
            step = max(1, _BATCH_LETTERS // length)
            for i in range(0, symbols.shape[1], step):
                inputs = {"symbols": symbols[:, i : i + step], "hints": hints[:, i : i + step]}
                inputs = {name: ids.astype(np.int64, order="C") for name, ids in inputs.items()}
                rows = window_rows(inputs["symbols"], len(self._windows))
                inputs["windows"] = self._windows[rows].sum(0, np.int16)
                letters, words = self._words(**inputs)
                yield words, letters.transpose(1, 0, 2).reshape(-1, self.letter_width)

    def score(
        self, encoded: Encoded, ids: Indices, line_lengths: Sequence[int]
    ) -> Iterator[Scored]:
        """Scores for lines whose running tokens are the `ids` of encoded tokens."""
        windows = np.array(windows_of(line_lengths), np.int64).reshape(-1, 4)
        while len(windows):
            longest = int(windows[0, 0])
            batch, windows = np.split(windows, [_BATCH_TOKENS // longest])
            lengths, starts, kept_from, kept = batch.T
            steps = np.arange(longest)[:, None]
            live = steps < lengths
            lines = np.repeat(np.arange(len(batch)), kept)
            places = ranges(kept_from, kept)
            tokens = starts[lines] + places
            sizes = encoded.lengths[ids[tokens]]
            letter_rows = ranges(encoded.starts[ids[tokens]], sizes)
            inputs = {
                "words": encoded.words[ids[starts + steps * live]],
                "mask": live[:, :, None].astype(np.float32),
                "letters": encoded.letters[letter_rows],
                "rows": np.repeat(places * len(batch) + lines, sizes),
            }
            yield Scored(tokens, letter_rows, self._lines(**inputs))
