"""Times of day and lengths of time."""

import re

from asr_textprep.normalize.numbers import amounts, context
from asr_textprep.normalize.numbers.context import is_in, is_noun_in
from asr_textprep.normalize.numbers.local_signs import OF
from asr_textprep.normalize.numbers.nouns import HOUR, MINUTE, known_noun
from asr_textprep.normalize.numbers.quantities import Duration, Pair, Period, Time
from asr_textprep.normalize.numbers.written import OTHER_END, Parsed, Written, next_words
from asr_textprep.script.letters import LETTERS, MARKS

_HOUR, _MINUTE, _OF, _AFTER = "ساعة", "الدقيقة", "من", "بعد"
_ENDS = f"(?![{LETTERS}{MARKS}A-Za-z0-9²³])"
_PERIOD = re.compile(f" ?(?:(ص|[aA][mM]|a\\.m\\.)|(م|[pP][mM]|p\\.m\\.)){_ENDS}")
_METRE = "م"
_CLOCK = re.compile("([0-9]{1,2})(?:[:.]([0-5][0-9])(?::([0-5][0-9]))?)?")
_NO_COLON = re.compile("(?:[01][0-9]|2[0-3]|[0-9]{1,2},)[0-5][0-9]")
_EARLIER_TIME = re.compile(
    f"[0-9] ?(?:ص{_ENDS}|صباح|ظهر|عصر|مساء)|:[0-5][0-9]|الساعة|من [0-9]{{1,2}} "
)
_SPAN_OPENS = re.compile("الساعة [0-9]{1,2}(?::[0-5][0-9])? (?:[إا]ل[ىي]|و?حتى) $")
# 1 س 20 د, 2h 5m 3s
_SHORT_DURATION = re.compile(
    f"(?:([0-9]{{1,3}}) ?(?:س|hr?)(?: ?و)? ?)?"
    f"(?:([0-9]{{1,2}}) ?(?:د|min|m)(?:(?: ?و)? ?(?=[0-9]))?)?"
    f"(?:([0-9]{{1,2}}) ?(?:ث|sec|s))?(?<! ){_ENDS}"
)
_WORD = re.compile(r" \S+?(?![^\s.,،؛:!؟)])")


def time_of(digits: str, period: Period | None, *, is_period_written: bool) -> Time | None:
    """A 24-hour time is said with "morning" or "evening", unless the text goes on to say which."""
    match = _CLOCK.fullmatch(digits)
    if not match or int(match[1]) > 24:
        return None
    hour, minute, second = map(int, match.groups("0"))
    if not (period or is_period_written or 0 < hour <= 12):
        period = "evening" if 12 < hour < 24 else "morning"
    if hour == 12 and period == "evening":  # "twelve in the evening" would be taken for midnight
        period = "noon"
    return Time(hour % 12 or 12, minute, second, period)


def _is_hour(number: Written, after: str) -> bool:
    """Whether digits with no colon and no "o'clock" before them are an hour, given what is `after`.

    In "rose to 9 yesterday evening" they are a count, and the evening is when it rose.
    """
    if not 0 < int(number.parts[-1].split(".")[0]) <= 12:
        return False
    follows_time = bool(_EARLIER_TIME.search(number.text_before[-30:]))
    if period := _PERIOD.match(after):
        if number.is_near("operator") or is_in("operator", next_words(after[period.end() :])[0]):
            return False
        return period[2] != _METRE or (follows_time and not number.is_near("length", 6))
    if _SPAN_OPENS.search(number.text_before):
        return not amounts.measure_of(after).noun
    first, second = next_words(after)
    if first == OF:
        return is_in("part_of_day", second)
    if not is_in("daytime", first) and (first, second) != (_AFTER, "الظهر"):
        return False
    clause = context.clause_of(number.before)
    cues = ("tally",) if number.is_near("at") else ("tally", "count")
    if any(is_noun_in(name, word) for name in cues for word in clause):
        return False
    if number.is_near("match", 4) and not number.is_near("preposition"):
        return False
    # "The evening of Friday" can date any event, but "in the evening" mostly follows an hour.
    names_day = context.is_time_adverb(first, f" {second}", needs_day=True)
    is_timed = number.is_near("at") or number.is_near("when") or number.previous == _OF
    is_timed = is_timed or any(is_noun_in("appointment", word) for word in clause)
    return is_timed or follows_time or number.definite or not names_day


