"""CSV and TSV with a header. Other columns keep their bytes."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

from asr_textprep.corpus.formats.columns import (
    TEXT_COLUMNS,
    IdColumns,
    TimeColumns,
    find_column,
    listed,
)
from asr_textprep.corpus.formats.record import Lines, Record, Source, markup
from asr_textprep.errors import TextprepError
from asr_textprep.script.words import WORD

_LONGEST_FIELD_LINES = 1000
# A title, a date and the like can take this many lines above the header.
_TITLE_LINES = 10
# Spreadsheets in many countries write semicolons.
DELIMITERS = ",;\t"
# An id that stands as it is written.
_PLAIN_ID = re.compile(r'[^\s"]++(?<!\.0)')
_WELL_QUOTED = re.compile(r' *"(?:[^"]++|"")*+" *')


# The line that a row starts on, and its fields as they are written.
Row = tuple[int, list[str]]


class Header(NamedTuple):
    line: int
    delimiter: str
    titles: list[str]
    text_at: int
    quotes_all: bool

    @property
    def is_plain(self) -> bool:
        """Common Voice does not quote, so in TSV a quotation mark is text."""
        return self.delimiter == "\t" and not self.quotes_all

    @property
    def names(self) -> list[str]:
        return _named(self.titles)


def _named(titles: list[str]) -> list[str]:
    """pandas and R write their index first, with no title. It has the name that pandas gives it."""
    return [titles[0] or "Unnamed: 0", *titles[1:]]


def unquoted(field: str) -> str:
    if '"' not in field:
        return field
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
    lines: Sequence[str], column: str | None, delimiters: str = DELIMITERS
) -> Header | None:
    """The first of a file's top lines that names the text's column."""
    filled = [(n, line) for n, line in enumerate(lines, 1) if line.strip(f' "{delimiters}')]
    headers = []
    for number, line in filled[: _TITLE_LINES + 1]:
        delimiter = max(delimiters, key=line.count)
        fields = _fields(line, delimiter)
        titles = [unquoted(field).strip() for field in fields]
        names = _named(titles)
        if (name := find_column(names, [column] if column else TEXT_COLUMNS)) is not None:
            headers.append(Header(number, delimiter, titles, names.index(name), are_quoted(fields)))
    # A title can be the one word "Transcript".
    return next(
        (h for h in headers if sum(map(bool, h.titles)) > 1), headers[0] if headers else None
    )


def as_tab_separated(line: str) -> str:
    """A line of a small table with no header, after a spreadsheet may have saved it as CSV."""
    outside = _WELL_QUOTED.sub("", line)
    found = re.search("\t", outside) or re.search(f"[{DELIMITERS}]", outside)
    return "\t".join(map(unquoted, _fields(line, found[0] if found else "\t"))).rstrip()


def _split_rows(lines: Lines, header: Header, source: Source) -> Iterator[Row]:
    """Without quoting. A spreadsheet's quoted cell of several lines would be cut into rows."""
    delimiter, width = header.delimiter, len(header.titles)
    for number, line in lines:
        fields = line.split(delimiter)
        if len(fields) < width and fields[-1].startswith('"') and fields[-1].count('"') % 2:
            raise source.refusal(
                number, "a field in quotation marks runs on to the next line. Keep it on one line."
            )
        yield number, fields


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


@cache
def _field_pattern(delimiter: str) -> re.Pattern[str]:
    """A field, and the delimiter after it."""
    rest = f"[^{delimiter}]*+"
    return re.compile(f'( *+"(?:[^"]++|"")*+"{rest}|(?! *"){rest})({delimiter}|\\Z)')


def _quoted_rows(lines: Lines, header: Header, source: Source) -> Iterator[Row]:
    """A quoted field can span lines, but a stray quotation mark must not swallow rows."""
    field = _field_pattern(header.delimiter)
    for number, line in lines:
        if '"' not in line:
            yield number, line.split(header.delimiter)
            continue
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
        yield number, fields


def split_row(row: str, header: Header) -> list[str]:
    """The fields, as written, of a row that has been read once. An empty one can follow."""
    if header.is_plain:
        return row.split(header.delimiter)
    return [field for field, _ in _field_pattern(header.delimiter).findall(row)]


def text_cell(
    row: Row, at: int, delimiter: str, text: str, name: str, quote: Callable[[str], str]
) -> Record:
    """The record whose result goes in the field `at`."""
    line, fields = row
    head, tail = delimiter.join([*fields[:at], ""]), delimiter.join(["", *fields[at + 1 :]])
    return Record(line, text, name or str(line), head, tail + "\n", quote, is_numbered=not name)


def _is_markup(fields: list[str], header: Header) -> bool:
    """An empty row, or the header again, as in files that were joined."""
    cells = [unquoted(field).strip() for field in fields]
    return not any(cells) or cells == header.titles


def _cells(fields: list[str], header: Header) -> dict[str, str]:
    pairs = zip(header.names, map(unquoted, fields), strict=False)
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
    delimiter, titles, at, is_plain = (
        header.delimiter,
        header.titles,
        header.text_at,
        header.is_plain,
    )
    rows = _split_rows if is_plain else _quoted_rows
    first = []
    with suppress(TextprepError):  # a bad row is refused when its turn comes
        for _, fields in rows(enumerate(source.sample[header.line :]), header, source):
            first += [] if _is_markup(fields, header) else [_cells(fields, header)]
    others = [name for name in header.names if name and name != header.names[at]]
    ids = IdColumns.choose(others, first, source, header.line)
    times = TimeColumns.choose(others) if source.needs_seconds else None
    id_at = header.names.index(ids.name) if ids.name else 0
    width, quotes = len(titles), [partial(quoted, delimiter, always) for always in (False, True)]
    for row in rows(lines, header, source):
        line, fields = row
        field = fields[at] if at < len(fields) else ""
        if field.strip().strip('" ') in ("", titles[at]) and _is_markup(fields, header):
            yield markup(line, delimiter.join(fields))
            continue
        if len(fields) != width and (len(fields) <= at or "".join(fields[width:]).strip()):
            raise source.refusal(
                line, f"has {len(fields)} fields, and the header {width}. Mend it."
            )
        name = fields[id_at] if ids.name and id_at < len(fields) else ""
        if ids.name and (ids.offset or not _PLAIN_ID.fullmatch(name)):
            name = ids.id_of(_cells(fields, header), source, line)
        text, quote = (field, str) if is_plain else (unquoted(field), quotes[field[:1] == '"'])
        record = text_cell(row, at, delimiter, text, name, quote)
        if times:
            record.seconds = times.seconds(_cells(fields, header))
        yield record


def read_tsv(lines: Lines, source: Source) -> Iterator[Record]:
    return _read_table(lines, source, "\t")


def read_csv(lines: Lines, source: Source) -> Iterator[Record]:
    return _read_table(lines, source, DELIMITERS)
