"""The commands that turn a corpus into a folder for a recogniser."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from asr_textprep.cli.messages import progress_bar, say, say_notes
from asr_textprep.cli.models import add_jeem, add_models, model_options
from asr_textprep.cli.options import (
    Commands,
    add_command,
    add_lexicon_form,
    add_memory,
    add_min_probability,
    add_order,
    add_output,
    add_scheduler,
    add_scheme,
    add_shard,
    named,
    open_corpora,
)
from asr_textprep.corpus.records import Corpus

if TYPE_CHECKING:
    from asr_textprep.lexicon import Lexicon
    from asr_textprep.lexicon.mix import Mix

_SHARED = ("max_variants", "min_probability", "min_count", "jeem", "jobs", "scheduler")


def _say_mix(mix: "Mix") -> None:
    if mix.is_guessed:
        say(f"The lines were read as {mix}")


def _prepare(arguments: Namespace) -> None:
    from asr_textprep.prepare import prepare
    from asr_textprep.prepare.summary import FLAGS, WORDS_TO_CHECK

    (corpus,) = open_corpora([arguments.corpus], arguments)
    extra = [Corpus(path, **named(arguments, "buckwalter", "tags")) for path in arguments.lm_text]
    with progress_bar() as progress:
        summary = prepare(
            corpus,
            arguments.output,
            lm_text=extra,
            **named(arguments, "order", "memory", "shard", *_SHARED),
            **model_options(arguments),
            progress=progress,
        )
    if arguments.shard:
        say(f"Analysed shard {arguments.shard}. After the last, run again without --shard.")
        return
    if summary.reused_parts:
        say(f"Resumed, with {summary.reused_parts:,} parts that were already done")
    for path, lines, words in summary.inputs:
        say(f"Read {path}: {lines:,} lines, {words:,} words")
    _say_mix(summary.dialects)
    rows = {"text.{normalized,vowelized,d2}": f"{summary.inputs[0].lines:,} lines each"}
    if summary.table:
        rows[summary.table] = "the corpus, with those texts, phones and flags as new fields"
    flagged = ", ".join(f"{count:,} {flag}" for flag, count in summary.flags.counts.most_common())
    rows[FLAGS] = flagged or "no utterance has a flag"
    for name, (words, pronunciations) in summary.lexicons.items():
        rows[name] = f"{words:,} headwords, {pronunciations:,} pronunciations"
    for name, (tokens, ngrams) in summary.language_models.items():
        rows[name] = f"{len(ngrams)}-gram of {tokens:,} tokens"
    rows["backmapper"] = "for 'backmap --model'"
    rows |= dict.fromkeys(summary.data_directories, "a Kaldi data directory")
    rows[WORDS_TO_CHECK] = f"{len(summary.doubtful_words):,} words; correct a copy for --words"
    rows["report.html, manifest.json"] = "plots, places, settings and checksums"
    say(f"Wrote {arguments.output}:")
    for name, description in rows.items():
        say(f"  {name:32}{description}")
    say_notes(summary.notes)


def _lexicon(arguments: Namespace) -> None:
    from asr_textprep.lexicon import build_lexicon

    (corpus,) = open_corpora([arguments.corpus], arguments)
    with progress_bar() as progress:
        built = build_lexicon(
            corpus,
            arguments.output,
            **named(arguments, "units", "export", "scheme", "extend", *_SHARED),
            **model_options(arguments),
            progress=progress,
        )
    say_lexicon(built, arguments.output)


def say_lexicon(lexicon: "Lexicon", folder: str) -> None:
    words = len({entry.word for entry in lexicon.entries})
    say(f"Wrote {folder}: {words:,} headwords, {len(lexicon.entries):,} pronunciations")
    _say_mix(lexicon.dialects)
    say_notes(lexicon.notes)


def _add_corpus(parser: ArgumentParser) -> None:
    parser.add_argument(
        "corpus", metavar="CORPUS", help="a text file, or a Kaldi or LJSpeech folder"
    )
    add_output(parser)
    add_models(parser, splits=True)
    add_jeem(parser)
    add_scheduler(parser)
    parser.add_argument(
        "--max-variants",
        metavar="N",
        type=int,
        default=12,
        help="the most pronunciations for a word (default: %(default)s)",
    )
    add_min_probability(parser)
    parser.add_argument(
        "--min-count",
        metavar="C",
        type=float,
        default=0.02,
        help="how often a pronunciation must be expected in the text, or three fifths of that "
        "in a dialect (default: %(default)s)",
    )


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands,
        "prepare",
        _prepare,
        "write transcripts, lexicons, language models and a back-mapper",
        "prepare data/train -o out",
        "prepare data/train/text --lm-text news.txt.gz -o out",
    )
    _add_corpus(parser)
    add_order(parser, 4)
    add_memory(parser)
    add_shard(parser, "only analyse that part, for a last run without --shard to gather")
    parser.add_argument(
        "--lm-text",
        metavar="FILE",
        action="append",
        default=[],
        help="more text for the language models and lexicons, in the format that its "
        "name shows; can be repeated",
    )

    parser = add_command(
        commands,
        "lexicon",
        _lexicon,
        "write a pronunciation lexicon of a corpus's words, or of a word list",
        "lexicon data/train/text -o data/local/dict",
        "lexicon news.txt --units vowelized --scheme d2 -o dict",
        "lexicon new-words.txt --extend lexicon.txt --export mfa -o dict",
    )
    _add_corpus(parser)
    add_lexicon_form(parser)
    add_scheme(parser, default=None)
    parser.add_argument(
        "--extend", metavar="LEXICON", help="keep this lexicon's entries, and add the new words"
    )
