"""CSV and TSV with a header. Other columns keep their bytes."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from asr_textprep.corpus.formats.columns import TEXT_COLUMNS, IdColumns, find_column, listed
from asr_textprep.corpus.formats.record import Lines, Record, Source, markup
from asr_textprep.errors import TextprepError
from asr_textprep.script.words import WORD

_LONGEST_FIELD_LINES = 1000
# A title, a date and the like can take this many lines above the header.
_TITLE_LINES = 10
# Spreadsheets in many countries write semicolons.
_DELIMITERS = ",;\t"
_WELL_QUOTED = re.compile(r' *"(?:[^"]++|"")*+" *')


class Row(NamedTuple):
    """Fields as they are written, and the line that they start on."""

    line: int
    fields: list[str]


class Header(NamedTuple):
    line: int
    delimiter: str
    titles: list[str]
    text_at: int
    quotes_all: bool


def unquoted(field: str) -> str:
    inner = field.strip(" ")
    is_quoted = len(inner) > 1 and inner[0] == inner[-1] == '"'
    return inner[1:-1].replace('""', '"') if is_quoted else field


def are_quoted(fields: Sequence[str]) -> bool:
    """Whether a row is from a program that puts every field in quotation marks."""
    return all(map(_WELL_QUOTED.fullmatch, filter(None, fields)))


def quoted(delimiter: str, always: bool, text: str) -> str:
    plain = not always and not any(char in text for char in f'{delimiter}"\n')
    return text if plain else '"' + text.replace('"', '""') + '"'


def _fields(line: str, delimiter: str) -> list[str]:
    return re.findall(f'[{delimiter}]( *"(?:[^"]++|"")*+"|[^{delimiter}]*)', delimiter + line)


def find_header(
    lines: Sequence[str], column: str | None, delimiters: str = _DELIMITERS
) -> Header | None:
    """The first of a file's top lines that names the text's column."""
    filled = [(n, line) for n, line in enumerate(lines, 1) if line.strip(f' "{delimiters}')]
    headers = []
    for number, line in filled[: _TITLE_LINES + 1]:
        delimiter = max(delimiters, key=line.count)
        fields = _fields(line, delimiter)
        titles = [unquoted(field).strip() for field in fields]
        if (title := find_column(titles, [column] if column else TEXT_COLUMNS)) is not None:
            headers.append(
                Header(number, delimiter, titles, titles.index(title), are_quoted(fields))
            )
    # A title can be the one word "Transcript".
    return next(
        (h for h in headers if sum(map(bool, h.titles)) > 1), headers[0] if headers else None
    )


def as_tab_separated(line: str) -> str:
    """A line of a small table with no header, after a spreadsheet may have saved it as CSV."""
    outside = _WELL_QUOTED.sub("", line)
    found = re.search("\t", outside) or re.search(f"[{_DELIMITERS}]", outside)
    return "\t".join(map(unquoted, _fields(line, found[0] if found else "\t"))).rstrip()


def _split_rows(lines: Lines, header: Header, source: Source) -> Iterator[Row]:
    return (Row(number, line.split(header.delimiter)) for number, line in lines)


def _holds_rows(fields: Sequence[str], at: int, header: Header) -> bool:
    """Whether the quoted field `at`, which spans lines, looks like several rows run together."""
    first, *others = (line.split(header.delimiter) for line in fields[at].split("\n") if line)
    width = len(header.titles)
    # Where a row starts with an id, a line that starts with Arabic goes on with the text.
    goes_on = not WORD.search(fields[0]) and any(WORD.search(row[0]) for row in others)
    return (
        width > 1
        and not goes_on
        and len(first) >= width - at
        and all(len(row) >= width for row in others[:-1])
        and len(others[-1]) > at
    )


def _quoted_rows(lines: Lines, header: Header, source: Source) -> Iterator[Row]:
    """A quoted field can span lines, but a stray quotation mark must not swallow rows."""
    rest = f"[^{header.delimiter}]*+"
    field = re.compile(f'( *+"(?:[^"]++|"")*+"{rest}|(?! *"){rest})({header.delimiter}|\\Z)')
    for number, line in lines:
        fields, at = [], 0
        for _ in range(_LONGEST_FIELD_LINES):
            while (match := field.match(line, at)) and match[2]:
                fields.append(match[1])
                at = match.end()
            if match or not (more := next(lines, None)):
                break
            line += "\n" + more[1]
        fields += [match[1]] if match else []
        if not match or any(
            "\n" in own and (not _WELL_QUOTED.fullmatch(own) or _holds_rows(fields, at, header))
            for at, own in enumerate(fields)
        ):
            raise source.refusal(
                number,
                "a quotation mark opens a field and is not closed in its row. Remove it, or put "
                "the field in quotation marks and double those inside.",
            )
        yield Row(number, fields)


def text_cell(
    row: Row, at: int, delimiter: str, text: str, name: str, quote: Callable[[str], str]
) -> Record:
    """The record whose result goes in the field `at`."""
    head, tail = delimiter.join([*row.fields[:at], ""]), delimiter.join(["", *row.fields[at + 1 :]])
    return Record(
        row.line, text, name or str(row.line), head, tail + "\n", quote, is_numbered=not name
    )


def _is_markup(row: Row, header: Header) -> bool:
    """An empty row, or the header again, as in files that were joined."""
    cells = [unquoted(field).strip() for field in row.fields]
    return not any(cells) or cells == header.titles


def _cells(row: Row, header: Header) -> dict[str, str]:
    pairs = zip(header.titles, map(unquoted, row.fields), strict=False)
    return dict(reversed(list(pairs)))  # of two columns with one title, the first counts


def _read_table(lines: Lines, source: Source, delimiters: str) -> Iterator[Record]:
    header = find_header(source.sample, source.column, delimiters)
    for number, line in lines:
        if header is None and line.strip() and not line.startswith("sep="):
            titles = line.split(max(delimiters, key=line.count))
            raise source.refusal(
                number,
                f"no column is named {source.column or ' or '.join(TEXT_COLUMNS)}. Give one "
                f"of this row's with --column ({listed(titles)}), or check --format.",
            )
        yield markup(number, line)
        if header and number == header.line:
            yield from _read_rows(lines, header, source)


def _read_rows(lines: Lines, header: Header, source: Source) -> Iterator[Record]:
    _, delimiter, titles, at, quotes_all = header
    # Common Voice does not quote, so in TSV a quotation mark is text.
    is_plain = delimiter == "\t" and not quotes_all
    rows = _split_rows if is_plain else _quoted_rows
    first = []
    with suppress(TextprepError):  # a bad row is refused when its turn comes
        for row in rows(enumerate(source.sample[header.line :]), header, source):
            first += [] if _is_markup(row, header) else [_cells(row, header)]
    others = [title for title in titles if title and title != titles[at]]
    ids = IdColumns.choose(others, first, source, header.line)
    for row in rows(lines, header, source):
        if _is_markup(row, header):
            yield markup(row.line, delimiter.join(row.fields))
        elif len(row.fields) <= at or "".join(row.fields[len(titles) :]).strip():
            raise source.refusal(
                row.line, f"has {len(row.fields)} fields, and the header {len(titles)}. Mend it."
            )
        else:
            name, field = ids.id_of(_cells(row, header), source, row.line), row.fields[at]
            if is_plain:
                yield text_cell(row, at, delimiter, field, name, str)
            else:
                quote = partial(quoted, delimiter, field.startswith('"'))
                yield text_cell(row, at, delimiter, unquoted(field), name, quote)


def read_tsv(lines: Lines, source: Source) -> Iterator[Record]:
    return _read_table(lines, source, "\t")


def read_csv(lines: Lines, source: Source) -> Iterator[Record]:
    return _read_table(lines, source, _DELIMITERS)
