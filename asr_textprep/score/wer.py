"""Word and character error rates of a system's output."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import cast, get_args

from rapidfuzz.distance import Levenshtein

from asr_textprep.corpus.checks import is_buckwalter
from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import as_corpora
from asr_textprep.corpus.records import Corpus
from asr_textprep.corpus.tags import Tags
from asr_textprep.errors import TextprepError, check_choice
from asr_textprep.score.alignment import LONGEST, Alignment, Task, align
from asr_textprep.score.bootstrap import Comparison, paired_test, wer_interval
from asr_textprep.score.columns import (
    HYPOTHESIS_COLUMNS,
    as_hypothesis,
    groups_of,
    no_such_group,
)
from asr_textprep.score.counts import Errors, count_errors, multi_reference_errors, summed
from asr_textprep.score.lattice import align_lattices
from asr_textprep.score.markup import Part
from asr_textprep.score.pairing import PairedRows, pair_utterances
from asr_textprep.score.presets import Normalization, Preset, preset
from asr_textprep.score.transcripts import Transcript, TranscriptRow, check_same_units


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
    by_utterance: dict[str, Errors]
    by_group: dict[str, Errors]
    """For each value of the column `by`."""

    @property
    def confusions(self) -> Counter[tuple[str, str]]:
        """How often each reference word became each other word. One of the two can be empty."""
        pairs = (pair for alignment in self.alignments.values() for pair in alignment.pairs)
        return Counter(pair for pair in pairs if pair[0] != pair[1])


@dataclass(frozen=True)
class WerScore:
    normalization: Normalization
    references: list[ReferenceScore]
    combined: Errors | None
    """With several references: MGB-3's multi-reference WER, on the utterances that all have."""
    comparison: Comparison | None


@dataclass(frozen=True)
class _Scorer:
    preset: Preset
    present: bool
    in_order: bool
    keeps_hypothesis: bool = False
    """Whether the reference is what is respelled, so that several meet the same hypothesis."""

    def _words(self, transcript: Transcript, utterance: TranscriptRow | None) -> list[Part]:
        if utterance is None:
            return []
        words = self.preset.normalized(transcript.parts(utterance, self.preset.alternatives))
        if len(words) > LONGEST:
            raise TextprepError(
                f"{transcript.name}: utterance {utterance.id} has over {LONGEST:,} words. "
                "Cut it into segments, as STM does."
            )
        return words

    def _aligned(
        self, reference: Transcript, hypothesis: Transcript, pairs: Sequence[PairedRows]
    ) -> dict[str, Alignment]:
        words = {
            name: (self._words(reference, first), self._words(hypothesis, second))
            for name, first, second in pairs
        }
        plain = {
            name: Task([cast(list[str], first)], cast(list[str], second))
            for name, (first, second) in words.items()
            if all(issubclass(kind, str) for kind in {*map(type, first), *map(type, second)})
        }
        edits = dict(zip(plain, align([*plain.values()], self.preset.costs), strict=True))
        alignments = {
            name: Alignment(plain[name].references[0], plain[name].hypothesis, edits[name])
            if name in plain
            else align_lattices(*sides)
            for name, sides in words.items()
        }
        return dict(zip(alignments, self._respelled([*alignments.values()]), strict=True))

    def _respelled(self, alignments: list[Alignment]) -> list[Alignment]:
        if not (respell := self.preset.respell):
            return alignments
        if self.keeps_hypothesis:
            tasks = [Task([respell(own.reversed)], own.hypothesis) for own in alignments]
        else:
            tasks = [Task([own.reference], respell(own)) for own in alignments]
        return [
            Alignment(task.references[0], task.hypothesis, edits)
            for task, edits in zip(tasks, align(tasks, self.preset.costs), strict=True)
        ]

    def score(
        self, reference: Transcript, hypothesis: Transcript, by: str | None = None
    ) -> ReferenceScore:
        check_same_units([reference, hypothesis])
        in_order = self.in_order or _is_one_file(reference.corpus, hypothesis.corpus)
        every, extra = pair_utterances(reference, hypothesis, in_order=in_order)
        pairs = [pair for pair in every if pair.second or not self.present]
        groups = _groups(reference, hypothesis, pairs, by) if by else {}
        alignments = self._aligned(reference, hypothesis, pairs)
        counts = {name: count_errors(alignment) for name, alignment in alignments.items()}
        words = [errors.words for errors in counts.values()]
        if not any(words):
            raise TextprepError(
                f"{reference.name} has no words to score against {hypothesis.name}. Check both."
            )
        return ReferenceScore(
            reference.name,
            summed(counts.values()),
            _character_error_rate(alignments.values()),
            wer_interval(words, [errors.total for errors in counts.values()]),
            utterances=len(pairs),
            empty=words.count(0),
            missing=sum(pair.second is None for pair in pairs),
            extra=len(extra),
            alignments=alignments,
            by_utterance=counts,
            by_group={value: summed(map(counts.__getitem__, ids)) for value, ids in groups.items()},
        )


