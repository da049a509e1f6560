"""The fully vowelized words of a quantity, in a given case and gender."""

from typing import assert_never

from asr_textprep.normalize.numbers.declension import Case, State, decline, with_article
from asr_textprep.normalize.numbers.nouns import HOUR, MINUTE, SECOND, SUBUNITS, name_of
from asr_textprep.normalize.numbers.quantities import (
    Cardinal,
    Code,
    Date,
    Decade,
    Duration,
    Fraction,
    Mixed,
    Money,
    Noun,
    Ordinal,
    Pair,
    Quantity,
    Series,
    Time,
    Year,
)
from asr_textprep.normalize.numbers.words import (
    MSA,
    NumberWords,
    cardinal,
    counted,
    noun_phrase,
    ordinal,
)
from asr_textprep.script.letters import FATHA

_PAUSE = "، "
_KEYS = {"*": "star", "#": "hash"}
_PARTS_OF_AN_HOUR = {15: 4, 30: 2}
_SHORT_OF_THE_HOUR = (5, 10, 15, 20)
_NO_ENDING = Case.GENITIVE, State.PAUSAL
_LONGEST_DECIMALS = 3


def _one_by_one(characters: str, words: NumberWords) -> str:
    return " ".join(
        cardinal(int(char), Case.NOMINATIVE, State.PAUSAL, False, words)
        if char.isdigit()
        else words.phrases[_KEYS[char]]
        if char in _KEYS
        else char.upper()
        for char in characters
    )


def _decimals(digits: str, words: NumberWords) -> str:
    rest = digits.lstrip("0")
    if len(rest) > _LONGEST_DECIMALS:
        return _one_by_one(digits, words)
    zeros = _one_by_one(digits.removesuffix(rest), words)
    return f"{zeros} {cardinal(int(rest), Case.GENITIVE, State.PAUSAL, False, words)}".lstrip()


def _amount(
    amount: Cardinal, case: Case, is_feminine: bool, state: State, words: NumberWords
) -> str:
    value, scale, unit = amount.value, amount.scale, amount.unit
    has_decimals = bool(amount.decimals.strip("0"))
    free = State.DEFINITE if state == State.DEFINITE else State.INDEFINITE
    state = State.CONSTRUCT if unit and state != State.DEFINITE else state
    if has_decimals:
        point = words.phrases["point"]
        said = [cardinal(value, case, free, False, words), point, _decimals(amount.decimals, words)]
        if scale:
            last = State.INDEFINITE if state == State.DEFINITE else state
            said.append(noun_phrase(words.noun(scale), Case.GENITIVE, last, 1, words))
    elif scale:
        said = [counted(value, scale, case, state, words)]
    elif unit:
        said = [counted(value, unit, case, free, words)]
        if value == 1 and len(set(words.noun(unit)[:2])) == 2:  # "a dollar, one"
            said.append(cardinal(1, case, free, unit.is_feminine, words))
    else:
        said = [cardinal(value, case, state, is_feminine, words)]
    if unit and (has_decimals or scale):
        said.append(noun_phrase(words.noun(unit), Case.GENITIVE, State.INDEFINITE, 1, words))
    return " ".join([*said, words.phrases[amount.share]] if amount.share else said)


def _sum(parts: list[tuple[int, Noun]], case: Case, words: NumberWords) -> list[str]:
    """The parts that are not zero, each as so many of its noun."""
    return [counted(count, noun, case, State.INDEFINITE, words) for count, noun in parts if count]


def _date(date: Date, case: Case, words: NumberWords) -> str:
    said = []
    if date.day and words.has_case:
        said.append(ordinal(date.day, case, False, words))
        said += [words.phrases["of"]] * bool(date.month or date.before_month_name)
    elif date.day:  # "fifteen May"
        said.append(cardinal(date.day, case, State.PAUSAL, False, words))
    if date.month:
        said.append(words.months[date.month - 1][date.is_hijri])
    if date.year:
        said += [words.phrases["in_the_year"], verbalize(date.year, Case.GENITIVE, words=words)]
    return " ".join(said)


