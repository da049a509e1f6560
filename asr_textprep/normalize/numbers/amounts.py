"""Amounts: a whole or decimal number, and perhaps a scale word, a unit or a percent sign."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from asr_textprep.normalize.numbers import context, nouns
from asr_textprep.normalize.numbers.context import is_in, plain
from asr_textprep.normalize.numbers.declension import State
from asr_textprep.normalize.numbers.quantities import Cardinal, Money, Noun, Share
from asr_textprep.normalize.numbers.words import LONGEST, MSA
from asr_textprep.normalize.numbers.written import OTHER_END, Parsed, Written
from asr_textprep.script.letters import (
    ALEF,
    ARTICLE,
    FATHATAN,
    LETTERS,
    MARKS,
    TATWEEL,
    TEH,
    TEH_MARBUTA,
    YEH,
    strip_marks,
)


def any_of(signs: Iterable[str]) -> str:
    """A pattern for the longest of `signs` that matches."""
    return "|".join(map(re.escape, sorted(signs, key=len, reverse=True)))


_ENDS = f"(?![{LETTERS}{MARKS}A-Za-z0-9])"
_GAP = r'(?: ?[)»"”])? ?'
_ARABIC = f"[{LETTERS}][{LETTERS}{MARKS}{TATWEEL}]*+"
_WORD = re.compile(f"({_GAP})({_ARABIC})")
_NEXT = re.compile(f" (غير )?({_ARABIC})")
# In a sum, the letter for hours is the unknown.
_UNKNOWN = f"س (?:أُس|أس(?![{LETTERS}])|زَائِد|نَاقِص|يُسَاوِي|زائد|ناقص|يساوي)"
_SIGN = re.compile(
    f"({_GAP})(?!{_UNKNOWN})({any_of([*nouns.UNIT_SIGNS, *nouns.SHARE_SIGNS])})"
    f"(?:{_ENDS}|(?<!\\w)(?![0-9]))"
)
_OF_THE = re.compile(f" من {ARTICLE}([{LETTERS}{MARKS}]+)")
_SPELLED_SHARE = re.compile(" ?(?:في ال|بال)م[اـ]?ئة")
_SHORT_SCALES = {"k": "الف", "m": "مليون", "mn": "مليون", "b": "مليار", "bn": "مليار"}
# 5K. A small m is the metre, except after a currency sign.
SHORT_SCALE = re.compile(r"(?:[KkMB]|[mb]n)\b")
_SHORT_SCALE_OF_MONEY = re.compile(f"(?i:{any_of(_SHORT_SCALES)})\\b")
_GROUPED = re.compile(
    r"([1-9][0-9]{0,2}(?:[,، ][0-9]{3})+)(?:\.([0-9]+))?"
    r"|([1-9][0-9]{0,2}\.[0-9]{3}(?:[.,،][0-9]{3})+)(?:[,.]([0-9]{1,2}))?"
    r"|([1-9][0-9]{0,2}\.[0-9]{3})[,.]([0-9]{1,2})"
    r"|([0-9]+)(?:[.,،]([0-9]+))?"
)
_DOTTED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")
_MOST_ADJECTIVES = 3


def parse_digits(digits: str) -> Cardinal | None:
    """A comma before three digits separates thousands, and any other is a decimal point."""
    match = _GROUPED.fullmatch(digits)
    if not match:
        return None
    whole, *decimals = filter(None, match.groups())
    whole = re.sub("[^0-9]", "", whole)
    return Cardinal(int(whole), "".join(decimals)) if len(whole) <= LONGEST else None


class Measure(NamedTuple):
    """What follows a number and belongs to it."""

    length: int = 0
    """How much of the text the scale, the unit and the share take up."""
    scale: Noun | None = None
    unit: Noun | None = None
    share: Share | None = None
    closing: str = ""
    """A bracket that stood between the number and its scale or unit."""
    noun: str = ""
    """The plain word that is counted, which stays in the text."""
    among: str = ""
    """The plain plural in "three of the women", which gives only the gender."""

    @property
    def is_certain(self) -> bool:
        """Whether something is surely counted. `noun` alone can be a verb or an adjective."""
        return bool(self.scale or self.unit or self.share or is_surely_counted(self.noun))


def is_surely_counted(word: str) -> bool:
    is_accusative = word.endswith(ALEF) and len(word) > 3 and not context.is_possessed(word)
    return bool(nouns.known_noun(word)) or is_accusative or is_in("single", word)


def _with_followers(
    noun: Noun, after: str, end: int, *, is_plural: bool = False
) -> tuple[Noun, int]:
    """`noun` with the adjectives or the complement that start at `end`, and where they end."""
    name = plain(noun.singular)
    is_unit = name in nouns.UNITS or name in nouns.CURRENCIES
    while (word := _NEXT.match(after, end)) and len(noun.adjectives) < _MOST_ADJECTIVES:
        spelled = strip_marks(word[2]).replace(TATWEEL, "")
        if context.only_looks_like_adjective(spelled, after[word.end() :], follows_unit=is_unit):
            break
        is_feminine = noun.is_feminine or is_plural  # as the adjectives of plural things are
        if stem := context.adjective_stem(spelled, is_feminine, is_negated=bool(word[1])):
            noun = noun._replace(adjectives=(*noun.adjectives, (word[1] or "") + stem))
        elif not (noun.adjectives or noun.complement or word[1]) and context.completes(
            name, plain(spelled)
        ):
            noun = noun._replace(complement=word[2])
        else:
            break
        end = word.end()
    return (noun if noun.complement else nouns.SINGULARS.get(nouns.name_of(noun), noun)), end


def _singular(word: str, number: Cardinal) -> Noun | None:
    """The noun for a typed word in the singular, if `number` can change its form."""
    typed, rest = strip_marks(word).replace(TATWEEL, ""), number.value % 100
    name = plain(typed)
    if known := nouns.singular(name):
        return known
    if rest not in (1, 2):
        return None
    if name.endswith(ALEF):  # an accusative, as after most numbers
        stem = name[:-1]
        is_noun = (
            FATHATAN in word or (stem.endswith(YEH) and number.value > 2) or is_in("single", stem)
        )
        noun = Noun(typed[:-1], "", is_bare_feminine=is_in("feminine", stem))
        return nouns.SINGULARS.get(stem) or (noun if is_noun else None)
    noun = Noun(typed, "", is_bare_feminine=is_in("feminine", name))
    return noun if context.is_single(name) else None


def of_plural(word: str) -> Noun | None:
    """The noun of a plain plural that is no singular too."""
    if word in nouns.SINGULARS:
        return None
    stem = word.removesuffix(ALEF + TEH)
    is_sound = stem != word and is_in("single", stem) and not context.is_feminine(word, plural=True)
    return nouns.PLURALS.get(word) or (Noun(stem, "") if is_sound else None)


def _as_unit(after: str, word: re.Match[str], number: Cardinal) -> tuple[Noun, int] | None:
    """A counted noun whose form the number changes, with its followers and where they end.

    "3 day" becomes "three days", and "2 book" and "2 books" are said with the dual alone.
    """
    if number.decimals:  # only money changes: its decimals are cents
        currency = nouns.known_noun(plain(word[2]))
        if not currency or nouns.name_of(currency) not in nouns.CURRENCIES:
            return None
        currency, end = _with_followers(currency, after, word.end())
        _, digits = nouns.SUBUNITS.get(nouns.name_of(currency), (None, 0))
        return (currency, end) if len(number.decimals) == digits else None
    rest = number.value % 100
    if (rest in (1, 2) or rest > 10) and (single := of_plural(plain(word[2]))):
        if not nouns.known_noun(plain(word[2])):  # as it was typed, with its hamza
            single = single._replace(singular=strip_marks(word[2]).removesuffix(ALEF + TEH))
        return _with_followers(single, after, word.end(), is_plural=True)
    if not rest or not (bare := _singular(word[2], number)):
        return None
    noun, end = _with_followers(bare, after, word.end())
    if 3 <= rest <= 10 and is_in("person", plain(bare.singular)):  # their adjectives are irregular
        return bare, word.end()
    if rest > 10:
        # The accusative's alef is written only on a masculine noun that opens no construct.
        next_word = _NEXT.match(after, end)
        may_open_construct = (
            noun == bare and next_word and context.may_be_genitive(plain(next_word[2]))
        )
        if bare.is_feminine or bare.singular == bare.plural or may_open_construct:
            return None
    return noun, end


def _repeats(word: str, scale: Noun, number: Cardinal) -> bool:
    """Whether a scale word only names the size of the digits, as in "2,500,000 million"."""
    size = next((size for size, noun in MSA.scales.items() if noun == scale), None)
    if size == 1000:  # "2500 thousand" is meant, but "4000 thousands" is not
        return plain(word) == plain(scale.plural) and number.value in range(3000, 10_001, 1000)
    return bool(size and size <= number.value < size * 1000)


def measure(after: str, number: Cardinal, symbol: str = "") -> Measure:
    """The measure of `number`, from the text `after` it and the `symbol` before it."""
    end, scale, closing = 0, None, ""
    if (word := _WORD.match(after)) and (scale := nouns.SCALES.get(plain(word[2]))):
        end, closing = word.end(), word[1].strip()
        scale = None if _repeats(word[2], scale, number) else scale
    elif short := (_SHORT_SCALE_OF_MONEY if symbol else SHORT_SCALE).match(after):
        end, scale = short.end(), nouns.SCALES[_SHORT_SCALES[short[0].lower()]]
    if not symbol and (sign := _SIGN.match(after, end)):
        end, symbol, closing = sign.end(), sign[2], closing + sign[1].strip()
    if symbol in nouns.SHARE_SIGNS:
        return Measure(end, scale, None, nouns.SHARE_SIGNS[symbol], closing)
    word = _WORD.match(after, end)
    if symbol:
        unit = nouns.UNIT_SIGNS[symbol]
        if word and nouns.known_noun(plain(word[2])) == unit._replace(adjectives=()):
            end = word.end()  # "$5 dollars"
        unit, end = _with_followers(unit, after, end)
        return Measure(end, scale, unit, None, closing)
    noun = plain(word[2]) if word else ""
    if not word or context.is_time_adverb(noun, after[word.end() :]):
        return Measure(end, scale, closing=closing)
    known = nouns.known_noun(noun)
    if known and is_in("particle", noun):  # natijat is "a result", and also "as a result of"
        following = _NEXT.match(after, word.end())
        has_followers = _with_followers(known, after, word.end())[1] > word.end()
        is_free = not following or is_in("preposition", plain(following[2])) or has_followers
        known = known if is_free else None
    if not (known or context.is_counted(noun)):
        whole = _OF_THE.match(after, end)
        return Measure(end, scale, closing=closing, among=plain(whole[1]) if whole else "")
    if not (scale or end) and (counted := _as_unit(after, word, number)):
        return Measure(counted[1], unit=counted[0], closing=word[1].strip())
    return Measure(end, scale, closing=closing, noun=noun)


def with_unit(after: str, number: Cardinal, symbol: str) -> Measure:
    """As `measure`, but any noun of the tables is the unit, even if it has the right form."""
    of = measure(after, number, symbol)
    word, noun = _WORD.match(after), nouns.known_noun(of.noun)
    if of.length or not (word and noun):
        return of
    unit, end = _with_followers(noun, after, word.end(), is_plural=bool(of_plural(of.noun)))
    return Measure(end, unit=unit, closing=word[1].strip())


@lru_cache(64)
def measure_of(after: str) -> Measure:
    """The measure of any number before `after`, for telling whether something is counted."""
    return measure(after, Cardinal(0))


def measured(number: Cardinal, of: Measure) -> Cardinal | Money:
    """`number` with its measure. The decimals of money are its subunits, if they fit."""
    amount = Cardinal(number.value, number.decimals, of.scale, of.unit, of.share)
    if of.scale == MSA.scales[1000] and 1000 <= number.value < 10**6 and not number.decimals:
        # "Five thousand two hundred thousand" would sound like 205,000.
        amount = Cardinal(number.value * 1000, "", None, of.unit, of.share)
    if not of.unit or (name := nouns.name_of(of.unit)) not in nouns.CURRENCIES:
        return amount
    subunit, digits = nouns.SUBUNITS.get(name, (None, 0))
    decimals = number.decimals.rstrip("0")
    if of.scale or not 0 < len(decimals) <= digits:
        return Money(amount)
    cents = Cardinal(int(decimals.ljust(digits, "0")), unit=subunit)
    return Money(Cardinal(number.value, unit=of.unit), cents)


def with_measure(number: Cardinal, of: Measure, *, definite: bool = False) -> Parsed:
    state = State.DEFINITE if definite else State.CONSTRUCT if of.noun else State.INDEFINITE
    is_plural = bool(of.among) or 3 <= number.value % 100 <= 10
    # "Of the resistance" names a body, and not the people who are counted.
    noun = of.noun or ("" if of.among.endswith(TEH_MARBUTA) else of.among)
    return Parsed(measured(number, of), of.length, state, noun, is_plural, closing=of.closing)


def is_short_scale(number: Written) -> bool:
    """Whether the K, M or B on a whole number multiplies it. 4K is a screen, and 3M a company."""
    if number.symbol or number.after.startswith(("bn", "mn")):
        return True
    after = number.after[1:]
    of = measure_of(after)
    if number.is_near("display", 3) or is_in("display", of.noun):
        return False
    is_resolution = number.digits in ("2", "4", "8")
    is_counting = of.is_certain or number.is_near("preposition") or number.is_near("measure", 2)
    return is_counting or (number.after[0] in "Kk" and not is_resolution)


def _has_dotted_thousands(number: Written, digits: str, after: str) -> bool:
    """3.500 is in thousands, unless it is of millions, a share, a price, or dinars with their fils.

    3.512 is only if it counts what cannot be divided.
    """
    if not _DOTTED_THOUSANDS.fullmatch(digits) or _SPELLED_SHARE.match(after):
        return False
    of = measure(after, Cardinal(0), number.symbol)
    noun = of.unit or nouns.known_noun(of.noun)
    name = nouns.name_of(noun) if noun else ""
    if of.scale or of.share or nouns.SUBUNITS.get(name, (None, 0))[1] == 3:
        return False
    if digits.endswith("000"):
        return True
    if name in nouns.UNITS or name in nouns.CURRENCIES:
        return digits.endswith("0") and not (of.unit or number.is_near("price", 2))
    is_of_many = bool(of.among) or context.is_plural(of.noun)
    return digits.endswith("0") or of.is_certain or is_of_many or of.noun.endswith(TEH_MARBUTA)


def parse_number(number: Written, digits: str, after: str) -> Cardinal | None:
    """The value of `digits`, which are all or one part of `number` and measure what is `after`."""
    is_grouped = _has_dotted_thousands(number, digits, after)
    return parse_digits(digits.replace(".", "") if is_grouped else digits)


def first_of_range(first: Cardinal, of: Measure) -> Cardinal:
    """One and two are said through the noun of the other end: "two days to three days"."""
    unit = of.unit or nouns.PLURALS.get(of.noun)
    if first not in (Cardinal(1), Cardinal(2)) or of.scale or not unit or unit[0] == unit[1]:
        return first
    return Cardinal(first.value, unit=unit._replace(complement=""))


def parse_amount(number: Written) -> Parsed | None:
    other = OTHER_END.match(number.after)
    after = number.after[other.end() :] if other else number.after
    if not (value := parse_number(number, number.digits, after)):
        return None
    if other and not number.symbol:  # "from 4 to 6 hours"
        far = measure_of(after)
        noun = "" if far.scale else plain(far.unit.singular) if far.unit else far.noun
        state = State.DEFINITE if number.definite else State.INDEFINITE
        value = value if number.definite else first_of_range(value, far)
        return Parsed(value, 0, state, noun, context.is_plural(noun))
    of = measure(number.after, value, number.symbol)
    if number.is_near("label") and not (of.scale or of.share or _SIGN.match(number.after)):
        of = measure("", value, number.symbol)  # "room number 2" counts nothing
    return with_measure(value, of, definite=number.definite)
