"""How parts of words are marked in text, and how text that only looks like one is told apart."""

import re
from itertools import chain

from asr_textprep.script.buckwalter import from_buckwalter
from asr_textprep.script.clitics import CONJUNCTIONS, FUTURE, PARTICLE_ROLES, PREPOSITIONS
from asr_textprep.script.dialect import DIALECTS
from asr_textprep.script.letters import ARTICLE, MARKS

MARKER = "+"
# Kaldi's subword scripts end every piece but a word's last with this.
GOES_ON = "@@"
CLITICS = (*CONJUNCTIONS, *PREPOSITIONS, FUTURE, ARTICLE)
_IN_DIALECTS = (own.with_role(*PARTICLE_ROLES) for own in DIALECTS.values())
_CLITIC = "|".join(
    f"[{MARKS}]*".join([*clitic, ""]) for clitic in dict.fromkeys(chain(CLITICS, *_IN_DIALECTS))
)
# Punctuation that opens a word stays in front of its first proclitic.
MARKED_CLITIC = re.compile(rf"(\W*)({_CLITIC})\+")
_LOOKALIKE = re.compile(rf"\W*(?:{_CLITIC})\\*\+|.+@\\*@")


def is_clitic(token: str) -> bool:
    """Whether `token` is a marked proclitic, with or without vowels, in either script."""
    return token.endswith(MARKER) and bool(MARKED_CLITIC.fullmatch(from_buckwalter(token)))


def joins_next(token: str) -> bool:
    return token.endswith(GOES_ON) or is_clitic(token)


def escape(token: str) -> str:
    """A token that only looks like part of a word gets a backslash before its last character."""
    return (
        f"{token[:-1]}\\{token[-1]}" if token[-1] in "+@" and _LOOKALIKE.fullmatch(token) else token
    )


def unescape(token: str) -> str:
    return token[:-2] + token[-1] if token[-2:-1] == "\\" and _LOOKALIKE.fullmatch(token) else token
