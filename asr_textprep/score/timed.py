"""The words of a CTM by recording, and how sclite shares them among an STM's segments."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from asr_textprep.corpus.formats.ctm import AlternativesRow, TimedWords
from asr_textprep.corpus.formats.lines import Segment
from asr_textprep.corpus.formats.record import Record
from asr_textprep.errors import TextprepError
from asr_textprep.score.markup import DEEPEST, NOTHING, Alternatives, Part

# A file and a channel.
Recording = tuple[str, str]


class TimedPart(NamedTuple):
    """A word, or alternatives with the earliest start and the latest middle of their words."""

    part: Part
    start: float
    middle: float
    line: int
    end: float = 0
    confidence: float | None = None


def recording_key(recording: Recording) -> Recording:
    """NIST's tools ignore the case of these names."""
    return recording[0].lower(), recording[1].lower()


def joined(parts: Iterable[TimedPart]) -> list[Part]:
    """The parts without their times, with the words in a row as one stretch of text."""
    stretches: list[Part] = []
    for is_word, run in groupby((own.part for own in parts), lambda part: isinstance(part, str)):
        alike = list(run)
        stretches += [" ".join(map(str, alike))] if is_word else alike
    return stretches


def _alternatives(branches: list[list[TimedPart]], line: int) -> list[TimedPart]:
    timed = [own for branch in branches for own in branch if own.middle >= 0]
    if not timed:
        return []
    start, middle = min(own.start for own in timed), max(own.middle for own in timed)
    return [TimedPart(Alternatives(list(map(joined, branches))), start, middle, line)]


def timed_parts(name: str, records: Iterable[Record]) -> dict[Recording, list[TimedPart]]:
    """Each recording's words and alternatives, in order of time."""
    spellings: dict[Recording, Recording] = {}
    # For each recording: its parts so far, and then the branches of each open <ALT_BEGIN>.
    recordings: dict[Recording, list[list[list[TimedPart]]]] = {}
    opened: list[int] = []

    def unbalanced(line: int) -> TextprepError:
        return TextprepError(
            f"{name}:{line}: alternatives take the rows <ALT_BEGIN>, <ALT> between them, and "
            "<ALT_END>. Add the one that is missing."
        )

    for record in records:
        if not isinstance(record, TimedWords | AlternativesRow):
            continue
        recording = spellings.setdefault(recording_key(record.recording), record.recording)
        groups, line = recordings.setdefault(recording, [[[]]]), record.line
        if isinstance(record, TimedWords):
            groups[-1][-1] += (
                TimedPart(word, r.start, r.start + r.duration / 2, line, r.end, r.confidence)
                for word, r in zip(record.text.split(), record.rows, strict=True)
            )
        elif record.sign == "@":
            if len(groups) > 1:
                middle = record.start + record.duration / 2
                groups[-1][-1].append(TimedPart(NOTHING, record.start, middle, line))
        elif record.sign == "<ALT_BEGIN>" and len(groups) <= DEEPEST:
            groups.append([[]])
            opened.append(line)
        elif record.sign == "<ALT>" and len(groups) > 1:
            groups[-1].append([])
        elif record.sign == "<ALT_END>" and len(groups) > 1:
            closed = _alternatives(groups.pop(), opened.pop())
            groups[-1][-1] += closed
        else:
            raise unbalanced(line)
    if opened:
        raise unbalanced(opened[0])
    return {key: sorted(own[0][0], key=attrgetter("start")) for key, own in recordings.items()}


def by_segment(
    parts: Sequence[TimedPart], segments: Iterable[Segment]
) -> Iterator[tuple[Segment, Sequence[TimedPart]]]:
    """Each segment in turn takes the words whose middles are before its end. The last takes all."""
    *earlier, last = sorted(segments, key=attrgetter("start"))
    done = 0
    for segment in earlier:
        # sclite holds a segment's times in single precision, which decides a word on the border.
        first, end = done, float(np.float32(segment.end))
        while done < len(parts) and parts[done].middle < end:
            done += 1
        yield segment, parts[first:done]
    yield last, parts[done:]
