"""Corpus files as a stream of records."""

import hashlib
import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any, get_args

from asr_textprep.corpus.files import (
    DAMAGED_ARCHIVE,
    STANDARD_STREAM,
    PathLike,
    plain_name,
    with_compression,
)
from asr_textprep.corpus.formats import READERS, Format, format_of
from asr_textprep.corpus.formats.record import Record, Source
from asr_textprep.corpus.tags import Tags, checked_tags
from asr_textprep.errors import TextprepError, check_choice
from asr_textprep.script.buckwalter import Variant, from_buckwalter, to_buckwalter

# Called with the name of a task and the share of it that is done, if that is known.
Progress = Callable[[str, float | None], None]

_CHUNK_CHARACTERS = 100_000
# NUL is valid UTF-8, but in text it means UTF-16. The others stand for undecodable bytes.
_UNDECODED = re.compile("[\0\udc80-\udcff]")
_TOKEN = re.compile(r"\S+")


def no_progress(task: str, done: float | None) -> None:
    """The `Progress` that shows nothing."""


class _Metered(io.RawIOBase):
    """Counts and hashes the bytes that are read, so that a pipe has a checksum too."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream: Any = stream
        self.bytes = 0
        self.hash = hashlib.sha256()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._stream.readinto1(buffer)
        self.bytes += count
        self.hash.update(buffer[:count])
        return count


class Corpus:
    """A text file, or ``-`` for standard input, and how to read it.

    Without `format`, it follows from the file's name. `column` names the text in JSON Lines, CSV
    and TSV. With `buckwalter`, which is True or a variant's name, text other than `tags` is turned
    into Arabic script on the way in and back on the way out.
    """

    def __init__(
        self,
        path: PathLike,
        *,
        format: Format | None = None,
        encoding: str = "utf-8",
        column: str | None = None,
        buckwalter: bool | Variant = False,
        tags: Iterable[str] = (),
    ) -> None:
        self.path = Path(path)
        self._stdin = str(path) == STANDARD_STREAM
        self.name = "stdin" if self._stdin else str(path)
        self._format_given = format is not None
        self.format = format or format_of(plain_name(self.path))
        self.encoding = encoding
        self.column = column
        self.buckwalter: Variant | None = "classic" if buckwalter is True else buckwalter or None
        check_choice("Buckwalter variant", self.buckwalter or "classic", get_args(Variant))
        self.tags = checked_tags(tags)
        self._tags = Tags(self.tags)
        self._read: _Metered | None = None
        check_choice("format", self.format, get_args(Format))
        try:
            "a".encode(encoding)
        except LookupError:
            raise TextprepError(
                f"unknown encoding '{encoding}'. Try utf-8, utf-16 or windows-1256."
            ) from None
        if self.path.is_dir():
            raise TextprepError(
                f"{path} is a folder. Name the text file, such as {self.path}/text."
            )
        if not self._stdin and not self.path.exists():
            raise TextprepError(f"{path}: no such file. Check the path.")

    @classmethod
    def of(cls, source: "Corpus | PathLike") -> "Corpus":
        return source if isinstance(source, Corpus) else cls(source)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line's number and text."""
        remedy = "Convert it to UTF-8, or give --encoding windows-1256, utf-16 or utf-16-le."
        with nullcontext(sys.stdin.buffer) if self._stdin else self.path.open("rb") as raw:
            self._read = _Metered(raw)
            stream = with_compression(io.BufferedReader(self._read), self.name, "rb")
            text = io.TextIOWrapper(stream, self.encoding, errors="surrogateescape")
            try:
                for number, line in enumerate(text, 1):
                    if bad := _UNDECODED.search(line):
                        cause = f"not {self.encoding} text"
                        if bad[0] == "\0":
                            cause = "holds a NUL byte, so it is damaged or in another encoding"
                        raise TextprepError(f"{self.name}:{number}: {cause}. {remedy}")
                    # Joined files have a byte order mark at the start of each part.
                    yield number, line.removesuffix("\n").removeprefix("\ufeff")
            except UnicodeError:
                raise TextprepError(f"{self.name}: not {self.encoding} text. {remedy}") from None
            except DAMAGED_ARCHIVE as error:
                raise TextprepError(
                    f"{self.name} cannot be read: {error}. Check that the file is whole."
                ) from None

    def records(self) -> Iterator[Record]:
        """Every record, with the markup between them: comments, headers, rows without text."""
        source = Source(self.name, self.column, self._format_given, self._tags)
        for record in READERS[self.format](self.lines(), source):
            if self.buckwalter:
                record.text = _TOKEN.sub(self._in_arabic, record.text)
            yield record

    def _in_arabic(self, token: re.Match[str]) -> str:
        assert self.buckwalter
        return token[0] if token[0] in self._tags else from_buckwalter(token[0], self.buckwalter)

    def __iter__(self) -> Iterator[Record]:
        return (record for record in self.records() if not record.is_markup)

    def chunks(self, *, markup: bool = False) -> Iterator[list[Record]]:
        """The records in runs large enough to batch. Someone typing gets each line answered."""
        limit = 0 if self._stdin and sys.stdin.isatty() else _CHUNK_CHARACTERS
        chunk: list[Record] = []
        size = 0
        for record in self.records() if markup else self:
            chunk.append(record)
            size += len(record.text) + 10
            if size > limit:
                yield chunk
                chunk, size = [], 0
        if chunk:
            yield chunk

    def spell(self, text: str) -> str:
        """Arabic `text` in the script that this corpus uses."""
        return to_buckwalter(text, self.buckwalter) if self.buckwalter else text

    @property
    def share_read(self) -> float | None:
        size = self.path.stat().st_size if not self._stdin and self.path.is_file() else 0
        return self._read.bytes / size if self._read and size else None

    def describe(self) -> dict[str, Any]:
        """For a manifest: how the file was read, and its checksum once it has been."""
        return {
            "path": self.name,
            "format": self.format,
            "encoding": self.encoding,
            "column": self.column,
            "buckwalter": self.buckwalter,
            "bytes": self._read and self._read.bytes,
            "sha256": self._read and self._read.hash.hexdigest(),
        }
