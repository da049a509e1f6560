"""From uses to weighted pronunciations, in each kind of unit."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from asr_textprep.diacritize.endings import without_ending
from asr_textprep.lexicon.uses import CONTEXTS, Start, Uses
from asr_textprep.pronounce.endings import End, Said
from asr_textprep.pronounce.joins import BETWEEN_WORDS, connected
from asr_textprep.pronounce.phones import GRAPHEMES, NAMES, ONSET, PHONES, SHORT, STEM_START
from asr_textprep.script.buckwalter import to_buckwalter
from asr_textprep.script.letters import (
    ARTICLE,
    DAMMA,
    DAMMATAN,
    FATHA,
    FATHATAN,
    KASRA,
    KASRATAN,
    MARKS,
    NOON,
    SHADDA,
    SUKUN,
)
from asr_textprep.script.markers import MARKER
from asr_textprep.script.words import Word

Units = Literal["phoneme", "grapheme", "vowelized"]
_LETTER_UNITS = sorted(set(GRAPHEMES.values()))
INVENTORIES: dict[Units, list[str]] = {
    "phoneme": sorted(PHONES),
    "grapheme": _LETTER_UNITS,
    "vowelized": sorted([*_LETTER_UNITS, *SHORT]),
}

# Text does not show where a speaker pauses or leaves an ending off, so each use is shared out
# between the form that its context calls for and the others.
_ENDS: dict[End | None, dict[End, float]] = {
    End.PAUSE: {End.PAUSE: 0.9, End.WORD: 0.1},
    End.WORD: {End.WORD: 0.7, End.CLIPPED: 0.2, End.PAUSE: 0.1},
    End.ARTICLE: {End.ARTICLE: 0.7, End.CLIPPED: 0.2, End.PAUSE: 0.1},
    End.CONNECTING_ALEF: {End.CONNECTING_ALEF: 0.7, End.CLIPPED: 0.2, End.PAUSE: 0.1},
    None: {End.PAUSE: 0.5, End.WORD: 0.4, End.ARTICLE: 0.1},
}
_STARTS = {
    Start.PAUSE: {Start.PAUSE: 0.8, Start.WORD: 0.2},
    Start.WORD: {Start.WORD: 0.8, Start.PAUSE: 0.2},
    Start.VOWEL_I: {Start.VOWEL_I: 0.8, Start.PAUSE: 0.2},
}
_WITHOUT_ENDING = (End.PAUSE, End.CLIPPED)
_SOUND_BEFORE = {Start.WORD: f"a{BETWEEN_WORDS}", Start.VOWEL_I: f"i{BETWEEN_WORDS}"}
_PLAIN = str.maketrans({ONSET: "C", STEM_START: ""})
_PHONE_NAMES = {ord(symbol): f"{name} " for symbol, name in NAMES["ascii"].items()}
_VOWELS = {FATHA: "a", KASRA: "i", DAMMA: "u"}
_TANWEEN = {FATHATAN: FATHA, KASRATAN: KASRA, DAMMATAN: DAMMA}
_UNIT_NAMES = {ord(sign): f"{name} " for sign, name in (GRAPHEMES | _VOWELS).items()}

_LETTER_S_MARKS = re.compile(f".([{MARKS}]*)")

_Variant = tuple[str, float, bool]


class Tally(NamedTuple):
    """The weight of each pronunciation of a word, and of those between two pauses.

    Phones are still symbols, for `spelled_phones`.
    """

    weights: dict[str, float]
    on_its_own: dict[str, float]


def spelled_phones(symbols: str) -> str:
    return symbols.translate(_PLAIN).translate(_PHONE_NAMES)[:-1]


def spelled_letters(word: Word | str) -> str:
    """A unit for each letter and short vowel. Shadda doubles its letter, and tanween adds n."""
    if isinstance(word, Word):
        word = "".join(
            letter * (1 + (SHADDA in mark))
            + (_TANWEEN[mark[-1]] + NOON if mark[-1:] in _TANWEEN else mark.strip(SHADDA + SUKUN))
            for letter, mark in zip(*word, strict=True)
        )
    return word.translate(_UNIT_NAMES)[:-1]


def _clitic(said: str) -> Said:
    """A proclitic has no ending, and is no letter's name."""
    phones = to_buckwalter(said.replace(SUKUN, "").replace(SHADDA, ""), "safe")
    return Said.always(f"{ONSET}a{phones[1:].lstrip(SHORT)}" if said[0] == ARTICLE[0] else phones)


def _phoneme_variants(said: Said, before: Start, after: End | None) -> Iterator[_Variant]:
    for end, share in _ENDS[after].items():
        form, is_last = said.form(end), end == End.PAUSE
        if form[0] != ONSET:
            yield connected(form), share, is_last
            continue
        for start, start_share in _STARTS[before].items():
            sound = _SOUND_BEFORE.get(start, "")
            yield connected(sound + form)[len(sound) :], share * start_share, is_last and not sound


def _vowelized_variants(headword: str, said: str, after: End | None) -> Iterator[_Variant]:
    word = Word(headword.removesuffix(MARKER), tuple(_LETTER_S_MARKS.findall(said)))
    for end, share in _ENDS[after].items():
        is_off = end in _WITHOUT_ENDING
        clipped = without_ending(word, "none") if is_off and word.letters == headword else word
        yield spelled_letters(clipped), share, is_off


def tally(headword: str, uses: Uses, units: Units, spoken: Mapping[str, Said]) -> Tally:
    """For phonemes, `spoken` has the result of `say` for the forms in `uses`."""
    weights: dict[str, float] = {}
    on_its_own: dict[str, float] = {}
    for use, count in uses.items():
        said, (before, after) = use[:-1], CONTEXTS[use[-1]]
        if units == "vowelized":
            variants = _vowelized_variants(headword, said, after)
        else:
            forms = _clitic(said) if headword[-1] == MARKER else spoken[said]
            variants = _phoneme_variants(forms, before, after)
        for variant, share, is_alone in variants:
            variant = variant.replace(ONSET, "C").replace(STEM_START, "")
            weights[variant] = weights.get(variant, 0) + count * share
            if is_alone:
                on_its_own[variant] = on_its_own.get(variant, 0) + count * share
    return Tally(weights, on_its_own)
