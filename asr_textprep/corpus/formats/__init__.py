"""The file formats. Each turns numbered lines into records that can be written back."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, cast

from asr_textprep.corpus.formats import ctm, jsonl, lines, tables
from asr_textprep.corpus.formats.record import Lines, Record, Source

Format = Literal["text", "kaldi", "jsonl", "ljspeech", "trn", "stm", "ctm", "csv", "tsv"]

READERS: dict[Format, Callable[[Lines, Source], Iterator[Record]]] = {
    "text": lines.read_text,
    "kaldi": lines.read_kaldi,
    "jsonl": jsonl.read_jsonl,
    "ljspeech": tables.read_ljspeech,
    "trn": lines.read_trn,
    "stm": lines.read_stm,
    "ctm": ctm.read_ctm,
    "csv": tables.read_csv,
    "tsv": tables.read_tsv,
}
_NAMES = re.compile(
    r"(?P<kaldi>(?:.*\.)?text|text\.(?:normalized|vowelized|d2))|(?P<ljspeech>metadata.*\.csv)"
    r"|(?P<jsonl>.*\.jsonl?)|(?P<trn>.*\.trn)|(?P<stm>(?:.*\.)?stm)|(?P<ctm>(?:.*\.)?ctm)"
    r"|(?P<csv>.*\.csv)|(?P<tsv>.*\.tsv)",
    re.IGNORECASE,
)


def format_of(name: str) -> Format:
    match = _NAMES.fullmatch(name)
    return cast(Format, match.lastgroup) if match else "text"
