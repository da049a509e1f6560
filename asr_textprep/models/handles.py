"""A model folder that is loaded once in each process."""

from functools import cached_property, lru_cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from asr_textprep.corpus.files import PathLike, sha256
from asr_textprep.corpus.folders import MANIFEST, open_model
from asr_textprep.models.kinds import Loader

BUNDLED = Path(__file__).parent


@lru_cache(8)
def _load(function: str, folder: Path, written: int, **options: object) -> Any:
    """The time of writing tells a retrained model from the one that was there before."""
    return resolve_name(function)(folder, **options)


class ModelHandle:
    """The model in `folder`, or the bundled one of the loader's kind. It is cheap to pickle.

    A relative `bundled` name stands for that folder wherever each process has the package.
    """

    def __init__(
        self, loader: Loader, folder: PathLike | None, *, bundled: bool = False, **options: object
    ) -> None:
        self.loader, self.options = loader, options
        self.is_bundled = bundled or folder is None
        given = Path(loader.kind.name if folder is None else folder)
        self._place = given if self.is_bundled else given.absolute()
        manifest = self.folder / MANIFEST
        self._written = (
            0 if self.is_bundled or not manifest.is_file() else manifest.stat().st_mtime_ns
        )
        if folder is not None:  # so that a wrong folder is refused at once
            self.get()

    @property
    def folder(self) -> Path:
        return BUNDLED / self._place

    @property
    def checksum(self) -> str:
        """That of the manifest, which holds those of all the files."""
        return sha256(self.folder / MANIFEST)

    @cached_property
    def is_from_first_release(self) -> bool:
        """A user's model from 0.1.0 keeps the text that it gave: no later rule applies to it."""
        if self.is_bundled:
            return False
        return open_model(self.folder, self.loader.kind, ()).get("version") == "0.1.0"

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for two handles that give the same model."""
        return self.folder, self._written, *self.options.values()

    def get(self) -> Any:
        """The loaded model."""
        return _load(self.loader.function, self.folder, self._written, **self.options)
