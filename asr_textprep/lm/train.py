"""From texts and models to one model file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asr_textprep.corpus.files import PathLike, is_among, output_file
from asr_textprep.corpus.filters import as_corpora
from asr_textprep.corpus.notes import Notes
from asr_textprep.corpus.parallel import Workers
from asr_textprep.corpus.records import Corpus, Progress, no_progress
from asr_textprep.errors import TextprepError, check_at_least, check_weights
from asr_textprep.lm.files import is_model, load_lm, write_lm
from asr_textprep.lm.perplexity import Perplexity, perplexity
from asr_textprep.lm.text import DEFAULT_ORDER, read_sentences
from asr_textprep.ngram import NgramModel, NumberedText, estimate
from asr_textprep.ngram.estimate import check_settings
from asr_textprep.ngram.interpolate import Component, interpolate, tuned_weights
from asr_textprep.ngram.text import commonest

_Source = NgramModel | NDArray[np.int32]


@dataclass(frozen=True)
class LanguageModel:
    counts: list[int]
    """How many n-grams there are of each order."""
    weights: list[float]
    """Each source's share of the interpolation. Empty if they were counted as one text."""
    perplexity: Perplexity | None
    """On the dev text, if there is one."""
    notes: Notes


def _read(
    corpora: Sequence[Corpus], pooled: bool, notes: Notes, progress: Progress
) -> tuple[list[str], list[_Source]]:
    """The words of all sources, and each source as a model or as tokens."""
    text = NumberedText()
    sources: list[_Source] = []
    for corpus in corpora:
        if is_model(corpus.path):
            progress(corpus.name, None)
            sources.append(model := load_lm(corpus.path))
            text.number(model.words)
        else:
            text.extend(read_sentences(corpus, notes, progress))
            if not pooled:
                sources.append(text.take_tokens())
    return text.words, sources or [text.take_tokens()]


def _limited(
    words: list[str], sources: list[_Source], size: int
) -> tuple[list[str], list[_Source]]:
    """Each source has an equal say, so that a small one in the right domain keeps its words."""
    frequencies = np.zeros(len(words))
    for source in sources:
        if isinstance(source, NgramModel):
            root = np.zeros(len(words), np.int64)
            frequencies += Component(source, words).look_up(root, np.arange(len(words)))[0]
        else:
            frequencies += np.bincount(source, minlength=len(words)) / len(source)
    kept, ids = commonest(words, frequencies, size)
    return kept, [s if isinstance(s, NgramModel) else ids[s] for s in sources]


def _check_files(corpora: Sequence[Corpus], dev: Corpus | None, output: PathLike) -> None:
    if is_among(output, [corpus.path for corpus in (*corpora, dev) if corpus]):
        raise TextprepError(f"{output} is the input. Give another name for the model.")
    if dev and len(corpora) > 1 and dev.path.resolve() in [c.path.resolve() for c in corpora]:
        raise TextprepError(
            f"{dev.name} is also a source, which would then get all the weight. "
            "Give --dev lines that are in no source."
        )


def train_lm(
    sources: Iterable[Corpus | PathLike],
    output: PathLike,
    *,
    order: int = DEFAULT_ORDER,
    prune: int = 0,
    vocab_size: int | None = None,
    dev: Corpus | PathLike | None = None,
    weights: Sequence[float] | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> LanguageModel:
    """Write a model of the tokens of `sources` as they stand: binary if named *.npz, else ARPA.

    With `weights`, or a `dev` text to tune them on, each source gets a model of its own and these
    are interpolated. A source can then be a model file too. Otherwise they count as one text.
    Above order 1, n-grams seen at most `prune` times are left out. Words past the `vocab_size`
    commonest become the unknown word. With `scheduler`, that Dask cluster does the counting.
    """
    corpora, notes, workers = as_corpora(sources), Notes(), Workers(1, scheduler)
    dev = None if dev is None else Corpus.of(dev)
    check_settings(order, prune)
    check_at_least("vocab-size", 1 if vocab_size is None else vocab_size, 1)
    check_weights(weights, len(corpora))
    _check_files(corpora, dev, output)
    pooled = len(corpora) == 1 or not (dev or weights)
    if pooled and len(corpora) > 1 and any(is_model(corpus.path) for corpus in corpora):
        raise TextprepError("a model can only be interpolated. Give --dev FILE or --weights.")
    if prune and all(is_model(corpus.path) for corpus in corpora):
        raise TextprepError("--prune goes by counts, which a model does not keep. Give its text.")
    with output_file(output) as stream:
        held_out = NumberedText(read_sentences(dev, notes, progress) if dev else ())
        words, read = _read(corpora, pooled, notes, progress)
        if vocab_size:
            words, read = _limited(words, read, vocab_size)
        progress("language model", None)
        models = [
            source
            if isinstance(source, NgramModel)
            else estimate(words, source, order, prune=prune, map_=workers.on_cluster)
            for source in read
        ]
        model, shares = models[0], [1.0]
        if not pooled or model.words != words:
            components = [Component(model, words) for model in models]
            if weights:
                shares = [weight / sum(weights) for weight in weights]
            elif dev:
                vocabulary = NgramModel.of_unigrams(words, np.zeros(len(words)))
                tokens = np.array(vocabulary.number(held_out.words))[held_out.tokens]
                shares = tuned_weights(components, tokens)
            model = interpolate(components, shares, words)
        write_lm(model, stream, output)
    on_dev = perplexity(model, held_out) if dev else None
    return LanguageModel(model.counts, [] if pooled else shares, on_dev, notes)
