"""Lines whose text stands behind a label: a voice's quoted prompts, and timed transcripts."""

import re
from collections.abc import Iterator
from functools import partial

from asr_textprep.corpus.formats.record import Lines, Record, Source, as_id, markup

# Festival's ( id "text" ), and the Arabic Speech Corpus's "file.wav" "text".
_FESTIVAL = re.compile(r'\s*+\(\s*+(?P<id>[!#-~]++)\s++"(?P<text>.*)"\s*+\)\s*+')
_QUOTED = re.compile(r'\s*+"(?P<id>[^"]+\.(?i:wav|flac|mp3))"\s++"(?P<text>.*)"\s*+')
_ESCAPED = re.compile(r'\\(["\\])')
_CLOCK = r"(?:[0-9]{1,3}:){1,2}[0-9]{2}(?:[.,][0-9]{1,3})?"
_SECONDS = r"[0-9]{1,6}\.[0-9]{1,6}"
# Whisper's [start --> end] and [1.00s -> 2.50s], a [start] alone, and Audacity's labels.
TIMES = re.compile(
    rf"\s*+\[(?:{_CLOCK}|(?:{_CLOCK}|{_SECONDS}s?) *-+> *(?:{_CLOCK}|{_SECONDS}s?))\]\s*"
    rf"|{_SECONDS}\t{_SECONDS}(?:\t|$)"
)


def match_prompt(line: str) -> re.Match[str] | None:
    return _FESTIVAL.fullmatch(line) or _QUOTED.fullmatch(line)


def read_prompts(lines: Lines, source: Source) -> Iterator[Record]:
    escaped = partial(re.compile(r'["\\]').sub, r"\\\g<0>")
    for number, line in lines:
        if not line.strip():
            yield markup(number, line)
        elif match := match_prompt(line):
            start, end = match.span("text")
            text, quote = match["text"], None
            if match.re is _FESTIVAL:
                text, quote = _ESCAPED.sub(r"\1", text), escaped
            tail = line[end:] + "\n"
            yield Record(number, text, as_id(match["id"]), line[:start], tail, quote or str)
        else:
            raise source.refusal(
                number, 'is not ( id "text" ) or "file.wav" "text". Mend it, or check --format.'
            )


def read_timed(lines: Lines, source: Source) -> Iterator[Record]:
    """A line without times is all text. Times can repeat, so lines are numbered."""
    for number, line in lines:
        if line.strip():
            at = match.end() if (match := TIMES.match(line)) else 0
            yield Record(number, line[at:], str(number), line[:at], quote=str, is_numbered=True)
        else:
            yield markup(number, line)
