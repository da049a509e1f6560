"""A line as the engines see it: Arabic words, and one stand-in for every other token."""

import re

from asr_textprep.script.words import ATTACHED, DIGITS, WORD, Word, parse_word
from asr_textprep.utterance import Token

_INVISIBLE = "\u061c\u200b\u202a-\u202e\u2060-\u2069\ufeff"
NUMBER, FOREIGN, OTHER = "0", "A", "*"
_PUNCTUATION = {".": ".!…۔", "?": "?؟", ",": ",،;؛", ":": ":", "(": "([{«“", ")": ")]}»”", '"': '"'}
_SYMBOL_OF = {char: symbol for symbol, chars in _PUNCTUATION.items() for char in chars}
STAND_INS = NUMBER + FOREIGN + OTHER + "".join(_PUNCTUATION)

# Stray marks and invisible characters are not tokens, so they cannot sway their neighbours.
TOKEN = re.compile(rf"{WORD.pattern}|{DIGITS}|[A-Za-z\u00c0-\u024f]+|[^\s{ATTACHED}{_INVISIBLE}]")


def engine_tokens(token: Token) -> tuple[str, ...]:
    """An utterance's token as matches of `TOKEN`. A tag in Arabic script is one sign."""
    if token.is_arabic:
        return (token.text,)
    return (OTHER,) if WORD.search(token.text) else tuple(TOKEN.findall(token.text))


def as_word(token: str) -> Word:
    return parse_word(token) if WORD.match(token) else Word(stand_in(token), ("",))


def stand_in(token: str) -> str:
    """The symbol for a token that is not an Arabic word."""
    if token[0].isdigit():
        return NUMBER
    return FOREIGN if token[0].isalpha() else _SYMBOL_OF.get(token, OTHER)
