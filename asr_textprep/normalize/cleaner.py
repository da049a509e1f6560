"""The steps that all presets share, and the way back from their words to the input."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from functools import lru_cache

from asr_textprep.corpus.notes import Event, Note
from asr_textprep.corpus.tags import Tags
from asr_textprep.normalize.abbreviations import find_abbreviations
from asr_textprep.normalize.characters import plain_characters, tidy_token
from asr_textprep.normalize.numbers.reader import find_numbers
from asr_textprep.normalize.proclitics import find_detached, find_loose_articles
from asr_textprep.normalize.replacements import Replacement, stretches
from asr_textprep.normalize.tokens import Tokenizer
from asr_textprep.script.letters import FATHA, LETTERS, MARKS, strip_marks
from asr_textprep.script.words import WORD

Span = tuple[int, int]

_SPACES = re.compile("  +")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_LOOSE_HAMZA = re.compile("[\u0653-\u0655]")


def _without_colours(line: str) -> str:
    """A terminal's colour codes become invisible characters, so that all else keeps its place."""
    return _COLOUR.sub(lambda code: "\u200b" * len(code[0]), line) if "\x1b" in line else line


def _find_spaces(line: str) -> list[Replacement]:
    return [Replacement(*run.span(), " ") for run in _SPACES.finditer(line)]


def _find_loose_hamzas(line: str) -> list[Replacement]:
    """Words in decomposed Unicode, which the later steps would not know."""
    words = WORD.finditer(line) if _LOOSE_HAMZA.search(line) else ()
    return [Replacement(*w.span(), tidy_token(w[0])) for w in words if _LOOSE_HAMZA.search(w[0])]


_STEPS: list[tuple[Callable[[str], list[Replacement]], Event | None]] = [
    (_find_spaces, None),
    (_find_loose_hamzas, None),
    (find_numbers, Event.NUMBER),
    (find_abbreviations, Event.ABBREVIATION),
    (find_loose_articles, None),
    (find_detached, None),
]
# Most lines hold only words of two letters or more and plain punctuation, and one look shows it.
_NEEDS_WORK = re.compile(
    f"[^{LETTERS}{MARKS}](?:(?<![ .،؛؟:!()])|(?<=[{LETTERS}][(])"
    f"|(?=(?:[{LETTERS}]{FATHA}?|[{LETTERS}]{{2}}(?=[.]))(?![{LETTERS}{MARKS}])|.?[اإ]لخ(?![{LETTERS}])))"
)
_VOWELIZING = (find_numbers, find_loose_articles)
_TOKEN = re.compile(r"\S+")


class Cleaner(Tokenizer):
    """Plain characters, numbers and abbreviations as words, proclitics joined, single spaces."""

    def _outside_tags(self, line: str, found: list[Replacement]) -> list[Replacement]:
        inside = {i for tag in self.tags.pattern.finditer(line) for i in range(*tag.span())}
        return [r for r in found if inside.isdisjoint(range(r.start, r.end))] if inside else found

    def tokens(self, line: str, index: int, notes: list[Note], *, marks: bool = True) -> list[str]:
        """What stands between the spaces, before `tidy_token`. `marks` vowelizes number words."""
        if not _NEEDS_WORK.search(f" {line}"):
            return line.split()
        line = plain_characters(_without_colours(line))
        for find, event in _STEPS:
            if found := find(line):
                found = self._outside_tags(line, found)
                if event:
                    notes += (Note(index, event, line[start:end]) for start, end, _ in found)
                if find in _VOWELIZING and not marks:
                    found = [r._replace(text=strip_marks(r.text)) for r in found]
                line = "".join([stretch.text for stretch in stretches(line, found)])
        return line.split()

    def clean(self, line: str, index: int, notes: list[Note], *, marks: bool = True) -> str:
        return " ".join(filter(None, map(tidy_token, self.tokens(line, index, notes, marks=marks))))

    def origins(self, line: str, *, whole_tokens: bool = False) -> list[Span]:
        """For each spoken word of the clean line, or each token, where in `line` it came from."""
        line = _without_colours(line)
        origins = [(i, i + 1) for i, char in enumerate(line) for _ in plain_characters(char)]
        line = plain_characters(line)
        for find, _ in _STEPS:
            parts = list(stretches(line, self._outside_tags(line, find(line))))
            traced: list[Span] = []
            for number, (start, end, text) in enumerate(parts):
                replaced = number % 2
                traced += (
                    [(origins[start][0], origins[end - 1][1])] * len(text)
                    if replaced
                    else origins[start:end]
                )
            line, origins = "".join(part.text for part in parts), traced
        return [
            (origins[token.start() + start][0], origins[token.start() + end - 1][1])
            for token in _TOKEN.finditer(line)
            for start, end in (
                [(0, len(token[0]))] * len(tidy_token(token[0]).split())
                if whole_tokens
                else self.word_spans(token[0])
            )
        ]


def tokens_under(line: str, spans: Iterable[Span]) -> list[range]:
    """For each span of `line`, which of the line's tokens it touches."""
    starts = [token.start() for token in _TOKEN.finditer(line)]
    return [
        range(max(1, bisect_right(starts, start)) - 1, bisect_left(starts, end))
        for start, end in spans
    ]


@lru_cache(8)
def _cleaner(tags: tuple[str, ...]) -> Cleaner:
    return Cleaner(Tags(tags))


def cleaner(tags: Iterable[str] = ()) -> Cleaner:
    """The cleaner that lets `tags` pass besides the built-in ones. Each process keeps its own."""
    return _cleaner(tuple(tags))
