"""Dates and years."""

import re
from dataclasses import replace

from asr_textprep.normalize.numbers import amounts
from asr_textprep.normalize.numbers.context import (
    MONTH_NAMES,
    is_in,
    is_single,
    is_stem_in,
    sentence_before,
)
from asr_textprep.normalize.numbers.quantities import Date, Era, Pair, Series, Year
from asr_textprep.normalize.numbers.written import OTHER_END, Parsed, Written, next_words
from asr_textprep.script.letters import ALEF, LETTERS, MARKS, TATWEEL, TEH

_THIS_MONTH = re.compile(r" من (?:(?:هذا|ذلك|نفس) ال|كل )شهر\b")
_ERA = re.compile(
    f" ?(?:(ه{TATWEEL}*|هجرية?|للهجرة)|(م{TATWEEL}*|ميلادية?|للميلاد))(?![{LETTERS}{MARKS}0-9²³])"
)
_OF, _TO, _YEAR, _BEFORE_CHRIST = "من", "الى", "سنة", ("قبل", "الميلاد")
_OF_IT = "منه"
_PLURAL = ALEF + TEH
HIJRI_YEARS, _YEARS = range(1300, 1500), range(1000, 2100)
# As on a card: 09/27.
_EXPIRY = re.compile("(?:0[1-9]|1[0-2])/[2-4][0-9]")
_TWO_YEARS = re.compile("([0-9]{4})[,،]([0-9]{4})")


def is_recent_year(digits: str) -> bool:
    return len(digits) == 4 and (1900 <= int(digits) < 2100 or 1400 < int(digits) < 1450)


def _year(digits: str, after: str) -> tuple[Year, int]:
    """The year with the era that one letter after it stands for, and that letter's length."""
    match = _ERA.match(after)
    if not match or len(match[0].strip(" " + TATWEEL)) > 1:
        return Year(int(digits)), 0
    era: Era = "hijri" if match[1] else "gregorian"
    return Year(int(digits), era), match.end()


def _is_day(digits: str) -> bool:
    return digits.isdigit() and len(digits) <= 3 and 1 <= int(digits) <= 31


def _day_and_month(first: str, second: str) -> Date | None:
    """Day and month, or in the American order if only that is possible."""
    if not (_is_day(first) and _is_day(second)):
        return None
    day, month = (int(second), int(first)) if int(second) > 12 else (int(first), int(second))
    return Date(day, month) if month <= 12 else None


def _in_year(date: Date, digits: str, after: str) -> Parsed:
    """Without an era, a year of the last two Hijri centuries is taken as Hijri."""
    era = _ERA.match(after)
    year, length = _year(digits, after)
    is_hijri = bool(era[1]) if era else year.value in HIJRI_YEARS
    return Parsed(replace(date, year=year, is_hijri=is_hijri), length)


def _full_date(parts: list[str], after: str) -> Parsed | None:
    """Day, month and year, or the reverse."""
    first, month, last = parts
    year, day = (first, last) if len(first) == 4 else (last, first)
    date = _day_and_month(day, month)
    return _in_year(date, year, after) if date and year.isdigit() and len(year) in (2, 4) else None


def _is_expiry(number: Written) -> bool:
    if not _EXPIRY.fullmatch(number.digits):
        return False
    words = sentence_before(number.text_before)
    is_of_card = number.is_near("ending", 2) and any(is_stem_in("card", word) for word in words)
    return is_of_card or any(is_stem_in("expiry", word) for word in words[:5])


def _short_date(number: Written) -> Parsed | None:
    """A month and its year, or a day and its month after a word that announces a date."""
    first, second = number.parts
    if number.is_near("label", 2) or number.is_near("rated", 2) or not second.isdigit():
        return None
    if _is_day(first) and int(first) <= 12 and is_recent_year(second):
        is_dated = number.is_near("dated", 3) or number.is_near("when") or number.is_near("month")
        is_dated = is_dated or number.previous in (_OF, _TO) or bool(_ERA.match(number.after))
        return _in_year(Date(month=int(first)), second, number.after) if is_dated else None
    if _is_expiry(number):
        return Parsed(Date(month=int(first), year=Year(2000 + int(second))))
    if not (date := _day_and_month(first, second)):
        return None
    is_no_fraction = int(first) > int(second) or int(second) > 10 or "0" in (first[0], second[0])
    is_dated = number.is_near("dated") or (
        is_no_fraction
        and (number.is_near("dated", 2) or number.is_near("when") or number.is_near("span", 2))
        and not number.is_near("match", 4)
    )
    return Parsed(date) if is_dated else None


