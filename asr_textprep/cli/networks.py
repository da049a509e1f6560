"""The train commands that need torch."""

from argparse import ArgumentParser, Namespace

from asr_textprep.cli.messages import say
from asr_textprep.cli.options import (
    Commands,
    add_command,
    add_device,
    add_fine_tune,
    add_morph_db,
    add_output,
    add_rate,
    add_weights,
    named,
    open_corpora,
)


def _diacritizer(arguments: Namespace) -> None:
    from asr_textprep.diacritize import train_diacritizer

    train_diacritizer(
        open_corpora(arguments.files, arguments),
        arguments.output,
        **named(arguments, "fine_tune", "weights", "steps", "morph_db", "seed", "device", "jobs"),
        **named(arguments, "network", "layers", "weight_noise", "corrections"),
        **named(arguments, "step_tokens", "rate", "drop_phrases", "teacher"),
        report=say,
    )
    say(f"Wrote {arguments.output}, for 'diacritize --model'")


def _teacher(arguments: Namespace) -> None:
    from asr_textprep.diacritize import train_teacher

    label = [arguments.label] if arguments.label else []
    corpora = open_corpora([*arguments.files, *label], arguments)
    options = ("tokens", "source_tokens", "fine_tune", "weights", "steps", "morph_db", "encoder")
    train_teacher(
        corpora[: len(arguments.files)],
        arguments.output,
        label=corpora[-1] if label else None,
        **named(arguments, *options, "teacher", "rate", "seed", "device", "jobs"),
        report=say,
    )
    say(f"Wrote {arguments.output}, for '{'train diacritizer' if label else 'diacritize --model'}'")


def _add_diacritizer_options(parser: ArgumentParser) -> None:
    add_weights(parser, "each file's share of the training, in order (default: its size)")
    parser.add_argument("--steps", metavar="N", type=int, help="default: four passes over the text")
    parser.add_argument(
        "--step-tokens", metavar="N", type=int, help="default: 3,000; 6,000 is faster on much text"
    )
    add_fine_tune(parser)
    parser.add_argument(
        "--drop-phrases", action="store_true", help="leave out that model's phrase table"
    )
    add_rate(parser)
    add_morph_db(parser, "to learn from bare text too")
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="default: 0")
    add_device(parser)
    paper = parser.add_argument_group("the designs of Abandah et al.")
    paper.add_argument(
        "--network",
        choices=["two-level", "one-to-one", "one-to-many"],
        default="two-level",
        help="default: two-level, as bundled; the others read letters, in steps of 400 tokens",
    )
    paper.add_argument("--layers", metavar="N", type=int, default=2, help="default: 2")
    paper.add_argument(
        "--weight-noise",
        metavar="S",
        type=float,
        default=0,
        help="in the second half; theirs is 0.075",
    )
    paper.add_argument(
        "--corrections",
        choices=["fatha", "dictionary"],
        nargs="*",
        help="which to apply after their networks (default: both)",
    )


def _add_teacher_options(parser: ArgumentParser) -> None:
    parser.add_argument("--label", metavar="FILE", help="bare text to vowelize into the output")
    for option, default, meaning in (
        ("--tokens", 1_000_000, "how much of it"),
        ("--source-tokens", 200_000, "the most to read of each vowelized file"),
        ("--steps", 250, "of 3,000 tokens each"),
        ("--seed", 0, "for what is drawn at random"),
    ):
        described = f"{meaning} (default: {default:,})"
        parser.add_argument(option, metavar="N", type=int, default=default, help=described)
    add_weights(parser, "each file's share of the training, in order (default: its size)")
    parser.add_argument(
        "--fine-tune",
        metavar="DIR",
        action="append",
        help="a model to start from, or 'accurate'; repeat it to average several",
    )
    parser.add_argument(
        "--encoder",
        metavar="NAME",
        help="a Hugging Face model, or a folder that holds one (default: that of --fine-tune, "
        "or FacebookAI/xlm-roberta-base)",
    )
    parser.add_argument(
        "--rate", type=float, default=0.003, help="the peak learning rate (default: %(default)s)"
    )
    add_morph_db(parser, "to learn from bare words too")
    add_device(parser)


def add_commands(models: Commands) -> None:
    diacritizer = add_command(
        models,
        "diacritizer",
        _diacritizer,
        "train the BiLSTM on vowelized text; resumes if interrupted; needs the 'train' extra",
        "train diacritizer vowelized.txt -o my-model",
        "train diacritizer books.txt news.txt --weights 1 3 -o my-model",
    )
    add_output(diacritizer)
    _add_diacritizer_options(diacritizer)

    teacher = add_command(
        models,
        "teacher",
        _teacher,
        "train a slow, accurate model on a pretrained encoder; needs the 'teacher' extra",
        "train teacher vowelized.txt --fine-tune accurate -o my-teacher",
        "train teacher vowelized.txt --label bare.txt -o taught.txt",
    )
    add_output(teacher, "PATH", "the model's folder or, with --label, the vowelized text")
    _add_teacher_options(teacher)

    for parser in (diacritizer, teacher):
        parser.add_argument("files", metavar="CORPUS", nargs="+", help="text files")
        parser.add_argument(
            "--teacher",
            metavar="DIR",
            action="append",
            help="the model, such as 'accurate', that vowelized the first file: its probabilities "
            "are learned; repeat it to average several",
        )
