"""The analysed utterance. A line is cut into tokens once, and each stage adds to the result."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from asr_textprep.corpus.notes import Event
from asr_textprep.script.clitics import Split
from asr_textprep.script.dialect import DialectName
from asr_textprep.script.words import Word, parse_word, split_marks

Span = tuple[int, int]
# The new text for a span.
Edit = tuple[int, int, str]


class Token(NamedTuple):
    """A word, a tag, or a sign that is not spoken."""

    text: str
    is_arabic: bool = False
    """Whether it is an Arabic word, the only kind that gets readings and a parse."""
    event: Event | None = None
    """For a sign, what it is counted as when it is dropped."""
    is_pause: bool = False


class Field(NamedTuple):
    """What stands between two spaces. Each distinct field is analysed once."""

    width: int
    tokens: tuple[Token, ...]
    spans: tuple[Span, ...]
    """Where each token stands in the field."""
    text: str
    """The field as it is written out."""
    template: str
    """The same for the ``%`` operator, with ``%s`` for each Arabic word."""


class Reading(NamedTuple):
    """One way to vowelize a word."""

    token: str
    """The word as it was typed."""
    text: str
    """The word in standard spelling, with all its marks."""
    letters: str
    """`text` without marks."""
    split: Split
    spoken: str
    """The word to pronounce: `text`, unless the writer marked the word in full. In a
    dialect, a `diacritize.transcription.Transcription` as text."""
    phones: str = ""
    """In a dialect, whose `text` keeps the typed letters: the word said alone, in broad IPA with
    spaces between the phones and no stress."""

    @property
    def typed(self) -> Word:
        return parse_word(self.token)

    @property
    def meant(self) -> Word:
        return split_marks(self.text)


# A token's likeliest readings, best first, each with its probability.
NBest = dict[Reading, float]


def best_spoken(readings: Iterable[NBest]) -> list[str]:
    """Each token's best reading as it is to be pronounced, or nothing if it has none."""
    return [next(iter(own)).spoken if own else "" for own in readings]


class Parse(NamedTuple):
    """A word's letters in standard spelling, and which of them are proclitics."""

    letters: str
    split: Split


def _before(edits: Sequence[Edit], spans: Iterable[Span]) -> list[Span]:
    """Spans of an edited text as spans of the old one. Part of an edit stands for all of it."""
    growth = list(accumulate((len(new) - end + start for start, end, new in edits), initial=0))
    new_ends = [end + grown for (_, end, _), grown in zip(edits, growth[1:], strict=True)]

    def origin(place: int) -> Span:
        i = bisect_right(new_ends, place)
        if i < len(edits) and place - growth[i] >= edits[i][0]:
            return edits[i][:2]
        return place - growth[i], place - growth[i] + 1

    return [(origin(start)[0], origin(end - 1)[1]) for start, end in spans]


@dataclass(slots=True)
class Utterance:
    """A raw line, the edits that gave its `text`, that text's tokens, and what stages found.

    `readings` and `parses` are empty until their stage has run, and then have an item for each
    token. Only an Arabic word's item is true.
    """

    raw: str
    text: str
    edits: list[Sequence[Edit]] = field(default_factory=list)
    fields: Sequence[Field] = ()
    tokens: Sequence[Token] = ()
    readings: Sequence[NBest] = ()
    parses: Sequence[Parse | None] = ()
    gendered: Sequence[int] = ()
    """The places of the words whose last vowel is known to tell a woman from a man."""
    forced: Sequence[tuple[int, str]] = ()
    """The place of each token whose phones markup gives, and their symbols."""
    dialect: DialectName = "msa"
    """Set once, from the raw line. Each stage routes the line by it."""

    def edit(self, edits: Sequence[Edit]) -> None:
        """Rewrite `text` before it is cut into tokens. `edits` are in order and do not overlap."""
        parts: list[str] = []
        done = 0
        for start, end, new in edits:
            parts += self.text[done:start], new
            done = end
        self.text = "".join(parts) + self.text[done:]
        self.edits.append(edits)

    def spans(self, *, of_fields: bool = False) -> list[Span]:
        """Where in `raw` each token, or each field, came from. A number's words share its span."""
        spans, at = [], 0
        for own in self.fields:
            inner = [(0, own.width)] if of_fields else own.spans
            spans += [(at + start, at + end) for start, end in inner]
            at += own.width + 1
        return self.in_raw(spans)

    def in_raw(self, spans: list[Span]) -> list[Span]:
        """Spans of `text` as spans of `raw`."""
        for edits in reversed(self.edits):
            spans = _before(edits, spans)
        return spans

    def raw_tokens(self, spans: Iterable[Span]) -> list[range]:
        """For each span of `raw`, which of the items of ``raw.split()`` it touches."""
        starts = [match.start() for match in re.finditer(r"\S+", self.raw)]
        return [
            range(max(1, bisect_right(starts, start)) - 1, bisect_left(starts, end))
            for start, end in spans
        ]

    def pauses(self) -> list[bool]:
        """For each token, whether it is the last word before a pause or the line's end."""
        pauses, is_ahead = [], True
        for token in reversed(self.tokens):
            pauses.append(is_ahead and not token.event)
            is_ahead = token.is_pause or (is_ahead and bool(token.event))
        return pauses[::-1]

    def with_words(self, words: Iterable[str]) -> str:
        """The text with `words` in place of its Arabic words."""
        return " ".join([own.template for own in self.fields]) % tuple(words)
