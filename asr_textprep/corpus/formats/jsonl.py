"""JSON Lines manifests. Only the text's string is replaced, so all else keeps its bytes."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from asr_textprep.corpus.formats.record import Lines, Record, Source, as_id, markup
from asr_textprep.errors import TextprepError

_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*:)?|[{}]')
_SURROGATE = re.compile("[\0\ud800-\udfff]")
_ID_KEYS = ("id", "audio_filepath")
# lhotse's cuts hold their texts in a list under this key.
_NESTED = "supervisions"


def _texts(line: str, column: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each string that is a text, and the id beside it."""
    # For each open object: its latest key, and its own strings by key.
    keys: list[str] = []
    objects: list[dict[str, re.Match[str]]] = []
    value_at = 0
    for token in _TOKEN.finditer(line):
        if token[0] == "{":
            keys.append("")
            objects.append({})
        elif token[0] == "}":
            keys.pop()
            strings = objects.pop()
            if column in strings and keys[-1:] in ([], [_NESTED]):
                name = next((strings[key][1] for key in _ID_KEYS if key in strings), '""')
                yield strings[column], json.loads(name)
        elif token[2]:
            keys[-1], value_at = json.loads(token[1]), token.end()
        elif not line[value_at : token.start()].strip():
            objects[-1][keys[-1]] = token


def read_jsonl(lines: Lines, source: Source) -> Iterator[Record]:
    column, found = source.column or "text", False
    entry: Any = {}
    for number, line in lines:
        try:
            entry = json.loads(line) if line.strip() else entry
        except (ValueError, RecursionError):
            entry = None
        if not isinstance(entry, dict):
            raise source.refusal(
                number, "is not one whole JSON object, as JSON Lines has. Check --format."
            )
        texts, done = sorted(_texts(line, column), key=lambda text: text[0].start()), 0
        for place, (string, name) in enumerate(texts, 1):
            text = json.loads(string[1])
            if _SURROGATE.search(text):
                raise source.refusal(
                    number, "its text has an escape that is no character. Mend it."
                )
            tail = line[string.end() :] + "\n" if place == len(texts) else ""
            quote = partial(json.dumps, ensure_ascii=line.isascii() and not text.isascii())
            yield Record(
                number,
                text,
                as_id(name) or f"{number}-{place}",
                line[done : string.start()],
                tail,
                quote,
            )
            done, found = string.end(), True
        if not texts:
            yield markup(number, line)
    if entry and not found:
        raise TextprepError(
            f'{source.name} has no "{column}" string. Name one with --column: {", ".join(entry)}.'
        )
