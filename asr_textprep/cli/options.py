"""The options that several commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

import typer

from asr_textprep.corpus.parallel import usable_cores
from asr_textprep.corpus.records import Corpus, Format

Sources = Annotated[list[str], typer.Argument(metavar="CORPUS...", help="Text files.")]
Source = Annotated[str, typer.Argument(metavar="CORPUS", help="Kaldi text, or plain text.")]
Folder = Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")]
FormatOption = Annotated[
    Format | None,
    typer.Option(
        "--format", help="kaldi: each line starts with an id. The default for text and *.text."
    ),
]
Encoding = Annotated[
    str, typer.Option(metavar="NAME", help="The input's encoding. Output is always UTF-8.")
]
Buckwalter = Annotated[
    bool, typer.Option("--buckwalter", help="Read and write Buckwalter transliteration.")
]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", min=1, metavar="N", help="Default: one for each core.")
]
DiacritizerModel = Annotated[
    Path | None,
    typer.Option("--model", metavar="DIR", help="A diacritizer from 'train diacritizer'."),
]
SchemeOption = Annotated[
    Literal["d2", "d2+al", "d2+rejoin", "d2+s"],
    typer.Option(
        help="d2 splits off w, f, b, k and l; +al also the article before a moon letter; "
        "+s also the future's s; +rejoin only corrects the spelling."
    ),
]
Order = Annotated[int, typer.Option(metavar="N", help="The n-gram order.")]
Prune = Annotated[
    int,
    typer.Option(min=0, metavar="N", help="Drop n-grams above order 1 seen at most N times."),
]


def open_corpora(
    paths: Iterable[str], format: Format | None, encoding: str, buckwalter: bool
) -> list[Corpus]:
    return [Corpus(p, format=format, encoding=encoding, buckwalter=buckwalter) for p in paths]


def job_count(jobs: int | None) -> int:
    return jobs or usable_cores()
