"""Which column of a table, or key of a manifest, holds the text and which the id."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from math import isfinite
from typing import NamedTuple, Self

from asr_textprep.corpus.formats.ids import are_ids
from asr_textprep.corpus.formats.record import Source, as_id

# Each list is in order of preference.
TEXT_COLUMNS = ("sentence", "text", "transcript", "transcription")
_ID_COLUMNS = (
    *("id", "utt_id", "utterance_id", "uid", "utt", "segment_id", "seg_id", "clip_id"),
    *("sample_id", "audio_id", "key"),
)
# Several utterances can be cut from one of these, each at its own offset.
AUDIO_COLUMNS = (
    *("path", "file", "file_name", "audio_filepath", "audio_path", "audio_file", "audio_filename"),
    *("file_path", "file_id", "wav_filename", "wav_path", "wav_file", "wav", "audio", "clip"),
    *("recording_id", "audio.path"),
)
OFFSET_COLUMNS = ("offset", "start", "start_time", "begin")
_END_COLUMNS = ("end", "end_time", "stop")
# With the seconds in each one's unit.
_DURATION_COLUMNS = (
    dict.fromkeys(
        ("duration", "dur", "seconds", "duration_s", "duration_sec", "duration_seconds"), 1.0
    )
    | dict.fromkeys(("audio_duration", "duration_secs"), 1.0)
    | dict.fromkeys(("duration_ms", "duration[ms]"), 0.001)
)
# These name an utterance only if no value is repeated.
_POSSIBLE_ID = re.compile(r".*id|.*name|idx|index|no|num|number|utterance|segment")
_NEVER_ID = re.compile(r".*(?:speaker|spk|client|user|text|hyp|ref|pred|transcri).*")

Cells = Mapping[str, str]


@lru_cache(1000)
def _folded(title: str) -> str:
    """``Utterance ID``, ``utterance_id`` and ``utteranceId`` are one title."""
    return re.sub(r"[\s_-]", "", title.casefold())


def find_column(titles: Collection[str], names: Iterable[str]) -> str | None:
    """The title that spells the first of `names` that any does. An exact spelling wins."""
    for name in names:
        if name in titles:
            return name
        for title in titles:
            if _folded(title) == _folded(name):
                return title
    return None


def is_id_title(title: str) -> bool:
    return bool(find_column([title], _ID_COLUMNS + AUDIO_COLUMNS))


def listed(titles: Iterable[str]) -> str:
    """The titles, for a message."""
    return ", ".join(titles)[:200]


def _unnamed_id_column(titles: Collection[str], rows: Sequence[Cells]) -> str | None:
    for title in titles:
        values = [row.get(title, "").strip() for row in rows]
        is_unique = all(values) and len(set(values)) == len(values)
        name = _folded(title)
        is_possible = _POSSIBLE_ID.fullmatch(name) and not any(" " in value for value in values)
        if is_unique and not _NEVER_ID.fullmatch(name) and (is_possible or are_ids(values)):
            return title
    return None


class TimeColumns(NamedTuple):
    """The column of the durations, or else those of the ends and the starts."""

    end: str
    start: str | None = None
    unit: float = 1.0

    @classmethod
    def choose(cls, titles: Collection[str]) -> Self | None:
        for name, unit in _DURATION_COLUMNS.items():
            if title := find_column(titles, [name]):
                return cls(title, None, unit)
        end, start = find_column(titles, _END_COLUMNS), find_column(titles, OFFSET_COLUMNS)
        return cls(end, start) if end and start else None

    def seconds(self, cells: Cells) -> float | None:
        """None if a cell holds no number. A spreadsheet can have written a decimal comma."""
        try:
            end, *start = (
                float(cells.get(t, "").replace(",", ".")) for t in (self.end, self.start) if t
            )
        except ValueError:
            return None
        return (end - sum(start)) * self.unit if isfinite(end - sum(start)) else None


class IdColumns(NamedTuple):
    """The column of the ids, if there is one, and that of the offsets into a shared recording."""

    name: str | None
    offset: str | None

    @classmethod
    def choose(
        cls, titles: Collection[str], rows: Sequence[Cells], source: Source, line: int
    ) -> Self:
        """The column that the user named, or one with a usual title, or one full of ids.

        `rows` are the file's first, and `line` is where the titles are.
        """
        if source.id_column:
            name = find_column(titles, [source.id_column])
            if name is None:
                raise source.refusal(
                    line,
                    f"no column or key is named {source.id_column}. "
                    f"Give one of these with --id-column: {listed(titles)}.",
                )
        else:
            name = find_column(titles, _ID_COLUMNS + AUDIO_COLUMNS)
            name = name or _unnamed_id_column(titles, rows)
        is_audio = name and find_column([name], AUDIO_COLUMNS)
        return cls(name, find_column(titles, OFFSET_COLUMNS) if is_audio else None)

    def id_of(self, cells: Cells, source: Source, line: int) -> str:
        """A row's id, or an empty string if it has none and need have none."""
        if self.name is None:
            return ""
        name = as_id(cells.get(self.name, ""))
        if name.endswith(".0") and name[:-2].isdigit():  # from pandas, if one integer is missing
            name = name[:-2]
        if not name and source.needs_ids:
            raise source.refusal(
                line, f"has no {self.name}. Give it one, or name another column with --id-column."
            )
        if not self.offset or not (offset := as_id(cells.get(self.offset, ""))):
            return name
        with suppress(ValueError):  # 2, 2.0 and 2.00 are one time
            offset = f"{float(offset):f}".rstrip("0").rstrip(".")
        return f"{name}-{offset}" if name and offset != "0" else name
