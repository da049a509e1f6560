"""Words said in a row: how each one's neighbours change its first and last sounds."""

import re
from collections.abc import Iterable, Sequence
from operator import attrgetter, getitem

from asr_textprep.diacritize.transcription import SEPARATOR, Transcription
from asr_textprep.normalize.numbers.declension import Case, State, dual
from asr_textprep.normalize.numbers.words import MSA as NUMBER_WORDS
from asr_textprep.pronounce.colloquial import dialect_forms
from asr_textprep.pronounce.endings import SON, SON_ALONE, End, WordForms, with_endings
from asr_textprep.pronounce.phones import (
    ALL_LONG,
    ALL_SHORT,
    ELIDED,
    LONG,
    ONSET,
    SHORT,
    STEM_START,
    STRESS,
)
from asr_textprep.pronounce.spelling import to_phones
from asr_textprep.script.compounds import second_word_at
from asr_textprep.script.dialect import MSA, Dialect
from asr_textprep.script.letters import strip_marks
from asr_textprep.script.words import CLUSTER

BETWEEN_WORDS = "_"
# After this sign the next word starts afresh.
BREAK = "|"

_SILENT_ONSET = re.compile(f"{BETWEEN_WORDS}{ONSET}.(?<![{BREAK}\n]...)")
_AFTER_VOWEL = re.compile(
    f"([{ALL_SHORT}{ALL_LONG}][{STRESS}{STEM_START}]*{BETWEEN_WORDS}[^{BETWEEN_WORDS}]?)"
    f".{re.escape(ELIDED)}{STRESS}?"
)
# The l in the name of God is plain after i: bi-llah.
_PLAIN_L = re.compile(f"[ie][{STRESS}{STEM_START}{BETWEEN_WORDS}]*LL")
# Bnu leans on a vowel before it. With none there it is bin, and binu before a connecting alef.
_UNSUPPORTED_SON = re.compile(
    f"{SON}(?<![^{BETWEEN_WORDS}]..)(?<![{SHORT}{LONG}]...)"
    f"(?:[{SHORT}](?={BETWEEN_WORDS}(?!{ONSET}))|(?=[{SHORT}]{BETWEEN_WORDS}))"
)
# "Two" with no ending, as in a code, starts afresh: wahid ithnan, and not wahidi thnan.
_COUNTED_OFF = {dual(NUMBER_WORDS.digits[2].masculine, case, State.PAUSAL) for case in Case}


def unchanging(phones: str, kind: End) -> WordForms:
    """Something with one form, after which the next word starts afresh."""
    return WordForms.always(phones + BREAK, kind)


def connected(text: str) -> str:
    """Words' forms with `BETWEEN_WORDS` between them, as they sound together."""
    text = _SILENT_ONSET.sub(BETWEEN_WORDS, text) if ONSET in text else text
    if ELIDED in text:
        text = _AFTER_VOWEL.sub(r"\1", text).replace(ELIDED, "")
    return _PLAIN_L.sub(lambda match: match[0].lower(), text) if "LL" in text else text


def run_together(words: Sequence[WordForms]) -> str:
    """Each word but the last, in the form that the next one calls for."""
    kinds = map(attrgetter("kind"), words[1:])
    text = BETWEEN_WORDS.join(map(getitem, words, kinds))  # type: ignore[arg-type]
    return connected(_UNSUPPORTED_SON.sub(SON_ALONE, text))


def _compound(first: WordForms, second: WordForms) -> WordForms:
    start = first.form(second.kind) + BETWEEN_WORDS
    forms = (connected(start + second.form(end)).replace(BETWEEN_WORDS, STEM_START) for end in End)
    return WordForms._make([*forms, first.kind])


def word_forms(words: Iterable[str], dialect: Dialect = MSA) -> dict[str, WordForms]:
    """The forms of each `Reading.spoken`. Two words that were typed as one are said as two."""
    endings = dict(dialect.endings)

    def pronounced(words: Sequence[str]) -> list[WordForms]:
        return [with_endings(phones, endings) for phones in to_phones(words, dialect)]

    forms: dict[str, WordForms] = {}
    every, words = list(words), []
    for word in every:
        if SEPARATOR in word and (transcription := Transcription.parse(word)):
            forms[word] = dialect_forms(transcription, dialect)
        else:
            words.append(word)
    forms.update(zip(words, pronounced(words), strict=True))
    for word, at in zip(
        words, map(second_word_at, strip_marks("\n".join(words)).split("\n")), strict=False
    ):
        if at:
            clusters = CLUSTER.findall(word)
            forms[word] = _compound(*pronounced(["".join(clusters[:at]), "".join(clusters[at:])]))
    for word in _COUNTED_OFF & forms.keys():
        forms[word] = WordForms.always(forms[word].full.replace(ONSET, "C"))
    return forms
