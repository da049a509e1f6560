"""The phones of one vowelized word, said alone: in full, and at a pause."""

import re
from functools import lru_cache
from typing import NamedTuple

from asr_textprep.pronounce.phones import (
    CONSONANTS,
    DARK_L,
    GLOTTAL_STOP,
    LETTER_NAMES,
    LONG,
    SHORT,
    VOWELS,
    Phones,
)
from asr_textprep.script.clitics import CONJUNCTIONS, PREPOSITIONS
from asr_textprep.script.irregular import as_said
from asr_textprep.script.letters import (
    ALEF,
    ALEF_HAMZA_ABOVE,
    ALEF_MADDA,
    ALEF_MAKSURA,
    DAMMA,
    FATHA,
    FATHATAN,
    FEH,
    HEH,
    KAF,
    KASRA,
    LAM,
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
)
from asr_textprep.script.words import Word, parse_word

_NAME_OF_GOD = re.compile(
    f"(?:{ALEF}{FATHA}?{LAM}{SUKUN}?|{LAM}{KASRA}){LAM}{SHADDA}{FATHA}{HEH}"
    f"(?:[{SHORT_VOWELS}{SUKUN}]|{DAMMA}{MEEM}{SHADDA}{FATHA})$"
)
# Proclitics that end in a, after which an alef could also be a long vowel.
_OPEN_PROCLITICS = re.compile(f"{ALEF_HAMZA_ABOVE}?[{WAW}{FEH}]?[{KAF}{LAM}]?")
# Nouns whose connecting alef has i even where the next vowel is u: ibnu, ismu, imru'.
_ALWAYS_I = re.compile("ا(?:بن|سم|مر[ؤئأ])(?:[هك]ما?|ها?|نا|ك|)$")
_LENGTHENS = {WAW: "u", YEH: "i"}
# Speakers keep the last vowel of huwa and hiya even at a pause.
_NO_PAUSAL_FORM = re.compile(f"[{WAW}{FEH}]?{HEH}[{WAW}{YEH}]")


class Said(NamedTuple):
    """If `connecting`, the first two phones are said only after a pause."""

    full: Phones
    pausal: Phones
    connecting: bool


def _vowel(word: Word, i: int) -> str:
    return word.marks[i].removeprefix(SHADDA).replace(SUKUN, "") if i < len(word.marks) else ""


def _opens_with_cluster(word: Word, i: int) -> bool:
    """Whether letter `i` starts two consonants, which no word can do without a connecting alef."""
    letters, marks = word
    if i + 1 >= len(letters) or letters[i] in (ALEF, ALEF_MAKSURA, WAW, YEH):
        return False
    if letters[i] == LAM and letters[i + 1] == ALEF and marks[i] == KASRA:
        return True  # the article before a second connecting alef: al-ittisal
    return SHADDA in marks[i] or not _vowel(word, i)


def _connecting_vowel(word: Word) -> str | None:
    """The vowel that a word's first alef has after a pause, or None if it is a real hamza."""
    letters, marks = word
    if letters[0] != ALEF or not _opens_with_cluster(word, 1):
        return None
    if typed := _vowel(word, 0):
        return None if typed == FATHA and letters[1] != LAM else VOWELS[typed][0]
    # The article would assimilate to t, so a plain lam there is a verb's: iltaqa.
    if letters[1] == LAM and not (letters[2] == TEH and SHADDA not in marks[1] + marks[2]):
        return "a"
    next_vowel = _vowel(word, 1 if SHADDA in marks[1] else 2)
    return "u" if next_vowel == DAMMA and not _ALWAYS_I.match(letters) else "i"


def _connects_after_proclitic(word: Word, i: int) -> bool:
    """Whether the alef after a fatha is silent (wa-l-qamar) and not a long a (walid)."""
    letters, marks = word
    if not _OPEN_PROCLITICS.fullmatch(letters, 0, i) or not _opens_with_cluster(word, i + 1):
        return False
    if SHADDA in marks[i + 1]:  # wa-ttaqu and ka-lladhi, but not kaffa or farrun
        return letters[i + 1] in (TEH, LAM) or (letters[i - 1] == WAW and len(letters) > i + 3)
    # Three consonants in a row mean a foreign name: Karl, Castro.
    article = letters[i + 1] == LAM and letters[i + 2] == ALEF
    return letters[i - 1] != LAM and (article or bool(_vowel(word, i + 2)))


