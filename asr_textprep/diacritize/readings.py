"""Makes a word's `Reading`: from an engine's result, from two joined words, or from its marks."""

import re
from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from asr_textprep.diacritize.convention import COMPLETE, VOWEL_LETTERS, completed, is_complete
from asr_textprep.script.clitics import WHOLE, Article, Split
from asr_textprep.script.letters import LETTERS, SHORT_VOWELS, TANWEEN, strip_marks
from asr_textprep.script.words import TIDY_WORD, WORD, Word, parse_word
from asr_textprep.utterance import NBest, Reading

Key = TypeVar("Key")

_WITHOUT_TANWEEN = str.maketrans(TANWEEN, SHORT_VOWELS)
# A word with no marks that needs some: one of its letters is no alef.
BARE_WORD = re.compile(f"[{VOWEL_LETTERS}]*+[{LETTERS}]+")
_TIDY_AND_COMPLETE = re.compile(f"(?={TIDY_WORD}$){COMPLETE.pattern}")


class Engine(Protocol):
    """A diacritizer's model."""

    def rank(
        self,
        tokens: Sequence[str],
        line_lengths: Sequence[int],
        n_best: int,
        only: Sequence[int] = (),
    ) -> list[NBest]:
        """Up to `n_best` readings for each token of some lines, which lie end to end.

        Only Arabic words get any. If `only` lists places, an engine may leave the others empty.
        """


class DialectModel(Protocol):
    """The model of the dialects."""

    def engine(self, dialect: str) -> Engine:
        """The engine that reads this dialect. Its readings have `phones`."""


def make_reading(token: str, text: str, split: Split = WHOLE) -> Reading:
    """The reading of `token` as the fully marked `text`."""
    letters, spoken = strip_marks(text), text
    if not BARE_WORD.fullmatch(token):
        typed = parse_word(token)
        if (typed.marks[0] or typed.letters[0] in VOWEL_LETTERS) and is_complete(typed):
            spoken = str(typed)
    return Reading(token, text, letters, split, spoken)


def joined(first: Reading, second: Reading) -> Reading:
    """The reading of two words that were typed as one."""
    *stem, ending = first.meant.marks
    if ending[-1:] not in first.typed.marks[-1]:  # the first word is in construct: no tanween
        ending = ending.translate(_WITHOUT_TANWEEN)
    text = str(Word(first.letters, (*stem, ending))) + second.text
    split = first.split._replace(article=Article.ABSENT)
    return make_reading(first.token + second.token, text, split)


def own_reading(token: str) -> Reading | None:
    """The writer's reading, if `token` is a word whose marks leave no doubt."""
    if len(token) > 2 and BARE_WORD.fullmatch(token):
        return None
    if _TIDY_AND_COMPLETE.fullmatch(token):
        return Reading(token, token, strip_marks(token), WHOLE, token)
    meant = completed(parse_word(token)) if WORD.match(token) else None
    return meant and make_reading(token, str(meant))


def merged(change: Callable[[Reading], Key], readings: NBest) -> dict[Key, float]:
    """The total probability of each result of `change`. The best reading's result is first."""
    results: dict[Key, float] = {}
    for reading, probability in readings.items():
        key = change(reading)
        results[key] = results.get(key, 0) + probability
    return results
