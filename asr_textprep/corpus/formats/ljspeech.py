"""LJSpeech's fields between bars, as Piper, VITS and Coqui also take them."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from asr_textprep.corpus.formats.columns import find_column
from asr_textprep.corpus.formats.ids import are_ids
from asr_textprep.corpus.formats.record import Lines, Record, Source, as_id, markup
from asr_textprep.corpus.formats.tables import (
    Header,
    Row,
    are_quoted,
    find_header,
    quoted,
    text_cell,
    unquoted,
)
from asr_textprep.script.letters import strip_marks
from asr_textprep.script.words import WORD

_BAR = "|"


class _Layout(NamedTuple):
    """Where things are in a row. `raw_at` is read where the text is empty."""

    text_at: int
    raw_at: int
    least_fields: int


def _written(source: Source, line: int, in_quotes: bool, text: str) -> str:
    if _BAR in text:
        raise source.refusal(
            line, "its result has a |, which LJSpeech cannot hold. Use --buckwalter-variant safe."
        )
    return quoted(_BAR, True, text) if in_quotes else text


def _are_versions(raw: str, normalised: str) -> bool:
    """Whether they share most of their letters, or the raw one has a number that was read out."""
    from rapidfuzz import fuzz  # here, so that other commands start sooner

    raw, normalised = strip_marks(raw)[:1000], strip_marks(normalised)[:1000]
    has_number = any(map(str.isdigit, raw)) and not raw.isascii()
    return (has_number and len(normalised) >= len(raw)) or fuzz.ratio(raw, normalised) > 60


def _are_speakers(own: Sequence[str], other: Sequence[str]) -> bool:
    """Whether `own` are names or numbers beside the transcripts `other`."""
    if any(map(WORD.search, own)) != any(map(WORD.search, other)):
        return any(map(WORD.search, other))
    if len(set(own)) != len(set(other)):
        return len(set(own)) < len(set(other)) and all(len(name.split()) <= 4 for name in own)
    return not any(" " in name for name in own) and any(" " in text for text in other)


def _three_fields(rows: Sequence[Row], source: Source) -> _Layout:
    """One of id|raw|normalised, id|speaker|text and id|text|speaker."""
    full = {n: fields for n, fields in rows if len(fields) > 2 and all(map(str.strip, fields[1:3]))}
    middle, last = ([fields[at].strip() for fields in full.values()] for at in (1, 2))
    if 2 * sum(map(_are_versions, middle, last)) >= len(full):
        return _Layout(2, 1, 2)
    if _are_speakers(last, middle):
        return _Layout(1, 1, 3)
    if _are_speakers(middle, last):
        return _Layout(2, 2, 3)
    raise source.refusal(
        min(full),
        "its second and third fields differ, and either may be the text. "
        "Use --column 2 or --column 3.",
    )


def _place(column: str | None, titles: Sequence[str]) -> int | None:
    """The index of the field that the user gave by its title, or by its number from 1."""
    if column and (title := find_column(titles, [column])) is not None:
        return titles.index(title)
    numbers = [str(number) for number in range(1, len(titles) + 1)]
    return numbers.index(column) if column in numbers else None


def _layout(
    header: Header | None, titles: Sequence[str], rows: Sequence[Row], source: Source
) -> _Layout | None:
    """None if there are too many fields to tell which is the text."""
    if (at := _place(source.column, titles)) is not None:
        return _Layout(at, at, at + 1)
    if header and not (len(titles) == 3 and "norm" in titles[2].lower()):
        return _Layout(header.text_at, header.text_at, header.text_at + 1)
    if len(titles) == 2:
        return _Layout(1, 1, 2)
    has_more = len(titles) > 3 and any("".join(fields[3:]).strip() for _, fields in rows)
    return None if has_more else _three_fields(rows, source)


def _check_id_is_first(rows: Sequence[Row], source: Source) -> None:
    full = [fields for _, fields in rows if len(fields) > 1]
    if are_ids([fields[-1].strip() for fields in full]) and all(
        " " in fields[0] and WORD.search(fields[0]) for fields in full
    ):
        raise source.refusal(
            rows[0][0],
            "has its text first and its id last, the other way round from LJSpeech. "
            f"Use --column 1 --id-column {len(full[0])}.",
        )


def read_ljspeech(lines: Lines, source: Source) -> Iterator[Record]:
    """Where the normalised text is empty, the raw one is read into it."""
    named = source.column if source.column and not source.column.isdigit() else None
    header = find_header(source.sample, named, _BAR)
    top = header.line if header else int(f"sep={_BAR}" in source.sample[:1])
    rows = [(n, line.split(_BAR)) for n, line in enumerate(source.sample[top:], top + 1)]
    first = next((fields for _, fields in rows if len(fields) > 1), ["", ""])
    titles = header.titles if header else [""] * len(first)
    id_at = _place(source.id_column, titles) or 0
    if not source.id_column:
        _check_id_is_first(rows, source)
    layout = _layout(header, titles, rows, source)
    for number, line in lines:
        fields = line.split(_BAR)
        if number <= top or not line.strip(f"{_BAR} \t"):
            yield markup(number, line)
        elif layout is None or len(fields) < max(layout.least_fields, id_at + 1):
            raise source.refusal(
                number,
                "is not id|text or id|raw|normalised, as LJSpeech is. Mend it, check --format, "
                "or give the text's place, such as --column 2.",
            )
        elif "".join(fields[len(titles) :]).strip():
            raise source.refusal(
                number, "has more bars than the first line. Take it out of the text."
            )
        else:
            in_quotes, at = are_quoted(fields), min(layout.text_at, len(fields) - 1)
            cells = [*map(unquoted, fields)] if in_quotes else fields
            if '"' in cells[id_at]:
                raise source.refusal(
                    number, "has a quotation mark in its id. Keep a row on one line."
                )
            text, quote = (
                cells[at] or cells[layout.raw_at],
                partial(_written, source, number, in_quotes),
            )
            yield text_cell((number, fields), at, _BAR, text, as_id(cells[id_at]), quote)
