"""Titles and other short forms, apart from the units and eras that follow a number."""

import re

from asr_textprep.normalize.numbers.context import (
    is_in,
    is_noun_in,
    is_stem_in,
    plain,
    words_before,
)
from asr_textprep.normalize.replacements import Replacement, spaced
from asr_textprep.script.clitics import CONJUNCTION, PREPOSITIONS, attach
from asr_textprep.script.letters import ARTICLE, LETTERS, MARKS, MEEM, TATWEEL, TEH_MARBUTA, WAW
from asr_textprep.script.tables import read_table

SHORT_FORMS = {written: row for written, *row in read_table(__file__, "abbreviations")}
_GENDERS = {
    name: gender
    for gender, names in read_table(__file__, "first_names")
    for name in plain(names).split()
}
_DIED, _PHONE = "توفي", "هاتف"


def _pattern(written: str) -> str:
    inner = re.escape(written[:-1]).replace(r"\.", r"\. ?")
    is_title = SHORT_FORMS[written][0] == "name"
    return inner + (r"(?:\.| ?/)" if is_title else re.escape(written[-1]))


_FORMS = "|".join(map(_pattern, sorted(SHORT_FORMS, key=len, reverse=True)))
_FIRST_LETTERS = f"[{''.join({written[0] for written in SHORT_FORMS} - {'('})}]"
# Every short form is a word of one or two letters, or one of a few longer ones.
_LONGER = [written for written in SHORT_FORMS if len(written) > 2 and written.isalpha()]
_MAY_HOLD_ONE = re.compile(
    f"[^{LETTERS}{MARKS}](?![{LETTERS}]{{5}})"
    f"(?:{CONJUNCTION}?{_FIRST_LETTERS}|تغ|رض|رح|.?(?:{'|'.join(_LONGER)}))(?![{LETTERS}{MARKS}])"
)
# A letter just before it makes it an initial.
_SHORT_FORM = re.compile(
    f"(?:(?<![{LETTERS}{MARKS}])|(?=\\())(?<![^{LETTERS}][{LETTERS}]\\.)(?<!^[{LETTERS}]\\.)"
    f"(?P<clitics>{CONJUNCTION}??(?:[{''.join(PREPOSITIONS)}]{TATWEEL} ?)?)(?P<written>{_FORMS})"
    f"(?:(?<=[./:)])|(?![{LETTERS}{MARKS}{TATWEEL}]))"
    f"(?=:? ?(?:(?P<name>[{LETTERS}][{LETTERS}{MARKS}]+)|(?P<number>[0-9]+))?)"
)
_INITIAL = re.compile(f"(?<![{LETTERS}{MARKS}])(?:[{LETTERS}]\\.|(?!{WAW})[{LETTERS}]) $")
_REFERENCE = re.compile("\\b[صجط] ?[0-9]+ ?$")
_NUMBER = re.compile("[0-9] ?$")


def _is_feminine(name: str) -> bool:
    return _GENDERS.get(name, "feminine" if name.endswith(TEH_MARBUTA) else "") == "feminine"


def _words(match: re.Match[str]) -> str | None:
    """What a short form stands for, if it stands where it can be one."""
    written = match["written"].replace(" ", "").replace("/", ".")
    where, said, *feminine = SHORT_FORMS[written]
    text = match.string[max(0, match.start() - 40) : match.start()]
    before, name = words_before(text), plain(match["name"] or "")
    is_letter = _INITIAL.search(text) or any(is_noun_in("lettered", word) for word in before[:1])
    after_number, number = _NUMBER.search(text), match["number"] or ""
    if where == "name":  # after a number, m is the era or the metre
        is_one = len(name) > 2 and not is_letter and not (after_number and written[0] == MEEM)
        return (feminine[0] if _is_feminine(name) else said) if is_one else None
    if where == "place":
        # Dialects write a lone sheen too, for "not" after a verb and in wesh, "what".
        is_free = not before or not before[0].isalpha() or is_in("preposition", before[0])
        is_address = after_number or any(is_stem_in("address", word) for word in before[:3])
        is_named = name.startswith(ARTICLE) or number or (len(name) > 2 and "." in written)
        is_street = (is_named and is_free) or (is_address and (name or number))
        return said if is_street and not is_letter and not match["clitics"] else None
    if where == "number":
        is_unit = after_number and not _REFERENCE.search(text)
        if not number or is_letter or is_unit or match["clitics"] or "=" in match.string:
            return None
        if said == _DIED:
            return (
                _PHONE
                if len(number) > 4 or number[0] == "0"
                else said
                if "(" in text[-2:]
                else None
            )
        return said
    if where == "honoured" and not any(is_noun_in("honoured", word) for word in before[:2]):
        return None
    return feminine[0] if feminine and before and _is_feminine(before[0]) else said


def find_abbreviations(line: str) -> list[Replacement]:
    """The short forms of a line, written out without marks."""
    found = []
    for match in _SHORT_FORM.finditer(line) if _MAY_HOLD_ONE.search(f" {line}") else ():
        if words := _words(match):
            words = attach(match["clitics"].strip(" " + TATWEEL), words)
            found.append(spaced(line, *match.span(), words))
    return found
