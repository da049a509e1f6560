"""The presets of `score wer --normalize`: what counts as a word, and how words are aligned."""

import re
import string
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache, partial
from typing import Literal, NamedTuple, get_args

from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.formats import Format
from asr_textprep.corpus.records import Corpus
from asr_textprep.corpus.tags import LATIN_PREFIX, RESERVED, Tags
from asr_textprep.errors import TextprepError
from asr_textprep.normalize.characters import plain_characters, tidy_token
from asr_textprep.score.alignment import LEVENSHTEIN, SCLITE, Alignment, Costs
from asr_textprep.score.markup import NIST_FORMATS, Alternatives, LenientWord, Part
from asr_textprep.script.buckwalter import from_buckwalter
from asr_textprep.script.letters import (
    ALEF,
    ALEF_HAMZA_ABOVE,
    ALEF_HAMZA_BELOW,
    ALEF_MADDA,
    FOLDINGS,
    HAMZA,
    LETTERS,
    MARKS,
    WAW,
    WAW_HAMZA,
    YEH,
    YEH_HAMZA,
    strip_marks,
)
from asr_textprep.script.markers import is_clitic
from asr_textprep.script.tables import CACHED_WORDS

Normalization = Literal["none", "bare", "fold", "mgb2", "mgb3", "leaderboard", "spoken"]

# A letter or accent of any script but Arabic. Indic vowel signs are no letters to `\w`.
_FOREIGN = rf"(?:[^\W\d_{LETTERS}]|[\u0300-\u036f\u0900-\u0dff])"
# 3.5, 10:30, MP3, O'Neil and C++ are one word each. Any other sign parts words and is dropped.
_NUMBER = "[0-9]++(?:[.,:][0-9]++)*+"
_FOREIGN_WORD = rf"(?:{_NUMBER})?+{_FOREIGN}(?:['’]?{_FOREIGN}|{_NUMBER})*+(?:\+\+|#)?"
_ARABIC_WORD = f"[{LETTERS}][{LETTERS}{MARKS}]*+"
# Buckwalter has no use for some Latin letters, which stay in their word.
_BUCKWALTER_WORD = rf"(?:[^\W_]|[{MARKS}])++(?:(?<=[0-9])[.,:][0-9]++)*+"
# Before Arabic letters, the prefix has been read as Buckwalter.
_LATIN_PREFIXES = (LATIN_PREFIX, from_buckwalter(LATIN_PREFIX))
_SILENT = re.compile(r"['’]|(?<=[0-9]),(?=[0-9]{3}(?![0-9]))")
_LENIENT = re.compile(r"(\()?(-(?![0-9]))?(.+?)(-)?(?(1)\))[.,:;!?،؛؟]*")

_LEADERBOARD = str.maketrans(
    dict.fromkeys(f"{string.punctuation}،؛؟{MARKS}{HAMZA}")
    | dict.fromkeys((ALEF_MADDA, ALEF_HAMZA_ABOVE, ALEF_HAMZA_BELOW), ALEF)
    | {WAW_HAMZA: WAW, YEH_HAMZA: YEH}
    | {"\N{ARABIC LETTER PEH}": "\N{ARABIC LETTER BEH}"}
    | {"\N{ARABIC LETTER VEH}": "\N{ARABIC LETTER FEH}"}
    | {chr(ord("\N{ARABIC-INDIC DIGIT ZERO}") + n): str(n) for n in range(10)}
)
_DETACHED_WAW = re.compile(rf"(^|\s){WAW}\s+")


class Preset(NamedTuple):
    words: Callable[[str], list[str]]
    """The words of a stretch of text."""
    costs: Costs = SCLITE
    alternatives: Collection[str] = get_args(Format)
    """The formats in which ``{ a / b }`` gives alternatives."""
    is_lenient: bool = False
    """Whether ``(word)`` is optional and ``wor-`` a fragment, as under sclite's -D and -F."""
    respell: Callable[[Alignment], list[str]] | None = None
    """Gives an aligned hypothesis the reference's spelling where the two mean the same."""

    def normalized(self, parts: Sequence[Part]) -> list[Part]:
        """`parts` with each stretch of text turned into its words."""
        words: list[Part] = []
        for part in parts:
            if isinstance(part, Alternatives):
                words.append(Alternatives(list(map(self.normalized, part.branches))))
            elif not isinstance(part, str):
                words.append(part)
            elif self.is_lenient and ("(" in part or "-" in part):
                words += (word for token in part.split() for word in self._lenient_words(token))
            else:
                words += self.words(part)
        return words

    def _lenient_words(self, token: str) -> Sequence[Part]:
        words, signs = self.words(token), _LENIENT.fullmatch(token)
        if not signs or not any(signs.group(1, 2, 4)):
            return words
        is_optional, lacks_start, lacks_end = map(bool, signs.group(1, 2, 4))
        if is_optional and lacks_start and words:  # sclite sees no fragment in (-ord)
            words, lacks_start = ["-" + words[0], *words[1:]], False
        return [
            LenientWord(word, is_optional, lacks_start and n == 1, lacks_end and n == len(words))
            for n, word in enumerate(words, 1)
        ]


def _leaderboard_words(text: str) -> list[str]:
    """As the Open Universal Arabic ASR Leaderboard has them: signs are deleted, not spaced."""
    return _DETACHED_WAW.sub(rf"\1{WAW}", text.translate(_LEADERBOARD)).split()


def _bare_words(name: Normalization, tags: Tags, buckwalter: bool) -> Callable[[str], list[str]]:
    """Words without marks, punctuation or case. No number is read out, and no words are joined."""
    word = _BUCKWALTER_WORD if buckwalter else f"{_ARABIC_WORD}|{_FOREIGN_WORD}|{_NUMBER}"
    pattern = re.compile("|".join([*RESERVED, tags.pattern.pattern, word]))

    folding = FOLDINGS.get(name, strip_marks)

    @lru_cache(CACHED_WORDS)
    def words(token: str) -> list[str]:
        if is_clitic(token):
            return [folding(token)]
        if token in tags or token.startswith(_LATIN_PREFIXES):
            return [token if buckwalter else token.lower()]
        token = tidy_token(token)
        if name in ("mgb2", "mgb3"):  # their scorers put back no space that a typist missed
            token = token.replace(" ", "")
        found = (folding(_SILENT.sub("", word)) for word in pattern.findall(token))
        return list(found if buckwalter else map(str.lower, found))

    return lambda text: [word for token in plain_characters(text).split() for word in words(token)]


def _spoken(tags: Tags, buckwalter: bool, variants: Corpus | PathLike | None) -> Preset:
    # Imported here, since no other preset needs the time that reading numbers takes to load.
    from asr_textprep.score.spellings import Spellings
    from asr_textprep.score.spoken import SpokenWords, read_variants, respelled

    words = SpokenWords(_bare_words("bare", tags, buckwalter), tags)
    spellings = Spellings(() if variants is None else read_variants(variants, words))
    return Preset(words, respell=partial(respelled, spellings))


def preset(
    name: Normalization, tags: Tags, *, buckwalter: bool, variants: Corpus | PathLike | None = None
) -> Preset:
    if name == "spoken":
        return _spoken(tags, buckwalter, variants)
    if variants is not None:
        raise TextprepError("--variants is part of --normalize spoken. Add that.")
    if name == "none":
        return Preset(str.split, alternatives=NIST_FORMATS)
    if name == "leaderboard":
        return Preset(_leaderboard_words, LEVENSHTEIN, alternatives=())
    return Preset(_bare_words(name, tags, buckwalter), is_lenient=name == "mgb2")
