"""The train commands."""

from argparse import ArgumentParser, Namespace

from asr_textprep.cli.messages import progress_bar, say, say_notes
from asr_textprep.cli.options import (
    Commands,
    add_command,
    add_order,
    add_output,
    add_scheme,
    open_corpora,
)
from asr_textprep.cli.scoring import perplexity_lines


def _diacritizer(arguments: Namespace) -> None:
    from asr_textprep.diacritize import train_diacritizer

    train_diacritizer(
        open_corpora(arguments.files, arguments),
        arguments.output,
        weights=arguments.weights,
        steps=arguments.steps,
        morph_db=arguments.morph_db,
        seed=arguments.seed,
        jobs=arguments.jobs,
        report=say,
    )
    say(f"Wrote {arguments.output}, for 'diacritize --model'")


def _backmapper(arguments: Namespace) -> None:
    from asr_textprep.backmap import train_backmapper

    with progress_bar() as progress:
        notes = train_backmapper(
            open_corpora(arguments.files, arguments),
            arguments.output,
            scheme=arguments.scheme,
            order=arguments.order,
            prune=arguments.prune,
            jobs=arguments.jobs,
            progress=progress,
        )
    say(f"Wrote {arguments.output}, for 'backmap --model'")
    say_notes(notes)


def _language_model(arguments: Namespace) -> None:
    from asr_textprep.lm import train_lm

    dev = open_corpora([arguments.dev], arguments)[0] if arguments.dev else None
    with progress_bar() as progress:
        model = train_lm(
            open_corpora(arguments.files, arguments),
            arguments.output,
            order=arguments.order,
            prune=arguments.prune,
            vocab_size=arguments.vocab_size,
            dev=dev,
            weights=arguments.weights,
            progress=progress,
        )
    for path, weight in zip(arguments.files, model.weights, strict=False):
        say(f"Weight {weight:.4f}: {path}")
    counts = ", ".join(f"{count:,} {n}-grams" for n, count in enumerate(model.counts, 1))
    say(f"Wrote {arguments.output}: {counts}")
    for line in perplexity_lines(model.perplexity) if model.perplexity else ():
        say(line)
    say_notes(model.notes)


def _add_ngram_options(parser: ArgumentParser, order: int) -> None:
    add_order(parser, order)
    parser.add_argument(
        "--prune",
        metavar="N",
        type=int,
        default=0,
        help="above order 1, leave out n-grams seen at most N times",
    )


def _add_weights(parser: ArgumentParser, meaning: str) -> None:
    parser.add_argument("--weights", metavar="W", type=float, nargs="+", help=meaning)


def _add_language_model_options(parser: ArgumentParser) -> None:
    _add_ngram_options(parser, 4)
    parser.add_argument(
        "--vocab-size",
        metavar="N",
        type=int,
        help="keep the N commonest words, and count the rest as <UNK>",
    )
    parser.add_argument(
        "--dev",
        metavar="FILE",
        help="held-out text: report the perplexity on it, and interpolate the files, which may "
        "include .arpa and .npz models, with the weights that suit it best",
    )
    _add_weights(parser, "interpolate the files with these weights, in order")


def _add_diacritizer_options(parser: ArgumentParser) -> None:
    _add_weights(parser, "each file's share of the training, in order (default: its size)")
    parser.add_argument(
        "--steps", metavar="N", type=int, help="of 3,000 tokens each (default: four passes)"
    )
    parser.add_argument(
        "--morph-db",
        metavar="FILE",
        help="a camel-tools morphology database, to learn from bare text too",
    )
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="default: 0")


def add_commands(commands: Commands) -> None:
    train = commands.add_parser("train", help="build a model from your own text")
    models = train.add_subparsers(metavar="MODEL", required=True)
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

    backmapper = add_command(
        models,
        "backmapper",
        _backmapper,
        "learn to map morphemes back to the spelling of this word text",
        "train backmapper data/train/text -o my-backmapper",
    )
    add_output(backmapper)
    add_scheme(backmapper)
    _add_ngram_options(backmapper, 3)

    language_model = add_command(
        models,
        "lm",
        _language_model,
        "estimate a Kneser-Ney n-gram model of the tokens as they stand",
        "train lm out/lm/d2.txt --order 5 -o d2.arpa.gz",
        "train lm talks.txt news.txt web.arpa.gz --dev dev.txt -o mixed.arpa.gz",
        "normalize news.txt | asr-textprep train lm - -o news.arpa",
    )
    add_output(language_model, "FILE", "the ARPA file (.gz to compress it, .npz for binary)")
    _add_language_model_options(language_model)

    for parser in (diacritizer, backmapper, language_model):
        parser.add_argument("files", metavar="CORPUS", nargs="+", help="text files")
