"""Files packed with gzip, bzip2 or xz."""

import bz2
import io
import lzma
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, cast

from isal import igzip, isal_zlib

COMPRESSED = (".gz", ".bz2", ".xz")
DAMAGED_ARCHIVE = (EOFError, OSError, lzma.LZMAError, isal_zlib.error)


class _EveryStream(io.RawIOBase):
    """All the streams of a file in a row.

    `bz2.open` and `lzma.open` stop without a word at padding, or at a later stream that is damaged.
    """

    def __init__(self, raw: IO[bytes], start: Callable[[], Any]) -> None:
        self._raw: Any = raw
        self._start, self._stream = start, start()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = b""
        while not data:
            if self._stream.eof:
                packed = self._stream.unused_data.lstrip(b"\0")
                while not packed:
                    if not (packed := self._raw.read1()):
                        return 0
                    packed = packed.lstrip(b"\0")
                self._stream = self._start()
            elif not self._stream.needs_input:
                packed = b""
            elif not (packed := self._raw.read1()):
                raise EOFError("it ends in the middle of a compressed stream")
            data = self._stream.decompress(packed, len(buffer))
        buffer[: len(data)] = data
        return len(data)


def plain_name(path: Path) -> str:
    """The file's name without the suffix of its compression."""
    return path.stem if path.suffix.lower() in COMPRESSED else path.name


def with_compression(raw: IO[bytes], name: str, mode: str) -> IO[bytes]:
    """`raw`, wrapped in the compression that the file's name asks for."""
    suffix = Path(name).suffix.lower()
    if suffix not in COMPRESSED:
        return raw
    if suffix == ".gz":  # no name or time in the header, so that reruns give the same bytes
        return cast(IO[bytes], igzip.IGzipFile("", mode, compresslevel=1, fileobj=raw, mtime=0))
    if mode == "rb":
        start = bz2.BZ2Decompressor if suffix == ".bz2" else lzma.LZMADecompressor
        return io.BufferedReader(_EveryStream(raw, start))
    return cast(IO[bytes], bz2.open(raw, mode) if suffix == ".bz2" else lzma.open(raw, mode))
