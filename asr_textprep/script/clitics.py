"""The grammar of proclitics: [conjunction + [particle + [article + stem]]]."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from asr_textprep.script.dialect import DIALECTS, MSA, Dialect
from asr_textprep.script.letters import (
    ALEF,
    ALEF_HAMZA_ABOVE,
    ALEFS,
    ARTICLE,
    BEH,
    DAL,
    KAF,
    LAM,
    LETTERS,
    NOON,
    TEH,
    WAW,
    YEH,
)
from asr_textprep.script.tables import read_table
from asr_textprep.script.words import Word

CONJUNCTIONS, PREPOSITIONS = MSA.with_role("conjunction"), MSA.with_role("preposition")
(FUTURE,) = MSA.with_role("future")
# Patterns for bare proclitics. After li, the article has no alef.
CONJUNCTION = f"[{''.join(CONJUNCTIONS)}]"
PREPOSITION = f"[{''.join(PREPOSITIONS)}]"
WITH_ARTICLE = f"{CONJUNCTION}?(?:[{BEH}{KAF}]?{ARTICLE}|{LAM}{LAM})"
CLITIC_MARKS = MSA.proclitic_marks
# A preposition with one of these is a word of its own (la-hum, "to them") and is never split.
PRONOUNS = frozenset(pronoun for pronoun in MSA.with_role("pronoun") if len(pronoun) > 1)


def pronoun_suffix(dialect: Dialect = MSA, *, first_person: bool = False, mark: str = "") -> str:
    """A pattern for a pronoun at a word's end, with the pattern `mark` after each letter.

    That of the `first_person` is left out unless asked for, since many stems end in its letter.
    """
    pronouns = dialect.with_role("pronoun", *["first person"] * first_person)
    return f"(?:{'|'.join(mark.join([*pronoun, '']) for pronoun in pronouns)})"


_PRESENT_PREFIXES = (ALEF, ALEF_HAMZA_ABOVE, NOON, TEH, YEH)
_TELLING = "".join([ALEFS, *CLITIC_MARKS, *PRONOUNS, *_PRESENT_PREFIXES])
_AS_PLAIN = {ord(letter): letter if letter in _TELLING else DAL for letter in LETTERS}
# Two proclitics, and one letter more than the longest pronoun. In a word so long, four decide.
_DECIDING = 6
_LONGEST_RUN = 3
_PRESENT = f"[{''.join(_PRESENT_PREFIXES)}].."
# For each role of a particle, how the stem after it must start.
_BEFORE = {"preposition": "", "fusing": "", "future": _PRESENT, "verbal": _PRESENT, "we": NOON}
PARTICLE_ROLES = tuple(_BEFORE)
_FALSE_ARTICLE = re.compile(
    f"(?:{'|'.join(stem for stem, _ in read_table(__file__, 'false_articles'))})"
    rf"(?:{ALEF}{TEH})?{pronoun_suffix(first_person=True)}?\b"
)


class Article(IntEnum):
    """Whether the stem has the article."""

    ABSENT = 0
    PRESENT = 1
    # Three lams are written as two: in li + al + lugha the article leaves no letter of its own.
    HIDDEN = 2


class Split(NamedTuple):
    """Which proclitics a word begins with."""

    conjunction: bool
    particle: int
    """The letters of a preposition or a verb's particle: two only in a dialect (ha-yruuh)."""
    article: Article

    @property
    def clitic_count(self) -> int:
        return self.conjunction + self.particle

    def stem(self, letters: str) -> str:
        """The word after its conjunction and particle, with the article spelled in full."""
        rest = letters[self.clitic_count :]
        if self.article == Article.HIDDEN:
            return ARTICLE + rest
        if self.article and rest[0] == LAM:
            return ALEF + rest
        return rest


SPLITS = tuple(Split(c, p, a) for a in Article for p in (False, True) for c in (False, True))
WHOLE = SPLITS[0]
_FUSED = {"لله": Article.HIDDEN} | dict.fromkeys(
    ("بالله", "للذي", "للذين", "للتي"), Article.PRESENT
)


