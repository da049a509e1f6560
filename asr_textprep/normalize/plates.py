"""Number plates, whose digits are said one by one."""

import re

from asr_textprep.normalize.numbers.amounts import measure_of
from asr_textprep.normalize.numbers.context import is_plural, is_stem_in, sentence_before
from asr_textprep.normalize.numbers.parser import may_hold_number
from asr_textprep.normalize.numbers.quantities import Code
from asr_textprep.normalize.numbers.verbalizer import verbalize
from asr_textprep.normalize.replacements import Replacement, spaced
from asr_textprep.script.letters import LETTERS, MARKS, SUKUN, TATWEEL, WAW

_LETTER = f"[{LETTERS}]{TATWEEL}?"
_ROW = f"(?:{_LETTER}(?:[ -]{_LETTER}){{1,3}}|[A-Z](?: ?[A-Z]){{1,2}})"
_PLATE = re.compile(
    f"(?<![\\w{MARKS}])(?<![0-9][.,:/])(?:(?P<first>{_ROW}) ?[-/]? ?)?(?P<digits>[0-9]{{2,5}})"
    f"(?(first)| ?[-/]? ?(?P<last>{_ROW}))(?![\\w{MARKS}%]|[.,:/][0-9])"
)
_WORDS_BEFORE, _REACH = 5, 60


def _is_plate(line: str, match: re.Match[str]) -> bool:
    """It needs the word "plate" before it, or else three Arabic letters that are not "and"."""
    if match["first"]:
        of = measure_of(line[match.end() : match.end() + _REACH])
        if of.is_certain or is_plural(of.noun):
            return False
    before = sentence_before(line[max(0, match.start() - _REACH) : match.start()])
    if any(is_stem_in("plate", word) for word in before[:_WORDS_BEFORE]):
        return True
    letters = re.findall(f"(?!{WAW})[{LETTERS}]", match["first"] or "")
    # A company's initials, such as those of "Ltd.", can stand before a year.
    return (
        len(letters) == 3 and len(match["digits"]) > 2 and match["digits"][:2] not in ("19", "20")
    )


def find_plates(line: str) -> list[Replacement]:
    """The digits of each plate as vowelized words, and a sukun on a letter that reads as "and"."""
    found = []
    for match in _PLATE.finditer(line) if may_hold_number(line) else ():
        if _is_plate(line, match):
            found.append(spaced(line, *match.span("digits"), verbalize(Code((match["digits"],)))))
            places = (at for at in range(*match.span()) if line[at] == WAW)
            found += [Replacement(at, at + 1, WAW + SUKUN) for at in places]
    return sorted(found)
