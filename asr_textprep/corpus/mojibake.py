"""Arabic that some program once read in the wrong encoding, and then saved as Unicode."""

import re
from typing import NamedTuple

from asr_textprep.script.letters import LETTERS, MARKS

# Without the letters of other languages, whose bytes are common signs.
_STANDARD = re.sub("[^\u0621-\u0652]", "", LETTERS + MARKS)


class Mojibake(NamedTuple):
    """Where such text starts, a piece of it, its encoding and the one that it was read as."""

    start: int
    text: str
    written_as: str
    read_as: str


def _misread(text: str, written_as: str, read_as: str) -> str:
    return text.encode(written_as, "ignore").decode(read_as, "ignore")


def _two_letters(*read_as: str) -> str:
    """In UTF-8 a letter is two bytes, of which the first is D8 or D9."""
    seconds: dict[str, str] = {}
    for letter in _STANDARD:
        for pair in (_misread(letter, "utf-8", wrong) for wrong in read_as):
            seconds[pair[0]] = seconds.get(pair[0], "") + re.escape(pair[1:])
    letter = "|".join(f"{first}[{own}]" for first, own in seconds.items())
    return f"(?:{letter})(?:{letter})"


_AS_LATIN = _misread(_STANDARD, "windows-1256", "latin-1")
_KINDS = (
    (re.compile(_two_letters("windows-1256")), "UTF-8", "Windows-1256"),
    (re.compile(_two_letters("latin-1", "windows-1252")), "UTF-8", "Windows-1252"),
    # A whole word of accented letters, which no European language has.
    (
        re.compile(rf"[{_AS_LATIN}](?<!\w.)[{_AS_LATIN}]{{2,}}+(?!\w)"),
        "Windows-1256",
        "Windows-1252",
    ),
)
_ARABIC = re.compile(f"[{LETTERS}]")


def _line_at(text: str, at: int) -> str:
    end = text.find("\n", at)
    return text[text.rfind("\n", 0, at) + 1 : None if end < 0 else end]


def find_mojibake(text: str) -> Mojibake | None:
    """The first of any kind. An Arabic line that quotes some accented letters is not."""
    for pattern, written_as, read_as in _KINDS:
        at = 0
        while match := pattern.search(text, at):
            line = _line_at(text, match.start())
            if written_as == "UTF-8" or not _ARABIC.search(line):
                word = text[match.start() : match.start() + 20].split()[0]
                return Mojibake(match.start(), word, written_as, read_as)
            at = text.find("\n", match.end()) % (len(text) + 1)
    return None
