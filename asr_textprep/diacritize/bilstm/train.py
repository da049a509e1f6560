"""Trains the two-level BiLSTM."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from asr_textprep.corpus.files import PathLike, sha256
from asr_textprep.corpus.folders import MANIFEST, Draft, open_model, output_folder
from asr_textprep.diacritize.analyser import Analyser
from asr_textprep.diacritize.bilstm.network import Network, Shape
from asr_textprep.diacritize.bilstm.phrases import PhraseTable
from asr_textprep.diacritize.bilstm.train_phrases import write_with_phrases
from asr_textprep.diacritize.bilstm.training.export import export
from asr_textprep.diacritize.bilstm.training.phrase_cases import CaseFinder, Cases
from asr_textprep.diacritize.bilstm.training.run import Run, lines_of
from asr_textprep.diacritize.bilstm.training.text import TrainingText, passages
from asr_textprep.diacritize.bilstm.weights import read_weights
from asr_textprep.models.kinds import DIACRITIZER

_BATCH_LINES = 500


def _export_with_phrases(
    network: Network, phrases: PhraseTable, lines: Iterator[str], draft: Draft
) -> None:
    """A tuned network keeps its base's table, corrected wherever that goes against `lines`."""
    with TemporaryDirectory(dir=draft.path) as work:
        with output_folder(tuned := Path(work, "tuned"), DIACRITIZER) as first:
            export(network, first.path)
            phrases.write(first.path)
        finder, batches = CaseFinder(tuned), iter(lambda: list(islice(lines, _BATCH_LINES)), [])
        write_with_phrases(tuned, Cases.joined(finder(batch, [])[0] for batch in batches), draft)


def train_two_level(
    run: Run, base: Path | None, layers: int, morph_db: PathLike | None, drop_phrases: bool
) -> None:
    run.start_torch()
    network = read_weights(base) if base else Network(Shape(word_layers=layers))
    phrases = PhraseTable.read(base) if base and not drop_phrases else None
    inherited = open_model(base, DIACRITIZER, ())["settings"] if base else {}
    with output_folder(run.output, DIACRITIZER, run.inputs) as draft:
        analyser = Analyser(Path(morph_db)) if morph_db else None
        sources = (passages(lines_of(corpus)) for corpus in run.corpora)
        text = TrainingText(sources, analyser, run.seed, base)
        settings = run.fit(network, text, is_tuned=bool(base))
        if phrases:
            lines = text.lines_read(settings["shares"], settings["steps"])
            _export_with_phrases(network, phrases, lines, draft)
        else:
            export(network, draft.path)
        if "temperature" in inherited:
            settings["temperature"] = inherited["temperature"]
        draft.details = run.details(settings | {"fine_tune": base and sha256(base / MANIFEST)})
