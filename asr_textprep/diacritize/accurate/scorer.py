"""Runs an accurate model: the pretrained encoder, and then each of its heads, in torch."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from asr_textprep.corpus.folders import open_model
from asr_textprep.diacritize.accurate.network import Head, HeadShape
from asr_textprep.diacritize.accurate.stored import StoredEncoder
from asr_textprep.diacritize.bilstm.folder import WEIGHTS_FILE, WINDOWS
from asr_textprep.diacritize.bilstm.inputs import Form, network_inputs
from asr_textprep.diacritize.bilstm.runtime import Encoded, Indices, Scored, windows_of
from asr_textprep.diacritize.bilstm.weights import load_weights
from asr_textprep.errors import TextprepError
from asr_textprep.models.kinds import ACCURATE
from asr_textprep.ngram.ragged import ranges


def head_name(number: int) -> str:
    return f"head-{number}"


def read_heads(folder: Path) -> list[Head]:
    shapes = open_model(folder, ACCURATE, ())["settings"]["heads"]
    names = list(map(head_name, range(len(shapes))))
    open_model(folder, ACCURATE, [f"{n}/{file}" for n in names for file in (WEIGHTS_FILE, WINDOWS)])
    heads = [Head(HeadShape(**shape)) for shape in shapes]
    for head, name in zip(heads, names, strict=True):
        load_weights(head, folder / name)
    return heads


class AccurateScorer:
    """A `Scorer` that works only in context: a letter's features are its symbol and its hint."""

    word_width, letter_width = 1, 2

    def __init__(self, folder: Path, encoder: StoredEncoder, device: str) -> None:
        self._heads = [head.to(device).eval() for head in read_heads(folder)]
        self._encoder = encoder
        if encoder.width != self._heads[0].shape.states:
            wanted = open_model(folder, ACCURATE, ())["settings"]["encoder"]
            raise TextprepError(f"{encoder.name} is not this model's encoder. Give {wanted}.")

    def encode(
        self, forms: Sequence[Form]
    ) -> Iterator[tuple[NDArray[np.uint8], NDArray[np.uint8]]]:
        columns = [np.frombuffer(b"".join(part), np.uint8) for part in zip(*forms, strict=True)]
        yield np.zeros((len(forms), 1), np.uint8), np.stack(columns, 1)

    @torch.inference_mode()
    def score(
        self, encoded: Encoded, ids: Indices, line_lengths: Sequence[int]
    ) -> Iterator[Scored]:
        windows = np.array(windows_of(line_lengths), np.int64).reshape(-1, 4)
        texts = [encoded.texts[i] for i in ids.tolist()]
        states = dict(self._encoder.each([texts[at : at + n] for n, at, _, _ in windows.tolist()]))
        for length, same in groupby(range(len(windows)), key=lambda i: int(windows[i, 0])):
            numbers = list(same)
            lengths, starts, kept_from, kept = windows[numbers].T
            running = ids[ranges(starts, lengths)]
            firsts, sizes = encoded.starts[running], encoded.lengths[running]
            letters = (encoded.letters[i : i + n] for i, n in zip(firsts, sizes, strict=True))
            forms = [(own[:, 0].tobytes(), own[:, 1].tobytes()) for own in letters]
            inputs = network_inputs(forms, [(len(numbers), length)])._replace(
                states=torch.from_numpy(np.concatenate([states.pop(i) for i in numbers]))
            )
            scores = torch.stack([head(inputs) for head in self._heads]).mean(0).cpu().numpy()
            own = ranges(length * np.arange(len(numbers)) + kept_from, kept)
            yield Scored(
                ranges(starts + kept_from, kept),
                ranges(firsts[own], sizes[own]),
                scores[ranges((sizes.cumsum() - sizes)[own], sizes[own])],
            )
