"""Stretches of a line that are rewritten, kept apart so that words can be traced to the input."""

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
