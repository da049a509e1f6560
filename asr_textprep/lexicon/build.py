"""From a corpus or a word list to one lexicon."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import get_args

from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import map_chunks
from asr_textprep.corpus.folders import Kind, output_folder
from asr_textprep.corpus.notes import Note, Notes
from asr_textprep.corpus.parallel import Workers
from asr_textprep.corpus.records import Corpus, Progress, no_progress
from asr_textprep.decompose.schemes import Scheme
from asr_textprep.decompose.splitter import Splitter
from asr_textprep.decompose.transcripts import Transcriber
from asr_textprep.diacritize.reader import Reader
from asr_textprep.errors import TextprepError, check_choice
from asr_textprep.lexicon.collector import Collector, Counted, Plan, Variety
from asr_textprep.lexicon.entries import Entry, Limits
from asr_textprep.lexicon.existing import ExistingLexicon, inventory_for, lexicon_file, read_lexicon
from asr_textprep.lexicon.exports import Export, write_export
from asr_textprep.lexicon.variants import Units
from asr_textprep.models import Models
from asr_textprep.models.kinds import Device

LEXICON = Kind("lexicon", 1)


@dataclass(frozen=True)
class Lexicon:
    entries: list[Entry]
    notes: Notes


def _count(transcribe: Transcriber, plan: Plan, lines: Sequence[str], notes: list[Note]) -> Counted:
    return plan.counted(transcribe(lines, notes), notes)


def _check_mfa(corpus: Corpus, scheme: Scheme | None) -> None:
    if corpus.buckwalter or scheme not in (None, "d2+rejoin"):
        raise TextprepError(
            "MFA folds case and takes + and other signs for punctuation, which damages Buckwalter "
            "and marked clitics. Give it whole words in Arabic script."
        )


def build_lexicon(
    corpus: Corpus | PathLike,
    output: PathLike,
    *,
    units: Units = "phoneme",
    export: Export = "kaldi",
    scheme: Scheme | None = None,
    max_variants: int = Limits.max_variants,
    min_probability: float = Limits.min_probability,
    min_count: float = Limits.min_count,
    extend: PathLike | None = None,
    model: PathLike | None = None,
    words: Corpus | PathLike | None = None,
    device: Device = "cpu",
    encoder: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> Lexicon:
    """Write a lexicon of the normalized words of `corpus` to the folder `output`.

    With a `scheme`, the headwords are its morphemes. `extend` is a lexicon whose entries are kept
    as they are, so that only the words that it lacks are added.
    """
    check_choice("units", units, get_args(Units))
    check_choice("export", export, get_args(Export))
    check_choice("scheme", scheme or "d2", get_args(Scheme))
    corpus, notes, limits = (
        Corpus.of(corpus),
        Notes(),
        Limits(max_variants, min_probability, min_count),
    )
    if export == "mfa":
        _check_mfa(corpus, scheme)
    earlier = None if extend is None else lexicon_file(extend)
    existing = read_lexicon(earlier, units) if earlier else ExistingLexicon()
    variety, reader = (
        Variety(units, scheme),
        Reader(Models(model, words=words, device=device, encoder=encoder)),
    )
    plan, workers = Plan((variety,), reader, corpus.tags, limits), Workers(jobs, scheduler)
    transcribe = Transcriber(
        corpus.tags, scheme and Splitter(), reader if units != "grapheme" else None
    )
    collector, stage = Collector(plan), partial(_count, transcribe, plan)
    with output_folder(output, LEXICON, [corpus.path]) as draft:
        chunks = checked_chunks(corpus, whole_words=True)
        for _, counted in map_chunks(stage, corpus, chunks, notes, workers, progress):
            collector.add(counted)
        listed = {entry.word for entry in existing.entries}
        (new,) = collector.lexicons(workers, corpus.spell, progress)
        lexicon = existing.entries + [entry for entry in new if entry.word not in listed]
        counts = {corpus.spell(w): n for w, n in collector.text.token_counts(scheme).items()}
        inventory = inventory_for(units, existing)
        notes.warnings += write_export(draft.path, export, lexicon, inventory, counts, existing)
        draft.details = {
            "settings": {"units": units, "export": export, "scheme": scheme} | asdict(limits),
            "inputs": [source.describe() for source in (corpus, *filter(None, [earlier]))],
        }
    return Lexicon(lexicon, notes)
