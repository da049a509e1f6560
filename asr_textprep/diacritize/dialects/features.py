"""What the network is told about each letter. Training and reading share this.

Most words of a dialect have a Standard Arabic relative, whose vowels the bundled diacritizer knows.
So its readings are among the inputs, and the network learns what each dialect makes of them.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asr_textprep.diacritize.bilstm.symbols import HINT_IDS, SYMBOLS, symbol_ids
from asr_textprep.diacritize.convention import HINTS
from asr_textprep.diacritize.readings import merged
from asr_textprep.diacritize.vowelizer import Vowelizer
from asr_textprep.models import Models
from asr_textprep.models.handles import ModelHandle
from asr_textprep.models.kinds import DIACRITIZER, LOADERS
from asr_textprep.script.compounds import second_word_at
from asr_textprep.script.letters import LETTERS, MARKS, SHADDA
from asr_textprep.script.words import Word
from asr_textprep.utterance import NBest

# A model numbers them in this order.
NAMES = ("egyptian", "levantine", "gulf", "moroccan")
GRAPHS = ENCODER, DECODER = "encoder.onnx", "decoder.onnx"
WINDOWS, CONTEXT, WEIGHTS = "windows.npy", "context.npz", "weights.npz"

_STANDARD_READINGS, _SURENESS = 4, (0.3, 0.5, 0.7, 0.85, 0.95)
# The columns. From SPELLING on they describe Standard Arabic, and 0 there means "not known".
SYMBOL, HINT, DIALECT, SPELLING, MARK, RIVAL_MARK, SURENESS, IS_PROCLITIC = range(8)
_SIZES = (len(SYMBOLS), 2 * len(HINTS), len(NAMES), 1 + len(LETTERS), *[1 + len(HINTS)] * 2, 7, 3)
*_OFFSETS, FEATURES = accumulate(_SIZES, initial=0)
OFFSETS = np.array(_OFFSETS)

_LETTER_IDS = np.zeros(0x700, np.uint8)
_LETTER_IDS[list(map(ord, LETTERS))] = range(len(LETTERS))
_MARK_IDS = np.zeros((2, 0x700), np.uint8)
for _marks, _id in HINT_IDS.items():
    _MARK_IDS[int(SHADDA in _marks), ord(_marks.strip(SHADDA) or "\0")] = _id


def _code_points(text: str) -> NDArray[np.uint16]:
    return np.frombuffer(text.encode("utf-16-le"), "<u2")


def letter_ids(letters: str) -> NDArray[np.uint8]:
    """Each letter's place in `LETTERS`."""
    return _LETTER_IDS[_code_points(letters)]


def hints_of(marks: Sequence[str]) -> bytes:
    """Typed marks. In a word that is mostly marked, a missing shadda means a single consonant."""
    is_thorough = 2 * sum(map(bool, marks)) >= max(len(marks), 3)
    return bytes(HINT_IDS[own] + len(HINTS) * is_thorough for own in marks)


def _mark_ids(texts: Sequence[str]) -> NDArray[np.uint8]:
    """The marks on each letter of some tidy words."""
    codes = _code_points("".join(texts) + "\0\0")
    is_mark = (codes >= ord(min(MARKS))) & (codes <= ord(max(MARKS)))
    after = np.flatnonzero(~is_mark)[:-2] + 1
    doubled = (codes[after] == ord(SHADDA)).astype(np.intp)
    return np.asarray(_MARK_IDS[doubled, (codes * is_mark)[after + doubled]])


def _opinions(found: Sequence[NBest]) -> Iterator[tuple[str, str, str, float, int]]:
    """Best reading, its letters, the next that differs before the ending, its share, proclitics."""
    for readings in found:
        stems = merged(lambda reading: reading.text.rstrip(MARKS), readings)
        best, rival = next(iter(readings)), [*stems][:2][-1]
        share = next(iter(stems.values())) / sum(stems.values())
        yield best.text, best.letters, rival, share, best.split.clitic_count


def features(words: Sequence[Word], dialect: str) -> NDArray[np.uint8]:
    """A row for each letter of one or more words, which lie end to end."""
    spellings = [word.letters for word in words]
    lengths, text = np.fromiter(map(len, spellings), np.int64), "".join(spellings)
    standard = ModelHandle(LOADERS[DIACRITIZER.name], None).get()
    found = standard.rank(spellings, [1] * len(words), _STANDARD_READINGS)
    if joined := [i for i, letters in enumerate(spellings) if second_word_at(letters)]:
        apart = Vowelizer(Models()).alone([spellings[i] for i in joined], _STANDARD_READINGS)
        for i, readings in zip(joined, apart, strict=True):
            found[i] = readings
    best, letters, rivals, shares, proclitics = zip(*_opinions(found), strict=True)
    hints = (hints_of(marks) if any(marks) else bytes(len(marks)) for _, marks in words)
    places = np.arange(len(text)) - (lengths.cumsum() - lengths).repeat(lengths)
    columns: list[Any] = [
        np.frombuffer(symbol_ids(text), np.uint8),
        np.frombuffer(b"".join(hints), np.uint8),
        np.full(len(text), NAMES.index(dialect)),
        1 + letter_ids("".join(letters)),
        1 + _mark_ids(best),
        1 + _mark_ids(rivals),
        1 + np.digitize(shares, _SURENESS).repeat(lengths),
        1 + (places < np.repeat(proclitics, lengths)),
    ]
    return np.stack(columns, 1).astype(np.uint8)
