"""The stages in order. Every costly result goes through a journal, so that a run can resume."""

import platform
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from importlib.metadata import version
from typing import Any, Unpack

from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.data_directory import DataDirectory
from asr_textprep.corpus.extended import EXTENDED_FORMATS
from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import as_corpora, map_chunks
from asr_textprep.corpus.folders import Kind, journal_folder, output_folder
from asr_textprep.corpus.formats.record import Record
from asr_textprep.corpus.journal import Journal
from asr_textprep.corpus.notes import Event, Note, Notes, digest
from asr_textprep.corpus.parallel import Result, rare_collections
from asr_textprep.corpus.records import Corpus, Progress, no_progress
from asr_textprep.corpus.shards import Shard
from asr_textprep.decompose.splitter import Splitter
from asr_textprep.diacritize.vowelizer import Vowelizer
from asr_textprep.lexicon.entries import Limits
from asr_textprep.lexicon.evidence import Lexicographer
from asr_textprep.lexicon.exports import least_probability
from asr_textprep.lm.text import DEFAULT_ORDER
from asr_textprep.models import ModelOptions, Models
from asr_textprep.ngram import Workspace
from asr_textprep.ngram.estimate import check_settings
from asr_textprep.prepare.analysis import CorpusStages, Occurrences, TextChunk
from asr_textprep.prepare.report import render_report
from asr_textprep.prepare.summary import Summary
from asr_textprep.prepare.writer import FolderWriter
from asr_textprep.pronounce.pronouncer import Pronouncer
from asr_textprep.script.dialect import MSA, Jeem

# This job holds its whole vocabulary anyway, so the splitter may too.
_CACHED = 600_000
_PREPARED = Kind("prepared corpus", 1)


def _utterances(corpus: Corpus, unique_ids: bool, notes: Notes) -> Iterator[list[Record]]:
    """A blank line in a Kaldi file is no utterance, and Kaldi refuses it."""
    for chunk in checked_chunks(corpus, unique_ids=unique_ids, whole_words=True):
        if corpus.format == "kaldi":
            blank = [Note(i, Event.BLANK, "") for i, record in enumerate(chunk) if not record.id]
            notes.add(digest(blank), corpus, chunk)
            chunk = [record for record in chunk if record.id]
        if chunk:
            yield chunk


@rare_collections()
def prepare(
    corpus: Corpus | PathLike,
    output: PathLike,
    *,
    lm_text: Iterable[Corpus | PathLike] = (),
    order: int = DEFAULT_ORDER,
    max_variants: int = Limits.max_variants,
    min_probability: float | None = None,
    min_count: float = Limits.min_count,
    jeem: Jeem = "j",
    memory: str | int | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    shard: str | None = None,
    progress: Progress = no_progress,
    **options: Unpack[ModelOptions],
) -> Summary:
    """Write transcripts, lexicons, language models and a back-mapper to the folder `output`.

    A Kaldi or LJSpeech folder as `corpus` also gives data directories, and a manifest or table is
    written back with more fields. `lm_text` adds to the language models and the lexicons, `jeem` is
    that letter's phone, `memory` limits the estimation of models, and `options` are as for
    `Models`. The folder appears whole or not at all, and a run that was cut short resumes. With
    `shard`, as ``I/N``, that part of the text is analysed for a later run to resume from, and
    nothing else is done.
    """
    check_settings(order)
    corpus, extra = Corpus.of(corpus), as_corpora(lm_text, optional=True)
    part = Shard.parse(shard, [corpus, *extra]) if shard else Shard(1, 1)
    space = Workspace(memory, journal_folder(output).parent)
    models = Models(**options)
    workers = models.workers(jobs, scheduler)
    limits = Limits(max_variants, least_probability("kaldi", min_probability), min_count)
    pronouncer = Pronouncer(models, MSA.with_jeem(jeem), corpus.tags)
    lexicographer = Lexicographer(Vowelizer(models), pronouncer, limits)
    tables = DataDirectory.of(corpus) if corpus.is_folder else None
    with_phones = bool(tables) or corpus.format in EXTENDED_FORMATS
    analysis = CorpusStages(
        corpus.tags, Splitter(models, _CACHED), lexicographer, with_phones, models
    )
    versions = {name: version(name) for name in ("numpy", "onnxruntime")} | {
        "decomposer": models.decomposer.checksum,
        "diacritizer": models.diacritizer.checksum,
        "dialects": models.dialect_model.checksum,
        "identifier": models.identifier.checksum,
    }
    settings = versions, corpus.tags, jeem, models.fingerprint
    journal, occurrences = Journal(journal_folder(output), workers, settings), Occurrences()

    def analysed(
        stage: Callable[[Any, list[Note]], Result], source: Corpus, notes: Notes
    ) -> Iterator[tuple[list[Record], Result]]:
        def argument(chunk: list[Record]) -> list[str] | TextChunk:
            lines = [record.text for record in chunk]
            known = occurrences.count(lines) if extra else []
            return lines if source is corpus else TextChunk(lines, known)

        def own_chunks() -> Iterator[list[Record]]:
            for number, chunk in enumerate(_utterances(source, source is corpus, notes)):
                if number % part.of == part.number - 1:
                    yield chunk
                else:
                    argument(chunk)

        kept = journal.under(source is corpus, source is corpus and analysis.with_phones)
        return map_chunks(stage, source, own_chunks(), notes, kept, progress, argument)

    if shard:
        summary = Summary()
        deque(analysed(analysis.transcripts, corpus, summary.notes), 0)
        for source in extra:
            deque(analysed(analysis.text, source, summary.notes), 0)
        return summary

    inputs = [corpus, *extra]
    with output_folder(output, _PREPARED, [source.path for source in inputs]) as draft, space:
        writer = FolderWriter(draft.path, lexicographer, space, corpus.spell, progress)
        summary = writer.summary
        summary.dialects.option = models.dialect
        summary.notes.warnings += tables.warnings if tables else []
        writer.add_corpus(corpus, analysed(analysis.transcripts, corpus, summary.notes), tables)
        for source in extra:
            writer.add_text(source, analysed(analysis.text, source, summary.notes))
        occurrences = Occurrences()  # to free the counts
        writer.write_lexicons(workers)
        writer.write_models(order, journal, workers.on_cluster)
        (draft.path / "report.html").write_bytes(render_report(summary))
        draft.details = {
            "versions": {"python": platform.python_version()} | versions,
            "settings": {"order": order, "scheme": "d2", "tags": corpus.tags, "jeem": jeem}
            | models.settings
            | asdict(limits),
            "inputs": [source.describe() for source in inputs],
            "counts": summary.as_json(),
        }
    summary.reused_parts = len(journal.reused)
    return summary
