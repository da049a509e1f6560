"""Finds the numbers in a line, and puts their words in their place."""

import re
import unicodedata

from asr_textprep.corpus.tags import RESERVED
from asr_textprep.normalize.latin import LATIN, LATIN_WORD
from asr_textprep.normalize.numbers import context
from asr_textprep.normalize.numbers.amounts import LATIN_SCALE, SYMBOL_BEFORE, UNIT_SIGNS
from asr_textprep.normalize.numbers.declension import Case, with_article
from asr_textprep.normalize.numbers.phrases import TO, Written, say
from asr_textprep.normalize.numbers.words import AND
from asr_textprep.normalize.proclitics import with_clitics
from asr_textprep.normalize.replacements import Replacement, spaced
from asr_textprep.script.clitics import (
    CONJUNCTION,
    PREPOSITION,
    PREPOSITIONS,
    WITH_ARTICLE,
)
from asr_textprep.script.letters import (
    ALEF,
    ARTICLE,
    LAM,
    LETTERS,
    MARKS,
    TATWEEL,
    strip_marks,
)

_CONTEXT = 100
_REH = "\u0631"
_OPERATORS = {"+": "زَائِدْ", "×": "فِي", "*": "فِي", "÷": "عَلَى", "=": "يُسَاوِي", "−": "نَاقِصْ", "^": "أُسّْ"}
_SIGNS = {"-": "سَالِبْ", "−": "سَالِبْ", "+": _OPERATORS["+"], "±": "زَائِدْ أَوْ نَاقِصْ"}
_RAISED = "⁰¹²³⁴-⁹"
_VULGAR = "¼-¾⅐-⅞"
_HAS_NUMBER = re.compile(f"[0-9{_VULGAR}]")
_LATIN_UNIT = "|".join(sign for sign in UNIT_SIGNS if sign.isascii() and sign.isalnum())
# Reserved and Latin words are matched only to be passed over. 5km is a number, but 4G is a word.
_NUMBER = re.compile(
    f"(?=[!-~{LATIN}{_VULGAR}{_RAISED}])(?:{'|'.join(RESERVED)}"
    f"|(?![0-9.]+(?:{_LATIN_UNIT}|[apAP][mM])\\b)"
    f"(?!(?<=[$€£])[0-9.]+{LATIN_SCALE.pattern}){LATIN_WORD}"
    "|(?P<digits>0[0-9]{1,4}(?:[ -][0-9]{2,4}){2,4}(?![0-9])"
    "|(?<=\\+)[0-9]{1,4}(?:[ -][0-9]{1,10}){1,5}(?![0-9])"
    "|[1-9][0-9]{0,2}(?=(?: [0-9]{3})* 0[0-9]{2})(?: [0-9]{3})+(?![0-9])"
    f"|[0-9]{{1,3}} ?{_REH} ?[0-9]+(?![0-9])"
    "|[0-9]+(?:(?:[.,،:]| ?[-–/] ?)[0-9]+){0,40})"
    f"|(?P<vulgar>[{_VULGAR}])|(?P<power>(?<=[0-9])[{_RAISED}]+))"
)
# Proclitics stay attached: bi-khamsa.
_LEAD = re.compile(
    f"(?:(?<![{LETTERS}{MARKS}{TATWEEL}])(?<!ص[.])"
    f"(?P<clitics>(?:[{LETTERS}][{MARKS}]*+){{1,4}})(?P<gap>{TATWEEL}* ?))?"
    f'(?P<bracket>[(«"“] ?)?(?P<sign>(?<![^ ({TATWEEL}])(?<![0-9] )[-−+±])?'
    f"(?:(?P<symbol>{SYMBOL_BEFORE}) ?)?$"
)
_CLITICS = re.compile(f"(?P<definite>{WITH_ARTICLE})|{CONJUNCTION}|{CONJUNCTION}?{PREPOSITION}")
_OPERATOR = re.compile(f" ?([{re.escape(''.join(_OPERATORS))}]) ?")
_CLOSING = re.compile('[)»"”]')
_LONGEST_LEAD = 16


