"""From the counts of readings to weighted pronunciations, in each kind of unit."""

from collections.abc import Sequence
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr_textprep.decompose.forms import Ids
from asr_textprep.diacritize.endings import without_ending
from asr_textprep.diacritize.transcription import SEPARATOR, Transcription, marked
from asr_textprep.lexicon.counts import CONTEXTS, ENDS, Counts, Start
from asr_textprep.ngram.text import Numbering
from asr_textprep.pronounce.endings import End, WordForms
from asr_textprep.pronounce.joins import BETWEEN_WORDS, connected, word_forms
from asr_textprep.pronounce.phones import (
    DIALECT_PHONES,
    ELIDED,
    ONSET,
    PHONES,
    SHORT,
    STEM_START,
    STRESS,
    SYMBOLS,
)
from asr_textprep.pronounce.spelling import in_dialect
from asr_textprep.script.buckwalter import to_buckwalter
from asr_textprep.script.dialect import DIALECTS, MSA, Dialect
from asr_textprep.script.letter_names import GRAPHEMES
from asr_textprep.script.letters import (
    ARTICLE,
    DAMMA,
    DAMMATAN,
    FATHA,
    FATHATAN,
    KASRA,
    KASRATAN,
    NOON,
    SHADDA,
    SUKUN,
)
from asr_textprep.script.markers import MARKER
from asr_textprep.script.words import Word, split_marks

Units = Literal["phoneme", "grapheme", "vowelized"]

_WITHOUT_ENDING = (End.PAUSE, End.CLIPPED)
# By `Start`, a sound that stands for the word before.
_SOUND_BEFORE = ("", f"a{BETWEEN_WORDS}", f"i{BETWEEN_WORDS}")
_VOWELS = {FATHA: "a", KASRA: "i", DAMMA: "u"}
_NEAREST = {
    ord(SYMBOLS[phone]): "".join(map(SYMBOLS.__getitem__, nearest.split()))
    for phone, nearest in DIALECT_PHONES.items()
}
_TANWEEN = {FATHATAN: FATHA, KASRATAN: KASRA, DAMMATAN: DAMMA}
_UNIT_NAMES = {ord(sign): f"{name} " for sign, name in (GRAPHEMES | _VOWELS).items()}


class Variants(NamedTuple):
    """Rows of a headword's id, one of `texts`, its expected count, and that between two pauses."""

    texts: list[str]
    """For phonemes these are still symbols, for a `Voice` to spell."""
    owners: Ids
    ids: Ids
    weights: NDArray[np.float64]
    in_isolation: NDArray[np.float64]


def inventory(units: Units, dialect: Dialect = MSA, *, is_standard: bool = True) -> list[str]:
    """Every unit that a lexicon can have, besides silence and noise. All dialects share theirs."""
    if units == "phoneme":
        standard = {dict(dialect.phones).get(phone, phone) for phone in PHONES}
        return sorted(standard.union(() if is_standard else DIALECT_PHONES))
    return sorted({*GRAPHEMES.values(), *(SHORT if units == "vowelized" else ())})


def letter_units(word: Word | str) -> str:
    """A unit for each letter and short vowel. Shadda doubles its letter, and tanween adds n."""
    if isinstance(word, Word):
        word = "".join(
            letter * (1 + (SHADDA in mark))
            + (_TANWEEN[mark[-1]] + NOON if mark[-1:] in _TANWEEN else mark.strip(SHADDA + SUKUN))
            for letter, mark in zip(*word, strict=True)
        )
    return word.translate(_UNIT_NAMES)[:-1]


def _shares(dialect: Dialect) -> NDArray[np.float64]:
    """How a written context is shared among the spoken ones, as [context, start, end]."""
    ends, starts = [*End.__members__, "UNKNOWN"], list(Start.__members__)
    tables = {"start": np.zeros((len(Start),) * 2), "end": np.zeros((ENDS, len(End)))}
    for side, written, spoken, share in dialect.joins:
        names = starts if side == "start" else ends
        tables[side][names.index(written.upper()), names.index(spoken.upper())] = share
    shares = np.kron(tables["start"], tables["end"])
    return shares.astype(np.float64).reshape(CONTEXTS, len(Start), len(End))


def _proclitic(spoken: str) -> WordForms:
    """A proclitic has no ending, and is no letter's name."""
    phones = to_buckwalter(spoken.replace(SUKUN, "").replace(SHADDA, ""), "safe")
    is_article = spoken[0] == ARTICLE[0]
    return WordForms.always(f"{ONSET}a{phones[1:].lstrip(SHORT)}" if is_article else phones)


