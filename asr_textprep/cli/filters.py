"""The five filters: one line out for each line in."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from asr_textprep.cli.messages import progress_bar, say_notes
from asr_textprep.cli.options import (
    Buckwalter,
    DiacritizerModel,
    Encoding,
    FormatOption,
    Jobs,
    SchemeOption,
    job_count,
    open_corpora,
)
from asr_textprep.corpus.files import STANDARD_STREAM
from asr_textprep.corpus.filters import Filter
from asr_textprep.corpus.records import Format

app = typer.Typer()

Files = Annotated[
    list[str] | None, typer.Argument(metavar="[FILE]...", help="Default: standard input.")
]
Output = Annotated[
    str,
    typer.Option(
        "--output", "-o", metavar="FILE", show_default=False, help="Default: standard output."
    ),
]


def _run(
    stage: Filter,
    files: list[str] | None,
    output: str,
    format: Format | None,
    encoding: str,
    buckwalter: bool,
    jobs: int | None,
) -> None:
    corpora = open_corpora(files or [STANDARD_STREAM], format, encoding, buckwalter)
    # A bar would mix with the text on a terminal, or with the next bar in a pipeline.
    on_screen = output == STANDARD_STREAM and not sys.stdout.buffer.seekable()
    with progress_bar(wanted=bool(files) and not on_screen) as progress:
        notes = stage.files(corpora, output, jobs=job_count(jobs), progress=progress)
    say_notes(notes)


@app.command()
def normalize(
    files: Files = None,
    preset: Annotated[
        Literal["asr", "tts", "fold"],
        typer.Option(
            help="asr drops punctuation and tts keeps it. "
            "fold also drops marks, bares every alef and undots a final yeh."
        ),
    ] = "asr",
    output: Output = STANDARD_STREAM,
    format: FormatOption = None,
    encoding: Encoding = "utf-8",
    buckwalter: Buckwalter = False,
    jobs: Jobs = None,
) -> None:
    """Clean text and read numbers out.

    \b
    Examples:
      asr-textprep normalize data/train/text -o clean.text
      asr-textprep normalize --preset tts < script.txt
    """
    from asr_textprep.normalize import Normalizer

    _run(Normalizer(preset), files, output, format, encoding, buckwalter, jobs)


@app.command()
def diacritize(
    files: Files = None,
    model: DiacritizerModel = None,
    restore_spelling: Annotated[
        bool,
        typer.Option("--restore-spelling", help="Also correct hamza, final yeh and teh marbuta."),
    ] = False,
    output: Output = STANDARD_STREAM,
    format: FormatOption = None,
    encoding: Encoding = "utf-8",
    buckwalter: Buckwalter = False,
    jobs: Jobs = None,
) -> None:
    """Add the vowel marks. Marks that are already there are kept.

    \b
    Examples:
      asr-textprep diacritize script.txt -o vowelized.txt
      asr-textprep diacritize --restore-spelling --format kaldi < text
    """
    from asr_textprep.diacritize import Diacritizer

    _run(
        Diacritizer(model, restore_spelling=restore_spelling),
        files,
        output,
        format,
        encoding,
        buckwalter,
        jobs,
    )


@app.command()
def phonemize(
    files: Files = None,
    alphabet: Annotated[
        Literal["ascii", "ipa"], typer.Option(help="ascii has the phones of the lexicons.")
    ] = "ascii",
    model: DiacritizerModel = None,
    output: Output = STANDARD_STREAM,
    format: FormatOption = None,
    encoding: Encoding = "utf-8",
    buckwalter: Buckwalter = False,
    jobs: Jobs = None,
) -> None:
    """Turn running text into phones, with _ between words.

    \b
    Examples:
      asr-textprep phonemize data/train/text -o phones.text
      asr-textprep phonemize --alphabet ipa < script.txt
    """
    from asr_textprep.pronounce import Phonemizer

    _run(Phonemizer(alphabet, model=model), files, output, format, encoding, buckwalter, jobs)


@app.command()
def decompose(
    files: Files = None,
    scheme: SchemeOption = "d2",
    output: Output = STANDARD_STREAM,
    format: FormatOption = None,
    encoding: Encoding = "utf-8",
    buckwalter: Buckwalter = False,
    jobs: Jobs = None,
) -> None:
    """Split proclitics off and normalise the spelling of stems.

    \b
    Examples:
      asr-textprep normalize news.txt | asr-textprep decompose > news.d2.txt
      asr-textprep decompose --scheme d2+al data/train/text
    """
    from asr_textprep.decompose import Decomposer

    _run(Decomposer(scheme), files, output, format, encoding, buckwalter, jobs)


@app.command()
def backmap(
    files: Files = None,
    model: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="From 'prepare' or 'train backmapper'. Default: standard spelling.",
        ),
    ] = None,
    output: Output = STANDARD_STREAM,
    format: FormatOption = None,
    encoding: Encoding = "utf-8",
    buckwalter: Buckwalter = False,
    jobs: Jobs = None,
) -> None:
    """Join a recogniser's morphemes back into words.

    \b
    Examples:
      asr-textprep backmap --model out/backmapper hypotheses.text
      asr-textprep backmap --format kaldi < one-best
    """
    from asr_textprep.backmap import Backmapper

    _run(Backmapper(model), files, output, format, encoding, buckwalter, jobs)
