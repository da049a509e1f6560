"""The score commands. Figures go to standard output, as text or as one JSON object."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unicodedata import name

from asr_textprep.cli.messages import printable, say, say_notes
from asr_textprep.cli.options import Commands, add_command, add_stream_output, named, open_corpora
from asr_textprep.corpus.files import is_parquet_name, output_file
from asr_textprep.corpus.records import Corpus
from asr_textprep.errors import TextprepError, check_at_least, require_extra

if TYPE_CHECKING:
    from asr_textprep.lm import Perplexity
    from asr_textprep.score.alignment import Alignment
    from asr_textprep.score.counts import Errors
    from asr_textprep.score.wer import ReferenceScore

_CONFUSIONS = 10


def _show(arguments: Namespace, figures: dict[str, Any], lines: Iterable[str]) -> None:
    print(
        json.dumps(figures, ensure_ascii=False)
        if arguments.json
        else "\n".join(map(printable, lines))
    )


def perplexity_lines(result: "Perplexity") -> list[str]:
    return [
        f"{result.sentences:,} sentences, {result.words:,} words, {result.tokens:,} tokens, "
        f"{result.unknown_tokens:,} of them unknown ({result.unknown_tokens / result.tokens:.2%})",
        f"Perplexity: {result.per_word:.2f} per word, {result.per_token:.2f} per token, "
        f"{result.per_known_token:.2f} per known token",
    ]


def _language_model(arguments: Namespace) -> None:
    from asr_textprep.lm import score_lines, score_lm

    (text,) = open_corpora([arguments.text], arguments)
    if arguments.per_line:
        for row in score_lines(arguments.model, text):
            print(
                json.dumps(asdict(row), ensure_ascii=False)
                if arguments.json
                else f"{printable(row.id) or row.line}\t{row.log_prob:.6f}\t{row.words}\t"
                f"{row.tokens}\t{row.unknown_tokens}"
            )
        return
    result = score_lm(arguments.model, text)
    rates = {name: getattr(result, name) for name in ("per_word", "per_token", "per_known_token")}
    _show(arguments, asdict(result) | rates, perplexity_lines(result))


def _mark_name(marks: str) -> str:
    return "+".join(name(mark).split()[-1].lower() for mark in marks) or "none"


def _diacritics(arguments: Namespace) -> None:
    from asr_textprep.score import score_diacritics

    score = score_diacritics(*open_corpora([arguments.reference, arguments.hypothesis], arguments))
    for warning in score.warnings:
        say(f"warning: {warning}")
    spoken = score.rates["spoken"]
    spread = {
        "last letter right": spoken.distribution(False),
        "last letter wrong": spoken.distribution(True),
    }
    confusions = [
        (_mark_name(right), _mark_name(found), "last" if is_last else "inner", count)
        for (right, found, is_last), count in score.confusions.most_common(_CONFUSIONS)
    ]
    rates = {str(key): {"words": own.words} | own.figures for key, own in score.rates.items()}
    lines = [
        f"{score.rates['strict'].words:,} words, {score.unaligned:,} not in the hypothesis, "
        f"{score.respelled:,} respelled",
        "",
        f"{'Convention':10}{'Words':>10}{'DER':>8}{'WER':>8}{'DER, stem':>11}{'WER, stem':>11}",
        *(
            "{:10}{:10,}{:8.2f}{:8.2f}{:11.2f}{:11.2f}".format(key, *row.values())
            for key, row in rates.items()
        ),
        "",
        f"{'Wrong words, %, spoken':24}{'One letter':>12}{'Two':>8}{'More':>8}",
        *("{:24}{:12.1f}{:8.1f}{:8.1f}".format(key, *row) for key, row in spread.items()),
        "",
        f"{'Reference':18}{'Hypothesis':18}{'Letter':8}{'Count':>8}",
        *("{:18}{:18}{:8}{:8,}".format(*row) for row in confusions),
    ]
    counts = {"unaligned": score.unaligned, "respelled": score.respelled}
    _show(arguments, {**rates, **counts, "wrong_words": spread, "confusions": confusions}, lines)


def _errors(errors: "Errors") -> str:
    return (
        f"WER {errors.wer:.2f}: {errors.substitutions:,} substitutions, {errors.deletions:,} "
        f"deletions and {errors.insertions:,} insertions in {errors.words:,} words"
    )


def _interval(ends: tuple[float, float]) -> str:
    return f"95% interval {ends[0]:.2f} to {ends[1]:.2f}"


def _marked(right: str, found: str) -> str:
    """A word, with an error marked as git marks it in a diff by words."""
    return (
        right if right == found else f"[-{right}-]" * bool(right) + f"{{+{found}+}}" * bool(found)
    )


def _aligned(alignment: "Alignment") -> str:
    return " ".join(starmap(_marked, alignment.pairs))


def _figures(errors: "Errors") -> dict[str, Any]:
    return errors._asdict() | {"wer": errors.wer if errors.words else None}


def _utterance_rows(
    score: "ReferenceScore", spell: Callable[[str], str]
) -> Iterator[dict[str, Any]]:
    for key, alignment in score.alignments.items():
        texts = {
            "reference": " ".join(alignment.reference),
            "hypothesis": " ".join(alignment.hypothesis),
            "alignment": _aligned(alignment),
        }
        row = {"id": key, "file": score.name} | _figures(score.by_utterance[key])
        yield row | {title: spell(text) for title, text in texts.items()}


def _write_rows(output: str, rows: Iterable[dict[str, Any]]) -> None:
    with output_file(output, is_parquet=is_parquet_name(output)) as stream:
        if is_parquet_name(output):
            require_extra("parquet", "pyarrow")
            from asr_textprep.corpus.formats.parquet import write_rows

            write_rows(stream, rows)
        else:
            stream.writelines((json.dumps(row, ensure_ascii=False) + "\n").encode() for row in rows)


def _group_lines(title: str, groups: dict[str, "Errors"]) -> Iterator[str]:
    """The names come last, where text that runs from right to left cannot move the figures."""
    yield f"  {'WER':>7}{'Words':>10}{'Sub':>9}{'Del':>9}{'Ins':>9}  {title}"
    for value, errors in groups.items():
        rate = f"{errors.wer:.2f}" if errors.words else "-"
        yield "  {:>7}{:10,}{:9,}{:9,}{:9,}  {}".format(rate, *errors, value or "(none)")


def _reference_report(
    score: "ReferenceScore", arguments: Namespace, signature: str, spell: Callable[[str], str]
) -> tuple[dict[str, Any], list[str]]:
    """One reference's figures, and the same as lines of text."""
    aligned = score.alignments.items() if arguments.alignments else ()
    shown = {key: spell(_aligned(alignment)) for key, alignment in aligned}
    commonest = score.confusions.most_common(arguments.confusions) if arguments.confusions else []
    confusions = [(spell(right), spell(found), count) for (right, found), count in commonest]
    lines = [
        *(f"{key} {text}" for key, text in shown.items()),
        f"{score.name}: {score.utterances:,} utterances, {score.empty:,} of them empty and "
        f"{score.missing:,} missing from the hypothesis; {score.extra:,} others not scored",
        f"  {_errors(score.errors)} {signature}",
        f"  {_interval(score.interval)}; CER {score.cer:.2f} {signature}",
        *(_group_lines(arguments.by, score.by_group) if arguments.by else ()),
        *(["  Commonest errors:"] if confusions else []),
        *(f"  {count:7,}  {_marked(right, found)}" for right, found, count in confusions),
    ]
    names = ("name", "cer", "interval", "utterances", "empty", "missing", "extra")
    figures = {title: getattr(score, title) for title in names} | {
        "errors": score.errors._asdict(),
        "wer": score.errors.wer,
        "alignments": shown,
        "confusions": confusions,
        "groups": {value: _figures(errors) for value, errors in score.by_group.items()},
    }
    return figures, lines


