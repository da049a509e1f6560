"""Amounts: a whole number with its decimals or fraction, and a scale word, percent or currency."""

import re
from dataclasses import replace
from typing import NamedTuple

from asr_textprep.denormalize.cardinals import (
    Number,
    bare,
    below_thousand,
    split_at_and,
    whole_number,
)
from asr_textprep.denormalize.vocabulary import THOUSAND, Line, WordClass, fold
from asr_textprep.normalize.numbers.context import without_article
from asr_textprep.normalize.numbers.declension import Case, State, dual
from asr_textprep.normalize.numbers.nouns import CURRENCIES, SINGULARS, SUBUNITS
from asr_textprep.normalize.numbers.quantities import (
    Cardinal,
    Fraction,
    Money,
    Noun,
    Pair,
    Quantity,
    Series,
)
from asr_textprep.normalize.numbers.words import MSA, noun_phrase
from asr_textprep.script.letters import ALEF, BEH, FEH, HEH, NOON, TEH, WAW, YEH, strip_marks

_LONGEST_DECIMAL = 16
_LONGEST_PHRASE = 3
_ADJECTIVE_ENDING = re.compile(f"(?<={YEH})(?:{ALEF}|{HEH}|{TEH}?[{ALEF}{YEH}]{NOON})$")
_SUBUNITS = {fold(name): subunit for name, subunit in SUBUNITS.items()}
_CURRENCIES = {fold(name): noun for name, noun in CURRENCIES.items()}


class QuantityMatch(NamedTuple):
    """A quantity, and the place after its last word."""

    quantity: Quantity
    end: int


def _forms(nouns: dict[str, Noun]) -> dict[str, tuple[Noun, int]]:
    """Each form of the nouns, and how many it says by itself. A plural says none."""
    forms: dict[str, tuple[Noun, int]] = {}
    for noun in (noun for noun in nouns.values() if not noun.adjectives):
        duals = [dual(noun.singular, case, State.INDEFINITE) for case in Case]
        forms |= {fold(noun.plural): (noun, 0)} | {fold(word): (noun, 2) for word in duals}
        forms |= {fold(noun.singular + alef): (noun, 1) for alef in ("", ALEF)}
    return forms


MONEY, COUNTED = _forms(CURRENCIES), _forms(SINGULARS)


def _as_typed(word: str) -> Noun:
    return Noun(word, word)


def scale_word(value: int) -> Noun:
    return _as_typed(strip_marks(MSA.scales[value].singular))


def _after_point(line: Line, at: int) -> tuple[str, int]:
    """Decimals, said as zeros and a number or digit by digit, and the place after them."""
    digits = ""
    while bare(line, at, WordClass.UNIT, WordClass.TEEN, WordClass.TENS, WordClass.HUNDREDS):
        part = below_thousand(line, at)
        if not part or (part.value > 9 and digits.strip("0")):
            break
        digits, at = digits + str(part.value), part.end
        if part.value > 9:
            break
    return digits, at


def _with_point(line: Line, whole: Number) -> QuantityMatch | None:
    """Decimals, or a version. "Dot" is also what is counted in "twenty points"."""
    parts: list[str] = []
    end = whole.end
    while line.is_in("dot", end) or (line.is_in("point", end) and not parts):
        digits, after = _after_point(line, end + 1)
        if not digits:
            break
        parts.append(digits)
        end = after
    if len(parts) > 1:
        return QuantityMatch(
            Series(tuple(map(Cardinal, [whole.value, *map(int, parts)])), True), end
        )
    if not parts or (line.is_in("dot", whole.end) and whole.value > 10):
        return None
    return QuantityMatch(Cardinal(whole.value, parts[0]), end)


