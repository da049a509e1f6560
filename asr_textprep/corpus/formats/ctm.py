"""CTM: a timed word on each row. An utterance is a run of rows of one recording and channel."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from asr_textprep.corpus.formats.lines import COMMENT, TIME
from asr_textprep.corpus.formats.record import Lines, Record, Source, markup
from asr_textprep.script.markers import joins_next

_ROW = re.compile(rf"(\s*(\S+)\s+(\S+)\s+(-?(?:{TIME}))\s+({TIME})\s+)(\S+)((?:\s+(\S+))?.*)")
# NIST's rows that open, part and close alternatives, and its word for an empty one.
_SIGN_ROW = re.compile(r"\s*(\S+)\s+(\S+)\s+\S+\s+\S+\s+(<ALT(?:_BEGIN|_END)?>|@)(?!\S)", re.I)
_NUMBER = re.compile(rf"-?(?:{TIME})(?:[eE][-+]?[0-9]+)?")
# An utterance ends after about this many words, so that memory stays flat.
_RUN = 2000
# It also ends at a silence of this many seconds.
_PAUSE = 2.0


class Row(NamedTuple):
    """The file's line is `head`, the word and `tail`, after any `comments`."""

    comments: str
    head: str
    word: str
    tail: str
    start: float
    duration: float
    confidence: float | None

    @property
    def end(self) -> float:
        return self.start + self.duration


@dataclass(slots=True)
class AlternativesRow(Record):
    """Markup whose `sign` is ``<ALT_BEGIN>``, ``<ALT>``, ``<ALT_END>`` or ``@``."""

    recording: tuple[str, str] = ("", "")
    sign: str = ""
    start: float = -1
    """-1 where the row has an asterisk for it."""
    duration: float = 0


def seconds(time: float) -> str:
    """To the millisecond, with at least the usual two decimals."""
    return f"{time:.3f}".removesuffix("0")


@dataclass(slots=True)
class TimedWords(Record):
    recording: tuple[str, str] = ("", "")
    rows: list[Row] = field(default_factory=list)

    def _rows_for(self, words: Sequence[str], rows: Sequence[Row]) -> Iterator[str]:
        """Lines for `words`, which share the span of `rows` by length, at its lowest confidence."""
        yield from (row.comments for row in rows)
        if len(words) == len(rows) == 1:
            yield rows[0].head + words[0] + rows[0].tail + "\n"
            return
        start, end = min(row.start for row in rows), max(row.end for row in rows)
        tail = min(
            rows, key=lambda row: float("inf") if row.confidence is None else row.confidence
        ).tail
        total, done = sum(map(len, words)), 0
        for word in words:
            first, last = (
                round(start + (end - start) * n / total, 3) for n in (done, done + len(word))
            )
            yield " ".join(
                [*self.recording, seconds(first), seconds(last - first), f"{word}{tail}\n"]
            )
            done += len(word)

    def retimed(self, sources: Sequence[tuple[str, range]]) -> str:
        """The rows for new words, each given with the rows that it came from."""
        groups: list[tuple[list[str], range]] = []
        for word, rows in sources:
            if groups and rows.start < groups[-1][1].stop:
                words, earlier = groups.pop()
                words.append(word)
                groups.append((words, range(earlier.start, max(earlier.stop, rows.stop))))
            else:
                groups.append(([word], rows))
        lines: list[str] = []
        done = 0
        for words, rows in groups:
            lines += (row.comments for row in self.rows[done : rows.start])
            lines += self._rows_for(words, self.rows[rows.start : rows.stop])
            done = rows.stop
        return "".join([*lines, *(row.comments for row in self.rows[done:])])


def _with_text(run: TimedWords) -> TimedWords:
    run.text = " ".join([row.word for row in run.rows])
    return run


def _ends_before(run: TimedWords, following: Row) -> bool:
    last = run.rows[-1]
    return following.start - last.end >= _PAUSE or (
        len(run.rows) >= _RUN and not joins_next(last.word)
    )


def read_ctm(lines: Lines, source: Source) -> Iterator[Record]:
    """A recording's channels can be interleaved, so each has an utterance open."""
    runs: dict[str, TimedWords] = {}
    comments, number, recording = "", 0, ""
    for number, line in lines:
        if not line.strip() or line.startswith(COMMENT):
            comments += line + "\n"
            continue
        if ("<" in line or "@" in line) and (sign := _SIGN_ROW.match(line)):
            yield from map(_with_text, runs.values())
            signed = AlternativesRow(number, "", head=comments + line, is_markup=True)
            signed.recording, signed.sign = (sign[1], sign[2]), sign[3].upper()
            if timed := _ROW.fullmatch(line):
                signed.start, signed.duration = float(timed[4]), float(timed[5])
            yield signed
            runs, comments = {}, ""
            continue
        match = _ROW.fullmatch(line)
        if not match:
            raise source.refusal(
                number, "is not CTM's file, channel, start, duration and word. Check --format."
            )
        head, file, channel, start, duration, word, tail, confidence = match.groups()
        certainty = float(confidence) if confidence and _NUMBER.fullmatch(confidence) else None
        row = Row(comments, head, word, tail, float(start), float(duration), certainty)
        if file != recording or (channel in runs and _ends_before(runs[channel], row)):
            yield from map(_with_text, runs.values())
            runs = {}
        if channel not in runs:
            runs[channel] = TimedWords(
                number, "", f"{file}-{channel}-{start}", recording=(file, channel)
            )
        runs[channel].rows.append(row)
        comments, recording = "", file
    yield from map(_with_text, runs.values())
    if comments:
        yield markup(number, comments[:-1])