def _inner_alef(word: Word, i: int, phones: list[str]) -> None:
    vowel, before = _vowel(word, i), _vowel(word, i - 1)
    after_proclitic = i <= 3 and set(word.letters[:i]) <= {*CONJUNCTIONS, *PREPOSITIONS, ALEF}
    connects = after_proclitic and vowel != FATHA and _opens_with_cluster(word, i + 1)
    if vowel and not (connects and before):  # a hamza that was not typed
        phones += (GLOTTAL_STOP, *VOWELS[vowel])
    elif before == FATHA and not vowel and not _connects_after_proclitic(word, i):
        phones[-1] = LONG["a"]
    elif not before and word.letters[i - 1] not in (WAW, ALEF, ALEF_MADDA):
        # No vowel was given: the article's helping i, or else a long a.
        is_article = word.letters[i - 1] == LAM and _opens_with_cluster(word, i + 1)
        phones.append("i" if is_article else LONG["a"])
    # Otherwise it is silent: after tanween, the plural's waw, or the i of bi-l- and mi'a.


def _letter_phones(word: Word, first: int, phones: list[str]) -> None:
    letters, marks = word
    for i in range(first, len(letters)):
        letter, vowel, last = letters[i], _vowel(word, i), phones[-1] if phones else ""
        plain = not vowel and SHADDA not in marks[i]
        after_tanween = i > 0 and marks[i - 1].endswith(tuple(TANWEEN))
        if letter == ALEF_MADDA:
            phones += (GLOTTAL_STOP, LONG["a"])
        elif letter == ALEF and i == 0:
            following = _LENGTHENS.get(letters[1:2], "a") if not _vowel(word, 1) else "a"
            phones += (GLOTTAL_STOP, *VOWELS.get(vowel, (following,)))
        elif letter == ALEF:
            _inner_alef(word, i, phones)
        elif plain and after_tanween and letter in (ALEF_MAKSURA, WAW):
            continue  # hudan, 'Amrun
        elif plain and letter == ALEF_MAKSURA and i > 0:
            # After kasra it is a yeh typed without dots.
            phones[-1:] = [LONG[last]] if last in LONG else [last, LONG["a"]]
        elif plain and last == _LENGTHENS.get(letter):
            phones[-1] = LONG[last]
        elif plain and letter == LAM and i > 0 and _assimilates(word, i):
            continue
        else:
            doubled = SHADDA in marks[i] and i > 0
            phones += (CONSONANTS[letter],) * (1 + doubled) + VOWELS.get(vowel, ())


def _assimilates(word: Word, i: int) -> bool:
    """Whether this lam is the article's, lost in a doubled sun letter: ash-shams."""
    following = word.letters[i + 1 : i + 2]
    return following in SUN_LETTERS and SHADDA in word.marks[i + 1]


def _pausal(word: Word, full: Phones) -> Phones:
    """At a pause the ending is dropped, -an becomes a long a, and teh marbuta loses its t."""
    letters = word.letters
    seated = len(letters) > 1 and _vowel(word, len(letters) - 2) in tuple(TANWEEN)
    ending = _vowel(word, len(letters) - 1 - (seated and not _vowel(word, len(letters) - 1)))
    stem = full[: len(full) - len(VOWELS.get(ending, ()))]
    if letters[-1] == TEH_MARBUTA:  # madrasa, but hayah
        return stem[:-1] if stem[-2:-1] == ("a",) else (*stem[:-1], "h")
    if ending == FATHATAN:
        return (*stem, LONG["a"])
    has_vowel = any(phone in LONG or phone in SHORT for phone in stem)
    if not has_vowel or _NO_PAUSAL_FORM.fullmatch(letters):
        return full
    if stem[-2:] in (("i", "y"), ("u", "w")):  # baqiya becomes baqi
        return (*stem[:-2], LONG[stem[-2]])
    return stem


@lru_cache(200_000)
def say(word: Word) -> Said:
    """The phones of a word with all its marks."""
    is_particle = word.letters in (*CONJUNCTIONS, *PREPOSITIONS, ALEF_HAMZA_ABOVE)
    if len(word.letters) == 1 and not (is_particle and word.marks[0] in tuple(SHORT_VOWELS)):
        word = parse_word(LETTER_NAMES[word.letters])
    written = str(word)
    if (regular := as_said(written)) != written:
        word = parse_word(regular)
    onset = _connecting_vowel(word)
    phones = [GLOTTAL_STOP, onset] if onset else []
    _letter_phones(word, int(bool(onset)), phones)
    if _NAME_OF_GOD.search(written):  # its a is long, and its l is dark except after i
        at = len(phones) - 1 - phones[::-1].index("h")
        phones[at - 1] = LONG["a"]
        if phones[at - 4] != "i":
            phones[at - 3 : at - 1] = DARK_L, DARK_L
    full = tuple(phones)
    pausal = _pausal(word, full)
    # A sukun on teh marbuta asks for the pausal form.
    if word.letters[-1] == TEH_MARBUTA and not _vowel(word, len(word.letters) - 1):
        full = pausal
    return Said(full, pausal, bool(onset))
