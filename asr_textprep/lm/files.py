"""Model files: ARPA, or binary if named so."""

import re
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import IO

from asr_textprep.corpus.files import DAMAGED_ARCHIVE, PathLike, plain_name, with_compression
from asr_textprep.corpus.records import Corpus
from asr_textprep.ngram import NgramModel, read_arpa, read_binary, write_arpa, write_binary

_BINARY, _ARPA = ".npz", ".arpa"
_HEADER = re.compile(rb"\\data\\\s+ngram\s+1\s*=")


def is_model(path: Path) -> bool:
    """By its name, or for a regular file, by ARPA's header among its first lines."""
    if path.suffix == _BINARY or plain_name(path).endswith(_ARPA):
        return True
    with path.open("rb") if path.is_file() else BytesIO() as raw, suppress(*DAMAGED_ARCHIVE):
        return bool(_HEADER.search(with_compression(raw, path.name, "rb").read(4096)))
    return False


def load_lm(path: PathLike) -> NgramModel:
    """The model in a binary ``.npz`` file, or in an ARPA file, which may be compressed."""
    file = Corpus(path, format="text")
    if file.path.suffix == _BINARY:
        return read_binary(file.path)
    return read_arpa((line for _, line in file.lines()), file.name)


def write_lm(model: NgramModel, stream: IO[bytes], name: PathLike) -> None:
    if Path(name).suffix == _BINARY:
        write_binary(model, stream)
    else:
        write_arpa(model, stream)
