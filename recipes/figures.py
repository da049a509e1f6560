"""The tables of a recipe's results.md. Run in the work folder."""

from collections.abc import Callable, Iterable
from pathlib import Path

from asr_textprep.score import score_wer

SETS = ("dev", "test")
# Gives a system's words for a set.
Output = Callable[[str], Path]


def rates(output: Output) -> list[str]:
    """The WER on each set."""
    scores = (score_wer([f"text/{part}/text.normalized"], output(part)) for part in SETS)
    return [f"{score.references[0].errors.wer:.1f}" for score in scores]


def table(title: str, headings: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n{title}\n")
    for row in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(row)} |")


def differences(systems: dict[str, Output], pairs: Iterable[tuple[str, str]]) -> None:
    """Prints a table of each pair's first WER less its second."""

    def cell(part: str, first: str, second: str) -> str:
        hypothesis, rival = systems[first](part), systems[second](part)
        found = score_wer([f"text/{part}/text.normalized"], hypothesis, versus=rival).comparison
        return "{:+.1f} ({:+.1f} to {:+.1f})".format(found.difference, *found.interval)

    table(
        "Differences in WER, with 95% intervals from resampling utterances. Below 0 is better.",
        ["System", "Against", *SETS],
        ([*pair, *(cell(part, *pair) for part in SETS)] for pair in pairs),
    )
