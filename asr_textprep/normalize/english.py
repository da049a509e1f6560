"""Numbers in a stretch of English, which are said in English."""

import re
from itertools import filterfalse, takewhile

from asr_textprep.normalize.characters import signs_in
from asr_textprep.normalize.latin import LATIN, LATIN_WORD
from asr_textprep.normalize.numbers.nouns import UNIT_SIGNS
from asr_textprep.normalize.replacements import Replacement, spaced
from asr_textprep.script.letters import LETTERS
from asr_textprep.script.tables import read_table

_ROWS = read_table(__file__, "english_numbers")
_WORDS = {int(value): word for value, word, _ in _ROWS}
_ORDINALS = {word: ordinal for _, word, ordinal in _ROWS}
_POWERS = sorted((value for value in _WORDS if value >= 100), reverse=True)
_CURRENCIES = {"$": "dollar", "€": "euro", "£": "pound"}
_SCALES = {"k": 10**3, "K": 10**3, "M": 10**6, "mn": 10**6, "B": 10**9, "bn": 10**9}
_MONEY_SCALES = _SCALES | {"m": 10**6, "b": 10**9}
_SIGNS = {"%": "percent", "°": "degrees", "+": "plus", "#": "number", "~": "about"}
_SIGNS |= {"°C": "degrees Celsius", "°F": "degrees Fahrenheit"}
_SIGNS |= {"½": "and a half", "¼": "and a quarter", "¾": "and three quarters"}
_FRACTIONS = {2: ("half", "halves"), 4: ("quarter", "quarters")}
_MONTHS = "January February March April May June July August September October November December"
_CODE_WORDS = frozenset(["code", "pin", "otp", "password", "passcode", "phone", "call", "zip"])
# An English phrase cannot end in one of these, so the number after it is its own.
_LEADS_ON = re.compile(
    "a[nt]?|about|after|and|are|before|by|for|from|had|has|have|i[ns]|o[fnr]|only|over|than|the|to"
    "|under|until|was|were|with"
)
_NO_WORDS = frozenset([*UNIT_SIGNS, "am", "pm", "AM", "PM", "x", "X"]) - {"try", "mad"}
_ARABIC = re.compile(f"[{LETTERS}]")
_HAS_LATIN = re.compile(f"[{LATIN}]")
_NUMBER = re.compile(
    r"(?<![^\s(\[\"“«'‘])(?P<sign>[-+#~])?(?P<currency>[$€£])?"
    r"(?P<digits>[0-9]++(?:(?:[.,:/]|%?[-–][$€£]?)[0-9]++){0,40}+|(?<![0-9])\.[0-9]++)"
    r"(?P<suffix>°[CF]?|[%+$€£½¼¾]|[A-Za-z]{1,4})?"
    r"(?![^\s.,;:!?)\]\"”»'’،؛؟/-]|[-/.,:][0-9])(?P<scale> (?:thousand|[mb]illion|trillion)\b)?"
)
_LATIN_NEXT = re.compile(f" [{LATIN}]")
_NEIGHBOUR = re.compile(f"[{LETTERS}]+|{LATIN_WORD}")
_ORDINARY_WORD = re.compile(r"(?<!\S)[A-Za-z][a-z']+(?=[.,;:!?]*(?!\S))")
_AMOUNT = re.compile(r"([1-9][0-9]{0,2}(?:,[0-9]{3}){1,4}|[1-9][0-9]{0,14}|0)(?:\.([0-9]+))?")
_TIME = re.compile("([0-9]{1,2}):([0-5][0-9])")
_DATE = re.compile(r"([0-9]{1,2})([-/.])([0-9]{1,2})\2([12][0-9]{3})")
_YEAR_FIRST = re.compile(r"([12][0-9]{3})([-/.])([0-9]{1,2})\2([0-9]{1,2})")
_CODE = re.compile("[0-9][-0-9]{2,}")
_DASH = re.compile("%?[-–][$€£]?")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_REACH = 60


def is_english(line: str) -> bool:
    """Whether a line has no Arabic, and a word that is no acronym, unit or address."""
    words = () if _ARABIC.search(line) else _ORDINARY_WORD.findall(line)
    return not _NO_WORDS.issuperset(words)


def _cardinal(number: int) -> str:
    for power in _POWERS:
        count, rest = divmod(number, power)
        if count:
            return f"{_cardinal(count)} {_WORDS[power]}" + (f" {_cardinal(rest)}" if rest else "")
    return _WORDS.get(number) or f"{_WORDS[number - number % 10]} {_WORDS[number % 10]}"


def _one_by_one(digits: str) -> str:
    return " ".join(_WORDS[int(digit)] for digit in digits if digit.isdigit())


def _in_pairs(first: int, second: int) -> str:
    """As in a year or a time: nineteen oh five."""
    return f"{_cardinal(first)} {'oh ' * (second < 10)}{_cardinal(second)}"


def _ordinal(words: str) -> str:
    head, space, last = words.rpartition(" ")
    return head + space + _ORDINALS.get(last, last)


def _date(digits: str) -> str | None:
    """The day is before the month, as in Arabic, unless the year is first or that is impossible."""
    if date := _DATE.fullmatch(digits):
        day, month, year = int(date[1]), int(date[3]), date[4]
    elif date := _YEAR_FIRST.fullmatch(digits):
        day, month, year = int(date[4]), int(date[3]), date[1]
    else:
        return None
    day, month = (month, day) if month > 12 else (day, month)
    if not (1 <= day <= 31 and 1 <= month <= 12):
        return None
    name = _MONTHS.split()[month - 1]
    return f"{name} {_ordinal(_cardinal(day))} {_plain_number(year, may_be_year=True)}"


