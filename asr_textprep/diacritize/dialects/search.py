"""Runs the exported network, and searches for the likeliest labels of words said alone."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from asr_textprep.diacritize.bilstm.runtime import open_graph
from asr_textprep.diacritize.bilstm.symbols import window_rows
from asr_textprep.diacritize.convention import HINTS
from asr_textprep.diacritize.dialects.features import (
    DECODER,
    ENCODER,
    HINT,
    OFFSETS,
    SYMBOL,
    WINDOWS,
    features,
    letter_ids,
)
from asr_textprep.diacritize.dialects.sounds import (
    LABELS,
    MAY_BE_SILENT,
    MOST_PROCLITIC_LETTERS,
    REFLEXES,
    VOWEL_MARKS,
)
from asr_textprep.script.letters import LETTERS, SHADDA
from asr_textprep.script.tables import Interned, read_table
from asr_textprep.script.words import Word

BEAM = 8
# A reading that falls this far behind the best, in nats, is given up.
_MARGIN = 7.0
_BATCH_WORDS = 512
_IMPOSSIBLE, _AGAINST_MARKS = -1e4, -30.0

# A word's readings as their labels, best first, each with its log probability.
Found = list[tuple[bytes, float]]


def _penalties(dialect: str) -> NDArray[np.float32]:
    """What is added to each label's score: by whether a proclitic may end, letter and hint."""
    reflexes = np.array([label.reflex or 0 for label in LABELS])
    doubled, ends = (np.array([label[i] for label in LABELS]) for i in (1, 3))
    is_vowel = np.array([label.reflex is None and label.vowel != "" for label in LABELS])
    by_letter = np.array(
        [(reflexes >= len(REFLEXES[x])) | (is_vowel & (x not in MAY_BE_SILENT)) for x in LETTERS]
    )
    for letter, sound, names in read_table(__file__, "own_sounds"):
        if dialect in names.split():
            own = REFLEXES[letter].index(sound)
            by_letter[LETTERS.index(letter)] = [label.reflex != own for label in LABELS]
    by_hint = []
    for is_thorough in (False, True):
        for hint in HINTS:
            vowel = np.array([hint.strip(SHADDA) not in VOWEL_MARKS[x.vowel] for x in LABELS])
            by_hint.append(vowel | (~doubled if SHADDA in hint else doubled & is_thorough))
    impossible = np.stack([by_letter | ends, by_letter])[:, :, None]
    return np.where(impossible, _IMPOSSIBLE, _AGAINST_MARKS * np.array(by_hint)).astype(np.float32)


class Search:
    """The network in `folder`, with a beam search over whole readings."""

    def __init__(self, folder: Path) -> None:
        self._encoder, self._decoder = open_graph(folder / ENCODER), open_graph(folder / DECODER)
        self._windows = np.load(folder / WINDOWS)
        self._state_width = self._decoder.get_inputs()[0].shape[1]
        self._penalties = Interned(_penalties)

    def _encoded(
        self, rows: NDArray[np.uint8], lengths: Sequence[int]
    ) -> Iterator[NDArray[np.uint8]]:
        start = 0
        for length, same in groupby(lengths):
            end = start + length * len(list(same))
            group = rows[start:end].reshape(-1, length, rows.shape[1]).swapaxes(0, 1)
            windows = self._windows.take(window_rows(group[..., SYMBOL], len(self._windows)), 0)
            inputs = {"features": group + OFFSETS, "windows": windows.sum(0, dtype=np.int16)}
            (letters,) = self._encoder.run(None, inputs)
            yield letters.swapaxes(0, 1).reshape(end - start, -1)
            start = end

    def _batch(self, words: Sequence[Word], dialect: str) -> list[Found]:
        """The readings of words that are sorted by length."""
        rows, lengths = features(words, dialect), np.array([len(word.letters) for word in words])
        encoded = np.concatenate(list(self._encoded(rows, lengths.tolist())))
        letters, starts = letter_ids("".join(w.letters for w in words)), lengths.cumsum() - lengths
        found: list[Found] = [[] for _ in words]
        # A row for each reading that is under way.
        owners, totals = np.arange(len(words)), np.zeros(len(words), np.float32)
        paths = np.full((len(words), 1), len(LABELS), np.uint8)
        hidden = np.full((len(words), self._state_width), 128, np.uint8)
        cell = np.zeros(hidden.shape, np.float32)
        for place in range(lengths[-1]):
            at, goes_on = starts[owners] + place, lengths[owners] > place + 1
            may_end = (goes_on & (place < MOST_PROCLITIC_LETTERS)).astype(np.intp)
            inputs = {
                "hidden": hidden,
                "cell": cell,
                "letters": encoded.take(at, 0),
                "before": paths[:, -1].astype(np.int64),
                "penalties": self._penalties[dialect][may_end, letters[at], rows[at, HINT]],
            }
            hidden, cell, scores, labels = self._decoder.run(None, inputs)
            scores = scores + totals[:, None]
            best = np.full(len(words), -np.inf, np.float32)
            np.maximum.at(best, owners, scores[:, 0])
            parents, ranks = np.nonzero(scores >= best[owners, None] - _MARGIN)
            order = np.lexsort((-scores[parents, ranks], owners[parents]))
            ordered = owners[parents[order]]
            order = order[np.arange(len(order)) - ordered.searchsorted(ordered) < BEAM]
            parents, ranks = parents[order], ranks[order]
            owners, totals = owners[parents], scores[parents, ranks]
            paths = np.column_stack([paths[parents], labels[parents, ranks].astype(np.uint8)])
            done = np.count_nonzero(~goes_on[parents])
            for owner, path, total in zip(
                owners[:done].tolist(), paths, totals.tolist(), strict=False
            ):
                found[owner].append((path.tobytes()[1:], total))
            owners, totals, paths = owners[done:], totals[done:], paths[done:]
            hidden, cell = hidden[parents[done:]], cell[parents[done:]]
        return found

    def __call__(self, words: Sequence[Word], dialect: str) -> list[Found]:
        order = sorted(range(len(words)), key=lambda i: len(words[i].letters))
        found: list[Found] = [[]] * len(words)
        for start in range(0, len(order), _BATCH_WORDS):
            batch = order[start : start + _BATCH_WORDS]
            for i, own in zip(batch, self._batch([words[i] for i in batch], dialect), strict=True):
                found[i] = own
        return found
