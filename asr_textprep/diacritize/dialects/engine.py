"""Tokens to dialect readings. Each distinct word is searched once, and context ranks them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asr_textprep.corpus.folders import open_model
from asr_textprep.diacritize.dialects.context import FACTS, sign_facts, table_rows, word_facts
from asr_textprep.diacritize.dialects.features import CONTEXT, GRAPHS, NAMES, WINDOWS
from asr_textprep.diacritize.dialects.search import Found, Search
from asr_textprep.diacritize.dialects.sounds import marks_of, reading_of
from asr_textprep.errors import check_choice
from asr_textprep.models.kinds import DIALECT_MODEL
from asr_textprep.script.tables import CACHED_WORDS
from asr_textprep.script.words import WORD, Word, parse_word
from asr_textprep.utterance import NBest, Reading

_NEGLIGIBLE = 0.002


class _Candidates(dict[int, Reading]):
    """A token's readings by their rank when it is said alone. Each is written when first needed."""

    __slots__ = ("facts", "found", "token", "word")

    def __init__(self, token: str, word: Word, found: Found) -> None:
        self.token, self.word, self.found = token, word, found
        self.facts = word_facts(word.letters, found) if found else sign_facts(token)

    def __missing__(self, rank: int) -> Reading:
        reading = self[rank] = reading_of(self.token, self.word, self.found[rank][0])
        return reading


class DialectEngine:
    """The `Engine` of one dialect."""

    def __init__(self, name: str, search: Search, table: NDArray[Any], temperature: float) -> None:
        self._name, self._search, self._table, self._temperature = name, search, table, temperature
        self._known: dict[str, _Candidates] = {}

    def _found(self, words: Sequence[Word]) -> list[Found]:
        """A word with the very marks of some readings of its bare letters gets those readings.

        Marks would sway the network even on sounds that they do not show, and our own must not.
        """
        bare = [Word(letters, ("",) * len(letters)) for letters, _ in words]
        found = self._search(bare, self._name)
        for i, word in enumerate(words):
            if any(word.marks):
                found[i] = [own for own in found[i] if marks_of(bare[i], own[0]) == word.marks]
        rest = [i for i, own in enumerate(found) if not own]
        for i, own in zip(rest, self._search([words[i] for i in rest], self._name), strict=True):
            found[i] = own
        return found

    def _candidates(self, tokens: Sequence[str]) -> list[_Candidates]:
        # A full cache is replaced, not cleared, since another thread may be using it.
        known = self._known = self._known if len(self._known) < 2 * CACHED_WORDS else {}
        new = [token for token in dict.fromkeys(tokens) if token not in known]
        words = {token: parse_word(token) for token in new if WORD.match(token)}
        found = dict(zip(words, self._found(list(words.values())), strict=True))
        for token in new:
            known[token] = _Candidates(token, words.get(token, Word("", ())), found.get(token, []))
        return list(map(known.__getitem__, tokens))

    def rank(
        self,
        tokens: Sequence[str],
        line_lengths: Sequence[int],
        n_best: int,
        only: Sequence[int] = (),
    ) -> list[NBest]:
        candidates = self._candidates(tokens)
        facts = np.frombuffer(b"".join([own.facts for own in candidates]), FACTS)
        scores = facts["readings"]["score"] / np.float32(self._temperature)
        for weights in self._table.take(table_rows(facts, line_lengths)):
            scores += weights
        order = np.argsort(-scores, 1, kind="stable")
        scores = np.take_along_axis(scores, order, 1)
        odds = np.exp(scores - scores[:, :1])
        chances = (odds / odds.cumsum(1)[:, -1:])[:, :n_best]
        firsts = zip(candidates, order[:, 0].tolist(), chances[:, 0].tolist(), strict=True)
        ranked: list[NBest] = [{own[rank]: p} if own.found else {} for own, rank, p in firsts]
        places, later = np.nonzero(chances[:, 1:] >= _NEGLIGIBLE)
        ranks, shares = order[places, later + 1].tolist(), chances[places, later + 1].tolist()
        for place, rank, share in zip(places.tolist(), ranks, shares, strict=True):
            ranked[place].setdefault(candidates[place][rank], share)
        return ranked


class DialectModel:
    """The model in a folder from `train_dialect`."""

    def __init__(self, folder: Path) -> None:
        settings = open_model(folder, DIALECT_MODEL, (*GRAPHS, WINDOWS, CONTEXT))["settings"]
        self.search = Search(folder)
        with np.load(folder / CONTEXT) as saved:
            self.table: NDArray[np.float32] = saved["weights"].astype(np.float32)
        self._engines = {
            name: DialectEngine(name, self.search, self.table, settings["temperature"])
            for name in NAMES
        }

    def engine(self, dialect: str) -> DialectEngine:
        check_choice("dialect", dialect, NAMES)
        return self._engines[dialect]