def parse_date(number: Written) -> Parsed | None:
    parts = number.parts
    if number.separators == "/":
        return _short_date(number)
    if number.separators == "-//" and _is_day(parts[0]):
        last = _full_date(parts[1:], number.after)
        pair = last and Pair(Date(int(parts[0])), number.range_link, last.quantity)
        return Parsed(pair, last.length) if pair and last else None
    if number.separators == "//-//":
        first, last = _full_date(parts[:3], ""), _full_date(parts[3:], number.after)
        if first and last:
            return Parsed(Pair(first.quantity, number.range_link, last.quantity), last.length)
    parts = parts if number.separators in ("//", "--") else number.digits.split(".")
    if len(parts) != 3 or (number.separators != "//" and 4 not in map(len, parts)):
        return None
    return _full_date(parts, number.after)


def parse_day(number: Written) -> Parsed | None:
    """A day of the month, or two, before the month's name."""
    if number.separators not in ("", "-") or number.symbol or not _is_day(number.parts[-1]):
        return None
    start = number.parts[0]
    if not start.isdigit() or len(start) > 4:
        return None
    other = OTHER_END.match(number.after)
    first, second = next_words(number.after[other.end() :]) if other else number.following
    is_named = first in MONTH_NAMES
    is_of_month = second in MONTH_NAMES or is_in("month", second) or _THIS_MONTH.match(number.after)
    is_of_it = first == _OF_IT and number.is_near("when")
    if not (is_named or is_of_it or (first == _OF and is_of_month)):
        return None
    day = Date(int(number.parts[-1]), before_month_name=is_named and not other)
    if number.separators:  # a year is the end of another date: "(May 1892 - 29 May 1979)"
        first_end = Date(int(start)) if _is_day(start) else Year(int(start))
        return Parsed(Pair(first_end, number.range_link, day))
    return Parsed(day)


def _is_year(number: Written, digits: str) -> bool:
    if len(digits) > 4 or number.symbol or number.definite:
        return False
    era, of = _ERA.match(number.after), amounts.measure_of(number.after)
    if era and (era[1] or number.is_near("life", 2) or number.is_near("year")):
        return True
    if number.is_near("year"):  # but "this year 5 schools" counts
        return not (
            of.length or (of.noun and len(digits) < 3) or (of.is_certain and len(digits) < 4)
        )
    if number.following == _BEFORE_CHRIST:
        return True
    after_month = MONTH_NAMES.intersection(number.before[: 1 + (")" in number.text_before[-2:])])
    if int(digits) in _YEARS and (era or after_month):
        return not number.is_near("length", 3)
    if not is_recent_year(digits) or of.length:
        return False
    if not int(digits) % 100:  # "in 2000 schools"
        return not of.noun or number.is_near("since")
    may_count = number.after.startswith(" ") and (is_single(of.noun) or of.noun.endswith(_PLURAL))
    return number.is_near("when") or not (of.is_certain or may_count)


def _is_lifetime(number: Written) -> bool:
    """Two years and an era that close a bracket, as after a person's name."""
    era = _ERA.match(number.after)
    if number.separators != "-" or not era or number.after[era.end() :].lstrip()[:1] not in ")":
        return False
    first, last = map(int, number.parts)
    is_round = not (first % 10 or last % 10)
    return first > 100 and 0 < last - first < 110 and not (is_round or number.is_near("length", 3))


def parse_years(number: Written) -> Parsed | None:
    """One year, a span of years, or a season such as 2014/2015."""
    parts, listed = number.parts, _TWO_YEARS.fullmatch(number.digits)
    if listed and all(map(is_recent_year, listed.groups())):
        parts = [*listed.groups()]
    if len(parts) > 2 or not all(map(str.isdigit, parts)) or len(parts[-1]) > 4:
        return None
    if not (_is_year(number, parts[0]) or _is_lifetime(number)):
        return None
    noun = _YEAR if number.previous.endswith(_YEAR) else ""
    first, (last, length) = Year(int(parts[0])), _year(parts[-1], number.after)
    if number.separators == "-" or listed:
        return Parsed(Pair(first, "and" if listed else number.range_link, last), length, noun=noun)
    return Parsed(Series((first, last)) if number.separators else last, length, noun=noun)
