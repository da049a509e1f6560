"""What the words before a number say of its case, and how far that can be trusted."""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import takewhile
from typing import NamedTuple

from asr_textprep.normalize.numbers.context import (
    clause_of,
    is_in,
    is_noun_in,
    is_possessed,
    plain,
    verb_case,
    without_article,
    without_pronoun,
)
from asr_textprep.normalize.numbers.declension import Case
from asr_textprep.script.clitics import FUTURE, PREPOSITIONS, pronoun_suffix
from asr_textprep.script.letters import ALEF, BEH, FEH, LAM, LETTERS, TEH, TEH_MARBUTA, WAW, YEH

_EXCEPT = "الا"
_AFTER_VERB = re.compile(f"(?<={TEH}){pronoun_suffix()}$")
_LOOKS_LIKE_VERB = re.compile(f"{WAW}?{FUTURE}?{YEH}...+|{FUTURE}{TEH}...+|..+[^{ALEF}]{TEH}")
_WORDS = re.compile(f"[{LETTERS}]+")
_ASIDE = re.compile(r"\([^()]*\)")
_SENTENCES = re.compile("[.!?؟؛:] ")
_COMMAS = ("،", ",")
# The most words between two numbers of one list.
_LONGEST_ITEM = 6


class Trust(IntEnum):
    WEAK = 0
    LIKELY = 1
    CERTAIN = 2


class Guess(NamedTuple):
    case: Case | None
    """None for the case of the number before."""
    trust: Trust


AS_LAST = Guess(None, Trust.CERTAIN)


def _last_sentence(text: str) -> list[str]:
    return _WORDS.findall(plain(_SENTENCES.split(_ASIDE.sub("", text))[-1]))


def is_coordinated(clitics: str, since_last: str) -> bool:
    """Whether "and", "or" or a comma makes a number the next item after the last number."""
    words = _last_sentence(since_last)
    if _SENTENCES.search(since_last) or len(words) > _LONGEST_ITEM:
        return False
    if clitics or (words and is_in("again", words[-1])):
        return True
    return not words or (since_last.rstrip().endswith(_COMMAS) and len(words) <= 3)


def awaits_amount(since_last: str) -> bool:
    """Whether the sentence has a verb such as "amounted to", and so far no amount."""
    words = _last_sentence(since_last)
    return any(is_noun_in("amounting", word) for word in words)


def _from_clause(before: Sequence[str]) -> Guess:
    """After a whole noun phrase: the object or subject of the clause's verb, or a predicate."""
    clause = clause_of(before)
    for distance, word in enumerate(clause):
        if (case := verb_case(word)) is not None:
            # Unless a preposition comes next, the verb has found its subject already.
            lacks_subject = distance and is_in("preposition", clause[distance - 1])
            return Guess(case if lacks_subject else Case.ACCUSATIVE, Trust.WEAK)
    first = clause[-1]
    has_no_verb = (
        without_article(first)
        or any(is_in(name, first) for name in ("measure", "preposition", "subject"))
        or is_possessed(first)
    )
    is_predicate = has_no_verb and len(clause) <= 4
    return (
        Guess(Case.NOMINATIVE, Trust.LIKELY) if is_predicate else Guess(Case.ACCUSATIVE, Trust.WEAK)
    )


def _opens_construct(word: str, earlier: str) -> bool:
    """Whether `word` is surely an indefinite noun that the number completes: "at a rate of 20"."""
    if without_article(word) or is_possessed(word):
        return False
    is_governed = word.removeprefix(WAW).startswith((BEH, LAM)) and word.endswith(TEH_MARBUTA)
    is_listed = any(is_noun_in(name, word) for name in ("measure", "label", "year", "completed"))
    return (
        is_governed or is_listed or (is_in("preposition", earlier) and word.endswith(TEH_MARBUTA))
    )


