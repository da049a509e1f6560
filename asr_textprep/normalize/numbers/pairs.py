"""Numbers with a dash, a slash or a colon between them that are no date, time or code."""

import re
import unicodedata

from asr_textprep.normalize.numbers import amounts, clock
from asr_textprep.normalize.numbers.amounts import Measure, parse_digits
from asr_textprep.normalize.numbers.codes import code_of
from asr_textprep.normalize.numbers.context import (
    is_in,
    is_stem_in,
    sentence_before,
    without_article,
)
from asr_textprep.normalize.numbers.declension import State
from asr_textprep.normalize.numbers.nouns import CURRENCIES, name_of
from asr_textprep.normalize.numbers.quantities import (
    Cardinal,
    Code,
    Fraction,
    Link,
    Mixed,
    Ordinal,
    Pair,
    Quantity,
    Series,
)
from asr_textprep.normalize.numbers.written import Parsed, Written, next_words

VULGAR = "¼-¾⅐-⅞"
_HALF_OR_QUARTER = re.compile("(0|[1-9][0-9]{0,2})[.,](5|25)")
_PARTS = {"5": 2, "25": 4}
_MIXED = re.compile(f" ?[{VULGAR}]| [1-7]/[2348](?![0-9/]| /)")
_VERSION = re.compile(r"([0-9]{1,3})\.(0|[1-9][0-9]?)")
_FULL_MARKS = (5, 10, 20, 100)


def _size(number: Cardinal) -> float:
    return float(f"{number.value}.{number.decimals}")


def _fraction(numerator: int, denominator: int, after: str) -> Parsed:
    word = next_words(after)[0]
    is_free = not word or any(is_in(name, word) for name in ("preposition", "particle", "again"))
    return Parsed(
        Fraction(numerator, denominator), 0, State.INDEFINITE if is_free else State.CONSTRUCT
    )


def parse_vulgar(sign: str, after: str) -> Parsed:
    """The fraction of one character such as ``¾``, or of ``3/4``."""
    numerator, denominator = re.split("[⁄/]", unicodedata.normalize("NFKC", sign))
    return _fraction(int(numerator), int(denominator), after)


def parse_mixed(number: Written) -> Parsed | None:
    """A whole number and a fraction: ``2½``, ``1 3/4``. A unit is said between the two."""
    if not number.whole or not (written := _MIXED.match(number.after)):
        return None
    after = number.after[written.end() :]
    fraction = parse_vulgar(written[0].strip(), after)
    assert isinstance(fraction.quantity, Fraction)
    if fraction.quantity.numerator >= fraction.quantity.denominator:
        return None
    of = amounts.with_unit(after, Cardinal(number.whole), number.symbol)
    if of.unit and not of.scale:
        whole = Pair(Cardinal(number.whole, unit=of.unit), "and", fraction.quantity)
        return Parsed(whole, written.end() + of.length, closing=of.closing)
    whole = Pair(Cardinal(number.whole), "and", fraction.quantity)
    return Parsed(whole, written.end(), fraction.state)


def parse_halves(number: Written) -> Parsed | None:
    """Dialects say 1.5 of a unit or a scale as "an hour and a half", and 0.25 as "a quarter"."""
    if not (written := _HALF_OR_QUARTER.fullmatch(number.digits)):
        return None
    whole, part = int(written[1]), Fraction(1, _PARTS[written[2]])
    of = amounts.with_unit(number.after, Cardinal(whole), number.symbol)
    noun = of.scale or of.unit
    if not noun or of.share or number.definite or number.is_near("label"):
        return None
    if part.denominator > 2 and name_of(noun) in CURRENCIES:  # 3.25 has its cents
        return None
    amount = Cardinal(whole, scale=of.scale, unit=of.unit)
    return Parsed(Mixed(amount, part), of.length, closing=of.closing)


def _linked(first: Quantity, link: Link, second: Cardinal, of: Measure) -> Parsed:
    last = amounts.with_measure(second, of)
    return last._replace(quantity=Pair(first, link, last.quantity))


