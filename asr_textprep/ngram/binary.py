"""The binary form of a model: its arrays in an npz file, which load without parsing."""

from pathlib import Path
from typing import IO
from zipfile import BadZipFile
from zlib import error as BadCompression

import numpy as np

from asr_textprep.errors import TextprepError, check_format
from asr_textprep.ngram.model import NgramModel

FORMAT = 1
_ARRAYS = ("bounds", "keys", "suffixes", "log_probs", "backoffs")


def write_binary(model: NgramModel, file: Path | IO[bytes], *, compress: bool = False) -> None:
    """Words must not hold a newline."""
    words = np.frombuffer("\n".join(model.words).encode(), np.uint8)
    arrays = {name: getattr(model, name) for name in _ARRAYS}
    save = np.savez_compressed if compress else np.savez
    save(file, allow_pickle=False, ngram_format=FORMAT, words=words, **arrays)


def read_binary(path: Path) -> NgramModel:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as saved:
            check_format(path, int(saved["ngram_format"]), FORMAT)
            words = saved["words"].tobytes().decode().split("\n")
            return NgramModel(words, *(saved[name] for name in _ARRAYS))
    except (BadZipFile, BadCompression, EOFError, KeyError, ValueError):
        raise TextprepError(
            f"{path} is damaged, or is not an n-gram model. Copy it again, or retrain it."
        ) from None
