"""Output files that appear whole or not at all, and never at the cost of an input."""

import errno
import hashlib
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from asr_textprep.corpus.compression import plain_name, with_compression
from asr_textprep.errors import TextprepError

PathLike = str | os.PathLike[str]
STANDARD_STREAM = "-"
_OTHER_ARCHIVES = (
    *(".zst", ".zstd", ".lz", ".lz4", ".lzma", ".lzo", ".br", ".sz", ".gzip", ".bz", ".bzip2"),
    *(".zip", ".7z", ".rar", ".tar", ".tgz", ".tbz2", ".txz", ".xlsx", ".docx"),
)
_DESCRIPTOR_FOLDERS = ("/dev", "/dev/fd", "/proc/self/fd")


def resolved(path: PathLike) -> Path:
    """The absolute path without links, whether or not anything is there yet."""
    try:
        Path(path).stat()
    except OSError as error:
        if error.errno == errno.ELOOP:
            raise TextprepError(f"{path} is a link that leads back to itself. Mend it.") from None
    return Path(os.path.realpath(path))


def is_among(output: PathLike, inputs: Iterable[Path]) -> bool:
    """Whether writing `output` would replace one of these files."""
    return any(path.is_file() and resolved(path) == resolved(output) for path in inputs)


def check_not_read(output: PathLike, inputs: Iterable[PathLike]) -> None:
    """Refuse to write over a word list, a model or a file in a model's folder."""
    if str(output) != STANDARD_STREAM and Path(output).is_file():
        for path in inputs:
            if resolved(output).is_relative_to(resolved(path)):
                raise TextprepError(
                    f"{output} would replace what this command reads from {path}. "
                    "Write to another file."
                )


def check_writable(output: PathLike) -> None:
    """A rename would replace a read-only file or folder, so its permissions are checked here."""
    path = Path(output)
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise TextprepError(f"{output} is read-only. Write elsewhere, or allow writing to it.")


def is_same_file(stream: IO[bytes], source: Path | IO[bytes]) -> bool:
    """Whether `stream` is open on the regular file `source`, as after the shell's ``>>``."""
    try:
        own = os.fstat(stream.fileno())
        other = source.stat() if isinstance(source, Path) else os.fstat(source.fileno())
    except (OSError, AttributeError):  # a stream in memory
        return False
    return stat.S_ISREG(own.st_mode) and os.path.samestat(own, other)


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


def is_parquet_name(output: PathLike) -> bool:
    return Path(plain_name(Path(output))).suffix.lower() in (".parquet", ".parq", ".pq")


def _check_kind(output: PathLike, is_parquet: bool) -> None:
    """A file's name must not promise text where there is Parquet, or the other way round."""
    is_shown = str(output) == STANDARD_STREAM and is_parquet and sys.stdout.isatty()
    if is_shown or (is_parquet and Path(output).suffix and not is_parquet_name(output)):
        raise TextprepError("Parquet is written back as Parquet. Give -o a name in .parquet.")
    if not is_parquet and is_parquet_name(output):
        raise TextprepError(
            f"{output}: what is written here is not Parquet. Give the file another name."
        )


@contextmanager
def output_file(output: PathLike, *, is_parquet: bool = False) -> Iterator[IO[bytes]]:
    """A stream whose bytes replace `output` only if the block ends without an error."""
    _check_kind(output, is_parquet)
    if str(output) in (STANDARD_STREAM, "/dev/stdout"):
        yield sys.stdout.buffer
        return
    path = Path(output)
    if path.is_dir():
        raise TextprepError(f"{output} is a folder. Give the name of a file to write.")
    if Path(plain_name(path)).suffix.lower() in _OTHER_ARCHIVES:
        raise TextprepError(
            f"{output}: that kind of file is not written. Use .gz, .bz2, .xz or plain text."
        )
    # A pipe or a device cannot be replaced, and /dev/fd/3 may stand for a log being added to.
    if path.exists() and (not path.is_file() or str(path.parent) in _DESCRIPTOR_FOLDERS):
        with path.open("ab") as raw, with_compression(raw, path.name, "wb") as stream:
            yield stream
        return
    target = resolved(path)
    check_writable(path)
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
    return "\n".join([*lines, ""]).encode()


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
