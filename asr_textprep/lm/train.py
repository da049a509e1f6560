"""Training a language model from texts, or interpolating texts and models, into one file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import zip_longest
from pathlib import Path

import numpy as np

from asr_textprep.corpus.files import STANDARD_STREAM, PathLike, is_among, output_file
from asr_textprep.corpus.filters import as_corpora
from asr_textprep.corpus.notes import Notes
from asr_textprep.corpus.parallel import Workers
from asr_textprep.corpus.records import Corpus, Progress, no_progress
from asr_textprep.errors import TextprepError, check_at_least, check_weights
from asr_textprep.lm.files import declared_counts, is_model, load_lm, write_lm
from asr_textprep.lm.perplexity import Perplexity, perplexity
from asr_textprep.lm.text import DEFAULT_ORDER, read_numbered, read_sentences
from asr_textprep.ngram import NgramModel, NumberedText, Workspace, estimate_on_disk
from asr_textprep.ngram.count import token_counts
from asr_textprep.ngram.estimate import check_settings
from asr_textprep.ngram.interpolate import Component, interpolate, tuned_weights
from asr_textprep.ngram.stored import StoredModel
from asr_textprep.ngram.text import commonest
from asr_textprep.ngram.workspace import Column, slices

_Source = NgramModel | Column
"""A model, or the tokens of a text."""

# Measured bytes of memory for a word of the vocabulary, beside its place in the index, and for a
# token of dev text.
_PER_WORD, _PER_DEV_TOKEN = 60, 200


@dataclass(frozen=True)
class LanguageModel:
    """What `train_lm` wrote."""

    counts: list[int]
    """How many n-grams there are of each order."""
    weights: list[float]
    """Each source's share of the interpolation. Empty if they were counted as one text."""
    perplexity: Perplexity | None
    """On the dev text, if there is one."""
    notes: Notes


def _require_room(counts: Sequence[Sequence[int]], is_mixed: bool, space: Workspace) -> None:
    """Refuse unless models with these `counts` of each order can be loaded, and interpolated.

    The costs are measured. Beside the models, the work on their largest order takes the most.
    """
    totals = [sum(own) for own in zip_longest(*counts, fillvalue=0)] or [0]
    per_ngram, per_largest = (55, 100 + 25 * len(counts)) if is_mixed else (45, 110)
    space.require(
        200 * totals[0] + per_ngram * sum(totals) + per_largest * max(totals),
        f"{'interpolating' if is_mixed else 'loading'} {sum(totals):,} n-grams",
        ", or use smaller models: see --prune and --vocab-size",
    )


def _read(
    corpora: Sequence[Corpus], pooled: bool, space: Workspace, notes: Notes, progress: Progress
) -> tuple[list[str], list[_Source]]:
    """The words of all sources, and each source as a model or as tokens. Pooled texts are one."""
    text = NumberedText()
    sources: list[_Source] = []
    for corpus in corpora:
        if is_model(corpus.path):
            progress(corpus.name, None)
            sources.append(model := load_lm(corpus.path))
            text.number(model.words)
            continue
        if not (pooled and sources):
            sources.append(tokens := space.column(np.int32))
        for sentences in read_sentences(corpus, notes, progress):
            text.extend(sentences)
            tokens.append(text.take_tokens())
            share = f"{corpus.share_read:.0%} of" if corpus.share_read else "part of"
            space.require(
                _PER_WORD * text.vocabulary_size + len(tokens) // 4,  # runs grow with the text
                f"the vocabulary, at {text.vocabulary_size:,} words after {share} {corpus.name},",
                ", or normalize the text",
            )
    return text.words, sources


def _limit_vocabulary(words: list[str], sources: list[_Source], size: int) -> list[str]:
    """The words that stay. The texts among `sources` are renumbered to match.

    Each source has an equal say, so that a small one in the right domain keeps its words.
    """
    frequencies = np.zeros(len(words))
    for source in sources:
        if isinstance(source, NgramModel):
            root = np.zeros(len(words), np.int64)
            frequencies += Component(source, words).look_up(root, np.arange(len(words)))[0]
        else:
            frequencies += token_counts(source, len(words)) / len(source)
    kept, ids = commonest(words, frequencies, size)
    for text in sources:
        if isinstance(text, Column):
            for rows in slices(0, len(text)):
                text.write(rows.start, ids[text[rows]])
    return kept


def _temporary_folder(output: PathLike, chosen: PathLike | None) -> Path | None:
    """Beside an output file, since the system's temporary folder is often small or in memory."""
    if chosen and not Path(chosen).is_dir():
        raise TextprepError(f"{chosen}: no such folder. Give --temp-dir one that exists.")
    is_stream = str(output) == STANDARD_STREAM or str(output).startswith(("/dev/", "/proc/"))
    return Path(chosen) if chosen else None if is_stream else Path(output).resolve().parent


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
    memory: str | int | None = None,
    temp_dir: PathLike | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> LanguageModel:
    """Write a model of the tokens of `sources` as they stand: binary if named *.npz, else ARPA.

    With `weights`, or a `dev` text to tune them on, each source gets a model of its own and these
    are interpolated. A source can then be a model file too. Otherwise they count as one text.
    Above order 1, n-grams seen at most `prune` times are left out. Words past the `vocab_size`
    commonest become the unknown word. With `scheduler`, that Dask cluster does the counting.

    At most `memory` is used, such as "2G" or a number of bytes: by default half of what is free.
    The n-grams go through files in `temp_dir`, or beside `output`. Only the vocabulary, model
    files and an interpolation must fit in memory.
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
    if scheduler:
        import_module("distributed")  # so that its memory is known when the work is sized
    with (
        output_file(output) as stream,
        Workspace(memory, _temporary_folder(output, temp_dir)) as space,
    ):
        declared = [declared_counts(corpus.path) for corpus in corpora if is_model(corpus.path)]
        _require_room(declared, not pooled or bool(vocab_size), space)
        held_out = read_numbered(dev, notes, progress) if dev else NumberedText()
        space.require(held_out.length * _PER_DEV_TOKEN, "the dev text", ", or give a shorter one")
        words, read = _read(corpora, pooled, space, notes, progress)
        if vocab_size:
            words = _limit_vocabulary(words, read, vocab_size)
        progress("language model", None)
        models: list[NgramModel | StoredModel] = []
        for source in read:
            models.append(
                estimate_on_disk(words, source, order, space, prune=prune, map_=workers.on_cluster)
                if isinstance(source, Column)
                else source
            )
            if is_mixed := not pooled or models[0].words != words:
                _require_room([model.counts for model in models], True, space)
        model, shares = models[0], [1.0]
        if is_mixed:
            loaded = (m.load() if isinstance(m, StoredModel) else m for m in models)
            components = [Component(model, words) for model in loaded]
            if weights:
                shares = [weight / sum(weights) for weight in weights]
            elif dev:
                shares = tuned_weights(components, held_out.tokens_in(words))
            model = interpolate(components, shares, words)
        write_lm(model, stream, output)
        on_dev = perplexity(model, held_out) if dev else None
    return LanguageModel(model.counts, [] if pooled else shares, on_dev, notes)
