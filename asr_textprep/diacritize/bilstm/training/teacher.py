"""A slow network that sees a pretrained encoder's states, and vowelizes text for the fast one."""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from asr_textprep.diacritize.analyser import Analyser
from asr_textprep.diacritize.bilstm import choices
from asr_textprep.diacritize.bilstm.symbols import symbol_ids
from asr_textprep.diacritize.bilstm.training.batches import Batch
from asr_textprep.diacritize.bilstm.training.names import as_name, in_arabic_syllables
from asr_textprep.diacritize.bilstm.training.network import Network
from asr_textprep.diacritize.bilstm.training.precision import fast_products
from asr_textprep.diacritize.bilstm.training.text import TrainingText, equal_lengths
from asr_textprep.diacritize.bilstm.training.typists import as_written
from asr_textprep.diacritize.convention import LABELS, places, with_sukuns
from asr_textprep.ngram.ragged import ranges
from asr_textprep.script.words import WORD, Word

_HIDDEN = 320
_SAMPLE = 20_000
_GROUP_TOKENS = 2000
_BEAM = 3
# How much likelier, as a natural log, a reading must be to win though the analyser lacks it.
_UNLISTED_COST = 1.5
_LEAST_CONFIDENCE = 0.2


class Teacher(Network):
    """`student`, with `states` as a further input: a row for each place in the training text."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, student: Network, states: NDArray[np.float16]) -> None:
        super().__init__(student.shape)
        self.load_state_dict(student.state_dict())
        self.states = states
        sample = torch.from_numpy(states[:: max(1, len(states) // _SAMPLE)].astype(np.float32))
        self.register_buffer("mean", sample.mean(0))
        self.register_buffer("deviation", sample.std(0) + 1e-3)
        self.from_states = nn.Linear(states.shape[1], _HIDDEN)
        self.to_extra = nn.Linear(_HIDDEN, self.shape.word_lstm + 2 * self.shape.head)
        nn.init.zeros_(self.to_extra.weight)
        nn.init.zeros_(self.to_extra.bias)

    def contexts(self, words: Tensor, batch: Batch) -> Tensor:
        states = torch.from_numpy(self.states[batch.places.numpy()]).float()
        states = functional.dropout((states - self.mean) / self.deviation, 0.2, self.training)
        extra = self.to_extra(functional.gelu(self.from_states(states)))
        inputs, direct = extra.split([self.shape.word_lstm, 2 * self.shape.head], 1)
        contexts = []
        for lines, seen in zip(
            batch.lines, inputs.split([g.numel() for g in batch.lines]), strict=True
        ):
            # The student knows this text well, so some of its words are hidden.
            kept = torch.rand(*lines.shape, 1) > 0.2 * self.training
            mixed = torch.embedding(words, lines) * kept + seen.unflatten(
                0, lines.T.shape
            ).transpose(0, 1)
            contexts.append(self.read(mixed).transpose(0, 1).flatten(0, 1))
        return torch.cat(contexts).add(direct)


def _best_readings(
    scores: NDArray[np.float32], batch: Batch, words: Sequence[Word]
) -> Iterator[tuple[Word, float]]:
    """Each word's best reading within its target, and that reading's probability among them."""
    letters, hints = zip(*as_written(list(words)), strict=True)
    facts = symbol_ids("".join(letters)), b"".join(hints), b"".join(map(places, letters))
    penalties, spelling = choices.label_penalties(
        scores, np.stack([np.frombuffer(fact, np.uint8) for fact in facts], 1)
    )
    # After the targets' alternatives comes, for each word, one that allows anything.
    rows = np.concatenate([batch.choices[0], np.arange(len(scores))])
    bits = np.concatenate([batch.choices[1], np.full(len(scores), -1)])
    owners = np.concatenate([batch.alternative_words, np.arange(len(words))])
    priors = np.concatenate([batch.weights.log(), np.full(len(words), -_UNLISTED_COST)])
    lengths = np.array(list(map(len, letters)))[owners]
    starts = lengths.cumsum() - lengths
    limits = (
        penalties[rows]
        + choices.penalties_for(bits[:, None] >> np.arange(len(LABELS)) & 1)[:, None]
    )
    labels, log_probs = choices.best_labels(
        scores[rows], limits, starts, lengths, _BEAM, exact_mass=True
    )
    chances = np.exp(log_probs + priors) + 1e-300
    order = np.lexsort((-chances[0], owners))
    best = order[np.diff(owners[order], prepend=-1) > 0]
    confidences = chances[0, best] / np.bincount(owners, chances.sum(0))
    chosen = labels[0, ranges(starts[best], lengths[best])]
    codes = iter((spelling[np.arange(len(chosen)), chosen] * len(LABELS) + chosen).tolist())
    for typed, confidence in zip(letters, confidences.tolist(), strict=True):
        pairs = [
            choices.decode_letter(x, next(codes), i == len(typed)) for i, x in enumerate(typed, 1)
        ]
        meant = "".join(letter for letter, _ in pairs)
        yield Word(meant, with_sukuns(meant, [label for _, label in pairs])), confidence


@torch.inference_mode()
def label(networks: Sequence[Network], text: TrainingText) -> dict[int, tuple[Word, float]]:
    """For each place in `text`, a reading and its probability, by the networks' mean scores."""
    readings: dict[int, tuple[Word, float]] = {}
    for group in equal_lengths((line for source in text.sources for line in source), _GROUP_TOKENS):
        batch = text.batch([group], as_written)
        at = batch.places.tolist()
        words = [text.target(place).word for place in at]
        with fast_products():
            scores = torch.stack([network(batch).float() for network in networks]).mean(0).numpy()
        readings.update(zip(at, _best_readings(scores, batch, words), strict=True))
    return readings


def vowelized(
    networks: Sequence[Network], sentences: Sequence[list[str]], analyser: Analyser | None
) -> Iterator[str]:
    """The sentences as lines. A word stays as it was typed where the networks are in much doubt,
    or would give it a spelling that is the rarer one in this text."""
    text = TrainingText([sentences], analyser, 0)
    readings, places = label(networks, text), count()

    def written(token: str, place: int) -> str:
        (word, confidence), target = readings[place], text.target(place)
        if not any((typed := target.word).marks):
            word = in_arabic_syllables(as_name(word, target), target)
        is_usual = text.counts[word.letters] >= text.counts[typed.letters]
        return (
            str(word)
            if WORD.match(token) and is_usual and confidence >= _LEAST_CONFIDENCE
            else token
        )

    return (" ".join(map(written, sentence, places)) for sentence in sentences)
