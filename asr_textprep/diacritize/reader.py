"""Lines to readings: what the writer marked, what the user listed, and what an engine finds."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Literal, get_args

from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.folders import ModelHandle, kind_of
from asr_textprep.corpus.records import Corpus
from asr_textprep.diacritize.bilstm.runtime import DIACRITIZER, Device, check_device
from asr_textprep.diacritize.flat.folder import FLAT
from asr_textprep.diacritize.layered.folder import LAYERED
from asr_textprep.diacritize.readings import (
    Engine,
    Ranked,
    Reading,
    joined,
    merged,
    own_reading,
    token_parts,
)
from asr_textprep.diacritize.tokens import TOKEN
from asr_textprep.diacritize.wordlist import WordList, as_listed, could_be_pronoun
from asr_textprep.errors import TextprepError, check_choice
from asr_textprep.script.letters import MARKS, TEH_MARBUTA
from asr_textprep.script.words import WORD, Word

EngineName = Literal["bilstm", "layered"]

_MARK = re.compile(f"[{MARKS}]")
# In a line that is nearly all marked, an engine reads this many tokens around each bare word.
_CONTEXT = 6


def _load_bilstm(folder: Path) -> Engine:
    from asr_textprep.diacritize.bilstm.engine import Bilstm

    return Bilstm(folder)


def _load_on_gpu(folder: Path) -> Engine:
    from asr_textprep.diacritize.bilstm.engine import Bilstm

    return Bilstm(folder, "cuda")


def _load_flat(folder: Path) -> Engine:
    from asr_textprep.diacritize.flat.engine import Flat

    return Flat(folder)


def _load_layered(folder: Path) -> Engine:
    from asr_textprep.diacritize.layered.engine import Layered

    return Layered(folder)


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
    """Reads lines with the model in the folder `model`, or with the bundled one.

    The engine follows from the model unless it is named. `words` is the user's word list.
    """

    def __init__(
        self,
        model: PathLike | None = None,
        *,
        engine: EngineName | None = None,
        words: WordList | Corpus | PathLike | None = None,
        device: Device = "cpu",
    ) -> None:
        engine = engine or ("layered" if model and kind_of(model) == LAYERED.name else "bilstm")
        check_choice("engine", engine, get_args(EngineName))
        if engine == "layered" and model is None:
            raise TextprepError(
                "the layered engine has no bundled model. Make one with "
                "'train layered VOWELIZED.txt -o DIR', and give --model DIR."
            )
        self.words = words if words is None or isinstance(words, WordList) else WordList(words)
        load, kind = (
            (_load_layered, LAYERED) if engine == "layered" else (_load_bilstm, DIACRITIZER)
        )
        if engine == "bilstm" and model and kind_of(model) == FLAT.name:
            load, kind = _load_flat, FLAT
        if device != "cpu":
            if kind != DIACRITIZER:
                raise TextprepError("only the two-level BiLSTM runs on a GPU. Leave --device out.")
            check_device(device)
            load = _load_on_gpu
        self.model = ModelHandle(load, kind, model)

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
