"""From text files to a model folder."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.files import PathLike, sha256
from asr_textprep.corpus.filters import as_corpora
from asr_textprep.corpus.folders import MANIFEST, model_folder, output_folder
from asr_textprep.corpus.records import Corpus
from asr_textprep.diacritize.bilstm.runtime import DIACRITIZER
from asr_textprep.errors import TextprepError, check_at_least, check_weights, require_extra

if TYPE_CHECKING:
    from asr_textprep.diacritize.bilstm.training.text import TrainingText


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


def train_diacritizer(
    sources: Iterable[Corpus | PathLike],
    output: PathLike,
    *,
    fine_tune: PathLike | bool = False,
    weights: Sequence[float] | None = None,
    steps: int | None = None,
    morph_db: PathLike | None = None,
    seed: int = 0,
    jobs: int = 1,
    report: Callable[[str], None] = lambda message: None,
) -> None:
    """Train the BiLSTM on fully or partly vowelized text, and write a folder for ``model=``.

    Training starts from scratch, or from the model folder `fine_tune`, or from the bundled model
    if that is True. `weights` are the sources' shares of the training, by default their sizes.
    `steps` is by default four passes over the text. With `morph_db`, a camel-tools database, the
    network also learns from bare text. An interrupted run goes on from
    ``<output>.checkpoint.npz`` when it is started again.
    """
    corpora = as_corpora(sources)
    check_weights(weights, len(corpora))
    check_at_least("steps", 1 if steps is None else steps, 1)
    check_at_least("jobs", jobs, 1)
    require_extra("train", "torch", "onnx")
    import torch

    from asr_textprep.diacritize.analyser import Analyser
    from asr_textprep.diacritize.bilstm.training.export import export
    from asr_textprep.diacritize.bilstm.training.loop import (
        FINE_TUNING_RATE,
        SCRATCH_RATE,
        default_steps,
        fit,
    )
    from asr_textprep.diacritize.bilstm.training.network import Network, Shape
    from asr_textprep.diacritize.bilstm.training.text import TrainingText, passages
    from asr_textprep.diacritize.bilstm.training.weights import read_weights

    torch.set_num_threads(jobs)
    torch.manual_seed(seed)
    base = (
        model_folder(DIACRITIZER, None if fine_tune is True else fine_tune) if fine_tune else None
    )
    network = read_weights(base) if base else Network(Shape())
    folder = Path(output).resolve()
    checkpoint = folder.with_name(f"{folder.name}.checkpoint.npz")
    with output_folder(output, DIACRITIZER, [corpus.path for corpus in corpora]) as draft:
        analyser = Analyser(Path(morph_db)) if morph_db else None
        text = TrainingText((passages(lines_of(corpus)) for corpus in corpora), analyser, seed)
        shares = training_shares(text, corpora, weights)
        steps = steps or default_steps(text)
        report(f"training for {steps:,} steps on {sum(text.sizes):,} tokens")
        rate = FINE_TUNING_RATE if base else SCRATCH_RATE
        fit(
            network,
            text,
            shares,
            rate=rate,
            steps=steps,
            seed=seed,
            checkpoint=checkpoint,
            report=report,
        )
        export(network, draft.path)
        draft.details = {
            "settings": {
                "shares": shares,
                "steps": steps,
                "seed": seed,
                "shape": asdict(network.shape),
                "fine_tune": base and sha256(base / MANIFEST),
            },
            "inputs": [corpus.describe() for corpus in corpora],
        }
    checkpoint.unlink()
