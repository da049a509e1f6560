"""Rows of different lengths, held end to end in one array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def ranges(starts: NDArray[np.int64], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """``range(start, start + length)`` for each pair, joined."""
    ends = lengths.cumsum()
    values: NDArray[np.int64] = np.repeat(starts - ends + lengths, lengths)
    values += np.arange(len(values))
    return values


class Rows:
    """An array that grows at its end. Its `room` takes no memory until it is used."""

    def __init__(self, width: int, dtype: type, room: int = 0) -> None:
        self.array: NDArray[Any] = np.empty((room, width), dtype)
        self.count = 0

    def extend(self, rows: NDArray[Any]) -> None:
        end = self.count + len(rows)
        if end > len(self.array):
            grown = np.empty((2 * end, self.array.shape[1]), self.array.dtype)
            grown[: self.count] = self.array[: self.count]
            self.array = grown
        self.array[self.count : end] = rows
        self.count = end
