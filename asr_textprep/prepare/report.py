"""report.html: the counts of a run, in one self-contained page."""

from collections.abc import Iterable, Sequence
from html import escape

from asr_textprep import __version__
from asr_textprep.corpus.notes import Event, Notes
from asr_textprep.prepare.summary import Summary

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; margin: .5rem 0 1.5rem }
th, td { padding: .25rem .9rem; border-bottom: 1px solid #8884; text-align: left }
td.number { text-align: right; font-variant-numeric: tabular-nums }
summary { cursor: pointer; padding: .2rem 0 }
.warning { border-left: 4px solid #d80; padding-left: .8rem }
"""


def _cell(value: str | int | float) -> str:
    if isinstance(value, str):
        return f"<td><bdi>{escape(value)}</bdi></td>"
    return f'<td class="number">{value:{"," if isinstance(value, int) else ".2f"}}</td>'


def _table(headings: Sequence[str], rows: Iterable[Sequence[str | int | float]]) -> str:
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>\n" for row in rows)
    return f"<table>\n<tr>{head}</tr>\n{body}</table>"


def _event(notes: Notes, event: Event) -> str:
    count, examples = notes.counts[event], notes.examples[event]
    shown = f"<p>The first {len(examples)}:</p>" if count > len(examples) else ""
    table = _table(["File", "Line", "Text"], examples)
    return f"<details><summary>{event}: <b>{count:,}</b></summary>{shown}{table}</details>"


def render_report(summary: Summary) -> bytes:
    notes = summary.notes
    parts = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width">',
        '<meta name="color-scheme" content="light dark">',
        f"<title>Text preparation report</title>\n<style>{_STYLE}</style>",
        "<h1>Text preparation report</h1>",
        *(f'<p class="warning">{escape(warning)}</p>' for warning in notes.warnings),
        "<h2>Input</h2>",
        _table(["File", "Lines", "Words"], summary.inputs),
        "<h2>Lexicons</h2>",
        _table(
            ["Folder", "Headwords", "Pronunciations", "Per headword"],
            ([name, words, n, n / words] for name, (words, n) in summary.lexicons.items()),
        ),
        "<h2>Language models</h2>",
        _table(
            ["File", "Tokens", "N-grams, by order"],
            (
                [name, tokens, " / ".join(f"{count:,}" for count in ngrams)]
                for name, (tokens, ngrams) in summary.language_models.items()
            ),
        ),
        "<h2>Dropped and guessed</h2>",
        *([_event(notes, event) for event in notes.events()] or ["<p>Nothing.</p>"]),
        f"<p><small>asr_textprep {__version__}</small></p>\n</html>\n",
    ]
    return "\n".join(parts).encode(errors="backslashreplace")
