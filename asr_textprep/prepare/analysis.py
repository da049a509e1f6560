"""What a worker makes of some lines. Each is analysed once, and all else is read off that."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import NamedTuple

from asr_textprep.corpus.notes import Note
from asr_textprep.decompose.decomposer import respellings
from asr_textprep.decompose.forms import is_spoken
from asr_textprep.decompose.splitter import Splitter
from asr_textprep.diacritize.diacritizer import written
from asr_textprep.lexicon.evidence import N_BEST, Lexicographer, Sample
from asr_textprep.models import Models
from asr_textprep.normalize.cleaner import cleaner
from asr_textprep.prepare.doubts import Uncertainty, uncertainty
from asr_textprep.pronounce.voice import Voice
from asr_textprep.script.letters import strip_marks
from asr_textprep.script.words import WORD
from asr_textprep.utterance import Utterance

# In text for the language models, a word is read in context until it has occurred this often.
_OCCURRENCES = 3


class Transcripts(NamedTuple):
    """Some lines of the corpus. `phones` is empty unless it was asked for."""

    sample: Sample
    vowelized: list[str]
    phones: list[str]
    uncertainty: Uncertainty


class TextChunk(NamedTuple):
    """Lines for the language models, and their words that have been read often enough already."""

    lines: list[str]
    known: list[str]


class Occurrences:
    """Counts the words of the raw text as it goes to the workers, which do not see each other's."""

    def __init__(self) -> None:
        self._counts = Counter[str]()

    def count(self, lines: Sequence[str]) -> list[str]:
        """Returns the words of `lines` that had occurred often enough before them."""
        words = WORD.findall(strip_marks(" ".join(lines)))
        known = [word for word in dict.fromkeys(words) if self._counts.get(word, 0) >= _OCCURRENCES]
        self._counts.update(words)
        return known


@dataclass(frozen=True)
class CorpusStages:
    """The two stages of `prepare`: one for transcripts, and one for other text."""

    tags: tuple[str, ...]
    splitter: Splitter
    lexicographer: Lexicographer
    with_phones: bool
    models: Models

    def _split(self, utterances: Sequence[Utterance], notes: list[Note]) -> None:
        self.splitter(utterances)
        notes += respellings(utterances)

    def transcripts(self, lines: Sequence[str], notes: list[Note]) -> Transcripts:
        utterances = cleaner(self.tags).normalized(lines, notes, models=self.models)
        pronouncer = self.lexicographer.pronouncer
        self.lexicographer.vowelizer(utterances, N_BEST)
        self._split(utterances, notes)
        sample, spoken = self.lexicographer.sample(utterances, notes), is_spoken(utterances)
        tokens = list(compress(chain.from_iterable(u.tokens for u in utterances), spoken))
        readings = list(compress(chain.from_iterable(u.readings for u in utterances), spoken))
        vowelized = [
            written(next(iter(own))) if own else token.text
            for token, own in zip(tokens, readings, strict=True)
        ]
        return Transcripts(
            sample,
            sample.lines.lines(vowelized),
            pronouncer.lines(utterances, Voice()) if self.with_phones else [],
            uncertainty(tokens, readings, pronouncer),
        )

    def text(self, chunk: TextChunk, notes: list[Note]) -> Sample:
        """The network reads only the first few occurrences of each word, with their context."""
        utterances = cleaner(self.tags).normalized(chunk.lines, notes, models=self.models)
        seen, places, wanted = dict.fromkeys(chunk.known, _OCCURRENCES), [], []
        for utterance in utterances:
            row = [False] * len(utterance.tokens)
            for i, token in enumerate(utterance.tokens):
                word = token.text if token.text in seen else strip_marks(token.text)
                if token.is_arabic and (count := seen.get(word, 0)) < _OCCURRENCES:
                    seen[word], row[i] = count + 1, True
            places.append(list(compress(range(len(row)), row)))
            wanted += row
        self.lexicographer.vowelizer(utterances, N_BEST, only=places)
        self._split(utterances, notes)
        return self.lexicographer.sample(utterances, notes, wanted)
