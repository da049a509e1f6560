"""From the network's scores to spellings, labels and splits, among those that Arabic allows."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr_textprep.diacritize.bilstm.symbols import (
    FIRST_STATE,
    LABEL_SCORES,
    NEXT_STATE,
    SPELLING_SCORES,
    SPLIT_SCORES,
    STATES,
    SYMBOLS,
)
from asr_textprep.diacritize.convention import (
    HINTS,
    LABELS,
    VOWEL_LETTERS,
    Place,
    labels_for_hint,
    possible_labels,
)
from asr_textprep.errors import TextprepError
from asr_textprep.ngram.ragged import ranges
from asr_textprep.script.clitics import SPLITS, Split, possible_splits
from asr_textprep.script.letters import (
    ALEF,
    ALEF_HAMZA_ABOVE,
    ALEF_HAMZA_BELOW,
    ALEF_MAKSURA,
    ALEFS,
    HEH,
    KASRA,
    LAM,
    SHADDA,
    SHORT_VOWELS,
    WAW,
    YEH,
)
from asr_textprep.script.spelling import spellings
from asr_textprep.script.tables import Interned

# A reading that is less likely than this is not worth listing.
NEGLIGIBLE = 0.04
# Log probabilities. Below the first, the phrase table can overrule a reading. Below the second,
# other readings are worth listing.
DOUBT, _SURE = -0.05, -0.001
_BEAM = 8
# A network is too sure of itself on new text. This is for a model whose manifest gives none.
TEMPERATURE = 2.1
_FORBIDDEN = np.float32(-1e4)
_PLACES = range(Place.BEFORE_SILENT_WAW + 1)


def penalties_for(allowed: object) -> NDArray[np.float32]:
    return np.where(np.array(allowed, bool), np.float32(0), _FORBIDDEN)


def _cost_of_respelling(typed: str, meant: str) -> float:
    """How much likelier than the typed letter, as a natural log, another must be to replace it.

    People often leave a hamza or dots out, or put a hamza on a connecting alef. They seldom type
    the wrong hamza, or dots that do not belong.
    """
    if typed == meant:
        return 0.0
    if typed in (ALEF, ALEF_MAKSURA, HEH) or meant == ALEF:
        return 0.5
    return 1.5 if typed == YEH else 5.0


def _spelling_tables() -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """By symbol and place: what is added to each spelling's score, and that spelling's symbol."""
    bonuses = np.full((len(SYMBOLS), len(_PLACES), len(ALEFS)), _FORBIDDEN)
    meant = np.zeros(bonuses.shape, np.int64)
    for (symbol, typed), place in product(enumerate(SYMBOLS), _PLACES):
        for i, letter in enumerate(spellings(typed, last=bool(place & Place.LAST))):
            bonuses[symbol, place, i] = -_cost_of_respelling(typed, letter)
            meant[symbol, place, i] = SYMBOLS.index(letter)
    return bonuses, meant


_SPELLING_BONUSES, _MEANT = _spelling_tables()
# A kasra typed on a bare alef rules out a hamza above it, and any other vowel one below.
_SPELLING_PENALTIES = np.zeros((len(SYMBOLS), len(HINTS), len(ALEFS)), np.float32)
_SPELLING_PENALTIES[SYMBOLS.index(ALEF)] = penalties_for(
    [
        [
            hint not in tuple(SHORT_VOWELS)
            or alef == ALEF
            or (hint == KASRA) == (alef == ALEF_HAMZA_BELOW)
            for alef in ALEFS
        ]
        for hint in HINTS
    ]
)
_LABEL_PENALTIES = penalties_for(
    [
        [[x in possible_labels(symbol, place) for x in LABELS] for place in _PLACES]
        for symbol in SYMBOLS
    ]
)
_IS_SPELLING = _SPELLING_BONUSES > _FORBIDDEN
_HAS_SPELLINGS = _IS_SPELLING.sum(2) > 1
_SPELLINGS_POSSIBLE = (
    np.where(
        _IS_SPELLING[..., None],
        _LABEL_PENALTIES[_MEANT, np.array(_PLACES)[:, None]],
        4 * _FORBIDDEN,
    )
    .reshape(-1, len(ALEFS), len(LABELS))
    .swapaxes(0, 1)
    .copy()
)
# Only a long vowel or the article's silent lam can stand with no vowel before a doubled letter.
_DOUBLING_PENALTIES = penalties_for(
    [[SHADDA not in x or s in VOWEL_LETTERS + LAM + WAW + YEH for x in LABELS] for s in SYMBOLS]
)
# What the writer typed outranks our rules.
_HINT_PENALTIES = 2 * penalties_for([[x in labels_for_hint(h) for x in LABELS] for h in HINTS])


_SPLIT_BITS = Interned[tuple[Split, ...], int](lambda own: sum(1 << SPLITS.index(s) for s in own))


def split_bits(letters: str) -> int:
    """A bit for each of `SPLITS` that the spelling allows."""
    return _SPLIT_BITS[possible_splits(letters)]


def score_columns(folder: Path, settings: Mapping[str, Any]) -> NDArray[np.int64] | None:
    """For each of our scores, the model's column, or -1. None if the model's are ours.

    A manifest can list the `labels` and the `splits` that its model scores, in their order.
    """
    labels = settings.get("labels", list(LABELS))
    splits = [tuple(split) for split in settings.get("splits", SPLITS)]
    if unknown := [x for x in labels if x not in LABELS] + [s for s in splits if s not in SPLITS]:
        raise TextprepError(f"{folder} has the unknown label {unknown[0]!r}. Upgrade asr_textprep.")

    def names(labels: Sequence[str], splits: Sequence[object]) -> list[object]:
        return [*product(range(STATES), labels), *ALEFS, *splits]

    ours, theirs = names(LABELS, SPLITS), names(labels, splits)
    return (
        None if ours == theirs else np.array([theirs.index(x) if x in theirs else -1 for x in ours])
    )


def in_our_columns(scores: NDArray[np.float32], columns: NDArray[np.int64]) -> NDArray[np.float32]:
    return np.where(columns < 0, _FORBIDDEN / 2, scores[:, columns])


def _log_softmax(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    """Along the last axis. It is short, so numpy is far quicker with that axis outermost."""
    shifted = np.moveaxis(scores, -1, 0).copy()
    shifted -= shifted.max(0)
    # Row by row, since the order of numpy's own sum depends on the size of the batch.
    shifted -= np.log(reduce(np.add, np.exp(shifted)))
    return np.moveaxis(shifted, 0, -1)


def label_penalties(
    scores: NDArray[np.float32], facts: NDArray[np.uint8]
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """What to add to each letter's label scores, and the spelling that goes with each label.

    A row of `facts` is a letter's symbol, hint and place. The first result has two rows for each
    letter: after a vowel, and after a letter with none.
    """
    symbol, hint, place = facts.T.astype(np.int64)
    kinds = symbol * len(_PLACES) + place
    penalties = _LABEL_PENALTIES.reshape(-1, len(LABELS)).take(kinds, 0)
    spelling = np.zeros(penalties.shape, np.int64)
    rows = np.flatnonzero(_HAS_SPELLINGS.take(kinds))
    symbol, place = symbol[rows], place[rows]
    # [spelling, letter, label]. The label has a score of its own, so a spelling counts only
    # against the others that could carry that label.
    possible = _SPELLINGS_POSSIBLE.take(kinds[rows], 1)
    joint = possible + scores[rows, SPELLING_SCORES].T[..., None]
    joint += possible - joint.max(0)
    joint += (_SPELLING_BONUSES[symbol, place] + _SPELLING_PENALTIES[symbol, hint[rows]]).T[
        ..., None
    ]
    penalties[rows] = best = joint.max(0)
    # How many spellings come before the first best one. argmax is slow on so short an axis.
    spelling[rows] = reduce(lambda later, own: (later + 1) * own, joint[-2::-1] < best, np.int8(0))
    penalties += _HINT_PENALTIES.take(hint, 0)
    both = np.stack([penalties, penalties], 1)
    # A hamza with no vowel needs one before it, except at a pause.
    is_hamza = _MEANT[symbol, place, spelling[rows, 0]] == SYMBOLS.index(ALEF_HAMZA_ABOVE)
    both[rows[is_hamza & (place & Place.LAST == 0)], 1, 0] += _FORBIDDEN
    both[1:, 1] += _DOUBLING_PENALTIES.take(facts[:-1, 0], 0)
    return both, spelling


def _highest(log_probs: NDArray[np.float32], count: int) -> NDArray[np.int64]:
    """The places of each row's highest values, in order. Of equal ones, the earlier is first."""
    # Floats of one sign sort as their bits do, and a plain sort is far quicker than a stable one.
    keys = np.abs(log_probs).view(np.int32).astype(np.int64)
    keys <<= 32
    keys |= np.arange(log_probs.shape[1])
    keys.sort(1)
    return np.asarray(keys[:, :count] & 0xFFFFFFFF)


