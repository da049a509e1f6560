"""Cardinals, ordinals and fractions, in agreement with what they count."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from asr_textprep.normalize.numbers.declension import (
    Case,
    State,
    decline,
    dual,
    feminine,
    masculine_plural,
    with_article,
)
from asr_textprep.script.letters import FATHA, KASRA, SUKUN, TEH_MARBUTA, WAW, YEH
from asr_textprep.script.tables import read_table

AND = WAW + FATHA
_HUNDRED, _ONE_OF_MANY = "مِائَة", "أَحَد"
_FEMININE_ONE_OF_MANY = "إِحْدَى"
_FIRST = {False: "أَوَّل", True: "أُولَى"}
_TEEN = {False: "عَشَرَ", True: "عَشْرَةَ"}
_AFTER = "بَعْدَ"


class _Digit(NamedTuple):
    masculine: str
    feminine: str
    ordinal: str
    tens: str
    fraction: str
    fractions: str


class Noun(NamedTuple):
    """A noun without its ending, and perhaps an adjective for it."""

    singular: str
    plural: str
    adjective: str = ""

    @property
    def is_feminine(self) -> bool:
        return self.singular.endswith(TEH_MARBUTA)


_DIGITS = [_Digit(*row[1:]) for row in read_table(__file__, "number_words")]
# Reversed, so that of two names for one value the first is kept.
_SCALES = {int(row[0]): Noun(*row[1:3]) for row in reversed(read_table(__file__, "scales"))}
LONGEST = len(str(max(_SCALES))) + 2


def _unit(digit: int, case: Case, state: State, is_feminine: bool) -> str:
    stem = _DIGITS[digit].feminine if is_feminine else _DIGITS[digit].masculine
    if digit < 3 and state == State.CONSTRUCT:  # one and two never govern a noun
        state = State.INDEFINITE
    return dual(stem, case, state) if digit == 2 else decline(stem, case, state)


def _teen(digit: int, case: Case, state: State, is_feminine: bool) -> str:
    """Both halves end in a whatever the case, except that twelve begins with a dual."""
    if digit == 1:
        first = _FEMININE_ONE_OF_MANY if is_feminine else _ONE_OF_MANY + FATHA
    elif digit == 2:
        first = dual(_DIGITS[2][is_feminine], case, State.CONSTRUCT)
    else:
        first = _unit(digit, Case.ACCUSATIVE, State.CONSTRUCT, is_feminine)
    ten = _TEEN[is_feminine]
    return f"{first} {ten[:-1] + SUKUN if state == State.PAUSAL else ten}"


def _hundreds(digit: int, case: Case, state: State) -> str:
    if digit <= 2:
        return (decline if digit == 1 else dual)(_HUNDRED, case, state)
    first = decline(_DIGITS[digit].feminine, case, State.CONSTRUCT)
    if digit == 8:  # written without its yeh
        first = _DIGITS[digit].feminine.removesuffix(YEH)
    return first + decline(_HUNDRED, Case.GENITIVE, state)


def _parts(number: int, case: Case, state: State, is_feminine: bool) -> list[str]:
    """The parts that "and" joins. Units come before tens. Only the last is in construct."""
    inner = State.INDEFINITE if state == State.CONSTRUCT else state
    parts = []
    for scale, noun in _SCALES.items():
        count, number = divmod(number, scale)
        if count:
            parts += _counted_parts(count, noun, case, inner if number else state)
    hundreds, rest = divmod(number, 100)
    tens, digit = divmod(rest, 10)
    if hundreds:
        parts.append(_hundreds(hundreds, case, inner if rest else state))
    if 0 < rest <= 10:
        parts.append(_unit(rest, case, state, is_feminine))
    elif tens == 1:
        parts.append(_teen(digit, case, state, is_feminine))
    elif tens:
        if digit == 1 and is_feminine:
            parts.append(_FEMININE_ONE_OF_MANY)
        elif digit:
            parts.append(_unit(digit, case, inner, is_feminine))
        parts.append(masculine_plural(_DIGITS[tens].tens, case, state))
    return parts


def _counted_parts(count: int, noun: Noun, case: Case, state: State) -> list[str]:
    """Three to ten take a genitive plural, 11 to 99 an accusative singular, 100 a genitive."""
    rest = count % 100
    if rest in (1, 2):  # the noun itself says "one" or "two"
        inner = State.INDEFINITE if state == State.CONSTRUCT else state
        before = _counted_parts(count - rest, noun, case, inner) if count > rest else []
        return [*before, noun_phrase(noun, case, state, number=rest)]
    *parts, last = _parts(count, case, State.CONSTRUCT, noun.is_feminine) or [
        _DIGITS[0].masculine + SUKUN
    ]
    own_case = Case.ACCUSATIVE if rest > 10 else Case.GENITIVE
    state = State.INDEFINITE if state == State.DEFINITE else state
    return [
        *parts,
        f"{last} {noun_phrase(noun, own_case, state, number=3 if 3 <= rest <= 10 else 1)}",
    ]


def noun_phrase(noun: Noun, case: Case, state: State, *, number: int) -> str:
    """The singular, dual or plural, as `number` is 1, 2 or more. Plural things are feminine."""
    inflect = dual if number == 2 else decline
    words = [inflect(noun.plural if number > 2 else noun.singular, case, state)]
    if noun.adjective:
        stem = feminine(noun.adjective) if noun.is_feminine or number > 2 else noun.adjective
        words.append(inflect(stem, case, state))
    return " ".join(words)


def _joined(parts: Iterable[str], state: State) -> str:
    return f" {AND}".join(map(with_article, parts) if state == State.DEFINITE else parts)


@lru_cache(10_000)
def cardinal(number: int, case: Case, state: State, is_feminine: bool = False) -> str:
    return _joined(
        _parts(number, case, state, is_feminine) or [_unit(0, case, state, False)], state
    )


def counted(number: int, noun: Noun, case: Case, state: State = State.INDEFINITE) -> str:
    """`number` of `noun`. `state` is the noun's."""
    if number % 100 in (1, 2) and noun.singular == noun.plural:  # a loan with no dual
        return f"{cardinal(number, case, State.INDEFINITE)} {noun.singular}"
    return _joined(_counted_parts(number, noun, case, state), state)


