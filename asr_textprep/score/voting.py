"""ROVER (Fiscus, 1997): align the systems' words into slots, and vote in each."""

from collections.abc import Sequence
from typing import NamedTuple

from asr_textprep.score.alignment import NO_WORD, Task, align, paired


class Vote(NamedTuple):
    word: str
    confidence: float | None = None
    start: float = 0
    end: float = 0


# For each system so far, its word or none.
Slot = list[Vote | None]


def _task(slots: list[Slot], words: Sequence[Vote]) -> Task:
    """The alignment of `words` to `slots`. A word matches where any earlier system has it."""
    earlier = [[vote.word if vote else NO_WORD for vote in own] for own in zip(*slots, strict=True)]
    return Task(earlier or [[]], [vote.word for vote in words])


def _winner(slot: Slot, alpha: float, null_confidence: float) -> Vote | None:
    """The word with the best share of votes and mean confidence, or None if no word wins.

    A tie goes to the earliest system, also where its vote is for no word.
    """
    if slot.count(slot[0]) == len(slot):
        return slot[0]
    ballots: dict[str, list[Vote]] = {}
    for vote in slot:
        vote = vote or Vote(NO_WORD, null_confidence)
        ballots.setdefault(vote.word, []).append(vote)

    def mean(votes: list[Vote]) -> Vote:
        _, confidences, starts, ends = zip(*votes, strict=True)
        confidence = None if None in confidences else sum(confidences) / len(votes)
        return Vote(votes[0].word, confidence, sum(starts) / len(votes), sum(ends) / len(votes))

    def score(votes: list[Vote]) -> float:
        share = len(votes) / len(slot)
        return round(alpha * share + (1 - alpha) * (mean(votes).confidence or 0), 9)

    best = mean(max(ballots.values(), key=score))
    return best if best.word else None


def combine(
    utterances: Sequence[Sequence[Sequence[Vote]]], alpha: float, null_confidence: float
) -> list[list[Vote]]:
    """The winners in each utterance, which is given as each system's words."""
    slots: list[list[Slot]] = [[[vote] for vote in systems[0]] for systems in utterances]
    for n in range(1, max(map(len, utterances), default=0)):
        live = [u for u, systems in enumerate(utterances) if n < len(systems)]
        tasks = [_task(slots[u], utterances[u][n]) for u in live]
        for u, edits in zip(live, align(tasks), strict=True):
            pairs = paired(edits, slots[u], utterances[u][n], None)
            slots[u] = [[*(slot or [None] * n), vote] for slot, vote in pairs]
    return [[w for slot in own if (w := _winner(slot, alpha, null_confidence))] for own in slots]
