"""How a word's neighbours bear on its readings.

A table holds a weight for each hashed pair of a reading's trait and a neighbour's cue. So it learns
that a feminine noun ends in -it before the article, and that kunt is a verb after ʔana.
"""

import struct
from collections.abc import Sequence
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from asr_textprep.diacritize.convention import ARTICLE_LAM
from asr_textprep.diacritize.dialects.search import BEAM, Found
from asr_textprep.diacritize.dialects.sounds import LABELS, VOWEL_MARKS
from asr_textprep.diacritize.tokens import FOREIGN, NUMBER, stand_in

TABLE_SIZE = 262_139
# All that ranking needs of a token.
FACTS = np.dtype([("cues", "<u4", 5), ("readings", [("score", "<f4"), ("traits", "<u4", 3)], BEAM)])
_CUES, _READING = struct.Struct("<5I"), struct.Struct("<f3I")
_NO_READING = _READING.pack(-np.inf, 0, 0, 0)
_WORD, _FIRST, _START, _END, _IS_SPOKEN = range(5)
_WHOLE, _OPENING, _ENDING = range(3)
# The trait, the neighbour's distance, and its cue.
_PAIRS = (
    (_ENDING, 1, _IS_SPOKEN),
    (_ENDING, 1, _FIRST),
    (_ENDING, 1, _START),
    (_ENDING, 1, _END),
    (_ENDING, 1, _WORD),
    (_ENDING, -1, _END),
    (_ENDING, -1, _WORD),
    (_OPENING, -1, _WORD),
    (_WHOLE, -1, _WORD),
    (_WHOLE, 1, _WORD),
    (_WHOLE, 1, _START),
    (_WHOLE, 1, _IS_SPOKEN),
)
_VOWELS = bytes(list(VOWEL_MARKS).index(label.vowel) for label in LABELS).ljust(256)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def word_facts(letters: str, found: Found) -> bytes:
    """The `FACTS` of a word with these readings."""
    spelling = letters.encode("utf-16-le")
    whole, first, last = crc32(spelling), crc32(spelling[:2]), crc32(spelling[-2:])
    parts = [_CUES.pack(whole, first, crc32(spelling[:4]), last, 1)]
    # A noun with the article is never in construct.
    article = bytes([bool(ARTICLE_LAM.match(letters))])
    for labels, score in found:
        ending = article + labels[-2:-1].translate(_VOWELS) + labels[-1:]
        traits = crc32(labels, whole), crc32(labels[:1], first), crc32(ending, last)
        parts.append(_READING.pack(score, *traits))
    return b"".join(parts) + _NO_READING * (BEAM - len(found))


def sign_facts(token: str) -> bytes:
    """Those of any other token. Punctuation is like the end of a line."""
    symbol = stand_in(token)
    cues = (ord(symbol),) * 4 + (1,) if symbol in (NUMBER, FOREIGN) else (0,) * 5
    return _CUES.pack(*cues) + _READING.pack(0, 0, 0, 0) + _NO_READING * (BEAM - 1)


def table_rows(facts: NDArray[Any], line_lengths: Sequence[int]) -> NDArray[np.int64]:
    """For the `FACTS` of running tokens, the rows of their weights: [pair, token, reading]."""
    # Each line is set between two edges, whose cues are 0.
    places = np.arange(len(facts)) + np.arange(1, len(line_lengths) + 1).repeat(line_lengths)
    cues = np.zeros((len(facts) + len(line_lengths) + 1, 5), np.uint64)
    cues[places] = facts["cues"]
    traits = facts["readings"]["traits"].astype(np.uint64) << np.uint64(32)
    keys = [
        traits[..., trait]
        + (cues[places + distance, cue, None] * np.uint64(16) + np.uint64(number))
        for number, (trait, distance, cue) in enumerate(_PAIRS)
    ]
    hashes = (np.stack(keys) * _MIXER) >> np.uint64(32)
    return np.asarray(hashes * np.uint64(TABLE_SIZE) >> np.uint64(32)).view(np.int64)
