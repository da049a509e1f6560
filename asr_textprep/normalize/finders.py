"""The rewrites that turn a written line into spoken words, in the order in which they run."""

import re
from collections.abc import Callable
from typing import NamedTuple

from asr_textprep.corpus.notes import Event
from asr_textprep.corpus.tags import TAG_PHONES
from asr_textprep.normalize.abbreviations import find_abbreviations
from asr_textprep.normalize.addresses import find_addresses
from asr_textprep.normalize.characters import signs_in, tidy_token
from asr_textprep.normalize.english import find_english_numbers
from asr_textprep.normalize.entities import find_entities
from asr_textprep.normalize.lone_letters import find_letter_names, find_other_genders
from asr_textprep.normalize.numbers.local_signs import find_currency_letters
from asr_textprep.normalize.numbers.reader import find_numbers
from asr_textprep.normalize.plates import find_plates
from asr_textprep.normalize.proclitics import find_detached, find_loose_articles
from asr_textprep.normalize.quran import find_opening_letters, find_verse_signs, may_hold_opening
from asr_textprep.normalize.replacements import Replacement
from asr_textprep.normalize.signs import find_lone_signs, find_loose_powers, find_signs
from asr_textprep.normalize.stamps import find_stamps
from asr_textprep.script.letters import LETTERS, MARKS, strip_marks
from asr_textprep.script.words import WORD

_SPACES = re.compile("  +")
_OPENING = re.compile(r"[\[(<]")
_BRACKETED = re.compile(rf"([\[(<])([\w {MARKS}]{{3,30}})([\])>])")
_LOOSE_HAMZA = re.compile("[\u0653-\u0655]")
_SPACED_TAG = "|".join(
    {tag[1:].split("_")[0] for tag in TAG_PHONES if tag[0] == "(" and "_" in tag}
)
_SHORT_WORD = (
    f"(?![{LETTERS}]{{5}})"
    f"(?:[{LETTERS}](?:[{MARKS}]?|[{LETTERS}](?=[.)]))|.?[اإ]لخ|تغ|صلعم)(?![{LETTERS}{MARKS}])"
)
# Most lines hold only words of two letters or more and plain punctuation, and one look shows it.
_NEEDS_WORK = re.compile(
    f"[^{LETTERS}{MARKS}](?:{_SHORT_WORD}|(?<! )(?:(?<![.،؛؟:!()])|(?<=[{LETTERS}][(])|(?<= [)])"
    f"|(?<=[(])(?: |(?:{_SPACED_TAG}) )))"
)


class Finder(NamedTuple):
    """One rewrite of a line of `plain_characters`. It is given the result of the one before."""

    find: Callable[[str], list[Replacement]]
    event: Event | None = None
    """What each replacement is counted as."""
    vowelizes: bool = False
    """Whether it writes marks, which a caller that wants none strips from its replacements."""
    is_standard: bool = False
    """Whether its marks are those of Standard Arabic, which a dialect's line goes without."""
    keeps_written: bool = False
    """Whether it only cleans, and so is also for text that is to stay in its written form."""


def _find_spaces(line: str) -> list[Replacement]:
    return [Replacement(*run.span(), " ") for run in _SPACES.finditer(line)] if "  " in line else []


def _find_loose_hamzas(line: str) -> list[Replacement]:
    """Words in decomposed Unicode, which the later steps would not know."""
    words = WORD.finditer(line) if _LOOSE_HAMZA.search(signs_in(line)) else ()
    return [Replacement(*w.span(), tidy_token(w[0])) for w in words if _LOOSE_HAMZA.search(w[0])]


def _find_spaced_tags(line: str) -> list[Replacement]:
    """A tag is one token, however it was typed: ``[ not clear ]`` becomes ``[not_clear]``.

    In square brackets, words that describe a sound go: ``[music playing]`` becomes ``[music]``.
    """
    found = []
    for match in _BRACKETED.finditer(line) if _OPENING.search(signs_in(line)) else ():
        words = (strip_marks(match[2]) if match[1] == "[" else match[2]).split()
        tag = match[1] + "_".join(words) + match[3]
        if tag not in TAG_PHONES and match[1] + match[3] == "[]" and 1 < len(words) <= 3:
            tag = f"[{words[0]}]" if not line.startswith("(", match.end()) else tag  # not a link
        if tag != match[0] and tag in TAG_PHONES:
            found.append(Replacement(*match.span(), tag))
    return found


FINDERS = (
    Finder(find_entities, keeps_written=True),
    Finder(find_verse_signs, Event.SYMBOL, keeps_written=True),
    Finder(find_opening_letters, Event.ABBREVIATION, vowelizes=True),
    Finder(_find_spaces, keeps_written=True),
    Finder(_find_loose_hamzas, keeps_written=True),
    Finder(_find_spaced_tags, keeps_written=True),
    Finder(find_addresses, Event.ABBREVIATION, vowelizes=True),
    Finder(find_stamps),
    Finder(find_other_genders, Event.SYMBOL),
    Finder(find_plates, Event.NUMBER, vowelizes=True),
    Finder(find_loose_powers),
    Finder(find_english_numbers, Event.NUMBER),
    Finder(find_currency_letters, Event.ABBREVIATION),
    Finder(find_abbreviations, Event.ABBREVIATION),
    Finder(find_signs, Event.ABBREVIATION, vowelizes=True, is_standard=True),
    Finder(find_numbers, Event.NUMBER, vowelizes=True),
    Finder(find_lone_signs, Event.ABBREVIATION, vowelizes=True, is_standard=True),
    Finder(find_loose_articles, vowelizes=True, is_standard=True),
    Finder(find_detached, keeps_written=True),
    Finder(find_letter_names, vowelizes=True),
)


def needs_work(line: str) -> bool:
    """False only for a raw line whose tokens `plain_characters` and `FINDERS` leave as they are."""
    return bool(_NEEDS_WORK.search(f" {line}")) or may_hold_opening(line)
