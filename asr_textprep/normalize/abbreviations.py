"""Titles and other abbreviations that stand apart from numbers."""

import re

from asr_textprep.normalize.numbers.context import is_noun_in, plain, words_before
from asr_textprep.normalize.replacements import Replacement, spaced
from asr_textprep.script.clitics import CONJUNCTION, PREPOSITIONS, attach
from asr_textprep.script.letters import LETTERS, MARKS, TATWEEL, TEH_MARBUTA
from asr_textprep.script.tables import read_table

_ROWS = {written: said for written, *said in read_table(__file__, "abbreviations")}
_GENDERS = {
    name: gender
    for gender, names in read_table(__file__, "first_names")
    for name in plain(names).split()
}
_FORMS = "|".join(written.replace(".", r"\. ?").removesuffix(" ?") for written in _ROWS)
_MAY_HOLD_ONE = re.compile(_FORMS)
# A letter or a number just before it makes it an initial, an era or a unit.
_ABBREVIATION = re.compile(
    f"(?<![{LETTERS}{MARKS}])(?<![^{LETTERS}][{LETTERS}]\\.)(?<!^[{LETTERS}]\\.)"
    f"(?P<clitics>{CONJUNCTION}?(?:[{''.join(PREPOSITIONS)}]{TATWEEL} ?)?)(?P<written>{_FORMS})"
    f"(?:(?<=\\.)|(?![{LETTERS}{MARKS}]))(?= ?(?P<name>[{LETTERS}][{LETTERS}{MARKS}]+)?)"
)
_INITIAL = re.compile(f"(?<![{LETTERS}{MARKS}])[{LETTERS}]\\. $")


def find_abbreviations(line: str) -> list[Replacement]:
    found = []
    for match in _ABBREVIATION.finditer(line) if _MAY_HOLD_ONE.search(line) else ():
        said, *feminine = _ROWS[match["written"].replace(" ", "")]
        if feminine:  # a title
            name = plain(match["name"] or "")
            before = words_before(line[max(0, match.start() - 20) : match.start()])[:1]
            is_letter = any(is_noun_in("lettered", word) for word in before)
            if (
                len(name) < 3
                or is_letter
                or _INITIAL.search(line, max(0, match.start() - 4), match.start())
            ):
                continue
            by_ending = "feminine" if name.endswith(TEH_MARBUTA) else "masculine"
            said = feminine[0] if _GENDERS.get(name, by_ending) == "feminine" else said
        words = attach(match["clitics"].strip(" " + TATWEEL), said)
        found.append(spaced(line, *match.span(), words))
    return found
