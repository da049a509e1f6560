"""Dates, years and the time of day."""

from asr_textprep.normalize.numbers.context import plain
from asr_textprep.normalize.numbers.declension import Case, State, decline, with_article
from asr_textprep.normalize.numbers.words import AND, Noun, cardinal, counted, ordinal
from asr_textprep.script.tables import read_table

_MONTHS = read_table(__file__, "months")
# The first word of every month's name.
MONTH_NAMES = frozenset(
    plain(name)
    for _, gregorian, hijri, others in _MONTHS
    for name in (gregorian, hijri.split()[0], *others.split())
)
OF, EVENING, MORNING = "مِنْ", "مَسَاءً", "صَبَاحًا"
HIJRI, GREGORIAN = "هِجْرِيَّةْ", "مِيلَادِيَّةْ"
_IN_THE_YEAR = "عَامَ"
_MINUTE, _SECOND = Noun("دَقِيقَة", "دَقَائِقُ"), Noun("ثَانِيَة", "ثَوَانِي")
_HOUR = Noun("سَاعَة", "سَاعَات")
_PARTS_OF_AN_HOUR = {15: "رُبْع", 30: "نِصْف"}
_ONE_O_CLOCK = "وَاحِدَة"
HIJRI_YEARS, YEARS = range(1300, 1500), range(1000, 2100)


def day(first: str, second: str, case: Case, is_hijri: bool = False) -> str | None:
    """Day and month, or in the American order if only that is possible."""
    if not all(part.isdigit() and len(part) <= 2 for part in (first, second)):
        return None
    number, month = (int(second), int(first)) if int(second) > 12 else (int(first), int(second))
    if not (1 <= number <= 31 and 1 <= month <= 12):
        return None
    return f"{ordinal(number, case)} {OF} {_MONTHS[month - 1][1 + is_hijri]}"


def date(parts: list[str], case: Case, is_hijri: bool | None) -> str | None:
    """Day, month and year, or the reverse. None if they are no date.

    Without an era, a year of the last two Hijri centuries is taken as Hijri.
    """
    first, month, last = parts
    year, day_ = (first, last) if len(first) == 4 else (last, first)
    if len(year) not in (2, 4):
        return None
    is_hijri = int(year) in HIJRI_YEARS if is_hijri is None else is_hijri
    words = day(day_, month, case, is_hijri)
    return (
        words and f"{words} {_IN_THE_YEAR} {cardinal(int(year), Case.GENITIVE, State.INDEFINITE)}"
    )


def duration(parts: list[str], case: Case) -> str:
    """Minutes and seconds, perhaps after hours."""
    units = zip(map(int, parts), (_HOUR, _MINUTE, _SECOND)[-len(parts) :], strict=True)
    return f" {AND}".join(
        [counted(n, unit, case) for n, unit in units if n] or [counted(0, _SECOND, case)]
    )


def time_of_day(parts: list[str], case: Case, *, has_period: bool) -> str | None:
    """Hour, and perhaps minutes and seconds, by the twelve-hour clock. None if they are no time."""
    hour, minutes, seconds = [*map(int, parts), 0, 0][:3]
    if (
        len(parts) > 3
        or hour > 24
        or max(minutes, seconds) > 59
        or any(len(p) != 2 for p in parts[1:])
    ):
        return None
    words = [ordinal(hour % 12 or 12, case, True)]
    if hour % 12 == 1:
        words = [with_article(decline(_ONE_O_CLOCK, case, State.DEFINITE))]
    if minutes in _PARTS_OF_AN_HOUR and not seconds:
        words.append(with_article(decline(_PARTS_OF_AN_HOUR[minutes], case, State.DEFINITE)))
    elif minutes:
        words.append(counted(minutes, _MINUTE, case))
    if seconds:
        words.append(counted(seconds, _SECOND, case))
    period = "" if has_period or 0 < hour <= 12 else f" {EVENING if 12 < hour < 24 else MORNING}"
    return f" {AND}".join(words) + period
