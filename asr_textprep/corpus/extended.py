"""A manifest or table written back with more fields."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import IO, Any

from asr_textprep.corpus.formats.jsonl import places_for_fields
from asr_textprep.corpus.formats.record import Format, Record
from asr_textprep.corpus.formats.tables import DELIMITERS, find_header, quoted, split_row
from asr_textprep.corpus.records import Corpus

EXTENDED_FORMATS: tuple[Format, ...] = ("jsonl", "csv", "tsv", "parquet")
# An utterance, and a text for each new field.
Extension = tuple[Record, Sequence[str]]


def _as_written(corpus: Corpus, record: Record) -> str:
    return record.with_text(corpus.spell(record.text))


def _json_lines(corpus: Corpus, titles: Sequence[str], rows: Iterable[Extension]) -> Iterator[str]:
    for _, on_one_line in groupby(rows, lambda row: row[0].line):
        records, texts = zip(*on_one_line, strict=True)
        entry: dict[str, Any] = json.loads("".join(_as_written(corpus, own) for own in records))
        for place, own in zip(places_for_fields(entry, corpus.column), texts, strict=False):
            place.update(zip(titles, own, strict=True))
        yield json.dumps(entry, ensure_ascii=False) + "\n"


def _table_lines(corpus: Corpus, titles: Sequence[str], rows: Iterable[Extension]) -> Iterator[str]:
    delimiters = "\t" if corpus.format == "tsv" else DELIMITERS
    header = find_header(corpus.sample(), corpus.column, delimiters)
    assert header
    every = [*header.titles, *(title for title in titles if title not in header.titles)]
    places = list(map(every.index, titles))

    def extended(line: str, texts: Sequence[str]) -> str:
        fields = split_row(line, header)[: len(header.titles)]
        fields += [""] * (len(every) - len(fields))
        for at, text in zip(places, texts, strict=True):
            fields[at] = (
                text if header.is_plain else quoted(header.delimiter, header.quotes_all, text)
            )
        return header.delimiter.join(fields) + "\n"

    yield extended(corpus.sample()[header.line - 1], titles)
    for record, texts in rows:
        yield extended(_as_written(corpus, record)[:-1], texts)


def write_extended(
    stream: IO[bytes], corpus: Corpus, titles: Sequence[str], rows: Iterable[Extension]
) -> None:
    """Write `rows` in the corpus's format. A field that is already there gets the new text."""
    if corpus.table:
        from asr_textprep.corpus.formats.parquet import rewrite

        rewrite(stream, titles, [(corpus.table, ((record.line, texts) for record, texts in rows))])
        return
    for line in (_json_lines if corpus.format == "jsonl" else _table_lines)(corpus, titles, rows):
        stream.write(line.encode(errors="backslashreplace"))  # which is JSON's own escape
