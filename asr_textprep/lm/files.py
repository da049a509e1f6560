"""Model files, whose names give their form."""

from pathlib import Path
from typing import IO

from asr_textprep.corpus.files import PathLike, plain_name
from asr_textprep.corpus.records import Corpus
from asr_textprep.ngram import NgramModel, read_arpa, read_binary, write_arpa, write_binary

_BINARY, _ARPA = ".npz", ".arpa"


def is_model(path: Path) -> bool:
    return path.suffix == _BINARY or plain_name(path).endswith(_ARPA)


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
