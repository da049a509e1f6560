"""One spelling for text that looks the same: Unicode clean-up, letter by letter."""

import re
import unicodedata
from functools import lru_cache

from asr_textprep.normalize.final_yeh import with_final_yehs
from asr_textprep.normalize.replacements import Replacement
from asr_textprep.script.irregular import without_dagger_alef
from asr_textprep.script.letters import (
    DAGGER_ALEF,
    DAMMATAN,
    FATHATAN,
    KASRATAN,
    LETTER_VARIANTS,
    LETTERS,
    MARKS,
    PRESENTATION_FORMS,
    SHADDA,
    SHORT_VOWELS,
    SUKUN,
    TANWEEN,
    TATWEEL,
    TEH_MARBUTA,
)
from asr_textprep.script.tables import CACHED_WORDS
from asr_textprep.script.words import TIDY_WORD, WORD, parse_word

END_OF_VERSE = "\u06dd"
_REPLACEMENTS = (
    LETTER_VARIANTS
    | PRESENTATION_FORMS
    # The Quran's own shapes of sukun and tanween, and its small silent-vowel letters.
    | {"\u06e1": SUKUN, "\u08f0": FATHATAN, "\u08f1": DAMMATAN, "\u08f2": KASRATAN}
    | {"\u06e5": "", "\u06e6": ""}
    | {"\ufdfd": "بسم الله الرحمن الرحيم"}  # the one ligature that Unicode does not decompose
    # The signs for the riyal and the end of a verse are left for their finders.
    | {"\ufdfc": "\ufdfc", END_OF_VERSE: END_OF_VERSE}
    # Arabic percent sign, decimal point and thousands separator.
    | {"\u066a": "%", "\u066b": ".", "\u066c": ","}
)
_KEPT_MARKS = MARKS + DAGGER_ALEF + "\u0653\u0654\u0655"  # madda and hamza, which NFC seats
_RIGHT_TO_LEFT = "\u200f"
_REVERSED = re.compile(
    rf"(?<![\d.,{_RIGHT_TO_LEFT}])(\d+)([.,]){_RIGHT_TO_LEFT}(\d++)(?![.,]{_RIGHT_TO_LEFT}?\d)"
)


class _Characters(dict[int, str]):
    """A translation table that works out each character when it first meets it."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        category = unicodedata.category(char)
        if char in _REPLACEMENTS:
            plain = _REPLACEMENTS[char]
        elif char.isspace() or category in ("Cc", "Cs"):
            plain = " "
        elif category == "Cf" or 0xFE00 <= code <= 0xFE0F:  # invisible
            plain = ""
        elif category == "Mn" and char not in _KEPT_MARKS and 0x600 <= code <= 0x8FF:
            plain = ""  # recitation signs
        elif category == "Nd":
            plain = str(unicodedata.digit(char))
        elif 0x2160 <= code <= 0x217B or 0x2460 <= code <= 0x2473:  # Roman and circled numbers
            plain = f"{unicodedata.numeric(char):.0f}"
        elif 0xFF01 <= code <= 0xFF5E:  # full-width ASCII
            plain = unicodedata.normalize("NFKC", char)
        else:
            plain = char
        self[code] = plain
        return plain


_CHARACTERS = _Characters()
_UNUSUAL = re.compile(f"[^{LETTERS}{MARKS} -~،؛؟«»]+")
# Teh marbuta ends a word, so two more letters mean that a space was missed.
_MISSING_SPACE = re.compile(f"({TEH_MARBUTA}[{MARKS}]*+)(?=[{LETTERS}][{MARKS}]*[{LETTERS}])")
_WORD_OR_STRAY = re.compile(f"({WORD.pattern})|[{_KEPT_MARKS}{TATWEEL}]+")
_SHADDA_LAST = re.compile(f"(?<=[{LETTERS}])[{SHORT_VOWELS}{TANWEEN}]{SHADDA}")
_TIDY = re.compile(f"[!-~«]*+{TIDY_WORD}[!-~،؛؟»]*+")
_NO_WORD = re.compile(f"[^{LETTERS}{MARKS} ]")
_NOT_ARABIC = re.compile(f"[^{LETTERS}{MARKS}]+")


def plain_characters(line: str) -> str:
    """Plain letters and digits, with nothing invisible. Tatweel is left for `tidy_token`."""
    if not _UNUSUAL.search(line):
        return line
    return _UNUSUAL.sub(lambda match: match[0].translate(_CHARACTERS), with_final_yehs(line))


@lru_cache(2048)  # each step goes through a whole batch of lines before the next starts
def signs_in(line: str) -> str:
    """The characters of a line that are no Arabic letters, marks or spaces.

    They are few, so each step can look among them for what it needs, and skip the line.
    """
    return "".join(_NO_WORD.findall(line))


def _tidy_word(match: re.Match[str]) -> str:
    if not match[1]:  # a mark with no letter is dropped, and a lone tatweel is a dash
        return "-" if set(match[0]) == {TATWEEL} else ""
    word = match[1].replace(TATWEEL, "")
    return str(parse_word(without_dagger_alef(word) if DAGGER_ALEF in word else word))


@lru_cache(CACHED_WORDS)
def tidy_token(token: str) -> str:
    """One order of marks, and no tatweel, in a token of `plain_characters`."""
    token = _SHADDA_LAST.sub(lambda match: match[0][::-1], token) if SHADDA in token else token
    if not _TIDY.fullmatch(token):
        token = _WORD_OR_STRAY.sub(_tidy_word, token)
        # Only Latin and other scripts are composed: NFC would put a vowel before its shadda.
        token = _NOT_ARABIC.sub(lambda match: unicodedata.normalize("NFC", match[0]), token)
    return _MISSING_SPACE.sub(r"\1 ", token) if TEH_MARBUTA in token[:-2] else token


def find_reversed_decimals(line: str) -> list[Replacement]:
    """A right-to-left mark after a decimal point shows the digits on its two sides swapped.

    Some newspapers type the decimals first for that reason, and the reader sees the right number.
    """
    found = _REVERSED.finditer(line) if _RIGHT_TO_LEFT in line else ()
    return [Replacement(*match.span(), match[3] + match[2] + match[1]) for match in found]
