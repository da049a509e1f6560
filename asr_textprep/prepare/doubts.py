"""The words most worth checking, and whether the text is of a kind that the models can read."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr_textprep.corpus.formats.record import Record
from asr_textprep.decompose.forms import FormCounts, Forms, Ids
from asr_textprep.diacritize.convention import VOWEL_LETTERS
from asr_textprep.diacritize.endings import without_ending
from asr_textprep.diacritize.transcription import SEPARATOR, marked
from asr_textprep.lexicon.counts import Counts
from asr_textprep.pronounce.foreign import foreign_phones
from asr_textprep.pronounce.joins import connected
from asr_textprep.pronounce.pronouncer import Pronouncer
from asr_textprep.pronounce.voice import Voice
from asr_textprep.script.clitics import pronoun_suffix
from asr_textprep.script.letters import FATHA, KASRA, LETTERS, MARKS, SHADDA, TEH_MARBUTA, WAW
from asr_textprep.script.tables import Interned
from asr_textprep.script.words import parse_word, split_marks
from asr_textprep.utterance import NBest, Token, best_spoken

_LISTED, _ALTERNATIVES, _CONTEXT = 100, 4, 5
_SURE = 0.9
# The share of the readings too unlikely to be listed that differ from the best only in the ending.
_UNLISTED_ENDINGS = 0.25
# A word with less doubt than this, on average, is one that its context decides: min or man.
_LEAST_DOUBT = 0.3
# A stem of three letters or more, and a pronoun.
_PRONOUN = re.compile(
    f"((?:.[{MARKS}]*+){{2,}}?.)[{MARKS}]*+{pronoun_suffix(mark=f'[{MARKS}]*+')}$"
)
_CONSTRUCT = re.compile(f"[{FATHA}{KASRA}]?{TEH_MARBUTA}[{MARKS}]*$")
_VOWELS = MARKS.replace(SHADDA, "")
_NO_VOWELS = dict.fromkeys(map(ord, _VOWELS))

# A share of the running words. docs/figures.md has it for several corpora.
_MOST_DOUBT = 0.13
_FEWEST_WORDS = 200
_IPA = Voice("ipa")


class Uncertainty(NamedTuple):
    """How sure the diacritizer was of some lines."""

    doubts: NDArray[np.float64]
    """For each running word, the probability that it is wrong other than in its ending."""
    written: dict[str, int]
    """How often each vowelized form was a word's best reading."""


class Alternative(NamedTuple):
    vowelized: str
    ipa: str
    probability: float


class DoubtfulWord(NamedTuple):
    word: str
    occurrences: int
    doubt: float
    """How many of them are expected to be wrong, other than in their ending."""
    line: int
    before: str
    after: str
    alternatives: list[Alternative]


def _without_inflection(spoken: str) -> str:
    """A word without the marks that its place in a sentence decides: kitab(u), kitab(uhu)."""
    if SEPARATOR in spoken:  # a dialect has none but the t of teh marbuta
        return _CONSTRUCT.sub(TEH_MARBUTA, marked(spoken))
    if pronoun := _PRONOUN.match(spoken):
        return pronoun[1] + spoken[pronoun.end(1) :].translate(_NO_VOWELS)
    word = split_marks(spoken)
    return spoken if word.letters[-1] in VOWEL_LETTERS else str(without_ending(word, "none"))


_STEMS = Interned(_without_inflection)
# Whether a word's inflection is just the vowel on its last letter, as it is for most.
_IS_SIMPLE = Interned[str, bool](lambda bare: not (_PRONOUN.match(bare) or bare[-1] == WAW))


def doubt(readings: NBest) -> float:
    """The probability that a word is wrong other than in its ending."""
    if next(iter(readings.values())) >= _SURE:
        return 0
    stems: dict[str, float] = {}
    for (_, _, letters, _, spoken, phones), probability in readings.items():
        stem = spoken.rstrip(_VOWELS) if _IS_SIMPLE[letters] and not phones else _STEMS[spoken]
        stems[stem] = stems.get(stem, 0) + probability
    return max(0, 1 - max(stems.values()) - _UNLISTED_ENDINGS * (1 - sum(stems.values())))


def uncertainty(
    tokens: Sequence[Token], readings: Sequence[NBest], pronouncer: Pronouncer
) -> Uncertainty:
    """For running words with their readings. A guess at a foreign word counts as wrong."""
    doubts = [
        doubt(own) if own else all(pronouncer.foreign(token.text))
        for token, own in zip(tokens, readings, strict=True)
    ]
    written = Counter(best_spoken(readings))
    return Uncertainty(np.array(doubts, np.float64), dict(written))


class _Place(NamedTuple):
    """A line's number, and the form ids of the words before and after a word in it."""

    line: int
    before: list[int]
    after: list[int]


