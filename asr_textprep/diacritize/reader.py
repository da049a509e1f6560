"""Lines to readings: what the writer marked, what the user listed, and what an engine finds."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice

from asr_textprep.diacritize.readings import (
    Ranked,
    Reading,
    joined,
    merged,
    own_reading,
    token_parts,
)
from asr_textprep.diacritize.tokens import TOKEN
from asr_textprep.diacritize.wordlist import WordList, as_listed, could_be_pronoun
from asr_textprep.models import Models
from asr_textprep.script.letters import MARKS, TEH_MARBUTA
from asr_textprep.script.words import WORD, Word

_MARK = re.compile(f"[{MARKS}]")
# In a line that is nearly all marked, an engine reads this many tokens around each bare word.
_CONTEXT = 6


def _open_spans(tokens: Sequence[str], own: Sequence[Ranked]) -> list[slice]:
    """The stretches of a line that an engine must read."""
    spans: list[slice] = []
    for i, reading in enumerate(own):
        if not reading and WORD.match(tokens[i]):
            start = max(0, i - _CONTEXT)
            if spans and spans[-1].stop >= start:
                start = spans.pop().start
            spans.append(slice(start, i + _CONTEXT + 1))
    return spans


def _joined(first: Ranked, second: Ranked) -> Ranked:
    best, chance = next(iter(first.items()))
    return {joined(best, reading): chance * p for reading, p in second.items()}


class Reader:
    """Reads lines with the diacritizer and the word list of `models`."""

    def __init__(self, models: Models | None = None) -> None:
        models = models or Models()
        self.model, self.words = models.diacritizer, models.words and WordList(models.words)

    def _through_engine(self, spans: Sequence[Sequence[str]], n_best: int) -> Iterator[Ranked]:
        """The readings of each token of `spans`. Two words typed as one are read as two."""
        parted = [list(map(token_parts, span)) for span in spans]
        tokens = list(chain.from_iterable(parted))
        parts = list(chain.from_iterable(tokens))
        lengths = [sum(map(len, span)) for span in parted]
        found = iter(self.model.get().rank(parts, lengths, n_best) if parts else ())
        return (next(found) if len(t) == 1 else _joined(next(found), next(found)) for t in tokens)

    def _entries(self, tokens: Sequence[str], words: WordList) -> dict[int, Word]:
        """The listed words of a line, by place. The engine decides what a final heh stands for."""
        entries = {i: entry for i, entry in enumerate(map(words.entry, tokens)) if entry}
        if doubtful := [i for i, entry in entries.items() if could_be_pronoun(tokens[i], entry)]:
            found = list(self._through_engine([tokens], 1))
            for i in doubtful:
                if not next(iter(found[i])).meant.letters.endswith(TEH_MARBUTA):
                    del entries[i]
        return entries

    def rank(
        self, lines: Sequence[str], n_best: int, *, every_word: bool = False
    ) -> list[list[Ranked]]:
        """For each line, up to `n_best` readings for each match of `WORD`.

        Fully marked stretches skip the engine and come back unsplit, unless `every_word` is set.
        """
        rows: list[list[Ranked]] = []
        unread, listed = [], []
        for line in lines:
            tokens = TOKEN.findall(line)
            row: list[Ranked] = []
            rows.append(row)
            for i, entry in self._entries(tokens, self.words).items() if self.words else ():
                listed.append((row, i, partial(as_listed, tokens[i], entry)))
                tokens[i] = str(entry)
            spans = [slice(None)]
            if not every_word and _MARK.search(line):
                row += [{own: 1.0} if own else {} for own in map(own_reading, tokens)]
                spans = _open_spans(tokens, row)
            unread += [(row, span, tokens[span]) for span in spans]
        found = self._through_engine([tokens for _, _, tokens in unread], n_best)
        for row, span, tokens in unread:
            row[span] = islice(found, len(tokens))
        for row, i, change in listed:
            row[i] = merged(change, row[i])
        return [list(filter(None, row)) for row in rows]

    def read(self, lines: Sequence[str], *, every_word: bool = False) -> list[list[Reading]]:
        """As `rank`, with only the best reading."""
        ranked = self.rank(lines, 1, every_word=every_word)
        return [[reading for word in line for reading in word] for line in ranked]
