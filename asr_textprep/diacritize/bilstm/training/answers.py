"""What the loss needs to know of a batch's running words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from asr_textprep.diacritize.bilstm.training.labels import Target
from asr_textprep.ngram.ragged import ranges


class Answers(NamedTuple):
    """The allowed answers for each running letter. An alternative is one way to vowelize a stem."""

    bits: Tensor  # for each running letter, as in `Target`
    weights: Tensor  # for each alternative
    alternative_words: Tensor  # for each alternative, its running word
    alternative_lengths: Tensor  # for each alternative, how many letters it has
    choices: Tensor  # for each letter of each alternative: running letter, label bits


def answers_of(targets: Sequence[Target]) -> Answers:
    lengths = np.array([len(target.bits) for target in targets])
    owners = np.repeat(np.arange(len(targets)), [len(target.weights) for target in targets])
    choices = [
        ranges((lengths.cumsum() - lengths)[owners], lengths[owners]),
        np.concatenate([target.alternatives.ravel() for target in targets]),
    ]
    arrays = [
        np.concatenate([target.bits for target in targets]).astype(np.int64),
        np.array([weight for target in targets for weight in target.weights]),
        owners,
        lengths[owners],
        np.stack(choices),
    ]
    return Answers(*map(torch.from_numpy, arrays))
