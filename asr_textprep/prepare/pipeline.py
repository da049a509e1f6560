"""The stages in order. Every costly result goes through a journal, so that a run can resume."""

import platform
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from itertools import islice

from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.data_directory import DataDirectory
from asr_textprep.corpus.files import PathLike, sha256
from asr_textprep.corpus.filters import as_corpora, map_chunks
from asr_textprep.corpus.folders import MANIFEST, Kind, journal_folder, output_folder
from asr_textprep.corpus.formats.record import Record
from asr_textprep.corpus.journal import Journal
from asr_textprep.corpus.notes import Event, Note, Notes, digest
from asr_textprep.corpus.parallel import Workers
from asr_textprep.corpus.records import Corpus, Progress, no_progress
from asr_textprep.corpus.shards import Shard
from asr_textprep.decompose.splitter import Splitter
from asr_textprep.diacritize.reader import Reader
from asr_textprep.lexicon.collector import Plan
from asr_textprep.lexicon.entries import Limits
from asr_textprep.lm.text import DEFAULT_ORDER
from asr_textprep.models import Models
from asr_textprep.models.kinds import Device
from asr_textprep.ngram.estimate import check_settings
from asr_textprep.prepare.analysis import analyse
from asr_textprep.prepare.report import render_report
from asr_textprep.prepare.summary import Summary
from asr_textprep.prepare.tree import LEXICONS, ONLY_PLOTTED, Results, Tree
from asr_textprep.pronounce import Phonemizer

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


def prepare(
    corpus: Corpus | PathLike,
    output: PathLike,
    *,
    lm_text: Iterable[Corpus | PathLike] = (),
    order: int = DEFAULT_ORDER,
    max_variants: int = Limits.max_variants,
    min_probability: float = Limits.min_probability,
    min_count: float = Limits.min_count,
    model: PathLike | None = None,
    words: Corpus | PathLike | None = None,
    device: Device = "cpu",
    encoder: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    shard: str | None = None,
    progress: Progress = no_progress,
) -> Summary:
    """Write transcripts, lexicons, language models and a back-mapper to the folder `output`.

    A Kaldi or LJSpeech folder as `corpus` also gives data directories. `lm_text` adds to the
    language models and the lexicons. `model` is a diacritizer to use in place of the bundled one,
    and `words` a list of words whose marks are fixed. The folder appears whole or not at all, and
    a run that was cut short resumes. With `shard`, as ``I/N``, that part of the text is analysed
    for a later run to resume from, and nothing else is done.
    """
    check_settings(order)
    corpus, extra = Corpus.of(corpus), as_corpora(lm_text, optional=True)
    part = Shard.parse(shard, [corpus, *extra]) if shard else Shard(1, 1)
    reader, workers = (
        Reader(Models(model, words=words, device=device, encoder=encoder)),
        Workers(jobs, scheduler),
    )
    limits = Limits(max_variants, min_probability, min_count)
    plan = Plan(tuple(LEXICONS.values()), reader, corpus.tags, limits, ONLY_PLOTTED)
    tables = DataDirectory.of(corpus) if corpus.is_folder else None
    phonemizer = Phonemizer(model=model, words=words, tags=corpus.tags) if tables else None
    versions = {name: version(name) for name in ("numpy", "onnxruntime")} | {
        "decomposer": sha256(Splitter().model.folder / MANIFEST),
        "diacritizer": sha256(reader.model.folder / MANIFEST),
    }
    listed = Models(words=words).settings["words"]
    settings = versions, corpus.tags, listed and listed["sha256"], device
    journal = Journal(journal_folder(output), workers, settings)

    def analysed(source: Corpus, notes: Notes) -> Results:
        is_corpus = source is corpus
        chunks = islice(_utterances(source, is_corpus, notes), part.number - 1, None, part.of)
        stage = partial(analyse, plan, is_corpus, phonemizer)
        kept = journal.under(is_corpus, is_corpus and corpus.is_folder)
        return map_chunks(stage, source, chunks, notes, kept, progress)

    if shard:
        summary = Summary()
        for source in (corpus, *extra):
            for _ in analysed(source, summary.notes):
                pass
        return summary

    with output_folder(output, _PREPARED, [source.path for source in (corpus, *extra)]) as draft:
        tree = Tree(draft.path, plan, corpus.spell, progress)
        summary = tree.summary
        summary.notes.warnings += tables.warnings if tables else []
        tree.add_corpus(corpus, analysed(corpus, summary.notes), tables)
        for source in extra:
            tree.add_text(source, analysed(source, summary.notes))
        tree.write_lexicons(journal.under(asdict(limits)))
        tree.write_models(order, journal, workers.on_cluster)
        (draft.path / "report.html").write_bytes(render_report(summary))
        draft.details = {
            "versions": {"python": platform.python_version()} | versions,
            "settings": {
                "order": order,
                "scheme": "d2",
                "model": model and str(model),
                "words": listed,
                "tags": corpus.tags,
            }
            | asdict(limits),
            "inputs": [source.describe() for source in (corpus, *extra)],
            "counts": summary.as_json(),
        }
    summary.reused_parts = len(journal.reused)
    return summary
