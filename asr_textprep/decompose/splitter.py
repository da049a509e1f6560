"""The search for each word's split and spelling, in its context."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from asr_textprep.decompose import misspellings
from asr_textprep.decompose.candidates import ParseArcs
from asr_textprep.decompose.colloquial import split_in_dialect
from asr_textprep.decompose.commands import keep_commands
from asr_textprep.decompose.vocabulary import MorphemeModel
from asr_textprep.diacritize.analyser import cached_analyser
from asr_textprep.diacritize.tokens import engine_tokens
from asr_textprep.diacritize.wordlist import word_list
from asr_textprep.models import Models
from asr_textprep.ngram import Lattices, best_choices
from asr_textprep.ngram.ragged import ranges
from asr_textprep.normalize.routing import by_dialect
from asr_textprep.script.tables import CACHED_WORDS
from asr_textprep.utterance import Utterance

_LOCK = threading.Lock()


@lru_cache(2)
def _kept_candidates(*models: object) -> list[ParseArcs]:
    """Where a process keeps the candidates that these loaded models gave."""
    return []


class Splitter:
    """The stage that fills in `Utterance.parses`. It keeps the candidates of `cached` words."""

    def __init__(self, models: Models, cached: int = 3 * CACHED_WORDS) -> None:
        self._models, self._cached = models, cached
        word_list(models)  # so that a faulty list or database is refused at once
        if models.morph_db:
            cached_analyser(models.morph_db)

    def _candidates(self, model: MorphemeModel, tokens: Sequence[str]) -> ParseArcs:
        models = self._models
        with _LOCK:
            kept = _kept_candidates(model, models.diacritizer.key, models.words, models.morph_db)
            # They are put back only when whole, so an interrupt cannot leave them half-filled.
            known = kept.pop() if kept else None
            if known is None or len(known.ids) > self._cached:
                known = ParseArcs(model, models)
            known.add(tokens)
            kept.append(known)
        return known

    def __call__(self, utterances: Sequence[Utterance]) -> None:
        for name, places in by_dialect(utterances).items():
            own = [utterances[i] for i in places]
            if name == "msa":
                self._standard(own)
            else:
                split_in_dialect(own, self._models)

    def _standard(self, utterances: Sequence[Utterance]) -> None:
        model: MorphemeModel = self._models.decomposer.get()
        rows = [list(chain.from_iterable(map(engine_tokens, u.tokens))) for u in utterances]
        tokens = list(chain.from_iterable(rows))
        known = self._candidates(model, tokens)
        ids = np.fromiter(map(known.ids.__getitem__, tokens), np.int64, len(tokens))
        firsts, widths, is_saying, is_that = known.facts.array[ids].T
        arcs, lengths = ranges(firsts, widths), np.fromiter(map(len, rows), np.int64, len(rows))
        owners = np.arange(len(rows)).repeat(lengths)
        inna = np.zeros(len(tokens))
        inna[misspellings.after_saying(is_saying > 0, is_that > 0, owners)] = (
            misspellings.INNA_BONUS
        )
        weights, costs = known.weights.array[arcs], misspellings.costs([u.text for u in utterances])
        bonuses = weights[:, 0] + weights[:, 1] * inna.repeat(widths)
        bonuses -= (weights[:, 2:] * costs[owners.repeat(widths)]).sum(1)
        lattices = Lattices(known.arcs.array[arcs], widths, lengths, bonuses)
        taken = firsts + best_choices(model.ngrams, lattices)
        chosen = filter(None, map(known.parses.__getitem__, taken.tolist()))
        for utterance in utterances:
            utterance.parses = [next(chosen) if t.is_arabic else None for t in utterance.tokens]
        respelled = np.unique(owners[known.weights.array[taken, 2:].any(1)]).tolist()
        keep_commands(map(utterances.__getitem__, respelled), known.vowelizer)
