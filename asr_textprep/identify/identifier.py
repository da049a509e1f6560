"""The filter behind ``--dialect auto``: a line is Standard Arabic unless its words say otherwise.

A word is evidence of a dialect as far as it is commoner there than in every kind of standard text,
so a topic or a conversational tone counts for nothing. Marks, hamza and dots are ignored: they tell
typists apart, and a line keeps its dialect when it is vowelized.
"""

import gzip
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from asr_textprep.corpus.folders import open_model
from asr_textprep.models.kinds import IDENTIFIER
from asr_textprep.script.dialect import MSA
from asr_textprep.script.letters import LETTERS, strip_marks
from asr_textprep.script.spelling import skeleton
from asr_textprep.script.words import ATTACHED, WORD, WORD_LETTERS, parse_word

FILE = "evidence.json.gz"
_LETTERS = re.compile(f"[{LETTERS}]+")
_UNUSUAL = re.compile(f"[{''.join(set(WORD_LETTERS) - set(LETTERS))}{ATTACHED}]")


def plain_words(line: str) -> list[str]:
    """The skeletons of a line's Arabic words."""
    line = strip_marks(line)
    if _UNUSUAL.search(line):
        line = " ".join(parse_word(word).letters for word in WORD.findall(line))
    return _LETTERS.findall(skeleton(line))


def affixes(word: str) -> tuple[str, ...]:
    """What stands for a word that is not listed: its start, its end, and both (ma-...-sh)."""
    if len(word) < 4:
        return ()
    return f"{word[:3]}-", f"{word[:4]}-", f"-{word[-3:]}", f"{word[:2]}-{word[-1]}"


class Identifier:
    """Names the variety of each line, from that line alone."""

    def __init__(self, folder: Path) -> None:
        settings = open_model(folder, IDENTIFIER, [FILE])["settings"]
        self._dialects: list[str] = settings["dialects"]
        self._threshold: float = settings["threshold"]
        table = json.loads(gzip.decompress((folder / FILE).read_bytes()))
        self._cues = frozenset(table["cues"].split())
        # The evidence against Standard Arabic, and then that for each dialect.
        self._evidence: dict[str, list[int]] = {}
        for *evidence, features in table["evidence"]:
            self._evidence |= dict.fromkeys(features.split(), evidence)

    def _rows(self, words: Iterable[str]) -> Iterable[list[int]]:
        for word in words:
            if row := self._evidence.get(word):
                yield row
            else:
                yield from filter(None, map(self._evidence.get, affixes(word)))

    def _identify(self, line: str) -> str:
        words = plain_words(line)
        if self._cues.isdisjoint(words):
            return MSA.name
        against, *votes = map(sum, zip(*self._rows(set(words)), strict=True))
        return self._dialects[votes.index(max(votes))] if against >= self._threshold else MSA.name

    def __call__(self, lines: Sequence[str]) -> list[str]:
        return [self._identify(line) for line in lines]
