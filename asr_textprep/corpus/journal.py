"""Results that are kept on disk as they come, so that a run can resume.

Each is named by a digest of all that it depends on. A changed input or setting therefore finds
none of its old results, and nothing has to be compared or thrown away.
"""

import hashlib
import json
import pickle
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cache, partial
from io import BytesIO
from pathlib import Path
from typing import IO, Any, Self

from asr_textprep.corpus.files import output_file, sha256
from asr_textprep.corpus.parallel import Argument, Item, Mapper, Result

_PACKAGE = Path(__file__).parent.parent


@cache
def _code() -> list[str]:
    return [sha256(path) for kind in ("*.py", "*.tsv") for path in sorted(_PACKAGE.rglob(kind))]


def _encoded(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def _pickled(function: Callable[[Argument], Any], argument: Argument | None) -> bytes | None:
    if argument is None:
        return None
    pickler = pickle.Pickler(stream := BytesIO(), 5)
    pickler.fast = True  # results have no cycles, and noting each object takes most of the time
    pickler.dump(function(argument))
    return stream.getvalue()


class _DataUnpickler(pickle.Unpickler):
    """Builds only arrays and this package's records, so a planted file cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in (("numpy", "dtype"), ("numpy._core.numeric", "_frombuffer")):
            return super().find_class(module, name)
        if module.startswith(f"{_PACKAGE.name}.") and module in sys.modules:
            found = vars(sys.modules[module]).get(name)
            if isinstance(found, type) and issubclass(found, tuple | Enum):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not data")


@dataclass(frozen=True)
class Journal:
    """A `Mapper` for arguments that JSON can hold, and results made of records and arrays.

    It takes each item's argument in order, before it draws the next item.
    """

    folder: Path
    workers: Mapper
    settings: tuple[object, ...] = ()
    reused: list[Path] = field(default_factory=list)

    def under(self, *settings: object) -> Self:
        """The same journal, for results that depend on these too."""
        return replace(self, settings=self.settings + settings)

    def _path(self, argument: object) -> Path:
        digest = hashlib.sha256(_encoded([_code(), self.settings, argument])).hexdigest()
        return self.folder / digest

    def map(
        self,
        function: Callable[[Argument], Result],
        items: Iterable[Item],
        argument: Callable[[Item], Argument],
    ) -> Iterator[tuple[Item, Result]]:
        tasks = ((item, own := argument(item), self._path(own)) for item in items)
        results = self.workers.map(
            partial(_pickled, function), tasks, lambda task: None if task[2].exists() else task[1]
        )
        for (item, _, path), result in results:
            if result is None:
                self.reused.append(path)
            else:
                with output_file(path) as stream:
                    stream.write(result)
            yield item, _DataUnpickler(BytesIO(result or path.read_bytes())).load()

    def file(self, output: Path, write: Callable[[IO[bytes]], Any]) -> Any:
        """Make `output` with `write`, or copy it from an earlier run. Gives what `write` gave."""
        note = self._path(output.name)
        kept = note.with_suffix(output.suffix)
        if note.exists():
            self.reused.append(kept)
        else:
            with output_file(note) as noted, output_file(kept) as stream:
                noted.write(_encoded(write(stream)))
        shutil.copyfile(kept, output)
        return json.loads(note.read_bytes())
