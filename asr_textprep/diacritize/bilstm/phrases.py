"""The phrase table: what to add to a reading's score, by the words around it.

A small network cannot remember thirty million words, and Arabic prose is full of set phrases.
The table holds a weight for each pair of a phrase and a reading that the network misjudges. It
keeps 32 bits of the pair's hash, and no text. Stored tables depend on every constant here.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from asr_textprep.corpus.folders import Kind, open_model
from asr_textprep.diacritize.bilstm.choices import DOUBT, Beams
from asr_textprep.diacritize.bilstm.folder import PHRASES
from asr_textprep.diacritize.bilstm.symbols import FIRST_PUNCTUATION, SKELETON_IDS, symbol_ids
from asr_textprep.models.kinds import DIACRITIZER
from asr_textprep.ngram.ragged import ranges

# The words of each phrase, counted from the one that is read. The first phrase goes with a
# reading's marks up to its last letter, and the others with all its marks.
SPANS = ((0,), (0,), (-1, 0), (0, 1), (-2, -1, 0), (0, 1, 2))
_WITH_ENDING = [0] + [1] * (len(SPANS) - 1)
_REACH = 2
# An entry is the low 12 bits of a key, and the place of its weight in this list.
WEIGHTS = np.array(
    [-3, -2, -1.4, -0.9, -0.5, 0.3, 0.5, 0.7, 0.95, 1.25, 1.6, 2, 2.6, 3.3, 4.2, 5.5], np.float32
)
LEAST_WEIGHT = 0.15
_LOW_BITS, _WEIGHT_BITS = 12, 4
_BUCKETS = 1 << (32 - _LOW_BITS)
_CANDIDATES = 4
_LEAST_LOG_PROB = -8

Hashes = NDArray[np.uint64]
Keys = NDArray[np.uint32]


def _mixed(hashes: Hashes) -> Hashes:
    hashes = hashes * np.uint64(0x9E3779B97F4A7C15)
    return hashes ^ hashes >> np.uint64(29)


def row_hashes(values: NDArray[np.integer[Any]], lengths: NDArray[np.int64]) -> Hashes:
    """For rows of bytes that lie end to end: the hash of each without its last byte, and whole."""
    ends = lengths.cumsum()
    places = ranges(np.ones_like(lengths), lengths)
    parts = _mixed(_mixed((values + (places << 8)).astype(np.uint64)))
    whole = np.add.reduceat(parts, ends - lengths, axis=-1)
    return np.stack([whole - parts[..., ends - 1], whole], -1)


def word_hashes(symbols: NDArray[np.uint8], lengths: NDArray[np.int64]) -> Hashes:
    """Hamza and dots do not count. Punctuation is 0, like the edge of a line."""
    is_spoken = symbols[lengths.cumsum() - 1] < FIRST_PUNCTUATION
    return np.asarray(row_hashes(SKELETON_IDS[symbols], lengths)[:, 1] * is_spoken)


def phrase_hashes(words: Hashes, line_lengths: Sequence[int]) -> Hashes:
    """For the hashes of running words, those of their phrases: [word, span]."""
    lines = np.repeat(np.arange(1, len(line_lengths) + 1), line_lengths)
    places = np.arange(len(words)) + _REACH * lines
    padded = np.zeros(places[-1] + _REACH + 1, np.uint64)
    padded[places] = words
    phrases = np.tile(np.arange(1, len(SPANS) + 1, dtype=np.uint64), (len(words), 1))
    for offset in range(-_REACH, _REACH + 1):
        spans = [i for i, span in enumerate(SPANS) if offset in span]
        phrases[:, spans] = _mixed(phrases[:, spans] + padded[places + offset, None])
    return phrases


class Candidates(NamedTuple):
    """The readings in some `Beams` that the table can choose between, word by word."""

    words: NDArray[np.int64]
    ranks: NDArray[np.int64]
    readings: Hashes
    keys: Keys
    """[reading, span]"""

    @classmethod
    def of(cls, phrases: Hashes, beams: Beams) -> Self:
        log_probs = beams.log_probs[:_CANDIDATES]
        words, ranks = np.nonzero(((log_probs > _LEAST_LOG_PROB) & (log_probs[0] < DOUBT)).T)
        marks = row_hashes(beams.labels[:_CANDIDATES], beams.lengths)[ranks, words]
        keys = _mixed(_mixed(phrases[beams.words[words]] + marks[:, _WITH_ENDING]))
        return cls(words, ranks, marks[:, 1], (keys >> np.uint64(32)).astype(np.uint32))


def stem_keys(words: Sequence[str], labels: bytes) -> Keys:
    """The key for the first span of each word, from its letters and all the labels' ids."""
    lengths = np.fromiter(map(len, words), np.int64)
    symbols = np.frombuffer(symbol_ids("".join(words)), np.uint8)
    phrases = phrase_hashes(word_hashes(symbols, lengths), [len(words)])
    readings = np.frombuffer(labels, np.uint8).astype(np.int64)[None]
    in_doubt = np.full((1, len(words)), -1, np.float32)
    beams = Beams(np.arange(len(words)), lengths, readings, in_doubt)
    return Candidates.of(phrases, beams).keys[:, 0]


