"""From word text to a decomposer that knows its stems."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import as_corpora, map_chunks
from asr_textprep.corpus.folders import output_folder
from asr_textprep.corpus.notes import Note, Notes
from asr_textprep.corpus.records import Corpus, Progress, no_progress
from asr_textprep.decompose import misspellings
from asr_textprep.decompose.candidates import vowelized_split
from asr_textprep.decompose.vocabulary import MODEL_FILE, model_tokens
from asr_textprep.diacritize.tokens import engine_tokens, stand_in
from asr_textprep.diacritize.vowelizer import Vowelizer
from asr_textprep.errors import TextprepError
from asr_textprep.models import Models, VowelOptions
from asr_textprep.models.kinds import DECOMPOSER
from asr_textprep.ngram import NumberedText, estimate, write_binary
from asr_textprep.ngram.estimate import check_settings
from asr_textprep.normalize.tokens import tokenizer
from asr_textprep.script.clitics import fused_split
from asr_textprep.utterance import Parse, Reading, Utterance

DEFAULT_ORDER = 3
_BETWEEN = "\t"
# A correction counts if the text has the corrected spelling at least this often, for each time
# that it has the other. So a name does not gain a hamza that nobody writes.
_ATTESTED = 0.01


@lru_cache(300_000)
def _tokens(reading: Reading, is_careful: bool) -> list[str]:
    """The tokens of a reading. Its stem is given as typed and as the network spells it."""
    typed = reading.typed.letters
    parse = Parse(reading.letters, fused_split(reading.letters) or vowelized_split(reading))
    # bada, "seemed", is not bada'a
    if is_careful and misspellings.lacks_later_hamza(typed, parse):
        parse = parse._replace(letters=typed)
    *clitics, stem = model_tokens(parse)
    return [*clitics, model_tokens(parse._replace(letters=typed))[-1] + _BETWEEN + stem]


def _line_tokens(utterance: Utterance) -> list[str]:
    """A careful line is one in which the network changes at most one word."""
    readings = [reading for own in utterance.readings for reading in own]
    changed = (r.token != r.letters and r.typed.letters != r.letters for r in readings)
    is_careful = sum(changed) < 2
    words = (_tokens(reading, is_careful) for reading in readings)
    rows = (
        next(words) if t.is_arabic else map(stand_in, engine_tokens(t)) for t in utterance.tokens
    )
    return list(chain.from_iterable(rows))


def _labelled(
    vowelize: Vowelizer, tags: tuple[str, ...], lines: Sequence[str], notes: list[Note]
) -> list[list[str]]:
    utterances = tokenizer(tags).as_typed(lines)
    vowelize(utterances, every_word=True)
    return list(filter(None, map(_line_tokens, utterances)))


def _settled(text: NumberedText) -> tuple[list[str], NDArray[np.int32]]:
    """The text with one spelling for each stem: the network's, if the text's writers use it too."""
    pairs, tokens = [word.split(_BETWEEN) for word in text.words], text.tokens
    typed = Counter[str]()
    for pair, count in zip(pairs, np.bincount(tokens).tolist(), strict=True):
        typed[pair[0]] += count
    spelled = NumberedText()
    ids = spelled.number(p[-1] if typed[p[-1]] >= _ATTESTED * typed[p[0]] else p[0] for p in pairs)
    return spelled.words, np.array(ids, np.int32)[tokens]


def train_decomposer(
    sources: Iterable[Corpus | PathLike],
    output: PathLike,
    *,
    order: int = DEFAULT_ORDER,
    prune: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = no_progress,
    **options: Unpack[VowelOptions],
) -> Notes:
    """Label word text with a diacritizer, and write a model of its morphemes.

    Above order 1, n-grams seen at most `prune` times are left out. `options` are as for `Models`.
    """
    check_settings(order, prune)
    models = Models(**options)
    workers = models.workers(jobs, scheduler)
    if not models.diacritizer.loader.splits:
        raise TextprepError("this --model has not learned splits. Give a two-level BiLSTM.")
    corpora, notes, text = as_corpora(sources), Notes(), NumberedText()
    with output_folder(output, DECOMPOSER, [corpus.path for corpus in corpora]) as draft:
        for corpus in corpora:
            for _, lines in map_chunks(
                partial(_labelled, Vowelizer(models), corpus.tags),
                corpus,
                checked_chunks(corpus, whole_words=True),
                notes,
                workers,
                progress,
            ):
                text.extend(lines)
        model = estimate(*_settled(text), order, prune=prune)
        write_binary(model, draft.path / MODEL_FILE, compress=True)
        draft.details = {
            "settings": {"order": order, "prune": prune},
            "inputs": [corpus.describe() for corpus in corpora],
        }
    return notes
