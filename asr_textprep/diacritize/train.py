"""From text files to a model folder."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import as_corpora
from asr_textprep.corpus.folders import output_folder
from asr_textprep.corpus.records import Corpus
from asr_textprep.diacritize.runtime import DIACRITIZER
from asr_textprep.errors import TextprepError, check_at_least, check_weights, require_extra


def _lines(corpus: Corpus) -> Iterator[str]:
    return (record.text for chunk in checked_chunks(corpus) for record in chunk)


def train_diacritizer(
    sources: Iterable[Corpus | PathLike],
    output: PathLike,
    *,
    weights: Sequence[float] | None = None,
    steps: int | None = None,
    morph_db: PathLike | None = None,
    seed: int = 0,
    jobs: int = 1,
    report: Callable[[str], None] = lambda message: None,
) -> None:
    """Train the BiLSTM on fully or partly vowelized text, and write a folder for ``model=``.

    `weights` are the sources' shares of the training, by default their sizes. `steps` is by
    default four passes over the text. With `morph_db`, a camel-tools database, the network also
    learns from bare text, and learns to split proclitics. An interrupted run goes on from
    ``<output>.checkpoint.npz`` when it is started again.
    """
    corpora = as_corpora(sources)
    check_weights(weights, len(corpora))
    check_at_least("steps", 1 if steps is None else steps, 1)
    check_at_least("jobs", jobs, 1)
    require_extra("train", "torch", "onnx")
    import torch

    from asr_textprep.diacritize.training.analyser import Analyser
    from asr_textprep.diacritize.training.batches import TrainingText
    from asr_textprep.diacritize.training.export import export
    from asr_textprep.diacritize.training.loop import default_steps, fit
    from asr_textprep.diacritize.training.network import Shape

    torch.set_num_threads(jobs)
    folder = Path(output).resolve()
    checkpoint = folder.with_name(f"{folder.name}.checkpoint.npz")
    with output_folder(output, DIACRITIZER, [corpus.path for corpus in corpora]) as draft:
        analyser = Analyser(Path(morph_db)) if morph_db else None
        text = TrainingText(map(_lines, corpora), analyser, seed)
        if not text.has_marks:
            names = ", ".join(corpus.name for corpus in corpora)
            raise TextprepError(f"{names}: no word has vowel marks. Train on vowelized text.")
        weights = weights or text.sizes
        shares = [weight / sum(weights) for weight in weights]
        steps = steps or default_steps(text)
        report(f"training for {steps:,} steps on {sum(text.sizes):,} tokens")
        shape = Shape()
        network = fit(
            text, shares, shape=shape, steps=steps, seed=seed, checkpoint=checkpoint, report=report
        )
        export(network, draft.path)
        draft.details = {
            "splits": analyser is not None,
            "settings": {"shares": shares, "steps": steps, "seed": seed, "shape": asdict(shape)},
            "inputs": [corpus.describe() for corpus in corpora],
        }
    checkpoint.unlink()