def is_clock_digits(number: Written) -> bool:
    """Whether "the hour" is followed by a time with no colon, as agencies write it: 0647."""
    is_hour = context.without_article(number.previous) == _HOUR
    return is_hour and bool(_NO_COLON.fullmatch(number.digits))


def parse_time(number: Written) -> Parsed | None:
    """A time of day, or a span of two."""
    ends = re.split(" ?[-–] ?", number.digits)
    if is_clock_digits(number):
        ends = [f"{number.digits[:-2].rstrip(',')}:{number.digits[-2:]}"]
    if len(ends) > 2 or number.symbol or not all(map(_CLOCK.fullmatch, ends)):
        return None
    after_hour = context.without_article(number.previous) == _HOUR
    period = _PERIOD.match(number.after)
    is_clock = after_hour and ":" in number.digits
    if not (period or is_clock) and amounts.measure_of(number.after).is_certain:
        return None  # "the price of the hour is 20 riyals"
    first, second = number.following
    is_period_written = is_in("daytime", first) or (
        first in (_OF, _AFTER) and is_in("daytime", context.without_article(second) or second)
    )
    is_period_written = is_period_written or is_in("part_of_day", second if first == OF else first)
    if not after_hour and ":" in number.digits:
        is_other = number.is_near("match", 2) or number.is_near("ratio")
        is_other = is_other or number.previous.endswith(_MINUTE)  # of a game
        if not (is_period_written or period) and (is_other or is_verse(number)):
            return None
    elif not after_hour:
        other = OTHER_END.match(number.after)
        if not _is_hour(number, number.after[other.end() :] if other else number.after):
            return None
    said: Period | None = period and ("morning" if period[1] else "evening")
    start = time_of(ends[0], None, is_period_written=is_period_written and len(ends) == 1)
    end = time_of(ends[-1], said, is_period_written=is_period_written)
    if not (start and end):
        return None
    time = Pair(start, number.range_link, end) if len(ends) == 2 else end
    return Parsed(time, period.end() if period else 0, head=0 if after_hour else None)


def is_verse(number: Written) -> bool:
    """Whether a book of scripture is named beside the number. Many are also people's names."""
    is_cited = "(" in number.text_before[-20:] and number.after[:1] in ("", ")")
    is_named = number.is_near("scripture", 3) and not number.is_near("preposition")
    first, second = number.following
    is_named = is_named or (first == _OF and is_noun_in("scripture", second))
    return is_named or number.is_near("book") or (is_cited and number.is_near("namesake"))


def parse_duration(number: Written) -> Parsed | None:
    """``2:03:59`` near a word for a length of time, or ``1 h 20 m``."""
    parts = number.parts
    if set(number.separators) != {":"}:
        short = number.whole is not None and _SHORT_DURATION.match(number.digits + number.after)
        if not short or sum(map(bool, short.groups())) < 2:
            return None
        return Parsed(Duration(*map(int, short.groups("0"))), short.end() - len(number.digits))
    if len(parts) > 3 or not all(p.isdigit() and len(p) <= 2 for p in parts):
        return None
    unit, word = known_noun(number.following[0]), _WORD.match(number.after)
    has_unit = unit in (HOUR, MINUTE) and word and len(parts[-1]) == 2 and any(map(int, parts))
    if not (has_unit or number.is_near("duration", 2)) or number.previous.endswith(_HOUR):
        return None
    values = [*map(int, parts)]
    duration = Duration(*values) if unit == HOUR else Duration(*[0, *values][-3:])
    return Parsed(duration, word.end() if word and has_unit else 0)