def _is_awaited_noun(before: Sequence[str]) -> bool:
    """Whether the last word is the verbal noun that a verb such as tamma, "was done", calls for."""
    word, *earlier = clause_of(before)[:5]
    if without_article(word) or is_possessed(word) or word.endswith(ALEF) or is_in("day", word):
        return False
    between = [*takewhile(lambda other: not is_in("auxiliary", other), earlier)]
    is_adverbial = all(is_in("day", other) or is_in("daytime", other) for other in between)
    return len(between) < len(earlier) and is_adverbial


def after(before: Sequence[str], *, is_awaited: bool = False) -> Guess:
    """The case of a number after the words `before`. `is_awaited` is as `awaits_amount` says."""
    word, earlier = [*before, ".", "."][:2]
    if word in _COMMAS:
        return (
            Guess(Case.ACCUSATIVE, Trust.LIKELY)
            if is_awaited
            else Guess(Case.NOMINATIVE, Trust.WEAK)
        )
    if not word.isalpha():
        return Guess(Case.NOMINATIVE, Trust.CERTAIN)
    if word == _EXCEPT:
        return after(before[1:])
    if is_in("preposition", word) or (word.startswith(BEH) and is_in("preposition", word[1:])):
        return Guess(Case.GENITIVE, Trust.CERTAIN)
    if is_in("emphatic", word) or is_noun_in("amounting", word):
        return Guess(Case.ACCUSATIVE, Trust.CERTAIN)
    if is_in("subject", word):
        is_accusative = is_in("emphatic", earlier)
        return Guess(Case.ACCUSATIVE if is_accusative else Case.NOMINATIVE, Trust.LIKELY)
    if (case := verb_case(word)) is not None and not _is_awaited_noun(before):
        if without_article(earlier) and not word.startswith((WAW, FEH)):  # its subject
            return Guess(Case.ACCUSATIVE, Trust.LIKELY)
        return Guess(case, Trust.WEAK if is_in("preposition", earlier) else Trust.LIKELY)
    if is_possessed(word) and verb_case(_AFTER_VERB.sub("", word)) is not None:
        return Guess(Case.ACCUSATIVE, Trust.WEAK)  # "I waited for him"
    if _opens_construct(word, earlier) or _is_awaited_noun(before):
        return Guess(Case.GENITIVE, Trust.CERTAIN)
    is_its_measure = (noun := without_pronoun(word)) != word and is_in("measure", noun)
    if is_its_measure:  # "whose age is", but "whose age amounts to"
        is_object = is_noun_in("amounting", earlier) or verb_case(earlier) is not None
        return Guess(Case.ACCUSATIVE if is_object else Case.NOMINATIVE, Trust.CERTAIN)
    if is_awaited:
        return Guess(Case.ACCUSATIVE, Trust.LIKELY)
    if is_possessed(word) and verb_case(earlier) is None:
        return Guess(Case.NOMINATIVE, Trust.WEAK)
    if without_article(word) or is_possessed(word) or word.endswith(ALEF):
        return _from_clause(before)
    # Any other word but a verb is most likely a noun that the number completes: "the death of 20".
    return Guess(Case.ACCUSATIVE if _LOOKS_LIKE_VERB.fullmatch(word) else Case.GENITIVE, Trust.WEAK)


def is_dated_subject(before: Sequence[str]) -> bool:
    """Whether a date is the predicate of the last word: "your appointment is the first of May"."""
    is_definite = without_article(before[0]) or without_pronoun(before[0]) != before[0]
    return bool(is_definite) and is_in("appointment", before[0])


def of_noun(before: Sequence[str]) -> Guess:
    """The case of the definite noun ``before[0]``, which an ordinal agrees with."""
    if before[0].removeprefix(WAW).startswith(PREPOSITIONS) and without_article(before[0]):
        return Guess(Case.GENITIVE, Trust.CERTAIN)
    verb = before[1] if len(before) > 1 else ""
    is_verb = _LOOKS_LIKE_VERB.fullmatch(verb) and not is_in("preposition", verb)
    if is_verb and verb_case(verb) is None and not without_article(verb):
        # A definite noun straight after a verb is most often its subject.
        return Guess(Case.NOMINATIVE, Trust.LIKELY)
    return after(before[1:])
