"""The grammar of whole numbers and ordinals. Each parser takes the longest number at a place.

Parts fall in size, and units come before tens. A part that breaks that order starts the next
number, which is how "fifteen and twenty" stays two.
"""

from typing import NamedTuple

from asr_textprep.denormalize.vocabulary import THOUSAND, Line, Numeral, WordClass, fold, words_of
from asr_textprep.normalize.numbers.context import is_counted, plain
from asr_textprep.normalize.numbers.words import MSA
from asr_textprep.script.letters import ALEF, FATHATAN, WAW

_FIRSTS = {fold(MSA.phrases[name]) for name in ("first", "first_feminine")}
_ELEVEN = fold(MSA.phrases["one_in_eleven"])
_TEN = fold(MSA.phrases["teen"])


class Number(NamedTuple):
    """A value, and the place after its last word."""

    value: int
    end: int


def bare(line: Line, at: int, *kinds: WordClass) -> Numeral | None:
    """The numeral at a place, if it is of one of `kinds` and has no proclitic or article."""
    numeral = line.numeral(at)
    is_bare = numeral and not (numeral.clitics or numeral.is_definite)
    return numeral if is_bare and numeral and numeral.kind in kinds else None


def next_part(line: Line, at: int, *, is_definite: bool = False) -> int | None:
    """The place of a numeral after "and". It has the article only if the number's first has."""
    place = line.after_and(at)
    numeral = None if place is None else line.numeral(place)
    return place if numeral and numeral.is_definite <= is_definite else None


def _is_ten(line: Line, at: int) -> bool:
    ten = bare(line, at, WordClass.UNIT)
    return bool(ten and ten.value == 10)


def _with_tens(line: Line, unit: Number, *, is_definite: bool) -> Number | None:
    place = next_part(line, unit.end, is_definite=is_definite)
    tens = None if place is None else line.numeral(place)
    if place is None or not tens or tens.kind != WordClass.TENS:
        return None
    return Number(unit.value + tens.value, place + 1)


def below_hundred(line: Line, at: int) -> Number | None:
    first = line.numeral(at)
    if not first or first.kind not in (WordClass.UNIT, WordClass.TEEN, WordClass.TENS):
        return None
    alone = Number(first.value, at + 1)
    if not 0 < first.value < 10:
        return alone
    # "Sunday" is "the one", and ten can be the day of the month after it.
    if _is_ten(line, at + 1) and (first.stem != _ELEVEN or line.key(at + 1) == _TEN):
        return Number(first.value + 10, at + 2)
    compound = _with_tens(line, alone, is_definite=first.is_definite)
    return compound or (None if first.stem in words_of("bound") else alone)


def below_thousand(line: Line, at: int) -> Number | None:
    first = line.numeral(at)
    if not first:
        return None
    last = bare(line, at + 1, WordClass.HUNDREDS)
    if first.kind == WordClass.UNIT and 3 <= first.value <= 9 and last and last.value == 100:
        hundreds = Number(first.value * 100, at + 2)
    elif first.kind == WordClass.HUNDREDS:
        hundreds, last = Number(first.value, at + 1), first
    else:
        return below_hundred(line, at)
    place = next_part(line, hundreds.end, is_definite=first.is_definite)
    if place is None:  # dialects say "and" only before the last part
        rest = None if last.is_standard else below_hundred(line, hundreds.end)
        is_compound = rest and rest.value > 20 and rest.value % 10
        rest = rest if is_compound and bare(line, hundreds.end, WordClass.UNIT) else None
    else:
        rest = below_hundred(line, place)
        if (
            rest
            and rest.end == place + 1
            and rest.value < 10
            and bare(line, rest.end, WordClass.HUNDREDS)
        ):
            rest = None  # "a hundred and five hundred"
    return Number(hundreds.value + rest.value, rest.end) if rest and rest.value else hundreds


class _Term(NamedTuple):
    """So many of a scale, which is 1 for the last part of a number."""

    size: int
    scale: int
    end: int


def _is_dual(line: Line, at: int, scale: Numeral) -> bool:
    """Before its noun, "two thousand" is spelled like the accusative of "a thousand"."""
    is_alike = scale.stem.endswith(ALEF) and FATHATAN not in line.words[at]
    return is_alike and line.is_word(at + 1) and is_counted(plain(line.words[at + 1]))


def _term(line: Line, at: int) -> _Term | None:
    first = line.numeral(at)
    if first and first.kind == WordClass.SCALE:
        size = 2 if _is_dual(line, at, first) else first.size
        return _Term(size, first.value, at + 1) if size else None
    count = below_thousand(line, at)
    if not count:
        return None
    scale = bare(line, count.end, WordClass.SCALE)
    if scale and scale.size < 2 and count.value:
        term = _Term(count.value, scale.value, count.end + 1)
        # A small count takes the plural, so this "thousand" can open a year.
        if not (count.value <= 10 and scale.size and _opens_year(line, term)):
            return term
    return _Term(count.value, 1, count.end)


