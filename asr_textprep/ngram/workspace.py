"""A limit on memory, and arrays in temporary files for whatever does not fit under it."""

import re
import weakref
from collections.abc import Iterator
from contextlib import ExitStack
from io import BytesIO
from math import ceil
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from asr_textprep.errors import TextprepError

BLOCK = 1 << 16
"""How many rows are handled at once: few enough to stay in the processor's cache."""

_MB = 1 << 20
_SIZE = re.compile(r"(\d+\.?\d*|\.\d+)\s*([KMGT])(?:I?B)?", re.IGNORECASE)
# In bytes: Python with its libraries, and the least that work on blocks takes beside them.
_INTERPRETER, _LEAST_SPARE = 64 * _MB, 32 * _MB
# The most bytes of a table that are held at once. More would save little time.
_WINDOW = 1 << 29


def slices(start: int, stop: int, size: int | None = None) -> Iterator[slice]:
    """From `start` to `stop` in steps of `size`, or of a block."""
    size = size or BLOCK
    return (slice(at, min(at + size, stop)) for at in range(start, stop, size))


class Column:
    """A one-dimensional array in a file, which is closed when the column is dropped."""

    def __init__(self, file: Any, dtype: DTypeLike, folder: Path) -> None:
        self._file, self._folder, self._length = file, folder, 0
        self.dtype = np.dtype(dtype)
        self.close = weakref.finalize(self, file.close)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, rows: slice | NDArray[np.integer]) -> NDArray[Any]:
        """A copy of a slice, or of the `rows` in an ascending array."""
        if isinstance(rows, slice):
            start, stop, _ = rows.indices(self._length)
            values = np.empty(stop - start, self.dtype)
            self._file.seek(start * self.dtype.itemsize)
            done = 0
            while done < values.nbytes:
                done += self._file.readinto(values.view(np.uint8)[done:])
            return values
        values, done = np.empty(len(rows), self.dtype), 0
        while done < len(rows):
            near = rows[done : rows.searchsorted(rows[done] + BLOCK)]
            values[done : done + len(near)] = self[near[0] : near[-1] + 1][near - near[0]]
            done += len(near)
        return values

    def write(self, start: int, values: NDArray[Any]) -> None:
        data = np.ascontiguousarray(values, self.dtype).view(np.uint8)
        try:
            self._file.seek(int(start) * self.dtype.itemsize)
            while len(data):
                data = data[self._file.write(data) :]
        except OSError as error:
            raise _no_room(self._folder, error) from None
        self._length = max(self._length, int(start) + len(values))

    def append(self, values: NDArray[Any]) -> None:
        self.write(self._length, values)

    def blocks(self) -> Iterator[NDArray[Any]]:
        return (self[rows] for rows in slices(0, self._length))


def _no_room(folder: Path, error: OSError) -> TextprepError:
    return TextprepError(
        f"cannot write temporary files in {folder}: {error.strerror}. A 4-gram needs up to 100 "
        "bytes there for each word of text. Make room, or choose a folder on another disk."
    )


def _bytes_in(size: str | int) -> int:
    if isinstance(size, int):
        return size
    if match := _SIZE.fullmatch(size.strip()):
        return int(float(match[1]) * (1 << 10 * " KMGT".index(match[2].upper())))
    raise TextprepError(f"--memory is '{size}'. Give a size with its unit, such as 2G or 500M.")


class Workspace(ExitStack):
    """At most `memory`, such as "2G" or a number of bytes, and temporary files in `folder`.

    The defaults are half of the free memory and the system's temporary folder. What a calling
    program holds already does not count. The files have no names, so not even a kill leaves any.
    """

    def __init__(self, memory: str | int | None = None, folder: Path | None = None) -> None:
        import psutil

        super().__init__()
        self.folder, self._process = folder or Path(gettempdir()), psutil.Process()
        self.limit = psutil.virtual_memory().available // 2 if memory is None else _bytes_in(memory)
        self._not_ours = max(0, self._process.memory_info().rss - _INTERPRETER)
        self.require(0, "even a small text")

    @property
    def spare(self) -> int:
        """The bytes that are left under the limit."""
        return int(self.limit + self._not_ours - self._process.memory_info().rss)

    def require(self, size: int, what: str, other_remedy: str = "") -> None:
        """Refuse unless `size` more bytes fit."""
        if (lacking := size + _LEAST_SPARE - self.spare) > 0:
            raise TextprepError(
                f"{what} needs about {ceil((self.limit + lacking) / _MB)}M of memory, and the "
                f"limit is {self.limit // _MB}M. Raise --memory{other_remedy}."
            )

    def column(self, dtype: DTypeLike) -> Column:
        """A new, empty column, which lasts until the ``with`` block ends at the latest."""
        try:
            file = TemporaryFile(buffering=0, dir=self.folder)  # noqa: SIM115
        except OSError as error:
            raise _no_room(self.folder, error) from None
        column = Column(file, dtype, self.folder)
        self.callback(column.close)
        return column

    def _windows(self, length: int, dtype: DTypeLike) -> Iterator[slice]:
        size = min(max(self.spare // 2, _LEAST_SPARE // 2), _WINDOW)
        return slices(0, length, size // np.dtype(dtype).itemsize)

    def take(self, table: Column, indices: Column) -> Column:
        """``table[indices]``, in one pass for each part of the table that fits in memory."""
        taken = self.column(table.dtype)
        for window in self._windows(len(table), table.dtype):
            values = table[window]
            for rows in slices(0, len(indices)):
                own = indices[rows] - window.start
                found = values.take(own, mode="clip")
                if window.start:
                    found = np.where(own < 0, taken[rows], found)
                taken.write(rows.start, found)
            del values
        return taken

    def bincount(self, indices: Column, length: int) -> Column:
        """How often each number below `length` is among `indices`, likewise in passes."""
        counts = self.column(np.int32)
        for window in self._windows(length, np.int32):
            # The two ends collect what lies outside the window.
            tally = np.zeros(window.stop - window.start + 2, np.int32)
            for block in indices.blocks():
                np.add.at(tally, (block - (window.start - 1)).clip(0, len(tally) - 1), np.int32(1))
            counts.append(tally[1:-1])
            del tally
        return counts


class InMemory(Workspace):
    """A workspace with no limit and no files, for a model that is wanted in memory."""

    spare = 1 << 60

    def __init__(self) -> None:
        ExitStack.__init__(self)

    def column(self, dtype: DTypeLike) -> Column:
        return Column(BytesIO(), dtype, Path())
