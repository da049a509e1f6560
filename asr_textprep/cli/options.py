"""The options that several commands share."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter, _SubParsersAction
from collections.abc import Callable
from typing import Any, TypeAlias, get_args

from asr_textprep.corpus.files import STANDARD_STREAM
from asr_textprep.corpus.formats import Format
from asr_textprep.corpus.parallel import usable_cores
from asr_textprep.corpus.records import Corpus
from asr_textprep.script.buckwalter import Variant

Commands: TypeAlias = "_SubParsersAction[ArgumentParser]"


def add_command(
    commands: Commands, name: str, run: Callable[[Namespace], None], summary: str, *examples: str
) -> ArgumentParser:
    """A command that reads text. `examples` are its command lines, from its name on."""
    parser = commands.add_parser(
        name,
        help=summary,
        description=summary[0].upper() + summary[1:] + ".",
        epilog="\n  asr-textprep ".join(["Examples:", *examples]),
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.set_defaults(run=run)
    reading = parser.add_argument_group("reading")
    reading.add_argument(
        "--format",
        choices=get_args(Format),
        help="default: by the file's name and first lines; kaldi has an id on each line",
    )
    reading.add_argument("--column", metavar="NAME", help="the text's key in a manifest or table")
    reading.add_argument(
        "--id-column",
        metavar="NAME",
        help="the id's key there (default: id, utt_id, utterance_id, path and the like)",
    )
    reading.add_argument(
        "--encoding",
        metavar="NAME",
        help="default: detected in a file, and UTF-8 in a pipe; output is always UTF-8",
    )
    reading.add_argument(
        "--buckwalter", action="store_true", help="read and write Buckwalter transliteration"
    )
    reading.add_argument(
        "--buckwalter-variant",
        dest="buckwalter",
        choices=get_args(Variant),
        help="the same, in this variant (default: classic)",
    )
    reading.add_argument(
        "--tag",
        metavar="TOKEN",
        dest="tags",
        action="append",
        default=[],
        help="a token to pass through, besides <UNK>, [noise] and the like; can be repeated",
    )
    reading.add_argument(
        "-j",
        "--jobs",
        metavar="N",
        type=int,
        default=usable_cores(),
        help="the most cores to use (default: all)",
    )
    return parser


def add_scheduler(parser: ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def add_shard(parser: ArgumentParser, meaning: str) -> None:
    parser.add_argument("--shard", metavar="I/N", help=f"part I of N, from 1: {meaning}")


def add_memory(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--memory",
        metavar="SIZE",
        help="the most memory to use, such as 2G or 500M (default: half of what is free)",
    )


def add_device(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--device", choices=["cpu", "cuda"], default="cpu", help="cuda needs torch (default: cpu)"
    )


def add_lexicon_form(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--units",
        choices=["phoneme", "grapheme", "vowelized"],
        default="phoneme",
        help="phones (default), a unit for each letter, or those and the three short vowels",
    )
    parser.add_argument(
        "--export",
        choices=["kaldi", "k2", "mfa", "htk", "sphinx", "flashlight"],
        default="kaldi",
        help="the toolkit to write for (default: kaldi)",
    )


def add_min_probability(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--min-probability",
        metavar="P",
        type=float,
        help="of a pronunciation, where a word's likeliest has 1 (default: 0.001, or 0.1 in an "
        "export without probabilities)",
    )


def add_output(parser: ArgumentParser, metavar: str = "DIR", what: str = "the folder") -> None:
    parser.add_argument("-o", "--output", metavar=metavar, required=True, help=f"{what} to write")


def add_stream_output(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", metavar="FILE", default=STANDARD_STREAM, help="default: standard output"
    )


def add_morph_db(parser: ArgumentParser, purpose: str) -> None:
    parser.add_argument(
        "--morph-db", metavar="FILE", help=f"a camel-tools morphology database, {purpose}"
    )


def add_scheme(parser: ArgumentParser, default: str | None = "d2") -> None:
    parser.add_argument(
        "--scheme",
        choices=["d2", "d2+al", "d2+rejoin", "d2+s"],
        default=default,
        help="d2 splits off w, f, b, k and l; +al also the article before a moon "
        "letter; +s also the future's s; +rejoin only corrects the spelling "
        f"(default: {default or 'whole words, as written'})",
    )


def add_order(parser: ArgumentParser, default: int, what: str = "of n-grams") -> None:
    parser.add_argument(
        "--order", metavar="N", type=int, default=default, help=f"{what} (default: {default})"
    )


def add_weights(parser: ArgumentParser, meaning: str) -> None:
    parser.add_argument("--weights", metavar="W", type=float, nargs="+", help=meaning)


def add_fine_tune(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--fine-tune",
        metavar="DIR",
        nargs="?",
        const=True,
        default=False,
        help="start from the bundled model, or from this folder (default: from scratch)",
    )


def add_rate(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--rate", type=float, help="the peak learning rate (default: 0.008; 0.002 in fine-tuning)"
    )


def named(arguments: Namespace, *names: str) -> dict[str, Any]:
    """Options that have the same name in Python."""
    return {name: getattr(arguments, name) for name in names}


def open_corpora(paths: list[str], arguments: Namespace) -> list[Corpus]:
    options = named(arguments, "format", "encoding", "column", "id_column", "buckwalter", "tags")
    return [Corpus(path, **options) for path in paths]
