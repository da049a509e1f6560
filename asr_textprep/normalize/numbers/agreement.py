"""The case and gender of each quantity in a line, and what rules and word lists say of them."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from asr_textprep.normalize.numbers import cases, context
from asr_textprep.normalize.numbers.cases import AS_LAST, Guess, Trust
from asr_textprep.normalize.numbers.declension import Case
from asr_textprep.normalize.numbers.nouns import known_noun
from asr_textprep.normalize.numbers.parser import Mention
from asr_textprep.normalize.numbers.quantities import (
    Cardinal,
    Code,
    Date,
    Ordinal,
    Pair,
    Series,
    Year,
)
from asr_textprep.script.clitics import PREPOSITIONS

_REACH = 120


class Agreement(NamedTuple):
    """The case of a quantity, and the gender of the noun that it agrees with."""

    case: Case
    is_feminine: bool


class ParsedLine(NamedTuple):
    text: str
    mentions: list[Mention]


# For each line of a batch, the agreement of each of its mentions.
Chooser = Callable[[Sequence[ParsedLine]], Sequence[Sequence[Agreement]]]


def _is_score(mention: Mention) -> bool:
    series = mention.parsed.quantity
    return isinstance(series, Series) and isinstance(series.items[0], Cardinal)


def _guess(mention: Mention, since_last: str, *, is_first: bool) -> Guess:
    """`since_last` is the text between the number before it and this one."""
    first, before, clitics = mention.parsed.quantity, mention.before, mention.lead.clitics
    if mention.parsed.head is not None:  # an ordinal has its noun's case
        return cases.of_noun(before[mention.parsed.head :])
    if clitics.endswith(PREPOSITIONS):
        return Guess(Case.GENITIVE, Trust.CERTAIN)
    first = first.first if isinstance(first, Pair) else first
    first = first.items[0] if isinstance(first, Series) else first
    if isinstance(first, Code) or _is_score(mention):  # these are said without endings
        return Guess(cases.after(before).case, Trust.CERTAIN)
    follows_word = bool(before) and before[0].isalnum()
    if follows_word and isinstance(first, Ordinal) and context.is_regnal(before[0]):
        return cases.of_noun(before)._replace(trust=Trust.CERTAIN)
    is_bare = isinstance(first, Cardinal) and first == Cardinal(first.value)
    if (
        is_bare
        and not (clitics or mention.parsed.noun)
        and before
        and context.is_noun_in("apposed", before[0])
    ):
        return cases.of_noun(before)._replace(trust=Trust.CERTAIN)
    if follows_word and isinstance(first, Date) and cases.is_dated_subject(before):
        return Guess(Case.NOMINATIVE, Trust.CERTAIN)
    if follows_word and isinstance(first, Date | Year):  # it completes the word before it
        return Guess(Case.GENITIVE, Trust.CERTAIN)
    if not is_first and cases.is_coordinated(clitics, since_last):
        return AS_LAST
    if clitics:
        return Guess(Case.NOMINATIVE, Trust.WEAK if before else Trust.CERTAIN)
    if mention.is_aside:
        return Guess(Case.NOMINATIVE, Trust.CERTAIN)
    return cases.after(before, is_awaited=cases.awaits_amount(since_last))


def case_guesses(line: ParsedLine) -> list[Guess]:
    """What the rules say of each mention's case."""
    guesses: list[Guess] = []
    last = 0
    for mention in line.mentions:
        since_last = line.text[max(last, mention.start - _REACH) : mention.start]
        guesses.append(_guess(mention, since_last, is_first=not guesses))
        last = mention.end
    return guesses


def has_feminine_noun(mention: Mention) -> bool:
    """The gender of the noun that a mention agrees with, by the tables or else by its shape."""
    noun = known_noun(mention.parsed.noun)
    if noun:
        return noun.is_feminine
    return context.is_feminine(mention.parsed.noun, plural=mention.parsed.is_plural)


def agreements(choices: Iterable[tuple[Case | None, bool]]) -> list[Agreement]:
    """A line's cases and genders, where a number with no case of its own has the last one's."""
    chosen, last = [], Case.NOMINATIVE
    for case, is_feminine in choices:
        last = last if case is None else case
        chosen.append(Agreement(last, is_feminine))
    return chosen


def by_word_lists(lines: Sequence[ParsedLine]) -> list[list[Agreement]]:
    """A chooser that needs no model: it takes every guess of the rules."""
    return [
        agreements(
            (guess.case, has_feminine_noun(mention))
            for mention, guess in zip(line.mentions, case_guesses(line), strict=True)
        )
        for line in lines
    ]
