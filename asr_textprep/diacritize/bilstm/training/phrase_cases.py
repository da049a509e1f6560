"""Vowelized lines to the cases that a phrase table learns from."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from asr_textprep.corpus.notes import Event, Note
from asr_textprep.diacritize.bilstm.engine import Bilstm
from asr_textprep.diacritize.bilstm.phrases import (
    SPANS,
    Keys,
    row_hashes,
    stem_keys,
)
from asr_textprep.diacritize.convention import LABELS, in_convention, without_helping_vowels
from asr_textprep.diacritize.readings import own_reading
from asr_textprep.diacritize.tokens import TOKEN, as_word
from asr_textprep.script.letters import SUKUN
from asr_textprep.script.words import WORD

_CACHED_WORDS = 300_000
_NO_KEYS = np.empty(0, np.uint32)
# No reading has this label.
_UNKNOWN = bytes([len(LABELS)])


class Cases(NamedTuple):
    """The candidate readings of words that a model doubts, a row each. One of a word's is right."""

    keys: Keys
    scores: NDArray[np.float32]
    is_right: NDArray[np.bool_]
    is_first: NDArray[np.bool_]
    stems: Keys = _NO_KEYS
    """Not in rows: the key of each fully marked word with its marks up to the last letter."""

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        flags = np.empty(0, bool)
        nothing = _NO_KEYS.reshape(0, len(SPANS)), np.empty(0, np.float32), flags, flags, _NO_KEYS
        return cls(*map(np.concatenate, zip(nothing, *parts, strict=True)))


@lru_cache(2 * _CACHED_WORDS)
def _bare_and_labels(token: str) -> tuple[str, bytes]:
    typed, reading = as_word(token), own_reading(token)
    word = in_convention(reading.meant) if reading and any(typed.marks) else None
    labels = word and bytes(LABELS.index(mark.replace(SUKUN, "")) for mark in word.marks)
    return typed.letters, labels or _UNKNOWN


class CaseFinder:
    """A stage that gives the cases in some lines, and how many words there have all their marks."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._engine: Bilstm | None = None

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_engine": None}

    def __call__(self, lines: Sequence[str], notes: list[Note]) -> tuple[Cases, int]:
        rows = {}
        for index, line in enumerate(lines):
            row = TOKEN.findall(without_helping_vowels(line))
            unknown = [token for token in row if _bare_and_labels(token)[1] == _UNKNOWN]
            notes += (Note(index, Event.UNMARKED, word) for word in unknown if WORD.match(word))
            if len(unknown) < len(row):
                rows[index] = row
        if not rows:
            return Cases.joined([]), 0
        self._engine = self._engine or Bilstm(self._folder, cached_words=_CACHED_WORDS)
        typed, sizes = list(chain.from_iterable(rows.values())), list(map(len, rows.values()))
        tokens, labels = zip(*map(_bare_and_labels, typed), strict=True)
        lengths = np.fromiter(map(len, labels), np.int64)
        right = row_hashes(np.frombuffer(b"".join(labels), np.uint8), lengths)[:, 1]
        parts, unreached = [], np.array([own != _UNKNOWN for own in labels])
        known = int(unreached.sum())
        for places, greedy, candidates, scores in self._engine.doubts(tokens, sizes):
            is_right = candidates.readings == right[places[candidates.words]]
            columns = candidates.keys, scores, is_right, candidates.ranks == 0
            kept = np.isin(candidates.words, candidates.words[is_right])
            parts.append(Cases._make([*(column[kept] for column in columns), _NO_KEYS]))
            unreached[places[greedy == right[places]]] = False
            unreached[places[candidates.words[is_right]]] = False
        indices = np.repeat(list(rows), sizes).tolist()
        notes += (Note(indices[i], Event.UNREACHED, typed[i]) for i in np.flatnonzero(unreached))
        marked = {pair for pair in zip(tokens, labels, strict=True) if pair[1] != _UNKNOWN}
        stems = stem_keys([word for word, _ in marked], b"".join(own for _, own in marked))
        return Cases.joined(parts)._replace(stems=stems), known
