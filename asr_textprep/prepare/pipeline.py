"""The stages in order, with one pass of the network over the text."""

import platform
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from asr_textprep.backmap.tuples import BACKMAPPER, tuples_of, write_tuple_model
from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.files import PathLike, encode_lines, output_file, sha256
from asr_textprep.corpus.filters import as_corpora, map_chunks
from asr_textprep.corpus.folders import MANIFEST, Kind, output_folder
from asr_textprep.corpus.formats.record import Record
from asr_textprep.corpus.notes import Event, Note
from asr_textprep.corpus.records import Corpus, Progress, no_progress
from asr_textprep.decompose.decomposer import respellings
from asr_textprep.decompose.splitter import Splitter
from asr_textprep.decompose.transcripts import Transcriber, Utterance
from asr_textprep.diacritize.diacritizer import marks_as_typed
from asr_textprep.diacritize.reader import Reader
from asr_textprep.lexicon.collector import Collector, Counted, Settings, Variety
from asr_textprep.lexicon.entries import Limits
from asr_textprep.lexicon.exports import respelled, write_export
from asr_textprep.lexicon.variants import INVENTORIES
from asr_textprep.lm.text import DEFAULT_ORDER, sentences
from asr_textprep.ngram.arpa_writer import write_arpa
from asr_textprep.ngram.estimate import check_settings, estimate
from asr_textprep.ngram.text import NumberedText
from asr_textprep.prepare.report import render_report
from asr_textprep.prepare.summary import InputSize, LexiconSize, ModelSize, Summary

_PREPARED = Kind("prepared corpus", 1)
_TRANSCRIPTS = ("normalized", "vowelized", "d2")
# Each language model, and the text that it is made from.
_LANGUAGE_MODELS = {"word": "normalized", "d2": "d2"}


_LEXICONS = {
    "dict/phoneme": Variety("phoneme"),
    "dict/grapheme": Variety("grapheme"),
    "dict/d2-phoneme": Variety("phoneme", "d2"),
    "dict/d2-grapheme": Variety("grapheme", "d2"),
}


class _Analysed(NamedTuple):
    texts: dict[str, list[str]]
    tuples: list[list[str]]
    counted: Counted


def _vowelized(utterance: Utterance) -> str:
    pairs = zip(utterance.words, utterance.readings, strict=True)
    return " ".join([str(marks_as_typed(next(iter(r)))) if r else word for word, r in pairs])


def _analyse(
    settings: Settings, transcripts: bool, lines: Sequence[str], notes: list[Note]
) -> _Analysed:
    """Only transcripts go through the network. Other text adds words, which are read alone."""
    transcribe = Transcriber(settings.tags, Splitter(), settings.reader if transcripts else None)
    utterances = transcribe(lines, notes)
    for index, line in enumerate(utterances):
        notes += respellings(line.words, line.parses, index)
    texts = {
        "normalized": [" ".join(line.words) for line in utterances],
        "d2": [" ".join(line.morphemes("d2")) for line in utterances],
    }
    tuples = []
    if transcripts:
        texts["vowelized"] = list(map(_vowelized, utterances))
        tuples = [tuples_of(line, "d2") for line in utterances if line.words]
    return _Analysed(texts, tuples, settings.counted(utterances, notes))


