"""Tokens to readings with a BiLSTM: its scores, the search among them, and the phrase table."""

import threading
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr_textprep.corpus.folders import kind_of, open_model
from asr_textprep.diacritize.bilstm import choices
from asr_textprep.diacritize.bilstm.phrases import (
    Candidates,
    Hashes,
    PhraseTable,
    phrase_hashes,
    row_hashes,
)
from asr_textprep.diacritize.bilstm.runtime import Encoded, Runtime, Scorer
from asr_textprep.diacritize.bilstm.symbols import SYMBOLS
from asr_textprep.diacritize.bilstm.vocabulary import Vocabulary
from asr_textprep.diacritize.bilstm.writing import CODE_POINTS, readings_of
from asr_textprep.diacritize.tokens import STAND_INS
from asr_textprep.models.kinds import DIACRITIZER, LOADERS
from asr_textprep.ngram.ragged import ranges
from asr_textprep.script.tables import CACHED_WORDS
from asr_textprep.utterance import NBest

_FIRST_STAND_IN = SYMBOLS.index(STAND_INS[0])


class _Batch(NamedTuple):
    """Some running tokens with a row each, and their letters' facts and scores."""

    tokens: NDArray[np.int64]
    lengths: NDArray[np.int64]
    splits: NDArray[np.int64]
    is_bare: NDArray[np.bool_]
    phrases: Hashes
    facts: NDArray[np.uint8]
    code_points: NDArray[np.uint16]
    scores: NDArray[np.float32]


class CloseCalls(NamedTuple):
    """Some running tokens, the hashes of their greedy readings, and the scored candidates."""

    tokens: NDArray[np.int64]
    greedy: Hashes
    candidates: Candidates
    scores: NDArray[np.float32]


class Bilstm:
    """The `Engine` that decodes what `scorer` makes of the network in `folder`."""

    def __init__(
        self, folder: Path, scorer: Scorer | None = None, cached_words: int = 2 * CACHED_WORDS
    ) -> None:
        self._scorer = scorer or Runtime(folder)
        kind = LOADERS[kind_of(folder) or DIACRITIZER.name].kind
        settings = open_model(folder, kind, ()).get("settings", {})
        self._temperature = settings.get("temperature", choices.TEMPERATURE)
        self._columns = choices.score_columns(folder, settings)
        self.phrases = PhraseTable.read(folder, kind)
        # Past this many letters of distinct words, the vocabulary starts afresh.
        self._most_letters = 11 * cached_words
        self._vocabulary: Vocabulary | None = None
        self._lock = threading.Lock()

    def _batches(
        self, tokens: Sequence[str], line_lengths: Sequence[int], only: Sequence[int] = ()
    ) -> Iterator[_Batch]:
        with self._lock:
            # It is put back only when whole, so an interrupt cannot leave it half-filled.
            known, self._vocabulary = self._vocabulary, None
            if known is None or known.letters.count > self._most_letters:
                known = Vocabulary(self._scorer, self._most_letters)
            known.add(tokens)
            self._vocabulary = known
            ids = np.fromiter(map(known.ids.__getitem__, tokens), np.int64, len(tokens))
            starts, lengths, splits, hashes, is_bare = known.word_facts.array.T
            encoded = Encoded(known.words.array, known.letters.array, starts, lengths, known.texts)
            letter_facts = known.letter_facts.array
        phrases = phrase_hashes(hashes[ids].view(np.uint64), line_lengths)
        for running, letter_rows, scores in self._scorer.score(encoded, ids, line_lengths):
            if only:
                is_kept = np.isin(running, only)
                kept = is_kept.repeat(lengths[ids[running]])
                running, letter_rows, scores = running[is_kept], letter_rows[kept], scores[kept]
            if not len(running):
                continue
            own, facts = ids[running], letter_facts.take(letter_rows, 0)
            if self._columns is not None:
                scores = choices.in_our_columns(scores, self._columns)
            letters = facts[:, :3].astype(np.uint8), facts[:, 3], scores
            yield _Batch(
                running, lengths[own], splits[own], is_bare[own] > 0, phrases[running], *letters
            )

    def doubts(self, tokens: Sequence[str], line_lengths: Sequence[int]) -> Iterator[CloseCalls]:
        """The words that the network is unsure of, from which a phrase table learns."""
        for batch in self._batches(tokens, line_lengths):
            penalties, _ = choices.label_penalties(batch.scores, batch.facts)
            first, _, beams = choices.search(batch.scores, penalties, batch.lengths)
            found = Candidates.of(batch.phrases, beams)
            scores = beams.log_probs[found.ranks, found.words] + self.phrases.sums(found.keys)
            found = found._replace(words=beams.words[found.words])
            yield CloseCalls(batch.tokens, row_hashes(first, batch.lengths)[:, 1], found, scores)

    def rank(
        self,
        tokens: Sequence[str],
        line_lengths: Sequence[int],
        n_best: int,
        only: Sequence[int] = (),
    ) -> list[NBest]:
        ranked: list[NBest] = [{} for _ in tokens]
        for batch in self._batches(tokens, line_lengths, only):
            starts = batch.lengths.cumsum() - batch.lengths
            bonuses = partial(self.phrases.bonuses, batch.phrases)
            symbols, labels, chances = choices.choose_letters(
                batch.scores, batch.facts, batch.lengths, n_best, bonuses, self._temperature
            )
            splits = choices.choose_splits(batch.scores[starts], batch.splits)
            is_listed = chances >= choices.NEGLIGIBLE
            is_listed[0] = True
            ranks, words = np.nonzero(is_listed & (batch.facts[starts, 0] < _FIRST_STAND_IN))
            places, lengths = batch.tokens[words].tolist(), batch.lengths[words]
            letters = ranges(starts[words], lengths)
            chosen = ranks.repeat(lengths) * labels.shape[1] + letters
            meant = symbols.take(chosen)
            # A loan letter shares its symbol with an Arabic one, and keeps its own code point.
            is_kept = meant == batch.facts[letters, 0]
            code_points = np.where(is_kept, batch.code_points[letters], CODE_POINTS[meant])
            typed = list(map(tokens.__getitem__, places))
            written = (code_points, meant, labels.take(chosen)), np.flatnonzero(~is_kept)
            found = readings_of(typed, batch.is_bare[words], lengths, splits[words], *written)
            for i, reading, chance in zip(
                places, found, chances[ranks, words].tolist(), strict=True
            ):
                # Typed marks can make two readings the same.
                if ranked[i].setdefault(reading, chance) is not chance:
                    ranked[i][reading] += chance
        return ranked
