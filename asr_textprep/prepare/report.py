"""report.html: one self-contained page, for a person who may not read Arabic."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path

from asr_textprep import __version__
from asr_textprep.corpus.notes import Event, Example, Notes
from asr_textprep.lexicon.mix import Mix, dialect_title
from asr_textprep.prepare.charts import bar_chart, line_chart
from asr_textprep.prepare.doubts import DoubtfulWord
from asr_textprep.prepare.flags import MEANINGS, Flag, FlagCounts
from asr_textprep.prepare.summary import FLAGS, WORDS_TO_CHECK, Plots, Summary
from asr_textprep.script.words import WORD

_STYLE = Path(__file__).with_name("data") / "report.css"
_LONGEST_TEXT = 200
_RARE_PHONE = 20
_EXPLAINED = {
    Event.NUMBER: "Digits became words, in the gender and case that their neighbours call for.",
    Event.RESPELLED: "A hamza or final dots were corrected. Only the D2 outputs have the change.",
    Event.LATIN: "Read as English, by a model. A line in a --words file gives the right sounds.",
    Event.UNREADABLE: "They have the noise phone SPN in the lexicons.",
    Event.SYMBOL: "If they are spoken, write them as words in the corpus.",
    Event.EMPTY: "They keep their ids, and have no words to train on.",
}


class _Html(str):
    """Markup, which a table does not escape."""


def _isolated(text: str) -> _Html:
    """A user's text, which must not reorder what stands around it."""
    is_arabic = ' lang="ar" dir="rtl"' * bool(WORD.match(text))
    return _Html(f"<bdi{is_arabic}>{escape(text[:_LONGEST_TEXT])}</bdi>")


def _cell(value: str | float) -> str:
    if isinstance(value, str):
        return f"<td>{value if isinstance(value, _Html) else _isolated(value)}</td>"
    return f'<td class="number">{value:{"," if isinstance(value, int) else ".1f"}}</td>'


def _table(headings: Sequence[str], rows: Iterable[Sequence[str | float]]) -> str:
    rows = list(rows)
    kinds = ["" if isinstance(value, str) else "number" for value in rows[0]]
    head = "".join(f'<th class="{k}">{h}</th>' for h, k in zip(headings, kinds, strict=True))
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>\n" for row in rows)
    return f"<table>\n<tr>{head}</tr>\n{body}</table>"


def _places(title: str, meaning: str, count: int, examples: Sequence[Example]) -> str:
    shown = f" These are the first {len(examples)}." if count > len(examples) else ""
    return (
        f"<details><summary>{title}: <b>{count:,}</b></summary>"
        f"<p>{meaning}{shown}</p>"
        f"{_table(['File', 'Line', 'Text'], examples)}</details>"
    )


def _event(notes: Notes, event: Event) -> str:
    return _places(event, _EXPLAINED.get(event, ""), notes.counts[event], notes.examples[event])


def _dialects(mix: Mix) -> list[str]:
    if not mix.is_guessed:
        return []
    rows = (
        (dialect_title(name), n, 100 * n / mix.lines.total()) for name, n in mix.lines.most_common()
    )
    return [_table(["Read as", "Lines of the corpus", "%"], rows)]


def _flagged(flags: FlagCounts) -> list[str]:
    return [
        _places(flag, MEANINGS[flag] + ".", flags.counts[flag], flags.examples[flag])
        for flag in Flag
        if flags.counts[flag]
    ]


def _doubtful(word: DoubtfulWord) -> list[str | float]:
    readings = (
        f'<span class="reading">{_isolated(vowelized)} /{escape(ipa)}/ '
        f"<small>{f'{probability:.0%}' if WORD.match(word.word) else 'a guess'}</small></span>"
        for i, (vowelized, ipa, probability) in enumerate(word.alternatives)
        if not i or probability >= 0.03
    )
    before, own, after = (escape(t[:_LONGEST_TEXT]) for t in (word.before, word.word, word.after))
    context = f'<div lang="ar" dir="rtl" class="context">{before} <mark>{own}</mark> {after}</div>'
    return [
        word.occurrences,
        float(word.doubt),
        _Html("".join(readings)),
        _Html(context),
        word.line,
    ]


