"""A vowelized word as prefix, stem and suffix: the three tokens of the morpheme layer.

The suffix starts with the vowel of the stem's last letter, and the prefix takes the shadda of a
sun letter, so that a stem is the same token in every form: wa-l+ shams +u.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple, Protocol

from asr_textprep.diacritize.analyser import OPEN_ENDING, Analyser
from asr_textprep.diacritize.convention import LABELS, in_convention
from asr_textprep.script.clitics import WITH_ARTICLE
from asr_textprep.script.letters import SHADDA, SUN_LETTERS, TANWEEN, strip_marks
from asr_textprep.script.words import Word, parse_word

_BEFORE, _AFTER = "<", ">"
_LONGEST_AFFIX = 4
_SHORTEST_STEM = 2
# An affix leaves another word of the text when it is taken off this share of the words that
# have it, and off at least this share of all words.
_PRODUCTIVE = 0.3
_COMMON = 0.0001
_ARTICLE = re.compile(WITH_ARTICLE)


class Morphemes(NamedTuple):
    prefix: str
    stem: str
    suffix: str

    @property
    def tokens(self) -> tuple[str, str, str]:
        """The stem comes last, so that a rare one does not hide the suffix from its context."""
        return self.prefix, self.suffix, self.stem

    @property
    def word(self) -> Word | None:
        """The word that these spell, if Arabic allows it."""
        prefix = self.prefix.removesuffix(_BEFORE)
        doubled = prefix.endswith(SHADDA)
        clashes = doubled != (self.stem[0] in SUN_LETTERS) or not set(TANWEEN).isdisjoint(
            self.suffix
        )
        if clashes and _ARTICLE.fullmatch(strip_marks(prefix)):
            return None
        stem = self.stem[0] + SHADDA * doubled + self.stem[1:]
        return in_convention(parse_word(prefix.removesuffix(SHADDA) + stem + self.suffix[1:]))


def cut(word: Word, start: int, end: int) -> Morphemes:
    """The morphemes of `word` if its stem is the letters from `start` to `end`."""
    parts = list(map(str.__add__, *word))
    doubled = SHADDA * (start > 0 and SHADDA in parts[start])
    vowel = word.marks[end - 1].removeprefix(SHADDA)
    stem = "".join(parts[start:end]).removesuffix(vowel).replace(doubled, "", 1)
    return Morphemes(
        "".join(parts[:start]) + doubled + _BEFORE, stem, _AFTER + vowel + "".join(parts[end:])
    )


def whole(word: Word) -> Morphemes:
    return cut(word, 0, len(word.letters))


def _spans(length: int) -> Iterator[tuple[int, int]]:
    for start in range(min(_LONGEST_AFFIX, length - _SHORTEST_STEM) + 1):
        for end in range(max(start + _SHORTEST_STEM, length - _LONGEST_AFFIX), length + 1):
            yield start, end


class Morphology(Protocol):
    def splits(self, word: Word) -> list[Morphemes]:
        """The analyses that match a vowelized word."""

    def analyses(self, letters: str) -> list[Morphemes]:
        """Every analysis of a bare word."""


class Affixes:
    """Analyses from the prefixes, stems and suffixes of the training text."""

    def __init__(self, morphemes: Iterable[str]) -> None:
        self._by_letters: dict[str, list[str]] = {}
        for morpheme in morphemes:
            self._by_letters.setdefault(strip_marks(morpheme), []).append(morpheme)

    def _candidates(self, letters: str) -> Iterator[tuple[int, int, list[Sequence[str]]]]:
        for start, end in _spans(len(letters)):
            keys = letters[:start] + _BEFORE, letters[start:end], _AFTER + letters[end:]
            if all(map(self._by_letters.__contains__, keys)):
                yield start, end, [self._by_letters[key] for key in keys]

    def splits(self, word: Word) -> list[Morphemes]:
        cuts = (
            (cut(word, start, end), known) for start, end, known in self._candidates(word.letters)
        )
        return [
            parts for parts, known in cuts if all(p in k for p, k in zip(parts, known, strict=True))
        ]

    def analyses(self, letters: str) -> list[Morphemes]:
        return [
            Morphemes(*parts)
            for _, _, known in self._candidates(letters)
            for parts in product(*known)
        ]


class AffixLearner:
    """Finds the affixes of a vocabulary: what often comes off one word to leave another."""

    def __init__(self, words: Sequence[Word]) -> None:
        stems = {whole(word).stem for word in words}
        seen, productive = Counter[str](), Counter[str]()
        for word in words:
            length = len(word.letters)
            # Nearly any two letters are a word, so shorter stems are no evidence.
            for size in range(min(_LONGEST_AFFIX, length - _SHORTEST_STEM - 1) + 1):
                front, back = cut(word, size, length), cut(word, 0, length - size)
                for affix, stem in ((front.prefix, front.stem), (back.suffix, back.stem)):
                    seen[affix] += 1
                    productive[affix] += stem in stems
        least = max(2, _COMMON * len(words))
        self._affixes = {
            affix for affix, n in productive.items() if n >= max(least, _PRODUCTIVE * seen[affix])
        }
        self._letters = set(map(strip_marks, self._affixes))

    def splits(self, word: Word) -> list[Morphemes]:
        letters = word.letters
        cuts = (
            cut(word, start, end)
            for start, end in _spans(len(letters))
            if letters[:start] + _BEFORE in self._letters
            and _AFTER + letters[end:] in self._letters
        )
        return [parts for parts in cuts if {parts.prefix, parts.suffix} <= self._affixes]


class Database:
    """Analyses from a camel-tools database, as the paper takes them from SAMA."""

    def __init__(self, analyser: Analyser) -> None:
        self._analyse = analyser

    def _words(self, letters: str) -> Iterator[tuple[Word, slice]]:
        for analysis in self._analyse(letters):
            *inner, last = analysis.word.marks
            is_open = last in (OPEN_ENDING, SHADDA)
            endings = (
                [x for x in LABELS if (SHADDA in x) == (last == SHADDA)] if is_open else [last]
            )
            for ending in endings if analysis.word.letters == letters else ():
                if word := in_convention(Word(letters, (*inner, ending))):
                    yield word, analysis.stem

    def _cuts(self, words: Iterable[tuple[Word, slice]]) -> list[Morphemes]:
        cuts = (cut(word, stem.start, stem.stop) for word, stem in words if stem.start < stem.stop)
        return list(dict.fromkeys(cuts))

    def splits(self, word: Word) -> list[Morphemes]:
        return self._cuts(pair for pair in self._words(word.letters) if pair[0] == word)

    def analyses(self, letters: str) -> list[Morphemes]:
        return self._cuts(self._words(letters))


def placeholder(token: str) -> Morphemes:
    """The morphemes of a stand-in, or of the unknown word."""
    return Morphemes(_BEFORE, token, _AFTER)
