"""The other columns of a manifest or table: a system's output, and what to group by."""

import json
import re
from contextlib import suppress
from pathlib import Path

from asr_textprep.corpus.formats.columns import find_column, listed
from asr_textprep.corpus.formats.lines import Segment
from asr_textprep.corpus.formats.record import WITH_COLUMNS
from asr_textprep.corpus.formats.tables import find_header
from asr_textprep.corpus.records import Corpus
from asr_textprep.errors import TextprepError
from asr_textprep.score.transcripts import Transcript

# In order of preference. The first is NeMo's.
HYPOTHESIS_COLUMNS = ("pred_text", "hypothesis", "hyp", "prediction", "predicted_text", "pred")
_STM_COLUMNS = ("file", "channel", "speaker")


def titles_of(corpus: Corpus) -> list[str]:
    """The titles of a table's columns, or the keys of a manifest's first rows."""
    if corpus.format == "jsonl":
        keys: dict[str, object] = {}
        for line in corpus.sample():
            with suppress(ValueError, TypeError, RecursionError):  # the reader reports a bad line
                keys |= json.loads(line)
        return list(keys)
    if corpus.format in WITH_COLUMNS:
        for column in (corpus.column, *HYPOTHESIS_COLUMNS):
            if header := find_header(corpus.sample(), column, ",;\t|"):
                return list(filter(None, header.titles))
    return []


def as_hypothesis(corpus: Corpus, reference: Corpus, column: str | None) -> Corpus:
    """`corpus` with a system's output as its text, though it may hold the reference too."""
    if column is None and corpus.column in (None, reference.column):
        column = find_column(titles_of(corpus), HYPOTHESIS_COLUMNS)
    if column is None:
        return corpus
    if corpus.format not in WITH_COLUMNS:
        raise TextprepError(
            f"{corpus.name} was read as {corpus.format}, which has no column {column}. "
            "Check --hyp-column and --format."
        )
    if not corpus.is_file and corpus is not reference:  # a pipe, which is read only this once
        corpus.column = column
        return corpus
    return corpus.with_column(column)


def column_values(transcript: Transcript, title: str) -> list[str]:
    """A column's value for each utterance."""
    corpus = transcript.corpus.with_column(title)
    corpus.buckwalter = corpus.id_column = None
    rows = (row for row in corpus.records(needs_ids=False) if not row.is_markup)
    return [row.text.strip() for row in rows]


def groups_of(transcript: Transcript, by: str) -> list[str] | None:
    """Each utterance's value of `by`, or None if the file does not have it.

    It is a column, one of STM's fields, a file of ids and values, or Kaldi's ``utt2X`` beside it.
    """
    utterances = transcript.utterances
    if title := find_column(titles_of(transcript.corpus), [by]):
        return column_values(transcript, title)
    if transcript.format == "stm" and by in _STM_COLUMNS:
        segments = (own.record for own in utterances if isinstance(own.record, Segment))
        return [(*s.recording, s.speaker)[_STM_COLUMNS.index(by)] for s in segments]
    beside = transcript.corpus.path.parent / f"utt2{'spk' if by == 'speaker' else by}"
    if transcript.has_ids and (path := next(filter(Path.is_file, (Path(by), beside)), None)):
        values = {record.id: record.text.strip() for record in Corpus(path, format="kaldi")}
        return [values.get(own.id, "") for own in utterances]
    if transcript.format == "trn" and by == "speaker":  # as sclite's -i rm has it
        return [re.split("[-_]", own.id)[0] for own in utterances]
    return None


def no_such_group(transcript: Transcript, by: str) -> TextprepError:
    titles = listed(_STM_COLUMNS if transcript.format == "stm" else titles_of(transcript.corpus))
    return TextprepError(
        f"{transcript.name} has no column {by}. Give --by a file of ids and values, such as utt2spk"
        + (f", or one of these: {titles}." if titles else ".")
    )
