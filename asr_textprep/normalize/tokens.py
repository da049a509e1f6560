"""The spoken words of a clean line, and the pauses between them."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from asr_textprep.corpus.notes import Event, Note
from asr_textprep.corpus.tags import RESERVED, TAG
from asr_textprep.normalize.numbers import LATIN, LATIN_WORD
from asr_textprep.script.letters import LETTERS, MARKS

_COMBINING = "\u0300-\u036f\u0900-\u0dff"  # accents, and Indic scripts with their vowel signs
_NUMERALS = "²³¹¼-¾\u2070-\u209f\u2150-\u218f\u2460-\u24ff"  # symbols, though \w matches them
_PIECE = re.compile(
    f"(?P<reserved>{'|'.join(RESERVED)})"
    f"|(?P<word>{TAG.pattern}|[{LETTERS}][{LETTERS}{MARKS}]*|{LATIN_WORD}[\u0300-\u036f]*"
    rf"|(?:(?![{LETTERS}{LATIN}{_NUMERALS}])[^\W\d_]|[{_COMBINING}])+|[0-9]+)|."
)
# Speakers do not stop at quotation marks, or at the hyphen and slash between two words.
_NO_PAUSE = frozenset("\"'«»“”‘’„`/\\_*")
_JOINERS = frozenset("-‐‑")


class Spoken(NamedTuple):
    """The words of a line. ``pauses[i]`` says whether a pause follows ``words[i]``."""

    words: list[str]
    pauses: list[bool]


@lru_cache(100_000)
def _pieces(token: str) -> tuple[tuple[str, Event | None, bool], ...]:
    """Each piece of a token, the event if it is dropped, and whether it is a pause."""
    pieces: list[tuple[str, Event | None, bool]] = []
    for match in _PIECE.finditer(token):
        piece = match[0]
        if match["word"]:
            pieces.append((piece, None, False))
        elif match["reserved"] or unicodedata.category(piece)[0] != "P" or piece in "%&#@":
            pieces.append((piece, Event.SYMBOL, False))
        else:
            inner = piece in _JOINERS and match.start() > 0 and match.end() < len(token)
            pieces.append((piece, Event.PUNCTUATION, piece not in _NO_PAUSE and not inner))
    return tuple(pieces)


def spoken_words(line: str, index: int, notes: list[Note]) -> Spoken:
    """Drop the punctuation and symbols of a line that `clean` wrote. Its end is a pause."""
    words: list[str] = []
    pauses: list[bool] = []
    for token in line.split():
        for piece, event, pause in _pieces(token):
            if event is None:
                words.append(piece)
                pauses.append(False)
            else:
                notes.append(Note(index, event, piece))
                if pause and pauses:
                    pauses[-1] = True
    if pauses:
        pauses[-1] = True
    return Spoken(words, pauses)
