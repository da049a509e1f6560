"""What a spoken word means as a numeral, and a line as a row of such words."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from itertools import accumulate, product
from typing import NamedTuple

from asr_textprep.normalize import numbers
from asr_textprep.normalize.characters import plain_characters
from asr_textprep.normalize.numbers.context import plain
from asr_textprep.normalize.numbers.declension import Case, State, dual, feminine
from asr_textprep.normalize.numbers.words import MSA, cardinal
from asr_textprep.script.clitics import CONJUNCTIONS, PREPOSITIONS
from asr_textprep.script.letters import (
    ALEF,
    ALEF_HAMZA_ABOVE,
    ALEF_MAKSURA,
    ARTICLE,
    FEH,
    HEH,
    LAM,
    MARKS,
    SHADDA,
    SHORT_VOWELS,
    TEH,
    TEH_MARBUTA,
    WAW,
    YEH,
    YEH_HAMZA,
)
from asr_textprep.script.tables import Interned, read_table
from asr_textprep.script.words import ATTACHED

_THEH = "\u062b"
_FOLDED = str.maketrans({TEH_MARBUTA: HEH, ALEF_MAKSURA: YEH, _THEH: TEH})
_INVISIBLE = "\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_PIECES = re.compile(rf"([\w{ATTACHED}{MARKS}]+|[^\s{_INVISIBLE}])")
# A vowel on the lam of alf, "thousand", makes it "he wrote" or "he got used to".
_VERB = re.compile(f"{LAM}[{SHADDA}{SHORT_VOWELS}]+{FEH}")
THOUSAND = 1000


class WordClass(Enum):
    UNIT = auto()
    """Zero to ten."""
    TEEN = auto()
    """Eleven to nineteen in one word, as dialects have them."""
    TENS = auto()
    HUNDREDS = auto()
    SCALE = auto()
    ORDINAL = auto()
    FRACTION = auto()


class Numeral(NamedTuple):
    """A number word. The value of a fraction is its denominator."""

    kind: WordClass
    value: int
    size: int = 1
    """How many of a scale or a fraction the word itself says. A plural says none."""
    is_standard: bool = True
    stem: str = ""
    """The word without proclitics, as `fold` gives it."""
    clitics: str = ""
    """Its conjunction and preposition."""
    is_definite: bool = False


def fold(word: str) -> str:
    """The form in which spoken words are compared: no marks, hamza on alef, or doubtful dots."""
    return plain(plain_characters(word)).translate(_FOLDED)


@cache
def words_of(name: str) -> frozenset[str]:
    """A class of ``context_words.tsv``."""
    rows = read_table(__file__, "context_words")
    return frozenset(fold(word) for own, words in rows if own == name for word in words.split())


def _standard_words() -> Iterator[tuple[str, Numeral]]:
    """Every form that `normalize` writes."""
    sizes = {
        WordClass.UNIT: range(11),
        WordClass.TENS: range(20, 100, 10),
        WordClass.HUNDREDS: range(100, THOUSAND, 100),
    }
    states = State.INDEFINITE, State.CONSTRUCT
    for kind, values in sizes.items():
        for value, case, state, is_feminine in product(values, Case, states, (False, True)):
            word = fold(cardinal(value, case, state, is_feminine))
            yield word, Numeral(kind, value)
            yield word.replace(ALEF + YEH_HAMZA, YEH_HAMZA), Numeral(kind, value)
    duals = [*product(Case, states)]
    for form in duals:
        yield from ((dual(stem, *form), Numeral(WordClass.UNIT, 2)) for stem in MSA.digits[2][:2])
    yield MSA.phrases["one_in_eleven_feminine"], Numeral(WordClass.UNIT, 1)
    for value, digit in enumerate(MSA.digits[1:], 1):
        for word in (digit.ordinal, feminine(digit.ordinal)):
            yield word, Numeral(WordClass.ORDINAL, value)
    for name in ("first", "first_feminine"):
        yield MSA.phrases[name], Numeral(WordClass.ORDINAL, 1)
    for size, singular, plural, *others in read_table(numbers.__file__, "msa/scales"):
        for word in (singular, *"".join(others).split(), plural):
            is_plural = fold(word) == fold(plural) or word.endswith(ALEF + TEH)
            yield word, Numeral(WordClass.SCALE, int(size), int(not is_plural))
            if not is_plural:
                yield word + ALEF, Numeral(WordClass.SCALE, int(size))
                yield from ((dual(word, *f), Numeral(WordClass.SCALE, int(size), 2)) for f in duals)


def _listed_words() -> Iterator[tuple[str, Numeral]]:
    for kind, value, dialect, spellings in read_table(__file__, "number_words"):
        if kind == "thousands":
            numeral = Numeral(WordClass.SCALE, THOUSAND, int(value), False)
        else:
            numeral = Numeral(WordClass[kind.upper()], int(value), 1, dialect == "standard")
        yield from ((word, numeral) for word in spellings.split())


def _fractions() -> Iterator[tuple[str, Numeral]]:
    for value, digit in enumerate(MSA.digits[2:], 2):
        yield digit.fraction, Numeral(WordClass.FRACTION, value)
        yield digit.fraction + ALEF, Numeral(WordClass.FRACTION, value)
        yield digit.fractions, Numeral(WordClass.FRACTION, value, 0)
    for case in Case:  # the duals of other fractions are spelled like the tens
        yield (
            dual(MSA.digits[3].fraction, case, State.INDEFINITE),
            Numeral(WordClass.FRACTION, 3, 2),
        )


def _table(*entries: tuple[str, Numeral]) -> dict[str, Numeral]:
    """Each entry behind every run of proclitics. A shorter run wins, and then an earlier entry."""
    stems: dict[str, Numeral] = {}
    for word, numeral in entries:
        stems.setdefault(fold(word), numeral._replace(stem=fold(word)))
    table: dict[str, Numeral] = {}
    for article, conjunction, preposition in product(
        ("", ARTICLE), ("", *CONJUNCTIONS), ("", *PREPOSITIONS)
    ):
        clitics = conjunction + preposition
        prefix = clitics + (article.removeprefix(ALEF) if preposition == LAM else article)
        for stem, numeral in stems.items():
            table.setdefault(
                prefix + stem, numeral._replace(clitics=clitics, is_definite=bool(article))
            )
    return {word: numeral for word, numeral in table.items() if word not in words_of("no_number")}


_LISTED = [*_listed_words()]
_NUMERALS = _table(*_standard_words(), *[e for e in _LISTED if e[1].kind != WordClass.FRACTION])
# Kept apart, since a fifth is spelled like five.
_FRACTIONS = _table(*_fractions(), *[e for e in _LISTED if e[1].kind == WordClass.FRACTION])
_ONE, _TEN = fold(MSA.digits[1].masculine), fold(MSA.phrases["teen"])
_AND_ONE = _NUMERALS[fold(MSA.phrases["one_in_eleven"])]._replace(clitics=WAW)


def _numeral(word: str) -> Numeral | None:
    numeral = _NUMERALS.get(_KEYS[word])
    if numeral and numeral.stem == _ONE and ALEF_HAMZA_ABOVE in word:
        return _AND_ONE
    return None if numeral and numeral.value == THOUSAND and _VERB.search(word) else numeral


_KEYS, _MEANINGS = Interned(fold), Interned(_numeral)


class Line:
    """The words and signs of a line, by place. A place outside it holds nothing."""

    def __init__(self, text: str) -> None:
        self._pieces = _PIECES.split(text)
        self.words = self._pieces[1::2]
        self.numerals = list(map(_MEANINGS.__getitem__, self.words))

    def key(self, at: int) -> str:
        """The word as `fold` gives it."""
        return _KEYS[self.words[at]] if 0 <= at < len(self.words) else ""

    def is_in(self, name: str, at: int) -> bool:
        return self.key(at) in words_of(name)

    def is_word(self, at: int) -> bool:
        return self.key(at).isalpha()

    def numeral(self, at: int) -> Numeral | None:
        numeral = self.numerals[at] if 0 <= at < len(self.words) else None
        if not numeral:
            return None
        if numeral.stem in words_of("teh_only") and _THEH in self.words[at]:
            hundred = _NUMERALS.get(self.key(at + 1))
            return numeral if hundred and hundred.value == 100 and not hundred.clitics else None
        # Without its hamza, "and eleven" starts like "one".
        return _AND_ONE if self.key(at) == _ONE and self.key(at + 1) == _TEN else numeral

    def fraction(self, at: int) -> Numeral | None:
        return _FRACTIONS.get(self.key(at))

    def after_and(self, at: int) -> int | None:
        """The place of the word that "and" at this place belongs to, attached or not."""
        if self.key(at) == WAW:
            numeral = self.numeral(at + 1)
            return None if numeral and numeral.clitics else at + 1
        numeral = self.numeral(at)
        return at if (numeral.clitics == WAW if numeral else self.key(at)[:1] == WAW) else None

    def offsets(self) -> list[int]:
        """Word `i` lies between items ``2 * i`` and ``2 * i + 1``."""
        return list(accumulate(map(len, self._pieces)))
