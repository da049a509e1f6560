"""Buckwalter's one-to-one ASCII transliteration."""

import re
from typing import Literal, get_args

from asr_textprep.script.tables import read_table

Variant = Literal["classic", "safe", "xml"]

_ROWS = read_table(__file__, "buckwalter")
_TO_ASCII = {
    variant: {ord(row[0]): ord(row[column]) for row in _ROWS}
    for column, variant in enumerate(get_args(Variant), 1)
}
_TO_ARABIC = {variant: {v: k for k, v in table.items()} for variant, table in _TO_ASCII.items()}
# The article, or a capital or symbol inside a word, which English seldom has.
_TELLTALE = re.compile(r"^[wfbk]?Al[\w<>|]|[a-z][AEHSDTZY}$*&]|^w?[<>][a-zA-Z]")


def from_buckwalter(text: str, variant: Variant = "classic") -> str:
    return text.translate(_TO_ARABIC[variant])


def to_buckwalter(text: str, variant: Variant = "classic") -> str:
    return text.translate(_TO_ASCII[variant])


def looks_like_buckwalter(text: str) -> bool:
    """Whether a good share of the words in `text` have Buckwalter's shape."""
    words = text.split()
    return sum(bool(_TELLTALE.search(word)) for word in words) > 0.2 * len(words)
