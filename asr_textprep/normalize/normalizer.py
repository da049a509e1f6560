"""The presets, and the steps that they share."""

import re
from collections.abc import Callable, Sequence
from typing import Literal, get_args

from asr_textprep.corpus.filters import Filter
from asr_textprep.corpus.notes import Event, Note
from asr_textprep.errors import check_choice
from asr_textprep.normalize.characters import plain_characters, tidy_token
from asr_textprep.normalize.numbers import read_numbers
from asr_textprep.normalize.tokens import spoken_words
from asr_textprep.script.clitics import CONJUNCTION, PREPOSITION, WITH_ARTICLE, attach
from asr_textprep.script.letters import (
    ARTICLE,
    FATHA,
    LAM,
    LETTERS,
    MARKS,
    TATWEEL,
    WAW,
    fold,
)

Preset = Literal["asr", "tts", "fold"]

_OPENING = "\"'«“‘(\\["
_PREFIX = f"(?:{WITH_ARTICLE}|{CONJUNCTION}?{PREPOSITION})"
# A lone waw is "and". Other lone letters can be initials, so they are proclitics only when a
# tatweel or an opening quotation mark shows it.
_DETACHED = re.compile(
    f"(?<![^ {_OPENING}،,.؛:!؟])"
    f"({WAW}{FATHA}?|{_PREFIX}(?={TATWEEL}|[{_OPENING}]))"
    f"{TATWEEL}*+(?=[ {_OPENING}]) *+([{_OPENING}]*+) *+"
    f"([{LETTERS}][{MARKS}{TATWEEL}]*[{LETTERS}][{LETTERS}]*)"
)


def _join(match: re.Match[str]) -> str:
    prefix, quotes, word = match.groups()
    if prefix.endswith((ARTICLE, LAM + LAM)):
        return quotes + prefix + word.removeprefix(ARTICLE)
    return quotes + attach(prefix, word)


def clean(line: str, index: int, notes: list[Note]) -> str:
    """What all presets do: plain characters, numbers as words, proclitics joined, one space."""
    line, numbers = read_numbers(plain_characters(line))
    notes += (Note(index, Event.NUMBER, number) for number in numbers)
    return " ".join(filter(None, map(tidy_token, _DETACHED.sub(_join, line).split())))


def _words_only(line: str, index: int, notes: list[Note]) -> str:
    return " ".join(spoken_words(clean(line, index, notes), index, notes).words)


def _folded(line: str, index: int, notes: list[Note]) -> str:
    return fold(_words_only(line, index, notes))


_PRESETS: dict[Preset, Callable[[str, int, list[Note]], str]] = {
    "asr": _words_only,
    "tts": clean,
    "fold": _folded,
}


class Normalizer(Filter):
    """Cleans text and reads numbers out.

    ``tts`` keeps punctuation and ``asr`` drops it. ``fold`` is ``asr`` without marks, with every
    alef bare and final yeh undotted, as in Diehl et al.
    """

    def __init__(self, preset: Preset = "asr") -> None:
        check_choice("preset", preset, get_args(Preset))
        self.preset = preset

    def process(self, lines: Sequence[str], notes: list[Note]) -> list[str]:
        normalize = _PRESETS[self.preset]
        results = [normalize(line, index, notes) for index, line in enumerate(lines)]
        for index, (line, result) in enumerate(zip(lines, results, strict=True)):
            if line.strip() and not result:
                notes.append(Note(index, Event.EMPTY, line.strip()))
        return results
