"""A line of morphemes, grouped into the words that they make."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from asr_textprep.script.clitics import CONJUNCTIONS, attach
from asr_textprep.script.letters import ARTICLE, LETTERS
from asr_textprep.script.markers import MARKED_CLITIC, MARKER, unescape

_STEM = re.compile(rf"(\W*)([{LETTERS}]+)(.*)")


class Group(NamedTuple):
    """One word, and any punctuation around it. Only an Arabic word has a stem."""

    before: str
    clitics: tuple[str, ...] = ()
    stem: str = ""
    after: str = ""

    @property
    def morphemes(self) -> str:
        return f"{MARKER} ".join((*self.clitics, self.stem))

    @property
    def joined(self) -> str:
        """The paper's fallback: the proclitics put back on the stem, by the rules of spelling."""
        return attach(self.clitics, self.stem)


def _slot(clitic: str) -> int:
    return 0 if clitic in CONJUNCTIONS else 2 if clitic == ARTICLE else 1


@lru_cache(200_000)
def _parse(token: str) -> Group:
    if clitic := MARKED_CLITIC.fullmatch(token):
        return Group(clitic[1], (clitic[2],))
    token = unescape(token)
    word = _STEM.fullmatch(token)
    return Group(word[1], (), word[2], word[3]) if word else Group(token)


def groups(line: str) -> Iterator[Group]:
    """Proclitics with no stem to join, or in an impossible order, make a group of their own."""
    waiting = None
    for group in map(_parse, line.split()):
        if waiting:
            fits = group.stem or (
                group.clitics and _slot(group.clitics[0]) > _slot(waiting.clitics[-1])
            )
            if fits and not group.before:
                group = Group(waiting.before, waiting.clitics + group.clitics, *group[2:])
            else:
                yield waiting
        waiting = group if group.clitics and not group.stem else None
        if not waiting:
            yield group
    if waiting:
        yield waiting
