"""How an Arabic speaker says a word in another script: as the user lists it, or by a guess."""

from collections.abc import Iterable
from functools import lru_cache

from asr_textprep.corpus.notes import Event
from asr_textprep.corpus.tags import Tags
from asr_textprep.diacritize.wordlist import WordList
from asr_textprep.pronounce.accent import Loanword
from asr_textprep.pronounce.joins import word_forms
from asr_textprep.pronounce.latin import say_latin
from asr_textprep.pronounce.phones import ONSET, STEM_START
from asr_textprep.pronounce.spelling import in_dialect
from asr_textprep.script.dialect import Dialect
from asr_textprep.script.tables import CACHED_WORDS

# Replaced when it is full, not emptied: another thread may still be reading it.
_kept: list[dict[str, tuple[str, ...]]] = [{}]


def guesses(tokens: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """The guessed spellings of these tokens, among others.

    They are kept, so one call for a whole batch makes each `foreign_spelling` in it a look-up.
    """
    if len(known := _kept[0]) > CACHED_WORDS:
        known = _kept[0] = {}
    if new := {token for token in tokens if token not in known}:
        known.update(say_latin(new))
    return known


def foreign_spelling(
    token: str, tags: Tags, listed: WordList | None
) -> tuple[tuple[str, ...], Event | None]:
    """Vowelized Arabic words that sound like `token`, and the event if they are a guess or none."""
    if listed and token.casefold() in listed.respellings:
        return tuple(map(str, listed.respellings[token.casefold()])), None
    if token in tags:
        return (), Event.TAG
    guess = _kept[0].get(token) or guesses([token])[token]
    return guess, Event.LATIN if guess else Event.UNREADABLE


@lru_cache(CACHED_WORDS, typed=True)
def _phones(word: str, dialect: Dialect) -> str:
    if isinstance(word, Loanword):
        return in_dialect(word.phones, dialect)
    return word_forms([word], dialect)[word].full.replace(ONSET, "C")


def foreign_phones(words: tuple[str, ...], dialect: Dialect) -> str:
    """The result of `foreign_spelling` as one word, stressed on its last part."""
    return STEM_START.join([_phones(word, dialect) for word in words])
