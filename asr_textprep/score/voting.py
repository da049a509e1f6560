"""ROVER (Fiscus, 1997): align the systems' words into slots, and vote in each."""

from collections.abc import Sequence
from typing import NamedTuple

from asr_textprep.score.alignment import NO_WORD, align


class Vote(NamedTuple):
    word: str
    confidence: float | None = None
    start: float = 0
    end: float = 0


# For each system so far, its word or none.
Slot = list[Vote | None]


def _with_system(slots: list[Slot], words: Sequence[Vote], earlier: int) -> list[Slot]:
    """Align one more system. A word matches a slot where any earlier system has it."""
    held = [{vote.word if vote else NO_WORD for vote in slot} for slot in slots]
    pairs = align(held, [vote.word for vote in words])
    return [
        [*(slots[i] if i >= 0 else [None] * earlier), words[j] if j >= 0 else None]
        for i, j in pairs
    ]


def _winner(slot: Slot, alpha: float, null_confidence: float) -> Vote | None:
    """A word scores by its share of the votes and its mean confidence. The earlier wins a tie."""
    ballots: dict[str, list[Vote]] = {}
    for vote in slot:
        vote = vote or Vote(NO_WORD, null_confidence)
        ballots.setdefault(vote.word, []).append(vote)

    def mean(votes: list[Vote]) -> Vote:
        _, confidences, starts, ends = zip(*votes, strict=True)
        confidence = None if None in confidences else sum(confidences) / len(votes)
        return Vote(votes[0].word, confidence, sum(starts) / len(votes), sum(ends) / len(votes))

    def score(votes: list[Vote]) -> tuple[float, bool]:
        share = len(votes) / len(slot)
        return round(alpha * share + (1 - alpha) * (mean(votes).confidence or 0), 9), bool(
            votes[0].word
        )

    best = mean(max(ballots.values(), key=score))
    return best if best.word else None


def combine(systems: Sequence[Sequence[Vote]], alpha: float, null_confidence: float) -> list[Vote]:
    slots: list[Slot] = []
    for earlier, words in enumerate(systems):
        slots = _with_system(slots, words, earlier)
    return list(filter(None, (_winner(slot, alpha, null_confidence) for slot in slots)))
