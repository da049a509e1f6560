"""A pretrained text encoder's states for each token."""

import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from asr_textprep.diacritize.accurate.integers import has_fast_integers, use_integers
from asr_textprep.diacritize.bilstm.precision import product_type
from asr_textprep.diacritize.tokens import TOKEN
from asr_textprep.errors import TextprepError
from asr_textprep.script.tables import CACHED_WORDS
from asr_textprep.script.words import WORD, parse_word

# As shares of the encoder's depth. The middle layers know the most syntax, and those above them
# need not run.
_LAYERS = (0.45, 0.67)
_BATCH_PIECES = 1024
# The encoder has 512 positions. Longer passages keep only the last pieces of their words.
_MOST_PIECES = 500
_WORD_START = "\u2581"
_CALIBRATION = Path(__file__).parent / "data" / "calibration.txt"

Passage = Sequence[str]
States = NDArray[np.float16]


def _load(name: str) -> tuple[Any, Any, list[int]]:
    """The tokenizer, the model up to the last layer that is read, and the layers that are read."""
    from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

    if name.startswith(("/", ".", "~")) and not Path(name).is_dir():
        raise TextprepError(f"{name}: no such folder. Give the one that holds the encoder.")
    logging.set_verbosity_error()  # it lists the layers that are left out
    if not sys.stderr.isatty():
        logging.disable_progress_bar()
    try:
        depth = AutoConfig.from_pretrained(name).num_hidden_layers
        layers = [max(1, round(share * depth)) for share in _LAYERS]
        model = AutoModel.from_pretrained(name, num_hidden_layers=layers[-1])
        return AutoTokenizer.from_pretrained(name), model, layers
    except (OSError, ValueError) as error:
        raise TextprepError(
            f"the encoder {name} did not load: {str(error).splitlines()[0]} Without a network, "
            "download it elsewhere and give its folder with --encoder."
        ) from error


class Encoder:
    """Gives each token the mean state of its pieces in two layers. Marks are not shown to it."""

    def __init__(self, name: str, device: str = "cpu") -> None:
        self.name = name
        self._tokenizer, self._model, self._layers = _load(name)
        self._model.eval().requires_grad_(False).to(device, product_type(device))
        self.width = len(self._layers) * self._model.config.hidden_size
        self._token_pieces = lru_cache(CACHED_WORDS)(self._tokenize)
        if device == "cpu" and has_fast_integers():
            lines = _CALIBRATION.read_text("utf-8").splitlines()
            use_integers(self._model, lambda: [[*self.encoded([TOKEN.findall(x)])] for x in lines])

    def _tokenize(self, token: str) -> list[int]:
        if WORD.match(token):
            pieces = self._tokenizer.tokenize(parse_word(token).letters)
        else:  # the start of a number or a foreign word is enough
            pieces = [p for p in self._tokenizer.tokenize(token) if p != _WORD_START][:1]
        ids: list[int] = self._tokenizer.convert_tokens_to_ids(pieces)
        return ids or [self._tokenizer.unk_token_id]

    def pieces(self, passage: Passage) -> list[list[int]]:
        """The ids of each token's pieces."""
        pieces = list(map(self._token_pieces, passage))
        if sum(map(len, pieces)) <= _MOST_PIECES:
            return pieces
        return [own[-(_MOST_PIECES // len(pieces)) :] for own in pieces]

    @torch.inference_mode()
    def encoded(self, passages: Sequence[Passage]) -> Iterator[tuple[int, States]]:
        """The index of each passage with its states, a row for each token. Longest first."""
        tokenizer, pieces = self._tokenizer, list(map(self.pieces, passages))
        rows = [[tokenizer.cls_token_id, *chain(*p), tokenizer.sep_token_id] for p in pieces]
        waiting = sorted(range(len(rows)), key=lambda i: len(rows[i]))
        budget = _BATCH_PIECES * (1 if self._model.device.type == "cpu" else 32)
        while waiting:
            batch = waiting[-max(1, budget // len(rows[waiting[-1]])) :]
            del waiting[-len(batch) :]
            inputs = tokenizer.pad({"input_ids": [rows[i] for i in batch]}, return_tensors="pt")
            found = self._model(**inputs.to(self._model.device), output_hidden_states=True)
            hidden = torch.cat([found.hidden_states[layer] for layer in self._layers], 2)
            for i, row in zip(batch, hidden.float().cpu(), strict=True):
                counts = torch.tensor([len(token) for token in pieces[i]])
                means = torch.segment_reduce(row[1 : len(rows[i]) - 1], "mean", lengths=counts)
                yield i, means.half().numpy()
