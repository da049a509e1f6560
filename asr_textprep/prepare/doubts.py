"""The words most worth checking, and whether the text is of a kind that the models can read."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from asr_textprep.corpus.formats.record import Record
from asr_textprep.decompose.transcripts import Utterance
from asr_textprep.diacritize.convention import VOWEL_LETTERS
from asr_textprep.diacritize.endings import without_ending
from asr_textprep.diacritize.readings import Ranked, merged
from asr_textprep.lexicon.uses import Uses
from asr_textprep.pronounce.foreign import foreign_phones
from asr_textprep.pronounce.joins import connected, say
from asr_textprep.pronounce.voice import Voice
from asr_textprep.script.clitics import PRONOUNS
from asr_textprep.script.letters import HEH, KAF, LETTERS, SHADDA
from asr_textprep.script.tables import read_table
from asr_textprep.script.words import Word, parse_word

_LISTED, _ALTERNATIVES, _CONTEXT = 100, 4, 5
_SURE = 0.9
# A word with less doubt than this, on average, is one that its context decides: min or man.
_LEAST_DOUBT = 0.3
_PRONOUN = re.compile(f"(?<=...)(?:{HEH}|{KAF}|{'|'.join(sorted(PRONOUNS))})$")

_DIALECT_WORDS = {
    word for _, words in read_table(__file__, "dialect_words") for word in words.split()
}
# Shares of the running words. docs/figures.md has them for several corpora.
_MOST_DIALECT, _MOST_DOUBT = 0.01, 0.13
_FEWEST_WORDS = 200
_IPA = Voice("ipa")

# For each word in some lines: its doubt in all, and the line and neighbours of its first.
_Places = dict[str, tuple[float, int, str, str]]


class Found(NamedTuple):
    places: _Places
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


def _stem(word: Word) -> Word:
    """Without the marks that its place in a sentence decides: kitab(u), kitab(uhu)."""
    pronoun = _PRONOUN.search(word.letters)
    if not pronoun and word.letters[-1] in VOWEL_LETTERS:
        return word
    if not pronoun:
        return without_ending(word, "none")
    at = pronoun.start() - 1
    return Word(
        word.letters, (*word.marks[:at], *(SHADDA * (SHADDA in m) for m in word.marks[at:]))
    )


def _doubt(ranked: Ranked) -> float:
    if next(iter(ranked.values())) >= _SURE:
        return 0
    return max(0, 1 - max(merged(lambda reading: _stem(reading.said), ranked).values()))


def find_doubts(utterances: Sequence[Utterance], is_guessed: Callable[[str], bool]) -> Found:
    found: _Places = {}
    for index, (words, _, _, readings) in enumerate(utterances):
        for i, (word, ranked) in enumerate(zip(words, readings, strict=True)):
            if doubt := _doubt(ranked) if ranked else is_guessed(word):
                before, after = words[max(0, i - _CONTEXT) : i], words[i + 1 : i + 1 + _CONTEXT]
                known = found.get(word) or (0, index, " ".join(before), " ".join(after))
                found[word] = (known[0] + doubt, *known[1:])
    best = Counter(next(iter(r)) for line in utterances for r in line.readings if r)
    written = Counter[str]()
    for reading, count in best.items():
        written[str(reading.said)] += count
    return Found(found, written)


def _alternatives(uses: Uses, written: Counter[str]) -> list[Alternative]:
    """The stem that was written most often comes first, so that listing it changes the least."""
    stems: dict[str, Counter[str]] = {}
    for use, count in uses.items():
        stems.setdefault(str(_stem(parse_word(use[:-1]))), Counter()).update({use[:-1]: count})
    ranked = sorted(stems, key=lambda s: (-sum(written[w] for w in stems[s]), -stems[s].total()))[
        :_ALTERNATIVES
    ]
    fullest = [stems[stem].most_common(1)[0][0] for stem in ranked]
    said, total = say(fullest), sum(uses.values())
    sounds = _IPA.spell("".join(connected(said[word].pausal) + "\n" for word in fullest))
    return [
        Alternative(stem, ipa.replace(" ", ""), stems[stem].total() / total)
        for stem, ipa in zip(ranked, sounds, strict=True)
    ]


class Doubts:
    def __init__(self) -> None:
        self._found: _Places = {}
        self._written = Counter[str]()

    def add(self, found: Found, records: Sequence[Record]) -> None:
        places, written = found
        self._written.update(written)
        for word, (doubt, index, before, after) in places.items():
            known = self._found.get(word) or (0, records[index].line, before, after)
            self._found[word] = (known[0] + doubt, *known[1:])

    def words(
        self,
        counts: Counter[str],
        uses: Mapping[str, Uses],
        guess: Callable[[str], tuple[str, ...]],
    ) -> list[DoubtfulWord]:
        """Those with the most expected errors. `guess` spells a foreign word in Arabic."""

        def alternatives(word: str) -> list[Alternative]:
            if word[0] in LETTERS:
                return _alternatives(uses[word], self._written)
            (ipa,) = _IPA.spell(foreign_phones(guess(word)) + "\n")
            return [Alternative(" ".join(guess(word)), ipa.replace(" ", ""), 1)]

        unsure = [w for w, found in self._found.items() if found[0] >= _LEAST_DOUBT * counts[w]]
        return [
            DoubtfulWord(word, counts[word], *self._found[word], alternatives(word))
            for word in sorted(unsure, key=lambda word: -self._found[word][0])[:_LISTED]
        ]

    def notices(self, name: str, counts: Counter[str]) -> list[str]:
        total = sum(count for word, count in counts.items() if word[0] in LETTERS)
        dialect = sum(counts[word] for word in _DIALECT_WORDS)
        doubt = sum(found[0] for word, found in self._found.items() if word[0] in LETTERS)
        if dialect >= max(3, _MOST_DIALECT * total):
            cause = f"looks dialectal: {dialect / total:.1%} of its words occur only in dialects"
        elif total >= _FEWEST_WORDS and doubt > _MOST_DOUBT * total:
            cause = (
                "looks unlike the training text: the vowels of about "
                f"{doubt / total:.0%} of its words are in doubt"
            )
        else:
            return []
        return [
            f"{name} {cause}. The models know Standard Arabic, so many vowels, phones and "
            "corrected spellings will be wrong. Use the grapheme lexicons, fix frequent words with "
            "--words, or run 'train diacritizer --fine-tune' on vowelized text of this kind."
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
