"""The train commands."""

from pathlib import Path
from typing import Annotated

import typer

from asr_textprep.cli.messages import progress_bar, say, say_notes
from asr_textprep.cli.options import (
    Buckwalter,
    Encoding,
    Folder,
    FormatOption,
    Jobs,
    Order,
    Prune,
    SchemeOption,
    Sources,
    job_count,
    open_corpora,
)

app = typer.Typer(no_args_is_help=True, help="Build a model from your own text.")


@app.command()
def diacritizer(
    sources: Sources,
    output: Folder,
    weights: Annotated[
        list[float] | None,
        typer.Option(
            "--weight",
            metavar="W",
            help="A file's share of the training: one for each file, in order. Default: its size.",
        ),
    ] = None,
    steps: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Steps of 3,000 tokens. Default: four passes."),
    ] = None,
    morph_db: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A camel-tools morphology database, to learn from bare text and to learn splits.",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="The random seed.")] = 0,
    format: FormatOption = None,
    encoding: Encoding = "utf-8",
    buckwalter: Buckwalter = False,
    jobs: Jobs = None,
) -> None:
    """Train the BiLSTM on vowelized text. Needs the 'train' extra.

    An interrupted run goes on from its checkpoint when it is started again.

    \b
    Examples:
      asr-textprep train diacritizer vowelized.txt -o my-model
      asr-textprep train diacritizer books.txt news.txt --weight 1 --weight 3 -o my-model
    """
    from asr_textprep.diacritize import train_diacritizer

    corpora = open_corpora(sources, format, encoding, buckwalter)
    train_diacritizer(
        corpora,
        output,
        weights=weights,
        steps=steps,
        morph_db=morph_db,
        seed=seed,
        jobs=job_count(jobs),
        report=say,
    )
    say(f"Wrote {output}, for 'diacritize --model'")


@app.command()
def backmapper(
    sources: Sources,
    output: Folder,
    scheme: SchemeOption = "d2",
    order: Order = 3,
    prune: Prune = 0,
    format: FormatOption = None,
    encoding: Encoding = "utf-8",
    buckwalter: Buckwalter = False,
    jobs: Jobs = None,
) -> None:
    """Learn to map morphemes back to the spelling of this word text.

    \b
    Examples:
      asr-textprep train backmapper data/train/text -o my-backmapper
    """
    from asr_textprep.backmap import train_backmapper

    corpora = open_corpora(sources, format, encoding, buckwalter)
    with progress_bar() as progress:
        notes = train_backmapper(
            corpora,
            output,
            scheme=scheme,
            order=order,
            prune=prune,
            jobs=job_count(jobs),
            progress=progress,
        )
    say(f"Wrote {output}, for 'backmap --model'")
    say_notes(notes)


@app.command()
def lm(
    sources: Sources,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FILE", help="The ARPA file. Add .gz to compress."),
    ],
    order: Order = 4,
    prune: Prune = 0,
    format: FormatOption = None,
    encoding: Encoding = "utf-8",
    buckwalter: Buckwalter = False,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", min=1, metavar="N", help="Counting uses one process."),
    ] = None,
) -> None:
    """Estimate a Kneser-Ney n-gram model. Tokens are taken as they stand.

    \b
    Examples:
      asr-textprep train lm out/lm/d2.txt --order 5 -o d2.arpa.gz
      asr-textprep normalize news.txt | asr-textprep train lm - -o news.arpa
    """
    from asr_textprep.prepare import train_lm

    corpora = open_corpora(sources, format, encoding, buckwalter)
    with progress_bar() as progress:
        model = train_lm(corpora, output, order=order, prune=prune, progress=progress)
    counts = ", ".join(f"{count:,} {n}-grams" for n, count in enumerate(model.counts, 1))
    say(f"Wrote {output}: {counts}")
