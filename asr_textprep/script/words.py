"""A written word as letters, each with its marks, however it was typed."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from asr_textprep.script.letters import (
    ALEF,
    ALEF_MAKSURA,
    ALEFS,
    DAGGER_ALEF,
    FATHA,
    FATHATAN,
    KASRA,
    LAM,
    LETTER_VARIANTS,
    LETTERS,
    MARKS,
    PRESENTATION_FORMS,
    SHADDA,
    SHORT_VOWELS,
    SUKUN,
    TANWEEN,
    TATWEEL,
    strip_marks,
)

_PLAIN = (
    {letter: letter for letter in LETTERS}
    | LETTER_VARIANTS
    | {form: plain for form, plain in PRESENTATION_FORMS.items() if set(plain) <= set(LETTERS)}
)
# Every character that is read as a letter.
WORD_LETTERS = "".join(_PLAIN)
# What may follow a letter without ending the word: marks, tatweel, Quranic signs, soft hyphen,
# joiners and direction marks.
ATTACHED = f"{TATWEEL}\u064b-\u065f{DAGGER_ALEF}\u06d6-\u06dc\u06df-\u06ed\u00ad\u200c-\u200f"

WORD = re.compile(f"[{WORD_LETTERS}][{WORD_LETTERS}{ATTACHED}]*")
DIGITS = r"\d+(?:[.,:/٫٬]\d+)*"
CLUSTER = re.compile(f"[{WORD_LETTERS}][{ATTACHED}]*")
_MARKS_OF_LETTER = re.compile(f".([{MARKS}]*)")
_UNMARKED = re.compile(f"[{LETTERS}]+")
# A word that `parse_word` gives back as it is: marks in order, and none on a later alef.
TIDY_WORD = (
    f"(?:{ALEF}[{SHORT_VOWELS}])?"
    f"(?:[{LETTERS}]++(?:(?<![{ALEF}{ALEF_MAKSURA}]){SHADDA}?+[{SHORT_VOWELS}{TANWEEN}{SUKUN}]?+)?+)++"
)
_TIDY_WORD = re.compile(TIDY_WORD)


class Word(NamedTuple):
    """Plain letters and, for each, its marks: an optional shadda, then at most one other."""

    letters: str
    marks: tuple[str, ...]

    def __str__(self) -> str:
        return "".join(map(str.__add__, self.letters, self.marks))


def split_marks(text: str) -> Word:
    """The `Word` whose ``str`` is `text`. Unlike `parse_word`, this moves no mark."""
    return Word(strip_marks(text), tuple(_MARKS_OF_LETTER.findall(text)))


@lru_cache(10_000)
def _read_cluster(cluster: str) -> tuple[str, str]:
    letters = _PLAIN[cluster[0]]
    if len(cluster) == 1:
        return letters, ""
    # Composition puts a separately typed hamza or madda on its seat.
    seated = unicodedata.normalize("NFC", letters[-1] + cluster[1:].replace(TATWEEL, ""))[0]
    others = [mark for mark in cluster if mark in MARKS and mark != SHADDA]
    if DAGGER_ALEF in cluster and seated != ALEF_MAKSURA:
        others.append(FATHA)
    # Of conflicting marks the first wins, but any vowel beats a sukun.
    vowel = min(others, key=SUKUN.__eq__, default="")
    return letters[:-1] + seated, (SHADDA if SHADDA in cluster else "") + vowel


def _belongs_to_letter_before(letters: str, marks: list[str], i: int) -> bool:
    """Many writers put fathatan on its alef, and a lam's marks after the lam-alef ligature."""
    last = i == len(letters) - 1
    if last and letters[i] in (ALEF, ALEF_MAKSURA) and FATHATAN in marks[i]:
        return True
    if letters[i] != ALEF or letters[i - 1] != LAM:
        return False
    after_article = not last and i > 1 and letters[i - 2] in ALEFS + LAM and not marks[i - 2]
    unvowelled = marks[i - 1] in ("", SHADDA)
    # A kasra there is the article's helping vowel, or that of li: al-iqtisad, li-bnihi.
    helps = marks[i] == KASRA and unvowelled and not last
    return SHADDA in marks[i] or helps or (marks[i] == FATHA and unvowelled and not after_article)


def _with_strays_moved(letters: str, marks: list[str]) -> Word:
    for i in range(1, len(letters)):
        if marks[i] and _belongs_to_letter_before(letters, marks, i):
            before, stray = marks[i - 1 : i + 1]
            vowel = stray.removeprefix(SHADDA) or before.removeprefix(SHADDA)
            marks[i - 1 : i + 1] = (SHADDA if SHADDA in before + stray else "") + vowel, ""
    return Word(letters, tuple(marks))


def parse_word(typed: str) -> Word:
    """Read one match of `WORD`."""
    if _UNMARKED.fullmatch(typed):
        return Word(typed, ("",) * len(typed))
    plain, marks = zip(*map(_read_cluster, CLUSTER.findall(typed)), strict=True)
    letters = "".join(plain)
    if len(letters) > len(marks):  # a ligature's mark is its last letter's
        marks = tuple(
            m for p, last in zip(plain, marks, strict=True) for m in [*[""] * (len(p) - 1), last]
        )
    return (
        Word(letters, marks)
        if _TIDY_WORD.fullmatch(typed)
        else _with_strays_moved(letters, list(marks))
    )
