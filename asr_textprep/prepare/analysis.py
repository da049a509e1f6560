"""What a worker makes of some lines, in one pass of each model."""

from collections.abc import Sequence
from typing import NamedTuple

from asr_textprep.corpus.notes import Note
from asr_textprep.decompose.decomposer import respellings
from asr_textprep.decompose.splitter import Splitter
from asr_textprep.decompose.transcripts import Transcriber, Utterance
from asr_textprep.diacritize.diacritizer import marks_as_typed
from asr_textprep.lexicon.collector import Counted, Plan
from asr_textprep.prepare.doubts import Found, find_doubts
from asr_textprep.pronounce import Phonemizer

# This job holds its whole vocabulary anyway, so a worker may too.
_CACHED = 600_000


class Analysed(NamedTuple):
    counted: Counted
    vowelized: list[str]
    phones: list[str]
    doubts: Found


def _vowelized(utterance: Utterance) -> str:
    pairs = zip(utterance.words, utterance.readings, strict=True)
    return " ".join([str(marks_as_typed(next(iter(r)))) if r else word for word, r in pairs])


def _as_said(utterance: Utterance) -> str:
    """With all its marks and a comma at each pause, so that the network is not asked again."""
    rows = zip(utterance.words, utterance.readings, utterance.pauses, strict=True)
    return " ".join([f"{next(iter(r)).said if r else w}{' ,' * pause}" for w, r, pause in rows])


def analyse(
    plan: Plan,
    transcripts: bool,
    phonemizer: Phonemizer | None,
    lines: Sequence[str],
    notes: list[Note],
) -> Analysed:
    """Only transcripts go through the network. Other text adds words, which are read alone."""
    transcribe = Transcriber(
        plan.tags, Splitter(cached=_CACHED), plan.reader if transcripts else None
    )
    utterances = transcribe(lines, notes)
    for index, line in enumerate(utterances):
        notes += respellings(line.words, line.parses, index)
    counted = plan.counted(utterances, notes)
    if not transcripts:
        return Analysed(counted, [], [], Found({}, {}))
    return Analysed(
        counted,
        list(map(_vowelized, utterances)),
        phonemizer.process(list(map(_as_said, utterances)), []) if phonemizer else [],
        find_doubts(utterances, lambda word: all(plan.spelling(word))),
    )
