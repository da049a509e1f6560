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


def _sampled_titles(corpus: Corpus) -> list[str]:
    """Titles from the first lines alone, since the format can depend on the column chosen."""
    if corpus.table:
        return corpus.table.titles
    keys: dict[str, object] = {}
    for line in (line for line in corpus.sample() if line.lstrip().startswith("{")):
        with suppress(ValueError, RecursionError):  # the reader reports a bad line
            keys |= json.loads(line)
    headers = (
        find_header(corpus.sample(), column, ",;\t|")
        for column in (corpus.column, *HYPOTHESIS_COLUMNS)
    )
    return list(keys) or next((list(filter(None, own.names)) for own in headers if own), [])


def titles_of(corpus: Corpus) -> list[str]:
    """The titles of a table's columns, or the keys of a manifest's first rows."""
    return _sampled_titles(corpus) if corpus.format in WITH_COLUMNS else []


def as_hypothesis(corpus: Corpus, reference: Corpus | None, column: str | None) -> Corpus:
    """`corpus` with a system's output as its text, though it may hold the reference too."""
    chosen = column
    if column is None and corpus.column in (None, reference and reference.column):
        chosen = find_column(_sampled_titles(corpus), HYPOTHESIS_COLUMNS)
    if chosen is None:
        return corpus
    # A pipe can be read once, which is enough unless it is the reference too.
    system = corpus.with_column(chosen) if corpus.is_file or corpus is reference else corpus
    system.column = chosen
    if system.format in WITH_COLUMNS:
        return system
    if column:
        raise TextprepError(
            f"{corpus.name} was read as {system.format}, which has no column {column}. "
            "Check --hyp-column and --format."
        )
    return corpus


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