class Doubts:
    """Sums the doubt of each word in a corpus, and remembers where it was first doubtful."""

    def __init__(self, forms: Forms, pronouncer: Pronouncer) -> None:
        self._forms, self._pronouncer = forms, pronouncer
        self._sums, self._written = FormCounts(np.float64), Counter[str]()
        self._places: dict[str, _Place] = {}

    def add(
        self, found: Uncertainty, ids: Ids, lengths: list[int], records: Sequence[Record]
    ) -> None:
        """`ids` are the forms of the running words, in lines of these `lengths`."""
        self._written.update(found.written)
        is_new = (found.doubts > 0) & (self._sums.up_to(len(self._forms.words))[ids] == 0)
        self._sums.add(ids, found.doubts)
        bounds, forms = list(accumulate(lengths, initial=0)), ids.tolist()
        for at in np.flatnonzero(is_new).tolist():
            line = bisect_right(bounds, at) - 1
            before = forms[max(bounds[line], at - _CONTEXT) : at]
            after = forms[at + 1 : min(bounds[line + 1], at + 1 + _CONTEXT)]
            place = _Place(records[line].line, before, after)
            self._places.setdefault(self._forms.words[forms[at]], place)

    def _by_word(self) -> dict[str, float]:
        sums = dict.fromkeys(self._places, 0.0)
        words = self._forms.words
        for word, own in zip(words, self._sums.up_to(len(words)).tolist(), strict=True):
            if own:
                sums[word] += own
        return sums

    def _alternatives(self, word: str, readings: Counter[str]) -> list[Alternative]:
        """The stem that was written most often comes first, so listing it changes the least."""
        if not readings:
            guess, _ = self._pronouncer.foreign(word)
            (ipa,) = _IPA.spell(foreign_phones(guess, self._pronouncer.accent) + "\n")
            return [Alternative(" ".join(guess), ipa.replace(" ", ""), 1)]
        stems: dict[str, Counter[str]] = {}
        for spoken, count in readings.items():
            stems.setdefault(_STEMS[spoken], Counter())[spoken] = count
        ranked = sorted(
            stems, key=lambda s: (-sum(self._written[w] for w in stems[s]), -stems[s].total())
        )[:_ALTERNATIVES]
        fullest = [stems[stem].most_common(1)[0][0] for stem in ranked]
        forms = self._pronouncer.forms(fullest)
        sounds = _IPA.spell("".join(connected(forms[own].pausal) + "\n" for own in fullest))
        return [
            Alternative(stem, ipa.replace(" ", ""), stems[stem].total() / readings.total())
            for stem, ipa in zip(ranked, sounds, strict=True)
        ]

    def words(self, occurrences: Counter[str], counts: Counts) -> list[DoubtfulWord]:
        """The words with the most expected errors, from the `counts` of the corpus's forms."""
        doubts, words = self._by_word(), self._forms.words
        unsure = [word for word, own in doubts.items() if own >= _LEAST_DOUBT * occurrences[word]]
        unsure.sort(key=doubts.__getitem__, reverse=True)
        readings = {word: Counter[str]() for word in unsure[:_LISTED]}
        own = counts.part(np.array([word in readings for word in words])[counts.owners])
        for form, reading, weight in zip(
            own.owners, own.readings, own.weights.tolist(), strict=True
        ):
            readings[words[form]][own.spoken[reading]] += weight
        return [
            DoubtfulWord(
                word,
                occurrences[word],
                doubts[word],
                line,
                " ".join(map(words.__getitem__, before)),
                " ".join(map(words.__getitem__, after)),
                self._alternatives(word, readings[word]),
            )
            for word in readings
            for line, before, after in [self._places[word]]
        ]

    def notices(self, name: str, counts: Counter[str]) -> list[str]:
        """A warning if the corpus is unlike the training text."""
        total = sum(count for word, count in counts.items() if word[0] in LETTERS)
        unsure = sum(own for word, own in self._by_word().items() if word[0] in LETTERS)
        if total < _FEWEST_WORDS or unsure <= _MOST_DOUBT * total:
            return []
        return [
            f"{name} looks unlike the training text: the vowels of about {unsure / total:.0%} of "
            "its words are in doubt, so many phones will be wrong. Check --dialect, use the "
            "grapheme lexicons, fix frequent words with --words, or fine-tune a model on text of "
            "this kind."
        ]


def as_word_list(words: Sequence[DoubtfulWord]) -> list[str]:
    """The lines of a file for ``--words``."""
    rows = [
        f"{word.word}\t{best.vowelized}\t{best.ipa}; {word.occurrences}×, line {word.line}"
        + "".join(f"; or {other.vowelized} {other.ipa}" for other in others)
        for word in words
        for best, *others in [word.alternatives]
        if any(any(parse_word(part).marks) for part in best.vowelized.split())
    ]
    return [
        "# Copy this file out of its folder, correct the second column, and give it to --words.",
        "# A line fixes its word everywhere, so delete any word that has several right readings.",
        *rows,
    ]