def _next_term(line: Line, last: _Term, *, is_definite: bool) -> _Term | None:
    place = next_part(line, last.end, is_definite=is_definite)
    if place is None and last[:2] == (1, THOUSAND):  # a year, as dialects say it
        hundreds = bare(line, last.end, WordClass.HUNDREDS)
        place = last.end if hundreds and not hundreds.is_standard else None
    term = None if place is None else _term(line, place)
    return term if term and term.size else None


def whole_number(line: Line, at: int) -> Number | None:
    """The cardinal that starts at a place."""
    first, last = line.numeral(at), _term(line, at)
    if not (first and last):
        return None
    total = last.size * last.scale
    is_range = line.is_in("between", at - 1)
    is_year = line.is_in("year", at - 1) or line.is_in("year", at - 2)
    while last.scale > 1:
        larger = bare(line, last.end, WordClass.SCALE)
        if larger and larger.size == 1 and larger.value > total and not is_year:
            last = _Term(total, larger.value, last.end + 1)  # "three thousand million"
            total *= larger.value
            continue
        term = _next_term(line, last, is_definite=first.is_definite)
        # In "two billion and two point five billion", the decimals open a number of their own.
        if not term or (last.scale > THOUSAND and line.is_in("point", term.end) and is_range):
            break
        has_count = (
            bool(bare(line, term.end - 1, WordClass.SCALE)) and line.key(term.end - 2) != WAW
        )
        # "A hundred thousand and a thousand" is 101,000.
        is_rest = term.scale == last.scale and not (has_count or last.size % 100 or is_range)
        # "Two thousand six hundred million" is a count of millions.
        is_count = last.scale == THOUSAND < term.scale and term.size > 10 and not is_range
        if term.scale < last.scale or is_rest:
            total += term.size * term.scale
        elif has_count and total <= 2 * THOUSAND and (is_year or _opens_year(line, term)):
            return Number(total + term.size, term.end - 1)  # the scale word is the next number's
        elif is_count and total < THOUSAND**2:
            total = (total + term.size) * term.scale
        elif hundreds := _own_hundreds(line, last, term):
            return Number(total + hundreds.value, hundreds.end)
        else:
            break
        last = term
    return Number(total, last.end)


def _own_hundreds(line: Line, last: _Term, term: _Term) -> Number | None:
    """The 500 of "four thousand and five hundred and five thousand", which is 4500 and 5000."""
    place, (hundreds, rest) = line.after_and(last.end), divmod(term.size, 100)
    if place is None or not (
        term.scale == last.scale == THOUSAND and hundreds and rest > last.size
    ):
        return None
    return Number(hundreds * 100, place + 1 + bool(bare(line, place + 1, WordClass.HUNDREDS)))


def _opens_year(line: Line, term: _Term) -> bool:
    """Whether a term's scale word is the "thousand" of a year, such as 1990 or 1436."""
    place = next_part(line, term.end)
    hundreds = None if place is None else below_thousand(line, place)
    is_century = hundreds and hundreds.value // 100 in (3, 4, 8, 9) and hundreds.value % 100
    return term.scale == THOUSAND and bool(is_century)


def split_at_and(line: Line, start: int, end: int) -> list[tuple[int, int]]:
    """Each way to read the words between two places as two numbers, the last "and" first."""
    ways = []
    for at in range(end - 1, start, -1):
        place = line.after_and(at)
        if place is not None:
            first, second = number_between(line, start, at), number_between(line, place, end)
            if first is not None and second is not None:
                ways.append((first, second))
    return ways


def number_between(line: Line, start: int, end: int) -> int | None:
    """The value of the words between two places, if they are one whole number."""
    part = Line(" ".join(line.words[start:end]))
    number = whole_number(part, 0)
    return number.value if number and number.end == len(part.words) else None


def ordinal(line: Line, at: int) -> Number | None:
    """The definite ordinal that starts at a place. The tens are spelled like cardinals."""
    first = line.numeral(at)
    if not (first and first.is_definite) or first.kind not in (WordClass.ORDINAL, WordClass.TENS):
        return None
    found = Number(first.value, at + 1)
    if first.value < 10 and first.stem not in _FIRSTS:
        compound = _with_tens(line, found, is_definite=True)
        tens = compound and line.numeral(compound.end - 1)
        if _is_ten(line, at + 1):
            found = Number(first.value + 10, at + 2)
        elif compound and tens and tens.is_definite:
            found = compound
    base = line.numeral(found.end + 1) if line.is_in("after", found.end) else None
    if base and base.is_definite and (rest := whole_number(line, found.end + 1)):
        return found if rest.value % 100 else Number(found.value + rest.value, rest.end)
    return found
