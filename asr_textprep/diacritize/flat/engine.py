"""Tokens to readings with a flat network and the corrections."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from asr_textprep.corpus.folders import open_model
from asr_textprep.diacritize.bilstm.runtime import open_graph, windows_of
from asr_textprep.diacritize.bilstm.symbols import symbol_ids
from asr_textprep.diacritize.convention import allowed_labels, with_sukuns
from asr_textprep.diacritize.flat.codes import BLANK, Marked, from_classes, from_outputs
from asr_textprep.diacritize.flat.corrections import Dictionary, correct_fathas, correct_letters
from asr_textprep.diacritize.flat.folder import DICTIONARY, ENCODER, STEP
from asr_textprep.diacritize.readings import make_reading
from asr_textprep.diacritize.tokens import as_word
from asr_textprep.models.kinds import FLAT
from asr_textprep.script.letters import SHADDA
from asr_textprep.script.words import WORD, Word
from asr_textprep.utterance import NBest

_BATCH_LETTERS = 8000
# A letter, its shadda and its vowel.
_MOST_OUTPUTS = 3
_ZERO_BYTE = 128


def _possible(typed: Word, labels: Sequence[str]) -> Word:
    """Each label, or if the letter or its typed marks rule that out, one that is allowed."""
    kept = [
        next(x for x in (label, label.replace(SHADDA, ""), allowed[0]) if x in allowed)
        for label, allowed in zip(labels, allowed_labels(typed), strict=True)
    ]
    return Word(typed.letters, with_sukuns(typed.letters, kept))


class Flat:
    """The `Engine` for a folder from `train_diacritizer` with one of the paper's networks."""

    def __init__(self, folder: Path) -> None:
        settings = open_model(folder, FLAT, (ENCODER, DICTIONARY))["settings"]
        self._corrections = settings["corrections"]
        self._dictionary = Dictionary((folder / DICTIONARY).read_text("utf-8").split())
        self._encoder, self._step = open_graph(folder / ENCODER), None
        if settings["shape"]["transducer"]:
            open_model(folder, FLAT, [STEP])
            self._step = open_graph(folder / STEP)

    def _transduce(self, frames: NDArray[np.float32], lengths: NDArray[np.int64]) -> list[Marked]:
        """Greedily: at each turn, every line writes an output or moves to its next letter."""
        assert self._step
        lines, size = frames.shape[1:]
        hidden, cell = np.full((lines, size), _ZERO_BYTE, np.uint8), np.zeros((lines, size), "f4")
        last, places, written = np.full(lines, BLANK), *np.zeros((2, lines), np.int64)
        outputs: list[list[int]] = [[] for _ in range(lines)]
        while len(live := np.flatnonzero(places < lengths)):
            inputs = {"last": last[live], "hidden": hidden[live], "cell": cell[live]}
            scores, *state = self._step.run(None, inputs | {"frame": frames[places[live], live]})
            best = scores.argmax(1)
            writes = (best != BLANK) & (written[live] < _MOST_OUTPUTS * lengths[live])
            places[live[~writes]] += 1
            live, best = live[writes], best[writes]
            hidden[live], cell[live], last[live] = state[0][writes], state[1][writes], best
            written[live] += 1
            for line, output in zip(live.tolist(), best.tolist(), strict=True):
                outputs[line].append(output)
        return list(map(from_outputs, outputs))

    def _labels(self, lines: Sequence[bytes]) -> Iterator[list[str]]:
        lengths = np.array(list(map(len, lines)))
        padded = b"".join(line.ljust(lengths.max(), b"\0") for line in lines)
        symbols = np.frombuffer(padded, np.uint8).reshape(len(lines), -1).T.astype(np.int64, "C")
        mask = (np.arange(len(symbols))[:, None] < lengths)[:, :, None].astype(np.float32)
        (frames,) = self._encoder.run(None, {"symbols": symbols, "mask": mask})
        if self._step:
            return map(correct_letters, lines, self._transduce(frames, lengths))
        classes = (own[:n] for own, n in zip(frames.argmax(2).T.tolist(), lengths, strict=True))
        return map(correct_letters, lines, map(from_classes, classes))

    def _corrected(self, typed: Word, labels: Sequence[str]) -> Word:
        word = _possible(typed, labels)
        if "fatha" in self._corrections:
            word = _possible(typed, correct_fathas(word).marks)
        return self._dictionary.correct(word, typed) if "dictionary" in self._corrections else word

    def rank(
        self,
        tokens: Sequence[str],
        line_lengths: Sequence[int],
        n_best: int,
        only: Sequence[int] = (),
    ) -> list[NBest]:
        """One reading for each word, and no measure of doubt."""
        words, windows = list(map(as_word, tokens)), windows_of(line_lengths)
        texts = [" ".join(w.letters for w in words[at : at + n]) for n, at, _, _ in windows]
        ranked: list[NBest] = [{} for _ in tokens]
        waiting = sorted(zip(map(symbol_ids, texts), windows, strict=True), key=lambda p: len(p[0]))
        while waiting:
            size = max(1, _BATCH_LETTERS // len(waiting[-1][0]))
            waiting, (lines, spans) = waiting[:-size], zip(*waiting[-size:], strict=True)
            for labels, (length, start, kept_from, kept) in zip(
                self._labels(lines), spans, strict=True
            ):
                at = 0
                for i, typed in enumerate(words[start : start + length]):
                    own, at = labels[at : at + len(typed.letters)], at + len(typed.letters) + 1
                    if kept_from <= i < kept_from + kept and WORD.match(tokens[start + i]):
                        text = str(self._corrected(typed, own))
                        ranked[start + i] = {make_reading(tokens[start + i], text): 1.0}
        return ranked
