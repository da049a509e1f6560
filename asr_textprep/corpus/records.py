"""Corpus files as a stream of records."""

import hashlib
import io
import os
import select
import shutil
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from copy import copy
from functools import cached_property
from itertools import chain, filterfalse
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Any, get_args

from asr_textprep.corpus.compression import DAMAGED_ARCHIVE, plain_name, with_compression
from asr_textprep.corpus.decoding import (
    LONGEST_LINE,
    LONGEST_WORD,
    check_length,
    detect_encoding,
    line_blocks,
)
from asr_textprep.corpus.files import STANDARD_STREAM, PathLike, is_same_file, resolved, sha256
from asr_textprep.corpus.formats import READERS, Format
from asr_textprep.corpus.formats.detection import (
    are_numbered_sentences,
    detect_format,
    may_start_with_ids,
)
from asr_textprep.corpus.formats.record import SAMPLE_LINES, Record, Source
from asr_textprep.corpus.mojibake import may_be_garbled, mojibake_in
from asr_textprep.corpus.tags import Tags, checked_tags
from asr_textprep.errors import TextprepError, check_choice, require_extra
from asr_textprep.script.buckwalter import Variant, from_buckwalter, to_buckwalter

if TYPE_CHECKING:
    from asr_textprep.corpus.formats.parquet import ParquetTable

# Called with the name of a task and the share of it that is done, if that is known.
Progress = Callable[[str, float | None], None]

_CHUNK_CHARACTERS = 100_000
# A writer that has just sent this many bytes is likely to send more within so many seconds.
_BULK, _PATIENCE = 4096, 0.05
# The text of a Kaldi data directory, and that of an LJSpeech folder.
_IN_A_FOLDER = ("text", "metadata.csv")
# Parquet's mark, and the first byte of a page or of an empty file's footer.
_PARQUET = b"PAR1\x15"


class _NotLinesError(TextprepError):
    """Lines were asked of a Parquet file."""


def no_progress(task: str, done: float | None) -> None:
    """The `Progress` that shows nothing."""


