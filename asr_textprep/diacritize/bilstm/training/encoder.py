"""A pretrained text encoder's view of each token. Only the teacher uses it."""

from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np
import torch
from numpy.typing import NDArray

from asr_textprep.diacritize.bilstm.training.precision import product_type
from asr_textprep.errors import TextprepError
from asr_textprep.script.words import WORD, parse_word

# The middle layers know the most syntax, and the ones above them need not run.
_LAYERS = 8
_BATCH_PIECES = 1024
_WORD_START = "\u2581"


class Encoder:
    """Gives each token the mean state of its pieces, in half precision."""

    def __init__(self, name: str) -> None:
        from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

        logging.set_verbosity_error()  # it lists the layers that are left out
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name)
            layers = min(_LAYERS, AutoConfig.from_pretrained(name).num_hidden_layers)
            self._model = AutoModel.from_pretrained(name, num_hidden_layers=layers).eval()
        except (OSError, ValueError) as error:
            raise TextprepError(
                f"the encoder {name} did not load: {str(error).splitlines()[0]} Without a network, "
                "give --encoder a folder that holds it."
            ) from error
        self._model.to(product_type())
        self.pieces = cache(self._pieces)

    def _pieces(self, token: str) -> list[int]:
        if WORD.match(token):
            pieces = self._tokenizer.tokenize(parse_word(token).letters)
        else:  # the start of a number or a foreign word is enough
            pieces = [piece for piece in self._tokenizer.tokenize(token) if piece != _WORD_START][
                :1
            ]
        ids: list[int] = self._tokenizer.convert_tokens_to_ids(pieces)
        return ids or [self._tokenizer.unk_token_id]

    @torch.inference_mode()
    def __call__(self, passages: Sequence[Sequence[str]]) -> NDArray[np.float16]:
        """A row for each token of `passages`, in order."""
        tokenizer = self._tokenizer
        pieces = [list(map(self.pieces, passage)) for passage in passages]
        rows = [[tokenizer.cls_token_id, *chain(*p), tokenizer.sep_token_id] for p in pieces]
        waiting = sorted(range(len(rows)), key=lambda i: len(rows[i]))
        states = {}
        while waiting:
            size = max(1, _BATCH_PIECES // len(rows[waiting[-1]]))
            waiting, batch = waiting[:-size], waiting[-size:]
            inputs = tokenizer.pad({"input_ids": [rows[i] for i in batch]}, return_tensors="pt")
            hidden = self._model(**inputs).last_hidden_state.float().numpy()
            for i, row in zip(batch, hidden, strict=True):
                counts = np.array([len(token) for token in pieces[i]])
                sums = np.add.reduceat(row[1 : len(rows[i]) - 1], counts.cumsum() - counts)
                states[i] = (sums / counts[:, None]).astype(np.float16)
        return np.concatenate([states[i] for i in range(len(rows))])