def _word_errors(arguments: Namespace) -> None:
    from asr_textprep.score import score_wer

    check_at_least("--confusions", arguments.confusions, 0)
    files = open_corpora([arguments.reference, *arguments.files], arguments)
    references, hypothesis = (files[:-1], files[-1]) if arguments.files else (files, None)
    versus = open_corpora([arguments.versus], arguments)[0] if arguments.versus else None
    variants = None
    if arguments.variants:
        variants = Corpus(arguments.variants, format="text", buckwalter=arguments.buckwalter)
    if arguments.rows and (target := Path(arguments.rows)).exists():
        for corpus in filter(None, [*files, versus, variants]):
            if corpus.is_file and target.samefile(corpus.path):
                raise TextprepError(f"--rows would overwrite {corpus.name}. Name another file.")
    options = named(arguments, "normalize", "hyp_column", "present", "in_order", "by")
    score = score_wer(references, hypothesis, versus=versus, variants=variants, **options)
    spell = files[-1].spell
    if score.normalization != arguments.normalize:
        say(
            "warning: the files look like Buckwalter, and are scored as they are. Add --buckwalter."
        )
    if arguments.rows:
        each = (row for own in score.references for row in _utterance_rows(own, spell))
        _write_rows(arguments.rows, each)
    signature = f"[normalize: {score.normalization}]"
    reports = [_reference_report(own, arguments, signature, spell) for own in score.references]
    rows, lines = [row for row, _ in reports], [line for _, own in reports for line in own]
    if score.combined:
        mean = sum(own.errors.wer for own in score.references) / len(references)
        lines += [
            f"Mean WER {mean:.2f} {signature}",
            f"Multi-reference {_errors(score.combined)} {signature}",
        ]
    if test := score.comparison:
        lines.append(
            f"WER less that of {arguments.versus}: {test.difference:+.2f}, "
            f"{_interval(test.interval)}, p = {test.p_value:.4f} {signature}"
        )
    combined = score.combined and _figures(score.combined)
    figures = {"references": rows, "combined": combined, "comparison": test and asdict(test)}
    _show(arguments, {"normalize": score.normalization, **figures}, lines)