def _with_clitics(clitics: str, words: str, definite: bool) -> str:
    if definite:
        clitics = clitics.removesuffix(LAM).removesuffix(ALEF)
        words = words if context.without_article(strip_marks(words[:8])) else with_article(words)
    return with_clitics(clitics, words)


class _Line:
    """Reads one line's numbers from left to right."""

    def __init__(self, line: str) -> None:
        self._line = line
        self._done = 0
        self._case = Case.NOMINATIVE
        self.found: list[Replacement] = []

    def _lead(self, start: int) -> tuple[int, str, str, str, str]:
        """Where the number's phrase starts, and its proclitics, bracket, sign and symbol."""
        lead = _LEAD.search(self._line, max(self._done, start - _LONGEST_LEAD), start)
        assert lead
        clitics, gap, bracket, sign, symbol = lead.groups("")
        kind = _CLITICS.fullmatch(clitics := strip_marks(clitics))
        before = self._line[max(0, start - _CONTEXT) : lead.start()]
        is_letter_name = (
            TATWEEL not in gap
            and clitics in PREPOSITIONS
            and any(context.is_noun_in("lettered", w) for w in context.words_before(before)[:1])
        )
        if kind and not is_letter_name:
            return lead.start(), clitics, bracket, sign, symbol
        return lead.end("gap") if clitics else lead.start(), "", bracket, sign, symbol

    def read(self, match: re.Match[str]) -> None:
        line, (start, end) = self._line, match.span()
        if start < self._done:  # the 2 of km2
            return
        digits = match["digits"] or unicodedata.normalize("NFKC", match[0]).replace("⁄", "/")
        if _REH in digits:  # news agencies type it for a decimal comma, so the decimals come first
            digits = ".".join(reversed(digits.replace(" ", "").split(_REH)))
        operator = self.found and _OPERATOR.fullmatch(line, self._done, start)
        # 5%-10%: a dash after the first number's sign still makes a range.
        is_range = (
            self.found and line[self._done : start] in ("-", "–") and line[self._done - 1] == "%"
        )
        link = (
            _OPERATORS["^"]
            if match["power"]
            else TO
            if is_range
            else operator and _OPERATORS[operator[1]]
        )
        if link:
            start, clitics, bracket, sign, symbol = self._done, "", "", "", ""
        else:
            start, clitics, bracket, sign, symbol = self._lead(start)
        before = context.words_before(line[max(0, start - _CONTEXT) : start])
        kind = _CLITICS.fullmatch(clitics)
        definite = bool(kind and kind["definite"])
        if is_range or set(clitics.removesuffix(ARTICLE)) & set(PREPOSITIONS):
            self._case = Case.GENITIVE
        elif bracket == "(" and not line[end : end + 3].lstrip(" %").startswith(")"):
            self._case = Case.NOMINATIVE  # an aside, such as an age
        else:
            conjunction = [*clitics.removesuffix(ARTICLE)]
            self._case = context.case_after([*conjunction, *before], self._case)
        if clitics and not definite and clitics[-1] in PREPOSITIONS:
            before = [clitics[-1], *before]
        after = line[end : end + _CONTEXT]
        if not bracket:  # a bracket that closes something else ends the number's phrase
            after = _CLOSING.split(after, maxsplit=1)[0]
        number = Written(digits, before, after, self._case, definite, symbol, sign == "+")
        words, length = say(number)
        words = _with_clitics(clitics, f"{_SIGNS[sign]} {words}" if sign else words, definite)
        if link:
            words = f" {link} {words}"
        elif match["vulgar"] and self.found and not line[self._done : start].strip():
            words = AND + words
        end += length
        self.found.append(spaced(line, start, end, bracket.strip() + words))
        self._done = end


def find_numbers(line: str) -> list[Replacement]:
    """The numbers of a line of `plain_characters`, as fully vowelized words."""
    reader = _Line(line)
    for match in _NUMBER.finditer(line) if _HAS_NUMBER.search(line) else ():
        if match.lastgroup:
            reader.read(match)
    return reader.found
