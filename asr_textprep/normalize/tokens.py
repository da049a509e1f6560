"""The spoken words of a clean line, and the pauses between them."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from asr_textprep.corpus.notes import Event, Note
from asr_textprep.corpus.tags import RESERVED, Tags
from asr_textprep.normalize.characters import tidy_token
from asr_textprep.normalize.latin import LATIN, LATIN_WORD
from asr_textprep.script.letters import FATHA, LETTERS, MARKS
from asr_textprep.script.tables import CACHED_WORDS
from asr_textprep.script.words import ATTACHED

_COMBINING = "\u0300-\u036f\u0900-\u0dff"  # accents, and Indic scripts with their vowel signs
_NUMERALS = "²³¹¼-¾\u2070-\u209f\u2150-\u218f\u2460-\u24ff"  # symbols, though \w matches them
_WORD = (
    f"[{LETTERS}][{LETTERS}{MARKS}]*|{LATIN_WORD}[\u0300-\u036f]*"
    rf"|(?:(?![{LETTERS}{LATIN}{_NUMERALS}])[^\W\d_]|[{_COMBINING}])+|[0-9]+"
)
_ARABIC_WORD = re.compile(f"[{LETTERS}][{LETTERS}{MARKS}]*")
_ATTACHED = re.compile(f"[{ATTACHED}]")
# Speakers do not stop at quotation marks, or at the hyphen and slash between two words.
_NO_PAUSE = frozenset("\"'«»“”‘’„`/\\_*")
_JOINERS = frozenset("-‐‑")


class Piece(NamedTuple):
    """A word, or a character that is dropped with this event."""

    text: str
    event: Event | None = None
    is_pause: bool = False


class Spoken(NamedTuple):
    """The words of a line. ``pauses[i]`` says whether a pause follows ``words[i]``."""

    words: list[str]
    pauses: list[bool]


@lru_cache(10_000)
def _dropped(text: str, *, inner: bool) -> Piece:
    if len(text) > 1 or unicodedata.category(text)[0] != "P" or text in "%&#@":
        return Piece(text, Event.SYMBOL)
    return Piece(
        text, Event.PUNCTUATION, text not in _NO_PAUSE and not (inner and text in _JOINERS)
    )


@lru_cache(10_000)
def holds_pause(gap: str) -> bool:
    """Whether a speaker stops between two words that `gap` stands between, before any other."""
    before_words = re.split(r"\w", gap, maxsplit=1)[0]
    return any(_dropped(char, inner=" " not in before_words).is_pause for char in before_words)


class Tokenizer:
    """Tells words and `tags` from punctuation and symbols."""

    def __init__(self, tags: Tags) -> None:
        self.tags = tags
        self._piece = re.compile(f"{'|'.join(RESERVED)}|(?P<word>{tags.pattern.pattern}|{_WORD})|.")
        self._cached_pieces = lru_cache(CACHED_WORDS)(self.pieces)

    def pieces(self, token: str) -> tuple[Piece, ...]:
        """The pieces of what stands between two spaces."""
        if _ARABIC_WORD.fullmatch(token):
            return (Piece(token),)
        return tuple(
            Piece(match[0])
            if match["word"]
            else _dropped(match[0], inner=match.start() > 0 and match.end() < len(token))
            for match in self._piece.finditer(token)
        )

    def without_arabic_tags(self, line: str) -> str:
        """A line in which every match of `WORD` is a spoken word."""
        return line if self.tags.pattern.pattern.isascii() else self.tags.pattern.sub("*", line)

    def word_spans(self, token: str) -> list[tuple[int, int]]:
        """Where each word of `tidy_token`'s result stands in `token`, or else all of `token`."""
        count = sum(
            not piece.event for part in tidy_token(token).split() for piece in self.pieces(part)
        )
        spans = [m.span() for m in self._piece.finditer(_ATTACHED.sub(FATHA, token)) if m["word"]]
        return spans if len(spans) == count else [(0, len(token))] * count

    def spoken(self, line: str, index: int, notes: list[Note]) -> Spoken:
        """Drop the punctuation and symbols of a clean line. Its end is a pause."""
        words: list[str] = []
        pauses: list[bool] = []
        for token in line.split():
            for text, event, is_pause in self._cached_pieces(token):
                if event is None:
                    words.append(text)
                    pauses.append(False)
                else:
                    notes.append(Note(index, event, text))
                    if is_pause and pauses:
                        pauses[-1] = True
        if pauses:
            pauses[-1] = True
        return Spoken(words, pauses)