def _coverage(arguments: Namespace) -> None:
    from asr_textprep.score import score_oov

    sizes = {"sizes": arguments.sizes} if arguments.sizes else {}
    rows = score_oov(*open_corpora([arguments.train, arguments.test], arguments), **sizes)
    lines = [
        f"{rows[0].morphemes_per_word:.3f} morphemes per word",
        f"{'Vocabulary':>10}{'OOV, %':>10}{'Normalised OOV, %':>20}",
        *(f"{row.size:10,}{row.oov_rate:10.2f}{row.normalized_oov_rate:20.2f}" for row in rows),
    ]
    figures = [row._asdict() | {"normalized_oov_rate": row.normalized_oov_rate} for row in rows]
    _show(arguments, {"vocabularies": figures}, lines)


def _rover(arguments: Namespace) -> None:
    from asr_textprep.score import rover

    systems = open_corpora(arguments.files, arguments)
    say_notes(rover(systems, arguments.output, **named(arguments, "alpha", "null_confidence")))


def _add_rover(commands: Commands) -> None:
    parser = add_command(
        commands,
        "rover",
        _rover,
        "combine several recognisers' words by voting",
        "rover best.ctm second.ctm third.ctm -o combined.ctm",
        "rover a.text b.text c.text",
    )
    parser.add_argument("files", metavar="SYSTEM", nargs="+", help="the best first: it wins ties")
    add_stream_output(parser)
    parser.add_argument(
        "--alpha",
        metavar="A",
        type=float,
        default=0.7,
        help="the weight of the votes against CTM's confidences (default: %(default)s)",
    )
    parser.add_argument(
        "--null-confidence",
        metavar="C",
        type=float,
        default=0.7,
        help="the confidence of a vote for no word (default: %(default)s)",
    )


