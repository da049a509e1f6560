"""A file's format, from its name and its first lines."""

import re
from collections.abc import Iterator, Sequence
from typing import cast

from asr_textprep.corpus.formats.columns import is_id_title
from asr_textprep.corpus.formats.ids import are_ids, are_serial
from asr_textprep.corpus.formats.labelled import TIMES, match_prompt
from asr_textprep.corpus.formats.lines import COMMENT, TIME
from asr_textprep.corpus.formats.record import Format
from asr_textprep.corpus.formats.subtitles import TIMING, VTT_HEADER
from asr_textprep.corpus.formats.tables import Header, find_header
from asr_textprep.script.words import WORD

_NAMES = re.compile(
    r"(?P<kaldi>(?:.*\.)?text|text\.(?:normalized|vowelized|d2))|(?P<ljspeech>metadata.*\.csv)"
    r"|(?P<jsonl>.*\.(?:jsonl?|ndjson))|(?P<trn>.*\.trn)|(?P<stm>(?:.*\.)?stm)"
    r"|(?P<ctm>(?:.*\.)?ctm)|(?P<csv>.*\.csv)|(?P<tsv>.*\.tsv)"
    r"|(?P<srt>.*\.(?:srt|sbv))|(?P<vtt>.*\.vtt)",
    re.IGNORECASE,
)
# Also JSON that is not in lines, and Python's dicts, which the reader then refuses.
_JSON = re.compile(r"""\s*(?:\[\s*)?\{\s*(["'])[^"']*\1\s*:""")
_CTM = re.compile(rf"\s*\S+\s+\w+\s+-?(?:{TIME})\s+(?:{TIME})\s+\S+(?:\s+[!-~]+){{0,3}}\s*", re.A)
_STM = re.compile(rf"\s*[!-~]+\s+\w+\s+\S+\s+(?:{TIME})\s+(?:{TIME})(?:\s.*)?", re.A)
_TRN = re.compile(r"\(([!-'*-~]+)(?: -?[0-9]+)?\)\s*$")
_BARS = re.compile(r"([^|]+)\|")
_TOKEN = re.compile(r"[A-Za-z0-9][!-~]*(?<![,.:;!?)%])")


def _first_tokens(lines: Sequence[str]) -> tuple[list[str], list[str]]:
    """The first token of each line that is not blank, and what follows it."""
    split = [[*fields, ""] for line in lines if (fields := line.split(maxsplit=1))]
    return [fields[0] for fields in split], [fields[1] for fields in split]


def _is_timed(pattern: re.Pattern[str], rows: Sequence[str]) -> bool:
    """A row of plain numbers is not enough: some recording must have a name."""
    matched = [row for row in rows if len(row) < 100_000 and pattern.fullmatch(row)]
    return len(matched) > 0.8 * len(rows) and any(
        re.search("[A-Za-z]", row.split()[0]) and re.search(r"[0-9]\.[0-9]", row) for row in matched
    )


def _heads_a_table(header: Header, lines: Sequence[str]) -> bool:
    """A sentence can have the word "text" between commas too."""
    below = next(filter(str.strip, lines[header.line :]), header.delimiter)
    are_titles = all(len(title.split()) <= 3 for title in header.titles)
    return len(header.titles) > 1 and are_titles and header.delimiter in below


def _fitting(lines: Sequence[str], column: str | None) -> Iterator[Format]:
    """The formats whose signs the lines have, the most telling first."""
    rows = [line for line in lines if line.strip() and not line.startswith(COMMENT)]
    if not rows:
        return
    objects = sum(bool(_JSON.match(row)) for row in rows)
    if 2 * objects >= len(rows) or _JSON.match("".join(row[:1000] for row in rows[:3])):
        yield "jsonl"
        return
    if rows[0].startswith(VTT_HEADER):
        yield "vtt"
    elif any(map(TIMING.match, rows[:2])):
        yield "srt"
    if 2 * sum(bool(match_prompt(row)) for row in rows) > len(rows):
        yield "prompts"
    if 2 * sum(bool(TIMES.match(row)) for row in rows) >= len(rows):
        yield "timed"
    header = find_header(lines, column, ",;\t|")
    if header and _heads_a_table(header, lines):
        yield (
            "ljspeech" if header.delimiter == "|" else "tsv" if header.delimiter == "\t" else "csv"
        )
    if _is_timed(_CTM, rows):
        yield "ctm"
    if _is_timed(_STM, rows):
        yield "stm"
    last = [match[1] if (match := _TRN.search(row[-1000:])) else "" for row in rows]
    if are_ids(last) or (all(last) and rows[0].lstrip().startswith("<s>")):
        yield "trn"
    before_bar = [match[1].strip() if (match := _BARS.match(row)) else "" for row in rows]
    if are_ids(before_bar) or are_serial(before_bar):
        yield "ljspeech"
    tokens, rests = _first_tokens(rows)
    if any(rests) and are_ids(tokens):
        yield "kaldi"


def detect_format(name: str, lines: Sequence[str], column: str | None) -> Format:
    """The format of the file's name if the lines fit it, or else any whose signs they have."""
    match = _NAMES.fullmatch(name)
    named = cast(Format, match.lastgroup) if match else "text"
    fitting = list(_fitting(lines, column))
    if named == "ljspeech" and 2 * sum("|" in line for line in lines) < sum(map(bool, lines)):
        named = "csv"  # other tools name their table metadata.csv too
    if named in ("csv", "tsv", "ljspeech"):
        # An id and a delimiter run into the first word, so only id<TAB>text can be Kaldi's.
        is_paired = all(line.count("\t") == 1 for line in lines if line.strip())
        has_header = any(map(is_id_title, "".join(lines[:1]).split("\t")[:1]))
        fitting = [own for own in fitting if own != "kaldi" or (is_paired and not has_header)]
    elif named != "text":
        fitting = [own for own in fitting if own != "kaldi" or named == "kaldi"]
    return named if named in fitting or not fitting else fitting[0]


def may_start_with_ids(lines: Sequence[str]) -> bool:
    """Whether each line of plain text starts with its own number or Latin token."""
    tokens, rests = _first_tokens(lines)
    if len(tokens) == 1:
        return bool(rests[0] and re.match("[A-Za-z][!-~]*[0-9]", tokens[0]))
    is_unique = len(set(tokens)) == len(tokens)
    has_digits = all(re.search("[0-9]", token) for token in tokens)
    return (
        is_unique
        and all(map(_TOKEN.fullmatch, tokens))
        and (any(rests) if has_digits else any(map(WORD.search, rests)))
    )


def are_numbered_sentences(lines: Sequence[str]) -> bool:
    """Whether 1, 2, 3... stand before whole sentences, as ids do, and as spoken numbers can."""
    tokens, rests = _first_tokens(lines)
    words = sum(len(rest.split()) for rest in set(rests))
    return len(tokens) > 2 and are_serial(tokens) and words >= 2 * len(tokens)
