"""The written form of a spoken quantity."""

from asr_textprep.denormalize.parser import Spoken
from asr_textprep.normalize.numbers.quantities import (
    Cardinal,
    Code,
    Date,
    Fraction,
    Money,
    Ordinal,
    Pair,
    Quantity,
    Series,
    Time,
)
from asr_textprep.script.clitics import PREPOSITIONS
from asr_textprep.script.letters import ALEF, ARTICLE, FEH, LAM, TATWEEL


def in_digits(quantity: Quantity) -> str:
    """A quantity that `parse_spoken` gives, in Western digits. Its nouns stay words."""
    match quantity:
        case Cardinal(value, decimals, scale, unit, share):
            number = f"{value}.{decimals}" if decimals else str(value)
            nouns = [noun.singular for noun in (scale, unit) if noun]
            return " ".join([number, *nouns]) + "%" * bool(share)
        case Money(units):
            return in_digits(units)
        case Ordinal(value):
            return str(value)
        case Date(day):
            return str(day)
        case Time(hour, minute, second):
            return f"{hour}:{minute:02}" + f":{second:02}" * bool(second)
        case Fraction(numerator, denominator):
            return f"{numerator}/{denominator}"
        case Pair(whole, _, part):
            return f"{in_digits(whole)} {in_digits(part)}"
        case Code(groups):
            return " ".join(groups)
        case Series(items):
            return ".".join(map(in_digits, items))
    raise NotImplementedError(quantity)


def written(spoken: Spoken) -> str:
    """A quantity behind its proclitics. A tatweel carries one that joins the next letter."""
    prefix = spoken.clitics
    if spoken.is_definite and not isinstance(spoken.quantity, Date | Time):
        prefix += ARTICLE.removeprefix(ALEF) if prefix.endswith(LAM) else ARTICLE
    joins = prefix.endswith((*PREPOSITIONS, FEH))
    return prefix + TATWEEL * joins + "-" * spoken.is_negative + in_digits(spoken.quantity)
