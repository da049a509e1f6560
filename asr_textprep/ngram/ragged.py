"""Rows of different lengths, held end to end in one array."""

import numpy as np
from numpy.typing import NDArray


def ranges(starts: NDArray[np.int64], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """``range(start, start + length)`` for each pair, joined."""
    ends = lengths.cumsum()
    values: NDArray[np.int64] = np.repeat(starts - ends + lengths, lengths)
    values += np.arange(len(values))
    return values
