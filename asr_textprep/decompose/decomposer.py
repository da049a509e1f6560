"""Decomposition of running text."""

import re
from collections.abc import Iterable, Sequence
from typing import get_args

from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import Filter
from asr_textprep.corpus.notes import Event, Note
from asr_textprep.corpus.records import Corpus
from asr_textprep.decompose.schemes import Scheme, decomposed
from asr_textprep.decompose.splitter import Splitter
from asr_textprep.decompose.vocabulary import Parse
from asr_textprep.diacritize.diacritizer import marks_as_typed
from asr_textprep.diacritize.reader import Reader
from asr_textprep.errors import check_choice
from asr_textprep.models import Models
from asr_textprep.models.kinds import Device
from asr_textprep.script.letters import LETTERS
from asr_textprep.script.markers import MARKED_CLITIC, MARKER, escape
from asr_textprep.script.words import WORD, Word, parse_word

_WORDS = re.compile(f"({WORD.pattern})")
# Anything but words and the punctuation that plainly stands between them.
_UNUSUAL = re.compile(f'[+@]|[{LETTERS}][^ {LETTERS}]+[{LETTERS}]|[^ {LETTERS}(«"][{LETTERS}]')


def _with_words(parts: list[str], words: Iterable[str]) -> str:
    """The line that `_WORDS` split into `parts`, with other words."""
    parts = parts.copy()
    parts[1::2] = words
    return "".join(parts)


def _token(token: str, split: Sequence[str], whole: Sequence[str]) -> str:
    """Punctuation stays where it is. Only the first word in a token can be split."""
    parts = _WORDS.split(token)
    first = split[0].split(" ") if split else []
    if len(first) > 1 and MARKED_CLITIC.fullmatch(parts[0] + first[0]):
        *clitics, rest = _with_words(parts, [split[0], *whole[1:]]).split(" ")
        return " ".join([*clitics, escape(rest)])
    return escape(_with_words(parts, whole))


class Decomposer(Filter):
    """Splits proclitics off and writes each stem in standard spelling.

    ``d2`` separates the conjunctions w and f and the particles b, k and l. ``d2+al`` also
    separates the article before a moon letter, and ``d2+s`` the future's s. ``d2+rejoin`` only
    corrects the spelling. Marks are dropped, unless `vowelized` asks for those that `Diacritizer`
    gives the corrected words, with its `model` and `words`. `splitter` is a folder from
    `train_decomposer`, and `morph_db` a camel-tools database to take the candidates from.
    """

    def __init__(
        self,
        scheme: Scheme = "d2",
        *,
        vowelized: bool = False,
        model: PathLike | None = None,
        words: Corpus | PathLike | None = None,
        device: Device = "cpu",
        encoder: str | None = None,
        splitter: PathLike | None = None,
        morph_db: PathLike | None = None,
    ) -> None:
        check_choice("scheme", scheme, get_args(Scheme))
        self.scheme = scheme
        self._splitter = Splitter(splitter, morph_db)
        self._reader = (
            Reader(Models(model, words=words, device=device, encoder=encoder))
            if vowelized
            else None
        )

    def _marks(
        self, lines: Sequence[list[str]], parsed: Sequence[list[Parse]]
    ) -> list[list[tuple[str, ...]]]:
        if not self._reader:
            return [[()] * len(parses) for parses in parsed]
        corrected = [
            _with_words(
                parts,
                (
                    str(Word(p.letters, parse_word(w).marks))
                    for p, w in zip(parses, parts[1::2], strict=True)
                ),
            )
            for parts, parses in zip(lines, parsed, strict=True)
        ]
        return [[marks_as_typed(r).marks for r in line] for line in self._reader.read(corrected)]

    def _line(
        self, parts: list[str], parses: Sequence[Parse], marks: Sequence[tuple[str, ...]]
    ) -> str:
        split = [decomposed(p, self.scheme, m) for p, m in zip(parses, marks, strict=True)]
        plain = _with_words(parts, [parse.letters for parse in parses])
        if not _UNUSUAL.search(plain):
            return " ".join(_with_words(parts, split).split())
        whole = [decomposed(p, "d2+rejoin", m) for p, m in zip(parses, marks, strict=True)]
        tokens, done = [], 0
        for token in plain.split():
            words = slice(done, done + len(WORD.findall(token)))
            tokens.append(_token(token, split[words], whole[words]))
            done = words.stop
        return " ".join(tokens)

    def process(self, lines: Sequence[str], notes: list[Note]) -> list[str]:
        parsed, split_lines = self._splitter.parse(lines), list(map(_WORDS.split, lines))
        for index, (parts, parses) in enumerate(zip(split_lines, parsed, strict=True)):
            notes += respellings(parts[1::2], parses, index)
            if MARKER in lines[index] or "@" in lines[index]:
                escaped = (token for token in lines[index].split() if escape(token) != token)
                notes += (Note(index, Event.ESCAPED, token) for token in escaped)
        return list(map(self._line, split_lines, parsed, self._marks(split_lines, parsed)))

    def sources(self, line: str, result: str) -> Sequence[tuple[str, range]]:
        sources, at = [], 0
        for token in result.split():
            sources.append((token, range(at, at + 1)))
            at += not MARKED_CLITIC.fullmatch(token)
        return sources


def respellings(typed: Iterable[str], parses: Iterable[Parse | None], index: int) -> list[Note]:
    return [
        Note(index, Event.RESPELLED, f"{letters} → {parse.letters}")
        for word, parse in zip(typed, parses, strict=True)
        if parse
        and word != parse.letters
        and (letters := parse_word(word).letters) != parse.letters
    ]
