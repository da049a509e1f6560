"""The filter from spoken form to written form."""

from argparse import Namespace

from asr_textprep.cli.filters import add_filter
from asr_textprep.cli.options import Commands
from asr_textprep.corpus.filters import Filter


def _denormalizer(arguments: Namespace) -> Filter:
    from asr_textprep.denormalize import Denormalizer

    return Denormalizer(arguments.digits, smallest=arguments.smallest)


def add_commands(commands: Commands) -> None:
    parser = add_filter(
        commands,
        "denormalize",
        _denormalizer,
        "write number words in digits",
        "backmap hypotheses.text | asr-textprep denormalize --format kaldi",
        "denormalize --digits arabic words.ctm -o written.ctm",
    )
    parser.add_argument(
        "--digits",
        choices=["western", "arabic"],
        default="western",
        help="western (default), or arabic for Arabic-Indic ones",
    )
    parser.add_argument(
        "--smallest",
        type=int,
        default=11,
        metavar="N",
        help="a lone number below this stays a word (default: 11)",
    )
