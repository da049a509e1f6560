"""A word's reading: from an engine, from two joined words, or from typed marks."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol, TypeVar

from asr_textprep.diacritize.convention import VOWEL_LETTERS, completed, is_complete
from asr_textprep.script.clitics import WHOLE, Article, Split
from asr_textprep.script.compounds import second_word_at
from asr_textprep.script.letters import SHORT_VOWELS, TANWEEN
from asr_textprep.script.tables import CACHED_WORDS
from asr_textprep.script.words import CLUSTER, WORD, Word, parse_word

Key = TypeVar("Key")

_WITHOUT_TANWEEN = str.maketrans(TANWEEN, SHORT_VOWELS)


class Reading(NamedTuple):
    """What an engine makes of one word in its context."""

    typed: Word
    """The word as it was typed."""
    meant: Word
    """The word in standard spelling, with all its marks."""
    split: Split

    @property
    def said(self) -> Word:
        """The word to pronounce. One that its writer marked in full is taken as it stands."""
        typed = self.typed
        could_be = typed.marks[0] or typed.letters[0] in VOWEL_LETTERS
        return typed if could_be and is_complete(typed) else self.meant


# A word's likeliest readings, best first, each with its probability.
Ranked = dict[Reading, float]


class Engine(Protocol):
    """Reads the tokens of some lines, laid end to end. Only Arabic words get a reading."""

    def rank(
        self, tokens: Sequence[str], line_lengths: Sequence[int], n_best: int
    ) -> list[Ranked]: ...


@lru_cache(CACHED_WORDS)
def token_parts(token: str) -> tuple[str, ...]:
    """A token, or the two words that were run together in it."""
    letters = parse_word(token).letters if WORD.match(token) else ""
    at = second_word_at(letters)
    if not at or len(clusters := CLUSTER.findall(token)) != len(letters):
        return (token,)
    return "".join(clusters[:at]), "".join(clusters[at:])


def joined(first: Reading, second: Reading) -> Reading:
    typed = Word(first.typed.letters + second.typed.letters, first.typed.marks + second.typed.marks)
    *stem, ending = first.meant.marks
    if ending[-1:] not in first.typed.marks[-1]:  # the first word is in construct: no tanween
        ending = ending.translate(_WITHOUT_TANWEEN)
    meant = Word(first.meant.letters + second.meant.letters, (*stem, ending, *second.meant.marks))
    return Reading(typed, meant, first.split._replace(article=Article.ABSENT))


@lru_cache(CACHED_WORDS)
def own_reading(token: str) -> Reading | None:
    """The writer's reading, if `token` is a word whose marks leave no doubt."""
    if not WORD.match(token):
        return None
    typed = parse_word(token)
    meant = completed(typed)
    return meant and Reading(typed, meant, WHOLE)


def merged(change: Callable[[Reading], Key], ranked: Ranked) -> dict[Key, float]:
    """The probability of each result of `change`. The best reading's result stays first."""
    results: dict[Key, float] = {}
    for reading, probability in ranked.items():
        key = change(reading)
        results[key] = results.get(key, 0) + probability
    return results
