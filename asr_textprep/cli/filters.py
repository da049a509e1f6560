"""The five filters: one line out for each line in."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial

from asr_textprep.cli.messages import progress_bar, say_notes
from asr_textprep.cli.models import add_addressee, add_jeem, add_models, model_options
from asr_textprep.cli.options import (
    Commands,
    add_command,
    add_scheduler,
    add_scheme,
    add_shard,
    add_stream_output,
    named,
    open_corpora,
)
from asr_textprep.corpus.files import STANDARD_STREAM
from asr_textprep.corpus.filters import Filter


def _normalizer(arguments: Namespace) -> Filter:
    from asr_textprep.normalize import Normalizer

    return Normalizer(arguments.preset, tags=arguments.tags, **model_options(arguments))


def _diacritizer(arguments: Namespace) -> Filter:
    from asr_textprep.diacritize import Diacritizer

    return Diacritizer(
        **named(
            arguments, "engine", "restore_spelling", "endings", "addressee", "normalize", "tags"
        ),
        **model_options(arguments),
    )


def _phonemizer(arguments: Namespace) -> Filter:
    from asr_textprep.pronounce import Phonemizer

    return Phonemizer(
        arguments.alphabet,
        **named(arguments, "tags", "stress", "emphasis", "punctuation", "jeem"),
        **named(arguments, "endings", "addressee"),
        **model_options(arguments),
    )


def _decomposer(arguments: Namespace) -> Filter:
    from asr_textprep.decompose import Decomposer

    return Decomposer(
        arguments.scheme,
        **named(arguments, "vowelized", "tags"),
        **model_options(arguments),
    )


def _backmapper(arguments: Namespace) -> Filter:
    from asr_textprep.backmap import Backmapper

    return Backmapper(arguments.model, **named(arguments, "merge_nbest", "style"))


def _run(make: Callable[[Namespace], Filter], arguments: Namespace) -> None:
    corpora = open_corpora(arguments.files or [STANDARD_STREAM], arguments)
    # A bar would mix with the text on a terminal, or with the next bar in a pipeline.
    to_file = arguments.output != STANDARD_STREAM or sys.stdout.buffer.seekable()
    typed = not arguments.files and sys.stdin.isatty()
    with progress_bar(wanted=to_file and not typed) as progress:
        stage = make(arguments)
        notes = stage.files(
            corpora,
            arguments.output,
            **named(arguments, "jobs", "scheduler", "shard"),
            progress=progress,
        )
    say_notes(notes)


def add_filter(
    commands: Commands, name: str, make: Callable[[Namespace], Filter], *help_: str
) -> ArgumentParser:
    parser = add_command(commands, name, partial(_run, make), *help_)
    parser.add_argument("files", metavar="FILE", nargs="*", help="default: standard input")
    add_stream_output(parser)
    add_scheduler(parser)
    add_shard(parser, "the parts' outputs, in order, are the whole output")
    return parser


def add_commands(commands: Commands) -> None:
    parser = add_filter(
        commands,
        "normalize",
        _normalizer,
        "clean text and read numbers out",
        "normalize data/train/text -o clean.text",
        "normalize --preset tts < script.txt",
    )
    add_models(parser)
    parser.add_argument(
        "--preset",
        choices=["asr", "tts", "whisper", "fold", "mgb2", "mgb3"],
        default="asr",
        help="asr (default) drops punctuation and tts keeps it; "
        "whisper keeps punctuation and digits, and drops marks; "
        "fold, mgb2 and mgb3 drop punctuation and marks, and merge letters that writers confuse",
    )

    parser = add_filter(
        commands,
        "diacritize",
        _diacritizer,
        "add the vowel marks, keeping those that are there",
        "diacritize script.txt -o vowelized.txt",
        "diacritize --normalize < script.txt | espeak-ng -v ar -w speech.wav",
        "diacritize --restore-spelling --format kaldi < data/train/text",
    )
    add_models(parser)
    parser.add_argument(
        "--restore-spelling",
        action="store_true",
        help="also correct hamza, final yeh and teh marbuta",
    )
    parser.add_argument(
        "--engine",
        choices=["bilstm", "layered"],
        help="default: that of the --model; layered needs a folder from 'train layered'",
    )
    parser.add_argument(
        "--endings",
        choices=["full", "pausal", "none"],
        default="full",
        help="full (default); pausal drops them before a pause; none leaves them all unmarked",
    )
    parser.add_argument(
        "--normalize",
        action="store_true",
        help="first clean the text and read its numbers out, for a voice that takes letters",
    )
    add_addressee(parser)

    parser = add_filter(
        commands,
        "phonemize",
        _phonemizer,
        "turn running text into phones, with _ between words",
        "phonemize data/train/text -o phones.text",
        "phonemize --alphabet ipa < script.txt",
    )
    add_models(parser)
    parser.add_argument(
        "--alphabet",
        choices=["ascii", "ipa", "halabi"],
        default="ascii",
        help="ascii (default) has the phones of the lexicons, "
        "halabi those of the Arabic Speech Corpus",
    )
    voices = parser.add_argument_group("for voices")
    voices.add_argument(
        "--stress", action="store_true", help="mark the stressed vowel of all but function words"
    )
    voices.add_argument(
        "--emphasis", action="store_true", help="give vowels beside an emphatic their own phones"
    )
    voices.add_argument(
        "--punctuation", action="store_true", help="keep one of , . ? ! : ; for each pause"
    )
    voices.add_argument(
        "--endings",
        choices=["full", "pausal", "none"],
        default="pausal",
        help="pausal (default) drops case endings before a pause; full says them all; none, none",
    )
    add_addressee(voices)
    add_jeem(voices)

    parser = add_filter(
        commands,
        "decompose",
        _decomposer,
        "split proclitics off and normalise the spelling of stems",
        "normalize news.txt | asr-textprep decompose > news.d2.txt",
        "decompose --scheme d2+al data/train/text",
    )
    add_scheme(parser)
    parser.add_argument(
        "--vowelized", action="store_true", help="give the morphemes the marks of 'diacritize'"
    )
    add_models(parser, splits=True)

    parser = add_filter(
        commands,
        "backmap",
        _backmapper,
        "join a recogniser's morphemes back into words",
        "backmap --model out/backmapper hypotheses.text",
        "backmap --format kaldi < one-best",
        "backmap --model out/backmapper decode.ctm -o words.ctm",
    )
    parser.add_argument(
        "--model",
        metavar="DIR",
        help="from 'prepare' or 'train backmapper' (default: standard spelling)",
    )
    parser.add_argument(
        "--style",
        choices=["d2", "farasa", "camel"],
        default="d2",
        help="who split the words: 'decompose' (default), Farasa or camel-tools",
    )
    parser.add_argument(
        "--merge-nbest",
        action="store_true",
        help="in an n-best list, with ids like utt-1, drop a hypothesis that equals a better one",
    )
