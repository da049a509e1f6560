"""Several recognisers' outputs as one, by voting on each word."""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from asr_textprep.corpus.files import STANDARD_STREAM, PathLike, output_file
from asr_textprep.corpus.filters import as_corpora
from asr_textprep.corpus.formats.ctm import seconds
from asr_textprep.corpus.formats.record import Record
from asr_textprep.corpus.notes import Notes
from asr_textprep.corpus.records import Corpus
from asr_textprep.errors import TextprepError
from asr_textprep.score.alignment import LONGEST
from asr_textprep.score.utterances import by_id, check_same_units, timed_words
from asr_textprep.score.voting import Vote, combine

DEFAULT_ALPHA, DEFAULT_NULL_CONFIDENCE = 0.7, 0.7
# A recording is voted on in stretches, which end where all systems are silent for this long, or
# for any time at all once a stretch has this many words.
_SILENCE, _LONG_STRETCH = 1.0, 500
_AT_ONCE = 1000


def _votes(name: str, text: str) -> list[Vote]:
    if len(words := text.split()) > LONGEST:
        raise TextprepError(f"utterance {name} has over {LONGEST:,} words. Cut it into several.")
    return list(map(Vote, words))


def _stretches(systems: Sequence[Sequence[Vote]]) -> Iterator[list[list[Vote]]]:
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


def _timed(
    systems: Sequence[Sequence[Record]],
    corpora: Sequence[Corpus],
    notes: Notes,
    alpha: float,
    null: float,
) -> Iterator[str]:
    timed = list(map(timed_words, systems))
    recordings = sorted({recording for own in timed for recording in own})
    for corpus, own in zip(corpora, timed, strict=True):
        confidences = {row.confidence for rows in own.values() for row in rows}
        alpha = 1 if None in confidences else alpha
        if alpha < 1 and not all(0 <= (confidence or 0) <= 1 for confidence in confidences):
            raise TextprepError(
                f"{corpus.name} has confidences outside 0 to 1. Scale them, or give --alpha 1."
            )
        if missing := [" ".join(recording) for recording in recordings if recording not in own]:
            notes.warnings.append(
                f"{corpus.name} has no words for {len(missing):,} recordings and channels, such as "
                f"{missing[0]}. Check that the systems name them alike."
            )
    for recording in recordings:
        votes_by_system = [
            [Vote(row.word, row.confidence, row.start, row.end) for row in own.get(recording, ())]
            for own in timed
        ]
        earliest = 0.0
        for winners in combine(list(_stretches(votes_by_system)), alpha, null):
            for word, confidence, start, end in winners:
                start = earliest = max(start, earliest)  # averaging must not reorder the rows
                fields = [
                    *recording,
                    seconds(start),
                    seconds(max(0, end - start)),
                    corpora[0].spell(word),
                ]
                yield " ".join(fields) + (
                    f" {confidence:.3f}\n" if confidence is not None else "\n"
                )


def _untimed(
    systems: Sequence[Sequence[Record]], corpora: Sequence[Corpus], notes: Notes
) -> Iterator[str]:
    texts = [by_id(corpus, records) for corpus, records in zip(corpora, systems, strict=True)]
    frames: dict[str, Record] = {}
    for corpus, records, own in zip(corpora, systems, texts, strict=True):
        if corpus.format == "text" and len(own) != len(texts[0]):
            raise TextprepError(
                f"{corpus.name} and {corpora[0].name} differ in length. Plain files are paired "
                "line by line: if they have ids, use --format kaldi."
            )
        for record in records:
            frames.setdefault(str(record.line) if corpus.format == "text" else record.id, record)
    frames.pop("", None)
    for corpus, own in zip(corpora, texts, strict=True):
        if missing := len(frames) - len(own):
            notes.warnings.append(
                f"{corpus.name} lacks {missing:,} utterances, and has no vote on them."
            )
    names = list(frames)
    for batch in (names[i : i + _AT_ONCE] for i in range(0, len(names), _AT_ONCE)):
        votes = [[_votes(name, own[name]) for own in texts if name in own] for name in batch]
        for name, winners in zip(batch, combine(votes, 1, 0), strict=True):
            words = " ".join(map(attrgetter("word"), winners))
            yield frames[name].with_text(corpora[0].spell(words))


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
    formats = {corpus.format for corpus in corpora}
    if len(corpora) < 2 or len(formats) > 1 or not formats <= {"ctm", "kaldi", "trn", "text"}:
        raise TextprepError("give two or more files of one format: ctm, kaldi, trn or text.")
    if not (0 <= alpha <= 1 and 0 <= null_confidence <= 1):
        raise TextprepError("give --alpha and --null-confidence from 0 to 1.")
    records = [list(corpus) for corpus in corpora]
    check_same_units(
        (c.name, [r.text for r in own]) for c, own in zip(corpora, records, strict=True)
    )
    lines = (
        _timed(records, corpora, notes, alpha, null_confidence)
        if formats == {"ctm"}
        else _untimed(records, corpora, notes)
    )
    with output_file(output) as stream:
        stream.writelines(line.encode() for line in lines)
    return notes
