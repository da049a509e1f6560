"""Several recognisers' outputs as one, by voting on each word."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, starmap
from operator import itemgetter

from asr_textprep.corpus.checks import check_no_alternatives
from asr_textprep.corpus.files import STANDARD_STREAM, PathLike, output_file
from asr_textprep.corpus.filters import as_corpora, write_parquet
from asr_textprep.corpus.formats.ctm import seconds
from asr_textprep.corpus.formats.record import Record
from asr_textprep.corpus.notes import Notes
from asr_textprep.corpus.records import Corpus
from asr_textprep.errors import TextprepError
from asr_textprep.score.alignment import LONGEST
from asr_textprep.score.columns import as_hypothesis
from asr_textprep.score.pairing import pair_utterances
from asr_textprep.score.timed import Recording, recording_key
from asr_textprep.score.transcripts import Transcript, TranscriptRow, check_same_units
from asr_textprep.score.voting import Vote, combine

DEFAULT_ALPHA, DEFAULT_NULL_CONFIDENCE = 0.7, 0.7
# A recording is voted on in stretches, which end where all systems are silent for this long, or
# for any time at all once a stretch has this many words.
_SILENCE, _LONG_STRETCH = 1.0, 500
_AT_ONCE = 1000
_FORMATS = ("ctm", "kaldi", "trn", "text", "jsonl", "parquet")


def _votes(system: Transcript, utterance: TranscriptRow) -> list[Vote]:
    check_no_alternatives(system.corpus, utterance.record)
    if system.format == "jsonl" and not utterance.record.tail:
        raise TextprepError(
            f"{system.name}:{utterance.record.line}: has several utterances. Give each its own row."
        )
    if len(words := utterance.record.text.split()) > LONGEST:
        raise TextprepError(
            f"{system.name}: utterance {utterance.id} has over {LONGEST:,} words. "
            "Cut it into several."
        )
    return list(map(Vote, words))


def _timed_votes(system: Transcript) -> dict[Recording, list[Vote]]:
    votes: dict[Recording, list[Vote]] = {}
    for recording, parts in system.recordings.items():
        own = votes[recording_key(recording)] = []
        for word in parts:
            if not isinstance(word.part, str):
                raise TextprepError(
                    f"{system.name}:{word.line}: alternatives cannot vote. Keep one of them."
                )
            own.append(Vote(word.part, word.confidence, word.start, word.end))
    return votes


def _stretches(systems: Sequence[Sequence[Vote]]) -> Iterator[list[list[Vote]]]:
    """A recording cut at its silences, with each system's words in each stretch."""
    timeline = sorted(
        ((vote, i) for i, votes in enumerate(systems) for vote in votes),
        key=lambda pair: pair[0].start,
    )
    stretch: list[list[Vote]] = [[] for _ in systems]
    end = 0.0
    for vote, system in timeline:
        gap, size = vote.start - end, max(map(len, stretch))
        if size and (gap >= _SILENCE or (size >= _LONG_STRETCH and gap > -1e-6) or size == LONGEST):
            yield stretch
            stretch = [[] for _ in systems]
        stretch[system].append(vote)
        end = max(end, vote.end)
    yield stretch


def _combined_ctm(
    systems: Sequence[Transcript], notes: Notes, alpha: float, null: float
) -> Iterator[str]:
    """The lines of the result. A recording is named as the first system that has it does."""
    timed = list(map(_timed_votes, systems))
    names = {recording_key(name): name for system in systems[::-1] for name in system.recordings}
    recordings = sorted(names, key=names.__getitem__)
    for system, own in zip(systems, timed, strict=True):
        confidences = {vote.confidence for votes in own.values() for vote in votes}
        alpha = 1 if None in confidences else alpha
        if alpha < 1 and not all(0 <= (confidence or 0) <= 1 for confidence in confidences):
            raise TextprepError(
                f"{system.name} has confidences outside 0 to 1. Scale them, or give --alpha 1."
            )
        if missing := [" ".join(names[key]) for key in recordings if key not in own]:
            notes.warnings.append(
                f"{system.name} has no words for {len(missing):,} recordings and channels, such as "
                f"{missing[0]}. Check that the systems name them alike."
            )
    for recording in recordings:
        votes_by_system = [own.get(recording, []) for own in timed]
        earliest = 0.0
        for winners in combine(list(_stretches(votes_by_system)), alpha, null):
            for word, confidence, start, end in winners:
                start = earliest = max(start, earliest)  # averaging must not reorder the rows
                fields = [
                    *names[recording],
                    seconds(start),
                    seconds(max(0, end - start)),
                    systems[0].corpus.spell(word),
                ]
                yield " ".join(fields) + (
                    f" {confidence:.3f}\n" if confidence is not None else "\n"
                )


