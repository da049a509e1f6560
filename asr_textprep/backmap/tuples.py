"""The bilingual model of Diehl et al.: n-grams over (morphemes, word) tuples."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from asr_textprep.corpus.folders import Draft, open_model
from asr_textprep.decompose.forms import Forms, TokenTable
from asr_textprep.decompose.schemes import Scheme
from asr_textprep.models.kinds import BACKMAPPER
from asr_textprep.ngram import Workspace, estimate_on_disk, read_binary, write_binary
from asr_textprep.ngram.text import SPECIAL_WORDS, UNKNOWN
from asr_textprep.ngram.workspace import Column
from asr_textprep.script.clitics import attach
from asr_textprep.script.letters import BEH, FOLDINGS, WAW, bare_alefs
from asr_textprep.script.markers import MARKER

DEFAULT_ORDER = 3
# A slip of spelling says little about its neighbours unless it recurs beside them.
DEFAULT_PRUNE = 2
_FILE, _COUNTS = "tuples.npz", "counts.npz"
_BETWEEN = "\t"
# How a corpus can be spelled throughout. Words that it lacks are then spelled in the same way.
_HABITS: dict[str, Callable[[str], str]] = {"standard": str, "bare alefs": bare_alefs, **FOLDINGS}


def _habit(pairs: Iterable[str]) -> str:
    """The way of spelling that fits the most distinct words of a corpus."""
    stems = [
        (pair.split(_BETWEEN)[0].rpartition(" ")[2], pair) for pair in pairs if _BETWEEN in pair
    ]
    return max(
        _HABITS, key=lambda name: sum(pair.endswith(_HABITS[name](stem)) for stem, pair in stems)
    )


def write_tuple_model(
    draft: Draft,
    forms: Forms,
    text: Column,
    space: Workspace,
    scheme: Scheme,
    order: int = DEFAULT_ORDER,
    prune: int = 0,
) -> None:
    """Estimate the model from a `text` of `forms`. Tags and foreign words need no mapping."""
    rows = zip(forms.written(scheme), forms.words, forms.parses, strict=True)
    pairs = [own + _BETWEEN + word if parse else UNKNOWN for own, word, parse in rows]
    tuples = TokenTable.of([pair] for pair in pairs[len(SPECIAL_WORDS) :])
    tokens = tuples.rewrite(text, space.column(np.int32))
    model = estimate_on_disk(tuples.vocabulary, tokens, order, space, prune=prune)
    write_binary(model, draft.path / _FILE, compress=True)
    counts = space.bincount(tokens, len(model.words))[:]
    np.savez_compressed(draft.path / _COUNTS, counts=counts)
    draft.details["settings"] = {"scheme": scheme, "order": order, "prune": prune}
    draft.details["habit"] = _habit(model.words)
    if forms.has_dialect:
        draft.details["has_dialect"] = True


class TupleModel:
    """The n-gram model, and the tuples that each group of morphemes can stand for.

    A group is looked up by its morphemes joined, so a model reads the output of any scheme.
    """

    def __init__(self, folder: Path) -> None:
        manifest = open_model(folder, BACKMAPPER, [_FILE, _COUNTS])
        self.in_habit = _HABITS.get(manifest.get("habit", ""), str)
        self.has_dialect = manifest.get("has_dialect", False)
        """Whether the corpus had lines in a dialect, whose morphemes were never respelled."""
        self.ngrams = read_binary(folder / _FILE)
        with np.load(folder / _COUNTS) as saved:
            self.priors = np.log10(np.maximum(saved["counts"], 1))
        self.words = list(SPECIAL_WORDS)
        self.candidates: dict[str, list[int]] = {}
        for pair in self.ngrams.words[len(SPECIAL_WORDS) :]:
            key, word = pair.split(_BETWEEN)
            if MARKER in key:
                *clitics, stem = key.split(f"{MARKER} ")
                key = attach(clitics, stem)
            self.candidates.setdefault(key, []).append(len(self.words))
            self.words.append(word)

    def known_stem(self, stem: str) -> str | None:
        """The corpus's usual spelling of a stem, if it has the stem alone or behind w or b."""
        ids = [i for clitic in ("", WAW, BEH) for i in self.candidates.get(clitic + stem, ())]
        return self.words[max(ids, key=lambda i: self.priors[i])][-len(stem) :] if ids else None
