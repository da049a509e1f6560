"""Output folders. Each appears whole or not at all, and holds a manifest of its files."""

import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from asr_textprep import __version__
from asr_textprep.corpus.files import PathLike, check_writable, parents_of, resolved, sha256
from asr_textprep.errors import TextprepError, check_format

MANIFEST = "manifest.json"
_TOOL = "asr_textprep"
# A journal smaller than this many bytes saves only a moment.
_WORTH_KEEPING = 1_000_000
# What Finder, Explorer and Dolphin leave in a folder that they have shown.
_FILE_MANAGERS = re.compile(r"\.DS_Store|\._.+|Thumbs\.db|[Dd]esktop\.ini|\.directory")
_MEND = "Copy the folder again, or retrain the model."
# For the kinds whose names do not read as nouns.
_NOUNS = {"dialects": "dialect model", "english": "English letter-to-sound model"}


@dataclass(frozen=True)
class Kind:
    """A kind of folder, and the newest version of its format."""

    name: str
    format: int
    command: str = ""
    """What writes one. A kind that `open_model` is given has it."""


@dataclass
class Draft:
    """A folder being written. `details` goes into its manifest."""

    path: Path
    details: dict[str, Any] = field(default_factory=dict)


def _one(name: str) -> str:
    """A kind's name as a noun, with its article."""
    noun = _NOUNS.get(name, name)
    return f"{'an' if re.match('[aeiouE]', noun) else 'a'} {noun}"


def _other_kind(folder: PathLike, held: str, kind: Kind, remedy: str) -> TextprepError:
    wanted = _one(kind.name) + " of the default kind" * held.endswith(kind.name)
    return TextprepError(f"{folder} holds {_one(held)}, not {wanted}. {remedy}.")


def _files(folder: Path) -> list[str]:
    """Every file, link and empty folder below `folder`, but its manifest and a file manager's."""
    leaves = (p for p in folder.rglob("*") if p.is_symlink() or p.is_file() or not any(p.iterdir()))
    own = (path for path in leaves if not _FILE_MANAGERS.fullmatch(path.name))
    return sorted({path.relative_to(folder).as_posix() for path in own} - {MANIFEST})


def _read_manifest(folder: Path) -> dict[str, Any] | None:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    fields = {"tool": str, "kind": str, "format": int, "files": dict}
    if isinstance(manifest, dict) and all(
        isinstance(manifest.get(k), t) for k, t in fields.items()
    ):
        return manifest if manifest["tool"] == _TOOL else None
    return None


def _write_manifest(draft: Draft, kind: Kind) -> None:
    manifest = {"tool": _TOOL, "version": __version__, "kind": kind.name, "format": kind.format}
    files = {name: sha256(draft.path / name) for name in _files(draft.path)}
    text = json.dumps(manifest | draft.details | {"files": files}, ensure_ascii=False, indent=1)
    (draft.path / MANIFEST).write_bytes(text.encode(errors="backslashreplace") + b"\n")


def _check_replaceable(output: PathLike, kind: Kind, inputs: Iterable[PathLike]) -> None:
    folder = resolved(output)
    if not folder.exists():
        return
    if not folder.is_dir():
        raise TextprepError(f"{output} is a file. Give the name of a folder to write.")
    check_writable(output)
    remedy = "Choose a new or empty folder"
    if Path.cwd().is_relative_to(folder) or os.path.ismount(folder):
        raise TextprepError(f"{output} is in use and cannot be replaced. {remedy} inside it.")
    for source in inputs:
        if resolved(source).is_relative_to(folder):
            raise TextprepError(f"{output} holds the input {source}. {remedy}.")
    manifest = _read_manifest(folder)
    if manifest and manifest["kind"] != kind.name:
        raise _other_kind(output, manifest["kind"], kind, remedy)
    known = manifest["files"] if manifest else {}
    names = _files(folder) + ([MANIFEST] if not manifest and (folder / MANIFEST).exists() else [])
    for name in names:
        if name not in known and not (manifest and (folder / name).is_dir()):
            raise TextprepError(
                f"{output} holds {name}, which this command did not write. "
                f"{remedy}, or move that file away."
            )
        if name in known and sha256(folder / name) != known[name]:
            raise TextprepError(
                f"{output} holds {name}, which has been edited. {remedy}, or move that file away."
            )


def _work_folder(output: PathLike) -> Path:
    """Beside the output, and so on its file system, where a rename is atomic."""
    target = resolved(output)
    return target.with_name(f".{target.name[:200]}.work")


def journal_folder(output: PathLike) -> Path:
    """Where a run keeps results that outlast its failure, but not its success."""
    return _work_folder(output) / "journal"


@contextmanager
def _only_writer(output: PathLike) -> Iterator[Path]:
    from filelock import FileLock, Timeout

    work = _work_folder(output)
    with parents_of(work):
        work.mkdir(exist_ok=True)
        try:
            lock = FileLock(work / "lock").acquire(blocking=False)
        except Timeout:
            raise TextprepError(
                f"another run is writing {output}. Wait for it, or choose another folder."
            ) from None
        try:
            with lock:
                yield work
        finally:
            with suppress(OSError):
                (work / "lock").unlink(missing_ok=True)
                work.rmdir()


def _tidy(work: Path, target: Path) -> None:
    """Undo whatever an unfinished run left, this one or one that was killed."""
    if (work / "old").exists() and not target.exists():
        (work / "old").rename(target)
    for name in ("new", "old"):
        shutil.rmtree(work / name, ignore_errors=True)


@contextmanager
def output_folder(output: PathLike, kind: Kind, inputs: Iterable[PathLike] = ()) -> Iterator[Draft]:
    """A draft that takes the place of `output` if the block ends without an error.

    An existing `output` must be empty, or an unedited folder of the same kind.
    """
    _check_replaceable(output, kind, inputs)
    target, journal, is_done = resolved(output), journal_folder(output), False
    with _only_writer(output) as work:
        _tidy(work, target)
        draft = Draft(work / "new")
        try:
            draft.path.mkdir()
            yield draft
            _write_manifest(draft, kind)
            _check_replaceable(output, kind, ())  # files may have arrived during a long run
            if target.exists():
                target.rename(work / "old")
            draft.path.rename(target)
            is_done = True
        finally:
            _tidy(work, target)
            if is_done or sum(path.stat().st_size for path in journal.glob("*")) < _WORTH_KEEPING:
                shutil.rmtree(journal, ignore_errors=True)


def kind_of(folder: PathLike) -> str | None:
    """What a folder says that it holds."""
    manifest = _read_manifest(Path(folder)) if Path(folder).is_dir() else None
    return manifest["kind"] if manifest else None


def open_model(folder: Path, kind: Kind, files: Iterable[str]) -> dict[str, Any]:
    """The manifest of a model, after checking its kind, its format and each of `files`."""
    if not folder.is_dir():
        raise TextprepError(
            f"{folder}: no such folder. Give the folder that holds {_one(kind.name)}."
        )
    manifest = _read_manifest(folder)
    if manifest is None:
        raise TextprepError(f"{folder}: {MANIFEST} is missing or damaged. Check the path. {_MEND}")
    if manifest["kind"] != kind.name:
        inner = folder / kind.name
        remedy = f"Try {inner}" if inner.is_dir() else f"Give a folder from '{kind.command}'"
        raise _other_kind(folder, manifest["kind"], kind, remedy)
    check_format(folder, manifest["format"], kind.format)
    for name in files:
        if not (folder / name).is_file() or sha256(folder / name) != manifest["files"].get(name):
            raise TextprepError(f"{folder / name} is missing or damaged. {_MEND}")
    return manifest
