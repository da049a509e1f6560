"""A guess at how an Arabic speaker says a word in Latin letters."""

import re
import unicodedata
from functools import lru_cache

from asr_textprep.corpus.notes import Event
from asr_textprep.corpus.tags import Tags
from asr_textprep.diacritize.wordlist import WordList
from asr_textprep.normalize.numbers.declension import Case, State
from asr_textprep.normalize.numbers.words import cardinal
from asr_textprep.pronounce.joins import word_forms
from asr_textprep.pronounce.phones import ONSET, STEM_START
from asr_textprep.script.dialect import Dialect
from asr_textprep.script.letters import ALEF_HAMZA_ABOVE, SHORT_VOWELS, SUKUN
from asr_textprep.script.tables import read_table
from asr_textprep.script.words import parse_word

_NAMES = dict(read_table(__file__, "latin_names"))
_SOUNDS = dict(read_table(__file__, "latin_sounds"))
_SOUND = re.compile("|".join(sorted(_SOUNDS, key=len, reverse=True)))
_PART = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[1-9][0-9]{1,3}(?![0-9])|.")
_DOTTED_INITIALS = re.compile(r"(?:[A-Za-z]\.)+[A-Za-z]")
_ENGLISH_HABITS = (
    (r"([^aeo])\1", r"\1"),  # a doubled consonant is said once
    ("c(?=[eiy])", "s"),
    ("(?<=[^aeiou])le$", "el"),
    ("(?<=[aeiou][^aeiou])e$", ""),  # a silent final e
    ("(?<=[^aeiou])y(?![aeiou])", "i"),
)
_LONGEST_ACRONYM = 3
# Capitals that no syllables fit are an acronym too: NASA is a word, but UNHCR and HDMI are not.
_UNSAYABLE = re.compile(
    "[^AEIOUY]{4}|[^AEIOUYS][^AEIOUY][^AEIOUYS]$|^[^AEIOUYS][^AEIOUYLRHW]|[AEIOU]{3}"
)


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
def _guess(token: str) -> tuple[str, ...]:
    spellings = []
    plain = unicodedata.normalize("NFKD", token).encode("ascii", "ignore").decode()
    plain = plain.replace(".", " ") if _DOTTED_INITIALS.fullmatch(plain) else plain
    for part in _PART.findall(re.sub("'(?=[a-z])", "", plain)):
        if part.isdigit() and len(part) > 1:  # COVID-19
            spellings += cardinal(int(part), Case.GENITIVE, State.PAUSAL).split()
            continue
        short = len(part) == 1 or (part.isupper() and len(part) <= _LONGEST_ACRONYM)
        if (
            short
            or not re.search("[aeiouy]", part.lower())
            or (part.isupper() and _UNSAYABLE.search(part))
        ):
            spellings += [_NAMES[char] for char in part.lower() if char in _NAMES]
        else:
            spellings.append(_respell(part.lower()))
    return tuple(str(parse_word(spelling)) for spelling in spellings)


def foreign_spelling(
    token: str, tags: Tags, listed: WordList | None
) -> tuple[tuple[str, ...], Event | None]:
    """Vowelized Arabic words that sound like `token`, and the event if they are a guess or none."""
    if listed and token.casefold() in listed.respellings:
        return tuple(map(str, listed.respellings[token.casefold()])), None
    if token in tags:
        return (), Event.TAG
    return _guess(token), Event.LATIN if _guess(token) else Event.UNREADABLE


@lru_cache(10_000)
def foreign_phones(words: tuple[str, ...], dialect: Dialect) -> str:
    """The result of `foreign_spelling` as one word, stressed on its last part."""
    forms = word_forms(words, dialect)
    return STEM_START.join(forms[word].full.replace(ONSET, "C") for word in words)
