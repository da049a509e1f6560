"""Which stems the bundled diacritizer's training text has. Its phrase table holds their hashes."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from asr_textprep.diacritize.bilstm.phrases import PhraseTable, stem_keys
from asr_textprep.diacritize.convention import LABELS
from asr_textprep.models.handles import BUNDLED
from asr_textprep.models.kinds import DIACRITIZER
from asr_textprep.script.letters import MARKS, strip_marks

# A letter's marks are a set of bits. One that is no label, such as a sukun, counts as no vowel.
_BITS = np.zeros(1 << 16, np.uint8)
_BITS[list(map(ord, MARKS))] = 1 << np.arange(len(MARKS))
_LABEL_IDS = np.zeros(1 << len(MARKS), np.uint8)
_LABEL_IDS[[sum(_BITS[ord(mark)] for mark in label) for label in LABELS]] = range(len(LABELS))


@cache
def _table() -> PhraseTable:
    return PhraseTable.read(BUNDLED / DIACRITIZER.name)


def are_attested(words: Sequence[str]) -> NDArray[np.bool_]:
    """For each vowelized word, whether the text has it with these marks up to its last letter."""
    bits = _BITS[np.frombuffer("".join(words).encode("utf-16-le"), "<u2")]
    labels = _LABEL_IDS[np.bitwise_or.reduceat(bits, np.flatnonzero(bits == 0))]
    keys = stem_keys(strip_marks("\n".join(words)).split("\n"), labels.tobytes())
    return _table().sums(keys[:, None]).astype(np.bool_)
