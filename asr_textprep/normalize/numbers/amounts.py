"""Amounts: a whole or decimal number, and perhaps a scale word, a unit or a percent sign."""

import re
from typing import NamedTuple

from asr_textprep.normalize.numbers import context
from asr_textprep.normalize.numbers.context import plain
from asr_textprep.normalize.numbers.declension import Case, State
from asr_textprep.normalize.numbers.words import (
    LONGEST,
    Noun,
    cardinal,
    counted,
    digit_by_digit,
    noun_phrase,
)
from asr_textprep.script.letters import ALEF, ARTICLE, LETTERS, MARKS, TATWEEL, strip_marks
from asr_textprep.script.tables import read_table

_POINT = "فَاصِلَةْ"
_RATIOS = {"%": "فِي الْمِائَةِ", "‰": "فِي الْأَلْفِ"}
_PER = {"س": "فِي السَّاعَةِ", "ث": "فِي الثَّانِيَةِ"}
_PER |= {"ساعة": _PER["س"], "h": _PER["س"], "ثانية": _PER["ث"], "s": _PER["ث"]}

_SCALES = {
    plain(spelling) + alef: Noun(singular, plural)
    for _, singular, plural, *others in read_table(__file__, "scales")
    for spelling in (singular, plural, *"".join(others).split())
    for alef in ("", ALEF)
}
_UNIT_ROWS = [
    (Noun(singular.split()[0], plural, *singular.split()[1:]), "".join(signs).split())
    for singular, plural, *signs in read_table(__file__, "units")
]
UNIT_SIGNS = {sign: noun for noun, signs in _UNIT_ROWS for sign in signs}
_UNIT_PLURALS = {plain(noun.plural): noun for noun, _ in _UNIT_ROWS}
_UNIT_WORDS = {plain(noun.singular): noun for noun, _ in _UNIT_ROWS if not noun.adjective}


def _any_of(signs: list[str]) -> str:
    return "|".join(map(re.escape, sorted(signs, key=len, reverse=True)))


SYMBOL_BEFORE = _any_of(
    [sign for sign in (*UNIT_SIGNS, *_RATIOS) if not sign[-1].isalnum() and sign not in "°℃"]
)
_ENDS = f"(?![{LETTERS}{MARKS}A-Za-z0-9])"
_GAP = r'(?: ?[)»"”])? ?'
_WORD = re.compile(f"({_GAP})([{LETTERS}][{LETTERS}{MARKS}{TATWEEL}]*+)")
_SIGN = re.compile(
    f"({_GAP})({_any_of([*UNIT_SIGNS, *_RATIOS])})(?:{_ENDS}|(?<!\\w)(?![0-9]))"
    f"(?: ?/ ?({_any_of([*_PER])}){_ENDS})?"
)
_OF_THE = re.compile(f" من {ARTICLE}([{LETTERS}{MARKS}]+)")
# After a currency sign: $5M.
_LATIN_SCALES = {"k": "الف", "m": "مليون", "mn": "مليون", "b": "مليار", "bn": "مليار"}
LATIN_SCALE = re.compile(f"(?i:{_any_of([*_LATIN_SCALES])})\\b")
_GROUPED = re.compile(
    r"([1-9][0-9]{0,2}(?:[,، ][0-9]{3})+)(?:\.([0-9]+))?"
    r"|([1-9][0-9]{0,2}(?:\.[0-9]{3}){2,})(?:,([0-9]+))?"
    r"|([0-9]+)(?:[.,،]([0-9]+))?"
)


class Number(NamedTuple):
    whole: str
    decimals: str = ""


def parse(digits: str) -> Number | None:
    """A comma before three digits separates thousands, and any other is a decimal point."""
    match = _GROUPED.fullmatch(digits)
    if not match:
        return None
    whole, *decimals = filter(None, match.groups())
    return Number(re.sub("[^0-9]", "", whole), "".join(decimals))


class Measure(NamedTuple):
    """What follows a number and belongs to it."""

    length: int = 0
    """How much of the text it takes up."""
    scale: Noun | None = None
    sign: str = ""
    per: str = ""
    unit: Noun | None = None
    noun: str = ""
    """The plain word that is counted, which stays in the text."""
    closing: str = ""
    """A bracket that stood between the number and its scale or unit."""
    among: str = ""
    """The plain plural in "three of the women", which gives only the gender."""

    @property
    def agreement(self) -> "Measure":
        """What the first number of a range agrees with, though it follows only the second."""
        return Measure(
            noun="" if self.scale else plain(self.unit.singular) if self.unit else self.noun
        )


