"""Reader for the tab-separated tables that each subpackage keeps in its ``data`` folder."""

from pathlib import Path


def read_table(module_file: str, name: str) -> list[list[str]]:
    """The rows of ``data/<name>.tsv`` beside `module_file`, without comments and blank lines."""
    text = (Path(module_file).parent / "data" / f"{name}.tsv").read_text("utf-8")
    return [line.split("\t") for line in text.splitlines() if line and not line.startswith("# ")]
