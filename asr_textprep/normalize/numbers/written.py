"""A run of digits as it stands in a line, and what a parser makes of it."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from asr_textprep.normalize.numbers.context import is_noun_in, plain
from asr_textprep.normalize.numbers.declension import State
from asr_textprep.normalize.numbers.quantities import Link, Quantity
from asr_textprep.script.letters import LETTERS, MARKS, TATWEEL

_NEXT_WORDS = re.compile(f" ?([{LETTERS}{MARKS}{TATWEEL}]*)" * 2)
_SEPARATOR = re.compile(" ?([-–/:]) ?")
_BETWEEN = "بين"
# The second end of a range, which the month or the counted noun follows.
OTHER_END = re.compile(f" (?:[إا]ل[ىي]|حتى|[أا]و|و) ?(?:ال{TATWEEL}? ?)?[0-9][0-9.,:]*")


def next_words(text: str) -> tuple[str, str]:
    """The two plain Arabic words that `text` starts with. Either can be empty."""
    words = _NEXT_WORDS.match(text)
    return (plain(words[1]), plain(words[2])) if words else ("", "")


@dataclass
class Written:
    """A run of digits and separators, and what stands around it."""

    digits: str
    text_before: str
    before: list[str]
    """As `context.words_before` gives them."""
    after: str
    definite: bool = False
    """Whether the article is attached to it."""
    symbol: str = ""
    """A currency or percent sign in front of it."""
    after_plus: bool = False
    parts: list[str] = field(init=False)
    separators: str = field(init=False)

    def __post_init__(self) -> None:
        pieces = _SEPARATOR.split(self.digits)
        self.parts, self.separators = pieces[::2], "".join(pieces[1::2]).replace("–", "-")

    @property
    def previous(self) -> str:
        return self.before[0] if self.before else ""

    @cached_property
    def following(self) -> tuple[str, str]:
        return next_words(self.after)

    @property
    def whole(self) -> int | None:
        """The value, if it is a short run of digits and nothing else."""
        return int(self.digits) if self.digits.isdigit() and len(self.digits) <= 4 else None

    @property
    def range_link(self) -> Link:
        """The word for a dash between two ends."""
        return "and" if self.previous.endswith(_BETWEEN) else "to"

    def is_near(self, name: str, words: int = 1) -> bool:
        """Whether one of the last few words before the number is in a class of context words."""
        return any(is_noun_in(name, word) for word in self.before[:words])


class Parsed(NamedTuple):
    """A quantity, and how it is tied to the words around it."""

    quantity: Quantity
    length: int = 0
    """How many characters after the digits it stands for."""
    state: State = State.INDEFINITE
    noun: str = ""
    """The plain word that gives it its gender."""
    is_plural: bool = False
    """Whether that word's place calls for a plural."""
    head: int | None = None
    """Which of the words before it is the noun whose case it takes, as an ordinal does."""
    closing: str = ""
    """A bracket that stood between the number and its unit."""
