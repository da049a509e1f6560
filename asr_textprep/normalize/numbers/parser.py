"""Finds the numbers of a line, and what kind of quantity each is."""

import re
from collections.abc import Callable
from typing import NamedTuple

from asr_textprep.corpus.tags import RESERVED
from asr_textprep.normalize.characters import signs_in
from asr_textprep.normalize.latin import LATIN, LATIN_WORD
from asr_textprep.normalize.numbers import amounts, calendar, clock, codes, context, ordinals, pairs
from asr_textprep.normalize.numbers.amounts import SHORT_SCALE, any_of
from asr_textprep.normalize.numbers.local_signs import with_of_in_full
from asr_textprep.normalize.numbers.nouns import CURRENCY_SIGNS, SHARE_SIGNS, UNIT_SIGNS
from asr_textprep.normalize.numbers.pairs import VULGAR
from asr_textprep.normalize.numbers.quantities import Cardinal, Money
from asr_textprep.normalize.numbers.written import Parsed, Written
from asr_textprep.script.clitics import CONJUNCTION, PREPOSITION, PREPOSITIONS, WITH_ARTICLE
from asr_textprep.script.letters import ALEF, LAM, LETTERS, MARKS, TATWEEL, strip_marks

_CONTEXT, _LONGEST_LEAD = 100, 20
_REH = "\u0631"
_SIGNS = {"-": "negative", "−": "negative", "+": "plus", "±": "plus_or_minus", "": ""}
_HAS_NUMBER = re.compile(f"[0-9{VULGAR}IVX]")
_CURRENCY_CODE = any_of(sign for sign in CURRENCY_SIGNS if sign.isascii() and sign.isalpha())
# A lone capital on a number is more often a model's name than a unit: 5W, but not 5V or 4L.
_LATIN_UNIT = any_of(
    sign for sign in UNIT_SIGNS if sign.isascii() and sign.isalnum() and sign not in "VL"
)
# Reserved words, and the currency in sar7.5, are matched only to be passed over.
# 5km is a number, but 4G is a word.
_NUMBER = re.compile(
    f"(?P<code>{codes.SHAPED})|{'|'.join(RESERVED)}"
    f"|(?:{_CURRENCY_CODE})(?=[0-9][0-9.,]*[KMkm]?\\b)|(?P<roman>{ordinals.ROMAN})"
    f"|(?![0-9]+(?:(?:{_LATIN_UNIT}|[apAP][mM]|h[0-9]+m(?:in)?)\\b|{SHORT_SCALE.pattern}))"
    f"(?!(?<=[$€£])[0-9]+[bB][nN]?\\b)(?P<word>{LATIN_WORD})"
    "|(?P<digits>0[0-9]{1,4}(?:[ -][0-9]{2,4}){2,4}(?![0-9]|[./:][0-9])"
    "|(?<=\\+)[0-9]{1,4}(?:[ -][0-9]{1,10}){1,5}(?![0-9])"
    "|[1-9][0-9]{0,2}(?=(?: [0-9]{3})* 0[0-9]{2})(?: [0-9]{3})+(?![0-9])"
    f"|[0-9]{{1,3}} ?{_REH} ?[0-9]+(?![0-9])"
    "|[0-9]+(?:(?:[.,،:]| ?[-–/] ?)[0-9]+){0,40})"
    f"|(?P<vulgar>[{VULGAR}])"
)
_MAY_START = re.compile(f"[0-9*#<•{LATIN}{VULGAR}]|\\((?=[0-9])")
# Proclitics stay attached: bi-khamsa.
_LEAD = re.compile(
    f"(?:(?<![{LETTERS}{MARKS}{TATWEEL}])(?<!ص[.])"
    f"(?P<clitics>(?:[{LETTERS}][{MARKS}]*+){{1,4}})(?P<gap>{TATWEEL}* ?))?"
    f'(?P<bracket>[(«"“] ?)?(?P<sign>(?<![^ ({TATWEEL}])(?<![0-9] )[-−+±])?'
    f"(?:(?:(?<![{LETTERS}A-Za-z])|(?!\\w))"
    f"(?P<symbol>{any_of([*CURRENCY_SIGNS, *SHARE_SIGNS])})\\.? ?)?$"
)
_CLITICS = re.compile(f"(?P<definite>{WITH_ARTICLE})|{CONJUNCTION}|{CONJUNCTION}?{PREPOSITION}")
_CLOSING = re.compile('[)»"”]')
_ASIDE_ENDS = re.compile(r"[ %]{0,2}\)")
_KINDS: tuple[Callable[[Written], Parsed | None], ...] = (
    calendar.parse_date,
    clock.parse_duration,
    calendar.parse_day,
    codes.parse_code,
    ordinals.parse_ordinal,
    clock.parse_time,
    calendar.parse_years,
    pairs.parse_version,
    pairs.parse_model,
    pairs.parse_mixed,
    pairs.parse_pair,
    amounts.parse_amount,
    pairs.parse_series,
)


