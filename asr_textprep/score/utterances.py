"""Transcripts as words by utterance, under a named normalisation."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from operator import attrgetter
from typing import Literal, get_args

from asr_textprep.corpus.checks import check_no_alternatives
from asr_textprep.corpus.formats.ctm import Row, TimedWords
from asr_textprep.corpus.formats.lines import Segment
from asr_textprep.corpus.formats.record import Record
from asr_textprep.corpus.records import Corpus
from asr_textprep.errors import TextprepError, check_choice
from asr_textprep.normalize.characters import plain_characters, tidy_token
from asr_textprep.normalize.cleaner import cleaner
from asr_textprep.script.letters import FOLDINGS, strip_marks
from asr_textprep.script.markers import is_clitic
from asr_textprep.script.words import WORD

Normalization = Literal["none", "bare", "fold", "mgb2", "mgb3"]
# By id, or by line number in a plain file.
Utterances = dict[str, list[str]]


def word_normalizer(name: Normalization, tags: tuple[str, ...]) -> Callable[[str], list[str]]:
    """The words of a text. Unlike `normalize`, this joins no words and reads no numbers out."""
    check_choice("normalisation", name, get_args(Normalization))
    steps, folding = cleaner(tags), FOLDINGS.get(name, strip_marks)

    @lru_cache(200_000)
    def words(token: str) -> list[str]:
        if token in steps.tags or (not WORD.search(token) and any(map(str.isalnum, token))):
            return [token]
        if is_clitic(token):
            return [folding(token)]
        pieces = (piece for part in tidy_token(token).split() for piece in steps.pieces(part))
        return [folding(piece.text) for piece in pieces if not piece.event]

    if name == "none":
        return str.split
    return lambda text: [word for token in plain_characters(text).split() for word in words(token)]


def timed_words(records: Iterable[Record]) -> dict[tuple[str, str], list[Row]]:
    """The rows of each recording and channel in order of time, with the words in Arabic script."""
    recordings: dict[tuple[str, str], list[Row]] = {}
    for run in (record for record in records if isinstance(record, TimedWords)):
        pairs = zip(run.rows, run.text.split(), strict=True)
        recordings.setdefault(run.recording, []).extend(
            row._replace(word=word) for row, word in pairs
        )
    return {key: sorted(rows, key=attrgetter("start")) for key, rows in recordings.items()}


def by_id(corpus: Corpus, records: Iterable[Record]) -> dict[str, str]:
    """Each utterance's text. In CTM the id is the recording, and its channel if it has several."""
    if corpus.format == "ctm":
        recordings = timed_words(records)
        channels = Counter(file for file, _ in recordings)
        return {
            file if channels[file] == 1 else f"{file}-{channel}": " ".join(row.word for row in rows)
            for (file, channel), rows in recordings.items()
        }
    texts: dict[str, str] = {}
    for record in records:
        if corpus.format == "text":
            texts[str(record.line)] = record.text
        elif record.id in texts:
            raise TextprepError(
                f"{corpus.name}:{record.line}: the id {record.id} is repeated. "
                "Give each utterance its own."
            )
        elif record.id:
            check_no_alternatives(corpus, record)
            texts[record.id] = record.text
    return texts


def by_segment(hypothesis: Iterable[Record], reference: Iterable[Record]) -> dict[str, str]:
    """As sclite does, each timed word goes to the first segment that ends after its middle."""
    recordings: dict[tuple[str, str], list[Segment]] = {}
    for segment in sorted((r for r in reference if isinstance(r, Segment)), key=attrgetter("end")):
        recordings.setdefault(segment.recording, []).append(segment)
    words: dict[str, list[str]] = {}
    for recording, rows in timed_words(hypothesis).items():
        segments = recordings.get(recording) or [Segment(0, "", "-".join(recording))]
        words |= {segment.id: [] for segment in segments if not segment.is_markup}
        for row in rows:
            at = bisect_right(segments, (row.start + row.end) / 2, key=attrgetter("end"))
            words.get(segments[min(at, len(segments) - 1)].id, []).append(row.word)
    return {name: " ".join(found) for name, found in words.items()}


def check_same_units(files: Iterable[tuple[str, Iterable[str]]]) -> None:
    """Words and morphemes cannot be compared."""
    kinds = {any(map(is_clitic, " ".join(texts).split())): name for name, texts in files}
    if len(kinds) > 1:
        raise TextprepError(
            f"{kinds[True]} has marked proclitics, and {kinds[False]} has whole words. "
            "Put the first through 'backmap'."
        )
