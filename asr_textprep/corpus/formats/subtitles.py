"""SRT, SBV and WebVTT. A cue is an utterance. Its number, times, line breaks and styling stay."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from asr_textprep.corpus.formats.record import Lines, Record, Source, markup

VTT_HEADER = "WEBVTT"
_TIME = r"(?:([0-9]{1,3}):)?([0-9]{1,2}):([0-9]{1,2})(?:[.,]([0-9]{1,3}))?"
TIMING = re.compile(rf"[\s\u200e\u200f]*{_TIME}(?:\s*-+>\s*|(?<=\.[0-9]{{3}}),){_TIME}")
_VTT_BLOCK = re.compile(rf"(?:{VTT_HEADER}|NOTE|STYLE|REGION)(?:\s|$)")
# <i>, </font>, <v Name>, <c.yellow>, <00:00:01.500>, {\an8}, and a line break.
_STYLING = re.compile(
    r"</?(?:[ibusvc]|font|lang|ruby|rt)(?:[. ][^<>\n]{0,200})?>|<[0-9:.]{5,13}>"
    r"|\{\\[^{}\n]{0,200}\}|\n",
    re.IGNORECASE,
)
_LONGEST_CUE = 10_000
# A result less like its text than this, as phones are, is divided in proportion.
_LEAST_SIMILARITY = 0.2

_Block = list[tuple[int, str]]


class _Style(NamedTuple):
    """A tag or a line break, and how many characters of the cue's text precede it."""

    offset: int
    written: str


def _unstyled(written: str) -> tuple[str, list[_Style]]:
    """A cue's text on one line, and what was taken out of it."""
    text, styles, done = "", [], 0
    for match in _STYLING.finditer(written):
        text += written[done : match.start()]
        styles.append(_Style(len(text), match[0]))
        text += " " * (match[0] == "\n")
        done = match.end()
    return text + written[done:], styles


def _aligned(text: str, result: str, offsets: Sequence[int]) -> Iterator[int]:
    """The place in `result` of each of these ascending offsets in `text`."""
    from rapidfuzz.distance import Levenshtein  # here, so that other commands start sooner

    if Levenshtein.normalized_similarity(text, result) < _LEAST_SIMILARITY:
        yield from (offset * len(result) // len(text) for offset in offsets)
        return
    steps = iter(Levenshtein.opcodes(text, result))
    step = next(steps)
    for offset in offsets:
        while step.src_end < offset or (step.tag == "insert" and offset < len(text)):
            step = next(steps)
        yield min(step.dest_start + offset - step.src_start, step.dest_end)


def _nearest(places: Sequence[int], place: int) -> int:
    at = bisect_left(places, place)
    return min(places[max(0, at - 1) : at + 1], key=lambda own: abs(own - place))


def _restyled(written: str, result: str) -> str:
    """`result` with the cue's styling at the same words, or as near them as can be told."""
    text, styles = _unstyled(written)
    if result == text:
        return written
    if not (styles and text and result):
        return result
    words = list(re.finditer(r"\S+|$", result))
    starts, ends = [word.start() for word in words], [word.end() for word in words]
    pieces, done = [], 0
    places = _aligned(text, result, [style.offset for style in styles])
    for (offset, style), place in zip(styles, places, strict=True):
        while place < len(result) and unicodedata.combining(result[place]):
            place += 1
        if offset in (0, len(text)):
            place = len(result) if offset else 0
        elif text[offset].isspace():
            place = place if result[place : place + 1].isspace() else _nearest(ends, place)
        elif text[offset - 1].isspace():
            place = place if result[place - 1 : place].isspace() else _nearest(starts, place)
        pieces += [result[done:place], style]
        done = max(done, place)
    # A line break takes the place of a space, and a blank line would end the cue.
    lines = "".join([*pieces, result[done:]]).replace("\n ", "\n").split("\n")
    return "\n".join(filter(str.strip, lines))


def _written(before: str, result: str) -> str:
    text = _restyled(before, result)
    return text + "\n" if text else ""


def _milliseconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> int:
    whole = (int(hours or 0) * 60 + int(minutes)) * 60 + int(seconds)
    return whole * 1000 + int((fraction or "").ljust(3, "0"))


def _cue(block: _Block, at: int, seen: Counter[str], source: Source) -> Record:
    """The cue whose times are on the block's line `at`. Its id is those times, in milliseconds."""
    lines = [line for _, line in block]
    timing = TIMING.match(lines[at])
    assert timing
    times = timing.groups()
    start, end = _milliseconds(*times[:4]), _milliseconds(*times[4:])
    name, seconds = f"{start:08}-{end:08}", (end - start) / 1000
    seen[name] += 1
    name += f"-{seen[name]}" * (seen[name] > 1)
    first = at + 1 + "".join(lines[at + 1 : at + 2]).isspace()  # after YouTube's line of one space
    head, written = "\n".join([*lines[:first], ""]), "\n".join(lines[first:])
    if len(written) > _LONGEST_CUE:
        raise source.refusal(block[at][0], f"the cue has over {_LONGEST_CUE:,} characters. Cut it.")
    line = block[min(first, len(block) - 1)][0]
    return Record(
        line, _unstyled(written)[0], name, head, "", partial(_written, written), seconds=seconds
    )


def _block_records(block: _Block, seen: Counter[str], source: Source) -> Iterator[Record]:
    """The lines between two blank ones: usually one cue, but a blank line can be missing."""
    timings = [at for at, (_, line) in enumerate(block) if TIMING.match(line)]
    first = timings[0] if timings else len(block)
    if _VTT_BLOCK.match(block[0][1]):
        yield from (markup(*line) for line in block[:first])
        starts = timings[:1]
    elif first > 1 or not timings:
        raise source.refusal(
            block[0][0],
            "is not under a cue's times, such as 00:00:01,000 --> 00:00:02,500. Mend the times, "
            "remove the blank line above, or check --format.",
        )
    else:
        starts = [0]
    starts += [at - block[at - 1][1].strip().isdecimal() for at in timings[1:]]
    for at, (start, end) in zip(timings, pairwise([*starts, len(block)]), strict=True):
        yield _cue(block[start:end], at - start, seen, source)


def read_subtitles(lines: Lines, source: Source) -> Iterator[Record]:
    block: _Block = []
    seen = Counter[str]()
    for number, line in lines:
        # YouTube starts a cue with a line of one space.
        if line.strip() or (
            line and block and TIMING.match(block[-1][1]) and "align:" in block[-1][1]
        ):
            block.append((number, line))
        else:
            yield from _block_records(block, seen, source) if block else ()
            yield markup(number, line)
            block = []
    yield from _block_records(block, seen, source) if block else ()
