"""Raw lines as the words that are spoken, each with its reading."""

from collections.abc import Sequence
from typing import NamedTuple

from asr_textprep.corpus.notes import Event, Note
from asr_textprep.diacritize.reader import Reader
from asr_textprep.diacritize.readings import Reading
from asr_textprep.normalize.normalizer import clean
from asr_textprep.normalize.tokens import spoken_words
from asr_textprep.script.letters import LETTERS


class Token(NamedTuple):
    """A normalized, bare word. Tags and words in other scripts have no reading."""

    text: str
    reading: Reading | None
    before_pause: bool


def read_transcripts(
    reader: Reader, lines: Sequence[str], notes: list[Note], *, splits: bool = True
) -> list[list[Token]]:
    """Normalize and read lines. The network sees punctuation and marks before they are dropped."""
    cleaned = [clean(line, index, notes) for index, line in enumerate(lines)]
    read = reader.read if splits else reader.read_marks
    utterances = []
    for index, readings in enumerate(read(cleaned)):
        remaining = iter(readings)
        tokens = []
        for word, pause in zip(*spoken_words(cleaned[index], index, notes), strict=True):
            reading = next(remaining) if word[0] in LETTERS else None
            tokens.append(Token(reading.typed.letters if reading else word, reading, pause))
        if not tokens:
            notes.append(Note(index, Event.EMPTY, lines[index].strip()))
        utterances.append(tokens)
    return utterances
