"""How a proclitic is marked in text, and how text that only looks like one is told apart."""

import re

from asr_textprep.script.buckwalter import from_buckwalter
from asr_textprep.script.clitics import CONJUNCTIONS, FUTURE, PREPOSITIONS
from asr_textprep.script.letters import ARTICLE, strip_marks

MARKER = "+"
_CLITIC = "|".join((*CONJUNCTIONS, *PREPOSITIONS, FUTURE, ARTICLE))
# Punctuation that opens a word stays in front of its first proclitic.
MARKED_CLITIC = re.compile(rf"(\W*)({_CLITIC})\+")
_LOOKALIKE = re.compile(rf"\W*(?:{_CLITIC})\\*\+")


def is_clitic(token: str) -> bool:
    """Whether `token` is a marked proclitic, with or without vowels, in either script."""
    return token.endswith(MARKER) and bool(
        MARKED_CLITIC.fullmatch(strip_marks(from_buckwalter(token)))
    )


def escape(token: str) -> str:
    """A token that is not a proclitic but looks like one gets a backslash before its plus."""
    return token[:-1] + "\\" + MARKER if _LOOKALIKE.fullmatch(token) else token


def unescape(token: str) -> str:
    return token[:-2] + MARKER if token.endswith("\\+") and _LOOKALIKE.fullmatch(token) else token
