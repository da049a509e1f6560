"""Which utterance of one file goes with which of another."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple

from asr_textprep.corpus.formats.lines import Segment
from asr_textprep.errors import TextprepError
from asr_textprep.score.columns import column_values, titles_of
from asr_textprep.score.markup import NIST_FORMATS
from asr_textprep.score.timed import recording_key
from asr_textprep.score.transcripts import Transcript, TranscriptRow


class PairedRows(NamedTuple):
    id: str
    first: TranscriptRow
    second: TranscriptRow | None
    """None if the second file lacks it."""


class Pairing(NamedTuple):
    pairs: list[PairedRows]
    """One for each utterance of the first file."""
    extra: list[TranscriptRow]
    """Those that only the second file has."""


def _by_id(transcript: Transcript, utterances: Sequence[TranscriptRow]) -> dict[str, TranscriptRow]:
    found: dict[str, TranscriptRow] = {}
    for utterance in utterances:
        if (earlier := found.setdefault(utterance.id, utterance)) is not utterance:
            raise TextprepError(
                f"{transcript.name}:{utterance.record.line}: the id {utterance.id} is repeated "
                f"from line {earlier.record.line}. Give each utterance its own"
                + ", or name another column with --id-column" * bool(titles_of(transcript.corpus))
                + "."
            )
    return found


def _refuse_recordings(stm: Transcript, ctm: Transcript) -> None:
    """Name the recordings of two files that have none in common."""
    ours = [own.recording for own in stm.records if isinstance(own, Segment)]
    if set(map(recording_key, ours)).isdisjoint(map(recording_key, ctm.recordings)):
        raise TextprepError(
            f"{stm.name} and {ctm.name} share no file and channel: they start with "
            f"'{' '.join(ours[0])[:80]}' and '{' '.join(next(iter(ctm.recordings)))[:80]}'. "
            "Give both the same first two fields."
        )


def _paired_by_id(first: Transcript, second: Transcript) -> Pairing:
    is_timed = (first.format, second.format) == ("stm", "ctm")
    firsts = _by_id(first, first.utterances)
    seconds = _by_id(second, second.in_segments_of(first) if is_timed else second.utterances)
    if first.format in NIST_FORMATS or second.format in NIST_FORMATS:  # sclite ignores their case
        unpaired = {name.lower(): name for name in firsts if name not in seconds}
        seconds = {
            name if name in firsts else unpaired.pop(name.lower(), name): utterance
            for name, utterance in seconds.items()
        }
    if firsts and seconds and firsts.keys().isdisjoint(seconds):
        if is_timed:
            _refuse_recordings(first, second)
        raise TextprepError(
            f"{first.name} ({first.format}) and {second.name} ({second.format}) share no utterance "
            f"id: they start with {next(iter(firsts))[:80]} and {next(iter(seconds))[:80]}. "
            "Check the files, --format and --id-column."
        )
    return Pairing(
        [PairedRows(name, utterance, seconds.get(name)) for name, utterance in firsts.items()],
        [utterance for name, utterance in seconds.items() if name not in firsts],
    )


def _paired_in_order(first: Transcript, second: Transcript) -> Pairing:
    """Only blank lines may be left over at the end of either file."""
    firsts, seconds = first.utterances, second.utterances
    left_over = firsts[len(seconds) :] + seconds[len(firsts) :]
    if any(own.record.text.strip() for own in left_over):
        raise TextprepError(
            f"{first.name} has {len(firsts):,} utterances and {second.name} {len(seconds):,}, and "
            "they are paired line by line. If they have ids, use --format kaldi or --id-column."
        )
    is_unique = len({own.id for own in firsts}) == len(firsts)
    pairs = [
        PairedRows(own.id if is_unique else str(n), own, other)
        for n, (own, other) in enumerate(zip(firsts, seconds, strict=False), 1)
    ]
    return Pairing(pairs, [])


def check_no_hidden_ids(first: Transcript, second: Transcript) -> None:
    """Refuse files that were read without ids, if they seem to have some."""
    if doubtful := [own.name for own in (first, second) if own.corpus.may_have_ids]:
        raise TextprepError(
            f"{doubtful[0]}: each line seems to start with an utterance id. "
            "Use --format kaldi if so, or --format text if those are words."
        )
    if not (first.corpus.is_file and second.corpus.is_file):
        return
    texts = [own.record.text for own in first.utterances]
    for title in (t for t in titles_of(first.corpus) if t in titles_of(second.corpus)):
        try:
            ours, theirs = (column_values(own, title) for own in (first, second))
        except TextprepError:  # it holds lists, or some rows lack it
            continue
        is_unique = len(set(ours)) == len(ours) and ours != texts
        if is_unique and ours != theirs and sorted(ours) == sorted(theirs):
            raise TextprepError(
                f"{first.name} and {second.name} have their values of {title} in different "
                f"orders. Pair them with --id-column {shlex.quote(title)}."
            )


def pair_utterances(first: Transcript, second: Transcript, *, in_order: bool = False) -> Pairing:
    """Pair by id. Position decides only if neither file has ids, or with `in_order`."""
    if in_order:
        return _paired_in_order(first, second)
    if all(own.has_ids or not own.records for own in (first, second)):
        return _paired_by_id(first, second)
    if first.has_ids or second.has_ids:
        named, unnamed = (first, second) if first.has_ids else (second, first)
        raise TextprepError(
            f"{named.name} ({named.format}) has utterance ids, and none were found in "
            f"{unnamed.name} ({unnamed.format}). Point to them with --format kaldi or --id-column, "
            "or pair the files line by line with 'score wer --in-order'."
        )
    check_no_hidden_ids(first, second)
    return _paired_in_order(first, second)
