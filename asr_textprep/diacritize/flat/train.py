"""Trains one of the networks of Abandah et al."""

from collections.abc import Collection
from typing import get_args

from asr_textprep.corpus.folders import output_folder
from asr_textprep.diacritize.bilstm.training.run import Run, lines_of
from asr_textprep.diacritize.flat.export import export_flat
from asr_textprep.diacritize.flat.folder import Correction
from asr_textprep.diacritize.flat.networks import Letters, Shape, Text
from asr_textprep.errors import check_choice
from asr_textprep.models.kinds import FLAT


def train_flat(
    run: Run, layers: int, transducer: bool, corrections: Collection[Correction] | None
) -> None:
    for correction in (corrections := get_args(Correction) if corrections is None else corrections):
        check_choice("correction", correction, get_args(Correction))
    run.start_torch()
    network = Letters(Shape(layers, transducer))
    with output_folder(run.output, FLAT, run.inputs) as draft:
        text = Text(map(lines_of, run.corpora), run.seed)
        settings = run.fit(network, text, is_tuned=False)
        export_flat(network, text.words_by_frequency(), draft.path)
        draft.details = run.details(settings | {"corrections": sorted(corrections)})
