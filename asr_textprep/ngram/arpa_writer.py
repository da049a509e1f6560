"""Writing ARPA files.

Python would take a microsecond for each of tens of millions of lines. So a line is a row of
numbered pieces of text, padded to whole 8-byte cells, which numpy gathers.
"""

from array import array
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO

import numpy as np
from numpy.typing import NDArray

from asr_textprep.ngram.model import NEVER, Indices, NgramModel
from asr_textprep.ngram.ragged import ranges
from asr_textprep.ngram.stored import StoredModel
from asr_textprep.ngram.workspace import slices

_ROWS = 8192
_CELL = 8
_PADDING = b"\xff"  # never part of UTF-8
_WHOLES = 100
# The pieces, in order: three digits; a number up to its third decimal, after a newline and then
# after a tab; a word after a space.
_LOG_PROBS, _BACKOFFS, _WORDS = (1000 + i * 2 * _WHOLES * 1000 for i in range(3))


class _Pieces:
    """The UTF-8 of every piece that a line can have."""

    def __init__(self, words: list[str]) -> None:
        digits = np.array([f"{i:03}" for i in range(1000)], "S")
        wholes = [f"{s}{sign}{i}." for s in "\n\t" for sign in ("", "-") for i in range(_WHOLES)]
        numbers = np.strings.add(np.array(wholes, "S")[:, None], digits).ravel()
        short = np.concatenate([digits, numbers], dtype=f"S{_CELL}").tobytes()
        cells, starts = bytearray(short.replace(b"\0", _PADDING)), array("q", range(_WORDS + 1))
        for word in words:
            cells += f" {word}".encode()
            cells += _PADDING * (-len(cells) % _CELL)
            starts.append(len(cells) // _CELL)
        self._cells, self._starts = np.frombuffer(cells, np.uint64), np.frombuffer(starts, np.int64)

    def text(self, lines: Indices) -> bytes:
        """The text of rows of pieces, whose third is the first word."""
        starts = self._starts.take(pieces := lines.ravel())
        sizes = self._starts[1:].take(pieces) - starts
        cells = self._cells.take(ranges(starts, sizes))
        cells.view(np.uint8)[sizes.cumsum()[1 :: lines.shape[1]] * _CELL] = ord("\t")
        return cells.tobytes().translate(None, _PADDING)


def _number(values: NDArray[np.float32], first_piece: int) -> list[Indices]:
    """The two pieces that spell each value to six decimals."""
    millionths = np.rint(np.minimum(np.abs(values), -NEVER) * np.float64(1e6)).astype(np.int64)
    high = millionths // 1000
    return [first_piece + (values < 0) * (_WHOLES * 1000) + high, millionths - high * 1000]


def _lines(model: NgramModel | StoredModel, pieces: _Pieces, order: int, rows: slice) -> bytes:
    words: list[Indices] = []
    keys, size = model.keys[rows], len(model.words)
    for place in reversed(range(order)):
        contexts = keys // size
        words.insert(0, keys - contexts * size + _WORDS)
        keys = model.keys[contexts] if place > 1 else contexts - 1  # token t is node t + 1
    backoffs = _number(model.backoffs[rows], _BACKOFFS) if order < model.order else []
    columns = [*_number(model.log_probs[rows], _LOG_PROBS), *words, *backoffs]
    return pieces.text(np.stack(columns, 1))


def _blocks(model: NgramModel | StoredModel) -> Iterator[bytes]:
    counts = "".join(f"ngram {n}={count}\n" for n, count in enumerate(model.counts, 1))
    yield f"\\data\\\n{counts}".encode()
    pieces = _Pieces(model.words)
    for order in range(1, model.order + 1):
        yield f"\n\\{order}-grams:".encode()
        for rows in slices(model.bounds[order - 1], model.bounds[order], _ROWS):
            yield _lines(model, pieces, order, rows)
        yield b"\n"
    yield b"\n\\end\\\n"


def write_arpa(model: NgramModel | StoredModel, stream: IO[bytes]) -> None:
    """Write `model` as ARPA text. A block is compressed and written while the next is made."""
    with ThreadPoolExecutor(1) as writer:
        writing = writer.submit(int)
        for block in _blocks(model):
            writing.result()
            writing = writer.submit(stream.write, block)
        writing.result()
