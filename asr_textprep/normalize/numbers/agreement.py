"""Choosing the case and gender of each quantity in a line."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from asr_textprep.normalize.numbers import context
from asr_textprep.normalize.numbers.declension import Case
from asr_textprep.normalize.numbers.nouns import known_noun
from asr_textprep.normalize.numbers.parser import Mention
from asr_textprep.normalize.numbers.quantities import Date, Ordinal, Pair, Series, Year
from asr_textprep.script.clitics import PREPOSITIONS


class Agreement(NamedTuple):
    """The case of a quantity, and the gender of the noun that it agrees with."""

    case: Case
    is_feminine: bool


class ParsedLine(NamedTuple):
    text: str
    mentions: list[Mention]


# For each line of a batch, the agreement of each of its mentions.
Chooser = Callable[[Sequence[ParsedLine]], Sequence[Sequence[Agreement]]]


def _case_in_clause(mention: Mention, last_case: Case) -> Case:
    if mention.lead.clitics.endswith(PREPOSITIONS):
        return Case.GENITIVE
    if mention.is_aside:
        return Case.NOMINATIVE
    return context.case_after([*mention.lead.clitics, *mention.before], last_case)


def _own_case(mention: Mention, in_clause: Case) -> Case:
    """An ordinal has its noun's case. A date or a year completes the word before it."""
    first, before = mention.parsed.quantity, mention.before
    if mention.parsed.head is not None:
        return context.case_of_noun(before[mention.parsed.head :])
    first = first.first if isinstance(first, Pair) else first
    first = first.items[0] if isinstance(first, Series) else first
    follows_word = bool(before) and before[0].isalnum()
    if follows_word and isinstance(first, Ordinal) and context.is_regnal(before[0]):
        return context.case_of_noun(before)
    return Case.GENITIVE if follows_word and isinstance(first, Date | Year) else in_clause


def _is_feminine(mention: Mention) -> bool:
    noun = known_noun(mention.parsed.noun)
    if noun:
        return noun.is_feminine
    return context.is_feminine(mention.parsed.noun, plural=mention.parsed.is_plural)


def by_word_lists(lines: Sequence[ParsedLine]) -> list[list[Agreement]]:
    """The default chooser: from lists of words, and the shapes of the words beside each number."""
    chosen: list[list[Agreement]] = []
    for line in lines:
        chosen.append([])
        case = Case.NOMINATIVE
        for mention in line.mentions:
            case = _case_in_clause(mention, case)
            chosen[-1].append(Agreement(_own_case(mention, case), _is_feminine(mention)))
    return chosen