def _to_check(words: Sequence[DoubtfulWord]) -> list[str]:
    if not words:
        return ["<p>The models were sure of every word.</p>"]
    headings = [
        "Count",
        "Expected errors",
        "Readings, with the one used first",
        "In context",
        "Line",
    ]
    return [
        "<p>Arabic leaves short vowels unwritten. These frequent words are the ones whose vowels "
        "are most in doubt, grammatical endings aside. Have an Arabic speaker correct a copy of "
        f"<code>{WORDS_TO_CHECK}</code>, and run again with it as <code>--words</code>. A line "
        "fixes its word everywhere, so delete any word that has several right readings.</p>",
        f'<div class="scrolled">{_table(headings, map(_doubtful, words))}</div>',
    ]


def _figure(title: str, caption: str, chart: str, kind: str = "") -> str:
    return (
        f'<figure class="{kind}"><figcaption><b>{title}</b><span>{caption}</span></figcaption>'
        f"{chart}</figure>"
    )


def _figures(plots: Plots) -> Iterator[str]:
    yield _figure(
        "Vocabulary growth",
        "Distinct tokens so far. d2 splits off “and”, “to” and the like; d2+al also “the”.",
        line_chart(plots.growth, "words read"),
    )
    if all(plots.out_of_vocabulary.values()):
        yield _figure(
            "Out of vocabulary",
            "Unknown tokens per 100 words, in every tenth line of the corpus, held out.",
            line_chart(plots.out_of_vocabulary, "vocabulary size", log_x=True),
        )
    rare = ", ".join(f"{phone} ({n})" for phone, n in plots.phones.items() if n < _RARE_PHONE)
    yield _figure(
        "Phone coverage",
        "Occurrences in the corpus, by each word's likeliest pronunciation."
        + f" Too rare to train on: {rare}." * bool(rare),
        bar_chart({"corpus": plots.phones}, "phone", log_y=True),
        "wide",
    )
    sizes = range(1, max(max(own) for own in plots.variants.values()) + 1)
    series = {name: {str(n): own.get(n, 0) for n in sizes} for name, own in plots.variants.items()}
    yield _figure(
        "Variants per word",
        "Headwords by their number of pronunciations. --max-variants and --min-count limit them.",
        bar_chart(series, "pronunciations"),
        "wide",
    )


def render_report(summary: Summary) -> bytes:
    notes, lexicons, models = summary.notes, summary.lexicons, summary.language_models
    parts = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width">',
        '<meta name="color-scheme" content="light dark">',
        f"<title>Text preparation report</title>\n<style>\n{_STYLE.read_text('utf-8')}</style>",
        "<h1>Text preparation report</h1>",
        *(f'<p class="warning">{escape(warning)}</p>' for warning in notes.warnings),
        "<h2>What came in</h2>",
        _table(["File", "Lines", "Words"], summary.inputs),
        *_dialects(summary.dialects),
        "<h2>Changed, dropped and guessed</h2>",
        *([_event(notes, event) for event in notes.events()] or ["<p>Nothing.</p>"]),
        "<h2>Flagged utterances</h2>",
        f"<p>None was left out. <code>{FLAGS}</code> has a row for each, to filter on.</p>",
        *(_flagged(summary.flags) or ["<p>None has a flag.</p>"]),
        "<h2>Words to check</h2>",
        *_to_check(summary.doubtful_words),
        '<h2>Vocabulary and pronunciations</h2>\n<div class="figures">',
        *_figures(summary.plots),
        "</div>\n<h2>What was written</h2>",
        _table(
            ["Lexicon", "Headwords", "Pronunciations", "Per headword"],
            ([name, words, n, n / words] for name, (words, n) in lexicons.items()),
        ),
        _table(
            ["Language model", "Tokens", "N-grams, by order"],
            ([name, n, " / ".join(f"{c:,}" for c in own)] for name, (n, own) in models.items()),
        ),
        f"<p><small>asr_textprep {__version__}</small></p>\n</html>\n",
    ]
    return "\n".join(parts).encode(errors="backslashreplace")
