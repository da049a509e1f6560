"""Parquet files, on pyarrow. A record's line is its row, from 1.

Reading takes only the text and the id. Writing goes through the file a second time, a batch at a
time, so audio never waits in memory for a stage's results.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import groupby, islice
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from asr_textprep.corpus.formats.columns import (
    TEXT_COLUMNS,
    IdColumns,
    TimeColumns,
    find_column,
    listed,
)
from asr_textprep.corpus.formats.record import SAMPLE_LINES, Record, Source
from asr_textprep.errors import TextprepError

_BATCH_BYTES, _BATCH_ROWS, _BUFFER = 32 << 20, 20_000, 1 << 20
_DAMAGED = (pa.ArrowException, OSError, UnicodeDecodeError)
_CODECS = {"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4", "LZO": "SNAPPY", "UNKNOWN": "SNAPPY"}

# A row's number, and its new texts.
NewRow = tuple[int, Sequence[str]]


def _values_type(kind: Any) -> Any:
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def _is_text(kind: Any) -> bool:
    return _values_type(kind) in (pa.string(), pa.large_string(), pa.string_view())


def _as_text(column: Any) -> list[str]:
    """Null is empty, and so is the NaN that pandas puts for it."""
    if _is_text(column.type):
        return [value or "" for value in column.to_pylist()]
    return ["" if v == "nan" else v or "" for v in column.cast(pa.large_string()).to_pylist()]


class ParquetTable:
    """A Parquet file, or the copy of one that came through a pipe."""

    def __init__(self, name: str, file: Path | IO[bytes]) -> None:
        self.name, self._file = name, file
        self.share_read = 0.0
        with self._opened() as opened:
            self.schema, self._metadata = opened.schema_arrow, opened.metadata
        self.rows: int = self._metadata.num_rows

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        try:
            with pq.ParquetFile(self._file, buffer_size=_BUFFER, pre_buffer=False) as opened:
                yield opened
        except MemoryError:
            raise
        except _DAMAGED as error:
            reason = str(error).partition("\n")[0][:200].rstrip(". ")
            raise TextprepError(
                f"{self.name} cannot be read as Parquet: {reason}. Check that the file is whole."
            ) from None

    @cached_property
    def _types(self) -> dict[str, Any]:
        fields = [own for field in self.schema for own in field.flatten()]
        return {own.name: _values_type(own.type) for own in fields if not own.type.num_fields}

    @property
    def titles(self) -> list[str]:
        """The columns that hold one value each. A part of a struct is named as ``audio.path``."""
        return list(self._types)

    @property
    def codec(self) -> str:
        used = self._metadata.num_row_groups and self._metadata.row_group(0).column(0).compression
        return _CODECS.get(used, used) or "SNAPPY"

    def text_title(self, column: str | None) -> str:
        title = find_column(self.titles, [column] if column else TEXT_COLUMNS)
        if title is None:
            raise TextprepError(
                f"{self.name}: no column of text is named {column or ' or '.join(TEXT_COLUMNS)}. "
                f"Give one of these with --column: {listed(self.titles)}."
            )
        return title

    def _cells(self, titles: Sequence[str], at_once: int) -> Iterator[dict[str, str]]:
        titles = list(dict.fromkeys(titles))
        with self._opened() as opened:
            for batch in opened.iter_batches(at_once, columns=titles, use_threads=False):
                flat = pa.Table.from_batches([batch]).flatten()
                for row in zip(*(_as_text(flat[title]) for title in titles), strict=True):
                    yield dict(zip(titles, row, strict=True))

    def _id_columns(self, text_title: str, source: Source) -> IdColumns:
        """Audio that was stored from memory has no path, or the same one in every row."""
        titles = [t for t, kind in self._types.items() if "binary" not in str(kind)]
        first = list(islice(self._cells(titles, SAMPLE_LINES), SAMPLE_LINES))

        def can_name(title: str) -> bool:
            values = {row[title] for row in first} - {""}
            return bool(values) if title in self.schema.names else len(values) == len(first)

        usable = titles if source.id_column else filter(can_name, titles)
        return IdColumns.choose([t for t in usable if t != text_title], first, source, 1)

    def records(self, source: Source) -> Iterator[Record]:
        title = self.text_title(source.column)
        ids = self._id_columns(title, source)
        times = TimeColumns.choose(self.titles) if source.needs_seconds else None
        wanted = [title, *ids, *([times.end, times.start] if times else [])]
        for row, cells in enumerate(self._cells([*filter(None, wanted)], _BATCH_ROWS), 1):
            self.share_read, name = row / self.rows, ids.id_of(cells, source, row)
            if "\0" in cells[title] or "\0" in name:
                raise source.refusal(row, "holds a NUL, which is no character. Mend it.")
            seconds = times.seconds(cells) if times else None
            yield Record(row, cells[title], name or str(row), is_numbered=not name, seconds=seconds)

    def batches(self, rows: Iterable[NewRow]) -> Iterator[tuple[Any, list[Sequence[str]]]]:
        """All the columns of these rows, which must be in order, beside their new texts."""
        waiting, end = iter(rows), 0
        following = next(waiting, None)
        for group in range(self._metadata.num_row_groups):
            start, end = end, end + self._metadata.row_group(group).num_rows
            for batch in self._group(group) if following and following[0] <= end else ():
                own: list[NewRow] = []
                while following and following[0] <= start + len(batch):
                    own.append(following)
                    following = next(waiting, None)
                runs = [list(run) for _, run in groupby(enumerate(own), lambda p: p[1][0] - p[0])]
                if slices := [batch.slice(run[0][1][0] - start - 1, len(run)) for run in runs]:
                    yield pa.Table.from_batches(slices), [texts for _, texts in own]
                start += len(batch)

    def _group(self, group: int) -> Iterator[Any]:
        size = self._metadata.row_group(group)
        at_once = min(_BATCH_ROWS, 1 + _BATCH_BYTES * size.num_rows // (size.total_byte_size or 1))
        with self._opened() as opened:
            yield from opened.iter_batches(at_once, [group], use_threads=False)


def _schema_with(table: ParquetTable, titles: Sequence[str]) -> Any:
    schema = table.schema
    for title in titles:
        if title in table.titles and schema.names.count(title) != 1:
            raise TextprepError(
                f"{table.name}: {title} is inside another column, or is the name of two, so it "
                "cannot be replaced. Make it a column of its own."
            )
        if (at := schema.get_field_index(title)) < 0:
            schema = schema.append(pa.field(title, pa.string()))
        elif not _is_text(schema.field(at).type):
            schema = schema.set(at, schema.field(at).with_type(pa.string()))
    return schema


def _replaced(batch: Any, schema: Any, texts: Mapping[str, Sequence[str]]) -> Any:
    """A null stays one unless it is given a text."""
    columns = [*batch.columns, *[pa.nulls(len(batch))] * (len(schema) - batch.num_columns)]
    for title, own in texts.items():
        at = schema.get_field_index(title)
        is_new = at >= batch.num_columns
        pairs = zip(own, columns[at].is_valid().to_pylist(), strict=True)
        values = [text if text or is_new or is_valid else None for text, is_valid in pairs]
        columns[at] = pa.array(values, schema.field(at).type)
    return pa.Table.from_arrays(columns, schema=schema)


def rewrite(
    stream: IO[bytes], titles: Sequence[str], parts: Sequence[tuple[ParquetTable, Iterable[NewRow]]]
) -> None:
    """Write some rows of each table as one file, with new texts in the columns `titles`."""
    first = parts[0][0]
    schema = _schema_with(first, titles)
    for table, _ in parts:
        if not _schema_with(table, titles).equals(schema):
            raise TextprepError(
                f"{first.name} and {table.name} differ in their columns or their types. "
                "Give one at a time."
            )
    with pq.ParquetWriter(stream, schema, compression=first.codec) as writer:
        for table, rows in parts:
            for batch, texts in table.batches(rows):
                columns = dict(zip(titles, zip(*texts, strict=True), strict=True))
                writer.write_table(_replaced(batch, schema, columns))


def write_rows(stream: IO[bytes], rows: Iterable[Mapping[str, object]]) -> None:
    """A new table, from rows that all have the same keys."""
    pq.write_table(pa.Table.from_pylist(list(rows)), stream)
