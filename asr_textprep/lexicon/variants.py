"""From uses to weighted pronunciations, in each kind of unit."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from asr_textprep.diacritize.endings import without_ending
from asr_textprep.lexicon.uses import Start, Use, Uses
from asr_textprep.pronounce.endings import End, Said
from asr_textprep.pronounce.joins import BETWEEN_WORDS, connected, say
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

_Variant = tuple[str, float, bool]


@dataclass
class Tally:
    """The weight of each (headword, pronunciation), and of those that have no ending."""

    weights: Counter[tuple[str, str]] = field(default_factory=Counter)
    without_ending: Counter[tuple[str, str]] = field(default_factory=Counter)

    def update(self, other: "Tally") -> None:
        self.weights.update(other.weights)
        self.without_ending.update(other.without_ending)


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


def _clitic(word: Word) -> Said:
    """A proclitic has no ending, and is no letter's name."""
    phones = to_buckwalter(str(word).replace(SUKUN, "").replace(SHADDA, ""), "safe")
    return Said.always(f"{ONSET}a{phones[1:].lstrip(SHORT)}" if word.letters == ARTICLE else phones)


def _phoneme_variants(use: Use, said: Said) -> Iterator[_Variant]:
    for end, share in _ENDS[use.end].items():
        form = said.form(end)
        for start, start_share in (
            _STARTS[use.start].items() if form[0] == ONSET else [(Start.PAUSE, 1.0)]
        ):
            phones = (
                connected(form)
                if start == Start.PAUSE
                else connected(_SOUND_BEFORE[start] + form)[2:]
            )
            yield spelled_phones(phones), share * start_share, end in _WITHOUT_ENDING


def _vowelized_variants(use: Use) -> Iterator[_Variant]:
    word = Word(use.headword.removesuffix(MARKER), use.said.marks)
    for end, share in _ENDS[use.end].items():
        is_off = end in _WITHOUT_ENDING
        clipped = without_ending(word, "none") if is_off and word.letters == use.headword else word
        yield spelled_letters(clipped), share, is_off


def tally(uses: Uses, units: Units) -> Tally:
    """Graphemes need no uses, so they have no tally."""
    counted = Tally()
    texts = [str(use.said) for use in uses] if units == "phoneme" else []
    said = say(set(texts))
    for i, (use, count) in enumerate(uses.items() if units != "grapheme" else ()):
        if units == "vowelized":
            variants = _vowelized_variants(use)
        else:
            variants = _phoneme_variants(
                use, _clitic(use.said) if use.headword[-1] == MARKER else said[texts[i]]
            )
        for pronunciation, share, is_off in variants:
            counted.weights[use.headword, pronunciation] += count * share  # type: ignore[assignment]
            if is_off:
                counted.without_ending[use.headword, pronunciation] += count * share  # type: ignore[assignment]
    return counted
