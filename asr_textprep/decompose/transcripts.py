"""Raw lines as the words that are spoken, each with its parse and its readings."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from asr_textprep.corpus.notes import Event, Note
from asr_textprep.decompose.schemes import Scheme, decomposed
from asr_textprep.decompose.splitter import Splitter
from asr_textprep.decompose.vocabulary import Parse
from asr_textprep.diacritize.reader import Reader
from asr_textprep.diacritize.readings import Ranked
from asr_textprep.normalize.cleaner import cleaner
from asr_textprep.script.letters import LETTERS, strip_marks

Item = TypeVar("Item")

_N_BEST = 6


class Utterance(NamedTuple):
    """Normalized, bare words. Tags and words in other scripts have no parse and no reading."""

    words: list[str]
    pauses: list[bool]
    """Whether a pause follows each word."""
    parses: list[Parse | None]
    readings: list[Ranked | None]

    def morphemes(self, scheme: Scheme) -> list[str]:
        """Each word as its morphemes, with spaces between."""
        pairs = zip(self.words, self.parses, strict=True)
        return [decomposed(parse, scheme) if parse else word for word, parse in pairs]


def _beside(words: Sequence[str], items: Sequence[Item] | None) -> list[Item | None]:
    """`items`, which are for the Arabic words, each in its word's place."""
    if items is None:
        return [None] * len(words)
    if len(items) == len(words):
        return [*items]
    remaining = iter(items)
    return [next(remaining) if word[0] in LETTERS else None for word in words]


class Transcriber(NamedTuple):
    """Normalizes lines. The models that it is given see punctuation and marks before they go."""

    tags: tuple[str, ...]
    splitter: Splitter | None
    reader: Reader | None

    def __call__(self, lines: Sequence[str], notes: list[Note]) -> list[Utterance]:
        steps = cleaner(self.tags)
        cleaned = [steps.clean(line, index, notes) for index, line in enumerate(lines)]
        shown = list(map(steps.without_arabic_tags, cleaned))
        parses = self.splitter and self.splitter.parse(shown)
        readings = self.reader and self.reader.rank(shown, _N_BEST)
        utterances = []
        for index, line in enumerate(cleaned):
            marked, pauses = steps.spoken(line, index, notes)
            words = strip_marks(" ".join(marked)).split()
            found = (
                _beside(words, parses[index] if parses else None),
                _beside(words, readings[index] if readings else None),
            )
            utterances.append(Utterance(words, pauses, *found))
            if not words:
                notes.append(Note(index, Event.EMPTY, lines[index].strip()))
        return utterances
