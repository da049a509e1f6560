"""Runs the exported network: each distinct word is encoded once, then lines are scored."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from asr_textprep.corpus.folders import open_model
from asr_textprep.diacritize.bilstm.folder import LINE_GRAPH, WINDOWS, WORD_GRAPH
from asr_textprep.diacritize.bilstm.symbols import window_rows
from asr_textprep.models.kinds import DIACRITIZER
from asr_textprep.ngram.ragged import ranges

# A longer line is read in overlapping windows, so that memory stays flat.
_WINDOW = 128
_OVERLAP = 16
_BATCH_TOKENS = 2304
_BATCH_LETTERS, _SCORED_LETTERS = 2048, 16_384

Indices = NDArray[np.int64]


class Encoded(NamedTuple):
    """Distinct tokens after the letter LSTM. Token i owns `lengths[i]` letters from `starts[i]`."""

    words: NDArray[np.uint8]
    letters: NDArray[np.uint8]
    starts: Indices
    lengths: Indices
    texts: Sequence[str] = ()
    """Each token as it was typed."""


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


def open_graph(path: Path) -> Any:
    """A graph on one thread: parallel work uses processes."""
    import onnxruntime  # here, so that `backmap` does not wait for it

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # shapes seldom repeat
    return onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])


class Scorer(Protocol):
    """A network as `Bilstm` uses it: features for distinct tokens, then scores in context."""

    word_width: int
    letter_width: int

    def encode(self, forms: Sequence[tuple[bytes, bytes]]) -> Iterator[tuple[Any, Any]]:
        """Rows of bytes for words and for their letters, batch by batch.

        `forms` are each token's symbols and hints, shortest first.
        """

    def score(
        self, encoded: Encoded, ids: Indices, line_lengths: Sequence[int]
    ) -> Iterator[Scored]:
        """The scores of lines whose running tokens are these `ids` of `encoded`, in any order."""


class Graphs(Protocol):
    """Computes what the two graphs of a model folder do, from their named inputs."""

    def words(self, symbols: Any, hints: Any, windows: Any) -> Sequence[Any]: ...

    def lines(self, words: Any, mask: Any, letters: Any, rows: Any) -> Any: ...


class _OnnxGraphs:
    def __init__(self, folder: Path) -> None:
        self._words, self._lines = (open_graph(folder / name) for name in (WORD_GRAPH, LINE_GRAPH))
        self.widths = [port.shape[-1] for port in self._words.get_outputs()]

    def words(self, symbols: Any, hints: Any, windows: Any) -> Any:
        return self._words.run(None, {"symbols": symbols, "hints": hints, "windows": windows})

    def lines(self, words: Any, mask: Any, letters: Any, rows: Any) -> Any:
        inputs = {"words": words, "mask": mask, "letters": letters, "rows": rows}
        return self._lines.run(None, inputs)[0]


class Runtime:
    """The `Scorer` for a model folder. ONNX Runtime runs its graphs, unless `graphs` does."""

    def __init__(self, folder: Path, graphs: Graphs | None = None) -> None:
        open_model(folder, DIACRITIZER, (WORD_GRAPH, LINE_GRAPH, WINDOWS))
        self._windows = np.load(folder / WINDOWS)
        own = _OnnxGraphs(folder)
        self.letter_width, self.word_width = own.widths
        self._graphs = graphs or own

    def encode(self, forms: Sequence[tuple[bytes, bytes]]) -> Iterator[tuple[Any, Any]]:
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
                inputs["windows"] = self._windows.take(rows, 0).sum(0, np.int16)
                letters, words = self._graphs.words(**inputs)
                yield words, letters.transpose(1, 0, 2).reshape(-1, self.letter_width)

    def score(
        self, encoded: Encoded, ids: Indices, line_lengths: Sequence[int]
    ) -> Iterator[Scored]:
        windows = np.array(windows_of(line_lengths), np.int64).reshape(-1, 4)
        letters_before = np.append(0, encoded.lengths[ids].cumsum())
        while len(windows):
            longest = int(windows[0, 0])
            lengths, starts = windows[: _BATCH_TOKENS // longest, :2].T
            letters = (letters_before[starts + lengths] - letters_before[starts]).cumsum()
            batch, windows = np.split(windows, [max(1, letters.searchsorted(_SCORED_LETTERS))])
            lengths, starts, kept_from, kept = batch.T
            steps = np.arange(longest)[:, None]
            live = steps < lengths
            lines = np.repeat(np.arange(len(batch)), kept)
            places = ranges(kept_from, kept)
            tokens = starts[lines] + places
            sizes = encoded.lengths[ids[tokens]]
            letter_rows = ranges(encoded.starts[ids[tokens]], sizes)
            inputs = {
                "words": encoded.words.take(ids[starts + steps * live], 0),
                "mask": live[:, :, None].astype(np.float32),
                "letters": encoded.letters.take(letter_rows, 0),
                "rows": np.repeat(places * len(batch) + lines, sizes),
            }
            yield Scored(tokens, letter_rows, self._graphs.lines(**inputs))
