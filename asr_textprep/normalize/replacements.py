"""Stretches of a line that are rewritten, kept apart so that words can be traced to the input."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from asr_textprep.script.letters import MARKS


class Replacement(NamedTuple):
    """The text for ``line[start:end]``."""

    start: int
    end: int
    text: str


def spaced(line: str, start: int, end: int, words: str) -> Replacement:
    """`words` in place of a stretch, with a space wherever a letter or digit touches it."""
    before = start > 0 and (line[start - 1].isalnum() or line[start - 1] in MARKS)
    return Replacement(start, end, " " * before + words + " " * line[end : end + 1].isalnum())


def stretches(line: str, replacements: Iterable[Replacement]) -> Iterator[Replacement]:
    """The whole of `line`: in turn a stretch that stays, perhaps empty, and one that does not."""
    done = 0
    for replacement in replacements:
        yield Replacement(done, replacement.start, line[done : replacement.start])
        yield replacement
        done = replacement.end
    yield Replacement(done, len(line), line[done:])
