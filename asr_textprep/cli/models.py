"""The options that name the models in use."""

from argparse import ArgumentParser, Namespace, _ArgumentGroup
from typing import Any, get_args

from asr_textprep.cli.options import add_device, add_morph_db
from asr_textprep.corpus.records import Corpus
from asr_textprep.models import ModelOptions
from asr_textprep.models.kinds import MODEL_NAMES
from asr_textprep.script.dialect import DialectOption, Jeem


def add_models(
    parser: ArgumentParser, *, splits: bool = False, dialect: DialectOption | None = "auto"
) -> None:
    """Add the diacritizer's options, and if the command `splits` words, the decomposer's.

    `dialect` is that option's default, or None for a command that has no such option.
    """
    if dialect:
        parser.add_argument(
            "--dialect",
            choices=get_args(DialectOption),
            default=dialect,
            help="that of the text; msa is Standard Arabic, and auto decides for each line "
            f"(default: {dialect})",
        )
    parser.add_argument(
        "--model",
        metavar="DIR",
        help="a folder from 'train diacritizer', 'dialect', 'phrases' or 'layered'"
        + "".join(f", or the name {name}" for name in MODEL_NAMES),
    )
    parser.add_argument(
        "--encoder",
        metavar="NAME_OR_FOLDER",
        help="where the --model's pretrained encoder is, if it has one",
    )
    parser.add_argument(
        "--words", metavar="FILE", help="words and phrases whose marks are fixed, one a line"
    )
    add_device(parser)
    if splits:
        parser.add_argument("--splitter", metavar="DIR", help="a folder from 'train decomposer'")
        add_morph_db(parser, "to take each word's candidate splits from")


def add_jeem(parser: "ArgumentParser | _ArgumentGroup") -> None:
    parser.add_argument(
        "--jeem",
        choices=get_args(Jeem),
        default="j",
        help="the sound of that letter: as in jam (default), in vision, or in go",
    )


def add_addressee(parser: "ArgumentParser | _ArgumentGroup") -> None:
    parser.add_argument(
        "--addressee",
        choices=["male", "female"],
        help="who 'you' is, where the line does not show it (default: the model's guess)",
    )


def model_options(arguments: Namespace) -> dict[str, Any]:
    """The options from `add_models`, as keyword arguments."""
    options = {k: v for k, v in vars(arguments).items() if k in ModelOptions.__annotations__}
    return options | {"words": arguments.words and Corpus(arguments.words, format="text")}
