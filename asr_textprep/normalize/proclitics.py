"""Proclitics that were typed apart from their word."""

import re

from asr_textprep.normalize.characters import signs_in
from asr_textprep.normalize.latin import LATIN
from asr_textprep.normalize.replacements import Replacement
from asr_textprep.script.clitics import CLITIC_MARKS, CONJUNCTION, PREPOSITION, WITH_ARTICLE, attach
from asr_textprep.script.letters import (
    ALEF,
    ARTICLE,
    FATHA,
    LAM,
    LETTERS,
    MARKS,
    SHORT_VOWELS,
    SUKUN,
    TATWEEL,
    WAW,
    strip_marks,
)

_OPENING = "\"'«“‘(\\["
_PREFIX = f"(?:{WITH_ARTICLE}|{CONJUNCTION}?{PREPOSITION})"
_BEFORE = f" {_OPENING}،,.؛:!؟"
_WAW_MARKS = SHORT_VOWELS + SUKUN
# A lone waw is "and". Other lone letters can be initials, so they are proclitics only when a
# tatweel or an opening quotation mark shows it.
_DETACHED = re.compile(
    f"(?<![^{_BEFORE}])"
    f"({WAW}[{_WAW_MARKS}]?|{_PREFIX}(?={TATWEEL}|[{_OPENING}]))"
    f"{TATWEEL}*+(?=[ {_OPENING}]) *+([{_OPENING}]*+) *+"
    f"(?=([{LETTERS}][{MARKS}{TATWEEL}]*[{LETTERS}][{LETTERS}]*))"
)
_MAY_HOLD_ONE = re.compile(
    f"[ {TATWEEL}{_OPENING}](?:(?<=[{LETTERS}][{TATWEEL}{_OPENING}])"
    f"|(?<=(?<![{LETTERS}{MARKS}]){WAW}.)|(?<=(?<![{LETTERS}{MARKS}]){WAW}[{_WAW_MARKS}].))"
)
# As on a number plate.
_AFTER_LETTER = re.compile(
    f"(?<=(?<![{LETTERS}{MARKS}])[{LETTERS}] )|(?<=(?<![{LETTERS}{MARKS}])[{LETTERS}]{SUKUN} )"
)
_LATIN = re.compile(f"[{LATIN}]")
_BEFORE_LATIN = re.compile(
    f"(?<![{LETTERS}{MARKS}])((?:[{LETTERS}][{MARKS}]*){{2,4}})(?:{TATWEEL}+ ?)?(?=[{LATIN}])"
)


def find_detached(line: str, dialect: str = "msa") -> list[Replacement]:
    """In a dialect "and" can have any vowel or none. Elsewhere such a waw is the letter."""
    found: list[Replacement] = []
    for match in _DETACHED.finditer(line) if _MAY_HOLD_ONE.search(line) else ():
        prefix, quotes, word = match.groups()
        is_letter = prefix[-1] in _WAW_MARKS.replace(FATHA, "") and (
            dialect == "msa" or _AFTER_LETTER.match(line, match.start())
        )
        if is_letter or (found and match.start() < found[-1].end):
            continue
        if prefix.endswith((ARTICLE, LAM + LAM)):
            joined = prefix + word.removeprefix(ARTICLE)
        else:
            joined = attach(prefix, word)
        found.append(Replacement(match.start(), match.end(3), quotes + joined))
    return found


def with_clitics(clitics: str, word: str, *, marks: bool = True) -> str:
    """Bare conjunctions and prepositions, with their standard `marks`, before a vowelized word."""
    if clitics.endswith(LAM) and word.startswith(ARTICLE):
        word = word.removeprefix(ALEF)
    return "".join(clitic + CLITIC_MARKS[clitic][0] * marks for clitic in clitics) + word


def find_loose_articles(line: str) -> list[Replacement]:
    """The article of a Latin word, with its vowels: alone, it would be read as a word."""
    found = []
    for match in _BEFORE_LATIN.finditer(line) if _LATIN.search(signs_in(line)) else ():
        if re.fullmatch(WITH_ARTICLE, prefix := strip_marks(match[1])):
            clitics = prefix.removesuffix(LAM).removesuffix(ALEF)
            found.append(Replacement(*match.span(), with_clitics(clitics, ARTICLE + SUKUN) + " "))
    return found
