"""The file formats. Each turns numbered lines into records that can be written back.

Parquet has no lines and needs an extra, so `Corpus` imports it when it meets such a file.
"""

from collections.abc import Callable, Iterator

from asr_textprep.corpus.formats import ctm, jsonl, labelled, lines, ljspeech, subtitles, tables
from asr_textprep.corpus.formats.record import Format, Lines, Record, Source

__all__ = ["READERS", "Format"]

READERS: dict[Format, Callable[[Lines, Source], Iterator[Record]]] = {
    "text": lines.read_text,
    "kaldi": lines.read_kaldi,
    "jsonl": jsonl.read_jsonl,
    "ljspeech": ljspeech.read_ljspeech,
    "trn": lines.read_trn,
    "stm": lines.read_stm,
    "prompts": labelled.read_prompts,
    "timed": labelled.read_timed,
    "ctm": ctm.read_ctm,
    "csv": tables.read_csv,
    "tsv": tables.read_tsv,
    "srt": subtitles.read_subtitles,
    "vtt": subtitles.read_subtitles,
}
