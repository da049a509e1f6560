"""Soft labels: the chance that accurate models give each label of each letter of a text."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch

from asr_textprep.corpus.folders import open_model
from asr_textprep.diacritize.accurate.scorer import read_heads
from asr_textprep.diacritize.accurate.stored import StoredEncoder
from asr_textprep.diacritize.bilstm.inputs import network_inputs
from asr_textprep.diacritize.bilstm.precision import fast_products
from asr_textprep.diacritize.bilstm.symbols import LABEL_SCORES, STATES, symbol_ids
from asr_textprep.diacritize.bilstm.training.labels import typed_bits
from asr_textprep.diacritize.bilstm.training.loss import label_chances
from asr_textprep.diacritize.bilstm.training.text import Lessons, TrainingText, equal_lengths
from asr_textprep.diacritize.convention import LABELS
from asr_textprep.errors import TextprepError
from asr_textprep.models.kinds import ACCURATE
from asr_textprep.ngram.ragged import ranges

_PASSAGES_AT_ONCE, _GROUP_TOKENS = 10_000, 3000
# A mark with a lower chance is not the teachers' own: someone has corrected it.
_LEAST_CHANCE = 0.2


@torch.inference_mode()
def lessons(
    text: TrainingText, teachers: Sequence[Path], device: str, report: Callable[[str], None]
) -> Lessons:
    """What the `teachers`, averaged, make of the first source. It takes 1 KB a word."""
    names = {open_model(folder, ACCURATE, ())["settings"]["encoder"] for folder in teachers}
    if len(names) > 1:
        raise TextprepError("the teachers have different encoders. Give those of one.")
    heads = [head.to(device).eval() for own in teachers for head in read_heads(own)]
    encoder, lines = StoredEncoder(names.pop(), device, report), sorted(text.sources[0], key=len)
    lengths = np.array([len(text.word(i).letters) for i in range(text.sizes[0])], np.int64)
    starts, chances = lengths.cumsum() - lengths, np.empty((lengths.sum(), LABEL_SCORES.stop), "f2")
    bits = cache(typed_bits)
    for at in range(0, len(lines), _PASSAGES_AT_ONCE):
        part = lines[at : at + _PASSAGES_AT_ONCE]
        found = encoder.each([list(map(text.token, line)) for line in part])
        states = {part[i][0]: own for i, own in found}
        for group in equal_lengths(part, _GROUP_TOKENS):
            places = np.ravel(group)
            forms = [(symbol_ids(text.word(i).letters), bytes(int(lengths[i]))) for i in places]
            inputs = network_inputs(forms, [(len(group), len(group[0]))])._replace(
                states=torch.from_numpy(np.concatenate([states[line[0]] for line in group]))
            )
            with fast_products(device):
                scores = torch.stack([head(inputs).float() for head in heads]).mean(0).cpu()
            rows = ranges(starts[places], lengths[places])
            chances[rows] = own = label_chances(scores, lengths[places]).numpy()
            marks = np.concatenate([bits(text.word(i)) for i in places])
            allowed = marks[:, None] >> np.arange(len(LABELS)) & 1
            given = (own.reshape(len(rows), STATES, -1).sum(1) * allowed).sum(1)
            starts[places.repeat(lengths[places])[given < _LEAST_CHANCE]] = -1
        report(f"the teachers have read {at + len(part):,} of {len(lines):,} passages")
    return Lessons(starts, chances)
