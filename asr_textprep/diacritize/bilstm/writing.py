"""From the letters and labels that the search chose to `Reading`s."""

from collections.abc import Sequence
from itertools import product, repeat

import numpy as np
from numpy.typing import NDArray

from asr_textprep.diacritize.bilstm.symbols import SYMBOLS
from asr_textprep.diacritize.convention import (
    LABELS,
    VOWEL_LETTERS,
    is_complete,
    stays_bare,
    with_sukuns,
)
from asr_textprep.diacritize.readings import make_reading
from asr_textprep.script.clitics import SPLITS, Split
from asr_textprep.script.letters import ALEF, BEH, LAM, SHADDA, SUKUN, strip_marks
from asr_textprep.script.tables import Interned
from asr_textprep.script.words import CLUSTER, Word, parse_word, split_marks
from asr_textprep.utterance import Reading

CODE_POINTS = np.array(list(map(ord, SYMBOLS)), np.uint16)
_MARKS = np.array([*LABELS, SUKUN], "U2").view(np.uint32).reshape(-1, 2).astype(np.uint16)
_IS_DOUBLED = np.array([SHADDA in label for label in LABELS], np.int64)
_LEADS_ARTICLE = np.array([symbol in (ALEF, LAM) for symbol in SYMBOLS], np.int64)
# `stays_bare` by symbol, whether alef or lam comes before, the label before, and a shadda after.
_STAYS_BARE = np.array(
    [
        stays_bare(before + symbol + BEH, (label, "", after), 1)
        for symbol, before, label, after in product(SYMBOLS, (BEH, ALEF), LABELS, ("", SHADDA))
    ]
).reshape(len(SYMBOLS), 2, len(LABELS), 2)


def _plain_alefs(token: str, typed: Word) -> list[int]:
    """The places of the alefs that the writer's marks show to be no hamza and no yeh.

    Such an alef holds the marks of the letter before it, or is bare in a fully marked word.
    """
    complete = is_complete(typed)
    return [
        i
        for i, (cluster, letter, mark) in enumerate(
            zip(CLUSTER.findall(token), *typed, strict=False)
        )
        if letter in VOWEL_LETTERS
        and not mark
        and (strip_marks(cluster) != cluster or (complete and letter == ALEF))
    ]


def _with_typed_marks(token: str, text: str, split: Split) -> Reading:
    """The reading of a token that is more than bare letters."""
    if any((typed := parse_word(token)).marks):
        meant = split_marks(text)
        letters, labels = list(meant.letters), [mark.replace(SUKUN, "") for mark in meant.marks]
        for i in _plain_alefs(token, typed):
            letters[i], labels[i] = typed.letters[i], ""
        text = str(Word(spelled := "".join(letters), with_sukuns(spelled, labels)))
    return make_reading(token, text, split)


# Marked words are slow to read, and few.
_MARKED = Interned[tuple[str, str, Split], Reading](lambda key: _with_typed_marks(*key))


def readings_of(
    tokens: Sequence[str],
    is_bare: NDArray[np.bool_],
    lengths: NDArray[np.int64],
    splits: NDArray[np.int64],
    letters: tuple[NDArray[np.uint16], NDArray[np.int64], NDArray[np.int64]],
    respelled: NDArray[np.int64],
) -> list[Reading]:
    """A reading for each Arabic word in `tokens`, from its `letters`: code point, symbol, label.

    `respelled` are the places of the letters that differ from the typed ones.
    """
    (code_points, symbols, labels), ends = letters, lengths.cumsum()
    leads, before = _LEADS_ARTICLE[np.roll(symbols, 1)], np.roll(labels, 1)
    after = _IS_DOUBLED[np.roll(labels, -1)]
    leads[ends - lengths] = before[ends - lengths] = after[ends - 1] = 0
    has_sukun = (labels == 0) & ~_STAYS_BARE[symbols, leads, before, after]
    written = np.zeros((len(labels), 4), "<u2")
    written[:, 0], written[:, 1:3] = code_points, _MARKS.take(np.where(has_sukun, -1, labels), 0)
    written[ends - 1, 3] = ord("\n")
    texts = written.compress(written.ravel() > 0).tobytes().decode("utf-16-le").split("\n")
    chosen = list(map(SPLITS.__getitem__, splits.tolist()))
    # Most words keep their letters, and a token's string is already made and hashed.
    bare = list(tokens)
    for i in np.unique(ends.searchsorted(respelled, "right")).tolist():
        bare[i] = strip_marks(texts[i])
    rows = zip(tokens, texts, bare, chosen, texts, repeat(""), strict=False)
    # As `Reading._make`, without a call of Python for each.
    readings: list[Reading] = list(map(tuple.__new__, repeat(Reading), rows))
    for i in np.flatnonzero(~is_bare).tolist():
        readings[i] = _MARKED[tokens[i], texts[i], chosen[i]]
    return readings
