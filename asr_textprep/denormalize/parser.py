"""Finds the quantities that a line's words say, and passes over what only looks like one."""

import re
from collections.abc import Iterator
from itertools import compress, count
from operator import attrgetter
from typing import NamedTuple

from asr_textprep.denormalize.amounts import (
    COUNTED,
    MONEY,
    QuantityMatch,
    fraction,
    is_measured,
    parse_amount,
    with_subunits,
)
from asr_textprep.denormalize.calendar import parse_day, parse_time
from asr_textprep.denormalize.cardinals import bare, ordinal, whole_number
from asr_textprep.denormalize.vocabulary import THOUSAND, Line, Numeral, WordClass, fold, words_of
from asr_textprep.normalize.numbers import context
from asr_textprep.normalize.numbers.context import plain
from asr_textprep.normalize.numbers.quantities import (
    Cardinal,
    Code,
    Fraction,
    Money,
    Ordinal,
    Quantity,
)
from asr_textprep.script.clitics import CONJUNCTION, PREPOSITION
from asr_textprep.script.letters import ALEF, FEH, WAW

_SHORTEST_CODE, _SHORTEST_PHONE, _LONGEST_GREETING = 3, 7, 6
_CLITICS = re.compile(f"{CONJUNCTION}?{PREPOSITION}?")
_ROUND = (100, THOUSAND, THOUSAND**2)
_COMMAS = ("،", ",")
_ARABIAN_NIGHTS = fold("ألف ليلة وليلة").split()


class Spoken(NamedTuple):
    """A quantity that the words from `start` to before `end` say."""

    start: int
    end: int
    quantity: Quantity
    clitics: str = ""
    is_definite: bool = False
    is_negative: bool = False


def _digit_groups(line: Line, at: int) -> QuantityMatch | None:
    """Digits said one by one. After a leading zero, a phone number can have larger parts too."""
    groups, end, place = [""], at, at
    while (place == at or bare(line, place, *WordClass)) and (part := whole_number(line, place)):
        is_phone = groups[0].startswith("0") and part.value < THOUSAND
        if part.value > 9 and not is_phone:
            break
        groups[-1] += str(part.value)
        place = end = part.end
        if line.key(end) in _COMMAS and len(groups[-1]) > 1 and _has_two_digits(line, end + 1):
            groups.append("")
            place += 1
    digits = "".join(groups)
    is_one_by_one = len(digits) == end - at - len(groups) + 1
    is_code = len(digits) >= (_SHORTEST_CODE if is_one_by_one else _SHORTEST_PHONE)
    return QuantityMatch(Code(tuple(filter(None, groups))), end) if is_code else None


def _has_two_digits(line: Line, at: int) -> bool:
    first, second = (bare(line, place, WordClass.UNIT) for place in (at, at + 1))
    return bool(first and second and max(first.value, second.value) < 10)


def _is_name(line: Line, at: int, first: Numeral) -> bool:
    """Whether a definite word is part of a month's or a weekday's name, or of "per cent"."""
    if first.clitics:
        return first.value == 100 and line.key(at - 1).isdigit()
    is_weekday = line.is_in("day", at) and not context.is_in("preposition", line.key(at - 1))
    is_percent = first.value == 100 and line.is_in("in", at - 1)
    return (
        is_percent or (is_weekday and line.is_in("day", at - 1)) or line.is_in("month_stem", at - 1)
    )


def _is_greeting(line: Line, at: int) -> bool:
    """Whether round numbers pile up before a wish: "a thousand million congratulations"."""
    for place in range(at, at + _LONGEST_GREETING):
        numeral = line.numeral(place)
        if not numeral or numeral.value not in _ROUND or numeral.size != 1:
            return place > at and line.is_in("idiom", place)
    return False


