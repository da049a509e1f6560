"""A word's reading: from the network's choices, from two joined words, or from typed marks."""

from functools import lru_cache
from typing import NamedTuple

from asr_textprep.diacritize import choices
from asr_textprep.diacritize.convention import VOWEL_LETTERS, is_complete, with_sukuns
from asr_textprep.script.clitics import SPLITS, WHOLE, Article, Split
from asr_textprep.script.compounds import second_word_at
from asr_textprep.script.letters import ALEF, SHORT_VOWELS, TANWEEN, strip_marks
from asr_textprep.script.words import CLUSTER, WORD, Word, parse_word

_WITHOUT_TANWEEN = str.maketrans(TANWEEN, SHORT_VOWELS)


class Reading(NamedTuple):
    """What the network makes of one word in its context."""

    typed: Word
    """The word as it was typed."""
    meant: Word
    """The word in standard spelling, with all its marks."""
    split: Split

    @property
    def said(self) -> Word:
        """The word to pronounce. One that its writer marked in full is taken as it stands."""
        return self.typed if is_complete(self.typed) else self.meant


def _plain_alefs(token: str, typed: Word) -> list[int]:
    """The places of the alefs that the writer's marks show to be no hamza and no yeh.

    Such an alef holds the marks of the letter before it, or is bare in a fully marked word.
    """
    complete = is_complete(typed)
    return [
        i
        for i, (cluster, letter, mark) in enumerate(
            zip(CLUSTER.findall(token), *typed, strict=False)
        )
        if letter in VOWEL_LETTERS
        and not mark
        and (strip_marks(cluster) != cluster or (complete and letter == ALEF))
    ]


@lru_cache(200_000)
def decode_reading(token: str, codes: bytes) -> Reading | None:
    if not WORD.match(token):
        return None
    typed = parse_word(token)
    last = len(typed.letters) - 1
    decoded = [
        choices.decode_letter(letter, code, i == last)
        for i, (letter, code) in enumerate(zip(typed.letters, codes, strict=False))
    ]
    for i in _plain_alefs(token, typed) if any(typed.marks) else ():
        decoded[i] = typed.letters[i], ""
    letters = "".join([letter for letter, _ in decoded])
    marks = with_sukuns(letters, [label for _, label in decoded])
    return Reading(typed, Word(letters, marks), SPLITS[codes[-1]])


@lru_cache(200_000)
def token_parts(token: str) -> tuple[str, ...]:
    """A token, or the two words that were run together in it."""
    letters = parse_word(token).letters if WORD.match(token) else ""
    at = second_word_at(letters)
    if not at or len(clusters := CLUSTER.findall(token)) != len(letters):
        return (token,)
    return "".join(clusters[:at]), "".join(clusters[at:])


def joined(first: Reading, second: Reading | None) -> Reading:
    assert second is not None
    typed = Word(first.typed.letters + second.typed.letters, first.typed.marks + second.typed.marks)
    *stem, ending = first.meant.marks
    if ending[-1:] not in first.typed.marks[-1]:  # the first word is in construct: no tanween
        ending = ending.translate(_WITHOUT_TANWEEN)
    meant = Word(first.meant.letters + second.meant.letters, (*stem, ending, *second.meant.marks))
    return Reading(typed, meant, first.split._replace(article=Article.ABSENT))


@lru_cache(200_000)
def _own_reading(token: str) -> Reading | None:
    word = parse_word(token)
    return Reading(word, word, WHOLE) if is_complete(word) else None


def as_marked(line: str) -> list[Reading] | None:
    """The writer's own readings, if every word in the line has all its marks."""
    readings = []
    for match in WORD.finditer(line):
        if (reading := _own_reading(match[0])) is None:
            return None
        readings.append(reading)
    return readings
