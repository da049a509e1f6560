"""Two words that were typed as one."""

import re

from asr_textprep.script.clitics import CONJUNCTION, PREPOSITION
from asr_textprep.script.letters import ALEFS, HEH, TEH_MARBUTA
from asr_textprep.script.tables import read_table


def _loosely(pattern: str) -> str:
    return re.sub(f"[{ALEFS}]", f"[{ALEFS}]", pattern).replace(TEH_MARBUTA, f"[{TEH_MARBUTA}{HEH}]")


def _first_word(*tables: str) -> re.Pattern[str]:
    pairs = "|".join(
        f"(?:{first.replace(' ', '|')})(?={second.replace(' ', '|')})"
        for table in tables
        for first, second, _ in read_table(__file__, table)
    )
    return re.compile(f"{CONJUNCTION}?{PREPOSITION}?(?:{_loosely(pairs)})")


_FIRST_WORD = {False: _first_word("compounds"), True: _first_word("compounds", "formulas")}


def second_word_at(letters: str, *, formulas: bool = True) -> int:
    """Where a second word starts in `letters`, or 0 if they are one word."""
    match = _FIRST_WORD[formulas].match(letters)
    return match.end() if match else 0
