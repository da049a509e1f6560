"""NIST's markup of a transcript: ``{ a / b / @ }``, ``(optional)`` and ``fragment-``."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

NIST_FORMATS = ("trn", "stm", "ctm")
# Alternatives nest at most this deep.
DEEPEST = 50
_SIGN = re.compile(r"([{}/]|(?<![^\s{}/])@(?![^\s{}/]))")
# In Buckwalter the braces are letters too, so they are signs only at the edges of alternatives.
_SPACED_BUCKWALTER = re.compile(r"(?<!\S)(?:(\u0671)|\u0626)(?!\S)")
_TIGHT_BUCKWALTER = re.compile(r"(?<!\S)\u0671([^\u0671/]*+/[^\u0671]*?)\u0626(?!\S)")


class LenientWord(NamedTuple):
    """A word that may be left out, or a fragment whose start or end is cut off."""

    text: str
    is_optional: bool = False
    lacks_start: bool = False
    lacks_end: bool = False

    def matches(self, other: "LenientWord") -> bool:
        if self.lacks_start:
            return other.text.endswith(self.text) and not other.lacks_end
        if self.lacks_end:
            return other.text.startswith(self.text) and not other.lacks_start
        if other.lacks_start or other.lacks_end:
            return other.matches(self)
        return self.text == other.text


class Alternatives(NamedTuple):
    """Any one of `branches` is right. An empty branch is NIST's ``@``."""

    branches: Sequence[Sequence["Part"]]


# A string is a stretch of text until it is normalized, and one word after that.
Part: TypeAlias = str | LenientWord | Alternatives
NOTHING = Alternatives([[]])


class UnbalancedError(ValueError):
    """Alternatives are opened and not closed, or nested without end."""


def restore_braces(text: str) -> str:
    """Text that was read from classic Buckwalter, with the braces of its alternatives put back."""
    if "/" not in text:
        return text
    text, spaced = _SPACED_BUCKWALTER.subn(lambda sign: "{" if sign[1] else "}", text)
    return text if spaced else _TIGHT_BUCKWALTER.sub(r"{\1}", text)


def parse_alternatives(text: str) -> list[Part]:
    """The stretches of `text` and the alternatives between them, which can be nested."""
    groups: list[list[list[Part]]] = [[[]]]  # the branches of the text, and of each open brace
    done = 0
    for sign in _SIGN.finditer(text):
        if sign[0] in "/}" and len(groups) == 1:
            continue
        if stretch := text[done : sign.start()].strip():
            groups[-1][-1].append(stretch)
        done = sign.end()
        if sign[0] == "@":
            groups[-1][-1].append(NOTHING)
        elif sign[0] == "/":
            groups[-1].append([])
        elif sign[0] == "}":
            written = list(filter(None, groups.pop()))  # sclite skips a branch without even @
            groups[-1][-1].append(Alternatives(written) if written else NOTHING)
        elif len(groups) > DEEPEST:
            break
        else:
            groups.append([[]])
    if len(groups) > 1:
        raise UnbalancedError
    return [*groups[0][0], text[done:]]


def first_reading(parts: Sequence[Part]) -> Iterator[str]:
    """The strings of `parts`, with the first branch of all alternatives."""
    for part in parts:
        if isinstance(part, Alternatives):
            yield from first_reading(part.branches[0])
        else:
            yield part if isinstance(part, str) else part.text
