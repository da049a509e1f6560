"""Plain and compressed files, and output files that appear whole or not at all."""

import bz2
import hashlib
import lzma
import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, cast

from isal import igzip, isal_zlib

from asr_textprep.errors import TextprepError

PathLike = str | os.PathLike[str]
STANDARD_STREAM = "-"
COMPRESSED = (".gz", ".bz2", ".xz")
_OTHER_ARCHIVES = (".zst", ".zip", ".7z", ".lz4", ".lzma", ".br", ".rar", ".tgz")
_DESCRIPTOR_FOLDERS = ("/dev", "/dev/fd", "/proc/self/fd")
DAMAGED_ARCHIVE = (EOFError, OSError, lzma.LZMAError, isal_zlib.error)


def plain_name(path: Path) -> str:
    """The file's name without the suffix of its compression."""
    return path.stem if path.suffix.lower() in COMPRESSED else path.name


def with_compression(raw: IO[bytes], name: str, mode: str) -> IO[bytes]:
    """`raw`, wrapped in the compression that the file's name asks for."""
    name = name.lower()
    if name.endswith(".gz"):  # no name or time in the header, so that reruns give the same bytes
        return cast(IO[bytes], igzip.IGzipFile("", mode, compresslevel=1, fileobj=raw, mtime=0))
    if name.endswith(".bz2"):
        return cast(IO[bytes], bz2.open(raw, mode))
    return cast(IO[bytes], lzma.open(raw, mode)) if name.endswith(".xz") else raw


def is_among(output: PathLike, inputs: Iterable[Path]) -> bool:
    return any(path.is_file() and path.resolve() == Path(output).resolve() for path in inputs)


@contextmanager
def parents_of(path: Path) -> Iterator[None]:
    """Make the folders above `path`, and remove them again if nothing was put there."""
    missing = [parent for parent in path.parents if not parent.exists()]
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        with suppress(OSError):
            for parent in missing:
                parent.rmdir()


@contextmanager
def output_file(output: PathLike) -> Iterator[IO[bytes]]:
    """A stream whose bytes replace `output` only if the block ends without an error."""
    if str(output) in (STANDARD_STREAM, "/dev/stdout"):
        yield sys.stdout.buffer
        return
    path = Path(output)
    if path.is_dir():
        raise TextprepError(f"{output} is a folder. Give the name of a file to write.")
    if path.suffix.lower() in _OTHER_ARCHIVES:
        raise TextprepError(f"{output}: that compression is not written. Use .gz, .bz2 or .xz.")
    # A pipe or a device cannot be replaced, and /dev/fd/3 may stand for a log being added to.
    if path.exists() and (not path.is_file() or str(path.parent) in _DESCRIPTOR_FOLDERS):
        with path.open("ab") as raw:
            yield raw
        return
    target = path.resolve()
    # On the same file system, so that the rename is atomic.
    partial = target.with_name(f".{target.name[:100]}.partial-{secrets.token_hex(4)}")
    with parents_of(target):
        try:
            with partial.open("xb") as raw, with_compression(raw, path.name, "wb") as stream:
                yield stream
            with partial.open("r+b") as written:  # or a power cut could leave neither old nor new
                os.fsync(written)
            if target.exists():
                shutil.copymode(target, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def encode_lines(lines: Iterable[str]) -> bytes:
    """UTF-8, with LF after every line: the form that all speech toolkits accept."""
    return "".join([f"{line}\n" for line in lines]).encode()


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