def _add_word_errors(measures: Commands) -> None:
    parser = _add_score(
        measures,
        "wer",
        _word_errors,
        "word and character error rates, against one reference or several",
        "score wer reference.text hypothesis.text",
        "score wer predictions.json --normalize leaderboard --by speaker --confusions 20",
        "score wer ref1.text ref2.text hypothesis.text --normalize mgb3 --buckwalter",
        "score wer reference.stm new.ctm --versus old.ctm",
    )
    parser.add_argument("reference", metavar="REFERENCE")
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="*",
        help="more references, and last the hypothesis, unless REFERENCE holds it too",
    )
    parser.add_argument(
        "--normalize",
        choices=["none", "bare", "fold", "mgb2", "mgb3", "leaderboard", "spoken"],
        default="bare",
        help="bare (default) drops marks, punctuation and case; the later ones also merge letters; "
        "spoken reads numbers out and counts only what sounds different",
    )
    parser.add_argument(
        "--variants",
        metavar="FILE",
        help="for spoken: on each line, spellings of one word or phrase, between tabs or commas",
    )
    parser.add_argument(
        "--hyp-column", metavar="NAME", help="the hypothesis's column (default: pred_text if any)"
    )
    parser.add_argument(
        "--in-order", action="store_true", help="pair utterances by position, and not by id"
    )
    parser.add_argument("--versus", metavar="FILE", help="a second system, for a paired test")
    parser.add_argument(
        "--present", action="store_true", help="skip utterances that the hypothesis lacks"
    )
    parser.add_argument("--alignments", action="store_true", help="show each utterance's errors")
    parser.add_argument(
        "--confusions", metavar="N", type=int, default=0, help="show the N commonest errors"
    )
    parser.add_argument(
        "--by", metavar="COLUMN", help="a WER for each value of a column, or of a file like utt2spk"
    )
    parser.add_argument(
        "--rows", metavar="FILE", help="write a row for each utterance, as JSON lines or .parquet"
    )


def _add_score(measures: Commands, *command: Any) -> ArgumentParser:
    parser = add_command(measures, *command)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def add_commands(commands: Commands) -> None:
    score = commands.add_parser("score", help="measure errors, vocabulary coverage or perplexity")
    measures = score.add_subparsers(metavar="MEASURE", required=True)
    _add_word_errors(measures)
    _add_rover(commands)

    parser = _add_score(
        measures,
        "diacritics",
        _diacritics,
        "letter and word error rates of the vowel marks",
        "score diacritics reference.txt vowelized.txt",
    )
    parser.add_argument("reference", metavar="REFERENCE", help="a/b lists a word's alternatives")
    parser.add_argument("hypothesis", metavar="HYPOTHESIS")

    parser = _add_score(
        measures,
        "oov",
        _coverage,
        "the share of a text that is out of vocabulary, by vocabulary size",
        "score oov out/lm/d2.txt test.d2.txt --sizes 20000 65000",
    )
    parser.add_argument("train", metavar="TRAIN", help="the text whose commonest tokens are known")
    parser.add_argument("test", metavar="TEST", help="normalized or decomposed in the same way")
    parser.add_argument(
        "--sizes", metavar="N", type=int, nargs="+", help="default: 5,000 to 350,000"
    )

    parser = _add_score(
        measures,
        "lm",
        _language_model,
        "the perplexity of a language model on a text, per word and per token",
        "score lm out/lm/d2.arpa.gz dev.d2.txt",
        "score lm out/lm/d2.arpa.gz nbest.text --per-line",
    )
    parser.add_argument("model", metavar="MODEL", help="an ARPA file, or a binary .npz model")
    parser.add_argument("text", metavar="TEXT", help="in the model's own tokens")
    parser.add_argument(
        "--per-line",
        action="store_true",
        help="print each line's id, log10 probability, words, tokens and unknown tokens",
    )