def digit_by_digit(digits: str) -> str:
    return " ".join(_unit(int(digit), Case.NOMINATIVE, State.PAUSAL, False) for digit in digits)


def ordinal(number: int, case: Case, is_feminine: bool = False) -> str:
    """With its article. Past a hundred it is "the fifth after the hundred"."""
    rest = number % 100
    tens, digit = divmod(rest, 10)
    if not rest:
        return cardinal(number, case, State.DEFINITE)
    if number > rest:
        after = cardinal(number - rest, Case.GENITIVE, State.DEFINITE)
        return f"{ordinal(rest, case, is_feminine)} {_AFTER} {after}"
    stem = _DIGITS[rest if rest == 10 else digit].ordinal
    stem = _FIRST[is_feminine] if rest == 1 else feminine(stem) if is_feminine else stem
    if 10 < rest < 20:
        first = stem if stem.endswith(KASRA + YEH) else stem + FATHA
        return f"{with_article(first)} {_TEEN[is_feminine]}"
    parts = [decline(stem, case, State.DEFINITE)] if digit or rest == 10 else []
    if tens > 1:
        parts.append(masculine_plural(_DIGITS[tens].tens, case, State.DEFINITE))
    return _joined(parts, State.DEFINITE)


def fraction(numerator: int, denominator: int, case: Case, state: State) -> str:
    """Halves to tenths."""
    return counted(numerator, Noun(*_DIGITS[denominator][4:]), case, state)
