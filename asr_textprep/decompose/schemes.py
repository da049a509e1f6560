"""The schemes of Diehl et al., applied to a word whose proclitics are known."""

from functools import lru_cache
from typing import Literal

from asr_textprep.decompose.vocabulary import Parse
from asr_textprep.script.clitics import FUTURE
from asr_textprep.script.letters import ARTICLE, SUN_LETTERS
from asr_textprep.script.markers import MARKER
from asr_textprep.script.tables import CACHED_WORDS
from asr_textprep.script.words import Word

Scheme = Literal["d2", "d2+al", "d2+rejoin", "d2+s"]


def parts(word: Word, parse: Parse, scheme: Scheme) -> list[Word]:
    """The proclitics and the stem, each with its share of the word's marks."""
    letters, split = word.letters, parse.split
    if scheme == "d2+rejoin":
        return [word]
    if split.particle and letters[split.conjunction] == FUTURE and scheme != "d2+s":
        split = split._replace(particle=False)
    count, stem = split.clitic_count, split.stem(letters)
    clitics = [Word(letters[i], word.marks[i : i + 1]) for i in range(count)]
    # The letters that li took from the article come back bare.
    marks = ("",) * (len(stem) - len(letters) + count) + word.marks[count:]
    # Before a sun letter the article sounds different, so it stays with its stem.
    has_article = split.article and stem.startswith(ARTICLE)
    if scheme == "d2+al" and has_article and stem[len(ARTICLE)] not in SUN_LETTERS:
        return [*clitics, Word(ARTICLE, marks[:2]), Word(stem[2:], marks[2:])]
    return [*clitics, Word(stem, marks)]


@lru_cache(CACHED_WORDS)
def decomposed(parse: Parse, scheme: Scheme, marks: tuple[str, ...] = ()) -> str:
    """A word as its morphemes, with spaces between."""
    can_split = parse.split.clitic_count or (scheme == "d2+al" and parse.split.article)
    if not marks and (scheme == "d2+rejoin" or not can_split):
        return parse.letters
    word = Word(parse.letters, marks or ("",) * len(parse.letters))
    return f"{MARKER} ".join(map(str, parts(word, parse, scheme)))
