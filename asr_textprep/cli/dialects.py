"""The command that trains the dialect model."""

from argparse import Namespace

from asr_textprep.cli.messages import say
from asr_textprep.cli.options import (
    Commands,
    add_command,
    add_fine_tune,
    add_output,
    add_rate,
    add_weights,
    named,
    open_corpora,
)


def _train(arguments: Namespace) -> None:
    from asr_textprep.diacritize import train_dialect

    train_dialect(
        open_corpora(arguments.files, arguments),
        arguments.output,
        dialect=arguments.dialect.split(","),
        **named(arguments, "fine_tune", "rehearse", "weights", "steps", "rate", "seed", "jobs"),
        report=say,
    )
    say(f"Wrote {arguments.output}, for '--model'")


def add_commands(models: Commands) -> None:
    parser = add_command(
        models,
        "dialect",
        _train,
        "teach the dialect model your pronunciations; resumes if interrupted; "
        "needs the 'train' extra",
        "train dialect words.tsv vowelized.txt --dialect gulf --fine-tune -o my-dialects",
    )
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        help="lines of words, a tab and their IPA; or, with --fine-tune, vowelized text",
    )
    add_output(parser)
    parser.add_argument(
        "--dialect",
        metavar="NAME",
        required=True,
        help="egyptian, levantine, gulf or moroccan; or one for each file, with commas between",
    )
    add_fine_tune(parser)
    parser.add_argument(
        "--rehearse",
        metavar="SHARE",
        type=float,
        default=0.6,
        help="how much of fine-tuning goes to keeping what the model knows (default: %(default)s)",
    )
    add_weights(parser, "each file's share of the training (default: its distinct words)")
    parser.add_argument(
        "--steps", metavar="N", type=int, help="of 512 words (default: 20 passes, at least 150)"
    )
    add_rate(parser)
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="default: 0")
