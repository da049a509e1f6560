"""The stages in order, with one pass of the network over the text."""

import platform
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from asr_textprep.backmap.tuples import BACKMAPPER, tuples_of, write_tuple_model
from asr_textprep.backmap.tuples import DEFAULT_ORDER as TUPLE_ORDER
from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.files import PathLike, encode_lines, output_file, sha256
from asr_textprep.corpus.filters import as_corpora, map_chunks
from asr_textprep.corpus.folders import MANIFEST, Kind, output_folder
from asr_textprep.corpus.notes import Event, Note
from asr_textprep.corpus.records import Corpus, Progress, Record, no_progress
from asr_textprep.decompose.decomposer import respellings
from asr_textprep.decompose.schemes import decomposed
from asr_textprep.diacritize.diacritizer import marks_as_typed
from asr_textprep.diacritize.reader import Reader
from asr_textprep.diacritize.transcripts import read_transcripts
from asr_textprep.lexicon.entries import INVENTORIES, entries
from asr_textprep.lexicon.kaldi import write_dict_directory
from asr_textprep.lexicon.usage import Use, as_morphemes, count_uses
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


class _Analysed(NamedTuple):
    texts: dict[str, list[str]]
    tuples: list[list[str]]
    uses: Counter[Use]


def _analyse(
    reader: Reader, transcripts: bool, lines: Sequence[str], notes: list[Note]
) -> _Analysed:
    utterances = read_transcripts(reader, lines, notes)
    for index, tokens in enumerate(utterances):
        notes += respellings([token.reading for token in tokens if token.reading], index)
    texts = {
        "normalized": [" ".join([token.text for token in tokens]) for tokens in utterances],
        "d2": [" ".join([decomposed(token, "d2") for token in tokens]) for tokens in utterances],
    }
    tuples = []
    if transcripts:
        texts["vowelized"] = [
            " ".join([str(marks_as_typed(t.reading)) if t.reading else t.text for t in tokens])
            for tokens in utterances
        ]
        tuples = [tuples_of(tokens, "d2") for tokens in utterances if tokens]
    return _Analysed(texts, tuples, count_uses(utterances, notes))


class _Run:
    """Writes the tree into a work folder."""

    def __init__(self, folder: Path, spell: Callable[[str], str], progress: Progress) -> None:
        self._folder, self._spell, self._progress = folder, spell, progress
        self._uses: Counter[Use] = Counter()
        self._tuples = NumberedText()
        self._texts = {name: NumberedText() for name in _LANGUAGE_MODELS}
        self.summary = Summary()

    def _utterances(self, corpus: Corpus, unique_ids: bool) -> Iterator[list[Record]]:
        """A blank line in a Kaldi file is no utterance, and Kaldi refuses it."""
        for chunk in checked_chunks(corpus, unique_ids=unique_ids):
            if corpus.format == "kaldi":
                blank = [
                    Note(i, Event.BLANK, "") for i, record in enumerate(chunk) if not record.id
                ]
                self.summary.notes.add(blank, corpus.name, [record.line for record in chunk])
                chunk = [record for record in chunk if record.id]
            if chunk:
                yield chunk

    def read(self, corpus: Corpus, reader: Reader, jobs: int, *, transcripts: bool) -> None:
        """Add a file to the lexicons and language models, and write its transcripts if asked."""
        names = [f"lm/{name}.txt" for name in _LANGUAGE_MODELS]
        names += [f"text.{name}" for name in _TRANSCRIPTS if transcripts]
        (self._folder / "lm").mkdir(exist_ok=True)
        lines = words = 0
        with ExitStack() as stack:
            files = {name: stack.enter_context((self._folder / name).open("ab")) for name in names}
            for chunk, analysed in map_chunks(
                partial(_analyse, reader, transcripts),
                corpus,
                self._utterances(corpus, unique_ids=transcripts),
                self.summary.notes,
                jobs,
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
                self._uses.update(analysed.uses)
                lines += len(chunk)
                words += analysed.uses.total()
        self.summary.inputs.append(InputSize(corpus.name, lines, words))

    def write_lexicons(self) -> None:
        for prefix, uses in (("", self._uses), ("d2-", as_morphemes(self._uses))):
            for units in INVENTORIES:
                name = f"dict/{prefix}{units}"
                self._progress(name, None)
                lexicon = entries(uses, units)
                write_dict_directory(self._folder / name, lexicon, units, self._spell)
                words = len({entry.word for entry in lexicon})
                self.summary.lexicons[name] = LexiconSize(words, len(lexicon))
        self._uses.clear()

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
            write_tuple_model(draft, self._tuples, "d2", TUPLE_ORDER)


def prepare(
    corpus: Corpus | PathLike,
    output: PathLike,
    *,
    lm_text: Iterable[Corpus | PathLike] = (),
    order: int = DEFAULT_ORDER,
    model: PathLike | None = None,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> Summary:
    """Write transcripts, lexicons, language models and a back-mapper to the folder `output`.

    `lm_text` adds to the language models and the lexicons. `model` is a diacritizer to use in
    place of the bundled one. The folder appears whole or not at all.
    """
    check_settings(order)
    corpus, extra, reader = Corpus.of(corpus), as_corpora(lm_text), Reader(model)
    with output_folder(output, _PREPARED, [source.path for source in (corpus, *extra)]) as draft:
        run = _Run(draft.path, corpus.spell, progress)
        run.read(corpus, reader, jobs, transcripts=True)
        for source in extra:
            run.read(source, reader, jobs, transcripts=False)
        run.write_lexicons()
        run.write_models(order)
        (draft.path / "report.html").write_bytes(render_report(run.summary))
        draft.details = {
            "versions": {
                "python": platform.python_version(),
                **{name: version(name) for name in ("numpy", "onnxruntime")},
                "diacritizer": sha256(reader.model.folder / MANIFEST),
            },
            "settings": {"order": order, "scheme": "d2", "model": model and str(model)},
            "inputs": [source.describe() for source in (corpus, *extra)],
            "counts": run.summary.as_json(),
        }
    return run.summary
