"""Lines of training words as the tensors that the network and its loss take."""

from collections.abc import Sequence
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from asr_textprep.diacritize.bilstm.symbols import symbol_ids
from asr_textprep.diacritize.bilstm.training.labels import Target
from asr_textprep.diacritize.bilstm.training.typists import Typed
from asr_textprep.ngram.ragged import ranges

# Lines of one length, each as the places of its tokens in the training text.
Group = Sequence[Sequence[int]]


class Batch(NamedTuple):
    """Distinct words grouped by length, the lines that use them, and a target for each letter."""

    symbols: list[Tensor]
    hints: list[Tensor]
    lines: list[Tensor]  # [word, line] indices of distinct words
    letter_rows: Tensor  # for each running letter, its row among the distinct words' letters
    word_rows: Tensor  # for each running letter, its running word
    bits: Tensor  # for each running letter, as in `Target`
    weights: Tensor  # for each alternative
    alternative_words: Tensor  # for each alternative, its running word
    alternative_lengths: Tensor  # for each alternative, how many letters it has
    choices: Tensor  # for each letter of each alternative: running letter, label bits
    places: Tensor  # for each running word, its place in the training text


def _tensor(ids: bytes, length: int) -> Tensor:
    return torch.tensor(list(ids)).view(-1, length).T.contiguous()


def make_batch(groups: Sequence[Group], typed: Sequence[Typed], targets: Sequence[Target]) -> Batch:
    """`typed` and `targets` are for the running words of `groups`."""
    distinct = sorted(dict.fromkeys(typed), key=lambda form: len(form[0]))
    symbols, hints = [], []
    for length, same in groupby(distinct, key=lambda form: len(form[0])):
        letters, marks = zip(*same, strict=True)
        symbols.append(_tensor(symbol_ids("".join(letters)), length))
        hints.append(_tensor(b"".join(marks), length))
    index = {form: i for i, form in enumerate(distinct)}
    running = np.array([index[form] for form in typed])
    distinct_lengths = np.array([len(letters) for letters, _ in distinct])
    lengths = distinct_lengths[running]
    parts = np.split(running, np.cumsum([len(group) * len(group[0]) for group in groups])[:-1])
    owners = np.repeat(np.arange(len(targets)), [len(target.weights) for target in targets])
    choices = [
        ranges((lengths.cumsum() - lengths)[owners], lengths[owners]),
        np.concatenate([target.alternatives.ravel() for target in targets]),
    ]
    arrays = [
        ranges(distinct_lengths.cumsum()[running] - lengths, lengths),
        np.repeat(np.arange(len(targets)), lengths),
        np.concatenate([target.bits for target in targets]).astype(np.int64),
        np.array([weight for target in targets for weight in target.weights]),
        owners,
        lengths[owners],
        np.stack(choices),
        np.fromiter(chain.from_iterable(chain.from_iterable(groups)), np.int64),
    ]
    lines = [torch.tensor(p).view(len(g), -1).T for p, g in zip(parts, groups, strict=True)]
    return Batch(symbols, hints, lines, *map(torch.from_numpy, arrays))
