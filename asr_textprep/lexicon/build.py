"""From a corpus to one lexicon."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, get_args

from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import map_chunks
from asr_textprep.corpus.folders import Kind, output_folder
from asr_textprep.corpus.notes import Note, Notes
from asr_textprep.corpus.records import Corpus, Progress, no_progress
from asr_textprep.diacritize.reader import Reader
from asr_textprep.diacritize.transcripts import read_transcripts
from asr_textprep.errors import check_choice
from asr_textprep.lexicon.entries import Entry, Units, entries
from asr_textprep.lexicon.kaldi import write_dict_directory
from asr_textprep.lexicon.usage import Use, count_uses

Export = Literal["kaldi"]
_LEXICON = Kind("lexicon", 1)


@dataclass(frozen=True)
class Lexicon:
    entries: list[Entry]
    notes: Notes


def _uses(reader: Reader, lines: Sequence[str], notes: list[Note]) -> Counter[Use]:
    return count_uses(read_transcripts(reader, lines, notes, splits=False), notes)


def build_lexicon(
    corpus: Corpus | PathLike,
    output: PathLike,
    *,
    units: Units = "phoneme",
    export: Export = "kaldi",
    model: PathLike | None = None,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> Lexicon:
    """Write a lexicon of the normalized words of `corpus` to the folder `output`."""
    check_choice("units", units, get_args(Units))
    check_choice("export", export, get_args(Export))
    corpus, notes, uses = Corpus.of(corpus), Notes(), Counter[Use]()
    stage = partial(_uses, Reader(model))
    with output_folder(output, _LEXICON, [corpus.path]) as draft:
        for _, counted in map_chunks(stage, corpus, checked_chunks(corpus), notes, jobs, progress):
            uses.update(counted)
        lexicon = entries(uses, units)
        write_dict_directory(draft.path, lexicon, units, corpus.spell)
        draft.details = {
            "settings": {"units": units, "export": export},
            "inputs": [corpus.describe()],
        }
    return Lexicon(lexicon, notes)
