"""Formats with one utterance on each line: plain text, Kaldi's, and NIST's TRN and STM."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import starmap

from asr_textprep.corpus.formats.record import Lines, Record, Source, as_id, markup
from asr_textprep.script.words import WORD

COMMENT = ";;"
TIME = r"[0-9]+\.?[0-9]*|\.[0-9]+"
_KALDI_ID = re.compile(r"\s*(\S*)(\s?)")
_SENTENCE_START, _SENTENCE_END = re.compile(r"\s*<s>\s*"), "</s>"
_DECODER_SCORE = re.compile(r" -[0-9]+$")
_TRN_ID = re.compile(r"\s?\(([^()]+)\)\s*$")
_STM_HEAD = re.compile(rf"\s*(\S+)\s+(\S+)\s+(\S+)\s+({TIME})\s+({TIME})(?:\s+|$)")
_STM_LABELS = re.compile(r"(<[^\s<>]*>)(?:\s+|$)")
_NOT_SCORED = re.compile("IGNORE_TIME_SEGMENT_IN_SCORING|IGNORETIMESEGMENTINSCORING", re.I)


@dataclass(slots=True)
class Segment(Record):
    """An STM record."""

    recording: tuple[str, str] = ("", "")
    start: float = 0
    end: float = 0
    speaker: str = ""


def read_text(lines: Lines, source: Source) -> Iterator[Record]:
    return starmap(Record, lines)


def read_kaldi(lines: Lines, source: Source) -> Iterator[Record]:
    for number, line in lines:
        match = _KALDI_ID.match(line)
        assert match
        if not source.format_given and WORD.fullmatch(match[1]):
            raise source.refusal(
                number,
                f"starts with the word {match[1]}, not an utterance id. "
                "Use --format text if the file has no ids, or else --format kaldi.",
            )
        # Kaldi takes only a space or a tab after the id.
        head = match[1] + (match[2] if match[2] in "\t" else " ")
        yield Record(number, line[match.end() :], match[1], head)


def read_trn(lines: Lines, source: Source) -> Iterator[Record]:
    for number, line in lines:
        if not line.strip() or line.startswith(COMMENT):
            yield markup(number, line)
        elif match := _TRN_ID.search(line, max(0, line.rfind("(") - 1)):
            # Sphinx has <s> and </s> around the words, and its decoder a score after the id.
            start = opening.end() if (opening := _SENTENCE_START.match(line)) else 0
            words = line[start : match.start()]
            if words.rstrip().endswith(_SENTENCE_END):
                words = words.rstrip().removesuffix(_SENTENCE_END).rstrip()
            name = as_id(_DECODER_SCORE.sub("", match[1]))
            yield Record(number, words, name, line[:start], line[start + len(words) :] + "\n")
        else:
            raise source.refusal(number, "does not end with (an-id), as TRN does. Check --format.")


def read_stm(lines: Lines, source: Source) -> Iterator[Record]:
    """Where ids are needed, segments with the same times are told apart by speaker, then number."""
    records = _stm_records(lines, source)
    if not source.needs_ids:
        return records
    whole, seen = list(records), Counter[str]()
    segments = [own for own in whole if isinstance(own, Segment) and not own.is_markup]
    sharing = Counter(segment.id for segment in segments)
    for segment in (own for own in segments if sharing[own.id] > 1):
        name = f"{segment.id}-{segment.speaker}"
        seen[name] += 1
        segment.id = name if seen[name] == 1 else f"{name}-{seen[name]}"
    return iter(whole)


def _stm_records(lines: Lines, source: Source) -> Iterator[Record]:
    for number, line in lines:
        if not line.strip() or line.startswith(COMMENT):
            yield markup(number, line)
            continue
        head = _STM_HEAD.match(line)
        if not head:
            raise source.refusal(
                number,
                "does not start with STM's file, channel, speaker, start and end. Check --format.",
            )
        labels = _STM_LABELS.match(line, head.end())
        at = labels.end() if labels and labels[1] not in source.tags else head.end()
        file, channel, speaker, start, end = head.groups()
        segment = Segment(
            number, line[at:], f"{file}-{channel}-{start}-{end}", line[:at], speaker=speaker
        )
        segment.recording, segment.start, segment.end = (file, channel), float(start), float(end)
        segment.seconds = segment.end - segment.start
        if _NOT_SCORED.search(segment.text):
            segment.head, segment.text, segment.is_markup = line, "", True
        yield segment
