"""Tokens to readings with the network. Each distinct token's letters are encoded once."""

import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr_textprep.corpus.folders import kind_of, open_model
from asr_textprep.diacritize.bilstm import choices
from asr_textprep.diacritize.bilstm.phrases import (
    Hashes,
    PhraseTable,
    Rivals,
    phrase_hashes,
    row_hashes,
    word_hashes,
)
from asr_textprep.diacritize.bilstm.runtime import Encoded, Runtime, Scorer
from asr_textprep.diacritize.bilstm.symbols import HINT_IDS, symbol_ids
from asr_textprep.diacritize.convention import VOWEL_LETTERS, is_complete, places, with_sukuns
from asr_textprep.diacritize.readings import Ranked, Reading
from asr_textprep.diacritize.tokens import as_word
from asr_textprep.models.kinds import DIACRITIZER, LOADERS
from asr_textprep.ngram.ragged import Rows
from asr_textprep.script.clitics import SPLITS
from asr_textprep.script.letters import ALEF, strip_marks
from asr_textprep.script.tables import CACHED_WORDS
from asr_textprep.script.words import CLUSTER, WORD, Word, parse_word


class _Cache:
    """Every distinct token so far: its features, and the facts that limit its readings."""

    def __init__(self, runtime: Scorer, letters: int = 0) -> None:
        self._runtime = runtime
        self.ids: dict[str, int] = {}
        self.texts: list[str] = []
        self.words = Rows(runtime.word_width, np.uint8)
        self.letters = Rows(runtime.letter_width, np.uint8, 2 * letters)
        self.letter_facts = Rows(3, np.uint8)  # symbol, hint, place
        self.word_facts = Rows(4, np.int64)  # first letter, length, possible splits, hash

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
        columns = [*zip(*forms, strict=True), [places(word.letters) for word in words]]
        facts = np.stack([np.frombuffer(b"".join(column), np.uint8) for column in columns], 1)
        hashes = word_hashes(facts[:, 0], lengths).view(np.int64)
        self.ids.update((token, i) for i, token in enumerate(ordered, self.words.count))
        self.texts += ordered
        self.word_facts.extend(np.stack([starts, lengths, splits, hashes], 1))
        self.letter_facts.extend(facts)
        for word_features, letter_features in self._runtime.encode(forms):
            self.words.extend(word_features)
            self.letters.extend(letter_features)


class _Scored(NamedTuple):
    """Some running tokens with a row each, and their letters' facts and scores."""

    tokens: NDArray[np.int64]
    lengths: NDArray[np.int64]
    splits: NDArray[np.int64]
    phrases: Hashes
    facts: NDArray[np.uint8]
    scores: NDArray[np.float32]


class Doubts(NamedTuple):
    """Some running tokens, the hashes of their greedy readings, and rivals with their scores."""

    tokens: NDArray[np.int64]
    greedy: Hashes
    rivals: Rivals
    scores: NDArray[np.float32]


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
    """The `Engine` that decodes what `scorer` makes of the network in `folder`."""

    def __init__(
        self, folder: Path, scorer: Scorer | None = None, cached_words: int = CACHED_WORDS
    ) -> None:
        self._runtime = scorer or Runtime(folder)
        kind = LOADERS[kind_of(folder) or DIACRITIZER.name].kind
        settings = open_model(folder, kind, ()).get("settings", {})
        self._temperature = settings.get("temperature", choices.TEMPERATURE)
        self.phrases = PhraseTable.read(folder, kind)
        # Past this many letters of distinct words, the cache starts afresh.
        self._cache_letters = 11 * cached_words
        self._cache: _Cache | None = None
        self._lock = threading.Lock()

    def _cached(self, tokens: Sequence[str], is_list: bool) -> _Cache:
        if is_list:
            (own := _Cache(self._runtime)).add(tokens)
            return own
        # The cache is put back only when whole, so an interrupt cannot leave it half-filled.
        cache, self._cache = self._cache, None
        if cache is None or cache.letters.count > self._cache_letters:
            cache = _Cache(self._runtime, self._cache_letters)
        cache.add(tokens)
        self._cache = cache
        return cache

    def _scored(
        self, tokens: Sequence[str], line_lengths: Sequence[int], is_list: bool
    ) -> Iterator[_Scored]:
        with self._lock:
            cache = self._cached(tokens, is_list)
            ids = np.fromiter(map(cache.ids.__getitem__, tokens), np.int64, len(tokens))
            starts, lengths, splits, hashes = cache.word_facts.array.T
            encoded = Encoded(cache.words.array, cache.letters.array, starts, lengths, cache.texts)
            letter_facts = cache.letter_facts.array
        phrases = phrase_hashes(hashes[ids].view(np.uint64), line_lengths)
        for running, letter_rows, scores in self._runtime.score(encoded, ids, line_lengths):
            own, facts = ids[running], letter_facts[letter_rows]
            yield _Scored(running, lengths[own], splits[own], phrases[running], facts, scores)

    def _codes(
        self, tokens: Sequence[str], line_lengths: Sequence[int], n_best: int, is_list: bool
    ) -> tuple[NDArray[np.uint8], list[slice], NDArray[np.float32]]:
        """By rank, each token's letter codes and then its split; their places; probabilities."""
        parts, used = [], 0
        places = np.empty((2, len(tokens)), np.int64)
        probabilities = np.empty((n_best, len(tokens)), np.float32)
        for batch in self._scored(tokens, line_lengths, is_list):
            bonuses, ends = partial(self.phrases.bonuses, batch.phrases), batch.lengths.cumsum()
            codes, probabilities[:, batch.tokens] = choices.choose_letters(
                batch.scores, batch.facts, batch.lengths, n_best, bonuses, self._temperature
            )
            splits = choices.choose_splits(batch.scores[ends - batch.lengths], batch.splits)
            parts.append(np.insert(codes.astype(np.uint8), ends, splits, 1))
            stops = used + (batch.lengths + 1).cumsum()
            places[:, batch.tokens], used = (stops - batch.lengths - 1, stops), stops[-1]
        return np.concatenate(parts, 1), list(map(slice, *places.tolist())), probabilities

    def doubts(self, tokens: Sequence[str], line_lengths: Sequence[int]) -> Iterator[Doubts]:
        """What a phrase table learns from."""
        for batch in self._scored(tokens, line_lengths, False):
            penalties, _ = choices.label_penalties(batch.scores, batch.facts)
            first, _, beams = choices.search(batch.scores, penalties, batch.lengths)
            rivals = Rivals.of(batch.phrases, beams)
            scores = beams.log_probs[rivals.ranks, rivals.words] + self.phrases.sums(rivals.keys)
            rivals = rivals._replace(words=beams.words[rivals.words])
            yield Doubts(batch.tokens, row_hashes(first, batch.lengths)[:, 1], rivals, scores)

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