def _is_lookalike(line: Line, at: int, first: Numeral) -> bool:
    """Whether a number word on its own is another word, or a figure of speech."""
    following = plain(line.words[at + 1]) if line.is_word(at + 1) else ""
    is_doubtful = first.stem in words_of("doubtful")
    if first.is_definite:  # "the one", "Monday", "the hundred"
        return is_doubtful or first.kind == WordClass.SCALE or first.value in (1, 2, 100)
    if line.is_in("no_number_alone", at):
        return not context.is_plural(following)
    if first.value in _ROUND and line.is_in("figure", at + 1):
        return True
    if first.value == 1:  # "one of the best", "one book"
        is_adjective = line.is_word(at - 1) and not _is_governed(line, at, first)
        return (is_adjective and line.key(at + 1) not in MONEY) or line.is_in("of", at + 1)
    if first.kind == WordClass.SCALE and first.is_standard:
        return _is_lone_scale(line, at, first, following)
    if not is_doubtful or is_measured(line, at + 1):
        return False
    is_alone = not (following or line.is_word(at - 1))
    if not first.is_standard:  # "water" and "dead" stand after a preposition too
        if first.stem in words_of("short"):
            return not (first.value < 10 and context.is_plural(following))
        return not (len(line.words) == 1 or _follows_taker(line, at))
    return not (is_alone or context.is_counted(following) or _is_governed(line, at, first))


def _is_lone_scale(line: Line, at: int, scale: Numeral, following: str) -> bool:
    """Whether a scale word with no count stays a word. "Thousand" is spelled like "he wrote"."""
    if scale.value > THOUSAND:  # "a million" needs no digit
        number = whole_number(line, at)
        return not number or number.value == scale.value
    if scale.stem not in words_of("doubtful"):
        return False
    _, size = COUNTED.get(line.key(at + 1), (None, 0))
    is_singular = size == 1 or context.is_single(following)
    is_counting = is_singular and not (
        following.endswith(ALEF) or context.without_article(following)
    )
    if scale.stem.endswith(ALEF):  # "alpha"
        return not is_counting
    if scale.size == 2:
        return not (is_counting or context.is_counted(following))
    is_alone = not (following or line.is_word(at - 1))
    is_governed = _is_governed(line, at, scale) and not context.without_article(following)
    return not (is_counting or is_alone or is_governed)


def _follows_taker(line: Line, at: int) -> bool:
    """Whether a word such as "price" or "number" stands before a place."""
    before = plain(line.words[at - 1]) if at else ""
    return any(
        context.is_noun_in(name, before) for name in ("measure", "label", "year", "amounting")
    )


def _is_governed(line: Line, at: int, first: Numeral) -> bool:
    """Whether a word that takes a number stands before it, so that it is no verb or adjective."""
    before = plain(line.words[at - 1]) if at else ""
    has_preposition = first.clitics.strip(WAW + FEH) or context.is_in("preposition", before)
    return bool(has_preposition) or _follows_taker(line, at)


def _range_in_one(line: Line, at: int, found: QuantityMatch) -> QuantityMatch:
    """The first end of "ranges between five and twenty", unless another end follows the twenty."""
    first, amount = line.numeral(at), found.quantity
    is_range = line.is_in("between", at - 1) and line.is_in("ranging", at - 2)
    if not (is_range and first and first.kind == WordClass.UNIT and isinstance(amount, Cardinal)):
        return found
    has_other_end = any(
        line.is_in("to", place) or ((other := line.after_and(place)) and line.numeral(other))
        for place in range(found.end, found.end + 3)
    )
    is_compound = 20 < amount.value < 100 and amount.value % 10 == first.value
    return (
        QuantityMatch(Cardinal(first.value), at + 1) if is_compound and not has_other_end else found
    )


def _found(line: Line, at: int, first: Numeral) -> QuantityMatch | None:
    if first.is_definite and _is_name(line, at, first):
        return None
    if first.value == 10 and line.is_in("some", at - 1):
        return None
    if first.kind == WordClass.SCALE and first.size < 2:
        has_count = line.key(at - 1)[-1:].isdigit() or line.is_in("count", at - 1)
        if has_count or [line.key(at + i) for i in range(3)] == _ARABIAN_NIGHTS:
            return None
    if found := parse_time(line, at) or parse_day(line, at):
        return found
    nth = ordinal(line, at)
    if nth and (first.kind == WordClass.ORDINAL or nth.end > at + 1):
        is_regnal = at and context.is_regnal(plain(line.words[at - 1]))
        return (
            QuantityMatch(Ordinal(nth.value), nth.end) if nth.value > 10 and not is_regnal else None
        )
    if not first.is_definite and (code := _digit_groups(line, at)):
        return code
    if _is_greeting(line, at) or not (found := parse_amount(line, at)):
        return None
    if found.end == at + 1 and _is_lookalike(line, at, first):
        return None
    part = fraction(line, at)
    return part if part and part.end > found.end else _range_in_one(line, at, found)


