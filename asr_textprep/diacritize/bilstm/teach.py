"""From a little vowelized text and much bare text to vowelized text for `train_diacritizer`."""

import hashlib
import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from asr_textprep.corpus.files import PathLike, encode_lines, is_among, output_file, sha256
from asr_textprep.corpus.filters import as_corpora
from asr_textprep.corpus.folders import MANIFEST, model_folder
from asr_textprep.corpus.records import Corpus
from asr_textprep.diacritize.analyser import Analyser
from asr_textprep.diacritize.bilstm.runtime import DIACRITIZER
from asr_textprep.diacritize.bilstm.train import lines_of, training_shares
from asr_textprep.diacritize.tokens import TOKEN
from asr_textprep.errors import TextprepError, check_at_least, check_weights, require_extra
from asr_textprep.script.words import WORD

ENCODER = "FacebookAI/xlm-roberta-base"
_SHARD = 1000
_RATE = 0.003
_SENTENCE_END = re.compile(r"(?<=[.!؟])\s+")
_LENGTHS = range(9, 45)
_Passages = list[list[str]]


def _prose(corpus: Corpus, seed: int) -> _Passages:
    """Whole sentences that are mostly words, in random order. Of those that start alike, one."""
    sentences: dict[tuple[str, ...], list[str]] = {}
    for sentence in chain.from_iterable(map(_SENTENCE_END.split, lines_of(corpus))):
        tokens = TOKEN.findall(sentence)
        if len(tokens) in _LENGTHS and sum(bool(WORD.match(t)) for t in tokens) >= 0.8 * len(
            tokens
        ):
            sentences.setdefault(tuple(tokens[1:5]), tokens)
    return random.Random(seed).sample([*sentences.values()], len(sentences))


def _first_tokens(passages: _Passages, tokens: int) -> _Passages:
    return passages[: 1 + int(np.cumsum(list(map(len, passages))).searchsorted(tokens))]


def _digest(*lines: str) -> str:
    return hashlib.sha256(encode_lines(lines)).hexdigest()


class _States:
    """The encoder's states, kept in a folder in shards that are named by their text."""

    def __init__(self, encoder: str, folder: Path, report: Callable[[str], None]) -> None:
        from asr_textprep.diacritize.bilstm.training.encoder import Encoder

        self._name, self._encode = encoder, Encoder(encoder)
        self._folder, self._report = folder, report

    def __call__(self, passages: _Passages) -> Iterator[NDArray[np.float16]]:
        for start in range(0, len(passages), _SHARD):
            shard = passages[start : start + _SHARD]
            digest = _digest(self._name, *map(" ".join, shard))
            if not (path := self._folder / f"{digest}.npy").exists():
                with output_file(path) as stream:
                    np.save(stream, self._encode(shard))
                self._report(f"encoded {start + len(shard):,} of {len(passages):,} passages")
            yield np.load(path)


def train_teacher(
    sources: Iterable[Corpus | PathLike],
    output: PathLike,
    *,
    label: Corpus | PathLike,
    tokens: int = 1_000_000,
    source_tokens: int = 200_000,
    fine_tune: PathLike | list[PathLike] | None = None,
    weights: Sequence[float] | None = None,
    steps: int = 250,
    morph_db: PathLike | None = None,
    encoder: str = ENCODER,
    seed: int = 0,
    jobs: int = 1,
    report: Callable[[str], None] = lambda message: None,
) -> None:
    """Train a teacher on vowelized `sources`, and write `tokens` of `label` as it vowelizes them.

    The teacher is the bundled model with the states of `encoder`, a Hugging Face model or folder,
    as a further input. `fine_tune` is another model, or a list of them, whose scores are
    averaged. It reads up to `source_tokens` of each source. States and checkpoints are kept in
    ``<output>.work``, so a run resumes, and a better teacher relabels cheaply.
    """
    corpora, bare = as_corpora(sources), Corpus.of(label)
    check_weights(weights, len(corpora))
    for name, value in (
        ("tokens", tokens),
        ("source-tokens", source_tokens),
        ("steps", steps),
        ("jobs", jobs),
    ):
        check_at_least(name, value, 1)
    if is_among(output, [corpus.path for corpus in (*corpora, bare)]):
        raise TextprepError(f"{output} is an input. Give another name for the vowelized text.")
    require_extra("teacher", "torch", "transformers")
    import torch

    from asr_textprep.diacritize.bilstm.training import teacher
    from asr_textprep.diacritize.bilstm.training.loop import fit
    from asr_textprep.diacritize.bilstm.training.text import TrainingText, passages
    from asr_textprep.diacritize.bilstm.training.weights import read_weights

    torch.set_num_threads(jobs)
    torch.manual_seed(seed)
    named = fine_tune if isinstance(fine_tune, list) else [fine_tune]
    bases = [model_folder(DIACRITIZER, base) for base in named or [None]]
    students = list(map(read_weights, bases))
    analyser = Analyser(Path(morph_db)) if morph_db else None
    if not (sentences := _first_tokens(_prose(bare, seed), tokens)):
        raise TextprepError(f"{bare.name} has no sentence of 9 to 44 tokens. Give running text.")
    known = [list(passages(lines_of(corpus))) for corpus in corpora]
    known = [
        _first_tokens(random.Random(seed).sample(own, len(own)), source_tokens) for own in known
    ]
    text = TrainingText(known, analyser, seed)
    shares = training_shares(text, corpora, weights)
    work = Path(f"{output}.work")
    states = _States(encoder, work, report)
    seen = np.concatenate([*chain.from_iterable(map(states, known))])
    networks = [teacher.Teacher(student, seen) for student in students]
    for base, network in zip(bases, networks, strict=True):
        checkpoint = work / f"teacher-{_digest(encoder, sha256(base / MANIFEST))}.npz"
        fit(
            network,
            text,
            shares,
            rate=_RATE,
            steps=steps,
            seed=seed,
            checkpoint=checkpoint,
            report=report,
        )
    del seen  # so that it is freed before the labelling
    unseen = np.concatenate([*states(sentences)])
    for network in networks:
        network.states = unseen
    with output_file(output) as stream:
        stream.write(encode_lines(teacher.vowelized(networks, sentences, analyser)))
