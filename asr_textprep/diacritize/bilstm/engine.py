"""Tokens to readings with the network. Each distinct token's letters are encoded once."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from asr_textprep.diacritize.bilstm import choices
from asr_textprep.diacritize.bilstm.runtime import Encoded, Runtime
from asr_textprep.diacritize.bilstm.symbols import HINT_IDS, symbol_ids
from asr_textprep.diacritize.convention import VOWEL_LETTERS, is_complete, places, with_sukuns
from asr_textprep.diacritize.readings import Ranked, Reading
from asr_textprep.diacritize.tokens import as_word
from asr_textprep.ngram.ragged import Rows, ranges
from asr_textprep.script.clitics import SPLITS
from asr_textprep.script.letters import ALEF, strip_marks
from asr_textprep.script.tables import CACHED_WORDS
from asr_textprep.script.words import CLUSTER, WORD, Word, parse_word

# Past this many letters of distinct words, the cache starts afresh.
_CACHE_LETTERS = 11 * CACHED_WORDS


class _Cache:
    """Every distinct token so far: its features, and the facts that limit its readings."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self.ids: dict[str, int] = {}
        self.words = Rows(runtime.word_width, np.uint8)
        self.letters = Rows(runtime.letter_width, np.uint8, 2 * _CACHE_LETTERS)
        self.letter_facts = Rows(3, np.uint8)  # symbol, hint, place
        self.word_facts = Rows(3, np.int64)  # first letter, length, possible splits

    def add(self, tokens: Sequence[str]) -> None:
        new = {token: as_word(token) for token in dict.fromkeys(tokens) if token not in self.ids}
        if not new:
            return
        ordered = sorted(new, key=lambda token: len(new[token].letters))
        words = [new[token] for token in ordered]
        forms = [(symbol_ids(w.letters), bytes(map(HINT_IDS.__getitem__, w.marks))) for w in words]
        lengths = np.array([len(word.letters) for word in words])
        starts = self.letters.count + lengths.cumsum() - lengths
        splits = [choices.split_bits(word.letters) for word in words]
        facts = [*zip(*forms, strict=True), [places(word.letters) for word in words]]
        self.ids.update((token, i) for i, token in enumerate(ordered, self.words.count))
        self.word_facts.extend(np.stack([starts, lengths, splits], 1))
        self.letter_facts.extend(np.stack([np.frombuffer(b"".join(f), np.uint8) for f in facts], 1))
        for word_features, letter_features in self._runtime.encode(forms):
            self.words.extend(word_features)
            self.letters.extend(letter_features)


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


@lru_cache(CACHED_WORDS)
def _decode(token: str, codes: bytes) -> Reading | None:
    if not WORD.match(token):
        return None
    typed = parse_word(token)
    is_last = [*[False] * (len(typed.letters) - 1), True]
    decoded = list(map(choices.decode_letter, typed.letters, codes, is_last))
    for i in _plain_alefs(token, typed) if any(typed.marks) else ():
        decoded[i] = typed.letters[i], ""
    spelled, labels = zip(*decoded, strict=True)
    letters = "".join(spelled)
    return Reading(typed, Word(letters, with_sukuns(letters, labels)), SPLITS[codes[-1]])


class Bilstm:
    """The `Engine` for a folder from `train_diacritizer`."""

    def __init__(self, folder: Path, torch_device: str | None = None) -> None:
        self._runtime = Runtime(folder, torch_device)
        self._cache: _Cache | None = None
        self._lock = threading.Lock()

    def _cached(self, tokens: Sequence[str], is_list: bool) -> _Cache:
        if is_list:
            (own := _Cache(self._runtime)).add(tokens)
            return own
        # The cache is put back only when whole, so an interrupt cannot leave it half-filled.
        cache, self._cache = self._cache, None
        if cache is None or cache.letters.count > _CACHE_LETTERS:
            cache = _Cache(self._runtime)
        cache.add(tokens)
        self._cache = cache
        return cache

    def _codes(
        self, tokens: Sequence[str], line_lengths: Sequence[int], n_best: int, is_list: bool
    ) -> tuple[NDArray[np.uint8], list[slice], NDArray[np.float32]]:
        """By rank, each token's letter codes and then its split; their places; probabilities."""
        with self._lock:
            cache = self._cached(tokens, is_list)
            ids = np.fromiter(map(cache.ids.__getitem__, tokens), np.int64, len(tokens))
            starts, lengths, splits = cache.word_facts.array.T
            encoded = Encoded(cache.words.array, cache.letters.array, starts, lengths)
            letter_facts = cache.letter_facts.array
        sizes = lengths[ids]
        ends = (sizes + 1).cumsum()
        codes = np.empty((n_best, ends[-1]), np.uint8)
        probabilities = np.empty((n_best, len(tokens)), np.float32)
        for running, letter_rows, scores in self._runtime.score(encoded, ids, line_lengths):
            size, split_at = sizes[running], ends[running] - 1
            codes[:, ranges(split_at - size, size)], probabilities[:, running] = (
                choices.choose_letters(scores, letter_facts[letter_rows], size, n_best)
            )
            first_letters = scores[size.cumsum() - size]
            codes[:, split_at] = choices.choose_splits(first_letters, splits[ids[running]])
        stops = ends.tolist()
        return codes, list(map(slice, [0, *stops], stops)), probabilities

    def rank(self, tokens: Sequence[str], line_lengths: Sequence[int], n_best: int) -> list[Ranked]:
        # The words of a list seldom come again, so they are kept out of the caches.
        is_list = len(line_lengths) > 0.9 * len(tokens)
        decode = _decode.__wrapped__ if is_list else _decode
        codes, spans, probabilities = self._codes(tokens, line_lengths, n_best, is_list)
        ranked: list[Ranked] = [{} for _ in tokens]
        for rank, (row, chances) in enumerate(zip(codes, probabilities, strict=True)):
            data = row.tobytes()
            listed = np.flatnonzero(chances >= (choices.NEGLIGIBLE if rank else 0))
            for i, chance in zip(listed.tolist(), chances[listed].tolist(), strict=True):
                if reading := decode(tokens[i], data[spans[i]]):
                    ranked[i][reading] = ranked[i].get(reading, 0) + chance
        return ranked
