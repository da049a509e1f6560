"""Days of the month, and times of day."""

from asr_textprep.denormalize.amounts import QuantityMatch, is_measured
from asr_textprep.denormalize.cardinals import Number, below_hundred, ordinal
from asr_textprep.denormalize.vocabulary import Line, WordClass, fold, words_of
from asr_textprep.normalize.numbers.context import MONTH_NAMES, without_article
from asr_textprep.normalize.numbers.quantities import Date, Time
from asr_textprep.script.letters import HEH, WAW

_MONTHS = frozenset(map(fold, MONTH_NAMES))
_LAST_DAY, _LAST_HOUR = 31, 12
# A clock's "five and ten" is ten past five, so its minutes are multiples of this.
_STEP = 5


def _follows_noun(line: Line, at: int) -> bool:
    """Whether an ordinal describes the definite noun before it: "the first half of May"."""
    numeral = line.numeral(at)
    is_definite = without_article(line.key(at - 1)) and not line.is_in("day", at - 1)
    return bool(is_definite and numeral and not numeral.clitics and not line.is_in("to", at - 1))


def _month_after(line: Line, end: int) -> int | None:
    """Where the written day ends, if a month follows. It takes in the "of" before a name."""
    if line.key(end) in _MONTHS:
        return end
    if line.is_in("of", end) and line.key(end + 1) in _MONTHS:
        return end + 1
    return end if line.is_in("of", end) and line.is_in("month", end + 1) else None


def _day(line: Line, at: int) -> tuple[Number | None, bool]:
    """A number that can be a day, and whether it is an ordinal."""
    nth = ordinal(line, at)
    day = nth or below_hundred(line, at)
    return (day if day and 0 < day.value <= _LAST_DAY else None), bool(nth)


def parse_day(line: Line, at: int) -> QuantityMatch | None:
    """A day before its month, or before another day that is."""
    day, is_ordinal = _day(line, at)
    if not day or (is_ordinal and day.value <= 10 and _follows_noun(line, at)):
        return None
    if (end := _month_after(line, day.end)) is not None:
        is_sure = line.key(day.end) in _MONTHS and not line.is_in("doubtful_month", day.end)
        is_feminine = line.key(at).endswith(HEH)
        is_day = (is_ordinal and not is_feminine) or (is_sure and not is_ordinal)
        return QuantityMatch(Date(day.value, before_month_name=True), end) if is_day else None
    place = day.end + 1 if line.is_in("to", day.end) else line.after_and(day.end)
    other, is_alike = (None, False) if place is None else _day(line, place)
    if other and is_ordinal and is_alike and _month_after(line, other.end) is not None:
        return QuantityMatch(Date(day.value), day.end)
    return None


def _counted(line: Line, at: int | None, noun: str) -> Number | None:
    """So many minutes or seconds, from a place that may hold an attached "and"."""
    if at is None:
        return None
    count = below_hundred(line, at)
    if count:
        return Number(count.value, count.end + 1) if line.is_in(noun, count.end) else None
    word = line.key(at).removeprefix(WAW)
    size = 1 if word in words_of(noun) else 2 if word in words_of(f"two_{noun}s") else 0
    is_one = line.numeral(at + 1)  # "a minute, one"
    return Number(size, at + 1 + bool(is_one and is_one.value == 1)) if size else None


def _minutes(line: Line, at: int | None, *, needs_noun: bool) -> Number | None:
    """Minutes as "the half", "ten minutes", or in dialects just "ten"."""
    if at is None:
        return None
    if minutes := _counted(line, at, "minute"):
        return minutes if minutes.value < 60 else None
    part = line.fraction(at)
    if part and part.size == 1 and part.value <= 4:
        found = Number(60 // part.value, at + 1)
        # "And a half, less five" is how dialects say twenty-five past.
        sign = -1 if line.is_in("except", found.end) else 1
        place = found.end + 1 if sign < 0 else line.after_and(found.end)
        more = below_hundred(line, place) if place and part.value == 2 else None
        if more and more.value == _STEP:
            return Number(30 + sign * _STEP, more.end + line.is_in("minute", more.end))
        return found
    count = None if needs_noun else below_hundred(line, at)
    return count if count and count.value < 60 and not count.value % _STEP else None


def _hour(line: Line, at: int, *, is_announced: bool) -> tuple[Number | None, bool]:
    """An hour, and whether it is a cardinal, as in dialects."""
    first = line.numeral(at)
    if not first:
        return None, False
    if first.is_definite:
        is_one = first.kind == WordClass.UNIT and first.value == 1
        hour = Number(1, at + 1) if is_one else ordinal(line, at)
        return (hour if first.stem.endswith(HEH) else None), False
    hour = below_hundred(line, at) if not first.clitics else None
    if hour and hour.value > 20 and is_announced:  # "five and twenty" is twenty past five
        hour = Number(first.value, at + 1)
    return (hour if hour and hour.value else None), True


def _is_daytime(line: Line, at: int) -> bool:
    """Whether "in the evening" stands at a place, or Moroccan "of the evening"."""
    is_moroccan = line.is_in("moroccan_of", at) and line.is_in("moroccan_daytime", at + 1)
    return is_moroccan or line.is_in("daytime", at)


def parse_time(line: Line, at: int) -> QuantityMatch | None:
    is_announced = line.is_in("hour", at - 1)
    hour, is_cardinal = _hour(line, at, is_announced=is_announced)
    if not hour or hour.value > _LAST_HOUR:
        return None
    is_before = line.is_in("except", hour.end)
    place = hour.end + 1 if is_before else line.after_and(hour.end)
    minutes = _minutes(line, place, needs_noun=not is_cardinal)
    is_sure = is_announced or (minutes and _is_daytime(line, minutes.end))
    if (is_cardinal or _follows_noun(line, at)) and not is_sure:
        return None
    if minutes and is_before:
        return QuantityMatch(Time(hour.value - 1 or 12, 60 - minutes.value), minutes.end)
    end = minutes.end if minutes else hour.end
    if seconds := _counted(line, line.after_and(end), "second"):
        end = seconds.end
    if end == hour.end:
        is_daytime = _is_daytime(line, end)
        if not is_announced:  # "for the third, yesterday evening" has no hour
            is_daytime = is_daytime and not line.is_in("day", end + 1)
        is_part = line.is_in("of", end) and not line.is_in("part_of_day", end + 1)
        is_count = is_cardinal and is_measured(line, end)  # "the watch is ten dollars"
        if not (is_daytime or (is_announced and not (is_part or is_count))):
            return None
    time = Time(hour.value, minutes.value if minutes else 0, seconds.value if seconds else 0)
    return QuantityMatch(time, end)
