"""From text files to a model folder."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Literal, get_args

from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.files import PathLike, sha256
from asr_textprep.corpus.filters import as_corpora
from asr_textprep.corpus.folders import MANIFEST, Draft, kind_of, model_folder, output_folder
from asr_textprep.corpus.records import Corpus
from asr_textprep.diacritize.bilstm.phrases import PhraseTable
from asr_textprep.diacritize.bilstm.runtime import DIACRITIZER, Device, check_device
from asr_textprep.diacritize.bilstm.train_phrases import write_with_phrases
from asr_textprep.diacritize.bilstm.training.phrase_cases import CaseFinder, Cases
from asr_textprep.diacritize.flat.folder import FLAT, Correction
from asr_textprep.errors import (
    TextprepError,
    check_at_least,
    check_choice,
    check_weights,
    require_extra,
)

if TYPE_CHECKING:
    from asr_textprep.diacritize.bilstm.training.network import Network
    from asr_textprep.diacritize.bilstm.training.text import TrainingText

Design = Literal["two-level", "one-to-one", "one-to-many"]
_LAYERS, _MOST_LAYERS = 2, 6
_BATCH_LINES = 500


def lines_of(corpus: Corpus) -> Iterator[str]:
    return (record.text for chunk in checked_chunks(corpus) for record in chunk)


def training_shares(
    text: "TrainingText", corpora: Sequence[Corpus], weights: Sequence[float] | None
) -> list[float]:
    if not text.has_marks:
        names = ", ".join(corpus.name for corpus in corpora)
        raise TextprepError(f"{names}: no word has vowel marks. Train on vowelized text.")
    weights = weights or text.sizes
    return [weight / sum(weights) for weight in weights]


def _check_design(design: Design, layers: int, weight_noise: float, is_tuned: bool) -> None:
    check_choice("network", design, get_args(Design))
    if not 1 <= layers <= _MOST_LAYERS:
        raise TextprepError(f"layers is {layers}. Give 1 to {_MOST_LAYERS}.")
    if not 0 <= weight_noise <= 1:
        raise TextprepError(f"weight-noise is {weight_noise}. Give 0 to 1, such as 0.075.")
    if is_tuned and (design, layers) != ("two-level", _LAYERS):
        raise TextprepError(
            "--fine-tune keeps its model's shape. Leave --network and --layers out."
        )


def _export_with_phrases(
    network: "Network", phrases: PhraseTable, lines: Iterator[str], draft: Draft
) -> None:
    """A tuned network keeps its base's table, corrected wherever that goes against `lines`."""
    from asr_textprep.diacritize.bilstm.training.export import export

    with TemporaryDirectory(dir=draft.path) as work:
        with output_folder(tuned := Path(work, "tuned"), DIACRITIZER) as first:
            export(network, first.path)
            phrases.write(first.path)
        finder, batches = CaseFinder(tuned), iter(lambda: list(islice(lines, _BATCH_LINES)), [])
        write_with_phrases(tuned, Cases.joined(finder(batch, [])[0] for batch in batches), draft)


def train_diacritizer(
    sources: Iterable[Corpus | PathLike],
    output: PathLike,
    *,
    fine_tune: PathLike | bool = False,
    weights: Sequence[float] | None = None,
    steps: int | None = None,
    morph_db: PathLike | None = None,
    network: Design = "two-level",
    layers: int = _LAYERS,
    weight_noise: float = 0,
    corrections: Collection[Correction] | None = None,
    seed: int = 0,
    device: Device = "cpu",
    jobs: int = 1,
    report: Callable[[str], None] = lambda message: None,
) -> None:
    """Train a BiLSTM on fully or partly vowelized text, and write a folder for ``model=``.

    Training starts from scratch, or from the model folder `fine_tune`, or from the bundled model
    if that is True. `weights` are the sources' shares of the training, by default their sizes.
    `steps` is by default four passes over the text. With `morph_db`, a camel-tools database, the
    network also learns from bare text. `network` can be one of those of Abandah et al., which
    apply `corrections`, by default all. An interrupted run goes on from
    ``<output>.checkpoint.npz`` when it is started again.
    """
    corpora, is_flat = as_corpora(sources), network != "two-level"
    check_weights(weights, len(corpora))
    check_at_least("steps", 1 if steps is None else steps, 1)
    check_at_least("jobs", jobs, 1)
    _check_design(network, layers, weight_noise, bool(fine_tune))
    if morph_db if is_flat else corrections is not None:
        option = "--morph-db" if is_flat else "--corrections"
        raise TextprepError(f"{option} is not for --network {network}. Leave it out.")
    if not isinstance(fine_tune, bool) and fine_tune and kind_of(fine_tune) == FLAT.name:
        raise TextprepError(f"{fine_tune} is not a two-level network, so it cannot be fine-tuned.")
    for correction in (corrections := get_args(Correction) if corrections is None else corrections):
        check_choice("correction", correction, get_args(Correction))
    require_extra("train", "torch", "onnx")
    check_device(device)
    import torch

    from asr_textprep.diacritize.analyser import Analyser
    from asr_textprep.diacritize.bilstm.training import loop
    from asr_textprep.diacritize.bilstm.training.export import export
    from asr_textprep.diacritize.bilstm.training.network import Network, Shape
    from asr_textprep.diacritize.bilstm.training.text import TrainingText, passages
    from asr_textprep.diacritize.bilstm.training.weights import read_weights
    from asr_textprep.diacritize.flat import networks
    from asr_textprep.diacritize.flat.export import export_flat

    torch.set_num_threads(jobs)
    torch.manual_seed(seed)
    base = (
        model_folder(DIACRITIZER, None if fine_tune is True else fine_tune) if fine_tune else None
    )
    model: Network | networks.Letters
    if is_flat:
        model = networks.Letters(networks.Shape(layers, transducer=network == "one-to-many"))
    else:
        model = read_weights(base) if base else Network(Shape(word_layers=layers))
    phrases = base and PhraseTable.read(base)
    folder = Path(output).resolve()
    checkpoint = folder.with_name(f"{folder.name}.checkpoint.npz")
    inputs = [corpus.path for corpus in corpora]
    with output_folder(output, FLAT if is_flat else DIACRITIZER, inputs) as draft:
        analyser = Analyser(Path(morph_db)) if morph_db else None
        lines = map(lines_of, corpora)
        text = (
            networks.Text(lines, seed)
            if is_flat
            else TrainingText(map(passages, lines), analyser, seed)
        )
        shares = training_shares(text, corpora, weights)
        steps = steps or loop.default_steps(text, is_tuned=bool(base))
        report(f"training for {steps:,} steps on {sum(text.sizes):,} tokens")
        loop.fit(
            model,
            text,
            shares,
            rate=loop.FINE_TUNING_RATE if base else loop.SCRATCH_RATE,
            steps=steps,
            seed=seed,
            checkpoint=checkpoint,
            report=report,
            weight_noise=weight_noise,
            device=device,
        )
        if not isinstance(model, Network):
            export_flat(model, text.words_by_frequency(), draft.path)
        elif phrases:
            _export_with_phrases(model, phrases, text.lines_read(shares, steps), draft)
        else:
            export(model, draft.path)
        draft.details = {
            "settings": {
                "shares": shares,
                "steps": steps,
                "seed": seed,
                "shape": asdict(model.shape),
                "weight_noise": weight_noise,
                "corrections": sorted(corrections) if is_flat else [],
                "fine_tune": base and sha256(base / MANIFEST),
            },
            "inputs": [corpus.describe() for corpus in corpora],
        }
    checkpoint.unlink()
