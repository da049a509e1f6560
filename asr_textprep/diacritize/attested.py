"""Which stems the bundled diacritizer's training text has. Its phrase table holds their hashes."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from asr_textprep.diacritize.bilstm.phrases import PhraseTable, stem_keys
from asr_textprep.diacritize.convention import LABELS
from asr_textprep.models.handles import BUNDLED
from asr_textprep.models.kinds import DIACRITIZER
from asr_textprep.script.words import Word

_LABEL_IDS = {label: i for i, label in enumerate(LABELS)}


@cache
def _table() -> PhraseTable:
    return PhraseTable.read(BUNDLED / DIACRITIZER.name)


def are_attested(words: Sequence[Word]) -> NDArray[np.bool_]:
    """For each word, whether the text has it with the same marks up to its last letter."""
    labels = [bytes([_LABEL_IDS.get(mark, 0) for mark in word.marks]) for word in words]
    keys = stem_keys([word.letters for word in words], labels)
    return _table().sums(keys[:, None]).astype(np.bool_)
