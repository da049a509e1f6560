"""Letters that stand alone: those that name something, and endings offered as an alternative."""

import re

from asr_textprep.normalize.characters import signs_in
from asr_textprep.normalize.numbers.context import is_noun_in, words_before
from asr_textprep.normalize.replacements import Replacement
from asr_textprep.script.letters import (
    BEH,
    FEH,
    KAF,
    LAM,
    LETTERS,
    MARKS,
    SUKUN,
    TATWEEL,
    TEH_MARBUTA,
    WAW,
    YEH,
)

_QUESTION = "أ"
_ARABIC = f"{LETTERS}{MARKS}{TATWEEL}"
_ENDING = f"{TATWEEL}*(?:[{TEH_MARBUTA}{YEH}]|ين|ات|ها)"
_OTHER_GENDER = re.compile(
    f"(?<=[{_ARABIC}]{{2}})(?:/{_ENDING}(?![{_ARABIC}])|\\({_ENDING}\\)"
    f"| ?\\({TATWEEL}*{TEH_MARBUTA}\\))"
)
# These are particles too. Any other lone letter is said by its name anyway.
_PARTICLE = re.compile(f"[ (.][{_QUESTION}{BEH}{FEH}{KAF}{LAM}{WAW}](?![^ ).،؟:])")
_CLOSES = re.compile(r"[)،؟]|\.(?!\.)|$")
_LETTER_BEFORE = re.compile(f"(?<![{_ARABIC}])(?!{WAW})[{LETTERS}] $")
_INITIAL_BEFORE = re.compile(f"(?<![{_ARABIC}])[{LETTERS}]\\.$")
_LETTER_AFTER = re.compile(f" (?!{WAW})[{LETTERS}](?![{_ARABIC}])")
_REACH = 20


def find_other_genders(line: str) -> list[Replacement]:
    """The feminine ending that forms add to a word, as English adds "(s)". It is not said."""
    signs = signs_in(line)
    endings = _OTHER_GENDER.finditer(line) if "/" in signs or "(" in signs else ()
    return [Replacement(*ending.span(), "") for ending in endings]


def _is_name(letter: str, left: str, right: str) -> bool:
    if letter == WAW:
        return right.startswith((")", ". "))
    if letter == _QUESTION or _CLOSES.match(right) or _INITIAL_BEFORE.search(left):
        return True
    is_in_row = _LETTER_BEFORE.search(left) or _LETTER_AFTER.match(right)
    return bool(is_in_row) or any(is_noun_in("lettered", word) for word in words_before(left)[:1])


def find_letter_names(line: str) -> list[Replacement]:
    """Letters that could be particles, but are labels. A sukun has them said by their names."""
    places = (match.start() for match in _PARTICLE.finditer(f" {line}"))
    return [
        Replacement(at, at + 1, line[at] + SUKUN)
        for at in places
        if _is_name(line[at], line[max(0, at - _REACH) : at], line[at + 1 : at + _REACH])
    ]
