"""Training text whose first source also has an accurate model's probabilities: soft labels."""

import random
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from asr_textprep.corpus.folders import open_model
from asr_textprep.diacritize.accurate.scorer import read_heads
from asr_textprep.diacritize.accurate.stored import StoredEncoder
from asr_textprep.diacritize.analyser import Analyser
from asr_textprep.diacritize.bilstm.inputs import network_inputs
from asr_textprep.diacritize.bilstm.precision import fast_products
from asr_textprep.diacritize.bilstm.symbols import LABEL_SCORES, symbol_ids
from asr_textprep.diacritize.bilstm.training.answers import answers_of
from asr_textprep.diacritize.bilstm.training.loss import label_chances, soft_loss, word_losses
from asr_textprep.diacritize.bilstm.training.run import Run
from asr_textprep.diacritize.bilstm.training.text import Group, TrainingText, equal_lengths
from asr_textprep.models.kinds import ACCURATE
from asr_textprep.ngram.ragged import ranges

_PASSAGES_AT_ONCE, _GROUP_TOKENS = 10_000, 3000


class TaughtText(TrainingText):
    """The chances take a kilobyte for each word of the first source."""

    def __init__(
        self,
        sources: Iterable[Iterable[list[str]]],
        analyser: Analyser | None,
        seed: int,
        base: Path | None,
        *,
        teacher: Path,
        run: Run,
    ) -> None:
        first, *others = sources
        self._passages = list(first)
        super().__init__([self._passages, *others], analyser, seed, base)
        self._lengths = np.array([len(self.word(i).letters) for i in range(self.sizes[0])], int)
        self._starts = self._lengths.cumsum() - self._lengths
        self._chances = np.empty((self._lengths.sum(), LABEL_SCORES.stop), np.float16)
        run.shares(self)  # so that text without marks is refused before it is encoded
        name = open_model(teacher, ACCURATE, ())["settings"]["encoder"]
        self._ask(teacher, StoredEncoder(name, run.device, run.report), run.device)

    @torch.inference_mode()
    def _ask(self, teacher: Path, encoder: StoredEncoder, device: str) -> None:
        """Keep the chance that `teacher` gives each label of each letter."""
        heads = [head.to(device).eval() for head in read_heads(teacher)]
        lines = sorted(self.sources[0], key=lambda line: line.start)
        order = sorted(range(len(lines)), key=lambda i: len(lines[i]))
        for at in range(0, len(order), _PASSAGES_AT_ONCE):
            part = order[at : at + _PASSAGES_AT_ONCE]
            found = encoder.each([self._passages[i] for i in part])
            states = {lines[part[i]].start: own for i, own in found}
            for group in equal_lengths((lines[i] for i in part), _GROUP_TOKENS):
                places = np.ravel(group)
                symbols = [symbol_ids(self.word(i).letters) for i in places]
                forms = [(own, bytes(len(own))) for own in symbols]
                inputs = network_inputs(forms, [(len(group), len(group[0]))])._replace(
                    states=torch.from_numpy(np.concatenate([states[line[0]] for line in group]))
                )
                with fast_products(device):
                    scores = torch.stack([head(inputs).float() for head in heads]).mean(0).cpu()
                lengths = self._lengths[places]
                rows = ranges(self._starts[places], lengths)
                self._chances[rows] = label_chances(scores, lengths).numpy()

    def batch(self, groups: Sequence[Group], rng: random.Random) -> Any:
        forms = self._forms(groups, rng)
        places = np.fromiter(chain.from_iterable(chain.from_iterable(groups)), np.int64)
        targets = list(map(self.target, places.tolist()))
        # The teacher saw no marks, so a word that is shown with some keeps its own label.
        soft = [
            i
            for i in np.flatnonzero(places < self.sizes[0]).tolist()
            if targets[i].weights and not any(forms[i][1])
        ]
        for i in soft:
            targets[i] = targets[i]._replace(alternatives=targets[i].alternatives[:0], weights=[])
        lengths = np.array([len(symbols) for symbols, _ in forms])
        letters = ranges((lengths.cumsum() - lengths)[soft], lengths[soft])
        chances = self._chances[ranges(self._starts[places[soft]], lengths[soft])]
        inputs = network_inputs(forms, [(len(group), len(group[0])) for group in groups])
        return inputs, answers_of(targets), torch.from_numpy(letters), torch.from_numpy(chances)

    def losses(self, network: Any, batch: Any) -> dict[str, Tensor]:
        inputs, answers, letters, chances = batch
        scores, words = self._scores(network, inputs), int(inputs.word_rows[-1]) + 1
        taught = soft_loss(scores.index_select(0, letters), chances.float()) / words
        return word_losses(scores, answers, words) | {"the teacher's chances": taught}
