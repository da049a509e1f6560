"""The one-to-one network and the one-to-many transducer in torch, and their training text."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from asr_textprep.diacritize.bilstm.symbols import SYMBOLS, symbol_ids
from asr_textprep.diacritize.bilstm.training.text import Group, TrainingText, passages
from asr_textprep.diacritize.convention import LABELS
from asr_textprep.diacritize.flat.codes import BLANK, CLASSES, Marked, to_classes, to_outputs

# The paper's sentences are about this long, and a transducer's cost grows with the square.
_LONGEST = 14
_EMBEDDED = 64
_IGNORED = -100
_ONLY_LABEL = {1 << i: label for i, label in enumerate(LABELS)}


@dataclass(frozen=True)
class Shape:
    layers: int
    transducer: bool
    hidden: int = 250


class MarkedLine(NamedTuple):
    marked: Marked
    is_known: list[bool]
    """False where the text does not show a letter's marks, which are then given as none."""


class Text(TrainingText):
    """As in the paper, the input is each word's own letters with no marks."""

    step_tokens = 400
    groups_per_step = 1

    def __init__(self, sources: Iterable[Iterable[str]], seed: int) -> None:
        super().__init__((passages(lines, _LONGEST) for lines in sources), None, seed)

    def _line(self, places: Sequence[int]) -> MarkedLine:
        rows: list[tuple[int, str | None]] = []
        for target in map(self.target, places):
            letters = target.word.letters
            bits = target.alternatives[0].tolist() if target.weights else [0] * len(letters)
            rows += [*zip(symbol_ids(letters), map(_ONLY_LABEL.get, bits), strict=True), (0, "")]
        rows.pop()
        return MarkedLine([(s, label or "") for s, label in rows], [x is not None for _, x in rows])

    def batch(self, groups: Sequence[Group], rng: random.Random) -> list[MarkedLine]:
        return list(map(self._line, chain.from_iterable(groups)))

    def losses(self, network: "Letters", batch: list[MarkedLine]) -> dict[str, Tensor]:
        return network.losses(batch)


def transducer_loss(blanks: Tensor, writes: Tensor, frames: Tensor, outputs: Tensor) -> Tensor:
    """Minus the log probability of each line, summed over all its alignments (Graves, 2012).

    At [line, frame, outputs so far], `blanks` has the log probability of moving on, and `writes`
    that of writing the next output. `frames` and `outputs` are the lines' lengths.
    """
    written = functional.pad(writes.cumsum(2), (1, 0))
    left = [written[:, 0] + blanks[:, 0]]
    for own, blank in zip(written.unbind(1)[1:], blanks.unbind(1)[1:], strict=True):
        left.append((left[-1] - own).logcumsumexp(1) + own + blank)
    return -torch.stack(left, 1)[torch.arange(len(frames)), frames - 1, outputs]


class Letters(nn.Module):
    """Deep bidirectional LSTM layers, and a softmax or the transducer's two further networks."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, size = shape, shape.hidden
        self.symbols = nn.Embedding(len(SYMBOLS), _EMBEDDED)
        self.lstms = nn.ModuleList(
            nn.LSTM(2 * size if layer else _EMBEDDED, size, bidirectional=True)
            for layer in range(shape.layers)
        )
        self.scores = nn.Linear(*((size, BLANK + 1) if shape.transducer else (2 * size, CLASSES)))
        if shape.transducer:
            self.from_letters = nn.Linear(2 * size, size)
            self.symbols_written = nn.Embedding(BLANK + 1, _EMBEDDED)
            self.prediction = nn.LSTM(_EMBEDDED, size)
            self.from_prediction = nn.Linear(size, size)

    def _padded(self, rows: Iterable[list[int]], padding: int = 0) -> Tensor:
        padded = pad_sequence(list(map(torch.tensor, rows)), padding_value=padding)
        return padded.to(self.scores.weight.device)

    def _transduced(self, states: Tensor, lines: Sequence[MarkedLine]) -> Tensor:
        targets = [to_outputs(line.marked) for line in lines]
        outputs = self._padded([BLANK, *own] for own in targets)
        predicted = self.from_prediction(self.prediction(self.symbols_written(outputs).tanh())[0])
        joint = (
            self.from_letters(states).transpose(0, 1)[:, :, None]
            + predicted.transpose(0, 1)[:, None]
        )
        log_probs = self.scores(joint.tanh()).log_softmax(3)
        wanted = outputs.T[:, None, 1:, None].expand(-1, len(states), -1, -1)
        writes = log_probs[:, :, :-1].gather(3, wanted)[..., 0]
        lengths = (
            torch.tensor(list(map(len, own))) for own in ([x.marked for x in lines], targets)
        )
        return transducer_loss(log_probs[..., BLANK].cpu(), writes.cpu(), *lengths).sum()

    def losses(self, lines: Sequence[MarkedLine]) -> dict[str, Tensor]:
        """Per letter."""
        states = self.symbols(self._padded([s for s, _ in line.marked] for line in lines)).tanh()
        for lstm in self.lstms:
            states, _ = lstm(states)
        if self.shape.transducer:
            total = self._transduced(states, lines)
        else:
            rows = (zip(to_classes(marked), known, strict=True) for marked, known in lines)
            classes = self._padded(
                ([c if k else _IGNORED for c, k in row] for row in rows), _IGNORED
            )
            scores = self.scores(states).flatten(0, 1)
            total = functional.cross_entropy(scores, classes.flatten(), reduction="sum")
        return {"marks": total / sum(len(line.marked) for line in lines)}
