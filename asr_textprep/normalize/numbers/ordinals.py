"""Ordinals, which are written like cardinals or in Roman numerals."""

import re
from itertools import pairwise, takewhile

from asr_textprep.normalize.numbers import amounts, context
from asr_textprep.normalize.numbers.context import is_in
from asr_textprep.normalize.numbers.declension import State
from asr_textprep.normalize.numbers.quantities import Cardinal, Decade, Ordinal
from asr_textprep.normalize.numbers.written import Parsed, Written
from asr_textprep.script.letters import ALEF, ARTICLE, NOON, TEH, TEH_MARBUTA, WAW, YEH

ROMAN = r"(?<![A-Za-z0-9])(?=[IVXL])(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})\b(?![-.'’&@_/:][A-Za-z0-9])"
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50}
_LATIN_BESIDE = re.compile("[A-Za-z]")
_AGE = re.compile("(?:ال)?عمر")
_DECADE = re.compile("(?:ي?ن)?ي?ات")
_DUAL = re.compile(f"[{ALEF}{YEH}]{NOON}$")
_OF_SO_MANY = re.compile(" من (?:أصل )?[0-9]")
_OF, _YEAR, _HOUR = "من", "سنة", "ساعة"
_FEMININE = "ملكة"  # "queen", which gives a name its gender
_QUEENS = ("الملكة", "الامبراطورة")
_LONGEST_ORDINAL, _MOST_KINGS = 3, 23


def nouns_before(number: Written) -> tuple[list[str], int]:
    """The definite noun before a number and its adjectives, nearest first, and the noun's place."""
    phrase = [*takewhile(context.without_article, number.before[:3])]
    if not phrase and context.is_possessed(number.previous):
        return [context.without_pronoun(number.previous)], 0
    return [context.without_article(word) or word for word in phrase], len(phrase) - 1


def _regnal(number: Written, value: int) -> Parsed | None:
    if number.is_near("regnal") or number.is_near("queen"):
        noun = _FEMININE * number.is_near("queen")
        return Parsed(Ordinal(value), noun=noun) if value <= _MOST_KINGS else None
    return None


def _ordered_singular(dual: str) -> str:
    """The singular of a noun in the dual, if it is one that takes ordinals."""
    stem, is_dual = _DUAL.subn("", dual)
    singulars = (stem, stem.removesuffix(TEH) + TEH_MARBUTA * stem.endswith(TEH))
    return next((noun for noun in singulars if is_dual and is_in("ordered", noun)), "")


def _first_of_two(number: Written) -> str:
    """The singular of an ordered noun in the dual, if one number stands between it and this."""
    first, noun, *_ = [word for word in number.before if word not in (WAW, ARTICLE)] + ["", ""]
    if not first.isdigit():
        return ""
    return _ordered_singular(context.without_article(noun) or "")


def parse_ordinal(number: Written) -> Parsed | None:
    """After a definite singular noun, a definite number is an ordinal: the 21st century."""
    value = number.whole
    if not value or len(number.digits) > _LONGEST_ORDINAL or number.symbol:
        return None
    first, second = number.following
    if number.definite and first == _OF and _AGE.match(second):
        return Parsed(Ordinal(value), noun=_YEAR)
    decade = _DECADE.match(number.after)
    if decade and number.definite and value in range(20, 100, 10):
        return Parsed(Decade(value), decade.end())
    of = amounts.measure_of(number.after)
    if of.length:
        return None
    if number.definite and number.is_near("age") and not of.noun:
        return Parsed(Ordinal(value), noun=_YEAR)
    if not of.is_certain and (regnal := _regnal(number, value)):
        return regnal
    if (first := _first_of_two(number)) and not of.is_certain:
        return Parsed(Ordinal(value), noun=first)
    nouns, head = nouns_before(number)
    if not nouns or nouns[0] == _HOUR:
        return None
    if single := _ordered_singular(nouns[0]):
        nouns[0] = single  # "in the two minutes, the 47th and the 61st"
    is_ordered = is_in("ordered", nouns[0]) or (number.definite and is_in("ordered", nouns[-1]))
    is_ordered = is_ordered or (is_in("step", nouns[0]) and bool(_OF_SO_MANY.match(number.after)))
    owner = number.before[head + 1 :][:1]  # "the market's 15 sectors"
    if number.definite and not is_ordered and any(map(context.is_plural, owner)):
        nouns, head = owner, head + 1
    is_plural = context.is_plural(nouns[0]) and not is_ordered
    counts = of.is_certain or context.is_single(of.noun) or context.is_plural(of.noun)
    if not (number.definite or is_ordered) or (counts and not (number.definite and is_ordered)):
        return None
    if is_plural:  # "the six states"
        return Parsed(Cardinal(value), 0, State.DEFINITE, nouns[0], True, head)
    return Parsed(Ordinal(value), noun=nouns[0], head=head)


def parse_roman(number: Written) -> Parsed | None:
    """A Roman numeral after an Arabic word. A lone letter, XL or XX needs a word that takes one."""
    numeral = number.digits
    if _LATIN_BESIDE.search(number.text_before[-2:] + number.after[:2]) or not numeral:
        return None
    values = [_ROMAN_VALUES[letter] for letter in numeral]
    value = sum(-own if own < later else own for own, later in pairwise([*values, 0]))
    if numeral != "L" and (regnal := _regnal(number, value)):
        return regnal
    nouns, head = nouns_before(number)
    is_ordered = any(is_in("ordered", noun) for noun in nouns) and numeral not in ("L", "XL")
    is_numeral = len(numeral) > 1 and bool(set(numeral) - {"X", "L"})
    if is_numeral and number.is_near("monarch", 4):
        is_queen = any(word in _QUEENS for word in number.before[:4])
        return Parsed(Ordinal(value), noun=_FEMININE * is_queen)
    if nouns and (is_ordered or is_numeral) and not context.is_plural(nouns[0]):
        return Parsed(Ordinal(value), noun=nouns[0], head=head)
    return Parsed(Cardinal(value)) if is_numeral and number.previous.isalpha() else None