def _in_tenths(line: Line, at: int, whole: Number) -> QuantityMatch | None:
    """6.8 as "six and eight of ten". "Five and twenty of a hundred" is only 25 out of 100."""
    end = whole.end
    while end < at + _LONGEST_DECIMAL and (line.numeral(end) or line.key(end) == WAW):
        end += 1
    size = whole_number(line, end + 1) if line.is_in("of", end) else None
    if not size or not bare(line, end + 1, *WordClass) or str(size.value).rstrip("0") != "1":
        return None
    if end == whole.end and (whole.value <= size.value or line.is_in("to", at - 1)):
        return None
    for units, decimals in split_at_and(line, at, end):
        if decimals < size.value <= 10 * THOUSAND:
            return QuantityMatch(
                Cardinal(units, str(decimals).zfill(len(str(size.value)) - 1)), size.end
            )
    return None


def fraction(line: Line, at: int) -> QuantityMatch | None:
    """A fraction with no article: "a third", "two thirds" or "three quarters"."""
    count = below_thousand(line, at)
    plural = line.fraction(count.end) if count else None
    if count and plural and not (plural.size or plural.clitics or plural.is_definite):
        return QuantityMatch(Fraction(count.value, plural.value), count.end + 1)
    part = line.fraction(at)
    # Fifths and smaller parts are mostly spelled like cardinals.
    if part and part.size and not part.is_definite and (part.value < 5 or not line.numeral(at)):
        return QuantityMatch(Fraction(part.size, part.value), at + 1)
    return None


def _over(line: Line, at: int) -> QuantityMatch | None:
    above = whole_number(line, at)
    below = whole_number(line, above.end + 1) if above and line.is_in("over", above.end) else None
    if not (above and below and below.value) or line.is_word(below.end):
        return None
    return QuantityMatch(Fraction(above.value, below.value), below.end)


def _mixed(line: Line, whole: Number) -> QuantityMatch | None:
    """A whole number and a fraction. After a scale word, the fraction is of that scale."""
    place = line.after_and(whole.end)
    found = None if place is None else fraction(line, place) or _over(line, place)
    if place is None or not found or not isinstance(part := found.quantity, Fraction):
        return None
    last, end = line.numeral(whole.end - 1), found.end
    if last and last.kind == WordClass.SCALE:
        again = line.numeral(end)  # "a million and a half of the million"
        end += bool(again and again.stem == fold(MSA.scales[last.value].singular))
        more, rest = divmod(last.value * part.numerator, part.denominator)
        return (
            None if rest or more >= last.value else QuantityMatch(rounded(whole.value + more), end)
        )
    said = line.fraction(place)
    # In dialects, a small number "and a half" is most often an hour.
    if said and not said.is_standard and whole.value <= 12 and not is_measured(line, end):
        return None
    if without_article(line.key(end)):  # "twenty, and half of the rest"
        return None
    if part == Fraction(1, 2):
        return QuantityMatch(Cardinal(whole.value, "5"), end)
    return QuantityMatch(Pair(Cardinal(whole.value), "and", part), end)


def rounded(value: int) -> Cardinal:
    """A number of millions or more with decimals and a scale word, or else the plain number."""
    for scale in MSA.scales:
        if scale > THOUSAND and value >= scale:
            units, rest = divmod(value, scale)
            decimals = str(rest).zfill(len(str(scale)) - 1).rstrip("0")
            return Cardinal(units, decimals, scale_word(scale))
    return Cardinal(value)


def _whole(line: Line, at: int, whole: Number) -> Cardinal:
    """A round number past ten thousand keeps its scale word, as in print."""
    last = line.numeral(whole.end - 1)
    if not last or last.kind != WordClass.SCALE or whole.value <= 10 * THOUSAND:
        return Cardinal(whole.value)
    count = whole.value // last.value
    if whole.value % last.value:
        return Cardinal(whole.value)
    if any(word and word.value > last.value for word in line.numerals[at : whole.end]):
        return Cardinal(whole.value) if last.value == THOUSAND else rounded(whole.value)
    is_own_word = last.size < 2 and last.is_standard and not (last.clitics or last.is_definite)
    typed = _as_typed(line.words[whole.end - 1])
    return Cardinal(count, scale=typed if is_own_word else scale_word(last.value))