def _dialect_time(time: Time, words: NumberWords) -> str:
    """The hour is a cardinal: "three and a third" is 3:20, and "four less ten" 3:50."""
    is_before = not time.second and 60 - time.minute in _SHORT_OF_THE_HOUR
    hour, minute = (time.hour % 12 + 1, 60 - time.minute) if is_before else (time.hour, time.minute)
    said = words.phrases["two_feminine"] if hour == 2 else cardinal(hour, *_NO_ENDING, True, words)
    if time.second or minute not in (*_SHORT_OF_THE_HOUR, 30):
        rest = _sum([(minute, MINUTE), (time.second, SECOND)], Case.GENITIVE, words)
    else:
        rest = [
            verbalize(Fraction(1, 60 // minute) if minute > 10 else Cardinal(minute), words=words)
        ]
    return (
        f"{said} {words.phrases['except']} {rest[0]}" if is_before else words.joined([said, *rest])
    )


def _time(time: Time, case: Case, words: NumberWords) -> str:
    def definite(stem: str) -> str:
        return with_article(decline(stem, case, State.DEFINITE))

    is_one = time.hour == 1
    said = [
        definite(words.phrases["one_o_clock"]) if is_one else ordinal(time.hour, case, True, words)
    ]
    if time.minute in _PARTS_OF_AN_HOUR and not time.second:
        said.append(definite(words.digits[_PARTS_OF_AN_HOUR[time.minute]].fraction))
    else:
        said += _sum([(time.minute, MINUTE), (time.second, SECOND)], case, words)
    return words.joined(said)


def _pair(pair: Pair, case: Case, is_feminine: bool, state: State, words: NumberWords) -> str:
    """The first number agrees with the unit that follows only the second."""
    last = pair.second.units if isinstance(pair.second, Money) else pair.second
    if isinstance(last, Cardinal) and (noun := last.scale or last.unit):
        is_feminine = noun.is_feminine
    free = State.DEFINITE if state == State.DEFINITE else State.INDEFINITE
    first = verbalize(pair.first, case, is_feminine, free, words)
    if isinstance(last, Fraction) and isinstance(pair.first, Cardinal) and pair.first.unit:
        # "An hour and a half" has no word for one.
        first = counted(pair.first.value, pair.first.unit, case, free, words)
    if pair.link == "and":
        return words.joined([first, verbalize(pair.second, case, is_feminine, state, words)])
    second = verbalize(pair.second, Case.GENITIVE, is_feminine, state, words)
    return f"{first} {words.phrases[pair.link]} {second}"


def _mixed(mixed: Mixed, words: NumberWords) -> str:
    """As in "half an hour", "an hour and a half" and "three million and a half dollars"."""
    value, nouns = mixed.whole.value, [*filter(None, (mixed.whole.scale, mixed.whole.unit))]
    first, *rest = (noun_phrase(words.noun(noun), *_NO_ENDING, 1, words) for noun in nouns)
    part = verbalize(mixed.part, words=words)
    whole = counted(value, nouns[0], *_NO_ENDING, words) if value > 1 else first
    return " ".join([words.joined([whole, part]) if value else f"{part} {first}", *rest])


def _series(series: Series, case: Case, is_feminine: bool, words: NumberWords) -> str:
    said = [
        cardinal(item.value, case, State.PAUSAL, False, words)
        if isinstance(item, Cardinal) and item == Cardinal(item.value)
        else verbalize(item, case, is_feminine, words=words)
        for item in series.items
    ]
    if series.is_dotted:
        return f" {words.phrases['dot']} ".join(said)
    # Without a pause, "three, ten" would be thirteen, and "thirty, a thousand" thirty thousand.
    gaps = [
        " " if isinstance(item, Cardinal) and item.value < 10 else _PAUSE for item in series.items
    ]
    return said[0] + "".join(map(str.__add__, gaps[1:], said[1:]))


def verbalize(
    quantity: Quantity,
    case: Case = Case.NOMINATIVE,
    is_feminine: bool = False,
    state: State = State.INDEFINITE,
    words: NumberWords = MSA,
) -> str:
    """The words of `quantity`. `is_feminine` is the gender of the noun that it agrees with.

    `state` is CONSTRUCT if that noun follows it, and DEFINITE if it takes the article.
    """
    match quantity:
        case Cardinal():
            return _amount(quantity, case, is_feminine, state, words)
        case Money(units, subunits):
            if not (subunits and units.unit and subunits.unit):
                return _amount(units, case, is_feminine, state, words)
            local = SUBUNITS.get(f"{name_of(units.unit)} {words.phrases.get('country')}")
            parts = [
                (units.value, units.unit),
                (subunits.value, local[0] if local else subunits.unit),
            ]
            return words.joined(_sum(parts, case, words))
        case Ordinal(value):
            return ordinal(value, case, is_feminine, words)
        case Fraction(numerator, denominator):
            part = words.digits[denominator]
            return counted(numerator, Noun(part.fraction, part.fractions), case, state, words)
        case Mixed():
            return _mixed(quantity, words)
        case Decade(value):
            ending = decline(words.phrases["decade_ending"], *words.ending(case, State.DEFINITE))
            tens = cardinal(value, Case.GENITIVE, State.DEFINITE, False, words)
            return tens[:-1] + FATHA + ending
        case Year(value, era):
            year = cardinal(value, case, State.INDEFINITE, is_feminine, words)
            return f"{year} {words.phrases[era]}" if era else year
        case Date():
            return _date(quantity, case, words)
        case Time():
            time = (
                _time(quantity, case, words) if words.has_case else _dialect_time(quantity, words)
            )
            return f"{time} {words.phrases[quantity.period]}" if quantity.period else time
        case Duration(hours, minutes, seconds):
            said = _sum([(hours, HOUR), (minutes, MINUTE), (seconds, SECOND)], case, words)
            return words.joined(said) or counted(0, SECOND, case, words=words)
        case Code(groups):
            return _PAUSE.join(_one_by_one(group, words) for group in groups)
        case Pair():
            return _pair(quantity, case, is_feminine, state, words)
        case Series():
            return _series(quantity, case, is_feminine, words)
        case _:
            assert_never(quantity)
