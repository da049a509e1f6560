"""The Quran's opening letters, which are said by name, and its verse signs, which are not said."""

import re
from itertools import pairwise

from asr_textprep.normalize.characters import END_OF_VERSE, signs_in
from asr_textprep.normalize.numbers.context import plain
from asr_textprep.normalize.replacements import Replacement
from asr_textprep.script.letters import LETTERS, MARKS, is_vowelized
from asr_textprep.script.tables import read_table

_SHORTEST_VERSE = 8
_MADDA = "\u0653"
_OPENINGS = {
    letters: (said, frozenset(plain(following).split()))
    for letters, said, following in read_table(__file__, "opening_letters")
}
_ANYWHERE = [letters for letters, (_, following) in _OPENINGS.items() if "any" in following]
_SURA, _END_OF_BASMALA, _GOD_SAID = "سورة", "الرحيم", "تعالى"
_IN_A_WORD = f"{LETTERS}{MARKS}{_MADDA}\u0670"
_LETTERS = "|".join(f"{_MADDA}?".join([*letters, ""]) for letters in _OPENINGS)
_OPENING = re.compile(
    f"(?<![{_IN_A_WORD}])(?:{_LETTERS})(?![{_IN_A_WORD}])"
    f"(?=(?P<gap>[^{LETTERS}]{{0,12}})(?P<next>[{_IN_A_WORD}]*))"
)
_VERSE_STARTS = re.compile(f"(?:^|[^{LETTERS} ]|{_END_OF_BASMALA}|{_GOD_SAID}|حم) *$")
_AT_START = re.compile(f" *(?:{'|'.join(_OPENINGS)})(?![{LETTERS}])")
_OPENS_A_SURA = re.compile(f"(?:{_LETTERS}) ?[({{]1[)}}] .")
_ANNOUNCING = (*_ANYWHERE, _SURA, _END_OF_BASMALA, _GOD_SAID)
_ORNATE = "\ufd3e\ufd3f"
_VERSE_SIGN = re.compile(
    f" ?(?:[{_ORNATE}] ?[0-9]{{1,3}} ?[{_ORNATE}]|{END_OF_VERSE} ?[0-9]{{0,3}}|[\u06de\u06e9])"
)
_QUOTES_A_VERSE = re.compile(f"[{_MADDA}{_ORNATE}{{*]")
_QUOTATION = re.compile(f"[{_ORNATE}][^{_ORNATE}]*[{_ORNATE}]")
_NUMBER_IN_BRACKETS = re.compile(r" ?[({]([0-9]{1,3})[)}]")
_ENDS_IN_A_NUMBER = re.compile(r"[({][0-9]{1,3}[)}][ .»\"}]*$")
_MAY_HOLD_A_SIGN = re.compile(f"[{_ORNATE}{END_OF_VERSE}\u06de\u06e9]|[({{][0-9]+[)}}]")
_ENDS_VERSE = re.compile(f"[{_ORNATE}*}}]|\\([0-9]")


def may_hold_opening(line: str) -> bool:
    """False if a line of words and plain punctuation has no opening letters. It is quick."""
    return bool(_AT_START.match(line)) or any(map(line.__contains__, _ANNOUNCING))


def find_opening_letters(line: str) -> list[Replacement]:
    """The names of the letters, vowelized."""
    found = []
    may_hold_one = may_hold_opening(line) or _QUOTES_A_VERSE.search(signs_in(line))
    for match in _OPENING.finditer(line) if may_hold_one else ():
        said, following = _OPENINGS[match[0].replace(_MADDA, "")]
        before = plain(line[max(0, match.start() - 30) : match.start()])
        next_word = plain(match["next"].replace(_MADDA, ""))
        is_verse = _ENDS_VERSE.search(match["gap"]) or next_word in following
        is_alone = len(match[0]) > 1 and match[0] == line.strip(" .")
        after_basmala = before.rstrip(" .").endswith(_END_OF_BASMALA) and not next_word
        if (
            _MADDA in match[0]
            or "any" in following
            or before.endswith(f"{_SURA} ")
            or is_alone
            or after_basmala
            or (is_verse and _VERSE_STARTS.search(before))
        ):
            found.append(Replacement(*match.span(), said))
    return found


def _bracketed_verse_numbers(line: str) -> list[re.Match[str]]:
    """Numbers in brackets end verses inside ornate brackets, or if they count up to the line's end.

    A list has its numbers before its items, so it does not end in one.
    """
    if _ORNATE[0] in line and (quotations := [*_QUOTATION.finditer(line)]):
        return [n for q in quotations for n in _NUMBER_IN_BRACKETS.finditer(line, *q.span())]
    if not _ENDS_IN_A_NUMBER.search(line, max(0, len(line) - 12)):
        return []
    signs = [*_NUMBER_IN_BRACKETS.finditer(line)]
    counts_up = all(int(second[1]) == int(first[1]) + 1 for first, second in pairwise(signs))
    has_verses = all(
        len(line[first.end() : second.start()].strip()) > _SHORTEST_VERSE
        for first, second in pairwise(signs)
    )
    is_quran = len(signs) > 1 and has_verses and is_vowelized(line)
    return signs if counts_up and (is_quran or _OPENS_A_SURA.match(line)) else []


def find_verse_signs(line: str) -> list[Replacement]:
    """The end of a verse and its number become a comma, or nothing at an end of the line."""
    if not _MAY_HOLD_A_SIGN.search(signs_in(line)):
        return []
    signs = [*_VERSE_SIGN.finditer(line)]
    if not any(char.isdigit() for sign in signs for char in sign[0]):
        signs = sorted([*signs, *_bracketed_verse_numbers(line)], key=re.Match.start)
    found = []
    for sign in signs:
        is_inner = sign.start() > 0 and line[sign.end() : sign.end() + 2].strip()[:1].isalpha()
        found.append(Replacement(*sign.span(), "، " if is_inner else ""))
    return found