def _percent_end(line: Line, at: int) -> int | None:
    if line.is_in("in", at) and line.is_in("hundredth", at + 1):
        return at + 2
    numeral = line.numeral(at)
    is_hundred = numeral and numeral.value == 100 and numeral.is_definite
    return at + 1 if is_hundred and numeral and numeral.clitics in (BEH, FEH) else None


def is_measured(line: Line, at: int) -> bool:
    """Whether a scale word, a percent or a known counted noun stands at a place."""
    return (
        bool(bare(line, at, WordClass.SCALE) or _percent_end(line, at)) or line.key(at) in COUNTED
    )


def with_subunits(line: Line, units: int, at: int, name: str) -> QuantityMatch | None:
    """So many of the currency at a place, if "and" and its subunits follow."""
    currency, size = MONEY[name]
    end, name = at + 1, fold(currency.singular)
    longer = f"{name} {_ADJECTIVE_ENDING.sub('', line.key(end))}"
    if longer in _CURRENCIES:
        end, name = end + 1, longer
    place = line.after_and(end)
    if place is None or name not in _SUBUNITS:
        return None
    (subunit, digits), count = _SUBUNITS[name], below_thousand(line, place)
    word = line.key(count.end) if count else line.key(place).removeprefix(WAW)
    noun, own = MONEY.get(word, (None, 0))
    cents = count.value if count else own
    # A bare "dirham" has centimes in Morocco, and fils elsewhere.
    others = (own for key, (own, _) in _SUBUNITS.items() if key.startswith(f"{name} "))
    if noun not in (subunit, *others) or not 0 < cents < 10**digits:
        return None
    unit = strip_marks(noun_phrase(_CURRENCIES[name], Case.GENITIVE, State.PAUSAL, 1))
    if size == 1 and line.key(at) in MONEY:
        unit = " ".join(line.words[at:end])
    amount = Cardinal(units, str(cents).zfill(digits), unit=_as_typed(unit))
    return QuantityMatch(Money(amount), (count.end if count else place) + 1)


def _size_of(word: str, singular: str) -> int:
    """1 if a folded word is `singular` again, 2 if it is its dual, and else 0."""
    stem = singular[:-1] + TEH if singular.endswith(HEH) else singular
    duals = (stem + ending for ending in (ALEF + NOON, YEH + NOON))
    return 1 if word in (singular, singular + ALEF) else 2 * (word in duals)


def _noun_again(line: Line, whole: Number) -> QuantityMatch | None:
    """The number 101 of pages, which is said as "a hundred pages and a page"."""
    for end in range(whole.end + 1, whole.end + _LONGEST_PHRASE + 1):
        if whole.value % 100 or not line.is_word(end - 1):
            break
        if (place := line.after_and(end)) is not None:
            first = line.key(place)[place == end :]
            again = [first, *map(line.key, range(place + 1, place + end - whole.end))]
            sizes = [*map(_size_of, again, map(line.key, range(whole.end, end)))]
            if all(sizes):
                noun = _as_typed(" ".join(line.words[whole.end : end]))
                return QuantityMatch(
                    Cardinal(whole.value + sizes[0], unit=noun), place + len(again)
                )
    return None


def parse_amount(line: Line, at: int) -> QuantityMatch | None:
    whole = whole_number(line, at)
    if not whole:
        return None
    found = _with_point(line, whole) or _in_tenths(line, at, whole) or _mixed(line, whole)
    if not found:
        name = line.key(whole.end)
        found = with_subunits(line, whole.value, whole.end, name) if name in MONEY else None
        found = (
            found or _noun_again(line, whole) or QuantityMatch(_whole(line, at, whole), whole.end)
        )
    amount, end = found
    if not isinstance(amount, Cardinal) or amount.unit:
        return found
    scale = bare(line, end, WordClass.SCALE)
    if amount.decimals and not amount.scale and scale and scale.size < 2:
        amount, end = replace(amount, scale=_as_typed(line.words[end])), end + 1
    if not amount.scale and (after := _percent_end(line, end)):
        amount, end = replace(amount, share="percent"), after
    return QuantityMatch(amount, end)
