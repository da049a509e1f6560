"""Puts the words of a line's numbers in their place."""

from collections.abc import Sequence

from asr_textprep.normalize.numbers.agreement import Agreement, Chooser, ParsedLine, by_word_lists
from asr_textprep.normalize.numbers.context import is_single, without_article
from asr_textprep.normalize.numbers.declension import State
from asr_textprep.normalize.numbers.nouns import SINGULARS
from asr_textprep.normalize.numbers.parser import Mention, may_hold_number, parse_numbers
from asr_textprep.normalize.numbers.quantities import Code
from asr_textprep.normalize.numbers.verbalizer import verbalize
from asr_textprep.normalize.numbers.words import MSA, NumberWords
from asr_textprep.normalize.proclitics import with_clitics
from asr_textprep.normalize.replacements import Replacement, spaced
from asr_textprep.script.letters import HEH, TEH_MARBUTA, strip_marks

_LONGEST_UNPARTED = 10


def unparted(mention: Mention) -> Mention:
    """The mention with a short code as one group."""
    code = mention.parsed.quantity
    if not isinstance(code, Code) or len(whole := "".join(code.groups)) > _LONGEST_UNPARTED:
        return mention
    return mention._replace(parsed=mention.parsed._replace(quantity=Code((whole,))))


def _is_singular(noun: str) -> bool:
    return (
        noun in SINGULARS
        or is_single(noun)
        or is_single(noun.removesuffix(HEH) + TEH_MARBUTA * noun.endswith(HEH))
    )


def replacement(
    line: str, mention: Mention, agreement: Agreement, words: NumberWords = MSA
) -> Replacement:
    """The vowelized words of a mention, with its sign, proclitics and brackets."""
    lead, parsed = mention.lead, mention.parsed
    state = parsed.state
    if (
        not words.has_case
        and state == State.CONSTRUCT
        and parsed.is_plural
        and _is_singular(parsed.noun)
    ):
        state = State.INDEFINITE  # three to ten have a short form only before a plural
    said = verbalize(parsed.quantity, *agreement, state, words)
    said = f"{words.phrases[lead.sign]} {said}" if lead.sign else said
    if lead.definite and not without_article(strip_marks(said[:8])):
        said = words.with_article(said)
    apart = " " * bool(lead.clitics and said[0].isascii())  # before the letters of a code
    said, end = with_clitics(lead.clitics, apart + said, marks=words.has_case), mention.end
    # Brackets are pauses, and there is none between a number and what it counts: "(3) messages".
    if lead.bracket == "(" and parsed.noun and parsed.head is None and line.startswith(") ", end):
        end += 1
    elif lead.bracket + parsed.closing != "()":
        said = lead.bracket + said + parsed.closing
    return spaced(line, mention.start, end, said)


def find_numbers_in(
    lines: Sequence[str],
    chooser: Chooser = by_word_lists,
    words: NumberWords = MSA,
    *,
    parts_codes: bool = True,
) -> list[list[Replacement]]:
    """The numbers of each line of `plain_characters`, as fully vowelized words.

    `chooser` is called once, with the lines that have numbers. A comma parts the groups of a code,
    but without `parts_codes` only of one that is longer than ten characters.
    """
    parsed = [ParsedLine(line, parse_numbers(line, words.dialect)) for line in lines]
    numbered = [line for line in parsed if line.mentions]
    chosen = iter(chooser(numbered) if numbered else ())
    return [
        [
            replacement(line, mention if parts_codes else unparted(mention), agreement, words)
            for mention, agreement in zip(mentions, next(chosen) if mentions else (), strict=True)
        ]
        for line, mentions in parsed
    ]


def find_numbers(
    line: str, chooser: Chooser = by_word_lists, words: NumberWords = MSA
) -> list[Replacement]:
    """`find_numbers_in` for one line."""
    return find_numbers_in([line], chooser, words)[0] if may_hold_number(line) else []