def _single_number(digits: str, *, may_be_year: bool) -> str | None:
    """A time or an amount."""
    if time := _TIME.fullmatch(digits):
        hour, minute = map(int, time.groups())
        return _in_pairs(hour, minute) if minute else _cardinal(hour)
    if not (amount := _AMOUNT.fullmatch(digits)):
        return None
    value = int(amount[1].replace(",", ""))
    if may_be_year and digits.isdigit() and 1100 < value < 2100 and value % 100:
        return _cardinal(value) if 2000 < value < 2010 else _in_pairs(*divmod(value, 100))
    return _cardinal(value) + (f" point {_one_by_one(amount[2])}" if amount[2] else "")


def _size(digits: str) -> float:
    """Of a time or an amount, for telling which of two is larger."""
    return float(digits.replace(",", "").replace(":", "."))


def _pair(digits: str, *, may_be_year: bool) -> str | None:
    """A range, a score, a fraction or a rating."""
    sides = digits.split("/") if "/" in digits else _DASH.split(digits)
    said = [words for side in sides if (words := _single_number(side, may_be_year=may_be_year))]
    if not len(sides) == len(said) == 2:
        return None
    first, second = map(_size, sides)
    if "/" not in digits:
        return (" to " if first < second or ":" in digits else " ").join(said)
    if first <= second and second in (5, 10, 20, 100):
        return " out of ".join(said)
    if 0 < first < second < 10 and "".join(sides).isdigit():
        part = _ordinal(said[1])
        return f"{said[0]} {_FRACTIONS.get(int(second), (part, part + 's'))[first > 1]}"
    return " ".join(said)


def _plain_number(digits: str, *, may_be_year: bool) -> str:
    said = _single_number(digits, may_be_year=may_be_year) or _date(digits)
    if said := said or _pair(digits, may_be_year=may_be_year):
        return said
    runs = re.findall("[0-9]+", digits)
    if len(runs) == 1 or len(digits) > 10:
        return _one_by_one(digits)
    link = " point " if "." in digits else " "
    return link.join(_plain_number(str(int(run)), may_be_year=may_be_year) for run in runs)


def _is_name(number: re.Match[str]) -> bool:
    """Whether letters make one word with the digits, as in 4G, 4K and 1990s."""
    sign, currency, digits, suffix, _ = number.groups("")
    if sign or currency or not (digits.isdigit() and suffix.isalpha()):
        return False
    is_scale = suffix in _SCALES and not (suffix in "Kk" and digits in ("2", "4", "8"))
    return not (is_scale or suffix in _ORDINAL_ENDINGS or (suffix in _NO_WORDS and suffix != "s"))


def _words(number: re.Match[str], before: list[str]) -> str:
    sign, currency, digits, suffix, scale = number.groups("")
    digits = "0" * digits.startswith(".") + digits
    if suffix in _CURRENCIES:
        currency, suffix = suffix, ""
    elif power := (_MONEY_SCALES if currency else _SCALES).get(suffix):
        scale, suffix = f" {_WORDS[power]}{scale}", ""
    lead = f"{_SIGNS.get(sign, 'minus')} " if sign else ""
    is_plain = not (currency or suffix or scale)
    is_dialled = sign == "+" and len(digits) > 6
    is_named_code = sign != "-" and _CODE_WORDS.intersection(map(str.lower, before[:4]))
    if is_plain and (is_dialled or is_named_code) and _CODE.fullmatch(digits) and not _date(digits):
        return lead + _one_by_one(digits)
    whole, _, cents = digits.partition(".")
    if currency and len(cents) == 2 and _AMOUNT.fullmatch(digits) and not scale:
        digits, cents = whole, f" {_cardinal(int(cents))}" if int(cents) else ""
    else:
        cents = ""
    words = lead + _plain_number(digits, may_be_year=is_plain and not sign) + scale
    if currency:
        words += f" {_CURRENCIES[currency]}{'s' * (words != _WORDS[1])}{cents}"
    if suffix in _ORDINAL_ENDINGS:
        return _ordinal(words)
    return f"{words} {_SIGNS.get(suffix, suffix)}" if suffix else words


def _latin_run(words: list[str]) -> tuple[list[str], bool]:
    """The Latin words that `words` start with, without units, and whether Arabic comes first."""
    run = [*takewhile(lambda word: not _ARABIC.match(word), words)]
    return [word for word in run if word not in _NO_WORDS], bool(words) and not run


def find_english_numbers(line: str) -> list[Replacement]:
    """The numbers between Latin words, or at the end of two or more with no Arabic word beside."""
    found = []
    numbers = [*_NUMBER.finditer(line)] if _HAS_LATIN.search(signs_in(line)) else []
    is_all_english = bool(numbers) and is_english(line)
    for number in filterfalse(_is_name, numbers):
        start, end = number.span()
        left, right = line[max(0, start - _REACH) : start], line[end : end + _REACH]
        before, arabic_before = _latin_run(_NEIGHBOUR.findall(left)[::-1])
        after, arabic_after = _latin_run(_NEIGHBOUR.findall(right))
        goes_on = _LATIN_NEXT.match(right)
        is_between = before and after and _HAS_LATIN.search(left[-2:]) and goes_on
        ends_run = len(before) > 1 and _HAS_LATIN.search(left[-2:])
        starts_run = len(after) > 1 and goes_on and not (arabic_before and left[-1] == " ")
        is_in_arabic = arabic_after and right[0] == " "
        is_alone = ends_run and (not is_in_arabic or _LEADS_ON.fullmatch(before[0]))
        has_suffix = number["suffix"] in _ORDINAL_ENDINGS
        if is_all_english or is_between or is_alone or starts_run or has_suffix:
            found.append(spaced(line, start, end, _words(number, before)))
    return found
