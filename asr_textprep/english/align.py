"""Which phones each letter stands for: none, one or two. It is learned by EM, without examples."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr_textprep.english.dictionary import LETTERS, PHONES, Pronunciation

_SOUNDS = [sound for size in range(3) for sound in product(PHONES, repeat=size)]
_LETTER_IDS = {letter: i for i, letter in enumerate(LETTERS)}
_PHONE_IDS = {phone: i for i, phone in enumerate(PHONES)}
_ROUNDS = 8
# EM settles on this many words as it does on more.
_SAMPLE = 30_000
# At the start, how likely a letter is to stand for no phone, a given one and a given two.
_FIRST_ODDS = np.array([0.1, 0.02, 0.00005])

Pair = tuple[str, Pronunciation]


class _Group(NamedTuple):
    """Words with the same numbers of letters and of phones."""

    words: list[str]
    letters: NDArray[np.int64]
    """By letter and word, where that letter's row starts in the table of pairs."""
    sounds: list[NDArray[np.int64]]
    """For 0, 1 and 2 phones, by first phone and word, their place in a row."""

    def pairs(self, at: int) -> list[NDArray[np.int64]]:
        """The pairs that the letter at this place can make with each of `sounds`."""
        return [self.letters[at] + sounds for sounds in self.sounds]


def _groups(entries: list[tuple[str, Pronunciation]]) -> list[_Group]:
    by_size = defaultdict(list)
    for word, said in entries:
        if len(said) <= 2 * len(word):
            by_size[len(word), len(said)].append((word, said))
    groups = []
    for members in by_size.values():
        letters = np.array([[_LETTER_IDS[letter] for letter in word] for word, _ in members]).T
        phones = np.array([[_PHONE_IDS[phone] for phone in said] for _, said in members]).T
        none = np.zeros((len(phones) + 1, len(members)), np.int64)
        sounds = [none, 1 + phones, 1 + len(PHONES) * (1 + phones[:-1]) + phones[1:]]
        groups.append(_Group([word for word, _ in members], letters * len(_SOUNDS), sounds))
    return groups


def _expected_counts(group: _Group, odds: NDArray[np.float64]) -> NDArray[np.float64]:
    """How often each pair is used, over all alignments: the forward-backward algorithm."""
    length = len(group.letters)
    forward = np.zeros((length + 1, *group.sounds[0].shape))
    backward = np.zeros_like(forward)
    forward[0, 0] = 1
    for at in range(length):
        for size, pairs in enumerate(group.pairs(at)):
            forward[at + 1, size:] += forward[at, : len(pairs)] * odds[pairs]
    backward[-1, -1] = 1 / np.maximum(forward[-1, -1], 1e-300)
    used, shares = [], []
    for at in reversed(range(length)):
        for size, pairs in enumerate(group.pairs(at)):
            onward = odds[pairs] * backward[at + 1, size:]
            backward[at, : len(pairs)] += onward
            used.append(pairs.ravel())
            shares.append((forward[at, : len(pairs)] * onward).ravel())
    return np.bincount(np.concatenate(used), np.concatenate(shares), len(odds)).astype(np.float64)


def _best_pairs(group: _Group, costs: NDArray[np.float64]) -> NDArray[np.int64]:
    """By word and letter, the pairs of the cheapest alignment. In a tie, phones come early."""
    best = np.full(group.sounds[0].shape, np.inf)
    best[0] = 0
    sizes = []
    for at in range(len(group.letters)):
        ways = np.full((3, *best.shape), np.inf)
        for size, pairs in enumerate(group.pairs(at)):
            ways[size, size:] = best[: len(pairs)] + costs[pairs]
        sizes.append(ways.argmin(0))
        best = ways.min(0)
    chosen, words = group.letters.copy(), np.arange(len(group.words))
    places = np.full(len(words), len(best) - 1)
    for at in reversed(range(len(group.letters))):
        taken = sizes[at][places, words]
        places -= taken
        for size in (1, 2):
            own = taken == size
            chosen[at, own] += group.sounds[size][places[own], words[own]]
    return chosen.T


def align(entries: Mapping[str, Pronunciation]) -> dict[str, list[Pair]]:
    """Each word's letters with their phones. One with over two phones a letter is left out."""
    listed = sorted(entries.items())
    odds = np.tile(_FIRST_ODDS[[len(sound) for sound in _SOUNDS]], len(LETTERS))
    sample = _groups(listed[:: 1 + len(listed) // _SAMPLE])
    for _ in range(_ROUNDS):
        counts = sum((_expected_counts(group, odds) for group in sample), np.full(len(odds), 1e-3))
        rows = counts.reshape(len(LETTERS), -1)
        odds = (rows / rows.sum(1, keepdims=True)).ravel()
    # Whole numbers add up exactly, so the two ways to share one L between "ll" always tie.
    costs = np.rint(-100 * np.log(odds))
    pairs = list(product(LETTERS, _SOUNDS))
    return {
        word: [pairs[i] for i in row]
        for group in _groups(listed)
        for word, row in zip(group.words, _best_pairs(group, costs).tolist(), strict=True)
    }
