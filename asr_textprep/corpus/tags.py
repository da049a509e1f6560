"""Tokens that are markup and not words."""

import re
from collections.abc import Iterable
from itertools import groupby, starmap
from operator import itemgetter

from asr_textprep.errors import TextprepError
from asr_textprep.script.letters import MARKS
from asr_textprep.script.tables import read_table

# Toolkits keep these for themselves, and refuse them in text and lexicons.
RESERVED = ("<s>", "</s>", "<eps>", "#0")
# MGB marks a Latin word in Buckwalter text with this.
LATIN_PREFIX = "@@LAT"
_BRACKETS = (("[", "]"), ("(", ")"), ("<", ">"))
TAG_PHONES = {
    opening + spelling + closing: phone
    for phone, names in read_table(__file__, "sounds")
    for name in names.split()
    for spelling in (name, name.capitalize(), name.upper())
    for opening, closing in _BRACKETS
} | dict(read_table(__file__, "tags"))
_IN_A_WORD = f"[\\w{MARKS}]"
_USABLE = re.compile(r"[!-/:-@\[-`{-~][\w!-~]+")


def checked_tags(tags: Iterable[str]) -> tuple[str, ...]:
    """The user's own tags."""
    if isinstance(tags, str):
        raise TypeError("expected a list of tags, not one tag")
    for tag in (tags := tuple(tags)):
        if not _USABLE.fullmatch(tag) or tag in RESERVED:
            raise TextprepError(
                f"{tag!r} cannot be a tag. Give one token that starts with a sign and that "
                "toolkits do not reserve, such as '<breath>'."
            )
    return tags


def _pattern(first: str, tags: Iterable[str]) -> str:
    """A pattern for the tags that start with `first`. A bare word is one only when it is whole."""
    rests = "|".join(re.escape(tag[1:]) for tag in sorted(tags, key=lambda tag: (-len(tag), tag)))
    if first.isalpha():
        return f"{first}(?<!{_IN_A_WORD}.)(?:{rests})(?!{_IN_A_WORD})"
    return f"{re.escape(first)}(?:{rests})"


class Tags:
    """The built-in tags, and `extra` ones."""

    def __init__(self, extra: Iterable[str] = ()) -> None:
        groups = groupby(sorted({*TAG_PHONES, *extra}), itemgetter(0))
        self.pattern = re.compile("|".join([*starmap(_pattern, groups), f"{LATIN_PREFIX}[!-~]+"]))

    def __contains__(self, token: str) -> bool:
        return bool(self.pattern.fullmatch(token))
