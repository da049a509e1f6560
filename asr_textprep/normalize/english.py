"""Numbers in a stretch of English, which are said in English."""

import re
from itertools import takewhile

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
_CODE_WORDS = frozenset(["code", "pin", "otp", "password", "passcode", "phone", "call", "zip"])
_NO_WORDS = frozenset([*UNIT_SIGNS, "am", "pm", "AM", "PM", "x", "X"]) - {"try", "mad"}
_ARABIC = re.compile(f"[{LETTERS}]")
_HAS_LATIN = re.compile(f"[{LATIN}]")
_NUMBER = re.compile(
    r"(?<![^\s(\[\"“«'‘])(?P<minus>-)?(?P<currency>[$€£])?"
    r"(?P<digits>[0-9]+(?:[-–.,:/][0-9]+){0,40})(?P<suffix>st|nd|rd|th|%)?"
    r"(?![^\s.,;:!?)\]\"”»'’،؛؟])(?P<scale> (?:thousand|[mb]illion|trillion)\b)?"
)
_LATIN_NEXT = re.compile(f" [{LATIN}]")
_NEIGHBOUR = re.compile(f"[{LETTERS}]+|{LATIN_WORD}")
_ORDINARY_WORD = re.compile(r"(?<!\S)[A-Za-z][a-z']+(?=[.,;:!?]*(?!\S))")
_AMOUNT = re.compile(r"([1-9][0-9]{0,2}(?:,[0-9]{3}){1,4}|[1-9][0-9]{0,14}|0)(?:\.([0-9]+))?")
_TIME = re.compile("([0-9]{1,2}):([0-5][0-9])")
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


def _plain_number(digits: str, *, may_be_year: bool) -> str:
    if time := _TIME.fullmatch(digits):
        hour, minute = map(int, time.groups())
        return _in_pairs(hour, minute) if minute else _cardinal(hour)
    if not (amount := _AMOUNT.fullmatch(digits)):
        runs = re.findall("[0-9]+", digits)
        if len(runs) == 1 or len(digits) > 10:
            return _one_by_one(digits)
        is_range = re.fullmatch("[0-9]+[-–][0-9]+", digits) and int(runs[0]) < int(runs[1])
        link = " to " if is_range else " point " if "." in digits else " "
        return link.join(_plain_number(str(int(run)), may_be_year=may_be_year) for run in runs)
    value = int(amount[1].replace(",", ""))
    if may_be_year and digits.isdigit() and 1100 < value < 2100 and value % 100:
        return _cardinal(value) if 2000 < value < 2010 else _in_pairs(*divmod(value, 100))
    return _cardinal(value) + (f" point {_one_by_one(amount[2])}" if amount[2] else "")


def _words(number: re.Match[str], before: list[str]) -> str:
    minus, currency, digits, suffix, scale = number.groups("")
    is_bare = not (minus or currency or suffix or scale)
    if is_bare and len(digits) > 2 and _CODE_WORDS.intersection(map(str.lower, before[:4])):
        return _one_by_one(digits)
    whole, _, cents = digits.partition(".")
    if currency and len(cents) == 2 and not scale:
        digits, cents = whole, f" {_cardinal(int(cents))}" if cents.isdigit() and int(cents) else ""
    else:
        cents = ""
    words = "minus " * bool(minus) + _plain_number(digits, may_be_year=is_bare) + scale
    if currency:
        return f"{words} {_CURRENCIES[currency]}{'s' * (words != _WORDS[1])}{cents}"
    if suffix == "%":
        return f"{words} percent"
    head, space, last = words.rpartition(" ")
    return head + space + _ORDINALS[last] if suffix and last in _ORDINALS else words


def _latin_run(words: list[str]) -> tuple[list[str], bool]:
    """The Latin words that `words` start with, without units, and whether Arabic comes first."""
    run = [*takewhile(lambda word: not _ARABIC.match(word), words)]
    return [word for word in run if word not in _NO_WORDS], bool(words) and not run


def find_english_numbers(line: str) -> list[Replacement]:
    """The numbers between Latin words, or at the end of two or more with no Arabic word beside."""
    found = []
    numbers = [*_NUMBER.finditer(line)] if _HAS_LATIN.search(signs_in(line)) else []
    is_all_english = bool(numbers) and is_english(line)
    for number in numbers:
        start, end = number.span()
        left, right = line[max(0, start - _REACH) : start], line[end : end + _REACH]
        before, arabic_before = _latin_run(_NEIGHBOUR.findall(left)[::-1])
        after, arabic_after = _latin_run(_NEIGHBOUR.findall(right))
        goes_on = _LATIN_NEXT.match(right)
        is_between = before and after and _HAS_LATIN.search(left[-2:]) and goes_on
        ends_run = len(before) > 1 and _HAS_LATIN.search(left[-2:])
        starts_run = len(after) > 1 and goes_on and not (arabic_before and left[-1] == " ")
        is_alone = ends_run and (before[0].islower() or not (arabic_after and right[0] == " "))
        has_suffix = number["suffix"] not in (None, "%")
        if is_all_english or is_between or is_alone or starts_run or has_suffix:
            found.append(spaced(line, start, end, _words(number, before)))
    return found
