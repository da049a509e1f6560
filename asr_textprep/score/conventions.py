"""Which letters of a word count as wrong, under each way of scoring marks."""

import re
from typing import Literal

from asr_textprep.script.clitics import CONJUNCTION, WITH_ARTICLE
from asr_textprep.script.letters import (
    ALEF,
    ALEF_HAMZA_ABOVE,
    ALEF_HAMZA_BELOW,
    ALEF_MADDA,
    ALEF_MAKSURA,
    DAMMA,
    FATHA,
    FATHATAN,
    KASRA,
    MEEM,
    NOON,
    SHADDA,
    SUKUN,
    SUN_LETTERS,
    TEH_MARBUTA,
    WAW,
    YEH,
)
from asr_textprep.script.words import Word

Convention = Literal["strict", "spoken", "abandah"]

_ARTICLE = re.compile(f"{ALEF_HAMZA_ABOVE}?{WITH_ARTICLE}")
_IMPLIES = dict.fromkeys((ALEF, ALEF_MAKSURA, TEH_MARBUTA), FATHA) | {YEH: KASRA, WAW: DAMMA}
# Particles, plural pronouns and the feminine past, whose sukun gives way before a connecting alef.
_ENDS_IN_SUKUN = re.compile(
    f"{CONJUNCTION}?(?:من|عن|أو|بل|قد|لقد|هل|إذ|لكن|أن|بأن|إن|لو|أم|كم|.*[هكت]م|.+ت)"
)
_HELPING_VOWELS = {MEEM: DAMMA + KASRA, NOON: FATHA + KASRA}
_NEEDS_NO_MARKS = re.compile(f"(?:.[{ALEF}{ALEF_MAKSURA}{WAW}{YEH}])+")


def _audible(letters: str, written: tuple[str, ...]) -> list[str]:
    """The marks without those that only habits of writing disagree on."""
    marks = [mark.replace(SUKUN, "") for mark in written]
    if len(letters) > 1 and letters[-1] in (ALEF, ALEF_MAKSURA) and FATHATAN in marks[-1]:
        marks[-2:] = SHADDA * (SHADDA in marks[-2]) + FATHATAN, ""
    for i, letter in enumerate(letters):
        if letter in (ALEF, ALEF_MADDA):
            marks[i] = ""
        elif letter == ALEF_HAMZA_BELOW:
            marks[i] = marks[i].replace(KASRA, "")
    for i, following in enumerate(letters[1:]):
        is_consonant = following in (YEH, WAW) and marks[i + 1] and SHADDA not in marks[i + 1]
        if following in _IMPLIES and not is_consonant:
            marks[i] = marks[i].replace(_IMPLIES[following], "")
    article = _ARTICLE.match(letters)
    if article and letters[article.end() : article.end() + 1] in SUN_LETTERS:
        marks[article.end()] = marks[article.end()].replace(SHADDA, "")
    return marks


def is_scored(convention: Convention, reference: Word) -> bool:
    """False for a word that the spoken convention skips: one left bare that needs marks."""
    return (
        convention != "spoken"
        or any(reference.marks)
        or bool(_NEEDS_NO_MARKS.fullmatch(reference.letters))
    )


def wrong_letters(
    convention: Convention, reference: Word, marks: tuple[str, ...], before_alef: bool
) -> list[bool]:
    """For each letter, whether `marks` is wrong. `before_alef` says how the next word starts."""
    letters = reference.letters
    if convention == "strict":
        return list(map(str.__ne__, reference.marks, marks))
    if convention == "abandah":  # sukun is ignored, and so is a letter that the reference left bare
        pairs = zip(reference.marks, marks, strict=True)
        return [bool(a) and a.replace(SUKUN, "") != b.replace(SUKUN, "") for a, b in pairs]
    wrong = list(map(str.__ne__, _audible(letters, reference.marks), _audible(letters, marks)))
    other = {reference.marks[-1], marks[-1]} - {SUKUN}
    if (
        before_alef
        and SUKUN in (reference.marks[-1], marks[-1])
        and _ENDS_IN_SUKUN.fullmatch(letters)
    ):
        wrong[-1] &= not other <= set(_HELPING_VOWELS.get(letters[-1], KASRA))
    return wrong