class Lead(NamedTuple):
    """What is written on the front of a number, from `start` on."""

    start: int
    clitics: str = ""
    """Bare conjunctions and prepositions, without the article."""
    definite: bool = False
    bracket: str = ""
    sign: str = ""
    """The name of a plus or minus sign, among the `NumberWords.phrases`."""
    symbol: str = ""


class Mention(NamedTuple):
    """A quantity that ``line[start:end]`` stands for."""

    start: int
    end: int
    parsed: Parsed
    lead: Lead
    before: list[str]
    """The plain words before it, nearest first."""
    is_aside: bool
    """Whether it opens a remark in brackets, such as an age."""


def lead_of(line: str, earliest: int, start: int) -> Lead:
    lead = _LEAD.search(line, max(earliest, start - _LONGEST_LEAD), start)
    assert lead
    clitics, gap, bracket, sign, symbol = lead.groups("")
    kind = _CLITICS.fullmatch(clitics := strip_marks(clitics))
    if clitics in PREPOSITIONS and TATWEEL not in gap:  # "vitamin B 6"
        before = context.words_before(line[max(0, start - _CONTEXT) : lead.start()])
        kind = None if before and context.is_noun_in("lettered", before[0]) else kind
    if not kind:
        begins = lead.end("gap") if clitics else lead.start()
        return Lead(begins, "", False, bracket.strip(), _SIGNS[sign], symbol)
    if definite := bool(kind["definite"]):
        clitics = clitics.removesuffix(LAM).removesuffix(ALEF)
    return Lead(lead.start(), clitics, definite, bracket.strip(), _SIGNS[sign], symbol)


def _parse(match: re.Match[str], number: Written, dialect: str) -> Parsed | None:
    if match["code"]:
        return Parsed(codes.code_of(match[0]))
    if match["word"]:  # AB1234 is a code only where the text says so
        is_code = codes.is_announced(number.text_before, match[0])
        return Parsed(codes.code_of(match[0])) if is_code else None
    if match.lastgroup == "roman":
        return ordinals.parse_roman(number)
    if match["vulgar"]:
        return pairs.parse_vulgar(match[0], number.after)
    if (
        match[0].isdigit()
        and SHORT_SCALE.match(number.after)
        and not amounts.is_short_scale(number)
    ):
        return None
    parsed = next(filter(None, (kind(number) for kind in _KINDS)))
    is_colloquial = dialect != "msa" and isinstance(parsed.quantity, Cardinal | Money)
    return (is_colloquial and pairs.parse_halves(number)) or parsed


def _mention(line: str, match: re.Match[str], earliest: int, dialect: str) -> Mention | None:
    digits, end = match[0], match.end()
    if _REH in digits:  # news agencies type it for a decimal comma, so the decimals come first
        digits = ".".join(reversed(digits.replace(" ", "").split(_REH)))
    lead = lead_of(line, earliest, match.start())
    text_before = line[max(0, lead.start - _CONTEXT) : lead.start]
    before = context.words_before(text_before)
    if lead.clitics.endswith(PREPOSITIONS) and not lead.definite:
        before = [lead.clitics[-1], *before]
    after = with_of_in_full(line[end : end + _CONTEXT], before, dialect)
    is_aside = lead.bracket == "(" and not _ASIDE_ENDS.match(after)
    if not lead.bracket:  # a bracket that closes something else ends the number's phrase
        after = _CLOSING.split(after, maxsplit=1)[0]
    # "And" or "by the" parts a number from the noun before it.
    nearby = [lead.clitics[-1], *before] if lead.clitics and lead.definite else before
    number = Written(
        digits, text_before, nearby, after, lead.definite, lead.symbol, lead.sign == "plus"
    )
    parsed = _parse(match, number, dialect)
    return parsed and Mention(lead.start, end + parsed.length, parsed, lead, before, is_aside)


def may_hold_number(line: str) -> bool:
    return bool(_HAS_NUMBER.search(signs_in(line)))


def parse_numbers(line: str, dialect: str = "msa") -> list[Mention]:
    """The quantities of a line of `plain_characters`, from left to right."""
    mentions: list[Mention] = []
    position = 0 if may_hold_number(line) else len(line)
    # Two patterns skip Arabic words several times as fast as `_NUMBER.search` does.
    while start := _MAY_START.search(line, position):
        match = _NUMBER.match(line, start.start())
        position = max(match.end() if match else 0, start.end())
        if (
            not match
            or not match.lastgroup
            or (match["word"] and not codes.MIXED.fullmatch(match[0]))
        ):
            continue
        if mention := _mention(line, match, mentions[-1].end if mentions else 0, dialect):
            mentions.append(mention)
            position = mention.end
    return mentions
