"""One pass of the network gives each word its marks, its standard spelling and its proclitics."""

import threading
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.folders import ModelHandle
from asr_textprep.diacritize import choices
from asr_textprep.diacritize.readings import Reading, as_marked, decode_reading, joined, token_parts
from asr_textprep.diacritize.runtime import DIACRITIZER, Encoded, Runtime
from asr_textprep.diacritize.symbols import HINT_IDS, TOKEN, stand_in, symbol_ids
from asr_textprep.ngram.ragged import ranges
from asr_textprep.script.words import WORD, Word, parse_word

# Past this many letters of distinct words (about 100 MB), the cache starts afresh.
_CACHE_LETTERS = 600_000


class _Rows:
    """An array that grows at its end."""

    def __init__(self, width: int, dtype: type) -> None:
        self.array: NDArray[Any] = np.empty((0, width), dtype)
        self.count = 0

    def extend(self, rows: NDArray[Any]) -> None:
        end = self.count + len(rows)
        if end > len(self.array):
            grown = np.empty((2 * end, self.array.shape[1]), self.array.dtype)
            grown[: self.count] = self.array[: self.count]
            self.array = grown
        self.array[self.count : end] = rows
        self.count = end


class _Cache:
    """Every distinct token so far: its features, and the facts that limit its readings."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self.ids: dict[str, int] = {}
        self.words = _Rows(runtime.word_width, np.uint8)
        self.letters = _Rows(runtime.letter_width, np.uint8)
        self.letter_facts = _Rows(3, np.uint8)  # symbol, hint, place
        self.word_facts = _Rows(3, np.int64)  # first letter, length, possible splits

    def add(self, tokens: Sequence[str]) -> None:
        new = {
            token: parse_word(token) if WORD.match(token) else Word(stand_in(token), ("",))
            for token in dict.fromkeys(tokens)
            if token not in self.ids
        }
        if not new:
            return
        ordered = sorted(new, key=lambda token: len(new[token].letters))
        words = [new[token] for token in ordered]
        forms = [(symbol_ids(w.letters), bytes(map(HINT_IDS.__getitem__, w.marks))) for w in words]
        lengths = np.array([len(word.letters) for word in words])
        starts = self.letters.count + lengths.cumsum() - lengths
        splits = [choices.split_bits(w.letters) if self._runtime.knows_splits else 1 for w in words]
        facts = [*zip(*forms, strict=True), [choices.places(word.letters) for word in words]]
        self.ids.update((token, i) for i, token in enumerate(ordered, self.words.count))
        self.word_facts.extend(np.stack([starts, lengths, splits], 1))
        self.letter_facts.extend(np.stack([np.frombuffer(b"".join(f), np.uint8) for f in facts], 1))
        for word_features, letter_features in self._runtime.encode(forms):
            self.words.extend(word_features)
            self.letters.extend(letter_features)


class _Model:
    def __init__(self, folder: Path) -> None:
        self.runtime = Runtime(folder)
        self._cache: _Cache | None = None
        self._lock = threading.Lock()

    def _codes(self, tokens: Sequence[str], line_lengths: Sequence[int]) -> list[bytes]:
        """For each running token, the code of each letter and then that of its split."""
        # The cache is put back only when whole, so an interrupt cannot leave it half-filled.
        cache, self._cache = self._cache, None
        if cache is None or cache.letters.count > _CACHE_LETTERS:
            cache = _Cache(self.runtime)
        cache.add(tokens)
        self._cache = cache
        ids = np.fromiter(map(cache.ids.__getitem__, tokens), np.int64, len(tokens))
        starts, lengths, splits = cache.word_facts.array.T
        encoded = Encoded(cache.words.array, cache.letters.array, starts, lengths)
        sizes = lengths[ids]
        ends = (sizes + 1).cumsum()
        codes = np.empty(ends[-1], np.uint8)
        for running, letter_rows, scores in self.runtime.score(encoded, ids, line_lengths):
            size, split_at = sizes[running], ends[running] - 1
            facts = cache.letter_facts.array[letter_rows]
            codes[ranges(split_at - size, size)] = choices.choose_letters(scores, facts)
            first_letters = scores[size.cumsum() - size]
            codes[split_at] = choices.choose_splits(first_letters, splits[ids[running]])
        data, stops = codes.tobytes(), ends.tolist()
        return [data[start:stop] for start, stop in zip([0, *stops], stops, strict=False)]

    def read(self, lines: Sequence[str]) -> list[list[Reading]]:
        tokenised = [list(map(token_parts, TOKEN.findall(line))) for line in lines]
        parts = list(chain.from_iterable(chain.from_iterable(tokenised)))
        lengths = [sum(map(len, line)) for line in tokenised]
        with self._lock:
            codes = self._codes(parts, lengths) if parts else []
        readings = map(decode_reading, parts, codes)
        return [
            [
                reading if len(token) == 1 else joined(reading, next(readings))
                for token, reading in zip(line, readings, strict=False)
                if reading
            ]
            for line in tokenised
        ]


class Reader:
    """Reads lines with the model in the folder `model`, or with the bundled one."""

    def __init__(self, model: PathLike | None = None) -> None:
        self.model = ModelHandle(_Model, DIACRITIZER, model)

    def read(self, lines: Sequence[str]) -> list[list[Reading]]:
        """For each line, a reading for each match of `WORD`.

        If the model was trained without a morphology database, the bundled one gives the splits.
        """
        model = self.model.get()
        readings = model.read(lines)
        if model.runtime.knows_splits:
            return readings
        return [
            [own._replace(split=other.split) for own, other in zip(*pair, strict=True)]
            for pair in zip(readings, Reader().read(lines), strict=True)
        ]

    def read_marks(self, lines: Sequence[str]) -> list[list[Reading]]:
        """As `read`, where only the marks matter: a fully marked line needs no network."""
        marked = list(map(as_marked, lines))
        unread = [line for line, readings in zip(lines, marked, strict=True) if readings is None]
        read = iter(self.model.get().read(unread))
        return [next(read) if readings is None else readings for readings in marked]
