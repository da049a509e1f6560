"""The forms of a word in a dialect: its stress, and what its neighbours do to its ends.

The model gives the word as it is said alone. The names of the rules are those of each dialect's
``rules.tsv``.
"""

import re

from asr_textprep.diacritize.transcription import Transcription
from asr_textprep.pronounce.endings import End, WordForms
from asr_textprep.pronounce.phones import (
    ALL_LONG,
    ALL_SHORT,
    ELIDED,
    NAMES,
    STEM_START,
    STRESS,
    SYMBOLS,
)
from asr_textprep.pronounce.spelling import in_dialect
from asr_textprep.script.clitics import WITH_ARTICLE
from asr_textprep.script.dialect import DIALECTS, Dialect
from asr_textprep.script.letters import ALEFS, ARTICLE, JEEM, QAF, TEH_MARBUTA, strip_marks
from asr_textprep.script.tables import read_table

_SYMBOL_OF = {ipa: symbol for symbol, ipa in NAMES["ipa"].items()}
_WEAK_WORDS = {
    w for words, _ in read_table(__file__, "dialect_function_words") for w in words.split()
}
_VOWELS = ALL_SHORT + ALL_LONG
_CONSONANT = f"[^{_VOWELS}{STRESS}{ELIDED}]"
_SHORTENED = str.maketrans("AIUYO", "aiuiu")
# The dialects' sounds of jeem, and the other letters that can spell each.
_SPELLED_OTHERWISE = {"zh": {"چ"}, "g": {QAF, "گ"}}

_HAS_ARTICLE = re.compile(WITH_ARTICLE)
_RHYME = re.compile(f"[{_VOWELS}][^{_VOWELS}]*")
# A glide before a consonant is as good as a vowel: w-ktiir.
_STARTS_WITH_CLUSTER = re.compile("(?![wy])" + _CONSONANT * 2)
_ENDS_IN_CLUSTER = re.compile(f"{_CONSONANT * 2}$")
# An unstressed high vowel in an open first syllable, or in a last one after an open syllable.
# That after a glottal stop stays, and so does that of -kum and -hum.
_FIRST_HIGH_VOWEL = re.compile(f"(?!C){_CONSONANT}[iu](?={_CONSONANT}[{_VOWELS}])")
_LAST_HIGH_VOWEL = re.compile(
    f"([{_VOWELS}])({STRESS}?(?![kh][uo][mn])({_CONSONANT}))[iueo](?!\\3)({_CONSONANT})$"
)


def _stressed_syllable(rhymes: list[str], rules: frozenset[str]) -> int:
    """Counted from the end. A last syllable takes the stress if it is extra heavy: kitaab."""
    *before, last = (rhyme[0] in ALL_LONG or len(rhyme) > 2 for rhyme in rhymes)
    if last or not before:
        return 1
    light = [*reversed(before), True].index(True)
    if not light or len(before) == 1 or "penultimate_stress" in rules:
        return 2
    # Cairo pairs light syllables off from the last heavy one: mad-RA-sa, against MAD-ra-se.
    return 3 - light % 2 if "cairene_stress" in rules else 3


def _with_stress(symbols: str, start: int, rules: frozenset[str]) -> str:
    """`STRESS` after one vowel, and none before `start` if a full syllable is left: wa-da."""
    rhymes = list(_RHYME.finditer(symbols, start))
    if (len(rhymes) < 2 and symbols[-1] in ALL_SHORT) or not rhymes:
        rhymes = list(_RHYME.finditer(symbols))
    if not rhymes:
        return symbols
    at = rhymes[-_stressed_syllable([rhyme[0] for rhyme in rhymes], rules)].start() + 1
    return symbols[:at] + STRESS + symbols[at:]


def _symbols(word: Transcription, letters: str, standard: Dialect) -> str:
    """The phones' symbols, with jeem as `standard` has it."""
    symbols = "".join(map(_SYMBOL_OF.__getitem__, word.phones.split()))
    if JEEM in letters and dict(standard.phones).get("j", "j") != "j":
        for name, others in _SPELLED_OTHERWISE.items():
            if others.isdisjoint(letters):
                symbols = symbols.replace(SYMBOLS[name], SYMBOLS["j"])
    return in_dialect(symbols, standard)


def _with_weak_start(word: str, letters: str, rules: frozenset[str]) -> str:
    """`ELIDED` after a first vowel that is lost after another: fi lbeet, ana fhimt."""
    can_spare_it = letters == ARTICLE or len(_RHYME.findall(word)) > 1
    if word[0] in ALL_SHORT and letters[0] in ALEFS and can_spare_it:
        return word[0] + ELIDED + word[1:]
    if "first_vowel_drops" in rules and _FIRST_HIGH_VOWEL.match(word):
        return word[:2] + ELIDED + word[2:]
    return word


def _before_vowel(word: str, rules: frozenset[str]) -> str:
    """Without a high vowel that is now in an open syllable: saaHib, but saHb ilbeet."""
    if "last_vowel_drops" not in rules or not (end := _LAST_HIGH_VOWEL.search(word)):
        return word
    vowel = end[1].translate(_SHORTENED) if "closed_syllables_shorten" in rules else end[1]
    return word[: end.start()] + vowel + end[2] + end[4]


def _in_construct(word: str, letters: str, rules: frozenset[str]) -> str:
    """With the t of a teh marbuta, unless the word has it already or has the article."""
    if letters[-1] != TEH_MARBUTA or word[-1] not in ALL_SHORT or _HAS_ARTICLE.match(letters):
        return word
    return word[:-1] + next(end for end in ("it", "et", "at") if f"construct_{end}" in rules)


def dialect_forms(word: Transcription, standard: Dialect) -> WordForms:
    """Every form of a word. Of `standard`, only the phone for jeem counts.

    Only lexicons use the `clipped` one, which here is the construct.
    """
    rules, letters = DIALECTS[word.dialect].rules, strip_marks(word.text)
    plain = _symbols(word, letters, standard)
    alone = _with_weak_start(_with_stress(plain, word.unstressed, rules), letters, rules)
    helped = alone + "i" * (plain[-1] not in _VOWELS)
    running = [
        helped if "helps_after_cluster" in rules and _ENDS_IN_CLUSTER.search(plain) else alone,
        _before_vowel(alone, rules),
        helped if "helps_before_cluster" in rules else alone,
        _in_construct(alone, letters, rules),
    ]
    if letters in _WEAK_WORDS:
        running = [form.replace(STRESS, "") + STEM_START for form in running]
    kind = End.CONNECTING_ALEF if _STARTS_WITH_CLUSTER.match(plain) else End.WORD
    return WordForms._make([alone, *running, End.ARTICLE if plain[0] in _VOWELS else kind])
