"""From vowelized text to a model with a phrase table for it. This needs no torch."""

import shutil
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import as_corpora, map_chunks
from asr_textprep.corpus.folders import Draft, open_model, output_folder
from asr_textprep.corpus.notes import Notes
from asr_textprep.corpus.parallel import Workers
from asr_textprep.corpus.records import Corpus, Progress, no_progress
from asr_textprep.diacritize.bilstm.folder import PHRASES
from asr_textprep.diacritize.bilstm.phrases import PhraseTable
from asr_textprep.diacritize.bilstm.training.phrase_cases import CaseFinder, Cases
from asr_textprep.diacritize.bilstm.training.phrase_weights import fitted_weights
from asr_textprep.errors import TextprepError
from asr_textprep.models.handles import BUNDLED
from asr_textprep.models.kinds import DIACRITIZER

# Two bytes each.
DEFAULT_ENTRIES = 3_000_000
_MOST_ENTRIES = 50_000_000
# A new table favours every stem in its text over the impossible ones that a network can make up.
_ATTESTED = 1.25


def write_with_phrases(
    model: Path, cases: Cases, draft: Draft, entries: int = DEFAULT_ENTRIES
) -> int:
    """Copy `model`, and add to its table what its `cases` teach. Gives how many weights that is."""
    files = set(open_model(model, DIACRITIZER, ())["files"]) - {PHRASES}
    open_model(model, DIACRITIZER, files)
    for name in files:
        shutil.copyfile(model / name, draft.path / Path(name).name)
    keys, weights = fitted_weights(cases, entries)
    if not (table := PhraseTable.read(model)):
        stems = np.unique(cases.stems)
        table = table.plus(stems, np.full(len(stems), _ATTESTED, np.float32))
    table.plus(keys, weights).write(draft.path)
    return len(keys)


def train_phrases(
    sources: Iterable[Corpus | PathLike],
    output: PathLike,
    *,
    model: PathLike | None = None,
    entries: int = DEFAULT_ENTRIES,
    temperature: float | None = None,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> Notes:
    """Write `model`, or the bundled one, with up to `entries` more in its phrase table.

    They favour the readings of the fully vowelized words in `sources`, where the model is in doubt.
    `temperature` replaces the model's own: a higher one gives flatter probabilities.
    """
    if not 1 <= entries <= _MOST_ENTRIES:
        raise TextprepError(f"entries is {entries}. Give 1 to {_MOST_ENTRIES:,}.")
    if temperature is not None and not 0.1 <= temperature <= 10:
        raise TextprepError(f"temperature is {temperature}. Give 0.1 to 10, such as 2.")
    corpora, notes, workers = as_corpora(sources), Notes(), Workers(jobs)
    base = BUNDLED / DIACRITIZER.name if model is None else Path(model).absolute()
    manifest, finder, parts = open_model(base, DIACRITIZER, ()), CaseFinder(base), []
    with output_folder(output, DIACRITIZER, [corpus.path for corpus in corpora]) as draft:
        for corpus in corpora:
            chunks, marked = checked_chunks(corpus), 0
            for _, (cases, words) in map_chunks(finder, corpus, chunks, notes, workers, progress):
                parts.append(cases)
                marked += words
            if not marked:
                raise TextprepError(
                    f"{corpus.name}: no word has all its vowel marks. Give fully vowelized text, "
                    "or use 'train diacritizer', which learns from partly vowelized text."
                )
        progress("weights", None)
        cases, parts = Cases.joined(parts), []
        if not write_with_phrases(base, cases, draft, entries):
            notes.warnings.append("this text added nothing to the phrase table.")
        settings = manifest.get("settings", {}) | {"most_entries": entries}
        draft.details = {
            "settings": settings | ({"temperature": temperature} if temperature else {}),
            "inputs": [*manifest.get("inputs", []), *(corpus.describe() for corpus in corpora)],
        }
    return notes
