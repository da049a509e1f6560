"""The schemes of Diehl et al., applied to a word whose proclitics are known."""

import re
from typing import Literal

from asr_textprep.script.clitics import FUTURE
from asr_textprep.script.letters import ARTICLE, MARKS, SUN_LETTERS
from asr_textprep.script.markers import MARKER
from asr_textprep.utterance import Parse

Scheme = Literal["d2", "d2+al", "d2+rejoin", "d2+s"]

_MARKED_LETTER = re.compile(f".[{MARKS}]*")


def morphemes(parse: Parse, scheme: Scheme, text: str) -> list[str]:
    """The proclitics and then the stem of `text`, which is the parse's letters with any marks."""
    letters, split = parse
    count = split.conjunction + split.particle
    if scheme == "d2+rejoin" or not (count or (split.article and scheme == "d2+al")):
        return [text]
    if split.particle and letters[count - 1] == FUTURE and scheme != "d2+s":
        split, count = split._replace(particle=False), count - 1
    stem = split.stem(letters)
    marked = list(text) if text == letters else _MARKED_LETTER.findall(text)
    # The letters that li took from the article come back bare.
    clitics, rest = marked[:count], [*stem[: len(stem) - len(letters) + count], *marked[count:]]
    if split.particle > 1:
        clitics[split.conjunction :] = ["".join(clitics[split.conjunction :])]
    # Before a sun letter the article sounds different, so it stays with its stem.
    has_article = split.article and stem.startswith(ARTICLE)
    if scheme == "d2+al" and has_article and stem[len(ARTICLE)] not in SUN_LETTERS:
        return [*clitics, "".join(rest[:2]), "".join(rest[2:])]
    return [*clitics, "".join(rest)]


def decomposed(parse: Parse, scheme: Scheme, text: str = "") -> str:
    """A word's `morphemes` as text, each proclitic with its marker and a space."""
    return f"{MARKER} ".join(morphemes(parse, scheme, text or parse.letters))
