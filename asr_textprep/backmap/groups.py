"""A line of morphemes or subword pieces, grouped into the words that they make."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat, starmap
from typing import NamedTuple

from asr_textprep.corpus.tags import TAG_PHONES
from asr_textprep.script.clitics import CONJUNCTIONS, attach
from asr_textprep.script.letters import ARTICLE, FEH, LETTERS, MARKS, WAW, strip_marks
from asr_textprep.script.markers import CLITICS, GOES_ON, MARKED_CLITIC, MARKER, unescape
from asr_textprep.script.tables import CACHED_WORDS
from asr_textprep.script.words import CLUSTER

_STEM = re.compile(rf"(\W*)([{LETTERS}][{LETTERS}{MARKS}]*)(.*)")
# SentencePiece starts each word's first piece with this.
_WORD_START = "\u2581"
_TAGS = {start + tag for tag in TAG_PHONES for start in ("", _WORD_START)}


class Group(NamedTuple):
    """One word, and any punctuation around it. Only an Arabic word has a stem."""

    before: str
    clitics: tuple[str, ...] = ()
    stem: str = ""
    after: str = ""
    tokens: int = 1
    """How many tokens of the line it is made of."""
    joined: str = ""
    """The paper's fallback: the proclitics put back on the stem, by the rules of spelling."""
    rivals: tuple[str, ...] = ()
    """Other ways to join it, where the spelling depends on its case or part of speech."""

    @property
    def morphemes(self) -> str:
        return f"{MARKER} ".join((*self.clitics, self.stem))


def joined(clitics: tuple[str, ...], stem: str) -> str:
    """Each letter keeps its marks. Those that li takes from the article are bare."""
    text = "".join([*clitics, stem])
    if (bare := strip_marks(text)) == text:
        return attach(clitics, stem)
    lost = len(bare) - len(attach([*map(strip_marks, clitics)], strip_marks(stem)))
    at = sum(strip_marks(clitic) != ARTICLE for clitic in clitics)
    clusters = CLUSTER.findall(text)
    return "".join(clusters[:at] + clusters[at + lost :])


def slot(clitic: str) -> int:
    """Its place in the order of proclitics: conjunction, particle, article."""
    clitic = strip_marks(clitic)
    return 0 if clitic in CONJUNCTIONS else 2 if clitic == ARTICLE else 1


def _may_follow(clitics: tuple[str, ...], clitic: str) -> bool:
    """In Moroccan, f- is also the preposition "in", and so can follow "and"."""
    is_in = [*map(strip_marks, (*clitics, clitic))] == [WAW, FEH]
    return is_in or slot(clitic) > slot(clitics[-1])


@lru_cache(CACHED_WORDS)
def _parse(token: str, tokens: int) -> Group:
    if clitic := MARKED_CLITIC.fullmatch(token):
        return Group(clitic[1], (clitic[2],), tokens=tokens, joined=clitic[2])
    token = unescape(token)
    word = _STEM.fullmatch(token)
    return (
        Group(word[1], (), word[2], word[3], tokens, word[2])
        if word
        else Group(token, tokens=tokens)
    )


@lru_cache(CACHED_WORDS)
def _extended(waiting: Group, group: Group) -> Group | None:
    """Proclitics with what follows them, if it is a stem or a proclitic that may come next."""
    fits = group.stem or (group.clitics and _may_follow(waiting.clitics, group.clitics[0]))
    if group.before or not fits:
        return None
    clitics, tokens = waiting.clitics + group.clitics, waiting.tokens + group.tokens
    return Group(
        waiting.before, clitics, group.stem, group.after, tokens, joined(clitics, group.stem)
    )


def _whole_tokens(line: str) -> Iterator[tuple[str, int]]:
    """Subword pieces put together, each result with how many it took."""
    pieces, token, count = line.split(), "", 0
    by_starts = line.lstrip().startswith(_WORD_START)
    for piece, following in zip(pieces, [*pieces[1:], None], strict=True):
        count += 1
        if by_starts:
            token += piece.replace(_WORD_START, "")
            goes_on = following and not following.startswith(_WORD_START)
            # A recogniser can leave out the sign before a clitic's stem.
            goes_on = goes_on and not (
                MARKED_CLITIC.fullmatch(token) and _STEM.match(following or "")
            )
        elif goes_on := piece.endswith(GOES_ON) and piece != GOES_ON:
            is_clitic = not token and piece.removesuffix(GOES_ON) in CLITICS
            token += piece.removesuffix(GOES_ON) + MARKER * is_clitic
            goes_on = following and not is_clitic
        else:
            token += piece
        if goes_on and (piece in _TAGS or following in _TAGS):
            goes_on = False
        if token and not goes_on:
            yield token, count
            token, count = "", 0


def groups(line: str) -> Iterator[Group]:
    """Proclitics with no stem to join, or in an impossible order, make a group of their own."""
    has_pieces = GOES_ON in line or _WORD_START in line
    parsed = (
        starmap(_parse, _whole_tokens(line)) if has_pieces else map(_parse, line.split(), repeat(1))
    )
    waiting = None
    for group in parsed:
        if waiting:
            if longer := _extended(waiting, group):
                group = longer
            else:
                yield waiting
        waiting = group if group.clitics and not group.stem else None
        if not waiting:
            yield group
    if waiting:
        yield waiting
