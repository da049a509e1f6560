"""From word text to a back-mapper for its spelling."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import get_args

from asr_textprep.backmap.tuples import (
    DEFAULT_ORDER,
    DEFAULT_PRUNE,
    tuples_of,
    write_tuple_model,
)
from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import as_corpora, map_chunks
from asr_textprep.corpus.folders import output_folder
from asr_textprep.corpus.notes import Note, Notes
from asr_textprep.corpus.parallel import Workers
from asr_textprep.corpus.records import Corpus, Progress, no_progress
from asr_textprep.decompose.schemes import Scheme
from asr_textprep.decompose.splitter import Splitter
from asr_textprep.decompose.transcripts import Transcriber
from asr_textprep.errors import check_choice
from asr_textprep.models.kinds import BACKMAPPER
from asr_textprep.ngram.estimate import check_settings
from asr_textprep.ngram.text import NumberedText


def _align(
    transcribe: Transcriber, scheme: Scheme, lines: Sequence[str], notes: list[Note]
) -> list[list[str]]:
    return [tuples_of(u.morphemes(scheme), u.words) for u in transcribe(lines, notes) if u.words]


def train_backmapper(
    sources: Iterable[Corpus | PathLike],
    output: PathLike,
    *,
    scheme: Scheme = "d2",
    order: int = DEFAULT_ORDER,
    prune: int = DEFAULT_PRUNE,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> Notes:
    """Normalize and decompose word text, and write a folder that maps its morphemes back.

    Above order 1, n-grams seen at most `prune` times are left out.
    """
    check_choice("scheme", scheme, get_args(Scheme))
    check_settings(order, prune)
    workers = Workers(jobs, scheduler)
    corpora, notes, tuples = as_corpora(sources), Notes(), NumberedText()
    with output_folder(output, BACKMAPPER, [corpus.path for corpus in corpora]) as draft:
        for corpus in corpora:
            chunks = checked_chunks(corpus, whole_words=True)
            align = partial(_align, Transcriber(corpus.tags, Splitter(), None), scheme)
            for _, lines in map_chunks(align, corpus, chunks, notes, workers, progress):
                tuples.extend(lines)
        write_tuple_model(draft, tuples, scheme, order, prune)
        draft.details["inputs"] = [corpus.describe() for corpus in corpora]
    return notes
