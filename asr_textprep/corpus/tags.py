"""Tokens that are markup and not words."""

import re
from collections.abc import Iterable

from asr_textprep.errors import TextprepError
from asr_textprep.script.tables import read_table

# Toolkits keep these for themselves, and refuse them in text and lexicons.
RESERVED = ("<s>", "</s>", "<eps>", "#0")
TAG_PHONES = dict(read_table(__file__, "tags"))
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


class Tags:
    """The built-in tags, and `extra` ones."""

    def __init__(self, extra: Iterable[str] = ()) -> None:
        listed = sorted({*TAG_PHONES, *extra}, key=lambda tag: (-len(tag), tag))
        # MGB marks a Latin word in Buckwalter text with a prefix.
        self.pattern = re.compile("|".join([*map(re.escape, listed), "@@LAT[!-~]+"]))

    def __contains__(self, token: str) -> bool:
        return bool(self.pattern.fullmatch(token))
