"""The options that several commands share."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter, _SubParsersAction
from collections.abc import Callable
from typing import TypeAlias, get_args

from asr_textprep.corpus.parallel import usable_cores
from asr_textprep.corpus.records import Corpus, Format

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
        help="kaldi: each line starts with an id (default for files named text or *.text)",
    )
    reading.add_argument(
        "--encoding", metavar="NAME", default="utf-8", help="of the input; output is always UTF-8"
    )
    reading.add_argument(
        "--buckwalter", action="store_true", help="read and write Buckwalter transliteration"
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


def add_output(parser: ArgumentParser, metavar: str = "DIR", what: str = "the folder") -> None:
    parser.add_argument("-o", "--output", metavar=metavar, required=True, help=f"{what} to write")


def add_diacritizer(parser: ArgumentParser) -> None:
    parser.add_argument("--model", metavar="DIR", help="a folder from 'train diacritizer'")


def add_scheme(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--scheme",
        choices=["d2", "d2+al", "d2+rejoin", "d2+s"],
        default="d2",
        help="d2 (default) splits off w, f, b, k and l; +al also the article before a moon "
        "letter; +s also the future's s; +rejoin only corrects the spelling",
    )


def add_order(parser: ArgumentParser, default: int) -> None:
    parser.add_argument(
        "--order", metavar="N", type=int, default=default, help=f"of n-grams (default: {default})"
    )


def open_corpora(paths: list[str], arguments: Namespace) -> list[Corpus]:
    options = {name: getattr(arguments, name) for name in ("format", "encoding", "buckwalter")}
    return [Corpus(path, **options) for path in paths]
