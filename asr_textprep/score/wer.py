"""Word error rates, with intervals and a paired test."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from asr_textprep.corpus.checks import is_buckwalter
from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import as_corpora
from asr_textprep.corpus.records import Corpus
from asr_textprep.errors import TextprepError
from asr_textprep.score.alignment import LONGEST, NO_WORD, Task, align
from asr_textprep.score.utterances import (
    Normalization,
    Utterances,
    by_id,
    by_segment,
    check_same_units,
    word_normalizer,
)
from asr_textprep.script.letters import FOLDINGS

_RESAMPLES = 2000

# Pairs of a reference word and a hypothesis word. One of them can be empty.
Alignment = list[tuple[str, str]]


class Errors(NamedTuple):
    words: int
    substitutions: int
    deletions: int
    insertions: int

    @property
    def wer(self) -> float:
        """In percent."""
        return 100 * sum(self[1:]) / self.words


@dataclass(frozen=True)
class ReferenceScore:
    name: str
    errors: Errors
    cer: float
    """In percent, with the spaces between words counted."""
    interval: tuple[float, float]
    """The middle 95% of the WERs of resampled utterances."""
    utterances: int
    empty: int
    """Utterances with no words in the reference. Their hypotheses are all insertions."""
    missing: int
    """Utterances that the hypothesis lacks. Their words are all deletions."""
    extra: int
    """Utterances that the reference lacks. They are not scored."""
    alignments: dict[str, Alignment]


@dataclass(frozen=True)
class Comparison:
    """The hypothesis's WER less another system's, over all references."""

    difference: float
    interval: tuple[float, float]
    p_value: float
    """Two-sided, from resampling the utterances of both systems together."""


@dataclass(frozen=True)
class WerScore:
    normalization: Normalization
    references: list[ReferenceScore]
    combined: Errors | None
    """With several references: a word is right if any of them has it, as in MGB-3."""
    comparison: Comparison | None


def _alignments(reference: Utterances, found: Utterances) -> dict[str, Alignment]:
    tasks = {key: Task([words], found.get(key, [])) for key, words in reference.items()}
    for key, task in tasks.items():
        if task.size > LONGEST + 1:
            raise TextprepError(
                f"utterance {key} has over {LONGEST:,} words. Cut it into segments, as STM does."
            )
    return {
        key: [(right[i] if i >= 0 else NO_WORD, own[j] if j >= 0 else NO_WORD) for i, j in pairs]
        for (key, ((right,), own)), pairs in zip(
            tasks.items(), align([*tasks.values()]), strict=True
        )
    }


def _count(alignment: Alignment) -> Errors:
    wrong = [pair for pair in alignment if pair[0] != pair[1]]
    insertions, deletions = (sum(not pair[side] for pair in wrong) for side in (0, 1))
    substitutions = len(wrong) - deletions - insertions
    return Errors(len(alignment) - insertions, substitutions, deletions, insertions)


def _combined(alignments: Sequence[Alignment]) -> Errors:
    """Each hypothesis word gets its best verdict. A deletion counts if all references have it."""
    verdicts, gaps = [], []
    for alignment in alignments:
        verdicts.append(
            [0 if right == found else 1 if right else 2 for right, found in alignment if found]
        )
        places = np.cumsum([bool(found) for _, found in alignment], dtype=int)
        deleted = [place for place, (_, found) in zip(places, alignment, strict=True) if not found]
        gaps.append(np.bincount(np.array(deleted, int), minlength=len(verdicts[-1]) + 1))
    right, substitutions, insertions = np.bincount(
        np.array(verdicts, int).min(0), minlength=3
    ).tolist()
    deletions = int(np.min(gaps, 0).sum())
    return Errors(right + substitutions + deletions, substitutions, deletions, insertions)


def _total(errors: Iterable[Errors]) -> Errors:
    return Errors(*map(sum, zip(*errors, strict=True)))


def _resampled(words: Sequence[int], errors: Sequence[int]) -> NDArray[np.float64]:
    # Utterances with the same counts are one kind, and drawing kinds is far quicker.
    kinds, sizes = np.unique(np.array([words, errors]).T, axis=0, return_counts=True)
    sums = np.random.default_rng(0).multinomial(len(words), sizes / len(words), _RESAMPLES) @ kinds
    return np.asarray(100 * sums[:, 1] / np.maximum(sums[:, 0], 1))


def _interval(rates: NDArray[np.float64]) -> tuple[float, float]:
    low, high = np.percentile(rates, [2.5, 97.5]).tolist()
    return low, high


def _against(name: str, reference: Utterances, found: Utterances) -> ReferenceScore:
    alignments = _alignments(reference, found)
    counts = list(map(_count, alignments.values()))
    texts = [(" ".join(words), " ".join(found.get(key, []))) for key, words in reference.items()]
    return ReferenceScore(
        name,
        _total(counts),
        100
        * sum(Levenshtein.distance(*pair) for pair in texts)
        / sum(len(pair[0]) for pair in texts),
        _interval(
            _resampled([count.words for count in counts], [sum(count[1:]) for count in counts])
        ),
        len(reference),
        sum(not words for words in reference.values()),
        len(reference.keys() - found.keys()),
        len(found.keys() - reference.keys()),
        alignments,
    )


def _compare(first: Sequence[ReferenceScore], second: Sequence[ReferenceScore]) -> Comparison:
    rows: dict[str, list[int]] = {}
    for ours, theirs in zip(first, second, strict=True):
        for key, alignment in ours.alignments.items():
            own, other, row = (
                _count(alignment),
                _count(theirs.alignments[key]),
                rows.setdefault(key, [0, 0]),
            )
            row[:] = row[0] + own.words, row[1] + sum(own[1:]) - sum(other[1:])
    words, differences = zip(*rows.values(), strict=True)
    difference, rates = 100 * sum(differences) / sum(words), _resampled(words, differences)
    as_far = int((np.abs(rates - difference) >= abs(difference)).sum())
    return Comparison(difference, _interval(rates), (as_far + 1) / (_RESAMPLES + 1))


def _score(
    references: Sequence[Corpus], hypothesis: Corpus, normalize: Normalization, present: bool
) -> list[ReferenceScore]:
    words_of, scores = word_normalizer(normalize, hypothesis.tags), []
    records = list(hypothesis)
    for reference in references:
        segments = list(reference.records())
        right = by_id(reference, (record for record in segments if not record.is_markup))
        is_timed = (reference.format, hypothesis.format) == ("stm", "ctm")
        found = by_segment(records, segments) if is_timed else by_id(hypothesis, records)
        check_same_units([(reference.name, right.values()), (hypothesis.name, found.values())])
        if normalize in FOLDINGS and is_buckwalter(segments):
            raise TextprepError(
                f"{reference.name} looks like Buckwalter, whose letters --normalize {normalize} "
                "would not merge. Add --buckwalter."
            )
        _check_ids(reference, right, hypothesis, found)
        words = {key: words_of(text) for key, text in right.items() if key in found or not present}
        if not any(words.values()):
            raise TextprepError(
                f"{reference.name} has no words to score against {hypothesis.name}. Check both."
            )
        scores.append(
            _against(reference.name, words, {key: words_of(text) for key, text in found.items()})
        )
    return scores


def _check_ids(
    reference: Corpus, right: dict[str, str], hypothesis: Corpus, found: dict[str, str]
) -> None:
    lasts = [
        max((int(key) for key, text in side.items() if text.strip()), default=0)
        if file.format == "text"
        else None
        for file, side in ((reference, right), (hypothesis, found))
    ]
    if (
        lasts[0] is not None
        and lasts[1] is not None
        and (lasts[0] > len(found) or lasts[1] > len(right))
    ):
        raise TextprepError(
            f"{reference.name} has {len(right):,} lines and {hypothesis.name} {len(found):,}. "
            "Plain files are paired line by line: if they have ids, use --format kaldi."
        )
    if right and found and (right.keys().isdisjoint(found) or lasts.count(None) == 1):
        raise TextprepError(
            f"{reference.name} ({reference.format}) and {hypothesis.name} ({hypothesis.format}) "
            "share no utterance id. Check the files, and --format."
        )


def score_wer(
    references: Iterable[Corpus | PathLike],
    hypothesis: Corpus | PathLike,
    *,
    normalize: Normalization = "bare",
    versus: Corpus | PathLike | None = None,
    present: bool = False,
) -> WerScore:
    """Score a hypothesis against each reference, aligned as sclite does it.

    `versus` is a second system to compare with. With `present`, an utterance that a hypothesis
    lacks is left out, and not counted as deleted.
    """
    corpora = as_corpora(references)
    if present and versus is not None:
        raise TextprepError(
            "--present would score the two systems on different utterances. Leave it out."
        )
    scores = _score(corpora, Corpus.of(hypothesis), normalize, present)
    shared = [key for key in scores[0].alignments if all(key in s.alignments for s in scores)]
    combined = [
        _combined([score.alignments[key] for score in scores]) for key in shared if len(scores) > 1
    ]
    other = None if versus is None else _score(corpora, Corpus.of(versus), normalize, present)
    has_words = any(errors.words for errors in combined)
    return WerScore(
        normalize,
        scores,
        _total(combined) if has_words else None,
        _compare(scores, other) if other else None,
    )
