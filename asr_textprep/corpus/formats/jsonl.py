"""JSON Lines manifests. Only the text's value is replaced, so all else keeps its bytes."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, NamedTuple

from asr_textprep.corpus.formats.columns import (
    TEXT_COLUMNS,
    IdColumns,
    TimeColumns,
    find_column,
    listed,
)
from asr_textprep.corpus.formats.record import Lines, Record, Source, markup
from asr_textprep.errors import TextprepError

_STRING = r'"(?:[^"\\]++|\\.)*+"'
# A key with its value, if that is no list or object; a string in a list; or a brace.
_TOKEN = re.compile(rf"({_STRING})(?:\s*:\s*({_STRING}|[^\s,{{}}\[\]]*))?|[{{}}]")
_SURROGATE = re.compile("[\0\ud800-\udfff]")
_TEXT_KEYS = tuple(dict.fromkeys(["text", *TEXT_COLUMNS]))
# pandas writes an empty cell as either.
_NO_VALUE = ("null", "NaN")
# lhotse's cuts hold their utterances in a list under this key.
_NESTED = "supervisions"


class _Entry(NamedTuple):
    """A JSON object that is an utterance."""

    cells: dict[str, str]
    """Its values as text. Null, a list and an object are empty."""
    spans: dict[str, tuple[int, int]]
    """Where each value is in the line. The span of a list or an object is empty."""
    end: int
    may_lack_text: bool


def _value(written: str) -> str:
    if written.startswith('"'):
        return str(json.loads(written)) if "\\" in written else written[1:-1]
    return "" if written in _NO_VALUE else written.removesuffix(".0")


def _entries(number: int, line: str, source: Source) -> list[_Entry]:
    """The line's own object or, in a lhotse cut, its supervisions."""
    try:
        is_object = isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        is_object = False
    if not is_object and number == 1 and line.lstrip().startswith("["):
        raise source.refusal(
            number,
            "starts a JSON array, and JSON Lines has one object on each line. "
            "Convert it, as with jq -c '.[]'.",
        )
    if not is_object:
        raise source.refusal(
            number, "is not one whole JSON object, as JSON Lines has. Mend it, or check --format."
        )
    supervisions: list[_Entry] = []
    # For each open object: the key that it is under, its cells and their spans.
    objects: list[tuple[str, dict[str, str], dict[str, tuple[int, int]]]] = []
    key = ""
    for token in _TOKEN.finditer(line):
        if token[2] is not None:
            key = _value(token[1])
            objects[-1][1][key], objects[-1][2][key] = _value(token[2]), token.span(2)
        elif token[0] == "{":
            objects.append((key, {}, {}))
        elif token[0] == "}":
            key, cells, spans = objects.pop()
            if key == _NESTED:
                supervisions.append(_Entry(cells, spans, token.start(), True))
    is_lhotse = _NESTED in cells or "recording_id" in cells
    own = _Entry(cells, spans, len(line), is_lhotse)
    has_text = find_column(cells, [source.column] if source.column else _TEXT_KEYS)
    return [own] if has_text or not supervisions else supervisions


def _supervisions(value: Any, is_one: bool = False) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        yield from (own for item in value for own in _supervisions(item, is_one))
    elif isinstance(value, dict):
        yield from (
            own for key, item in value.items() for own in _supervisions(item, key == _NESTED)
        )
        yield from [value] * is_one


def places_for_fields(entry: dict[str, Any], column: str | None) -> Iterator[dict[str, Any]]:
    """For each utterance of a parsed line, the object to add keys to.

    lhotse refuses keys that it does not know, except under ``custom``.
    """
    nested = (
        [] if find_column(entry, [column] if column else _TEXT_KEYS) else [*_supervisions(entry)]
    )
    for own in nested or [entry]:
        if nested or _NESTED in own or own.keys() >= {"id", "recording_id", "start", "duration"}:
            own["custom"] = own["custom"] if isinstance(own.get("custom"), dict) else {}
            yield own["custom"]
        else:
            yield own


_time_keys = lru_cache(100)(TimeColumns.choose)


def _id_keys(entry: _Entry, source: Source, number: int) -> IdColumns:
    first = [entry]
    with suppress(TextprepError):  # a bad line is refused when its turn comes
        for place, line in enumerate(source.sample, 1):
            first += _entries(place, line, source) if place > number and line.strip() else []
    cells = [own.cells for own in first]
    keys = dict.fromkeys(key for own in cells for key, value in own.items() if value)
    # NeMo's offset can first appear on any row.
    return IdColumns.choose(
        [*keys, *(["offset"] * ("audio_filepath" in keys))], cells, source, number
    )


def _written(before: str, as_ascii: bool, text: str) -> str:
    """A number or a null stays one, unless its text has changed."""
    is_kept = not before.startswith('"') and text == _value(before)
    return before if is_kept else json.dumps(text, ensure_ascii=as_ascii)


def _no_text(entry: _Entry, source: Source, number: int) -> TextprepError:
    return source.refusal(
        number,
        f'has no "{source.column or "text"}". Add it, or name the key of the text with '
        f"--column: {listed(entry.cells)}.",
    )


def read_jsonl(lines: Lines, source: Source) -> Iterator[Record]:
    """A null text is an empty utterance, and so is a lhotse supervision without one."""
    names = [source.column] if source.column else _TEXT_KEYS
    ids: IdColumns | None = None
    # Raised at the end, unless some row has a text.
    no_text: TextprepError | None = None
    has_text = False
    for number, line in lines:
        if not line.strip():
            yield markup(number, line)
            continue
        entries, done = _entries(number, line, source), 0
        for place, entry in enumerate(entries, 1):
            key = find_column(entry.cells, names)
            if key is None:
                if not entry.may_lack_text:
                    raise _no_text(entry, source, number)
                no_text = no_text or _no_text(entry, source, number)
                text, start, end = "", entry.end, entry.end
            else:
                text, (start, end), has_text = entry.cells[key], entry.spans[key], True
                if line[start:end] in ("", "true", "false"):
                    raise source.refusal(number, f'its "{key}" is not a string. Make it one.')
            ids = ids or _id_keys(entry, source, number)
            name = ids.id_of(entry.cells, source, number)
            if _SURROGATE.search(text + name):
                raise source.refusal(number, "has an escape that is no character. Mend it.")
            tail = line[end:] + "\n" if place == len(entries) else ""
            quote = partial(_written, line[start:end], line.isascii() and not text.isascii())
            times = _time_keys(tuple(entry.cells)) if source.needs_seconds else None
            yield Record(
                number,
                text,
                name or f"{number}-{place}",
                line[done:start],
                tail,
                quote,
                is_numbered=not name,
                seconds=times.seconds(entry.cells) if times else None,
            )
            done = end
    if no_text and not has_text:
        raise no_text
