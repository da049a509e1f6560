"""Words whose spelling hides a long vowel or holds a silent letter."""

import re

from asr_textprep.script.letters import (
    ALEF,
    ALEF_HAMZA_ABOVE,
    ALEF_MAKSURA,
    ARTICLE,
    BEH,
    DAGGER_ALEF,
    FATHA,
    FEH,
    HEH,
    KAF,
    LAM,
    LETTERS,
    MARKS,
    SHADDA,
    TEH_MARBUTA,
    WAW,
    strip_marks,
)
from asr_textprep.script.tables import read_table

_ROWS = read_table(__file__, "irregular_spellings")
_SAID = {written: said for written, said, _, _ in _ROWS}
_M = f"[{MARKS}]*"
_END = "(?=\n)"
_PROCLITICS = (
    f"(?:{ALEF_HAMZA_ABOVE}{_M})?(?:[{WAW}{FEH}]{_M})?(?:[{BEH}{KAF}{LAM}]{_M})?"
    f"(?:{ALEF}?{_M}{LAM}{_M})?"
)
# After the article, a stem's first letter may be doubled: ar-rahman.
_IRREGULAR = re.compile(
    f"\n({_PROCLITICS})("
    + "|".join(
        f"{written[0]}{SHADDA}?{written[1:]}{_END * (follows == 'none')}"
        for written, _, follows, _ in _ROWS
    )
    + ")"
)
_BARE_IRREGULAR = re.compile(
    f"{_PROCLITICS}(?:{'|'.join(map(strip_marks, _SAID))})|.*(?:{ARTICLE}|{LAM}){LAM}{HEH}.?$"
)
# The Quran seats a long a on waw or alef maksura: salat, hudahum.
_SEATED_DAGGER = re.compile(
    f"{WAW}{DAGGER_ALEF}(?={TEH_MARBUTA})|{ALEF_MAKSURA}{DAGGER_ALEF}(?={_M}[{LETTERS}])"
)
_DAGGER = re.compile(f"(?<![{ALEF_MAKSURA}{ALEF}]){DAGGER_ALEF}({_M})")


def _respelled(match: re.Match[str]) -> str:
    proclitics, written = match.groups()
    doubled = SHADDA if written[1] == SHADDA else ""
    said = _SAID[written.replace(doubled, "", 1)]
    return f"\n{proclitics}{said[0]}{doubled}{said[1:]}"


def regular_spelling(words: str) -> str:
    """Fully vowelized words, each between newlines, respelled so that the regular rules hold."""
    return _IRREGULAR.sub(_respelled, words)


def without_dagger_alef(word: str) -> str:
    """Standard spelling: the small alef becomes a full one, except where custom leaves it out."""
    seated = _SEATED_DAGGER.sub(ALEF, word)
    alef = "" if _BARE_IRREGULAR.match(strip_marks(seated)) else ALEF
    return _DAGGER.sub(rf"\1{FATHA}{alef}", seated).replace(DAGGER_ALEF, "")
