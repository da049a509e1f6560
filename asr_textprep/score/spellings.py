"""Whether two phrases spell the same spoken words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from asr_textprep.script.clitics import CONJUNCTION, PREPOSITION
from asr_textprep.script.letters import ALEF, BEH, FEH, FOLDINGS, LAM, LOAN_LETTERS, TEH, WAW, YEH
from asr_textprep.script.tables import CACHED_WORDS, read_table

# The most spellings that are made of a phrase, and the most words that the rules join.
_MOST_FORMS, _LONGEST_PHRASE = 200, 4
_GAF = "\N{ARABIC LETTER GAF}"  # which the rules match with qaf and jeem
_NO_LOANS = str.maketrans(LOAN_LETTERS | {_GAF: _GAF})
# What no rule changes: the consonants other than weak ones, with those of a like sound merged.
_SKELETON = str.maketrans("ثسطذزظگج", "تتتددضقق", "اويهحءؤئلنمعر ")
_PROCLITICS = re.compile(f"{CONJUNCTION}?{PREPOSITION}?(?:{ALEF}?{LAM})?")
_NUMBER_PARTS = read_table(__file__, "number_parts")
_PART = "|".join(f"({pattern})" for _, pattern in _NUMBER_PARTS)
_NUMBER_WORD = re.compile(
    f"({CONJUNCTION}??{PREPOSITION}??)(?:{ALEF}?{LAM})??(?:{_PART})(?:{_PART})??"
)
_PERCENT = re.compile(f"{FEH}{YEH}?(?=<100>)")
# Without marks, alfan (a thousand) and alfaa (two thousand of) are one spelling.
_ONE_OR_TWO = re.compile(f"(?<=...){ALEF}$")
_COUNTED_ENDING = re.compile(f"(?<=...){ALEF}{TEH}?$")
_THIRD, _STANDARD_THIRD = re.compile("تلت$"), "ثلث"


class ReadWord(str):
    """A word that was read out from digits, whose case, gender and dialect are therefore open."""

    in_dialects: tuple[tuple[int, Sequence[str]], ...] = ()
    """The length of a stretch that starts here, and a dialect's words for that stretch."""


class Rule(NamedTuple):
    for_dialect: bool
    pattern: re.Pattern[str]
    replacement: str


def folded(word: str) -> str:
    """Without marks, hamza on alef, final dots, or the extra dots of p, ch and v."""
    return FOLDINGS["mgb3"](word).translate(_NO_LOANS)


_RULES = [
    Rule(where == "dialect", re.compile(pattern), "" if replacement == "-" else replacement)
    for where, pattern, replacement, _, _ in read_table(__file__, "respellings")
]
_DIALECT_SIGNS = frozenset(
    conjunction + folded(word)
    for (row,) in read_table(__file__, "dialect_signs")
    for word in row.split()
    for conjunction in ("", WAW)
)


def has_dialect(words: Iterable[str]) -> bool:
    return not _DIALECT_SIGNS.isdisjoint(words)


@lru_cache(CACHED_WORDS)
def _forms(phrase: str, is_dialect: bool) -> frozenset[str]:
    """What the rules can make of a `folded` phrase, without its spaces."""
    found = {phrase: None}
    for for_dialect, pattern, replacement in _RULES:
        if (is_dialect or not for_dialect) and len(found) < _MOST_FORMS:
            for form in list(filter(pattern.search, found)):
                found[pattern.sub(replacement, form)] = None
    return frozenset(form.replace(" ", "") for form in found)


def _are_alike(first: str, second: str, is_dialect: bool) -> bool:
    """Words can be joined or apart, but a letter that moves to the next word makes other words."""
    if first == second:
        return True
    ours, theirs = first.split(), second.split()
    if min(len(ours), len(theirs)) > 1 and ours[0] != theirs[0] and ours[-1] != theirs[-1]:
        return False
    return not _forms(first, is_dialect).isdisjoint(_forms(second, is_dialect))


@lru_cache(CACHED_WORDS)
def _number_parts(word: str) -> str:
    """A number word as its proclitics and the values of its parts. A noun loses its ending."""
    if not (match := _NUMBER_WORD.fullmatch(word)):
        return _COUNTED_ENDING.sub("", word)
    parts = zip(_NUMBER_PARTS * 2, match.groups()[1:], strict=True)
    return match[1] + "".join(f"<{value}>" for (value, _), found in parts if found)


def _as_numbers(words: Sequence[str]) -> set[str]:
    """The same for any two ways to inflect a number's words, and different for another value."""
    duals = [word if isinstance(word, ReadWord) else _ONE_OR_TWO.sub(YEH, word) for word in words]
    parts = ("".join(map(_number_parts, own)) for own in (words, duals))
    # Without hamza, wa-ahad ("and one", in "and eleven") is spelled as waahid ("one").
    return {_PERCENT.sub(BEH, own).replace(f"{WAW}<1><10>", "<1><10>") for own in parts}