class _Run:
    """Writes the tree into a work folder."""

    def __init__(
        self,
        folder: Path,
        settings: Settings,
        spell: Callable[[str], str],
        jobs: int,
        progress: Progress,
    ) -> None:
        self._folder, self._settings, self._spell = folder, settings, spell
        self._jobs, self._progress = jobs, progress
        self._words = Collector(settings, jobs)
        self._tuples = NumberedText()
        self._texts = {name: NumberedText() for name in _LANGUAGE_MODELS}
        self.summary = Summary()

    def _utterances(self, corpus: Corpus, unique_ids: bool) -> Iterator[list[Record]]:
        """A blank line in a Kaldi file is no utterance, and Kaldi refuses it."""
        for chunk in checked_chunks(corpus, unique_ids=unique_ids, whole_words=True):
            if corpus.format == "kaldi":
                blank = [
                    Note(i, Event.BLANK, "") for i, record in enumerate(chunk) if not record.id
                ]
                self.summary.notes.add(blank, corpus.name, [record.line for record in chunk])
                chunk = [record for record in chunk if record.id]
            if chunk:
                yield chunk

    def read(self, corpus: Corpus, *, transcripts: bool) -> None:
        """Add a file to the lexicons and language models, and write its transcripts if asked."""
        names = [f"lm/{name}.txt" for name in _LANGUAGE_MODELS]
        names += [f"text.{name}" for name in _TRANSCRIPTS if transcripts]
        (self._folder / "lm").mkdir(exist_ok=True)
        lines = words = 0
        with ExitStack() as stack:
            files = {name: stack.enter_context((self._folder / name).open("ab")) for name in names}
            for chunk, analysed in map_chunks(
                partial(_analyse, self._settings, transcripts),
                corpus,
                self._utterances(corpus, unique_ids=transcripts),
                self.summary.notes,
                self._jobs,
                self._progress,
            ):
                texts = {
                    name: list(map(self._spell, text)) for name, text in analysed.texts.items()
                }
                for name in _TRANSCRIPTS if transcripts else ():
                    rows = zip(chunk, texts[name], strict=True)
                    files[f"text.{name}"].write(
                        encode_lines(f"{r.id} {t}".strip() for r, t in rows)
                    )
                for name, source in _LANGUAGE_MODELS.items():
                    counted = sentences(texts[source], [])
                    files[f"lm/{name}.txt"].write(encode_lines(map(" ".join, counted)))
                    self._texts[name].extend(counted)
                self._tuples.extend(analysed.tuples)
                self._words.add(analysed.counted)
                lines += len(chunk)
                words += analysed.counted.words.total()
        self.summary.inputs.append(InputSize(corpus.name, lines, words))

    def write_lexicons(self, limits: Limits) -> None:
        self._progress("pronunciations", None)
        self._words.read_the_rest()
        for name, variety in _LEXICONS.items():
            self._progress(name, None)
            lexicon = respelled(self._words.entries(variety, limits), self._spell)
            write_export(self._folder / name, "kaldi", lexicon, INVENTORIES[variety.units], {}, {})
            words = len({entry.word for entry in lexicon})
            self.summary.lexicons[name] = LexiconSize(words, len(lexicon))
        del self._words

    def write_models(self, order: int) -> None:
        for unit, text in self._texts.items():
            name = f"lm/{unit}.arpa.gz"
            self._progress(name, None)
            model = estimate(text.words, text.tokens, order)
            with output_file(self._folder / name) as stream:
                write_arpa(model, stream)
            self.summary.language_models[name] = ModelSize(text.running_words, model.counts)
        self._progress(BACKMAPPER.name, None)
        with output_folder(self._folder / BACKMAPPER.name, BACKMAPPER) as draft:
            # Unpruned, since speech corpora repeat their prompts.
            write_tuple_model(draft, self._tuples, "d2")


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
    jobs: int = 1,
    progress: Progress = no_progress,
) -> Summary:
    """Write transcripts, lexicons, language models and a back-mapper to the folder `output`.

    `lm_text` adds to the language models and the lexicons. `model` is a diacritizer to use in
    place of the bundled one, and `words` a list of words whose marks are fixed. The folder appears
    whole or not at all.
    """
    check_settings(order)
    corpus, extra, reader = Corpus.of(corpus), as_corpora(lm_text), Reader(model, words=words)
    limits = Limits(max_variants, min_probability, min_count)
    settings = Settings(tuple(_LEXICONS.values()), reader, corpus.tags)
    with output_folder(output, _PREPARED, [source.path for source in (corpus, *extra)]) as draft:
        run = _Run(draft.path, settings, corpus.spell, jobs, progress)
        run.read(corpus, transcripts=True)
        for source in extra:
            run.read(source, transcripts=False)
        run.write_lexicons(limits)
        run.write_models(order)
        (draft.path / "report.html").write_bytes(render_report(run.summary))
        draft.details = {
            "versions": {
                "python": platform.python_version(),
                **{name: version(name) for name in ("numpy", "onnxruntime")},
                "decomposer": sha256(Splitter().model.folder / MANIFEST),
                "diacritizer": sha256(reader.model.folder / MANIFEST),
            },
            "settings": {
                "order": order,
                "scheme": "d2",
                "model": model and str(model),
                "words": reader.words and reader.words.file.describe(),
                "tags": corpus.tags,
            }
            | asdict(limits),
            "inputs": [source.describe() for source in (corpus, *extra)],
            "counts": run.summary.as_json(),
        }
    return run.summary
