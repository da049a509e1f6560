"""How a word's neighbours change its first and last sounds."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache

from asr_textprep.diacritize.transcripts import Token
from asr_textprep.pronounce.phones import DARK_L, LONG, PLAIN_L, SHORT, Phones
from asr_textprep.pronounce.word import Said, say
from asr_textprep.script.compounds import second_word_at
from asr_textprep.script.letters import ALEF, FEH, KASRA, MEEM, NOON, WAW
from asr_textprep.script.words import Word

_MIN = re.compile(f"(?:[{WAW}{FEH}].)?{MEEM}{KASRA}{NOON}.?")
_PLURAL_PRONOUNS = {("h", "u", "m"), ("h", "i", "m"), ("k", "u", "m"), ("t", "u", "m")}


class Start(IntEnum):
    """What comes before a word."""

    PAUSE = 0
    WORD = 1
    VOWEL_I = 2


class End(IntEnum):
    """What comes after a word."""

    PAUSE = 0
    WORD = 1
    ARTICLE = 2
    CONNECTING_ALEF = 3


def _helping_vowel(word: Word, phones: Phones, end: End) -> str:
    """The vowel that keeps three consonants apart: mina l-bayt, lahumu l-haqq, qalati l-bint."""
    if end == End.ARTICLE and _MIN.fullmatch(str(word)):
        return "a"
    return "u" if phones[-3:] in _PLURAL_PRONOUNS or word.letters.endswith(WAW + ALEF) else "i"


@lru_cache(400_000)
def in_context(word: Word, start: Start, end: End) -> Phones:
    if at := second_word_at(word.letters):
        first, second = (Word(word.letters[s], word.marks[s]) for s in (slice(at), slice(at, None)))
        phones = in_context(first, start, _end_before(say(second)))
        return phones + in_context(second, start_after(phones), end)
    full, pausal, connecting = say(word)
    phones = pausal if end == End.PAUSE else full
    if end in (End.ARTICLE, End.CONNECTING_ALEF):
        if phones[-1] in SHORT:  # a closed syllable cannot hold a long vowel: fi l-bayt
            phones = (*phones[:-1], SHORT[phones[-1]])
        elif phones[-1] not in LONG:
            phones = (*phones, _helping_vowel(word, phones, end))
    if connecting and start != Start.PAUSE:
        phones = phones[2:]
        if start == Start.VOWEL_I:
            phones = tuple(PLAIN_L if phone == DARK_L else phone for phone in phones)
    return phones


def start_after(phones: Phones) -> Start:
    return Start.VOWEL_I if phones[-1] == "i" else Start.WORD


def _end_before(following: Said | None) -> End:
    if following is None or not following.connecting:
        return End.WORD
    return End.ARTICLE if following.full[1] == "a" else End.CONNECTING_ALEF


def contexts(tokens: Sequence[Token]) -> Iterator[tuple[Word, Start, End] | None]:
    """Each Arabic word of a line, with what stands on either side. Other tokens give None."""
    words = [token.reading.said if token.reading else None for token in tokens]
    start = Start.PAUSE
    for token, word, following in zip(tokens, words, [*words[1:], None], strict=False):
        if word is None:
            start = Start.PAUSE
            yield None
        elif token.before_pause:
            yield word, start, End.PAUSE
            start = Start.PAUSE
        else:
            end = _end_before(following and say(following))
            yield word, start, end
            start = start_after(in_context(word, start, end))