def _combined_text(
    systems: Sequence[Transcript], notes: Notes
) -> Iterator[tuple[Corpus, Record, str]]:
    """Each utterance's winning words, with its record in the first system that has it."""
    first = systems[0]
    ballots = {own.id: [(first, own)] for own in first.utterances}
    for system in systems[1:]:
        pairs, extra = pair_utterances(first, system)
        for name, own in [*((p.id, p.second) for p in pairs), *((own.id, own) for own in extra)]:
            if own:
                ballots.setdefault(name, []).append((system, own))
    for system in systems:
        if system.has_ids and (missing := len(ballots) - len(system.utterances)):
            notes.warnings.append(
                f"{system.name} lacks {missing:,} utterances, and has no vote on them."
            )
    waiting = iter(ballots.values())
    while batch := list(islice(waiting, _AT_ONCE)):
        votes = [list(starmap(_votes, voters)) for voters in batch]
        for ((system, utterance), *_), winners in zip(batch, combine(votes, 1, 0), strict=True):
            yield system.corpus, utterance.record, " ".join([winner.word for winner in winners])


def rover(
    systems: Iterable[Corpus | PathLike],
    output: PathLike = STANDARD_STREAM,
    *,
    alpha: float = DEFAULT_ALPHA,
    null_confidence: float = DEFAULT_NULL_CONFIDENCE,
) -> Notes:
    """Combine files of one format, best system first, into one of that format.

    Where CTM rows have confidences, a word scores `alpha` times its share of the votes, and the
    rest times its mean confidence. A vote for no word has `null_confidence`.
    """
    corpora, notes = as_corpora(systems), Notes()
    # A table of predictions can hold the reference too.
    corpora = [own if own.column else as_hypothesis(own, None, None) for own in corpora]
    formats = {corpus.format for corpus in corpora}
    if other := next((own for own in corpora if own.format not in _FORMATS), None):
        raise TextprepError(
            f"{other.name} is {other.format}, which rover does not combine. "
            f"Give files of one format: {', '.join(_FORMATS)}."
        )
    if len(corpora) < 2 or len(formats) > 1:
        found = ", ".join(f"{corpus.name} is {corpus.format}" for corpus in corpora)
        raise TextprepError(
            f"give two or more files of one format ({', '.join(_FORMATS)}). Here {found}. "
            "Check --format."
        )
    if not (0 <= alpha <= 1 and 0 <= null_confidence <= 1):
        raise TextprepError("give --alpha and --null-confidence from 0 to 1.")
    transcripts = list(map(Transcript, corpora))
    check_same_units(transcripts)
    with output_file(output, is_parquet=formats == {"parquet"}) as stream:
        if formats == {"ctm"}:
            lines = _combined_ctm(transcripts, notes, alpha, null_confidence)
            stream.writelines(map(str.encode, lines))
        elif formats == {"parquet"}:
            runs = groupby(_combined_text(transcripts, notes), itemgetter(0))
            parts = [(corpus, [row[1:] for row in run]) for corpus, run in runs]
            write_parquet(stream, parts or [(corpora[0], [])])
        else:
            for _, record, words in _combined_text(transcripts, notes):
                stream.write(record.with_text(corpora[0].spell(words)).encode())
    return notes
