"""The entries of a word list that hold only where their words stand together."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from asr_textprep.script.clitics import attach
from asr_textprep.script.letters import HEH, LOAN_LETTERS, TEH_MARBUTA, bare_alefs, strip_marks
from asr_textprep.script.tables import Interned
from asr_textprep.script.words import WORD, Word, parse_word
from asr_textprep.utterance import Token

_LOOSE = str.maketrans(LOAN_LETTERS | {TEH_MARBUTA: HEH})


def loose_form(word: str) -> str:
    """What a word has in common with the ways in which it is typed."""
    if WORD.fullmatch(word):
        return bare_alefs(parse_word(word).letters).translate(_LOOSE)
    return word.casefold()


_KEYS = Interned(loose_form)


class Phrase(NamedTuple):
    written: tuple[str, ...]
    said: tuple[tuple[Word, ...], ...]
    """For each written word, the Arabic words that it is said as."""


class Phrases:
    """Finds phrases in a line. Each of `proclitics` may lead one that starts in Arabic."""

    def __init__(self, proclitics: Iterable[str]) -> None:
        self._proclitics = list(proclitics)
        self._by_keys: dict[tuple[str, ...], tuple[str, Phrase]] = {}
        self._lengths: dict[str, set[int]] = {}

    def __bool__(self) -> bool:
        return bool(self._by_keys)

    def add(self, phrase: Phrase) -> None:
        first, *rest = map(loose_form, phrase.written)
        clitics, old = self._by_keys.get((first, *rest), ("", phrase))
        if not clitics and old.said != phrase.said:
            raise ValueError(f"{' '.join(phrase.written)} is already listed. Keep one of them.")
        self._by_keys[first, *rest] = "", phrase
        for clitics in ["", *self._proclitics] if WORD.fullmatch(first) else [""]:
            led = loose_form(attach(clitics, strip_marks(phrase.written[0]))) if clitics else first
            self._by_keys.setdefault((led, *rest), (clitics, phrase))
            self._lengths.setdefault(led, set()).add(len(phrase.written))

    def find(self, tokens: Sequence[Token]) -> Iterator[tuple[int, str, Phrase]]:
        """The place, proclitics and entry of each match. The first wins, and then the longest."""
        keys, done = [_KEYS[token.text] for token in tokens], 0
        for start, key in enumerate(keys):
            if start < done or key not in self._lengths:
                continue
            for length in sorted(self._lengths[key], reverse=True):
                if found := self._by_keys.get(tuple(keys[start : start + length])):
                    yield start, *found
                    done = start + len(found[1].written)
                    break