def _fits(split: Split, letters: str) -> bool:
    rest = letters[split.clitic_count :]
    if len(rest) < (3 if split.article == Article.PRESENT else 2):
        return split == WHOLE
    if split.conjunction and letters[0] not in CONJUNCTIONS:
        return False
    particle = letters[split.conjunction] if split.particle else None
    if particle == FUTURE:
        return not split.article and rest[0] in _PRESENT_PREFIXES
    if particle and (particle not in PREPOSITIONS or rest in PRONOUNS):
        return False
    if split.article == Article.ABSENT:
        return True
    if particle == LAM:
        return rest[0] == LAM
    return split.article == Article.PRESENT and rest[0] in ALEFS and rest[1] == LAM


@lru_cache(10_000)
def _splits_of(start: str) -> tuple[Split, ...]:
    return tuple(split for split in SPLITS if _fits(split, start))


def possible_splits(letters: str) -> tuple[Split, ...]:
    """Every way in which the spelling of a word allows it to be split."""
    if letters[0] not in CLITIC_MARKS and letters[1:2] != LAM:
        return (WHOLE,)
    # A letter that is in no proclitic, prefix or pronoun stands for any other such.
    start = letters if len(letters) < _DECIDING else letters[:4].ljust(_DECIDING, DAL)
    return _splits_of(start.translate(_AS_PLAIN))


@cache
def _openings(name: str) -> dict[str, tuple[Split, re.Pattern[str]]]:
    """Each run of a dialect's proclitics, with its split and a pattern for what can follow."""
    dialect = DIALECTS[name]
    no_pronoun = f"(?!{pronoun_suffix(dialect)}$)"
    particles = {"": no_pronoun} | {
        letters: no_pronoun + _BEFORE[role]
        for letters, role, _ in dialect.clitics
        if role in _BEFORE
    }
    runs = {run: (Split(bool(run), 0, Article.ABSENT), re.compile("")) for run in ("", WAW)}
    for particle, conjunction in product(particles, ("", *dialect.with_role("conjunction"))):
        if conjunction != particle:
            split = Split(bool(conjunction), len(particle), Article.ABSENT)
            runs.setdefault(conjunction + particle, (split, re.compile(particles[particle])))
    return runs


def dialect_splits(letters: str, dialect: str) -> list[Split]:
    """`possible_splits` in a dialect, one for each length. `attach` undoes each exactly."""
    runs, splits = _openings(dialect), []
    for count in range(min(len(letters) - 1, _LONGEST_RUN + 1)):
        run, rest = runs.get(letters[:count]), letters[count:]
        if not (run and run[1].match(rest)):
            continue
        split = run[0]
        if not split.particle and rest.startswith(LAM + LAM) and len(rest) > _LONGEST_RUN:
            continue  # no stem opens with two lams
        opening = LAM if letters[:count].endswith(LAM) else ARTICLE
        if rest.startswith(opening) and len(rest) > len(opening) + 1:
            split = split._replace(article=Article.PRESENT)
        if attach(letters[:count], split.stem(letters)) == letters:
            splits.append(split)
    return splits or [WHOLE]


def has_clitic_marks(word: Word, split: Split) -> bool:
    """Whether each proclitic is bare or has a vowel of its own: bi- can be one, but not ba-."""
    clitics = zip(word.letters[: split.clitic_count], word.marks, strict=False)
    return all(not mark or mark in CLITIC_MARKS[letter] for letter, mark in clitics)


def fused_split(letters: str) -> Split | None:
    """The split of a preposition with Allah or a relative pronoun, which lexicons list whole."""
    conjunction = letters.startswith(CONJUNCTIONS)
    article = _FUSED.get(letters[conjunction:])
    return None if article is None else Split(conjunction, True, article)


def attach(clitics: Sequence[str], stem: str) -> str:
    """Spell bare proclitics and a stem as one word: li + al-sha'b loses the article's alef."""
    word = stem
    for clitic in reversed(clitics):
        has_article = word.startswith(ARTICLE) and len(word) > len(ARTICLE)
        if clitic == LAM and has_article and not _FALSE_ARTICLE.match(word):
            word = word[2:] if word[2] == LAM else word[1:]
        word = clitic + word
    return word
