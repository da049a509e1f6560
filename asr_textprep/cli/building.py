"""The commands that turn a corpus into a folder for a recogniser."""

from typing import Annotated, Literal

import typer

from asr_textprep.cli.messages import progress_bar, say, say_notes
from asr_textprep.cli.options import (
    Buckwalter,
    DiacritizerModel,
    Encoding,
    Folder,
    FormatOption,
    Jobs,
    Order,
    Source,
    job_count,
    open_corpora,
)

app = typer.Typer()


@app.command()
def prepare(
    corpus: Source,
    output: Folder,
    lm_text: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE",
            help="More text for the language models and lexicons. Can be repeated. "
            "Its format follows from its name, and it is read as UTF-8.",
        ),
    ] = None,
    order: Order = 4,
    model: DiacritizerModel = None,
    format: FormatOption = None,
    encoding: Encoding = "utf-8",
    buckwalter: Buckwalter = False,
    jobs: Jobs = None,
) -> None:
    """Write transcripts, lexicons, language models and a back-mapper.

    \b
    Examples:
      asr-textprep prepare data/train/text -o out
      asr-textprep prepare data/train/text --lm-text news.txt.gz -o out
    """
    from asr_textprep.prepare import prepare

    (source,) = open_corpora([corpus], format, encoding, buckwalter)
    extra = open_corpora(lm_text or [], None, "utf-8", buckwalter)
    with progress_bar() as progress:
        summary = prepare(
            source,
            output,
            lm_text=extra,
            order=order,
            model=model,
            jobs=job_count(jobs),
            progress=progress,
        )
    for path, lines, words in summary.inputs:
        say(f"Read {path}: {lines:,} lines, {words:,} words")
    rows = {"text.{normalized,vowelized,d2}": f"{summary.inputs[0].lines:,} lines each"}
    for name, (words, pronunciations) in summary.lexicons.items():
        rows[name] = f"{words:,} headwords, {pronunciations:,} pronunciations"
    for name, (tokens, ngrams) in summary.language_models.items():
        rows[name] = f"{len(ngrams)}-gram of {tokens:,} tokens"
    rows["backmapper"] = "for 'backmap --model'"
    rows["report.html, manifest.json"] = "counts, places, settings and checksums"
    say(f"Wrote {output}:")
    for name, description in rows.items():
        say(f"  {name:32}{description}")
    say_notes(summary.notes)


@app.command()
def lexicon(
    corpus: Source,
    output: Folder,
    units: Annotated[
        Literal["phoneme", "grapheme"], typer.Option(help="Phones, or one unit for each letter.")
    ] = "phoneme",
    export: Annotated[Literal["kaldi"], typer.Option(help="The toolkit to write for.")] = "kaldi",
    model: DiacritizerModel = None,
    format: FormatOption = None,
    encoding: Encoding = "utf-8",
    buckwalter: Buckwalter = False,
    jobs: Jobs = None,
) -> None:
    """Write a pronunciation lexicon of a corpus's words.

    \b
    Examples:
      asr-textprep lexicon data/train/text -o data/local/dict
      asr-textprep lexicon news.txt --units grapheme -o dict
    """
    from asr_textprep.lexicon import build_lexicon

    (source,) = open_corpora([corpus], format, encoding, buckwalter)
    with progress_bar() as progress:
        built = build_lexicon(
            source,
            output,
            units=units,
            export=export,
            model=model,
            jobs=job_count(jobs),
            progress=progress,
        )
    words = len({entry.word for entry in built.entries})
    say(f"Wrote {output}: {words:,} headwords, {len(built.entries):,} pronunciations")
    say_notes(built.notes)