def measure(after: str, number: Number, sign_before: str = "") -> Measure:
    end, scale, closing = 0, None, ""
    if (word := _WORD.match(after)) and (scale := _SCALES.get(plain(word[2]))):
        end, closing = word.end(), word[1].strip()
    elif sign_before and (short := LATIN_SCALE.match(after)):
        end, scale = short.end(), _SCALES[_LATIN_SCALES[short[0].lower()]]
    if not sign_before and (sign := _SIGN.match(after, end)):
        closing += sign[1].strip()
        return Measure(
            sign.end(), scale, sign[2], sign[3] or "", UNIT_SIGNS.get(sign[2]), "", closing
        )
    if sign_before:
        return Measure(end, scale, sign_before, "", UNIT_SIGNS.get(sign_before), "", closing)
    word = _WORD.match(after, end)
    noun = plain(word[2]) if word else ""
    if not (noun in _UNIT_WORDS or noun in _UNIT_PLURALS or context.is_counted(noun)):
        noun = ""
    if (
        word
        and number in (("1", ""), ("2", ""))
        and not scale
        and noun not in _UNIT_WORDS
        and context.is_single(noun)
    ):
        stem = strip_marks(word[2]).replace(TATWEEL, "")
        return Measure(word.end(), unit=Noun(stem, ""), closing=word[1].strip())
    if not noun and (whole := _OF_THE.match(after, end)):
        return Measure(end, scale, closing=closing, among=plain(whole[1]))
    if word and (unit := _UNIT_WORDS.get(noun)):
        # A unit that was left in the singular takes the form that its number calls for.
        is_regular = not (scale or number.decimals) and len(number.whole) <= LONGEST
        if is_regular and not strip_marks(counted(int(number.whole), unit, Case.GENITIVE)).endswith(
            f" {strip_marks(unit.singular)}"
        ):
            return Measure(word.end(), None, "", "", unit, "", word[1].strip())
    return Measure(end, scale, noun=noun, closing=closing)


def _decimals(digits: str) -> str:
    rest = digits.lstrip("0")
    if len(rest) > 3:
        return digit_by_digit(digits)
    words = [digit_by_digit(digits[: len(digits) - len(rest)])]
    words += [cardinal(int(rest), Case.GENITIVE, State.PAUSAL)] if rest else []
    return " ".join(filter(None, words))


def amount(
    number: Number, of: Measure, case: Case, *, definite: bool = False, alone: bool = False
) -> str:
    """The number with its scale and unit, in agreement with a noun that follows, unless `alone`."""
    value, decimals = int(number.whole), number.decimals if number.decimals.strip("0") else ""
    state = State.CONSTRUCT if (of.unit or of.noun) and not alone else State.INDEFINITE
    state = State.DEFINITE if definite else state
    if decimals:
        words = [
            cardinal(value, case, State.DEFINITE if definite else State.INDEFINITE),
            _POINT,
            _decimals(decimals),
        ]
        words += [noun_phrase(of.scale, Case.GENITIVE, state, number=1)] if of.scale else []
    elif of.scale:
        words = [counted(value, of.scale, case, state)]
    elif of.unit:
        words = [counted(value, of.unit, case, State.DEFINITE if definite else State.INDEFINITE)]
        words += [cardinal(1, case, State.INDEFINITE, of.unit.is_feminine)] * (
            value == 1 and of.unit.singular != of.unit.plural
        )
    else:
        unit = _UNIT_PLURALS.get(of.noun)
        is_feminine = (
            unit.is_feminine
            if unit
            else context.is_feminine(
                of.noun or of.among, plural=bool(of.among) or 3 <= value % 100 <= 10
            )
        )
        words = [cardinal(value, case, state, is_feminine)]
    if of.unit and (decimals or of.scale):
        words.append(noun_phrase(of.unit, Case.GENITIVE, State.INDEFINITE, number=1))
    return " ".join([*words, *filter(None, [_RATIOS.get(of.sign), _PER.get(of.per)])])
