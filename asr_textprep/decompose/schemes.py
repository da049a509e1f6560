"""The schemes of Diehl et al., applied to a word whose proclitics are known."""

from functools import lru_cache
from typing import Literal

from asr_textprep.diacritize.transcripts import Token
from asr_textprep.script.clitics import FUTURE, Split
from asr_textprep.script.letters import ARTICLE, SUN_LETTERS
from asr_textprep.script.markers import MARKER

Scheme = Literal["d2", "d2+al", "d2+rejoin", "d2+s"]


def split_under(scheme: Scheme, letters: str, split: Split) -> Split:
    """`split` without the future's s, unless the scheme separates it."""
    is_future = split.particle and letters[split.conjunction] == FUTURE
    return split._replace(particle=False) if is_future and scheme != "d2+s" else split


@lru_cache(200_000)
def morphemes(letters: str, split: Split, scheme: Scheme) -> tuple[str, ...]:
    """The marked proclitics and the stem of a word in standard spelling."""
    if scheme == "d2+rejoin":
        return (letters,)
    split = split_under(scheme, letters, split)
    clitics, stem = [*letters[: split.clitic_count]], split.stem(letters)
    # Before a sun letter the article sounds different, so it stays with its stem.
    article = scheme == "d2+al" and split.article and stem.startswith(ARTICLE)
    if article and stem[len(ARTICLE)] not in SUN_LETTERS:
        clitics.append(ARTICLE)
        stem = stem.removeprefix(ARTICLE)
    return (*(clitic + MARKER for clitic in clitics), stem)


def decomposed(token: Token, scheme: Scheme) -> str:
    """A word of a transcript as its morphemes, with spaces between."""
    if token.reading is None:
        return token.text
    return " ".join(morphemes(token.reading.meant.letters, token.reading.split, scheme))