def _is_one_file(first: Corpus, second: Corpus) -> bool:
    return first.is_file and second.is_file and first.path.samefile(second.path)


def _groups(
    reference: Transcript, hypothesis: Transcript, pairs: Sequence[PairedRows], by: str
) -> dict[str, list[str]]:
    """The ids under each value of a column of the reference, or else of the hypothesis."""
    for transcript in (reference, hypothesis):
        if (values := groups_of(transcript, by)) is not None:
            value_of = dict(zip(map(id, transcript.utterances), values, strict=True))
            groups: dict[str, list[str]] = {}
            for name, first, second in pairs:
                utterance = first if transcript is reference else second
                groups.setdefault(value_of.get(id(utterance), ""), []).append(name)
            return dict(sorted(groups.items()))
    raise no_such_group(reference, by)


def _character_error_rate(alignments: Iterable[Alignment]) -> float:
    texts = [(" ".join(own.reference), " ".join(own.hypothesis)) for own in alignments]
    edits = sum(Levenshtein.distance(*pair, score_hint=len(pair[0]) // 16) for pair in texts)
    return 100 * edits / max(1, sum(len(reference) for reference, _ in texts))


def _combined(scores: Sequence[ReferenceScore]) -> Errors | None:
    shared = [name for name in scores[0].alignments if all(name in s.alignments for s in scores)]
    errors = multi_reference_errors([[s.alignments[name] for s in scores] for name in shared])
    return errors if errors.words else None


def _compared(first: Sequence[ReferenceScore], second: Sequence[ReferenceScore]) -> Comparison:
    words, differences = Counter[str](), Counter[str]()
    for ours, theirs in zip(first, second, strict=True):
        for name, errors in ours.by_utterance.items():
            words[name] += errors.words
            if name in theirs.by_utterance:
                differences[name] += errors.total - theirs.by_utterance[name].total
    return paired_test([*words.values()], [differences[name] for name in words])


def _in_effect(normalize: Normalization, files: Sequence[Transcript]) -> Normalization:
    """Buckwalter's capitals and signs are letters, so if it is not read as such, all must stay."""
    if normalize == "none" or not all(is_buckwalter(own.records) for own in files):
        return normalize
    if normalize == "bare":
        return "none"
    raise TextprepError(
        f"{files[0].name} looks like Buckwalter, whose letters --normalize {normalize} "
        "would not merge. Add --buckwalter."
    )


def score_wer(
    references: Iterable[Corpus | PathLike],
    hypothesis: Corpus | PathLike | None = None,
    *,
    normalize: Normalization = "bare",
    variants: Corpus | PathLike | None = None,
    hyp_column: str | None = None,
    versus: Corpus | PathLike | None = None,
    present: bool = False,
    in_order: bool = False,
    by: str | None = None,
) -> WerScore:
    """Score a hypothesis against each reference, aligned as sclite does it.

    In a manifest or table the hypothesis is `hyp_column`, or else ``pred_text`` if it is there.
    Without `hypothesis`, that column of the first reference is scored. `versus` is a second system
    to compare with. With `present`, an utterance that a hypothesis lacks is left out, and not
    counted as deleted. `in_order` pairs utterances by position, whatever their ids. `by` names a
    column, or a file such as ``utt2spk``, to break the errors down by. `variants` lists more
    spellings for ``spoken`` to forgive.
    """
    check_choice("normalisation", normalize, get_args(Normalization))
    if present and versus is not None:
        raise TextprepError(
            "--present would score the two systems on different utterances. Leave it out."
        )
    corpora = as_corpora(references)
    first = corpora[0]
    system = as_hypothesis(
        first if hypothesis is None else Corpus.of(hypothesis), first, hyp_column
    )
    if hypothesis is None and system is first:
        next(iter(first), None)  # a file that cannot be read has no columns, and its own remedy
        raise TextprepError(
            f"{first.name} has no {HYPOTHESIS_COLUMNS[0]} to score. Give the hypothesis as a "
            "second file, or name its column with --hyp-column."
        )
    needs_ids = not (in_order or _is_one_file(first, system))
    *right, found = (Transcript(own, needs_ids=needs_ids) for own in (*corpora, system))
    normalize = _in_effect(normalize, [*right, found])
    rules = preset(
        normalize, Tags(system.tags), buckwalter=bool(system.buckwalter), variants=variants
    )
    scorer = _Scorer(rules, present, in_order)
    scores = [scorer.score(reference, found, by) for reference in right]
    comparison = None
    if versus is not None:
        rival = as_hypothesis(Corpus.of(versus), first, hyp_column)
        other = Transcript(rival, needs_ids=not in_order)
        comparison = _compared(scores, [scorer.score(reference, other) for reference in right])
    combined = None
    if len(scores) > 1:
        other_way = replace(scorer, keeps_hypothesis=True)
        combined = _combined(
            [other_way.score(own, found) for own in right] if rules.respell else scores
        )
    return WerScore(normalize, scores, combined, comparison)
