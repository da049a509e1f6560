"""Gives each line its dialect, by which every later stage routes it."""

import re
from collections.abc import Sequence

from asr_textprep.corpus.notes import DIALECT_EVENTS, Note
from asr_textprep.models import Models
from asr_textprep.script.dialect import DialectName
from asr_textprep.script.letters import (
    DAMMA,
    DAMMATAN,
    FATHA,
    KAF,
    KASRA,
    KASRATAN,
    LETTERS,
    MARKS,
    SUKUN,
    TEH,
    is_vowelized,
)
from asr_textprep.utterance import Utterance

_LAST = f"(?![{LETTERS}{MARKS}])"
# A word of three letters or more ends in a vowel only in Standard Arabic, but for "you" (inta,
# ma'aaki) and a few words that end in a doubled sound (huwwa).
_CASE_ENDING = re.compile(
    f"(?:[{LETTERS}][{MARKS}]*){{2}}(?:[{LETTERS}][{DAMMA}{DAMMATAN}{KASRATAN}]"
    f"|(?![{TEH}{KAF}])[{LETTERS}][{FATHA}{KASRA}]){_LAST}"
)
_NO_ENDING = re.compile(SUKUN + _LAST)


def _is_vowelized_as_standard(line: str) -> bool:
    """Whether a line has marks, and case endings among them."""
    if not is_vowelized(line):
        return False
    return 3 * len(_CASE_ENDING.findall(line)) > len(_NO_ENDING.findall(line))


def dialects_of(lines: Sequence[str], models: Models) -> list[DialectName]:
    """The dialect of each raw line: the one that was named, or else the identifier's guess."""
    if models.dialect != "auto":
        return [models.dialect] * len(lines)
    guesses = zip(lines, models.identifier.get()(lines) if lines else (), strict=True)
    return [
        "msa" if name == "msa" or _is_vowelized_as_standard(line) else name
        for line, name in guesses
    ]


def set_dialects(utterances: Sequence[Utterance], notes: list[Note], models: Models) -> None:
    """Fill in `Utterance.dialect`. Each line that is guessed to be in a dialect is noted."""
    names = dialects_of([utterance.raw for utterance in utterances], models)
    for index, (utterance, name) in enumerate(zip(utterances, names, strict=True)):
        utterance.dialect = name
        if name != "msa" and models.dialect == "auto":
            notes.append(Note(index, DIALECT_EVENTS[name], utterance.raw.strip()))


def by_dialect(utterances: Sequence[Utterance]) -> dict[DialectName, list[int]]:
    """The places of the utterances in each dialect that occurs."""
    places: dict[DialectName, list[int]] = {}
    for index, utterance in enumerate(utterances):
        places.setdefault(utterance.dialect, []).append(index)
    return places
