"""Tables of words: those that each subpackage keeps in its ``data`` folder, and its caches."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

# The most words that a cache holds. They cover most running words, so memory stays level.
CACHED_WORDS = 32_000


def read_table(module_file: str, name: str) -> list[list[str]]:
    """The rows of ``data/<name>.tsv`` beside `module_file`, without comments and blank lines."""
    text = (Path(module_file).parent / "data" / f"{name}.tsv").read_text("utf-8")
    return [line.split("\t") for line in text.splitlines() if line and not line.startswith("# ")]


class Interned(dict[Key, Value]):
    """The one result of `compute` for each key. It starts afresh after `size` keys.

    A look-up costs a quarter of a call to `lru_cache`, which counts when each running word has one.
    """

    def __init__(self, compute: Callable[[Key], Value], size: int = 4 * CACHED_WORDS) -> None:
        self._compute, self._size = compute, size

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._size:
            self.clear()
        value = self[key] = self._compute(key)
        return value
