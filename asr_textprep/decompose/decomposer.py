"""Decomposition of running text."""

from collections.abc import Iterator, Sequence
from typing import get_args

from asr_textprep.corpus.filters import Filter
from asr_textprep.corpus.notes import Event, Note
from asr_textprep.decompose.schemes import Scheme, morphemes
from asr_textprep.diacritize.reader import Reader
from asr_textprep.diacritize.readings import Reading
from asr_textprep.errors import check_choice
from asr_textprep.script.markers import MARKED_CLITIC, escape
from asr_textprep.script.words import WORD


class Decomposer(Filter):
    """Splits proclitics off and writes each stem in standard spelling, without marks.

    ``d2`` separates the conjunctions w and f and the particles b, k and l. ``d2+al`` also
    separates the article before a moon letter, and ``d2+s`` the future's s. ``d2+rejoin`` only
    corrects the spelling.
    """

    def __init__(self, scheme: Scheme = "d2") -> None:
        check_choice("scheme", scheme, get_args(Scheme))
        self.scheme = scheme
        self._reader = Reader()

    def _token(self, token: str, readings: Iterator[Reading]) -> str:
        before, *after = WORD.split(token)
        if not after:
            return token
        first = next(readings)
        parts = morphemes(first.meant.letters, first.split, self.scheme)
        if not before and after == [""]:
            return " ".join(parts)
        # Punctuation stays where it is. Only the first word in a token can be split.
        rest = after[0] + "".join(next(readings).meant.letters + text for text in after[1:])
        if MARKED_CLITIC.fullmatch(before + parts[0]):
            return " ".join([before + parts[0], *parts[1:-1], escape(parts[-1] + rest)])
        return escape(before + first.meant.letters + rest)

    def process(self, lines: Sequence[str], notes: list[Note]) -> list[str]:
        results = []
        for index, (line, readings) in enumerate(zip(lines, self._reader.read(lines), strict=True)):
            remaining = iter(readings)
            results.append(" ".join([self._token(token, remaining) for token in line.split()]))
            notes += respellings(readings, index)
        return results


def respellings(readings: Sequence[Reading], index: int) -> list[Note]:
    return [
        Note(index, Event.RESPELLED, f"{typed.letters} → {meant.letters}")
        for typed, meant, _ in readings
        if typed.letters != meant.letters
    ]
