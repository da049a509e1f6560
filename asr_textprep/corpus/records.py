"""Corpus files as a stream of records: the text of each line, and what stands around it."""

import hashlib
import io
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple, get_args

from asr_textprep.corpus.files import (
    DAMAGED_ARCHIVE,
    STANDARD_STREAM,
    PathLike,
    plain_name,
    with_compression,
)
from asr_textprep.corpus.tags import TAG
from asr_textprep.errors import TextprepError, check_choice
from asr_textprep.script.buckwalter import from_buckwalter, to_buckwalter
from asr_textprep.script.words import WORD

Format = Literal["text", "kaldi"]
# Called with the name of a task and the share of it that is done, if that is known.
Progress = Callable[[str, float | None], None]

_CHUNK_CHARACTERS = 100_000
_KALDI_NAME = re.compile(r"(.*\.)?text|text\.(normalized|vowelized|d2)")
_KALDI_ID = re.compile(r"\s*(\S*)(\s?)")
# NUL is valid UTF-8, but in text it means UTF-16. The others stand for undecodable bytes.
_UNDECODED = re.compile("[\0\udc80-\udcff]")
_TOKEN = re.compile(r"\S+")


def no_progress(task: str, done: float | None) -> None:
    """The `Progress` that shows nothing."""


class Record(NamedTuple):
    """One utterance. `head` is what precedes the text: in Kaldi's format, the id and a space."""

    line: int
    head: str
    text: str

    @property
    def id(self) -> str:
        return self.head.strip()

    def with_text(self, text: str) -> str:
        """The line, with `text` in place of its own."""
        return self.head + text if text or not self.text else self.head.rstrip()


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

    Without `format`, the names ``text``, ``*.text``, ``text.normalized``, ``text.vowelized`` and
    ``text.d2`` are Kaldi's and all others are plain. With `buckwalter`, text is turned into
    Arabic script on the way in and back on the way out.
    """

    def __init__(
        self,
        path: PathLike,
        *,
        format: Format | None = None,
        encoding: str = "utf-8",
        buckwalter: bool = False,
    ) -> None:
        self.path = Path(path)
        self._stdin = str(path) == STANDARD_STREAM
        self.name = "stdin" if self._stdin else str(path)
        self._format_given = format is not None
        self.format = format or (
            "kaldi" if _KALDI_NAME.fullmatch(plain_name(self.path)) else "text"
        )
        self.encoding = encoding
        self.buckwalter = buckwalter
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

    def __iter__(self) -> Iterator[Record]:
        for number, line in self.lines():
            head = ""
            if self.format == "kaldi" and (match := _KALDI_ID.match(line)):
                # Kaldi takes only a space or a tab after the id.
                head = match[1] + (match[2] if match[2] in "\t" else " ")
                line = line[match.end() :]
                if not self._format_given and WORD.fullmatch(match[1]):
                    raise TextprepError(
                        f"{self.name}:{number}: starts with the word {match[1]}, not an utterance "
                        "id. Use --format text if the file has no ids, or else --format kaldi."
                    )
            if self.buckwalter:
                line = _TOKEN.sub(
                    lambda m: m[0] if TAG.fullmatch(m[0]) else from_buckwalter(m[0]), line
                )
            yield Record(number, head, line)

    def chunks(self) -> Iterator[list[Record]]:
        """The records in runs large enough to batch. Someone typing gets each line answered."""
        limit = 0 if self._stdin and sys.stdin.isatty() else _CHUNK_CHARACTERS
        chunk: list[Record] = []
        size = 0
        for record in self:
            chunk.append(record)
            size += len(record.text) + 10
            if size > limit:
                yield chunk
                chunk, size = [], 0
        if chunk:
            yield chunk

    def spell(self, text: str) -> str:
        """Arabic `text` in the script that this corpus uses."""
        return to_buckwalter(text) if self.buckwalter else text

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
            "buckwalter": self.buckwalter,
            "bytes": self._read and self._read.bytes,
            "sha256": self._read and self._read.hash.hexdigest(),
        }