def _vowelized(headword: str, spoken: str) -> list[str]:
    """The units of a headword with the marks of `spoken`, for each `End`."""
    word = Word(headword.removesuffix(MARKER), split_marks(marked(spoken)).marks)
    full = letter_units(word)
    if SEPARATOR in spoken:  # a dialect has no endings
        return [full] * len(End)
    clipped = letter_units(without_ending(word, "none")) if word.letters == headword else full
    return [clipped if end in _WITHOUT_ENDING else full for end in End]


def _after(starts: Ids, forms: Sequence[str], standard: Dialect | None) -> list[str]:
    """The symbols of each form as it sounds after its `Start`, perhaps in `standard` phones."""
    text = connected(
        "\n".join(["", *map(str.__add__, map(_SOUND_BEFORE.__getitem__, starts.tolist()), forms)])
    )
    for sign in (*_SOUND_BEFORE[1:], STEM_START, STRESS):
        text = text.replace(sign, "")
    text = text.replace(ONSET, "C")
    if standard:
        text = in_dialect(text.translate(_NEAREST), standard)
    return text.split("\n")[1:]


def weigh_variants(
    headwords: Sequence[str],
    counts: Counts,
    units: Units,
    dialect: Dialect,
    is_standard: bool = True,
) -> Variants:
    """The variants that the `summed` counts of `headwords` give, in order of headword.

    If the lexicon `is_standard`, readings in a dialect get the nearest phones of `dialect`.
    """
    firsts, _ = counts.pairs()
    owners = counts.owners[firsts]
    rows: list[Sequence[str]]
    if units == "phoneme":
        # A word and a stem with the same reading share a row, but a proclitic has its own.
        is_clitic = np.array([word[-1] == MARKER for word in headwords], bool)[owners]
        keys, row_ids = np.unique(
            is_clitic * len(counts.spoken) + counts.readings[firsts], return_inverse=True
        )
        spoken = [counts.spoken[i] for i in (keys % len(counts.spoken)).tolist()]
        words = keys.searchsorted(len(counts.spoken))
        known = word_forms(spoken[:words] + [s for s in spoken[words:] if SEPARATOR in s], dialect)
        found = [known[own] for own in spoken[:words]] + [
            WordForms.always(known[own].pausal) if SEPARATOR in own else _proclitic(own)
            for own in spoken[words:]
        ]
        rows = [own[:-1] for own in found]
    else:
        own = zip(owners.tolist(), counts.readings[firsts].tolist(), strict=True)
        rows = [_vowelized(headwords[owner], counts.spoken[reading]) for owner, reading in own]
        row_ids = np.arange(len(rows))
    numbering = Numbering[str]()
    forms = np.fromiter(map(numbering.__getitem__, chain.from_iterable(rows)), np.int64)
    texts = list(numbering)

    # [pair, start, end]. Only a weak first vowel sounds different after a word than after a pause.
    names = [own.dialect if own else MSA.name for own in map(Transcription.parse, counts.spoken)]
    tables = np.array(list(map(list(DIALECTS).index, names)), np.int64)[counts.readings]
    shares = np.stack(list(map(_shares, DIALECTS.values())))[tables, counts.contexts]
    weights = np.add.reduceat(counts.weights[:, None, None] * shares, firsts)
    is_fixed = np.array([row[0][0] != ONSET and ELIDED not in row[0] for row in rows], bool)[
        row_ids
    ]
    weights[is_fixed, Start.PAUSE] = weights[is_fixed].sum(1)
    weights[is_fixed, Start.WORD :] = 0
    pairs, starts, ends = np.nonzero(weights)
    weights, ids = weights[pairs, starts, ends], forms[row_ids[pairs] * len(End) + ends]
    is_isolated = np.isin(ends, _WITHOUT_ENDING)
    if units == "phoneme":
        is_isolated = (ends == End.PAUSE) & (starts == Start.PAUSE)
        keys, ids = np.unique(ids * len(Start) + starts, return_inverse=True)
        said = [texts[i] for i in (keys // len(Start)).tolist()]
        sounds = _after(keys % len(Start), said, dialect if is_standard else None)
        numbering = Numbering[str]()
        ids = np.fromiter(map(numbering.__getitem__, sounds), np.int64)[ids]
        texts = list(numbering)
    keys, at = np.unique(owners[pairs] * len(texts) + ids, return_inverse=True)
    sums = (np.bincount(at, own).astype(np.float64) for own in (weights, weights * is_isolated))
    return Variants(texts, *np.divmod(keys, max(1, len(texts))), *sums)
