"""What a run of digits is, judged from its shape and its neighbours, and how it is said."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

from asr_textprep.normalize.numbers import amounts, calendar, context
from asr_textprep.normalize.numbers.amounts import Measure, Number
from asr_textprep.normalize.numbers.context import is_in, is_noun_in, plain
from asr_textprep.normalize.numbers.declension import Case, State, decline
from asr_textprep.normalize.numbers.words import (
    AND,
    LONGEST,
    cardinal,
    digit_by_digit,
    fraction,
    ordinal,
)
from asr_textprep.script.letters import LETTERS, MARKS, TATWEEL

TO, _OVER, _HOUR, _BETWEEN, _YEAR, _DINAR = "إِلَى", "عَلَى", "ساعة", "بين", "سنة", "دينار"
_ENDS = f"(?![{LETTERS}{MARKS}0-9²³])"
_ERA = re.compile(f" ?(?:(ه{TATWEEL}*|هجرية?|للهجرة)|(م{TATWEEL}*|ميلادية?|للميلاد)){_ENDS}")
_PERIOD = re.compile(f" ?(?:(ص|[aA][mM])|(م|[pP][mM])){_ENDS}")
_NEXT_WORDS = re.compile(f" ?([{LETTERS}{MARKS}{TATWEEL}]*)" * 2)
_SEPARATOR = re.compile(" ?([-–/:]) ?")
_DIGITS = re.compile("[0-9]+")
# The second end of a range, which the month or the counted noun follows.
_OTHER_END = re.compile(" (?:[إا]لى|حتى|[أا]و|و) ?[0-9.,]+")
_DOTTED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{2}0")
_AGE = re.compile("(?:ال)?عمر")
_DECADE = "ات"
_LONGEST_ORDINAL = 3
_PHONE_DIGITS = 7


@dataclass(frozen=True)
class Written:
    """A run of digits and separators, and what stands around it."""

    digits: str
    before: list[str]
    """As `context.words_before` gives them."""
    after: str
    case: Case
    definite: bool = False
    """Whether the article is attached to it."""
    sign: str = ""
    """A currency or percent sign in front of it."""
    after_plus: bool = False
    parts: list[str] = field(init=False)
    separators: str = field(init=False)

    def __post_init__(self) -> None:
        pieces = _SEPARATOR.split(self.digits)
        object.__setattr__(self, "parts", pieces[::2])
        object.__setattr__(self, "separators", "".join(pieces[1::2]).replace("–", "-"))

    @property
    def previous(self) -> str:
        return self.before[0] if self.before else ""

    @cached_property
    def following(self) -> tuple[str, str]:
        words = _NEXT_WORDS.match(self.after)
        return (plain(words[1]), plain(words[2])) if words else ("", "")

    @property
    def whole(self) -> int | None:
        """The value, if it is a short run of digits and nothing else."""
        return int(self.digits) if self.digits.isdigit() and len(self.digits) <= 4 else None


# The words, and how many characters after the digits they stand for.
Said = tuple[str, int]


def _near(number: Written, name: str, words: int) -> bool:
    """Whether one of the last few words before the number is in a class of the table."""
    return any(is_noun_in(name, word) for word in number.before[:words])


def _with_era(words: str, after: str) -> Said:
    era = _ERA.match(after)
    if not era or len(era[0].strip(" " + TATWEEL)) > 1:
        return words, 0
    return f"{words} {calendar.HIJRI if era[1] else calendar.GREGORIAN}", era.end()


def _phone(number: Written) -> Said | None:
    runs = _DIGITS.findall(number.digits)
    digits = "".join(runs)
    is_dialled = _near(number, "phone", 3) and len(digits) > 2
    is_named = is_noun_in("label", number.previous) or runs[0].startswith("0") or number.after_plus
    is_long = len(digits) >= _PHONE_DIGITS and not set(number.digits) & set(".,،/:")
    leading_zero = number.digits.isdigit() and digits[0] == "0" and len(digits) > 2
    if (
        (is_dialled and not amounts.measure(number.after, Number("0")).noun)
        or (is_named and is_long)
        or leading_zero
        or max(map(len, runs)) > LONGEST
    ):
        return digit_by_digit(digits), 0
    return None


def _date(number: Written) -> Said | None:
    if number.separators == "-//" and number.parts[0].isdigit() and 0 < float(number.parts[0]) < 32:
        last = _date(replace(number, digits="/".join(number.parts[1:]), case=Case.GENITIVE))
        return last and (
            _span(number, [ordinal(int(number.parts[0]), Case.GENITIVE), last[0]]),
            last[1],
        )
    if (
        number.separators == "/"
        and _near(number, "dated", 1)
        and (day := calendar.day(number.parts[0], number.parts[1], Case.GENITIVE))
    ):
        return day, 0
    parts = number.parts if number.separators in ("//", "--") else number.digits.split(".")
    if len(parts) != 3 or not all(part.isdigit() for part in parts):
        return None
    if number.separators != "//" and not any(len(part) == 4 for part in parts):
        return None
    era = _ERA.match(number.after)
    case = Case.GENITIVE if number.previous.isalpha() else number.case
    words = calendar.date(parts, case, era and bool(era[1]))
    return _with_era(words, number.after) if words else None


def _time(number: Written) -> Said | None:
    after_hour = context.without_article(number.previous) == _HOUR
    period, has_period = _PERIOD.match(number.after), is_in("daytime", number.following[0])
    parts = re.split("[:.]", number.digits)
    if (
        set(number.separators) == {":"}
        and not after_hour
        and all(map(str.isdigit, parts))
        and len(parts[0]) < 3
    ):
        if _near(number, "ratio", 1) and len(parts[-1]) <= LONGEST:
            return f" {TO} ".join(
                cardinal(int(p[:LONGEST]), Case.GENITIVE, State.INDEFINITE) for p in parts
            ), 0
        if _near(number, "duration", 2) and len(parts) <= 3 and all(len(p) <= 2 for p in parts):
            return calendar.duration(parts, number.case), 0
        if _near(number, "match", 2) or (_near(number, "scripture", 2) and not has_period):
            return None
    is_clock = after_hour or has_period or (set(number.separators) == {":"})
    if not is_clock or not all(part.isdigit() and len(part) <= 2 for part in parts):
        return None
    has_period = has_period or bool(period) or is_in("daytime", number.following[1])
    words = calendar.time_of_day(
        parts,
        context.case_of_noun(number.before) if after_hour else number.case,
        has_period=has_period,
    )
    if words and period:
        return f"{words} {calendar.MORNING if period[1] else calendar.EVENING}", period.end()
    return (words, 0) if words else None


def _day_of_month(number: Written) -> Said | None:
    first, second = number.following
    if not (number.whole and number.whole <= 31):
        return None
    case = Case.GENITIVE if number.previous.isalpha() else number.case
    other = _OTHER_END.match(number.after)
    if (
        other
        and replace(number, after=number.after[other.end() :]).following[0] in calendar.MONTH_NAMES
    ):
        return ordinal(number.whole, case), 0
    if first in calendar.MONTH_NAMES:
        return f"{ordinal(number.whole, case)} {calendar.OF}", 0
    if first == plain(calendar.OF) and (second in calendar.MONTH_NAMES or is_in("month", second)):
        return ordinal(number.whole, case), 0
    return None


def _is_year(number: Written, digits: str) -> bool:
    if not digits.isdigit() or len(digits) > 4 or number.sign or number.definite:
        return False
    era = _ERA.match(number.after)
    if is_noun_in("year", number.previous) or (era and (era[1] or _near(number, "life", 2))):
        return True
    if int(digits) in calendar.YEARS and (era or number.previous in calendar.MONTH_NAMES):
        return not _near(number, "length", 3)
    of = amounts.measure(number.after, Number(digits))
    is_recent = 1900 <= int(digits) < 2100 or 1400 < int(digits) < 1450
    is_measured = of.scale or of.unit or of.sign or (of.noun and not int(digits) % 100)
    return is_recent and not is_measured


def _years(number: Written) -> Said | None:
    """One year, a span of years, or a season such as 2014/2015."""
    if (
        len(number.parts) > 2
        or not _is_year(number, number.parts[0])
        or not number.parts[-1].isdigit()
        or len(number.parts[-1]) > 4
    ):
        return None
    case = Case.GENITIVE if number.previous.isalnum() else number.case
    is_feminine = number.previous.endswith(_YEAR)
    cases = (case, Case.GENITIVE if number.separators == "-" else case)
    years = [
        cardinal(int(part), own, State.INDEFINITE, is_feminine)
        for part, own in zip(number.parts, cases, strict=False)
    ]
    return _with_era(
        _span(number, years) if number.separators == "-" else " ".join(years), number.after
    )


def _ordinal(number: Written) -> Said | None:
    """After a definite singular noun, a definite number is an ordinal: the 21st century."""
    if not number.whole or len(number.digits) > _LONGEST_ORDINAL or number.sign:
        return None
    first, second = number.following
    if number.definite and first == plain(calendar.OF) and _AGE.match(second):
        return ordinal(number.whole, number.case, True), 0
    of = amounts.measure(number.after, Number(number.digits))
    if number.definite and not of.length:
        if number.after.startswith(_DECADE) and number.whole % 10 == 0:
            tens = cardinal(number.whole, Case.GENITIVE, State.DEFINITE)
            return tens + decline(_DECADE, number.case, State.DEFINITE), len(_DECADE)
        if _near(number, "regnal", 1) or (_near(number, "age", 1) and not of.noun):
            return ordinal(number.whole, Case.GENITIVE, _near(number, "age", 1)), 0
    # Adjectives may stand between the noun and the number.
    phrase = [*takewhile(context.without_article, number.before[:3])]
    nouns = [noun for word in phrase if (noun := context.without_article(word))]
    if not nouns and context.is_possessed(number.previous):
        nouns = [context.without_pronoun(number.previous)]
    if not nouns or of.length or (not number.definite and not is_in("ordered", nouns[0])):
        return None
    if of.noun and (not number.definite or not is_in("ordered", nouns[0])):
        return None
    case, plural = (
        context.case_of_noun(number.before[max(0, len(phrase) - 1) :]),
        context.is_plural(nouns[0]),
    )
    is_feminine = context.is_feminine(nouns[0], plural=plural)
    if plural and not is_in("ordered", nouns[0]):
        return cardinal(number.whole, case, State.DEFINITE, is_feminine), 0
    return ordinal(number.whole, case, is_feminine), 0


def _span(number: Written, ends: list[str]) -> str:
    return (f" {AND}" if number.previous.endswith(_BETWEEN) else f" {TO} ").join(ends)


def _pair(number: Written) -> Said | None:
    """A fraction or a range. Two numbers near a word of sport are a score."""
    if number.separators not in ("-", "/"):
        return None
    low, high = map(amounts.parse, number.parts)
    if not (low and high) or float(".".join(low)) >= float(".".join(high)):
        return None
    of = amounts.measure(number.after, high, number.sign)
    if _near(number, "match", len(number.before)) and not of.length:
        return None
    if number.separators == "/" and not (low.decimals or high.decimals):
        is_rating = _near(number, "rated", 2)
        if int(low.whole) and int(high.whole) <= 10 and not is_rating:
            state = (
                State.CONSTRUCT
                if number.following[0] and not is_in("preposition", number.following[0])
                else State.INDEFINITE
            )
            return fraction(int(low.whole), int(high.whole), number.case, state), 0
        ends = amounts.amount(low, Measure(), number.case), amounts.amount(high, of, Case.GENITIVE)
        return f" {calendar.OF if is_rating else _OVER} ".join(ends) + of.closing, of.length
    start = amounts.amount(low, of.agreement, number.case, alone=True)
    return _span(number, [start, amounts.amount(high, of, Case.GENITIVE)]) + of.closing, of.length


def _amount(number: Written) -> Said | None:
    value = amounts.parse(number.digits)
    if not value or len(value.whole) > LONGEST:
        return None
    of = amounts.measure(number.after, value, number.sign)
    # 3.500 is in thousands, unless it is of millions, a share, or dinars with their 1,000 fils.
    if _DOTTED_THOUSANDS.fullmatch(number.digits) and not (
        of.scale or of.sign or of.noun.startswith(_DINAR)
    ):
        value = Number("".join(value))
    if is_noun_in("label", number.previous) and not of.length:
        of = of._replace(noun="")
    if other := _OTHER_END.match(number.after):
        far = amounts.measure(number.after[other.end() :], value)
        return amounts.amount(
            value, far.agreement, number.case, definite=number.definite, alone=True
        ), 0
    return amounts.amount(value, of, number.case, definite=number.definite) + of.closing, of.length


def _row(number: Written) -> Said:
    """A score, a version or a list: each number in turn."""
    runs = _DIGITS.findall(number.digits)
    if len("".join(runs)) > LONGEST and not number.separators:
        return digit_by_digit("".join(runs)), 0
    values = [amounts.parse(part) for part in number.parts]
    numbers = [value for value in values if value] if all(values) else [*map(Number, runs)]
    if any(len(value.whole) > LONGEST for value in numbers):
        return digit_by_digit("".join(runs)), 0
    of = amounts.measure(number.after, numbers[-1], number.sign)
    words = [
        amounts.amount(value, Measure(), number.case)
        if value.decimals
        else cardinal(int(value.whole), number.case, State.PAUSAL)
        for value in numbers
    ]
    if of.length or number.sign:
        words[-1] = amounts.amount(numbers[-1], of, number.case) + of.closing
    return " ".join(words), of.length


_KINDS: tuple[Callable[[Written], Said | None], ...] = (
    _date,
    _time,
    _day_of_month,
    _phone,
    _years,
    _ordinal,
    _pair,
    _amount,
)


def say(number: Written) -> Said:
    return next(filter(None, (kind(number) for kind in _KINDS)), None) or _row(number)
