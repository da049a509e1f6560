"""From vowelized text to an accurate model, which can also label text for `train_diacritizer`."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from asr_textprep.corpus.files import PathLike, encode_lines, is_among, output_file
from asr_textprep.corpus.filters import as_corpora
from asr_textprep.corpus.folders import kind_of, open_model
from asr_textprep.corpus.records import Corpus
from asr_textprep.diacritize.accurate import STATES_VARIABLE
from asr_textprep.diacritize.bilstm.training.run import Run, lines_of
from asr_textprep.diacritize.diacritizer import Diacritizer
from asr_textprep.diacritize.tokens import TOKEN
from asr_textprep.errors import TextprepError, check_at_least, require_extra
from asr_textprep.models import check_device
from asr_textprep.models.handles import BUNDLED
from asr_textprep.models.kinds import ACCURATE, DIACRITIZER, MODEL_NAMES, Device
from asr_textprep.script.words import WORD

ENCODER = "FacebookAI/xlm-roberta-base"
_RATE = 0.003
_SENTENCE_END = re.compile(r"(?<=[.!؟])\s+")
_LENGTHS = range(9, 45)


def _prose(corpus: Corpus) -> list[list[str]]:
    """The tokens of whole sentences that are mostly words. Of those that start alike, one."""
    sentences: dict[tuple[str, ...], list[str]] = {}
    for sentence in chain.from_iterable(map(_SENTENCE_END.split, lines_of(corpus))):
        tokens = TOKEN.findall(sentence)
        if len(tokens) in _LENGTHS and len(WORD.findall(sentence)) >= 0.8 * len(tokens):
            sentences.setdefault(tuple(tokens[1:5]), tokens)
    if not sentences:
        raise TextprepError(f"{corpus.name} has no sentence of 9 to 44 tokens. Give running text.")
    return [*sentences.values()]


@contextmanager
def _states_in(work: Path) -> Iterator[None]:
    """Within it, encoders keep their states in `work`, unless the user has named a file."""
    if os.environ.get(STATES_VARIABLE):
        yield
        return
    work.mkdir(parents=True, exist_ok=True)
    os.environ[STATES_VARIABLE] = str(work.absolute() / "states.sqlite")
    try:
        yield
    finally:
        del os.environ[STATES_VARIABLE]


def model_folders(models: PathLike | list[PathLike] | None) -> list[Path]:
    named = models if isinstance(models, list) else [models] if models else []
    return [BUNDLED / str(n) if n in MODEL_NAMES else Path(n).absolute() for n in named]


def _encoder_of(base: Path) -> str:
    if kind_of(base) != ACCURATE.name:
        return ENCODER
    return str(open_model(base, ACCURATE, ())["settings"]["encoder"])


def train_teacher(
    sources: Iterable[Corpus | PathLike],
    output: PathLike,
    *,
    label: Corpus | PathLike | None = None,
    tokens: int = 1_000_000,
    source_tokens: int = 200_000,
    fine_tune: PathLike | list[PathLike] | None = None,
    teacher: PathLike | list[PathLike] | None = None,
    weights: Sequence[float] | None = None,
    steps: int = 250,
    rate: float = _RATE,
    morph_db: PathLike | None = None,
    encoder: str | None = None,
    seed: int = 0,
    device: Device = "cpu",
    jobs: int = 1,
    report: Callable[[str], None] = lambda message: None,
) -> None:
    """Train an accurate model on vowelized `sources`, and write a folder for ``model=``.

    It is the bundled BiLSTM with the states of `encoder`, a Hugging Face model or folder, as a
    further input. `fine_tune` is another model to start from, such as ``"accurate"``, or a list
    of them, whose scores are averaged. `teacher` is as in `train_diacritizer`. It reads up to
    `source_tokens` of each source. With `label`, `output` is instead `tokens` of that text as the
    model vowelizes them. The encoder's states are kept in ``<output>.work``, so a run resumes, and
    the next one is quick.
    """
    corpora, bare = as_corpora(sources), label and Corpus.of(label)
    work = Path(f"{Path(output)}.work")
    folder = work / "teacher" if bare else Path(output)
    options = weights, steps, rate, seed, device, jobs, report
    run = Run(corpora, folder, *options, teachers=model_folders(teacher))
    check_at_least("tokens", tokens, 1)
    check_at_least("source-tokens", source_tokens, 1)
    if bare and is_among(output, [*run.inputs, bare.path]):
        raise TextprepError(f"{output} is an input. Give another name for the vowelized text.")
    require_extra("teacher", "torch", "transformers")
    check_device(device)
    from asr_textprep.diacritize.accurate.fitting import drawn, fit_heads

    bases = model_folders(fine_tune) or [BUNDLED / DIACRITIZER.name]
    sentences = map(" ".join, drawn(_prose(bare), tokens, seed)) if bare else ()
    with _states_in(work):
        fit_heads(run, bases, encoder or _encoder_of(bases[0]), source_tokens, morph_db)
        if bare:
            diacritize = Diacritizer(folder, restore_spelling=True, device=device, dialect="msa")
            with output_file(output) as stream:
                stream.write(encode_lines(diacritize.lines(sentences)))
