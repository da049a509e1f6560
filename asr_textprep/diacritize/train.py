"""From text files to a network's model folder."""

from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import Literal, get_args

from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import as_corpora
from asr_textprep.corpus.folders import kind_of
from asr_textprep.corpus.records import Corpus
from asr_textprep.diacritize.accurate.train import model_folders
from asr_textprep.diacritize.bilstm.training.run import Run
from asr_textprep.diacritize.flat.folder import Correction
from asr_textprep.errors import TextprepError, check_choice, require_extra
from asr_textprep.models import check_device
from asr_textprep.models.handles import BUNDLED
from asr_textprep.models.kinds import DIACRITIZER, FLAT, Device

Design = Literal["two-level", "one-to-one", "one-to-many"]
_LAYERS, _MOST_LAYERS = 2, 6


def _base(fine_tune: PathLike | bool, design: Design, layers: int) -> Path | None:
    if not fine_tune:
        return None
    if (design, layers) != ("two-level", _LAYERS):
        raise TextprepError(
            "--fine-tune keeps its model's shape. Leave --network and --layers out."
        )
    folder = BUNDLED / DIACRITIZER.name if fine_tune is True else Path(fine_tune).absolute()
    if kind_of(folder) == FLAT.name:
        raise TextprepError(f"{fine_tune} is not a two-level network, so it cannot be fine-tuned.")
    return folder


def train_diacritizer(
    sources: Iterable[Corpus | PathLike],
    output: PathLike,
    *,
    fine_tune: PathLike | bool = False,
    weights: Sequence[float] | None = None,
    steps: int | None = None,
    step_tokens: int | None = None,
    rate: float | None = None,
    drop_phrases: bool = False,
    teacher: PathLike | list[PathLike] | None = None,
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
    if that is True. It keeps that model's phrase table, unless `drop_phrases` is set. `weights`
    are the sources' shares of the training, by default their sizes. `steps` is by default four
    passes over the text, in steps of `step_tokens`, and `rate` is the peak learning rate. With
    `morph_db`, a camel-tools database, the network also learns from bare text. `teacher` is the
    accurate model that vowelized the first source, or a list of them: their mean probabilities are
    learned in place of the marks that they find likely. `network` can be one of those of Abandah
    et al., which apply `corrections`, by default all. An interrupted run goes on from
    ``<output>.checkpoint.npz`` when it is started again.
    """
    corpora = as_corpora(sources)
    options = weights, steps, rate, seed, device, jobs, report, weight_noise, step_tokens
    run = Run(corpora, Path(output), *options, model_folders(teacher))
    check_choice("network", network, get_args(Design))
    if not 1 <= layers <= _MOST_LAYERS:
        raise TextprepError(f"layers is {layers}. Give 1 to {_MOST_LAYERS}.")
    base = _base(fine_tune, network, layers)
    require_extra("train", "torch", "onnx")
    check_device(device)
    if network == "two-level":
        if corrections is not None:
            raise TextprepError("--corrections is not for --network two-level. Leave it out.")
        from asr_textprep.diacritize.bilstm.train import train_two_level

        train_two_level(run, base, layers, morph_db, drop_phrases)
    else:
        if morph_db or teacher:
            option = "--morph-db" if morph_db else "--teacher"
            raise TextprepError(f"{option} is not for --network {network}. Leave it out.")
        from asr_textprep.diacritize.flat.train import train_flat

        train_flat(run, layers, network == "one-to-many", corrections)
    run.checkpoint().unlink()
