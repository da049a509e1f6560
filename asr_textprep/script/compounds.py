"""Two words that were typed as one."""

import re

from asr_textprep.script.clitics import CONJUNCTION, PREPOSITION
from asr_textprep.script.letters import ALEFS, HEH, TEH_MARBUTA
from asr_textprep.script.tables import read_table


def _loosely(pattern: str) -> str:
    return re.sub(f"[{ALEFS}]", f"[{ALEFS}]", pattern).replace(TEH_MARBUTA, f"[{TEH_MARBUTA}{HEH}]")


_PAIRS = "|".join(
    f"(?:{first.replace(' ', '|')})(?={second.replace(' ', '|')})"
    for first, second, _ in read_table(__file__, "compounds")
)
_FIRST_WORD = re.compile(f"{CONJUNCTION}?{PREPOSITION}?(?:{_loosely(_PAIRS)})")


def second_word_at(letters: str) -> int:
    """Where a second word starts in `letters`, or 0 if they are one word."""
    match = _FIRST_WORD.match(letters)
    return match.end() if match else 0
