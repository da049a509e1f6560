"""Training words as people would type them: hamzas and dots left out, a few marks put in."""

import random
import re
from collections import Counter
from collections.abc import Container, Sequence

from asr_textprep.diacritize.bilstm.symbols import HINT_IDS
from asr_textprep.script.clitics import CONJUNCTION, WITH_ARTICLE
from asr_textprep.script.letters import (
    ALEF,
    ALEF_HAMZA_ABOVE,
    ALEF_HAMZA_BELOW,
    ALEF_MAKSURA,
    DAMMA,
    FATHA,
    FATHATAN,
    HEH,
    KASRA,
    SHADDA,
    SHORT_VOWELS,
    SUKUN,
    TANWEEN,
    TEH,
    TEH_MARBUTA,
    YEH,
    bare_alefs,
    fold,
)
from asr_textprep.script.spelling import SKELETON
from asr_textprep.script.words import Word

_RAREST = 0.01
_CAREFUL = 0.62
_SHARES_SHOWN = (0.005, 0.005, 0.005, 0.05, 0.15, 0.4, 1.0)
# It is a connecting one, and often gets a hamza: al-iqtisad.
_ALEF_AFTER_ARTICLE = re.compile(f"^({WITH_ARTICLE}){ALEF}")
# The letters of aktubu, "I write", without their hamza are those of uktub, "write!".
_FIRST_PERSON = re.compile(
    f"(?:{CONJUNCTION}{FATHA})?{ALEF_HAMZA_ABOVE}{FATHA}(?:.{SUKUN}|{TEH}{SHADDA}).[{SHORT_VOWELS}]?."
)
_UNDOTTED = {TEH_MARBUTA: HEH, ALEF_MAKSURA: YEH, YEH: ALEF_MAKSURA}


def _mistype(letters: str, style: float, rng: random.Random) -> str:
    """`letters` as a writer of the given style, from `_CAREFUL` to 1, would type them."""
    if style < 0.74:
        return fold(letters)
    if style < 0.80:
        return bare_alefs(letters)
    careless = style < 0.90
    if careless or rng.random() < 0.4:
        letters = bare_alefs(letters)
    elif _ALEF_AFTER_ARTICLE.match(letters) and rng.random() < 0.7:
        letters = _ALEF_AFTER_ARTICLE.sub(rf"\1{ALEF_HAMZA_BELOW}", letters)
    elif letters[0] == ALEF and rng.random() < 0.1:  # a hamza where none belongs
        letters = rng.choice((ALEF_HAMZA_BELOW, ALEF_HAMZA_BELOW, ALEF_HAMZA_ABOVE)) + letters[1:]
    if rng.random() < (0.8 if careless and letters[-1] == TEH_MARBUTA else 0.15):
        letters = letters[:-1] + _UNDOTTED.get(letters[-1], letters[-1])
    return letters


def _looks_passive(word: Word) -> bool:
    """Whether a word has the vowels of kutiba, "was written", or yuktabu, "is written"."""
    letters, marks = word
    if len(letters) < 3 or marks[0] != DAMMA:
        return False
    if letters[0] in (YEH, TEH) and marks[-2].endswith(FATHA):
        return True
    stem = marks[:-1] if letters[-1] == TEH else marks
    return stem[-2].endswith(KASRA) and stem[-1] == FATHA


def _reveal(word: Word, share: float, rng: random.Random) -> bytes:
    """Hints: a share of a word's marks, and the shaddas, tanween and passive u that writers add."""
    if not share or not any(word.marks):
        return bytes(len(word.marks))
    hints = []
    for mark in word.marks:
        shadda, vowel = SHADDA * (SHADDA in mark), mark.removeprefix(SHADDA)
        if rng.random() >= share:
            shadda *= rng.random() < 0.25
            vowel *= vowel in TANWEEN and rng.random() < (0.7 if vowel == FATHATAN else 0.1)
        elif share < 1:
            shadda *= rng.random() < 0.7
        hints.append(HINT_IDS[shadda + vowel])
    if not hints[0] and _looks_passive(word) and rng.random() < 0.7:
        hints[0] = HINT_IDS[DAMMA]
    return bytes(hints)


def right_spellings(counts: Counter[str]) -> set[str]:
    """The spellings that are too common, beside their look-alikes, to be mere slips."""
    alike: Counter[str] = Counter()
    for letters, count in counts.items():
        alike[letters.translate(SKELETON)] += count
    return {w for w, count in counts.items() if count > _RAREST * alike[w.translate(SKELETON)]}


def misspelled(line: Sequence[Word], spellings: Container[str], rng: random.Random) -> list[str]:
    """The letters of `line` as one writer, drawn at random, would type them.

    A slip that makes another word, one of `spellings` or an imperative, is kept only if another
    slip in the line shows that its writer is careless. So a line is otherwise read as it stands.
    """
    style, right = rng.random(), [word.letters for word in line]
    if style < _CAREFUL:
        return right
    typed = [_mistype(letters, style, rng) for letters in right]
    slips = [(new, word) for new, word in zip(typed, line, strict=True) if new != word.letters]
    if all(new in spellings or _FIRST_PERSON.match(str(word)) for new, word in slips):
        return right
    return typed


def shown_marks(line: Sequence[Word], rng: random.Random) -> list[bytes]:
    """The hints on each word of `line`, as one writer, drawn at random, would type them."""
    share = 0.0 if rng.random() < 0.75 else rng.choice(_SHARES_SHOWN)
    # A fully marked line keeps some bare words, as where a name was skipped.
    return [_reveal(word, share if share < 1 or rng.random() < 0.7 else 0.0, rng) for word in line]
