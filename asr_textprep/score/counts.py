"""Errors by kind, against one reference or several."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from asr_textprep.score.alignment import (
    CORRECT,
    DELETION,
    INSERTION,
    MR_WER,
    SUBSTITUTION,
    Alignment,
    Edits,
    Task,
    align,
)


class Errors(NamedTuple):
    words: int
    substitutions: int
    deletions: int
    insertions: int

    @property
    def total(self) -> int:
        return self.substitutions + self.deletions + self.insertions

    @property
    def wer(self) -> float:
        """In percent. There must be words."""
        return 100 * self.total / self.words


def count_errors(alignment: Alignment) -> Errors:
    edits = alignment.edits
    return Errors(
        len(alignment.reference) + alignment.optional_words,
        edits.count(SUBSTITUTION),
        edits.count(DELETION),
        edits.count(INSERTION),
    )


def summed(errors: Iterable[Errors]) -> Errors:
    return Errors(*map(sum, zip(Errors(0, 0, 0, 0), *errors, strict=True)))


def _merged(by_reference: Sequence[Edits], optional_words: int) -> Errors:
    """Each hypothesis word gets its best verdict. A deletion counts if all references have it.

    The official scorer knows a deletion by its place in the hypothesis and by how many deletions
    came before it. Two that agree in both are at one place in their alignments.
    """
    verdicts = [
        CORRECT if CORRECT in own else SUBSTITUTION if SUBSTITUTION in own else INSERTION
        for own in zip(*(edits.replace(DELETION, "") for edits in by_reference), strict=True)
    ]
    first, *others = (
        set(enumerate(place for place, edit in enumerate(edits) if edit == DELETION))
        for edits in by_reference
    )
    deletions, insertions = len(first.intersection(*others)), verdicts.count(INSERTION)
    words = len(verdicts) - insertions + deletions + optional_words
    return Errors(words, verdicts.count(SUBSTITUTION), deletions, insertions)


def multi_reference_errors(utterances: Sequence[Sequence[Alignment]]) -> Errors:
    """The MR-WER of Ali et al. (2015), from each utterance's alignment with each reference.

    The words are aligned again at that measure's own costs, which put a substitution at two gaps.
    """
    tasks = [Task([own.reference], every[0].hypothesis) for every in utterances for own in every]
    edits = iter(align(tasks, MR_WER))
    return summed(
        _merged([next(edits) for _ in every], min(own.optional_words for own in every))
        for every in utterances
    )