def _slashed(number: Written, first: Cardinal, second: Cardinal, of: Measure) -> Parsed | None:
    """A rating is "out of", halves to ninths are fractions, and the rest is "over"."""
    is_part = _size(first) <= _size(second) and not second.decimals
    is_rated = any(is_stem_in("rated", word) for word in (*number.before[:4], number.following[0]))
    is_rated = is_rated or (second.value == 5 and not number.following[0])
    is_fraction = is_part and not first.decimals and 0 < first.value < second.value < 10
    step = without_article(number.previous) or ""
    if is_part and first.value and not (first.decimals or of.length):
        if is_in("step", step):  # "the first step of three"
            return Parsed(Pair(Ordinal(first.value), "out_of", second), noun=step, head=0)
        if is_stem_in("step", number.previous):
            return _linked(first, "out_of", second, Measure())
    if number.is_near("label", 2):
        return _linked(first, "over", second, Measure())
    if is_part and (is_rated or (second.value in _FULL_MARKS and not is_fraction)):
        return _linked(first, "out_of", second, of)
    if second == Cardinal(1) and first.value in (2, 3, 4, 8) and of.unit and not first.decimals:
        return _fraction(1, first.value, number.after)  # typed from right to left: 4/1 spoon
    if is_fraction:
        return _fraction(first.value, second.value, number.after)
    return _linked(first, "over", second, of if of.length else Measure())


def parse_pair(number: Written) -> Parsed | None:
    """A range, a fraction, a rating or a ratio. Two numbers near a word of sport are a score."""
    if len(number.parts) != 2:
        return None
    first, second = (amounts.parse_number(number, part, number.after) for part in number.parts)
    if not (first and second):
        return None
    of = amounts.measure(number.after, second, number.symbol)
    if number.separators == ":":
        return _linked(first, "to", second, Measure()) if number.is_near("ratio", 2) else None
    is_whole = not (first.decimals or second.decimals)
    is_score = is_whole and number.is_near("match", len(number.before)) and not of.length
    if is_score and not (number.is_near("rated", 2) or number.previous.endswith("بين")):
        is_full_marks = number.separators == "/" and second.value == 100
        if not (is_full_marks or amounts.is_surely_counted(of.noun)):
            return None
    if number.separators == "/":
        return None if is_whole and number.is_near("book") else _slashed(number, first, second, of)
    if _size(first) >= _size(second):
        return None
    return _linked(amounts.first_of_range(first, of), number.range_link, second, of)


def parse_model(number: Written) -> Parsed | None:
    """The number in a product's name, such as F-16, which counts nothing and has no case."""
    if not (is_in("model", number.previous) and number.whole) or number.symbol or number.definite:
        return None
    if (
        number.text_before.rstrip().endswith(("»", '"', ")"))
        or amounts.measure_of(number.after).length
    ):
        return None
    return Parsed(Series((Cardinal(number.whole),)))


def parse_version(number: Written) -> Parsed | None:
    """The dot of a version is no decimal point: 3.10 follows 3.9, and 3.0 keeps its zero."""
    match = _VERSION.fullmatch(number.digits)
    if not match or number.symbol or amounts.measure_of(number.after).length:
        return None
    if not any(is_stem_in("version", word) for word in sentence_before(number.text_before)[:1]):
        return None
    return Parsed(Series(tuple(Cardinal(int(part)) for part in match.groups()), is_dotted=True))


def parse_series(number: Written) -> Parsed:
    """A score, a verse, a version or a list: each number in turn."""
    values = [parse_digits(part) for part in number.parts]
    runs = re.findall("[0-9]+", number.digits)
    is_dotted = not all(values) and set(number.digits) <= set("0123456789.")
    values = values if all(values) else [parse_digits(run) for run in runs]
    numbers = [value for value in values if value]
    if len(numbers) < len(values):
        return Parsed(code_of(" ".join(runs)))
    if number.separators == ":-" and len(numbers) == 3 and clock.is_verse(number):
        return Parsed(Series((numbers[0], Pair(numbers[1], "to", numbers[2]))))
    items: list[Quantity] = [*numbers]
    if len(runs) == len(items):  # leading zeros are said
        items = [
            Code((run,)) if len(run) > 2 and run[0] == "0" else item
            for run, item in zip(runs, items, strict=True)
        ]
    of = amounts.measure(number.after, Cardinal(0), number.symbol)
    if of.length or number.symbol:
        items[-1] = amounts.measured(numbers[-1], of)
    return Parsed(Series(tuple(items), is_dotted), of.length, closing=of.closing)
