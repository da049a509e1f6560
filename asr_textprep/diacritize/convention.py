"""The marks that the diacritizer can write, and the letters that it leaves bare.

The network chooses one of `LABELS` for each letter. The first means "no vowel": it is written
as sukun, except on the letters for which `stays_bare` holds. Every word that we write is
therefore complete, and complete words are left alone, so a second pass changes nothing.
"""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cache, lru_cache

from asr_textprep.script.clitics import WITH_ARTICLE
from asr_textprep.script.letters import (
    ALEF,
    ALEF_HAMZA_ABOVE,
    ALEF_HAMZA_BELOW,
    ALEF_MADDA,
    ALEF_MAKSURA,
    BEH,
    DAMMA,
    FATHA,
    FATHATAN,
    FEH,
    HAMZA,
    KASRA,
    KASRATAN,
    LAM,
    LETTERS,
    MARKS,
    MEEM,
    SHADDA,
    SHORT_VOWELS,
    SUKUN,
    SUN_LETTERS,
    TANWEEN,
    TEH,
    TEH_MARBUTA,
    WAW,
    YEH,
    YEH_HAMZA,
)
from asr_textprep.script.words import Word

_VOWELS = SHORT_VOWELS + TANWEEN
LABELS = ("", *_VOWELS, *(SHADDA + vowel for vowel in _VOWELS))
# What a writer can have typed on a letter. The network takes it as an input.
HINTS = (*LABELS, SUKUN, SHADDA, SHADDA + SUKUN)
VOWEL_LETTERS = ALEF + ALEF_MADDA + ALEF_MAKSURA
# A tidy word in which every letter has its vowel or sukun, or is one that `stays_bare`.
COMPLETE = re.compile(
    f"(?:[{LETTERS}]{SHADDA}?[{_VOWELS}{SUKUN}]|[{VOWEL_LETTERS}]{SHADDA}?"
    f"|(?<={KASRA}){YEH}|(?<=[{DAMMA}{TANWEEN}]){WAW}|{LAM}(?=.{SHADDA})"
    f"(?:(?<=[{ALEF}{LAM}].)|(?<=[{ALEF}{LAM}][{MARKS}].)|(?<=[{ALEF}{LAM}]{SHADDA}[{MARKS}].)))++"
)
_AMR = "عمرو"
ARTICLE_LAM = re.compile(f"{WITH_ARTICLE}(?=..)")

# Sources differ on whether they write the vowel that joins a word to a connecting alef
# (mina l-bayt). Our convention keeps the sukun, and `pronounce` supplies the vowel.
_ENDS_IN_SUKUN = "مِن|مَن|عَن|أَو|بَل|قَد|لَقَد|هَل|إِ?ذ|لَكِن|أَن|بِأَن|إِ?ن|لَو|أَم|كَم"
_HELPING_VOWEL = re.compile(
    f"(?:(?<![^ ])(?:[{WAW}{FEH}]{FATHA})?(?:{_ENDS_IN_SUKUN})[{FATHA}{KASRA}]"
    f"|{FATHA}{TEH}{KASRA}|[هكت][{DAMMA}{KASRA}]{MEEM}{DAMMA})(?= {ALEF})"
)


def without_helping_vowels(line: str) -> str:
    """`line` with sukun in place of each vowel that only joins a word to the next."""
    return _HELPING_VOWEL.sub(lambda match: match[0][:-1] + SUKUN, line)


def labels_for_hint(hint: str) -> tuple[str, ...]:
    """The labels that agree with the marks typed on a letter."""
    if not hint:
        return LABELS
    if hint == SUKUN:
        return ("",)
    if hint in (SHADDA, SHADDA + SUKUN):
        return tuple(label for label in LABELS if SHADDA in label)
    # People often type a vowel and leave its shadda out.
    return (hint,) if SHADDA in hint else (hint, SHADDA + hint)


class Place(IntEnum):
    """Flags for where in its word a letter stands."""

    FIRST = 1
    LAST = 2
    # Before the last alef of kitaban, and before the silent waw of the name 'Amr.
    BEFORE_SEAT = 4
    BEFORE_SILENT_WAW = 8


@lru_cache(1000)
def _places(length: int, before_last: int) -> bytes:
    flags = bytearray(length)
    flags[0] = Place.FIRST
    flags[-1] |= Place.LAST
    if length > 1:
        flags[-2] |= before_last
    return bytes(flags)


def places(letters: str) -> bytes:
    """The `Place` of each letter."""
    if letters[-1] in (ALEF, ALEF_MAKSURA):
        return _places(len(letters), Place.BEFORE_SEAT)
    return _places(len(letters), Place.BEFORE_SILENT_WAW if letters.endswith(_AMR) else 0)


