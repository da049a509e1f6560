"""The class of a vowelized word, which the word layer predicts before the word itself.

Most pairs of words are new. A plain bigram then falls back to the commonest form, whatever came
before. With the class as a step between, a preposition still calls for a genitive.
"""

import re

from asr_textprep.diacritize.convention import ARTICLE_LAM
from asr_textprep.script.clitics import CLITIC_MARKS, pronoun_suffix
from asr_textprep.script.letters import (
    ALEF,
    ALEF_MAKSURA,
    MARKS,
    SHORT_VOWELS,
    YEH,
    strip_marks,
)
from asr_textprep.script.words import WORD

_PRONOUN = pronoun_suffix(mark=f"[{MARKS}]?")
# The case vowel stands before a pronoun, and before the alef that follows fathatan.
_ENDING = re.compile(f"(?<=....)([{SHORT_VOWELS}]){_PRONOUN}$|([{MARKS}])[{ALEF}{ALEF_MAKSURA}]?$")


def word_class(form: str) -> str:
    """A token for a word's first proclitic or verb prefix, its article and its ending."""
    if not WORD.match(form):
        return f"#{form}"
    opening = form[:2] if form[0] in (*CLITIC_MARKS, YEH) else ""
    article = bool(ARTICLE_LAM.match(strip_marks(form)))
    ending = _ENDING.search(form)
    return f"#{opening}/{article:d}/{'/'.join(ending.groups('')) if ending else ''}"
