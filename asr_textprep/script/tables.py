"""Tables of words: those that each subpackage keeps in its ``data`` folder, and its caches."""

from pathlib import Path

# The most words that any cache holds. They cover most running words, and a hundred thousand
# words of text nearly fill them, so memory stays level from there on.
CACHED_WORDS = 32_000


def read_table(module_file: str, name: str) -> list[list[str]]:
    """The rows of ``data/<name>.tsv`` beside `module_file`, without comments and blank lines."""
    text = (Path(module_file).parent / "data" / f"{name}.tsv").read_text("utf-8")
    return [line.split("\t") for line in text.splitlines() if line and not line.startswith("# ")]
