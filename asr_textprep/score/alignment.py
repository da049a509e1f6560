"""NIST's alignment of words to slots, for scoring and for voting.

Libraries offer its costs, but none breaks ties as sclite does, which moves a WER by some 0.02,
and none aligns to slots that hold several words.
"""

from collections.abc import Collection, Sequence

import numpy as np

# Time and memory grow with the product of the two lengths.
LONGEST = 5000
NO_WORD = ""
_GAP, _MISMATCH = 3, 4


def align(slots: Sequence[Collection[str]], words: Sequence[str]) -> list[tuple[int, int]]:
    """Pairs of a slot's place and a word's, with -1 for none. A slot with `NO_WORD` is optional."""
    places: dict[str, list[int]] = {}
    for j, word in enumerate(words):
        places.setdefault(word, []).append(j)
    insertions = _GAP * np.arange(len(words) + 1, dtype=np.int32)
    costs = np.empty((len(slots) + 1, len(words) + 1), np.int32)
    costs[0] = insertions
    for slot, above, row in zip(slots, costs, costs[1:], strict=False):
        paired = above[:-1] + _MISMATCH
        paired[[j for word in slot for j in places.get(word, ())]] -= _MISMATCH
        row[:] = above + _GAP * (NO_WORD not in slot)
        row[1:] = np.minimum(row[1:], paired)
        row[:] = np.minimum.accumulate(row - insertions) + insertions
    pairs = []
    i, j = len(slots), len(words)
    while i or j:
        if (
            i
            and j
            and costs[i, j] == costs[i - 1, j - 1] + _MISMATCH * (words[j - 1] not in slots[i - 1])
        ):
            pairs.append((i := i - 1, j := j - 1))
        elif j and costs[i, j] == costs[i, j - 1] + _GAP:
            pairs.append((-1, j := j - 1))
        else:
            pairs.append((i := i - 1, -1))
    return pairs[::-1]
