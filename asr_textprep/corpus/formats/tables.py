"""Tables: CSV and TSV with a header, and LJSpeech's bars. Other columns keep their bytes."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

from asr_textprep.corpus.formats.record import Lines, Record, Source, as_id, markup
from asr_textprep.script.words import WORD

_TEXT_COLUMNS = ("sentence", "text", "transcript", "transcription")
_ID_COLUMNS = ("id", "utt_id", "path", "file", "file_name", "audio_filepath")
_LONGEST_FIELD_LINES = 1000
_SPEAKER = re.compile("[A-Za-z0-9_-]+")

_Row = tuple[int, list[str]]


def _unquoted(field: str) -> str:
    return (
        field[1:-1].replace('""', '"') if len(field) > 1 and field[0] == field[-1] == '"' else field
    )


def _quoted(delimiter: str, always: bool, text: str) -> str:
    plain = not always and not any(char in text for char in f'{delimiter}"\n')
    return text if plain else '"' + text.replace('"', '""') + '"'


def _csv_rows(lines: Lines, delimiter: str, source: Source) -> Iterator[_Row]:
    """Fields as they are written. A quoted one can span lines."""
    field = re.compile(
        f'("(?:[^"]++|"")*+"[^{delimiter}]*+|(?!")[^{delimiter}]*+)({delimiter}|\\Z)'
    )
    for number, line in lines:
        fields, at = [], 0
        for _ in range(_LONGEST_FIELD_LINES):
            while (match := field.match(line, at)) and match[2]:
                fields.append(match[1])
                at = match.end()
            if match or not (more := next(lines, None)):
                break
            line += "\n" + more[1]
        if not match:
            raise source.refusal(
                number, "a quotation mark opens a field and is not closed. Mend it."
            )
        yield number, [*fields, match[1]]


def _place(header: Sequence[str], names: Sequence[str]) -> int | None:
    titles = [_unquoted(title).strip().casefold() for title in header]
    return next((titles.index(n.casefold()) for n in names if n.casefold() in titles), None)


def _cell(
    row: _Row, at: int, delimiter: str, text: str, name: str, quote: Callable[[str], str]
) -> Record:
    number, fields = row
    head, tail = delimiter.join([*fields[:at], ""]), delimiter.join(["", *fields[at + 1 :]])
    return Record(number, text, as_id(name) or str(number), head, tail + "\n", quote)


def _table(rows: Iterator[_Row], delimiter: str, source: Source) -> Iterator[Record]:
    header: list[str] = []
    for number, fields in rows:
        if not "".join(fields).strip() or (not header and fields == ["sep=", ""]):
            yield markup(number, delimiter.join(fields))
        elif not header:
            header = fields
            at = _place(header, [source.column] if source.column else _TEXT_COLUMNS)
            id_at = _place(header, _ID_COLUMNS)
            if at is None:
                raise source.refusal(
                    number,
                    f"no column is named {source.column or ' or '.join(_TEXT_COLUMNS)}. Give one "
                    f"of this row's with --column ({', '.join(header)[:200]}), or check --format.",
                )
            yield markup(number, delimiter.join(fields))
        elif at is None or not at < len(fields) <= len(header):
            raise source.refusal(
                number, f"has {len(fields)} fields, and the header {len(header)}. Mend it."
            )
        else:
            name = _unquoted(fields[id_at]) if id_at is not None and id_at < len(fields) else ""
            if delimiter == "\t":  # Common Voice does not quote, so a quotation mark is text
                yield _cell((number, fields), at, delimiter, fields[at], name, str)
            else:
                quote = partial(_quoted, delimiter, fields[at].startswith('"'))
                yield _cell((number, fields), at, delimiter, _unquoted(fields[at]), name, quote)


def _first_line(lines: Lines) -> tuple[str, Lines]:
    """The first line that is not blank, and all the lines."""
    read = []
    for numbered in lines:
        read.append(numbered)
        if numbered[1].strip():
            break
    return read[-1][1] if read else "", chain(read, lines)


def read_tsv(lines: Lines, source: Source) -> Iterator[Record]:
    return _table(((number, line.split("\t")) for number, line in lines), "\t", source)


def read_csv(lines: Lines, source: Source) -> Iterator[Record]:
    header, lines = _first_line(lines)
    # Spreadsheets in many countries write semicolons, and some say so on a first line.
    delimiter = max(",;\t", key=header.count)
    return _table(_csv_rows(lines, delimiter, source), delimiter, source)


def read_ljspeech(lines: Lines, source: Source) -> Iterator[Record]:
    """The last field is the text. Where it is empty, as before normalizing, the raw one is read."""

    def without_bars(number: int, text: str) -> str:
        if "|" in text:
            raise source.refusal(
                number,
                "its result has a |, which LJSpeech cannot hold. Use --buckwalter-variant safe.",
            )
        return text

    first, lines = _first_line(lines)
    if "|" not in first and not source.format_given:  # other tools name their CSV metadata.csv too
        yield from read_csv(lines, source)
        return
    columns = first.split("|")
    for number, line in lines:
        fields = line.split("|")
        if not line.strip() or (line is first and _place(fields, _TEXT_COLUMNS) is not None):
            yield markup(number, line)
        elif len(fields) not in (2, 3):
            raise source.refusal(
                number, "is not id|text or id|raw|normalised, as LJSpeech is. Check --format."
            )
        elif len(fields) > len(columns):
            raise source.refusal(
                number, "has more bars than the first line. Take it out of the text."
            )
        elif line is first and WORD.search(fields[1]) and _SPEAKER.fullmatch(fields[-1]):
            raise source.refusal(
                number, f"ends with {fields[-1]}, and not with its text. Put the text last."
            )
        else:
            text, quote = fields[-1] or fields[1], partial(without_bars, number)
            yield _cell((number, fields), len(fields) - 1, "|", text, fields[0], quote)
