"""Two words that were typed as one."""

import re
from functools import lru_cache

from asr_textprep.script.clitics import CONJUNCTION, PREPOSITION
from asr_textprep.script.letters import HEH, TEH_MARBUTA, bare_alefs
from asr_textprep.script.tables import read_table


def _loosely(letters: str) -> str:
    return bare_alefs(letters).replace(TEH_MARBUTA, HEH)


_PAIRS = "|".join(
    f"(?:{first.replace(' ', '|')})(?={second.replace(' ', '|')})"
    for first, second, _ in read_table(__file__, "compounds")
)
_FIRST_WORD = re.compile(f"{CONJUNCTION}?{PREPOSITION}?(?:{_loosely(_PAIRS)})")


@lru_cache(100_000)
def second_word_at(letters: str) -> int:
    """Where a second word starts in `letters`, or 0 if they are one word."""
    match = _FIRST_WORD.match(_loosely(letters))
    return match.end() if match else 0
