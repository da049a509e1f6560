"""A reference or a system's output, read whole as utterances."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from asr_textprep.corpus.formats.lines import Segment
from asr_textprep.corpus.formats.record import Record
from asr_textprep.corpus.records import Corpus
from asr_textprep.errors import TextprepError
from asr_textprep.score.markup import (
    NIST_FORMATS,
    Part,
    UnbalancedError,
    first_reading,
    parse_alternatives,
    restore_braces,
)
from asr_textprep.score.timed import (
    Recording,
    TimedPart,
    by_segment,
    joined,
    recording_key,
    timed_parts,
)
from asr_textprep.script.letters import ALEF_WASLA
from asr_textprep.script.markers import MARKER, is_clitic


class TranscriptRow(NamedTuple):
    id: str
    """In a file without ids, the utterance's number from 1."""
    record: Record
    timed: list[Part] | None = None
    """Its words and alternatives, if they were gathered from the rows of a CTM."""


class Transcript:
    """A file's `utterances`. In CTM each is a recording, or a channel of one that has several."""

    def __init__(self, corpus: Corpus, *, needs_ids: bool = True) -> None:
        self.corpus, self.name, self.format = corpus, corpus.name, corpus.format
        self.records = list(corpus.records(needs_ids=needs_ids))
        spoken = [record for record in self.records if not record.is_markup]
        self.has_ids = self.format != "text" and not any(record.is_numbered for record in spoken)
        self.recordings: dict[Recording, list[TimedPart]] = {}
        if self.format == "ctm":
            self.recordings = timed_parts(corpus.name, self.records)
            self.utterances = self._whole_recordings()
        elif self.has_ids:
            self.utterances = [TranscriptRow(record.id, record) for record in spoken if record.id]
        else:
            self.utterances = [TranscriptRow(str(n), record) for n, record in enumerate(spoken, 1)]

    def _whole_recordings(self) -> list[TranscriptRow]:
        channels = Counter(file for file, _ in self.recordings)
        return [
            _gathered(file if channels[file] == 1 else f"{file}-{channel}", parts)
            for (file, channel), parts in self.recordings.items()
        ]

    def in_segments_of(self, reference: "Transcript") -> list[TranscriptRow]:
        """A CTM's words under the ids of an STM's segments, and its other recordings whole."""
        ids = {utterance.record.line: utterance.id for utterance in reference.utterances}
        segments: dict[Recording, list[Segment]] = {}
        for record in reference.records:
            if isinstance(record, Segment):
                segments.setdefault(recording_key(record.recording), []).append(record)
        utterances: list[TranscriptRow] = []
        for recording, parts in self.recordings.items():
            if own := segments.get(recording_key(recording)):
                shared = by_segment(parts, own)
                utterances += (_gathered(ids[s.line], p) for s, p in shared if not s.is_markup)
            else:
                utterances.append(_gathered("-".join(recording), parts))
        return utterances

    def parts(self, utterance: TranscriptRow, formats: Collection[str]) -> list[Part]:
        """The utterance's text, split at NIST's alternatives if this is one of their `formats`."""
        if utterance.timed is not None:
            return utterance.timed
        text = utterance.record.text
        has_slash = "/" in text
        if self.format not in formats or not (has_slash or self.format in NIST_FORMATS):
            return [text]
        marked = restore_braces(text) if self.corpus.spell(ALEF_WASLA) == "{" else text
        try:
            return parse_alternatives(marked) if "{" in marked or "@" in marked else [text]
        except UnbalancedError:
            if has_slash and self.format in NIST_FORMATS:
                raise TextprepError(
                    f"{self.name}:{utterance.record.line}: a brace opens alternatives and is not "
                    "closed. Write them as { a / b }."
                ) from None
            return [text]


def _gathered(name: str, parts: Iterable[TimedPart]) -> TranscriptRow:
    parts = list(parts)
    stretches = joined(parts)
    text = " ".join(first_reading(stretches))
    return TranscriptRow(name, Record(parts[0].line if parts else 0, text), stretches)


def check_same_units(transcripts: Iterable[Transcript]) -> None:
    """Refuse to compare morphemes with whole words."""
    kinds = {
        any(any(map(is_clitic, r.text.split())) for r in own.records if MARKER in r.text): own.name
        for own in transcripts
    }
    if len(kinds) > 1:
        raise TextprepError(
            f"{kinds[True]} has marked proclitics, and {kinds[False]} has whole words. "
            "Put the first through 'backmap'."
        )
