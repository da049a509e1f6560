"""From word text to a back-mapper for its spelling."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Unpack, get_args

import numpy as np

from asr_textprep.backmap.tuples import (
    DEFAULT_ORDER,
    DEFAULT_PRUNE,
    write_tuple_model,
)
from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import as_corpora, map_chunks
from asr_textprep.corpus.folders import output_folder
from asr_textprep.corpus.notes import Note, Notes
from asr_textprep.corpus.parallel import rare_collections
from asr_textprep.corpus.records import Corpus, Progress, no_progress
from asr_textprep.decompose.forms import FormLines, Forms, as_sentences, form_lines
from asr_textprep.decompose.schemes import Scheme
from asr_textprep.decompose.splitter import Splitter
from asr_textprep.errors import check_choice
from asr_textprep.models import ModelOptions, Models
from asr_textprep.models.kinds import BACKMAPPER
from asr_textprep.ngram import Workspace
from asr_textprep.ngram.estimate import check_settings
from asr_textprep.normalize.cleaner import cleaner


def _analysed(
    models: Models, split: Splitter, tags: tuple[str, ...], lines: Sequence[str], notes: list[Note]
) -> FormLines:
    utterances = cleaner(tags).normalized(lines, notes, models=models)
    split(utterances)
    return form_lines(utterances, notes)


@rare_collections()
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
    **options: Unpack[ModelOptions],
) -> Notes:
    """Normalize and decompose word text, and write a folder that maps its morphemes back.

    Above order 1, n-grams seen at most `prune` times are left out. `options` are as for `Models`,
    but the text is Standard Arabic unless `dialect` says otherwise.
    """
    check_choice("scheme", scheme, get_args(Scheme))
    check_settings(order, prune)
    options.setdefault("dialect", "msa")
    models = Models(**options)
    workers, split = models.workers(jobs, scheduler), Splitter(models)
    corpora, notes, forms = as_corpora(sources), Notes(), Forms()
    with (
        output_folder(output, BACKMAPPER, [corpus.path for corpus in corpora]) as draft,
        Workspace(None, draft.path.parent) as space,
    ):
        text = space.column(np.int32)
        for corpus in corpora:
            stage = partial(_analysed, models, split, corpus.tags)
            chunks = checked_chunks(corpus, whole_words=True)
            for _, lines in map_chunks(stage, corpus, chunks, notes, workers, progress):
                text.append(as_sentences(forms.add(lines)[lines.ids], lines.lengths))
        write_tuple_model(draft, forms, text, space, scheme, order, prune)
        draft.details["inputs"] = [corpus.describe() for corpus in corpora]
    return notes
