"""Buckwalter's one-to-one ASCII transliteration."""

import re

from asr_textprep.script.tables import read_table

_ARABIC = {ascii_: arabic for ascii_, arabic, _ in read_table(__file__, "buckwalter")}
_TO_ARABIC = str.maketrans(_ARABIC)
_TO_ASCII = str.maketrans({arabic: ascii_ for ascii_, arabic in _ARABIC.items()})
# The article, or a capital or symbol inside a word, which English seldom has.
_TELLTALE = re.compile(r"^[wfbk]?Al\w|[a-z][AEHSDTZY}$*&]|^w?[<>][a-zA-Z]")


def from_buckwalter(text: str) -> str:
    return text.translate(_TO_ARABIC)


def to_buckwalter(text: str) -> str:
    return text.translate(_TO_ASCII)


def looks_like_buckwalter(text: str) -> bool:
    """Whether a good share of the words in `text` have Buckwalter's shape."""
    words = text.split()
    return sum(bool(_TELLTALE.search(word)) for word in words) > 0.2 * len(words)