def _greedy_labels(
    scores: NDArray[np.float32], penalties: NDArray[np.float32], lengths: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """Each letter's best label given those before it, and each word's log probability."""
    by_state = np.ascontiguousarray(scores[:, LABEL_SCORES]).reshape(-1, len(LABELS))
    starts, added = lengths.cumsum() - lengths, penalties.reshape(-1, len(LABELS))
    rows, left, states = starts, lengths, np.full(len(lengths), FIRST_STATE)
    labels, seen = np.empty(len(scores), np.int64), np.empty((len(scores), len(LABELS)), "f4")
    while len(rows):
        own = by_state.take(rows * STATES + states, 0) + added.take(2 * rows + (states & 1), 0)
        seen[rows] = own
        labels[rows] = best = own.argmax(1)
        live = left > 1
        rows, left, states = rows[live] + 1, left[live] - 1, NEXT_STATE[states, best][live]
    return labels, np.add.reduceat(_log_softmax(seen).max(1), starts)


def best_labels(
    scores: NDArray[np.float32],
    penalties: NDArray[np.float32],
    starts: NDArray[np.int64],
    lengths: NDArray[np.int64],
    width: int,
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """A beam search over the letters of the words at `starts`, which keeps `width` readings.

    Gives the labels as [rank, letter of these words] and their natural log probabilities as
    [rank, word]. A word's probabilities sum to one.
    """
    letters = ranges(starts, lengths)
    # [letter, last vowel, whether a letter without one followed, label]
    own = scores[letters, LABEL_SCORES].reshape(len(letters), STATES // 2, 2, len(LABELS))
    gains = _log_softmax(own + penalties[letters, None])
    gains = np.ascontiguousarray(gains).reshape(-1, len(LABELS))
    order = np.argsort(-lengths, kind="stable")
    firsts = (lengths.cumsum() - lengths)[order]
    totals = np.full((len(order), width), 10 * _FORBIDDEN)
    totals[:, 0] = 0
    states = np.full(totals.shape, FIRST_STATE)
    steps = []
    for place in range(lengths.max(initial=0)):
        live = np.arange(count := (lengths > place).sum())[:, None]
        paths = gains.take((firsts[live] + place) * STATES + states[:count], 0)
        paths += totals[:count, :, None]
        kept = _highest(paths.reshape(count, -1), width)
        parents = kept // len(LABELS)
        labels = kept - parents * len(LABELS)
        totals[:count] = paths.take(live * paths[0].size + kept)
        states[:count] = NEXT_STATE.take(states.take(live * width + parents) * len(LABELS) + labels)
        steps.append((live * width, parents, labels))

    chosen = np.empty((lengths.sum(), width), np.int64)
    ranks = np.tile(np.arange(width), (len(order), 1))
    for place, (rows, parents, labels) in reversed(list(enumerate(steps))):
        taken = rows + ranks[: len(rows)]
        chosen[firsts[: len(rows)] + place], ranks[: len(rows)] = (
            labels.take(taken),
            parents.take(taken),
        )
    return chosen.T, totals[order.argsort()].T


class Beams(NamedTuple):
    """The likeliest readings of the `words` that are in doubt, as `best_labels` gives them."""

    words: NDArray[np.int64]
    lengths: NDArray[np.int64]
    labels: NDArray[np.int64]
    log_probs: NDArray[np.float32]


def search(
    scores: NDArray[np.float32],
    penalties: NDArray[np.float32],
    lengths: NDArray[np.int64],
    n_best: int = 1,
) -> tuple[NDArray[np.int64], NDArray[np.float32], Beams]:
    """The greedy labels, each word's log probability, and more readings where that is low."""
    starts = lengths.cumsum() - lengths
    labels, log_probs = _greedy_labels(scores, penalties, lengths)
    words = np.flatnonzero(log_probs < (DOUBT if n_best == 1 else _SURE))
    found = best_labels(scores, penalties, starts[words], lengths[words], max(n_best, _BEAM))
    return labels, log_probs, Beams(words, lengths[words], *found)


def choose_letters(
    scores: NDArray[np.float32],
    facts: NDArray[np.uint8],
    lengths: NDArray[np.int64],
    n_best: int,
    bonuses: Callable[[Beams], NDArray[np.float32]],
    temperature: float,
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float32]]:
    """Each word's `n_best` readings: the symbol and label of each letter, and probabilities.

    All three are by rank. The probabilities are calibrated only if `n_best` is above 1.
    """
    penalties, spelling = label_penalties(scores, facts)
    first, first_log_probs, beams = search(scores, penalties, lengths, n_best)
    labels = np.tile(first, (n_best, 1))
    probabilities = np.zeros((n_best, len(lengths)), np.float32)
    probabilities[0] = np.exp(first_log_probs)
    log_probs = _log_softmax((beams.log_probs + bonuses(beams)).T / temperature).T
    order = (-log_probs).argsort(0, "stable")[:n_best]
    letters = ranges(lengths.cumsum()[beams.words] - beams.lengths, beams.lengths)
    labels[:, letters] = np.take_along_axis(beams.labels, order.repeat(beams.lengths, 1), 0)
    probabilities[:, beams.words] = np.exp(np.take_along_axis(log_probs, order, 0))
    spelled = spelling.take(np.arange(len(scores)) * len(LABELS) + labels)
    meant = _MEANT.take(
        (facts[:, 0].astype(np.int64) * len(_PLACES) + facts[:, 2]) * len(ALEFS) + spelled
    )
    return meant, labels, probabilities


def choose_splits(scores: NDArray[np.float32], bits: NDArray[np.int64]) -> NDArray[np.int64]:
    """The place in `SPLITS` of each word's split, from the scores of its first letter."""
    allowed = bits[:, None] >> np.arange(len(SPLITS)) & 1
    choices: NDArray[np.int64] = (scores[:, SPLIT_SCORES] + penalties_for(allowed)).argmax(1)
    return choices
