"""The `train` commands for count-based models. Those for neural networks are in `networks`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from asr_textprep.cli import dialects, networks
from asr_textprep.cli.building import say_lexicon
from asr_textprep.cli.messages import progress_bar, say, say_notes
from asr_textprep.cli.models import add_models, model_options
from asr_textprep.cli.options import (
    Commands,
    add_command,
    add_lexicon_form,
    add_memory,
    add_min_probability,
    add_morph_db,
    add_order,
    add_output,
    add_scheduler,
    add_scheme,
    add_weights,
    named,
    open_corpora,
)
from asr_textprep.cli.scoring import perplexity_lines
from asr_textprep.corpus.notes import Notes


def _train(
    train: Callable[..., Notes], arguments: Namespace, *options: str, used_by: str, **models: object
) -> None:
    with progress_bar() as progress:
        corpora = open_corpora(arguments.files, arguments)
        notes = train(
            corpora, arguments.output, **named(arguments, *options), **models, progress=progress
        )
    say(f"Wrote {arguments.output}, for '{used_by}'")
    say_notes(notes)


def _layered(arguments: Namespace) -> None:
    from asr_textprep.diacritize import train_layered

    used_by = "diacritize --engine layered --model"
    _train(train_layered, arguments, "order", "morph_db", used_by=used_by)


def _phrases(arguments: Namespace) -> None:
    from asr_textprep.diacritize import train_phrases

    options = ("model", "entries", "temperature", "jobs")
    _train(train_phrases, arguments, *options, used_by="diacritize --model")


def _decomposer(arguments: Namespace) -> None:
    from asr_textprep.decompose import train_decomposer

    _train(
        train_decomposer,
        arguments,
        "order",
        "prune",
        "jobs",
        "scheduler",
        used_by="decompose --splitter",
        **model_options(arguments),
    )


def _backmapper(arguments: Namespace) -> None:
    from asr_textprep.backmap import train_backmapper

    options = ("scheme", "order", "prune", "jobs", "scheduler")
    _train(
        train_backmapper, arguments, *options, used_by="backmap --model", **model_options(arguments)
    )


def _language_model(arguments: Namespace) -> None:
    from asr_textprep.lm import train_lm

    dev = open_corpora([arguments.dev], arguments)[0] if arguments.dev else None
    with progress_bar() as progress:
        model = train_lm(
            open_corpora(arguments.files, arguments),
            arguments.output,
            **named(arguments, "order", "prune", "vocab_size", "weights", "scheduler"),
            **named(arguments, "memory", "temp_dir"),
            dev=dev,
            progress=progress,
        )
    for path, weight in zip(arguments.files, model.weights, strict=False):
        say(f"Weight {weight:.4f}: {path}")
    counts = ", ".join(f"{count:,} {n}-grams" for n, count in enumerate(model.counts, 1))
    say(f"Wrote {arguments.output}: {counts}")
    for line in perplexity_lines(model.perplexity) if model.perplexity else ():
        say(line)
    say_notes(model.notes)


def _subwords(arguments: Namespace) -> None:
    from asr_textprep.subwords import train_subwords

    with progress_bar() as progress:
        corpora = open_corpora(arguments.files, arguments)
        model = train_subwords(corpora, arguments.output, size=arguments.size, progress=progress)
    say(f"Wrote {arguments.output}: {len(model.pieces):,} pieces")
    say_notes(model.notes)


def _pronunciations(arguments: Namespace) -> None:
    from asr_textprep.lexicon import train_pronunciations

    options = named(arguments, "lexicon", "units", "export", "min_probability")
    counts = open_corpora(arguments.files, arguments)
    say_lexicon(train_pronunciations(counts, arguments.output, **options), arguments.output)


def _english(arguments: Namespace) -> None:
    from asr_textprep.english import train_english

    (dictionary,) = open_corpora([arguments.dictionary], arguments)
    model = train_english(dictionary, arguments.output, **named(arguments, "order", "ngrams"))
    say(f"Wrote {arguments.output}: {model.ngrams:,} n-grams from {model.words:,} words")
    if model.left_out:
        say(f"Words left out, whose letters do not fit their phones: {model.left_out:,}")


def _add_english_command(models: Commands) -> None:
    parser = add_command(
        models,
        "english",
        _english,
        "rebuild the bundled letter-to-sound model, which reads words in Latin letters",
        "train english cmudict.dict -o english",
    )
    parser.add_argument("dictionary", metavar="CMUDICT", help="lines of a word and ARPAbet phones")
    add_output(parser)
    add_order(parser, 8)
    parser.add_argument(
        "--ngrams",
        metavar="N",
        type=int,
        default=600_000,
        help="the most to keep, at six bytes each (default: 600,000)",
    )


def _add_unit_commands(models: Commands) -> None:
    parser = add_command(
        models,
        "subwords",
        _subwords,
        "train SentencePiece on words, morphemes or vowelized text, for ESPnet and k2",
        "train subwords out/lm/d2.txt --size 2000 -o subwords",
    )
    parser.add_argument("files", metavar="CORPUS", nargs="+", help="text files")
    add_output(parser)
    parser.add_argument(
        "--size", metavar="N", type=int, default=500, help="the most pieces (default: %(default)s)"
    )

    parser = add_command(
        models,
        "pronunciations",
        _pronunciations,
        "re-estimate a lexicon's probabilities from the counts of a forced alignment",
        "train pronunciations counts.txt --lexicon out/dict/phoneme -o dict",
    )
    parser.add_argument("files", metavar="COUNTS", nargs="+", help="lines of count, word and units")
    parser.add_argument("--lexicon", required=True, help="the one that was aligned with")
    add_output(parser)
    add_lexicon_form(parser)
    add_min_probability(parser)


def _add_ngram_options(parser: ArgumentParser, order: int, prune: int = 0) -> None:
    add_order(parser, order)
    add_scheduler(parser)
    parser.add_argument(
        "--prune",
        metavar="N",
        type=int,
        default=prune,
        help="above order 1, leave out n-grams seen at most N times (default: %(default)s)",
    )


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
    add_weights(parser, "interpolate the files with these weights, in order")
    add_memory(parser)
    parser.add_argument(
        "--temp-dir", metavar="DIR", help="where n-grams are sorted (default: beside the output)"
    )


def add_commands(commands: Commands) -> None:
    train = commands.add_parser("train", help="build a model from your own text")
    models = train.add_subparsers(metavar="MODEL", required=True)
    networks.add_commands(models)
    dialects.add_commands(models)

    phrases = add_command(
        models,
        "phrases",
        _phrases,
        "teach a BiLSTM model the phrases of fully vowelized text; quick, and needs no torch",
        "train phrases vowelized.txt -o my-model",
    )
    add_output(phrases)
    phrases.add_argument(
        "--model", metavar="DIR", help="the one to copy (default: the bundled one)"
    )
    phrases.add_argument(
        "--entries",
        metavar="N",
        type=int,
        default=3_000_000,
        help="the most to add to its table, at two bytes each (default: 3,000,000)",
    )
    phrases.add_argument(
        "--temperature",
        metavar="T",
        type=float,
        help="flattens the probabilities of readings (default: the model's own)",
    )

    layered = add_command(
        models,
        "layered",
        _layered,
        "build word, morpheme and character n-grams from fully vowelized text; needs no torch",
        "train layered vowelized.txt -o my-layers",
    )
    add_output(layered)
    add_order(layered, 2, "of the word layer; morphemes get 3 times that, and characters 4 times")
    add_morph_db(layered, "for the analyses, in place of affixes learned from the text")

    decomposer = add_command(
        models,
        "decomposer",
        _decomposer,
        "learn the stems of this word text, for 'decompose'; takes millions of words",
        "train decomposer news.txt.gz --prune 2 -o my-splitter",
    )
    add_output(decomposer)
    add_models(decomposer, dialect=None)
    _add_ngram_options(decomposer, 3)

    backmapper = add_command(
        models,
        "backmapper",
        _backmapper,
        "learn to map morphemes back to the spelling of this word text",
        "train backmapper data/train/text -o my-backmapper",
    )
    add_output(backmapper)
    add_models(backmapper, splits=True, dialect="msa")
    add_scheme(backmapper)
    _add_ngram_options(backmapper, 3, 2)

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
    _add_unit_commands(models)
    _add_english_command(models)

    for parser in (phrases, layered, decomposer, backmapper, language_model):
        parser.add_argument("files", metavar="CORPUS", nargs="+", help="text files")