class PhraseTable:
    """Keys in order, in buckets by their high bits. An entry takes two bytes."""

    def __init__(self, sizes: NDArray[np.uint8], entries: NDArray[np.uint16]) -> None:
        self._sizes, self._entries = sizes, entries
        self._starts = np.insert(sizes, 0, 0).cumsum(dtype=np.int32)

    def __len__(self) -> int:
        return len(self._entries)

    @classmethod
    def read(cls, folder: Path, kind: Kind = DIACRITIZER) -> Self:
        """A model's table, which is empty if it has none."""
        if PHRASES not in open_model(folder, kind, ())["files"]:
            return cls(np.zeros(_BUCKETS, np.uint8), np.empty(0, np.uint16))
        open_model(folder, kind, [PHRASES])
        with np.load(folder / PHRASES) as saved:
            return cls(saved["sizes"], saved["entries"])

    def write(self, folder: Path) -> None:
        np.savez(folder / PHRASES, allow_pickle=False, sizes=self._sizes, entries=self._entries)

    def plus(self, keys: Keys, weights: NDArray[np.float32]) -> Self:
        """With `weights` added to those of `keys`. Each becomes the nearest of `WEIGHTS`, or 0."""
        high = np.repeat(np.arange(_BUCKETS, dtype=np.uint32), self._sizes) << _LOW_BITS
        own_keys, own = high | self._entries >> _WEIGHT_BITS, WEIGHTS[self._entries % len(WEIGHTS)]
        keys, owners = np.unique(np.concatenate([own_keys, keys]), return_inverse=True)
        sums = np.bincount(owners, np.concatenate([own, weights]))
        kept = np.abs(sums) > LEAST_WEIGHT
        keys, sums = keys[kept], sums[kept]
        levels = np.searchsorted((WEIGHTS[:-1] + WEIGHTS[1:]) / 2, sums)
        sizes = np.bincount(keys >> _LOW_BITS, minlength=_BUCKETS).astype(np.uint8)
        return type(self)(sizes, (keys << _WEIGHT_BITS | levels).astype(np.uint16))

    def sums(self, keys: Keys) -> NDArray[np.float32]:
        """The total weight of each row of `keys`."""
        buckets = (keys.ravel() >> _LOW_BITS).astype(np.int64)
        starts = self._starts.take(buckets).astype(np.int64)
        sizes = self._starts[1:].take(buckets) - starts
        entries = self._entries.take(ranges(starts, sizes))
        wanted = (keys << _WEIGHT_BITS).astype(np.uint16).repeat(sizes)
        found = np.flatnonzero(entries ^ wanted < len(WEIGHTS))
        rows = np.arange(len(keys)).repeat(sizes.reshape(keys.shape).sum(1))[found]
        return np.bincount(rows, WEIGHTS[entries[found] % len(WEIGHTS)], len(keys)).astype(
            np.float32
        )

    def bonuses(self, phrases: Hashes, beams: Beams) -> NDArray[np.float32]:
        """What to add to `beams.log_probs`."""
        candidates, bonuses = Candidates.of(phrases, beams), np.zeros_like(beams.log_probs)
        bonuses[candidates.ranks, candidates.words] = self.sums(candidates.keys)
        return bonuses
