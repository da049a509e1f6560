"""Lines of typed words as the tensors that the torch network takes."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from asr_textprep.ngram.ragged import ranges

# A token's symbols, and the hint on each.
Form = tuple[bytes, bytes]


class Inputs(NamedTuple):
    """Distinct words grouped by length, and the lines that use them."""

    symbols: list[Tensor]
    hints: list[Tensor]
    lines: list[Tensor]  # for each group of lines, [word, line] indices of distinct words
    letter_rows: Tensor  # for each running letter, its row among the distinct words' letters
    word_rows: Tensor  # for each running letter, its running word
    states: Tensor | None = None  # for each running word, a pretrained encoder's states


def _tensor(rows: Sequence[bytes]) -> Tensor:
    ids = np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1)
    return torch.from_numpy(ids.T.astype(np.int64, order="C"))


def network_inputs(forms: Sequence[Form], groups: Sequence[tuple[int, int]]) -> Inputs:
    """`forms` are the running words of `groups`: each so many lines of so many words."""
    distinct = sorted(dict.fromkeys(forms), key=lambda form: len(form[0]))
    by_length = [[*same] for _, same in groupby(distinct, key=lambda form: len(form[0]))]
    index = {form: i for i, form in enumerate(distinct)}
    running = np.array([index[form] for form in forms])
    distinct_lengths = np.array([len(symbols) for symbols, _ in distinct])
    lengths = distinct_lengths[running]
    parts = torch.split(torch.from_numpy(running), [lines * words for lines, words in groups])
    return Inputs(
        [_tensor([symbols for symbols, _ in same]) for same in by_length],
        [_tensor([hints for _, hints in same]) for same in by_length],
        [part.view(shape).T for part, shape in zip(parts, groups, strict=True)],
        torch.from_numpy(ranges(distinct_lengths.cumsum()[running] - lengths, lengths)),
        torch.from_numpy(np.repeat(np.arange(len(forms)), lengths)),
    )
