"""The binary form of a model: its arrays in an npz file, which load without parsing."""

from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile
from zlib import error as BadCompression

import numpy as np

from asr_textprep.errors import TextprepError, check_format
from asr_textprep.ngram.model import NgramModel
from asr_textprep.ngram.stored import StoredModel
from asr_textprep.ngram.workspace import slices

FORMAT = 1
DAMAGED_BINARY = (BadZipFile, BadCompression, EOFError, KeyError, ValueError)
_ARRAYS = ("bounds", "keys", "suffixes", "log_probs", "backoffs")


def write_binary(
    model: NgramModel | StoredModel, file: Path | IO[bytes], *, compress: bool = False
) -> None:
    """What `numpy.savez` would write, a block at a time. Words must not hold a newline."""
    words = np.frombuffer("\n".join(model.words).encode(), np.uint8)
    small = {"ngram_format": FORMAT, "words": words, "bounds": model.bounds}
    level = 1  # zlib's default takes four times as long, to save 7%
    with ZipFile(
        file, "w", ZIP_DEFLATED if compress else ZIP_STORED, compresslevel=level
    ) as archive:
        for name, values in small.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, np.asarray(values))
        for name in _ARRAYS[1:]:
            array = getattr(model, name)
            header = {"descr": array.dtype.str, "fortran_order": False, "shape": (len(array),)}
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array_header_1_0(member, header)
                member.writelines(array[rows].tobytes() for rows in slices(0, len(array)))


def read_binary(path: Path) -> NgramModel:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as saved:
            check_format(path, int(saved["ngram_format"]), FORMAT)
            words = saved["words"].tobytes().decode().split("\n")
            return NgramModel(words, *(saved[name] for name in _ARRAYS))
    except DAMAGED_BINARY:
        raise TextprepError(
            f"{path} is damaged, or is not an n-gram model. Copy it again, or retrain it."
        ) from None
