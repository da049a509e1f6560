"""Gives each line its dialect, by which every later stage routes it."""

from collections.abc import Sequence

from asr_textprep.corpus.notes import DIALECT_EVENTS, Note
from asr_textprep.models import Models
from asr_textprep.script.dialect import DialectName
from asr_textprep.utterance import Utterance


def set_dialects(utterances: Sequence[Utterance], notes: list[Note], models: Models) -> None:
    """Fill in `Utterance.dialect`, from the option or the raw line. Each guess is noted."""
    if models.dialect != "auto":
        for utterance in utterances:
            utterance.dialect = models.dialect
    elif utterances and models.identifier.folder.is_dir():
        names = models.identifier.get()([utterance.raw for utterance in utterances])
        for index, (utterance, name) in enumerate(zip(utterances, names, strict=True)):
            if name != "msa":
                utterance.dialect = name
                notes.append(Note(index, DIALECT_EVENTS[name], utterance.raw.strip()))


def by_dialect(utterances: Sequence[Utterance]) -> dict[DialectName, list[int]]:
    """The places of the utterances in each dialect that occurs."""
    places: dict[DialectName, list[int]] = {}
    for index, utterance in enumerate(utterances):
        places.setdefault(utterance.dialect, []).append(index)
    return places
