"""The score commands. Figures go to standard output, as text or as one JSON object."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from asr_textprep.cli.options import Commands, add_command, open_corpora

if TYPE_CHECKING:
    from asr_textprep.lm import Perplexity


def _show(arguments: Namespace, figures: dict[str, Any], lines: Iterable[str]) -> None:
    print(json.dumps(figures, ensure_ascii=False) if arguments.json else "\n".join(lines))


def perplexity_lines(result: "Perplexity") -> list[str]:
    return [
        f"{result.sentences:,} sentences, {result.words:,} words, {result.tokens:,} tokens, "
        f"{result.unknown_tokens:,} of them unknown ({result.unknown_tokens / result.tokens:.2%})",
        f"Perplexity: {result.per_word:.2f} per word, {result.per_token:.2f} per token, "
        f"{result.per_known_token:.2f} per known token",
    ]


def _language_model(arguments: Namespace) -> None:
    from asr_textprep.lm import score_lm

    result = score_lm(arguments.model, *open_corpora([arguments.text], arguments))
    rates = {name: getattr(result, name) for name in ("per_word", "per_token", "per_known_token")}
    _show(arguments, asdict(result) | rates, perplexity_lines(result))


def _add_score(measures: Commands, *command: Any) -> ArgumentParser:
    parser = add_command(measures, *command)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def add_commands(commands: Commands) -> None:
    score = commands.add_parser("score", help="measure errors, vocabulary coverage or perplexity")
    measures = score.add_subparsers(metavar="MEASURE", required=True)

    parser = _add_score(
        measures,
        "lm",
        _language_model,
        "the perplexity of a language model on a text, per word and per token",
        "score lm out/lm/d2.arpa.gz dev.d2.txt",
    )
    parser.add_argument("model", metavar="MODEL", help="an ARPA file, or a binary .npz model")
    parser.add_argument("text", metavar="TEXT", help="in the model's own tokens")
