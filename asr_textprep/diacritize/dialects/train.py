"""From transcribed words and vowelized text to a dialect model's folder."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from asr_textprep.corpus.files import PathLike, sha256
from asr_textprep.corpus.filters import as_corpora
from asr_textprep.corpus.folders import MANIFEST, output_folder
from asr_textprep.corpus.records import Corpus
from asr_textprep.diacritize.bilstm.training.run import Run
from asr_textprep.diacritize.dialects.context import TABLE_SIZE
from asr_textprep.diacritize.dialects.engine import DialectModel
from asr_textprep.diacritize.dialects.examples import read_examples
from asr_textprep.diacritize.dialects.features import CONTEXT, NAMES
from asr_textprep.diacritize.dialects.rehearsal import read_words, rehearsed, write_words
from asr_textprep.diacritize.dialects.search import Search
from asr_textprep.errors import TextprepError, check_choice, require_extra
from asr_textprep.models.handles import BUNDLED
from asr_textprep.models.kinds import DIALECT_MODEL

# At this, the probabilities of best readings match how often they are right on the dev sets.
_TEMPERATURE = 1.3
_FEWEST_STEPS, _PASSES = 150, 20
# Weights of context are stored in steps of this size, which compress well.
_STEP = 1 / 32


def train_dialect(
    sources: Iterable[Corpus | PathLike],
    output: PathLike,
    *,
    dialect: str | Sequence[str],
    fine_tune: PathLike | bool = False,
    rehearse: float = 0.6,
    weights: Sequence[float] | None = None,
    steps: int | None = None,
    rate: float | None = None,
    seed: int = 0,
    jobs: int = 1,
    report: Callable[[str], None] = lambda message: None,
) -> None:
    """Train the model that reads the dialects, and write its folder.

    A source has lines of words, a tab and their IPA, or is vowelized text. `dialect` names that of
    all the sources, or of each. Training starts from scratch, or from the folder `fine_tune`, or
    from the bundled model if that is True. The share `rehearse` of it then goes to that model's own
    readings of common words. `weights` are the sources' shares of the rest, by default their
    numbers of distinct words. An interrupted run goes on from ``<output>.checkpoint.npz`` when it
    is started again.
    """
    corpora = as_corpora(sources)
    run = Run(corpora, Path(output), weights, steps, rate, seed, "cpu", jobs, report)
    names = [dialect] if isinstance(dialect, str) else list(dialect)
    names *= len(corpora) if len(names) == 1 else 1
    if len(names) != len(corpora):
        raise TextprepError(f"give one dialect, or one for each of the {len(corpora)} files.")
    if not 0 <= rehearse < 1:
        raise TextprepError(f"rehearse is {rehearse}. Give a share from 0 to below 1.")
    for name in names:
        check_choice("dialect", name, NAMES)
    given = BUNDLED / DIALECT_MODEL.name if fine_tune is True else fine_tune
    folder = Path(given) if given else None
    require_extra("train", "torch", "onnx")
    from asr_textprep.diacritize.dialects.fitting import TrainingWords, fit_context
    from asr_textprep.diacritize.dialects.network import Network, Shape, export, read_network

    run.start_torch()
    base = DialectModel(folder) if folder else None
    network = read_network(folder) if folder else Network(Shape())
    with output_folder(run.output, DIALECT_MODEL, run.inputs) as draft:
        examples = [
            read_examples(corpus, name, base.search if base else None, report)
            for corpus, name in zip(corpora, names, strict=True)
        ]
        known = read_words(folder) if folder and rehearse else {}
        rehearsals = rehearsed(known, examples, base.search) if base else []
        words: Any = TrainingWords(examples, rehearsals, rehearse, seed)
        enough = max(_FEWEST_STEPS, _PASSES * sum(words.sizes) // words.step_tokens)
        settings = replace(run, steps=steps or enough).fit(network, words, is_tuned=bool(base))
        write_words(draft.path, examples, known)
        export(network, draft.path)
        start = base.table if base else np.zeros(TABLE_SIZE, np.float32)
        table = fit_context(examples, Search(draft.path), start, _TEMPERATURE)
        rounded = (np.round(table / _STEP) * _STEP).astype(np.float16)
        np.savez_compressed(draft.path / CONTEXT, weights=rounded + 0)
        settings |= {
            "dialects": names,
            "rehearse": rehearse if base else 0,
            "temperature": _TEMPERATURE,
        }
        draft.details = run.details(
            settings | {"fine_tune": sha256(folder / MANIFEST) if folder else None}
        )
    run.checkpoint().unlink()
