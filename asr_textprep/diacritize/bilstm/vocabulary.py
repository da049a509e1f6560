"""The distinct tokens that a BiLSTM has met. Each one's letters are encoded once."""

from collections.abc import Sequence
from itertools import filterfalse

import numpy as np

from asr_textprep.diacritize.bilstm.choices import split_bits
from asr_textprep.diacritize.bilstm.phrases import word_hashes
from asr_textprep.diacritize.bilstm.runtime import Scorer
from asr_textprep.diacritize.bilstm.symbols import HINT_IDS, symbol_ids
from asr_textprep.diacritize.convention import places
from asr_textprep.diacritize.readings import BARE_WORD
from asr_textprep.diacritize.tokens import as_word
from asr_textprep.ngram.ragged import Rows
from asr_textprep.script.words import Word


def _hints(word: Word) -> bytes:
    return bytes(map(HINT_IDS.__getitem__, word.marks))


class Vocabulary:
    """Tokens by id, with their features and the facts that limit their readings."""

    def __init__(self, scorer: Scorer, letters: int = 0) -> None:
        self._scorer = scorer
        self.ids: dict[str, int] = {}
        self.texts: list[str] = []
        self.words = Rows(scorer.word_width, np.uint8)
        self.letters = Rows(scorer.letter_width, np.uint8, 2 * letters)
        self.letter_facts = Rows(4, np.uint16)  # symbol, hint, place, code point
        self.word_facts = Rows(5, np.int64)  # first letter, length, possible splits, hash, if bare

    def add(self, tokens: Sequence[str]) -> None:
        new = [token for token in dict.fromkeys(tokens) if token not in self.ids]
        if not new:
            return
        # Most tokens are bare letters, which are their own spelling.
        words = {token: as_word(token) for token in filterfalse(BARE_WORD.fullmatch, new)}
        letters_of = {token: token for token in new} | {t: w.letters for t, w in words.items()}
        ordered = sorted(new, key=lambda token: len(letters_of[token]))
        spellings = list(map(letters_of.__getitem__, ordered))
        lengths, text = np.fromiter(map(len, spellings), np.int64), "".join(spellings)
        ends, symbols = lengths.cumsum(), symbol_ids(text)
        hints = b"".join([_hints(words[t]) if t in words else bytes(len(t)) for t in ordered])
        columns = symbols, hints, b"".join(map(places, spellings))
        facts = [np.frombuffer(column, np.uint8) for column in columns]
        hashes = word_hashes(facts[0], lengths).view(np.int64)
        starts, splits = self.letters.count + ends - lengths, list(map(split_bits, spellings))
        is_bare = [token not in words for token in ordered]
        self.ids.update(
            zip(ordered, range(len(self.texts), len(self.texts) + len(new)), strict=True)
        )
        self.texts += ordered
        self.word_facts.extend(np.stack([starts, lengths, splits, hashes, is_bare], 1))
        self.letter_facts.extend(
            np.stack([*facts, np.frombuffer(text.encode("utf-16-le"), "<u2")], 1)
        )
        spans = map(slice, (ends - lengths).tolist(), ends.tolist())
        for words, letters in self._scorer.encode([(symbols[s], hints[s]) for s in spans]):
            self.words.extend(words)
            self.letters.extend(letters)