def _led_by_currency(line: Line, at: int, earliest: int) -> Spoken | None:
    """Money as in "a dollar and twenty cents", if the number at a place is the cents."""
    for start in range(at - 1, max(earliest, at - 4) - 1, -1):
        key = line.key(start)
        for clitics in (key[:size] for size in range(3) if _CLITICS.fullmatch(key[:size])):
            _, units = MONEY.get(key[len(clitics) :], (None, 0))
            has_count = line.key(start - 1)[-1:].isdigit() or line.numeral(start - 1)
            if (
                units
                and not has_count
                and (found := with_subunits(line, units, start, key[len(clitics) :]))
            ):
                return Spoken(start, found.end, found.quantity, clitics) if found.end > at else None
    return None


def _quantities(line: Line) -> Iterator[Spoken]:
    done = 0
    for at in compress(count(), line.numerals):
        first = line.numeral(at)
        if at < done or not first:
            continue
        is_joined = first.clitics == WAW or line.key(at - 1) == WAW
        spoken = _led_by_currency(line, at, done) if is_joined else None
        if not spoken and (found := _found(line, at, first)):
            is_signed = isinstance(found.quantity, Cardinal) and not (
                first.clitics or first.is_definite
            )
            is_negative = is_signed and at > done and line.is_in("minus", at - 1)
            spoken = Spoken(
                at - is_negative,
                found.end,
                found.quantity,
                first.clitics,
                first.is_definite,
                is_negative,
            )
        if spoken:
            yield spoken
            done = spoken.end
        elif first.is_definite and (nth := ordinal(line, at)) and not _is_name(line, at, first):
            done = nth.end  # the "ten" of a king's "sixteenth" is no number either


def _lone_fractions(line: Line) -> Iterator[Spoken]:
    """A fraction that is a clause by itself. In any other place it is an ordinary noun."""
    for at in range(len(line.words)):
        is_alone = not (line.is_word(at - 1) or line.is_word(at + 1) or line.numeral(at))
        part, found = line.fraction(at), fraction(line, at)
        if is_alone and part and found and not part.clitics:
            yield Spoken(at, found.end, found.quantity)


def _lone_value(line: Line, spoken: Spoken) -> float | None:
    """The value of a number that has no decimals, scale word, sign, percent or currency."""
    quantity = spoken.quantity
    if isinstance(quantity, Fraction):
        return 0
    if not isinstance(quantity, Cardinal) or quantity != Cardinal(quantity.value):
        return None
    is_money = line.key(spoken.end) in MONEY and not spoken.is_definite
    return None if is_money or spoken.is_negative else quantity.value


def _are_ends(line: Line, first: Spoken, second: Spoken) -> bool:
    """Whether two numbers are the ends of a range, or alternatives."""
    if first.is_definite or not isinstance(second.quantity, Cardinal | Money):
        return False
    if line.is_in("to", first.end):
        return second.start == first.end + 1
    return line.is_in("between", first.start - 1) and line.after_and(first.end) == second.start


def parse_spoken(line: Line, smallest: int) -> list[Spoken]:
    """The quantities of a line, from left to right.

    A lone number below `smallest` is left out, unless it opens a range whose other end is not.
    """
    kept: list[Spoken] = []
    for spoken in reversed([*_quantities(line)]):
        value = _lone_value(line, spoken)
        if value is None or value >= smallest or (kept and _are_ends(line, spoken, kept[-1])):
            kept.append(spoken)
    kept += () if smallest else _lone_fractions(line)
    return sorted(kept, key=attrgetter("start"))
