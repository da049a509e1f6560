"""Common words that a model keeps, so that fine-tuning can rehearse what it already knows."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from asr_textprep.corpus.folders import open_model
from asr_textprep.diacritize.dialects.examples import Examples
from asr_textprep.diacritize.dialects.features import NAMES
from asr_textprep.diacritize.dialects.search import Search
from asr_textprep.models.kinds import DIALECT_MODEL
from asr_textprep.script.words import parse_word

_FILE, _WORDS = "rehearsal.npz", 4000


def read_words(folder: Path) -> dict[str, list[str]]:
    open_model(folder, DIALECT_MODEL, [_FILE])
    with np.load(folder / _FILE) as saved:
        return {name: str(saved[name]).split() for name in NAMES}


def write_words(folder: Path, sources: Sequence[Examples], old: Mapping[str, list[str]]) -> None:
    """Each dialect's commonest spellings, in its running text if it has any, and then the `old`."""
    kept = {}
    for name in NAMES:
        own, counts = [x for x in sources if x.dialect == name], Counter[str]()
        for examples in [x for x in own if x.lines] or own:
            counts.update({word: found.total() for word, found in examples.words.items()})
        words = dict.fromkeys([*dict(counts.most_common(_WORDS)), *old.get(name, [])])
        kept[name] = " ".join(sorted(words))
    np.savez_compressed(folder / _FILE, allow_pickle=False, **kept)


def rehearsed(
    words: Mapping[str, list[str]], sources: Sequence[Examples], base: Search
) -> list[Examples]:
    """The readings that `base` gives to those of its `words` which `sources` do not teach."""
    rehearsals = []
    for name, known in words.items():
        taught = {word for x in sources if x.dialect == name for word in x.words}
        rest, examples = [word for word in known if word not in taught], Examples(name)
        for word, found in zip(rest, base(list(map(parse_word, rest)), name), strict=True):
            for labels, score in found[:3]:
                examples.add([(word, labels)], math.exp(score))
        rehearsals += [examples] if rest else []
    return rehearsals
