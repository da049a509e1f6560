"""A reading as one label for each letter, and the phones, marks and proclitics that it spells.

A label holds the letter's consonant and the vowel that follows, long or short. So the letter that
writes a long vowel is silent: kitaːb is ki, taː, nothing, b.
"""

import re
from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from asr_textprep.diacritize.convention import VOWEL_LETTERS, stays_bare
from asr_textprep.script.clitics import CONJUNCTIONS, Article, Split
from asr_textprep.script.letters import (
    ALEF,
    ALEFS,
    ARTICLE,
    DAMMA,
    DAMMATAN,
    FATHA,
    FATHATAN,
    KASRA,
    KASRATAN,
    LAM,
    NOON,
    SHADDA,
    SUKUN,
    SUN_LETTERS,
    TEH,
    WAW,
    YEH,
)
from asr_textprep.script.tables import read_table
from asr_textprep.script.words import Word
from asr_textprep.utterance import Reading

REFLEXES = {letter: own for letter, *own in read_table(__file__, "reflexes")}
MOST_REFLEXES, MOST_PROCLITIC_LETTERS = 6, 5
# Each vowel's marks. The first is the one that we write, and writers also use the others.
VOWEL_MARKS = {
    "": SUKUN,
    **dict.fromkeys(("a", "aː"), FATHA),
    **dict.fromkeys(("i", "e", "iː"), KASRA),
    **dict.fromkeys(("u", "o", "uː"), DAMMA),
    "ə": FATHA + KASRA + DAMMA,
    "eː": FATHA + KASRA,
    "oː": FATHA + DAMMA,
    "a n": FATHATAN,
    "i n": KASRATAN,
    "u n": DAMMATAN,
}
PHONES = frozenset(" ".join([*VOWEL_MARKS, *map(" ".join, REFLEXES.values()), "lˤ"]).split())
_CLOSING_VOWELS = ("", "a", "i", "u", "ə", "aː")


class Label(NamedTuple):
    """How a letter is said."""

    reflex: int | None
    """Its place among the letter's `REFLEXES`, or None for no consonant."""
    is_doubled: bool
    vowel: str
    ends_proclitic: bool = False


LABELS = (
    *(Label(None, False, vowel) for vowel in VOWEL_MARKS),
    *(Label(*parts) for parts in product(range(MOST_REFLEXES), (False, True), VOWEL_MARKS)),
    *(Label(0, False, vowel, True) for vowel in _CLOSING_VOWELS),
    Label(None, False, "", True),
)
_IDS = {label: i for i, label in enumerate(LABELS)}
_WRITTEN = [SHADDA * label.is_doubled + VOWEL_MARKS[label.vowel][0] for label in LABELS]
_ENDS_PROCLITIC = bytes(label.ends_proclitic for label in LABELS).ljust(256)

_NOT_SAID_APART = re.compile("[ˈˌ.‿/\\[\\]\u0361\u032f -]|(?<=[rlmbaeiou])ˤ")
_ALLOPHONES = str.maketrans("gɾɫχʁɑæɪʊɛɔ:", "ɡrlxɣaaiueoː")
_LONG_CONSONANT = re.compile("([^aeiou]ˤ?)ː")
MAY_BE_SILENT = ALEFS + VOWEL_LETTERS + WAW + YEH
_SILENCE, _NEVER = 6, 1000
# A lam that can be the article's.
_MERGING_LAM = re.compile(f"(?<=[{ALEF}{LAM}]){LAM}(?=.)|(?<=حمد){LAM}(?=له)")
_BEFORE_SUN_LETTER = re.compile(
    f"(?!والد)و?ب?{ARTICLE}(?=[{''.join(sorted(SUN_LETTERS - {TEH}))}]..)"
)
# Also at the end of a compound, but not in "he told him".
_NAME_OF_GOD = re.compile("(?![وف]?[قگ]الله)(?:.*[اأ]|[وف]?|.*حمد)للهم?")
_ITS_LAMS = re.compile("l l(?= [aə]ː?(?: h.*)?$)")


def plain_ipa(transcription: str) -> str:
    """Without stress, spaces and allophones, and with a long consonant written twice."""
    return _LONG_CONSONANT.sub(
        r"\1\1", _NOT_SAID_APART.sub("", transcription.translate(_ALLOPHONES))
    )


@cache
def _said(letter: str, label_id: int) -> str:
    reflex, is_doubled, vowel, _ = LABELS[label_id]
    phones = [] if reflex is None else REFLEXES[letter][reflex].split()
    return " ".join([*phones, *phones[-1:] * is_doubled, *vowel.split()])


@cache
def _chunks(letter: str) -> dict[str, tuple[int, int]]:
    """What a letter can stand for, without spaces, with the label and its cost in an alignment."""
    chunks = {}
    for i, (reflex, _, vowel, ends_proclitic) in enumerate(LABELS):
        if ends_proclitic or (reflex or 0) >= len(REFLEXES[letter]):
            continue
        if reflex is None:  # a vowel goes with the consonant before it, if there is one
            cost = _SILENCE * (letter not in MAY_BE_SILENT) + 3 * bool(vowel)
        else:
            cost = bool(reflex) + 4 * (" " in REFLEXES[letter][reflex])
        said = _said(letter, i).replace(" ", "")
        for chunk in (said, said.replace("dʒdʒ", "ddʒ").replace("tʃtʃ", "ttʃ")):
            chunks[chunk] = i, cost + 4 * (" " in vowel)
    return chunks


