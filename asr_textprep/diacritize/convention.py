"""The marks that the diacritizer can write, and the letters that it leaves bare.

The network chooses one of `LABELS` for each letter. The first means "no vowel": it is written
as sukun, except on the letters for which `stays_bare` holds. Every word that we write is
therefore complete, and complete words are left alone, so a second pass changes nothing.
"""

from collections.abc import Sequence

from asr_textprep.script.letters import (
    ALEF,
    ALEF_HAMZA_ABOVE,
    ALEF_HAMZA_BELOW,
    ALEF_MADDA,
    ALEF_MAKSURA,
    DAMMA,
    FATHATAN,
    HAMZA,
    KASRA,
    KASRATAN,
    LAM,
    SHADDA,
    SHORT_VOWELS,
    SUKUN,
    TANWEEN,
    TEH_MARBUTA,
    WAW,
    YEH,
)
from asr_textprep.script.words import Word

_VOWELS = SHORT_VOWELS + TANWEEN
LABELS = ("", *_VOWELS, *(SHADDA + vowel for vowel in _VOWELS))
# What a writer can have typed on a letter. The network takes it as an input.
HINTS = (*LABELS, SUKUN, SHADDA, SHADDA + SUKUN)
VOWEL_LETTERS = ALEF + ALEF_MADDA + ALEF_MAKSURA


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


def is_possible(label: str, letter: str, *, first: bool, last: bool, before_seat: bool) -> bool:
    """Whether Arabic allows `label` on `letter`. A seat is the final alef that follows fathatan."""
    vowel = label.removeprefix(SHADDA)
    if letter in VOWEL_LETTERS:
        return not label
    if SHADDA in label and (first or letter in (TEH_MARBUTA, HAMZA, ALEF_HAMZA_BELOW)):
        return False
    if letter == ALEF_HAMZA_BELOW:
        return vowel == KASRA or (last and vowel == KASRATAN)
    if first and letter == ALEF_HAMZA_ABOVE and not vowel:
        return False
    if vowel and vowel in TANWEEN:
        return last or (before_seat and vowel == FATHATAN)
    return True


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
    return all(
        mark != SHADDA and (mark or stays_bare(word.letters, word.marks, i))
        for i, mark in enumerate(word.marks)
    )


def with_sukuns(letters: str, labels: Sequence[str]) -> tuple[str, ...]:
    """The written marks for one label a letter."""
    return tuple(
        label or ("" if stays_bare(letters, labels, i) else SUKUN) for i, label in enumerate(labels)
    )
