"""Phones as the Arabic Speech Corpus of Nawar Halabi writes them."""

import re

from asr_textprep.pronounce.joins import BETWEEN_WORDS, BREAK
from asr_textprep.pronounce.phones import COLOURED, LONG, ONSET, SHORT, STEM_START
from asr_textprep.script.tables import Interned, read_table

# After a pause, the article starts with a long a that is always plain, and no glottal stop.
_ARTICLE_VOWEL = "8"
_NAMES = {row[0]: row[1] for row in read_table(__file__, "halabi")}
_NAMES |= {BETWEEN_WORDS: "+", _ARTICLE_VOWEL: "aa"}
_VOWELS = SHORT + LONG + (SHORT + LONG).translate(COLOURED) + _ARTICLE_VOWEL
_EDGE = f"{BETWEEN_WORDS}\n"
_CONSONANT = f"[^{_VOWELS}{_EDGE}]"

_REWRITES = (
    (STEM_START, ""),
    (BREAK, ""),
    (f"{ONSET}a", _ARTICLE_VOWEL),
    (ONSET, "C"),
    # A doubled glide after its own vowel is a long vowel and one glide.
    ("iyy", "Iy"),
    ("uww", "Uw"),
)
# An emphatic colours the vowel after it, even through a teh marbuta. Except for ghain and khah, it
# also colours the one before, unless that is a long i or u.
_BESIDE_EMPHATIC = re.compile(
    f"(?<=[SDTZqgx])(?:at[aiu](?=n?[{_EDGE}])|[{SHORT}{LONG}])|[{SHORT}A](?=[SDTZq])"
)
# An i or u before a word's last consonant is lax, unless the word has no other syllable.
_PHONE = re.compile(
    f"(?<=[^{_EDGE}]{{2}})[iu23](?={_CONSONANT}[{_EDGE}])()|({_CONSONANT})\\2|.", re.DOTALL
)


def _name(symbols: str) -> str:
    """One phone and a space. A doubled consonant is one phone."""
    name = _NAMES.get(symbols[0], symbols[0])
    return name if name == "\n" else name[:-1] + name[-1] * len(symbols) + " "


_SPELLED = Interned(_name)


def _phone(match: re.Match[str]) -> str:
    name = _SPELLED[match[0]]
    return name if match[1] is None else name.replace("0", "1")


def in_halabi(text: str) -> str:
    """Lines of phone symbols as that corpus's phones, each with a space after it."""
    for old, new in _REWRITES:
        text = text.replace(old, new)
    return _PHONE.sub(_phone, _BESIDE_EMPHATIC.sub(lambda m: m[0].translate(COLOURED), text))
