"""Trains the heads of an accurate model, and writes its folder."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import torch

from asr_textprep.corpus.files import PathLike, sha256
from asr_textprep.corpus.folders import MANIFEST, kind_of, output_folder
from asr_textprep.diacritize.accurate.network import Head, HeadShape
from asr_textprep.diacritize.accurate.scorer import head_name, read_heads
from asr_textprep.diacritize.accurate.stored import StoredEncoder
from asr_textprep.diacritize.accurate.text import HeadText
from asr_textprep.diacritize.analyser import Analyser
from asr_textprep.diacritize.bilstm.training.run import Run, lines_of
from asr_textprep.diacritize.bilstm.training.text import passages
from asr_textprep.diacritize.bilstm.weights import read_weights, write_weights
from asr_textprep.errors import TextprepError
from asr_textprep.models.handles import BUNDLED
from asr_textprep.models.kinds import ACCURATE, DIACRITIZER

_SAMPLE = 20_000
_TEMPERATURE = 1.6


def drawn(candidates: Iterable[list[str]], tokens: int, seed: int) -> Iterator[list[str]]:
    """Passages in random order, until they have so many `tokens`."""
    pool = list(candidates)
    for passage in random.Random(seed).sample(pool, len(pool)):
        if tokens > 0:
            tokens -= len(passage)
            yield passage


def _heads(base: Path, width: int) -> list[Head]:
    """The heads of an accurate model, or a new one around a BiLSTM."""
    if kind_of(base) != ACCURATE.name:
        network = read_weights(base)
        head = Head(HeadShape(**asdict(network.shape), states=width))
        head.load_state_dict(network.state_dict(), strict=False)
        return [head]
    if (heads := read_heads(base))[0].shape.states != width:
        raise TextprepError(f"{base} was trained on another encoder. Leave --encoder out.")
    return heads


def fit_heads(
    run: Run, bases: Sequence[Path], encoder: str, source_tokens: int, morph_db: PathLike | None
) -> None:
    run.start_torch()
    with output_folder(run.output, ACCURATE, run.inputs) as draft:
        analyser = Analyser(Path(morph_db)) if morph_db else None
        stored = StoredEncoder(encoder, run.device, run.report)
        heads = [head for base in bases for head in _heads(base, stored.width)]
        sources = (drawn(passages(lines_of(c)), source_tokens, run.seed) for c in run.corpora)
        bilstm = BUNDLED / DIACRITIZER.name if kind_of(bases[0]) == ACCURATE.name else bases[0]
        text = HeadText(sources, analyser, run.seed, stored, bilstm, bool(run.teachers))
        run.shares(text)  # so that text without marks is refused before it is encoded
        text.encode()
        sample = torch.from_numpy(text.states[:: max(1, len(text.states) // _SAMPLE)]).float()
        for number, head in enumerate(heads):
            if not head.mean.any():
                head.mean, head.deviation = sample.mean(0), sample.std(0, correction=0) + 1e-2
            settings = run.fit(head, text, is_tuned=True, part=f".{head_name(number)}")
            (folder := draft.path / head_name(number)).mkdir()
            write_weights(head, folder, compact=True)
        del settings["shape"]
        draft.details = run.details(
            settings
            | {
                "encoder": encoder,
                "heads": [asdict(head.shape) for head in heads],
                "source_tokens": source_tokens,
                "temperature": _TEMPERATURE,
                "fine_tune": [sha256(base / MANIFEST) for base in bases],
            }
        )
    for number in range(len(heads)):
        run.checkpoint(f".{head_name(number)}").unlink()
