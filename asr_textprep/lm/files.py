"""Model files: ARPA, or binary if named so."""

import re
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import IO

import numpy as np

from asr_textprep.corpus.compression import DAMAGED_ARCHIVE, plain_name, with_compression
from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.records import Corpus
from asr_textprep.ngram import NgramModel, read_arpa, read_binary, write_arpa, write_binary
from asr_textprep.ngram.binary import DAMAGED_BINARY
from asr_textprep.ngram.stored import StoredModel

_BINARY, _ARPA = ".npz", ".arpa"
_HEADER = re.compile(rb"\\data\\\s+ngram\s+1\s*=")


def _head(path: Path) -> bytes:
    """The first bytes of a regular file, uncompressed."""
    with path.open("rb") if path.is_file() else BytesIO() as raw, suppress(*DAMAGED_ARCHIVE):
        return with_compression(raw, path.name, "rb").read(4096)
    return b""


def is_model(path: Path) -> bool:
    """By its name, or for a regular file, by ARPA's header among its first lines."""
    is_named_so = path.suffix == _BINARY or plain_name(path).endswith(_ARPA)
    return is_named_so or bool(_HEADER.search(_head(path)))


def declared_counts(path: Path) -> list[int]:
    """How many n-grams of each order a model file says that it has, without loading it."""
    if path.suffix == _BINARY:  # if it is damaged, loading it will say so
        with suppress(*DAMAGED_BINARY), path.open("rb") as raw, np.lib.npyio.NpzFile(raw) as saved:
            return [int(count) for count in np.diff(saved["bounds"])]
    return [int(count) for count in re.findall(rb"ngram\s+\d+\s*=\s*(\d+)", _head(path))]


def load_lm(path: PathLike) -> NgramModel:
    """The model in a binary ``.npz`` file, or in an ARPA file, which may be compressed."""
    file = Corpus(path, format="text")
    if file.path.suffix == _BINARY:
        return read_binary(file.path)
    return read_arpa((line for _, line in file.lines()), file.name)


def write_lm(model: NgramModel | StoredModel, stream: IO[bytes], name: PathLike) -> None:
    """In the binary form if `name` ends in ``.npz``, or else as ARPA."""
    if Path(name).suffix == _BINARY:
        write_binary(model, stream)
    else:
        write_arpa(model, stream)
