"""The rewrites that turn a written line into spoken words, in the order in which they run."""

import re
from collections.abc import Callable
from typing import NamedTuple

from asr_textprep.corpus.notes import Event
from asr_textprep.normalize.abbreviations import find_abbreviations
from asr_textprep.normalize.characters import tidy_token
from asr_textprep.normalize.numbers.reader import find_numbers
from asr_textprep.normalize.proclitics import find_detached, find_loose_articles
from asr_textprep.normalize.replacements import Replacement
from asr_textprep.script.letters import FATHA, LETTERS, MARKS
from asr_textprep.script.words import WORD

_SPACES = re.compile("  +")
_LOOSE_HAMZA = re.compile("[\u0653-\u0655]")
# Most lines hold only words of two letters or more and plain punctuation, and one look shows it.
_NEEDS_WORK = re.compile(
    f"[^{LETTERS}{MARKS}](?:(?<![ .،؛؟:!()])|(?<=[{LETTERS}][(])"
    f"|(?=(?:[{LETTERS}]{FATHA}?|[{LETTERS}]{{2}}(?=[.]))(?![{LETTERS}{MARKS}])|.?[اإ]لخ(?![{LETTERS}])))"
)


class Finder(NamedTuple):
    """One rewrite of a line of `plain_characters`. It is given the result of the one before."""

    find: Callable[[str], list[Replacement]]
    event: Event | None = None
    """What each replacement is counted as."""
    vowelizes: bool = False
    """Whether it writes marks, which a caller that wants none strips from its replacements."""


def _find_spaces(line: str) -> list[Replacement]:
    return [Replacement(*run.span(), " ") for run in _SPACES.finditer(line)]


def _find_loose_hamzas(line: str) -> list[Replacement]:
    """Words in decomposed Unicode, which the later steps would not know."""
    words = WORD.finditer(line) if _LOOSE_HAMZA.search(line) else ()
    return [Replacement(*w.span(), tidy_token(w[0])) for w in words if _LOOSE_HAMZA.search(w[0])]


FINDERS = (
    Finder(_find_spaces),
    Finder(_find_loose_hamzas),
    Finder(find_numbers, Event.NUMBER, vowelizes=True),
    Finder(find_abbreviations, Event.ABBREVIATION),
    Finder(find_loose_articles, vowelizes=True),
    Finder(find_detached),
)


def needs_work(line: str) -> bool:
    """False only for a raw line whose tokens `plain_characters` and `FINDERS` leave as they are."""
    return bool(_NEEDS_WORK.search(f" {line}"))
