"""A row of flags for each utterance, to filter a corpus on."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from asr_textprep.corpus.formats.record import Record
from asr_textprep.corpus.notes import Example
from asr_textprep.corpus.tags import LATIN_PREFIX, Tags
from asr_textprep.normalize.latin import LATIN

_EXAMPLES = 100
_IS_LATIN = re.compile(f"[0-9]*[{LATIN}]")
# So many words of an utterance, and this share of them, are expected to have wrong vowels.
_DOUBTFUL_WORDS, _DOUBTFUL_SHARE = 1.0, 0.25
# In letters a second. Talk has about ten. A short clip can be mostly silence, so it is never slow.
_FASTEST, _SLOWEST, _LONG_CLIP = 25.0, 1.0, 5.0


class Flag(StrEnum):
    EMPTY = "empty"
    DUPLICATE = "duplicate"
    LATIN = "latin"
    DIALECT = "dialect"
    DOUBTFUL = "doubtful"
    RATE = "rate"


MEANINGS = {
    Flag.EMPTY: "It has no words, or only tags",
    Flag.DUPLICATE: "An earlier utterance has the same words",
    Flag.LATIN: "Most of its words are in Latin letters",
    Flag.DIALECT: "It was read in a dialect, which the column variety names",
    Flag.DOUBTFUL: "The vowels of a quarter of its words, and of one at least, are in doubt",
    Flag.RATE: f"It has over {_FASTEST:.0f} letters a second, or under {_SLOWEST:.0f} in a clip of "
    f"over {_LONG_CLIP:.0f} seconds: the text or the duration is wrong",
}
HEADER = "\t".join(["id", "line", *Flag, "letters_per_second", "variety"])


class FlagRow(NamedTuple):
    id: str
    line: int
    flags: list[Flag]
    letters_per_second: float | None
    variety: str

    def __str__(self) -> str:
        rate = "" if self.letters_per_second is None else f"{self.letters_per_second:.1f}"
        marks = ("01"[flag in self.flags] for flag in Flag)
        return "\t".join([self.id, str(self.line), *marks, rate, self.variety])


class FlagCounts(NamedTuple):
    """How many utterances have each flag, and the first of them."""

    counts: Counter[Flag]
    examples: dict[Flag, list[Example]]


class Flagger:
    """Judges the utterances of the corpus `name` in turn."""

    def __init__(self, name: str, tags: Tags, found: FlagCounts) -> None:
        self._name, self._tags, self._found = name, tags, found
        self._seen: set[bytes] = set()

    def _is_repeated(self, words: Sequence[str]) -> bool:
        known = len(self._seen)
        self._seen.add(hashlib.blake2b(" ".join(words).encode(), digest_size=12).digest())
        return len(self._seen) == known

    def row(
        self,
        record: Record,
        tokens: Sequence[str],
        doubt: float,
        seconds: float | None,
        dialect: str,
    ) -> FlagRow:
        """`tokens` are normalized, and `doubt` is how many are expected to be misread."""
        if self._tags.pattern.search(" ".join(tokens)):
            tokens = [token.removeprefix(LATIN_PREFIX) for token in tokens]
            tokens = [token for token in tokens if token not in self._tags]
        letters = sum(map(len, tokens))
        rate = None if seconds is None else letters / seconds if seconds > 0 else float("inf")
        is_slow = rate is not None and rate < _SLOWEST and (seconds or 0) > _LONG_CLIP
        holds = {
            Flag.EMPTY: not tokens,
            Flag.DUPLICATE: tokens and self._is_repeated(tokens),
            Flag.LATIN: 2 * sum(map(bool, map(_IS_LATIN.match, tokens))) > len(tokens),
            Flag.DIALECT: tokens and dialect != "msa",
            Flag.DOUBTFUL: tokens and doubt >= max(_DOUBTFUL_WORDS, _DOUBTFUL_SHARE * len(tokens)),
            Flag.RATE: tokens and (is_slow or (rate or 0) > _FASTEST),
        }
        flags = [flag for flag in Flag if holds[flag]]
        for flag in flags:
            self._found.counts[flag] += 1
            if len(examples := self._found.examples.setdefault(flag, [])) < _EXAMPLES:
                examples.append(Example(self._name, record.line, record.text.strip()))
        return FlagRow(record.id, record.line, flags, rate if tokens else None, dialect)