class _Metered(io.RawIOBase):
    """Counts and hashes the bytes that are read, so that a pipe has a checksum too."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream: Any = stream
        self.bytes = self._latest = 0
        self.hash = hashlib.sha256()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._stream.readinto1(buffer)
        self.bytes += count
        self._latest = count
        self.hash.update(buffer[:count])
        return count

    def would_wait(self, *, patient: bool = False) -> bool:
        """Whether a pipe has nothing more for now. Windows cannot tell."""
        patience = _PATIENCE * (patient or self._latest >= _BULK)
        return os.name == "nt" or not select.select([self._stream], [], [], patience)[0]


class Corpus:
    """A text file, ``-`` for standard input, or a Kaldi or LJSpeech folder, and how to read it.

    Without `format`, it follows from the file's name and first lines. Without `encoding`, a file's
    is detected and a pipe's is UTF-8. `column` and `id_column` name the text and the id in a
    manifest or table. With `buckwalter`, which is True or a variant's name, text other than `tags`
    is turned into Arabic script on the way in and back on the way out.
    """

    def __init__(
        self,
        path: PathLike,
        *,
        format: Format | None = None,
        encoding: str | None = None,
        column: str | None = None,
        id_column: str | None = None,
        buckwalter: bool | Variant = False,
        tags: Iterable[str] = (),
    ) -> None:
        self._stdin = str(path) == STANDARD_STREAM
        self.is_folder = not self._stdin and Path(path).is_dir()
        if self.is_folder:
            inside = [Path(path, name) for name in _IN_A_FOLDER if Path(path, name).is_file()]
            if not inside:
                raise TextprepError(
                    f"{path} is a folder without {' or '.join(_IN_A_FOLDER)}. Name the file."
                )
            path = inside[0]
        self.path = Path(path)
        self.is_file = not self._stdin and self.path.is_file()
        self.name = "stdin" if self._stdin else str(path)
        self._given_format = format
        self.encoding, self._is_encoding_given = encoding, bool(encoding)
        self.column, self.id_column = column, id_column
        self.buckwalter: Variant | None = "classic" if buckwalter is True else buckwalter or None
        check_choice("Buckwalter variant", self.buckwalter or "classic", get_args(Variant))
        self.tags = checked_tags(tags)
        self._tags = Tags(self.tags)
        self._read: _Metered | None = None
        self._line = self._block_end = 0
        self._sample: list[str] | None = None
        # A pipe cannot be read again, so its blocks wait here once the sample has been taken.
        self._unread: Iterator[list[str]] | None = None
        self._parquet: Path | IO[bytes] | None = None
        check_choice("format", format or "text", get_args(Format))
        try:
            "a".encode(encoding or "utf-8")
        except LookupError:
            raise TextprepError(
                f"unknown encoding '{encoding}'. Try utf-8, utf-16 or windows-1256."
            ) from None
        if not self._stdin and not resolved(path).exists() and not self.path.exists():
            raise TextprepError(f"{path}: no such file. Check the path.")

    def __getstate__(self) -> dict[str, Any]:
        """A word list takes its file along to a worker, and an open stream cannot go."""
        return self.__dict__ | {"_read": None, "_unread": None}

    @classmethod
    def of(cls, source: "Corpus | PathLike") -> "Corpus":
        return source if isinstance(source, Corpus) else cls(source)

    @contextmanager
    def _opened(self) -> Iterator[IO[bytes]]:
        with nullcontext(sys.stdin.buffer) if self._stdin else self.path.open("rb") as raw:
            self._read = _Metered(raw)
            try:
                yield with_compression(io.BufferedReader(self._read), self.name, "rb")
            except DAMAGED_ARCHIVE as error:
                raise TextprepError(
                    f"{self.name} cannot be read: {error}. Check that the file is whole."
                ) from None

    def _blocks(self) -> Generator[list[str], None, None]:
        if self.is_file and not self.encoding:
            with self._opened() as stream:
                self._check_not_parquet(stream)
                self.encoding = detect_encoding(stream)
        with self._opened() as stream:
            self._check_not_parquet(stream)
            yield from line_blocks(stream, self.name, self.encoding or "utf-8")

    def _check_not_parquet(self, stream: Any) -> None:
        """Parquet is read from its end, so one that is piped or packed is copied to disk."""
        if not stream.peek(len(_PARQUET)).startswith(_PARQUET):
            return
        if self.is_file and plain_name(self.path) == self.path.name:
            self._parquet = self.path
        else:
            self._parquet = TemporaryFile()  # noqa: SIM115 (it lasts as long as the corpus)
            shutil.copyfileobj(stream, self._parquet)
        raise _NotLinesError(f"{self.name} is Parquet. Give a text file here, or check --format.")

    @cached_property
    def table(self) -> "ParquetTable | None":
        """The file's columns and rows, if it is Parquet."""
        if self._given_format not in (None, "parquet"):
            return None
        self.sample()
        if self._parquet is None:
            if self._given_format:
                raise TextprepError(f"{self.name} is not Parquet. Check the file and --format.")
            return None
        require_extra("parquet", "pyarrow")
        from asr_textprep.corpus.formats.parquet import ParquetTable

        return ParquetTable(self.name, self._parquet)

    def _first_blocks(self) -> Generator[list[str], None, None]:
        try:
            yield from self._blocks()
        except _NotLinesError:
            if self._given_format not in (None, "parquet"):
                raise

    def sample(self, *, prompt: bool = False) -> list[str]:
        """The first lines. With `prompt`, only those that a pipe has for now, and at least one."""
        if self._sample is None:
            earlier, blocks = self._read, self._first_blocks()
            lines: list[str] = []
            for block in blocks:
                lines += block
                if len(lines) >= SAMPLE_LINES or sum(map(len, lines)) > LONGEST_LINE:
                    break
                if prompt and lines and not self.is_file and self._would_wait(patient=True):
                    break
            if self.is_file:
                blocks.close()
                self._read = earlier
            else:
                self._unread = chain([lines], blocks)
            self._sample = lines[:SAMPLE_LINES]
        return self._sample

    @cached_property
    def format(self) -> Format:
        """The format that was given, or else that of the file's name and first lines."""
        if self.table:
            return "parquet"
        if self._given_format:
            return self._given_format
        found = detect_format(plain_name(self.path), self.sample(), self.column)
        if found == "text" and are_numbered_sentences(self.sample()):
            raise TextprepError(
                f"{self.name}: each line starts with a serial number. Use --format kaldi if those "
                "are utterance ids, or --format text if they are spoken."
            )
        return found

    @property
    def may_have_ids(self) -> bool:
        """Whether it was taken for plain text, though its lines may start with ids."""
        is_guess = self.format == "text" and not self._given_format
        return is_guess and may_start_with_ids(self.sample())

    def with_column(self, column: str) -> "Corpus":
        """The same manifest or table with another column as its text. It must be a regular file."""
        if not self.is_file:
            raise TextprepError(f"{self.name} cannot be read twice. Give a regular file.")
        other = copy(self)
        other.column = column
        return other

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line's number and text."""
        return self._numbered(self._remaining_blocks())

    def count_lines(self) -> int:
        """Or, in Parquet, rows."""
        return self.table.rows if self.table else sum(1 for _ in self.lines())

    def _remaining_blocks(self) -> Iterator[list[str]]:
        blocks, self._unread = self._unread or self._blocks(), None
        return blocks

    def _numbered(self, blocks: Iterator[list[str]]) -> Iterator[tuple[int, str]]:
        return enumerate(chain.from_iterable(blocks), 1) if self.is_file else self._followed(blocks)

    def _followed(self, blocks: Iterator[list[str]]) -> Iterator[tuple[int, str]]:
        """A pipe's lines, noting when all that it has brought are used up."""
        done = 0
        for lines in blocks:
            self._block_end = done + len(lines)
            for self._line, line in enumerate(lines, done + 1):
                yield self._line, line
            done += len(lines)

    def records(self, *, needs_ids: bool = True, needs_seconds: bool = False) -> Iterator[Record]:
        """Every record, with the markup between them: comments, headers, blank rows.

        With `needs_ids`, a row without an id is refused if the file has a column of them. With
        `needs_seconds`, a manifest's or table's durations are read too.
        """
        is_given = bool(self._given_format)
        source = Source(
            self.name,
            self.column,
            is_given,
            self._tags,
            self.id_column,
            self.sample(),
            needs_ids,
            needs_seconds,
        )
        # Records are searched once a block has a sign of garbling, which JSON's escapes can hide.
        is_suspect = self.format in ("jsonl", "parquet")

        def watched(block: list[str]) -> list[str]:
            nonlocal is_suspect
            is_suspect = is_suspect or may_be_garbled("\n".join(block))
            return block

        lines = self._numbered(map(watched, self._remaining_blocks()))
        records = self.table.records(source) if self.table else READERS[self.format](lines, source)
        for record in records:
            if is_suspect and not self._is_encoding_given and (garbled := mojibake_in(record.text)):
                raise source.refusal(
                    record.line, f"{garbled} To read it as it stands, give --encoding."
                )
            if self.buckwalter:
                record.text = self._in_arabic(record.text, self.buckwalter)
            if len(record.text) > LONGEST_WORD:
                check_length(record.text, f"{self.name}:{record.line}")
            yield record

    def _in_arabic(self, text: str, variant: Variant) -> str:
        words = [from_buckwalter(between, variant) for between in self._tags.pattern.split(text)]
        return "".join(map(str.__add__, words, [*self._tags.pattern.findall(text), ""]))

    def __iter__(self) -> Iterator[Record]:
        return filterfalse(attrgetter("is_markup"), self.records())

    def _would_wait(self, *, patient: bool = False) -> bool:
        return bool(self._read and self._read.would_wait(patient=patient))

    def _is_idle(self) -> bool:
        return self._line == self._block_end and self._would_wait()

    def chunks(
        self, records: Iterable[Record] | None = None, *, prompt: bool = False, scale: float = 1
    ) -> Iterator[list[Record]]:
        """The utterances, or these of its `records`, in runs large enough to batch.

        With `prompt`, a run also ends when a pipe has no more for now, and an empty one follows.
        Runs are `scale` times the usual size.
        """
        chunk: list[Record] = []
        size, watches_pipe = 0, prompt and not (self.is_file or self._parquet)
        for record in self if records is None else records:
            chunk.append(record)
            size += len(record.text) + 10
            is_idle = watches_pipe and self._is_idle()
            if size > scale * _CHUNK_CHARACTERS or is_idle:
                yield from (chunk, []) if is_idle else (chunk,)
                chunk, size = [], 0
        if chunk:
            yield chunk

    def check_apart_from(self, output: IO[bytes]) -> None:
        """Refuse an output stream that adds to this file, which would then grow without end."""
        if is_same_file(output, sys.stdin.buffer if self._stdin else self.path):
            raise TextprepError(
                f"{self.name} is both read and written through the shell's > or >>. "
                "Use -o, which can replace an input safely."
            )

    def spell(self, text: str) -> str:
        """Arabic `text` in the script that this corpus uses."""
        return to_buckwalter(text, self.buckwalter) if self.buckwalter else text

    @property
    def share_read(self) -> float | None:
        if self._parquet and self.table:
            return self.table.share_read
        size = self.path.stat().st_size if self.is_file else 0
        return self._read.bytes / size if self._read and size else None

    def describe(self) -> dict[str, Any]:
        """For a manifest: how the file was read, and its checksum once it has been."""
        read = self._read
        content = {"bytes": read and read.bytes, "sha256": read and read.hash.hexdigest()}
        if self._parquet and self.is_file:
            content = {"bytes": self.path.stat().st_size, "sha256": sha256(self.path)}
        return {
            "path": self.name,
            "format": self._given_format or ("text" if self._sample is None else self.format),
            "encoding": self.encoding or "utf-8",
            "column": self.column,
            "id_column": self.id_column,
            "buckwalter": self.buckwalter,
            **content,
        }
