"""A guess at how an Arabic speaker says a word in Latin letters."""

import re
import unicodedata
from functools import lru_cache

from asr_textprep.corpus.notes import Event, Note
from asr_textprep.corpus.tags import TAG
from asr_textprep.pronounce.phones import Phones
from asr_textprep.pronounce.word import say
from asr_textprep.script.letters import ALEF_HAMZA_ABOVE, SHORT_VOWELS, SUKUN
from asr_textprep.script.tables import read_table
from asr_textprep.script.words import Word, parse_word

_NAMES = dict(read_table(__file__, "latin_names"))
_SOUNDS = dict(read_table(__file__, "latin_sounds"))
_SOUND = re.compile("|".join(sorted(_SOUNDS, key=len, reverse=True)))
_PART = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])|.")
_ENGLISH_HABITS = (
    (r"([^aeo])\1", r"\1"),  # a doubled consonant is said once
    ("c(?=[eiy])", "s"),
    ("(?<=[aeiou][^aeiou])e$", ""),  # a silent final e
    ("(?<=[^aeiou])y(?![aeiou])", "i"),
)
_LONGEST_ACRONYM = 3


def _respell(part: str) -> str:
    for pattern, replacement in _ENGLISH_HABITS:
        part = re.sub(pattern, replacement, part)
    spelling, open_consonant = "", False
    for sound in map(_SOUNDS.__getitem__, _SOUND.findall(part)):
        if sound[0] in SHORT_VOWELS:
            spelling = (spelling[:-1] if open_consonant else spelling + ALEF_HAMZA_ABOVE) + sound
        else:
            spelling += "".join(letter + SUKUN for letter in sound)
        open_consonant = sound[0] not in SHORT_VOWELS
    return spelling


@lru_cache(10_000)
def arabic_spelling(token: str) -> tuple[Word, ...]:
    """Vowelized Arabic words that sound like `token`. None for a tag or another script."""
    if TAG.fullmatch(token):
        return ()
    spellings = []
    for part in _PART.findall(
        unicodedata.normalize("NFKD", token).encode("ascii", "ignore").decode()
    ):
        short = len(part) == 1 or (part.isupper() and len(part) <= _LONGEST_ACRONYM)
        if short or not re.search("[aeiouy]", part.lower()):
            spellings += [_NAMES[char] for char in part.lower() if char in _NAMES]
        else:
            spellings.append(_respell(part.lower()))
    return tuple(map(parse_word, spellings))


def foreign_phones(token: str) -> Phones:
    return tuple(phone for word in arabic_spelling(token) for phone in say(word).full)


def foreign_note(token: str, index: int) -> Note:
    if TAG.fullmatch(token):
        return Note(index, Event.TAG, token)
    return Note(index, Event.LATIN if arabic_spelling(token) else Event.UNREADABLE, token)
