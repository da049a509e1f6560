"""Dates and times as programs print them, rewritten as a person writes them. Digits stay."""

import re

from asr_textprep.normalize.characters import signs_in
from asr_textprep.normalize.numbers.words import MSA
from asr_textprep.normalize.replacements import Replacement
from asr_textprep.script.letters import LETTERS, strip_marks

_AT, _GREENWICH, _AND_A_HALF = "الساعة", "بتوقيت غرينتش", " ونصف"
_OFFSETS = {"+": "زائد", "-": "ناقص", "−": "ناقص"}
_NAMES = "january february march april may june july august september october november december"
_NUMBERS = {form: i for i, name in enumerate(_NAMES.split()) for form in (name, name[:3])}
_MONTHS = "|".join(_NUMBERS)
_DAY = "(?:0?[1-9]|[12][0-9]|3[01])"
_DATE = (
    f"(?P<day>{_DAY})(?P<gap>[-/ ]?)(?P<month>{_MONTHS})"
    "(?:,?(?P=gap)(?P<year>(?:19|20)[0-9]{2}|(?<! )[0-9]{2}))?"
    f"|(?P<month_first>{_MONTHS}) (?P<day_last>{_DAY})(?:,? (?P<year_last>(?:19|20)[0-9]{{2}}))?"
    "|(?P<digits>[0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2}|[0-9]{1,2}[-/][0-9]{1,2}[-/][0-9]{2,4})"
)
_STAMP = re.compile(
    f"(?<![A-Za-z0-9/-])(?<![A-Za-z] )(?:{_DATE})"
    r"(?:(?:T|,? | - )(?P<time>[0-9]{1,2}:[0-5][0-9](?::[0-5][0-9])?)"
    r"(?:(?:\.[0-9]+)?(?P<is_utc>Z))?)?(?![A-Za-z0-9])"
    r"|(?<![A-Za-z])(?P<zone>GMT|UTC) ?(?P<sign>[-−+])(?P<hours>[01]?[0-9])"
    r"(?::(?P<minutes>[03]0))?(?![0-9:])",
    re.IGNORECASE | re.ASCII,
)
_DIGIT = re.compile("[0-9]")
_MAY_HOLD_ONE = re.compile("[A-Za-z]{3}|:[0-5][0-9]")
_ARABIC = re.compile(f"[{LETTERS}]")


def _date(stamp: re.Match[str]) -> str:
    if stamp["digits"]:
        return stamp["digits"]
    month = MSA.months[_NUMBERS[(stamp["month"] or stamp["month_first"]).lower()]][0]
    year = stamp["year"] or stamp["year_last"] or ""
    year = f"20{year}" if len(year) == 2 else year
    return f"{int(stamp['day'] or stamp['day_last'])} {strip_marks(month)} {year}".rstrip()


def _written(stamp: re.Match[str]) -> str:
    if stamp["zone"]:
        half = _AND_A_HALF * (stamp["minutes"] == "30")
        return f"{stamp['zone']} {_OFFSETS[stamp['sign']]} {int(stamp['hours'])}{half}"
    time = f" {_AT} {stamp['time']}" if stamp["time"] else ""
    return _date(stamp) + time + f" {_GREENWICH}" * bool(stamp["is_utc"])


def find_stamps(line: str) -> list[Replacement]:
    """In an Arabic line: dates with an English month, times after a date, and time zones."""
    signs = signs_in(line)
    if not (_DIGIT.search(signs) and _MAY_HOLD_ONE.search(signs) and _ARABIC.search(line)):
        return []
    stamps = _STAMP.finditer(line)
    return [Replacement(*s.span(), text) for s in stamps if (text := _written(s)) != s[0]]
