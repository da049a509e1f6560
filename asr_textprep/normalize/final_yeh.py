"""A Persian keyboard has one letter for a final yeh and an alef maksura. The word says which."""

import re
from collections.abc import Mapping
from functools import cache

from asr_textprep.script.clitics import CONJUNCTION, FUTURE, PREPOSITION
from asr_textprep.script.letters import (
    ALEF,
    ALEF_MAKSURA,
    ARTICLE,
    DAGGER_ALEF,
    FATHA,
    FATHATAN,
    KASRA,
    LAM,
    YEH,
    bare_alefs,
)
from asr_textprep.script.tables import read_table
from asr_textprep.script.words import WORD, parse_word

# The letter, and its isolated and final shapes.
PERSIAN_YEHS = "\u06cc\ufbfc\ufbfd"
_FINAL = re.compile(f"([\u064b-\u0652]*)[{PERSIAN_YEHS}]([\u064b-\u0652{DAGGER_ALEF}]*)\\W*$")
_PROCLITIC = re.compile(f"{CONJUNCTION}|{PREPOSITION}|{FUTURE}|{ARTICLE}")
# 'Ali, the name, is spelled like 'ala, "on". These stand beside the name.
_ALI = "عل"
_BEFORE_ALI = re.compile(r"\b(?:[اإ]مام|ال[اإ]مام|ابن|بن|[أا]ب[وي]|الشيخ|السيد|سيدنا|الدكتور|يا) $")
_AFTER_ALI = re.compile(r" (?:بن|ابن|عليه السلام|رضي|رضی)\b")


@cache
def _table() -> dict[str, str]:
    rows = read_table(__file__, "final_yeh")
    return {word[:-1]: word[-1] for (row,) in rows for word in row.split()}


def look_up(stem: str, table: Mapping[str, str]) -> str:
    """The last letter after `stem`: as `table` has it, with or without proclitics, or else yeh."""
    while stem not in table:
        proclitic = _PROCLITIC.match(stem)
        if not proclitic or len(stem) - proclitic.end() < 2:
            return YEH
        stem = ALEF + stem[1:] if stem.startswith(LAM * 2) else stem[proclitic.end() :]
    return table[stem]


def _decided(word: re.Match[str]) -> str:
    final = _FINAL.search(word[0][-8:])
    if not final:
        return word[0]
    before, own = final.groups()
    if FATHATAN in before + own or DAGGER_ALEF in own or (FATHA in before and not own):
        letter = ALEF_MAKSURA
    elif own or KASRA in before:
        letter = YEH
    else:
        stem, line = bare_alefs(parse_word(word[0]).letters[:-1]), word.string
        is_name = stem == _ALI and (
            _BEFORE_ALI.search(line, max(0, word.start() - 10), word.start())
            or _AFTER_ALI.match(line, word.end())
        )
        letter = YEH if is_name else look_up(stem, _table())
    place = len(word[0]) - len(final[0]) + len(before)
    return word[0][:place] + letter + word[0][place + 1 :]


def with_final_yehs(line: str) -> str:
    """`line` with each Persian yeh that ends a word as a yeh or an alef maksura."""
    return WORD.sub(_decided, line) if any(map(line.__contains__, PERSIAN_YEHS)) else line
