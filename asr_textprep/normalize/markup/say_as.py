"""What SSML's ``say-as`` asks for, as a quantity that agrees with its sentence."""

import re

from asr_textprep.normalize.numbers import amounts, context, ordinals
from asr_textprep.normalize.numbers.calendar import HIJRI_YEARS
from asr_textprep.normalize.numbers.clock import time_of
from asr_textprep.normalize.numbers.codes import code_of
from asr_textprep.normalize.numbers.parser import Mention, lead_of
from asr_textprep.normalize.numbers.quantities import Code, Date, Ordinal, Period, Year
from asr_textprep.normalize.numbers.verbalizer import verbalize
from asr_textprep.normalize.numbers.words import LONGEST, NumberWords
from asr_textprep.normalize.numbers.written import Parsed, Written
from asr_textprep.normalize.signs import SIGN_WORDS
from asr_textprep.script.letter_names import LETTER_NAMES
from asr_textprep.script.letters import TATWEEL, strip_marks

_SPELLED = ("characters", "spell-out", "verbatim", "letters")
_DIGITS = ("digits", "number_digit", "telephone")
_CARDINAL = ("cardinal", "number")
OBEYED = (*_SPELLED, *_DIGITS, *_CARDINAL, "ordinal", "date", "time")
_CODE = re.compile(r"\+?[0-9A-Za-z*#() ./,-]+")
_DECIMAL = re.compile(r"[0-9]+\.[0-9]+")
_THOUSANDS_SPACE = re.compile(r"(?<=[0-9]) (?=[0-9]{3}\b)")
_AMOUNT = re.compile(r"([-−+]?)([0-9]+(?:[.,][0-9]+){0,5})")
_ORDINAL = re.compile(r"(?:ال\u0640? ?)?([0-9]{1,6})(?:st|nd|rd|th|\.)?")
_DATE = re.compile(r"[0-9]{1,4}(?:[-/. ][0-9]{1,4}){0,2}|[0-9]{8}")
_TIME = re.compile(
    r"([0-9]{1,2}?)(?:[:.]?([0-9]{2}(?::[0-9]{2})?))? ?(?:([aص])|([pم]))?(?:\.?m\.?)?"
)
_HOUR = "ساعة"
_REACH = 100


def is_spelled(kind: str, text: str) -> bool:
    """Whether `spelled` reads it. The digits of a decimal number keep their point."""
    return kind in _SPELLED or (kind == "digits" and bool(_DECIMAL.fullmatch(text)))


def spelled(text: str, words: NumberWords) -> str:
    """The name of each character, with a pause where there is a space."""

    def name(char: str) -> str:
        if char.isascii() and (char.isalnum() or char in "*#"):
            return verbalize(Code((char,)), words=words)
        if char == "." and _DECIMAL.fullmatch(text):
            return words.phrases["point"]
        return LETTER_NAMES.get(char) or SIGN_WORDS["address"].get(char, char)

    groups = strip_marks(text).replace(TATWEEL, "").split()
    between = " " if all(len(group) == 1 for group in groups) else "، "
    return between.join(" ".join(map(name, group)) for group in groups)


def _date(text: str, order: str) -> Date | None:
    """`order` is the format: some of d, m and y. Without one, the day precedes the month."""
    if not _DATE.fullmatch(text):
        return None
    parts, order = re.findall("[0-9]+", text), "".join(dict.fromkeys(re.findall("[dmy]", order)))
    if len(parts[0]) == 8:
        order = order or "ymd"
        rest = iter(text)
        parts = ["".join(next(rest) for _ in range(4 if unit == "y" else 2)) for unit in order]
    if len(parts[0]) == 4 and (len(order) != len(parts) or order[0] != "y"):
        order = "ymd"[: len(parts)]
    elif len(order) != len(parts):
        order = "my" if len(parts) == 2 and len(parts[1]) == 4 else "dmy"[: len(parts)]
        order = "md" + order[2:] if order[:2] == "dm" and int(parts[1]) > 12 else order
    day, month, year = map(dict(zip(order, map(int, parts), strict=True)).get, "dmy")
    if day not in (None, *range(1, 32)) or month not in (None, *range(1, 13)):
        return None
    return Date(day, month, None if year is None else Year(year), year in HIJRI_YEARS)


def _time(text: str, number: Written) -> Parsed | None:
    if not (match := _TIME.fullmatch(text.lower())):
        return None
    period: Period | None = "morning" if match[3] else "evening" if match[4] else None
    is_written = context.is_in("daytime", number.following[0])
    time = time_of(f"{match[1]}:{match[2] or '00'}", period, is_period_written=is_written)
    head = 0 if context.without_article(number.previous) == _HOUR else None
    return Parsed(time, head=head) if time else None


def _ordinal(digits: str, number: Written) -> Parsed | None:
    """It agrees with the definite noun before it, if there is one."""
    nouns, head = ordinals.nouns_before(number)
    value = Ordinal(int(digits))
    if not value.value:
        return None
    return Parsed(value, noun=nouns[0], head=head) if nouns else Parsed(value)


def _parsed(kind: str, format: str, text: str, number: Written) -> Parsed | None:
    if kind in _DIGITS:
        code = code_of(text) if _CODE.fullmatch(text) else None
        return Parsed(code) if code and code.groups else None
    if kind == "date":
        date = _date(text, format)
        if date and date.year and not (date.day or date.month):
            return Parsed(date.year)
        return Parsed(date) if date else None
    if kind == "time":
        return _time(text, number)
    if kind == "ordinal":
        match = _ORDINAL.fullmatch(text)
        return match and _ordinal(match[1], number)
    is_amount = _AMOUNT.fullmatch(text) and len(re.sub("[^0-9]", "", text)) <= LONGEST
    return amounts.parse_amount(number) if is_amount else None


def mention(kind: str, format: str, text: str, line: str, at: int, earliest: int) -> Mention | None:
    """`text` as a quantity of this `kind`, if it is one, in place of the character ``line[at]``.

    Its proclitics start no sooner than `earliest`.
    """
    lead = lead_of(line, earliest, at)
    if sign := {"-": "negative", "−": "negative", "+": "plus"}.get(text[:1]):
        lead = lead._replace(sign=sign)
    text_before = line[max(0, lead.start - _REACH) : lead.start]
    before, after = context.words_before(text_before), line[at + 1 : at + 1 + _REACH]
    text = _THOUSANDS_SPACE.sub(",", text) if kind in _CARDINAL else text
    digits = text.lstrip("-−+")
    number = Written(digits, text_before, before, after, lead.definite, lead.symbol, False)
    parsed = _parsed(kind, format, text, number)
    return parsed and Mention(lead.start, at + 1 + parsed.length, parsed, lead, before, False)
