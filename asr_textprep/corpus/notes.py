"""The count of whatever a stage dropped or guessed, and where."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from asr_textprep.corpus.formats.record import Record
from asr_textprep.corpus.records import Corpus

_EXAMPLES = 100


class Event(StrEnum):
    """What can happen to a token or a line. The value is how the summary words it."""

    EMPTY = "utterances with no words, kept"
    BLANK = "blank lines, dropped"
    EGYPTIAN = "lines read as Egyptian"
    LEVANTINE = "lines read as Levantine"
    GULF = "lines read as Gulf"
    MOROCCAN = "lines read as Moroccan"
    PUNCTUATION = "punctuation marks, dropped"
    SYMBOL = "symbols, dropped"
    MARKUP = "pieces of broken markup, read as text"
    NUMBER = "numbers read out"
    ABBREVIATION = "abbreviations read out"
    DIGITS = "numbers written in digits"
    ESCAPED = "tokens that look like a clitic or a subword, escaped with a backslash"
    LIGATURE = "words with a ligature, left unmarked (normalize first)"
    UNMARKED = "words with missing or impossible marks, not learned"
    UNREACHED = "words read otherwise, too firmly for a phrase to help (fine-tune or use --words)"
    RESPELLED = "stems respelled"
    LATIN = "Latin words, pronunciation guessed"
    UNREADABLE = "words in other scripts, no pronunciation"
    TAG = "tags, no phones"
    UNSEEN_TUPLE = "words out of tuple, joined by rule"
    UNSEEN_WORD = "of those, words whose stem is new to the back-mapper too"
    MERGED = "hypotheses equal to a better one, dropped"
    STRANDED = "clitics with no stem, kept as words"


DIALECT_EVENTS = {
    event.name.lower(): event
    for event in (Event.EGYPTIAN, Event.LEVANTINE, Event.GULF, Event.MOROCCAN)
}


class Note(NamedTuple):
    """One event, on the line with this index in the lines that a stage was given."""

    line_index: int
    event: Event
    token: str


# For each event: how many there were, and the line indices and tokens of the first.
Digest = dict[Event, tuple[int, list[tuple[int, str]]]]


def digest(notes: Sequence[Note]) -> Digest:
    """All that `Notes` keeps, which is far less to send from a worker."""
    places: dict[Event, list[tuple[int, str]]] = {}
    for index, event, token in notes:
        places.setdefault(event, []).append((index, token))
    return {event: (len(own), own[:_EXAMPLES]) for event, own in places.items()}


class Example(NamedTuple):
    file: str
    line: int
    token: str


class Notes:
    """Events over a whole run: how many of each, and the first hundred places."""

    def __init__(self) -> None:
        self.counts: Counter[Event] = Counter()
        self.examples: dict[Event, list[Example]] = {}
        self.warnings: list[str] = []
        self.words = 0
        """How many a filter wrote."""

    def add(self, noted: Digest, corpus: Corpus, records: Sequence[Record]) -> None:
        for event, (count, places) in noted.items():
            self.counts[Event(event)] += count
            examples = self.examples.setdefault(Event(event), [])
            examples += [
                Example(corpus.name, records[index].line, corpus.spell(token))
                for index, token in places[: _EXAMPLES - len(examples)]
            ]

    def events(self) -> list[Event]:
        """The events that happened, in a fixed order."""
        return [event for event in Event if self.counts[event]]
