"""One pass of the network gives each word its marks, its standard spelling and its proclitics."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.folders import ModelHandle
from asr_textprep.diacritize import choices
from asr_textprep.diacritize.convention import VOWEL_LETTERS, is_complete, with_sukuns
from asr_textprep.diacritize.runtime import DIACRITIZER, Encoded, Runtime
from asr_textprep.diacritize.symbols import HINT_IDS, TOKEN, stand_in, symbol_ids
from asr_textprep.ngram.ragged import ranges
from asr_textprep.script.clitics import SPLITS, WHOLE, Article, Split
from asr_textprep.script.compounds import second_word_at
from asr_textprep.script.letters import ALEF, SHORT_VOWELS, TANWEEN, strip_marks
from asr_textprep.script.words import CLUSTER, WORD, Word, parse_word

# Past this many letters of distinct words (about 100 MB), the cache starts afresh.
_CACHE_LETTERS = 600_000
_WITHOUT_TANWEEN = str.maketrans(TANWEEN, SHORT_VOWELS)


class Reading(NamedTuple):
    """What the network makes of one word in its context."""

    typed: Word
    """The word as it was typed."""
    meant: Word
    """The word in standard spelling, with all its marks."""
    split: Split

    @property
    def said(self) -> Word:
        """The word to pronounce. One that its writer marked in full is taken as it stands."""
        return self.typed if is_complete(self.typed) else self.meant


def _plain_alefs(token: str, typed: Word) -> list[int]:
    """The places of the alefs that the writer's marks show to be no hamza and no yeh.

    Such an alef holds the marks of the letter before it, or is bare in a fully marked word.
    """
    complete = is_complete(typed)
    return [
        i
        for i, (cluster, letter, mark) in enumerate(
            zip(CLUSTER.findall(token), *typed, strict=False)
        )
        if letter in VOWEL_LETTERS
        and not mark
        and (strip_marks(cluster) != cluster or (complete and letter == ALEF))
    ]


@lru_cache(200_000)
def _reading(token: str, codes: bytes) -> Reading | None:
    if not WORD.match(token):
        return None
    typed = parse_word(token)
    last = len(typed.letters) - 1
    decoded = [
        choices.decode_letter(letter, code, i == last)
        for i, (letter, code) in enumerate(zip(typed.letters, codes, strict=False))
    ]
    for i in _plain_alefs(token, typed) if any(typed.marks) else ():
        decoded[i] = typed.letters[i], ""
    letters = "".join([letter for letter, _ in decoded])
    marks = with_sukuns(letters, [label for _, label in decoded])
    return Reading(typed, Word(letters, marks), SPLITS[codes[-1]])


@lru_cache(200_000)
def _parts(token: str) -> tuple[str, ...]:
    """A token, or the two words that were run together in it."""
    letters = parse_word(token).letters if WORD.match(token) else ""
    at = second_word_at(letters)
    if not at or len(clusters := CLUSTER.findall(token)) != len(letters):
        return (token,)
    return "".join(clusters[:at]), "".join(clusters[at:])


def _joined(first: Reading, second: Reading | None) -> Reading:
    assert second is not None
    typed = Word(first.typed.letters + second.typed.letters, first.typed.marks + second.typed.marks)
    *stem, ending = first.meant.marks
    if ending[-1:] not in first.typed.marks[-1]:  # the first word is in construct: no tanween
        ending = ending.translate(_WITHOUT_TANWEEN)
    meant = Word(first.meant.letters + second.meant.letters, (*stem, ending, *second.meant.marks))
    return Reading(typed, meant, first.split._replace(article=Article.ABSENT))


@lru_cache(200_000)
def _own_reading(token: str) -> Reading | None:
    word = parse_word(token)
    return Reading(word, word, WHOLE) if is_complete(word) else None


def _as_marked(line: str) -> list[Reading] | None:
    """The writer's own readings, if every word in the line has all its marks."""
    readings = []
    for match in WORD.finditer(line):
        if (reading := _own_reading(match[0])) is None:
            return None
        readings.append(reading)
    return readings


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
        tokenised = [list(map(_parts, TOKEN.findall(line))) for line in lines]
        parts = list(chain.from_iterable(chain.from_iterable(tokenised)))
        with self._lock:
            lengths = [sum(map(len, line)) for line in tokenised]
            codes = self._codes(parts, lengths) if parts else []
        readings = map(_reading, parts, codes)
        return [
            [
                reading if len(token) == 1 else _joined(reading, next(readings))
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
        marked = list(map(_as_marked, lines))
        unread = [line for line, readings in zip(lines, marked, strict=True) if readings is None]
        read = iter(self.model.get().read(unread))
        return [next(read) if readings is None else readings for readings in marked]
