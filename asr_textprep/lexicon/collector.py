"""Gathers what a corpus shows of its words, and reads the remaining ones on their own."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from asr_textprep.corpus.notes import Note
from asr_textprep.corpus.parallel import parallel_map
from asr_textprep.decompose.schemes import Scheme, decomposed
from asr_textprep.decompose.transcripts import N_BEST, Utterance
from asr_textprep.decompose.vocabulary import Parse
from asr_textprep.diacritize.reader import Reader
from asr_textprep.lexicon.entries import Entry, Limits, entries
from asr_textprep.lexicon.uses import (
    Occurrences,
    Start,
    Use,
    Uses,
    add_alone,
    as_morphemes,
    count_uses,
    count_words,
)
from asr_textprep.lexicon.variants import Tally, Units, tally
from asr_textprep.normalize.cleaner import cleaner
from asr_textprep.pronounce.endings import End
from asr_textprep.pronounce.foreign import foreign_spelling
from asr_textprep.script.clitics import CLITIC_MARKS
from asr_textprep.script.letters import ARTICLE, LETTERS, SUKUN
from asr_textprep.script.markers import MARKER
from asr_textprep.script.words import Word

_WORDS_AT_ONCE = 4000


class Variety(NamedTuple):
    """A lexicon of words, or with a scheme, of morphemes."""

    units: Units
    scheme: Scheme | None = None


Tallies = dict[Variety, Tally]
_Unread = tuple[str, Parse | None]


def _tallies(uses: Uses, varieties: Iterable[Variety]) -> Tallies:
    spoken = (variety for variety in varieties if variety.units != "grapheme")
    return {k: tally(as_morphemes(uses, k.scheme) if k.scheme else uses, k.units) for k in spoken}


class Counted(NamedTuple):
    words: Occurrences
    tallies: Tallies


class Settings(NamedTuple):
    """What a worker needs in order to count."""

    varieties: tuple[Variety, ...]
    reader: Reader
    tags: tuple[str, ...]

    def counted(self, utterances: list[Utterance], notes: list[Note]) -> Counted:
        words, tags = count_words(utterances), cleaner(self.tags).tags
        foreign = {word for word, _ in words if word[0] not in LETTERS}
        for index, line in enumerate(utterances):
            for word in filter(foreign.__contains__, line.words):
                if event := foreign_spelling(word, tags, self.reader.words)[1]:
                    notes.append(Note(index, event, word))
        has_readings = any(any(line.readings) for line in utterances)
        return Counted(
            words, _tallies(count_uses(utterances), self.varieties) if has_readings else {}
        )


def _read_alone(reader: Reader, varieties: Sequence[Variety], words: Sequence[_Unread]) -> Tallies:
    uses: Uses = {}
    lines = [parse.letters if parse else word for word, parse in words]
    for (word, parse), (ranked,) in zip(words, reader.rank(lines, N_BEST), strict=True):
        add_alone(uses, word, ranked, parse)
    return _tallies(uses, varieties)


def _usual_clitic(headword: str) -> Use:
    letters = headword.removesuffix(MARKER)
    marks = ("", SUKUN) if letters == ARTICLE else CLITIC_MARKS[letters][:1]
    return Use(headword, Word(letters, marks), Start.WORD, End.WORD)


class Collector:
    def __init__(self, settings: Settings, jobs: int) -> None:
        self._settings, self._jobs = settings, jobs
        self._words: Occurrences = Counter()
        self._read: set[tuple[str, Parse | None]] = set()
        self._tallies = {variety: Tally() for variety in settings.varieties}

    def add(self, counted: Counted) -> None:
        self._words.update(counted.words)
        self._read.update(counted.words if counted.tallies else ())
        for variety, counts in counted.tallies.items():
            self._tallies[variety].update(counts)

    def _alone(self, words: list[_Unread], varieties: Sequence[Variety]) -> Iterable[Tallies]:
        chunks = (words[i : i + _WORDS_AT_ONCE] for i in range(0, len(words), _WORDS_AT_ONCE))
        read = partial(_read_alone, self._settings.reader, varieties)
        return (tallies for _, tallies in parallel_map(read, chunks, list, self._jobs))

    def read_the_rest(self) -> None:
        """Read on its own each Arabic word that was counted without its readings."""
        if varieties := [variety for variety in self._tallies if variety.units != "grapheme"]:
            unread = [p for p in self._words if p not in self._read and p[0][0] in LETTERS]
            for tallies in self._alone(unread, varieties):
                self.add(Counted(Counter(), tallies))

    def headwords(self, scheme: Scheme | None) -> Counter[str]:
        counts = Counter[str]()
        for (word, parse), count in self._words.items():
            for headword in decomposed(parse, scheme).split() if parse and scheme else [word]:
                counts[headword] += count
        return counts

    def entries(self, variety: Variety, limits: Limits) -> list[Entry]:
        """Each variety can be asked for once."""
        headwords, counted = self.headwords(variety.scheme), self._tallies.pop(variety)
        if variety.units != "grapheme":
            # A morpheme has no use if every reading of its words went against their split.
            known = {headword for headword, _ in counted.weights}
            missing = [word for word in headwords if word[0] in LETTERS and word not in known]
            stems: list[_Unread] = [(word, None) for word in missing if word[-1] != MARKER]
            for tallies in self._alone(stems, [Variety(variety.units)]):
                counted.update(*tallies.values())
            clitics = (_usual_clitic(word) for word in missing if word[-1] == MARKER)
            counted.update(tally(dict.fromkeys(clitics, 1), variety.units))
        spell = partial(
            foreign_spelling,
            tags=cleaner(self._settings.tags).tags,
            listed=self._settings.reader.words,
        )
        return entries(headwords, counted, variety.units, limits, lambda word: spell(word)[0])
