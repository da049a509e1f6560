"""From the letters and labels that the search chose to `Reading`s."""

from collections.abc import Sequence
from itertools import product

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
from asr_textprep.script.clitics import SPLITS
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
# In a written word, the character for its split and a newline follow the letters.
_FIRST_SPLIT = ord("A")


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


def _reading(key: tuple[str, str]) -> Reading:
    token, text, split = key[0], key[1][:-1], SPLITS[ord(key[1][-1]) - _FIRST_SPLIT]
    if not token.isalpha() and any((typed := parse_word(token)).marks):
        meant = split_marks(text)
        letters, labels = list(meant.letters), [mark.replace(SUKUN, "") for mark in meant.marks]
        for i in _plain_alefs(token, typed):
            letters[i], labels[i] = typed.letters[i], ""
        text = str(Word(spelled := "".join(letters), with_sukuns(spelled, labels)))
    return make_reading(token, text, split)


_READINGS = Interned(_reading, 250_000)


def readings_of(
    tokens: Sequence[str],
    lengths: NDArray[np.int64],
    splits: NDArray[np.int64],
    code_points: NDArray[np.uint16],
    symbols: NDArray[np.int64],
    labels: NDArray[np.int64],
) -> list[Reading]:
    """A reading for each Arabic word in `tokens`. The last three arrays have a row a letter."""
    ends = lengths.cumsum()
    leads, before = _LEADS_ARTICLE[np.roll(symbols, 1)], np.roll(labels, 1)
    after = _IS_DOUBLED[np.roll(labels, -1)]
    leads[ends - lengths] = before[ends - lengths] = after[ends - 1] = 0
    has_sukun = (labels == 0) & ~_STAYS_BARE[symbols, leads, before, after]
    written = np.zeros((len(labels), 5), "<u2")
    written[:, 0], written[:, 1:3] = code_points, _MARKS.take(np.where(has_sukun, -1, labels), 0)
    written[ends - 1, 3], written[ends - 1, 4] = _FIRST_SPLIT + splits, ord("\n")
    texts = written.compress(written.ravel() > 0).tobytes().decode("utf-16-le").split("\n")
    return list(map(_READINGS.__getitem__, zip(tokens, texts, strict=False)))