def _is_possible(label: str, letter: str, place: int) -> bool:
    vowel, first, last = label.removeprefix(SHADDA), place & Place.FIRST > 0, place & Place.LAST > 0
    if letter in VOWEL_LETTERS:
        return not label
    if SHADDA in label and (first or letter in (TEH_MARBUTA, HAMZA, ALEF_HAMZA_BELOW)):
        return False
    if letter == ALEF_HAMZA_BELOW:
        return vowel == KASRA or (last and vowel == KASRATAN)
    if first and letter == ALEF_HAMZA_ABOVE and not vowel:
        return False
    if vowel == FATHATAN and last:  # on other letters, an alef follows as its seat
        return letter in (TEH_MARBUTA, HAMZA, ALEF_HAMZA_ABOVE)
    if vowel and vowel in TANWEEN:
        return last or bool(
            place & (Place.BEFORE_SEAT if vowel == FATHATAN else Place.BEFORE_SILENT_WAW)
        )
    return True


@cache
def possible_labels(letter: str, place: int) -> tuple[str, ...]:
    """The labels that Arabic allows on a letter."""
    return tuple(label for label in LABELS if _is_possible(label, letter, place))


def allowed_labels(typed: Word) -> list[Sequence[str]]:
    """For each letter, the possible labels that agree with its marks. Typed marks always stand."""
    hinted = map(labels_for_hint, typed.marks)
    possible = map(possible_labels, typed.letters, places(typed.letters))
    return [[x for x in own if x in h] or h[:1] for own, h in zip(possible, hinted, strict=True)]


def stays_bare(letters: str, marks: Sequence[str], i: int) -> bool:
    """Whether letter `i`, if it has no vowel, is written without sukun."""
    letter = letters[i]
    if letter in VOWEL_LETTERS:
        return True
    if i == 0:
        return False
    before = marks[i - 1][-1:]
    if letter == WAW:  # a long u, or the silent last letter of the name 'Amr
        return before == DAMMA or (before != "" and before in TANWEEN)
    if letter == YEH:  # a long i
        return before == KASRA
    # The article's lam is silent before a doubled sun letter: ash-shams.
    return (
        letter == LAM
        and letters[i - 1] in (ALEF, LAM)
        and i + 1 < len(letters)
        and SHADDA in marks[i + 1]
    )


def is_complete(word: Word) -> bool:
    """Whether every letter that takes a vowel or sukun has one."""
    return bool(COMPLETE.fullmatch(str(word)))


def agrees(typed: Word, reading: Word) -> bool:
    """Whether a reading of a word has all the marks that were typed on it."""
    return all(
        not hint or mark.replace(SUKUN, "") in labels_for_hint(hint)
        for hint, mark in zip(typed.marks, reading.marks, strict=True)
    )


def implies_fatha(word: Word, i: int) -> bool:
    """Whether letter `i` has fatha because teh marbuta or a long a follows it.

    The alef is no long a in mi'a, after the plural's waw, and where it connects: bi-smi.
    """
    letters, marks = word
    following, then = letters[i + 1 : i + 2], letters[i + 2 : i + 3]
    if letters[i] in VOWEL_LETTERS or following not in (ALEF, TEH_MARBUTA):
        return False
    if following == TEH_MARBUTA:
        return True
    if not then:  # a last alef can also be the seat of fathatan
        return i == 0
    if letters[i] == MEEM and then == YEH_HAMZA and letters[i + 3 : i + 4] in (TEH, TEH_MARBUTA):
        return False
    opens_cluster = marks[i + 2] in ("", SUKUN) or SHADDA in marks[i + 2] or then == LAM
    return not (i <= 3 and letters[i] in (BEH, LAM) and opens_cluster)


def completed(word: Word) -> Word | None:
    """`word` with the marks that some careful writers leave implied, if it then has them all."""
    if is_complete(word):
        return word
    letters, marks = word.letters, list(word.marks)
    article = ARTICLE_LAM.match(letters)
    for i, letter in enumerate(letters[:-1]):
        if marks[i] not in ("", SHADDA):
            continue
        if article and i == article.end() - 1 and not marks[i]:
            marks[i] = SUKUN * (letters[i + 1] not in SUN_LETTERS and letters[i + 1] != ALEF)
        elif letter == ALEF_HAMZA_BELOW:
            marks[i] += KASRA
        elif implies_fatha(word, i):
            marks[i] += FATHA
    filled = Word(letters, tuple(marks))
    return filled if is_complete(filled) and (any(word.marks) or len(letters) == 2) else None


def with_sukuns(letters: str, labels: Sequence[str]) -> tuple[str, ...]:
    """The written marks for one label a letter."""
    marks = [x or ("" if stays_bare(letters, labels, i) else SUKUN) for i, x in enumerate(labels)]
    return tuple(marks)


def in_convention(word: Word) -> Word | None:
    """A fully vowelized word as we write it, or None if its marks are impossible."""
    labels = [
        "" if letter in VOWEL_LETTERS else mark.replace(SUKUN, "")
        for letter, mark in zip(*word, strict=True)
    ]
    if all(
        map(tuple.__contains__, map(possible_labels, word.letters, places(word.letters)), labels)
    ):
        return Word(word.letters, with_sukuns(word.letters, labels))
    return None