def align(letters: str, transcription: str) -> bytes | None:
    """The labels with which `letters` spell some `plain_ipa`, which has + after each proclitic."""
    said = transcription.replace("+", "")
    # For each number of characters that the letters so far can spell: cost, labels, chunks' ends.
    paths: dict[int, tuple[int, tuple[int, ...], tuple[int, ...]]] = {0: (0, (), ())}
    for place, letter in enumerate(letters):
        chunks, earlier, paths = _chunks(letter), paths, {}
        if place and letters.startswith(LAM + LAM, place) and letters[place - 1] in ALEFS + LAM:
            chunks = chunks | {"": (0, -1)}  # the article's is silent, even before lam: il-leːl
        for start, (cost, labels, ends) in sorted(earlier.items(), reverse=True):
            for end in range(start, min(start + 7, len(said)) + 1):
                found = chunks.get(said[start:end])
                if found and cost + found[1] < paths.get(end, (_NEVER,))[0]:
                    paths[end] = cost + found[1], (*labels, found[0]), (*ends, end)
    if not said or len(said) not in paths:
        return None
    _, labels, ends = paths[len(said)]
    return _with_proclitics(letters, transcription, bytearray(labels), ends)


def _with_proclitics(letters: str, said: str, labels: bytearray, ends: Sequence[int]) -> bytes:
    spelled = 0
    for proclitic in said.split("+")[:-1]:
        spelled += len(proclitic)
        at = next(i for i, end in enumerate(ends) if end >= spelled)
        # An alef before the verb's own prefix spells the particle's vowel: ha-jruːħ, kaː-ndiːr.
        if proclitic.endswith(("a", "aː")) and re.match(
            f"{ALEF}[{YEH}{TEH}{NOON}]", letters[at + 1 :]
        ):
            at += not labels[at + 1]
        if at < min(len(letters) - 1, MOST_PROCLITIC_LETTERS):
            labels[at] = _IDS.get(LABELS[labels[at]]._replace(ends_proclitic=True), labels[at])
    return bytes(labels)


def _is_before_sun_letter(letters: str, labels: bytes, lam: int) -> bool:
    """Whether this lam is surely an article's that assimilates: not that of waːldi or iltaʔa."""
    found = _BEFORE_SUN_LETTER.match(letters)
    is_long = any("ː" in LABELS[label].vowel for label in labels[:lam])
    return bool(found and found.end() == lam + 1 and not is_long)


def _with_shaddas(typed: Word, labels: bytes) -> bytes:
    """A consonant that the article's lam shares with the next letter is that letter's, doubled."""
    letters, own = typed.letters, bytearray(labels)
    for i in (match.start() for match in _MERGING_LAM.finditer(letters)):
        lam, after = LABELS[own[i]], LABELS[own[i + 1]]
        if lam.reflex is None or typed.marks[i]:
            continue
        if not own[i + 1] and lam.is_doubled and letters[i + 1] == LAM:
            own[i : i + 2] = 0, own[i]
        elif after.reflex is not None and (
            _said(LAM, own[i]) == REFLEXES[letters[i + 1]][after.reflex]
            or (not lam.vowel and _is_before_sun_letter(letters, labels, i))
        ):
            own[i : i + 2] = 0, _IDS[Label(after.reflex, True, after.vowel)]
    first = LABELS[own[0]]
    if letters[0] == letters[1:2] and first.is_doubled and not own[1] and not typed.marks[0]:
        # No word starts with a shadda: w-waraq.
        own[:2] = (_IDS[Label(first.reflex, False, vowel)] for vowel in ("", first.vowel))
    return bytes(own)


def marks_of(typed: Word, labels: bytes) -> tuple[str, ...]:
    """Each letter's marks: those that were typed, and those of its label where they are missing."""
    letters, marks = typed.letters, [_WRITTEN[label] for label in _with_shaddas(typed, labels)]
    for i, (letter, own) in enumerate(zip(*typed, strict=True)):
        if letter in VOWEL_LETTERS:
            marks[i] = own or (marks[i][-1].strip(SUKUN) if i == 0 and letter == ALEF else "")
        elif own:
            marks[i] = SHADDA * (SHADDA in own + marks[i]) + (own.strip(SHADDA) or marks[i][-1])
    for i, own in enumerate(typed.marks):
        if marks[i] == SUKUN and not own and stays_bare(letters, marks, i):
            marks[i] = ""
    return tuple(marks)


def _split(letters: str, labels: bytes) -> Split:
    ends = labels.translate(_ENDS_PROCLITIC)
    count = ends.rfind(1) + 1
    conjunction = bool(ends[0]) and letters[0] in CONJUNCTIONS
    # After li the article has no alef.
    opening = letters[max(0, count - 1) : count + 1] == LAM + LAM and count > 0
    has_article = len(letters) > count + 2 and (opening or letters.startswith(ARTICLE, count))
    return Split(conjunction, count - conjunction, Article(has_article))


def reading_of(token: str, typed: Word, labels: bytes) -> Reading:
    """The reading of `token`, whose letters and marks are `typed`."""
    letters = typed.letters
    said = map(_said, letters, _with_shaddas(typed, labels))
    phones = " ".join(filter(None, said)) or REFLEXES[letters[0]][0]
    if _NAME_OF_GOD.fullmatch(letters):
        phones = _ITS_LAMS.sub("lˤ lˤ", phones)
    text = str(Word(letters, marks_of(typed, labels)))
    return Reading(token, text, letters, _split(letters, labels), text, phones)