def _as_dialect_numbers(words: Sequence[str]) -> set[str]:
    """Here tilt, "a third", is kept apart from talat, "three", which is spelled like it."""
    return _as_numbers([_THIRD.sub(_STANDARD_THIRD, word) for word in words])


@cache
def _built_in(is_dialect: bool) -> list[list[str]]:
    rows = read_table(__file__, "spellings")
    return [list(map(folded, row)) for where, *row in rows if is_dialect or where != "dialect"]


class Match(NamedTuple):
    """Where the same spoken words are in each of two sequences."""

    first: range
    second: range


def _dialect_matches(read: Sequence[str], said: Sequence[str]) -> Iterator[Match]:
    """Where `said` has a dialect's words for digits of `read`: "six less a quarter" for 5:45."""
    for at, word in enumerate(read):
        for length, words in word.in_dialects if isinstance(word, ReadWord) else ():
            keys = _as_dialect_numbers(words)
            for start in range(len(said)) if at + length <= len(read) else ():
                # Each word can have its "and" apart, or be two: "five hundred".
                for end in range(start + 1, min(len(said), start + 3 * len(words)) + 1):
                    if not keys.isdisjoint(_as_dialect_numbers(said[start:end])):
                        yield Match(range(at, at + length), range(start, end))


class Spellings:
    """The built-in rules and lists, and `variants`: groups of `folded` phrases that are one."""

    def __init__(self, variants: Sequence[Sequence[str]] = ()) -> None:
        self._groups: dict[bool, dict[str, list[int]]] = {False: {}, True: {}}
        for is_dialect, groups in self._groups.items():
            for number, group in enumerate([*_built_in(is_dialect), *variants]):
                for phrase in group:
                    groups.setdefault(phrase.replace(" ", ""), []).append(number)
        lengths = (phrase.count(" ") + 1 for group in variants for phrase in group)
        self._longest = max([_LONGEST_PHRASE, *lengths])
        self._keys = lru_cache(CACHED_WORDS)(self._keys_of)

    def _keys_of(self, phrase: str, is_dialect: bool) -> list[tuple[str, int]]:
        """Its skeleton with -1, and its proclitics with each listed group that the rest is in."""
        joined, groups = phrase.replace(" ", ""), self._groups[is_dialect]
        proclitics = _PROCLITICS.match(joined)
        # Behind a proclitic, a word of one or two letters would match the end of many others.
        cuts = range(1 + min(proclitics.end() if proclitics else 0, max(0, len(joined) - 3)))
        if joined[:1] == WAW and len(joined) == 3:
            cuts = range(2)
        listed = [(joined[:n], group) for n in cuts for group in groups.get(joined[n:], ())]
        return [(joined.translate(_SKELETON), -1), *listed]

    def _phrases(self, words: Sequence[str]) -> Iterator[tuple[range, str]]:
        for start in range(len(words)):
            for end in range(start + 1, min(len(words), start + self._longest) + 1):
                yield range(start, end), " ".join(words[start:end])

    def matches(self, first: Sequence[str], second: Sequence[str], is_dialect: bool) -> set[Match]:
        """Every stretch of `first` and of `second` that are the same spoken words."""
        index: dict[tuple[str, int], list[tuple[range, str]]] = {}
        for span, phrase in self._phrases(first):
            for key in self._keys(phrase, is_dialect):
                index.setdefault(key, []).append((span, phrase))
        found = {
            Match(span, other_span)
            for other_span, other in self._phrases(second)
            for key in self._keys(other, is_dialect)
            for span, phrase in index.get(key, ())
            if key[1] >= 0 or _are_alike(phrase, other, is_dialect)
        }
        if ReadWord in map(type, (*first, *second)):
            found.update(self._number_matches(first, second), _dialect_matches(first, second))
            found.update(Match(ours, theirs) for theirs, ours in _dialect_matches(second, first))
        return found

    def _number_matches(self, first: Sequence[str], second: Sequence[str]) -> Iterator[Match]:
        ours, theirs = (
            [(span, words[span.start : span.stop]) for span, _ in self._phrases(words)]
            for words in (first, second)
        )
        index: dict[str, list[tuple[range, Sequence[str]]]] = {}
        for span, words in ours:
            for key in _as_numbers(words):
                index.setdefault(key, []).append((span, words))
        for other_span, others in theirs:
            for span, words in (own for key in _as_numbers(others) for own in index.get(key, ())):
                if any({*map(type, own)} == {ReadWord} for own in (words, others)):
                    yield Match(span, other_span)
