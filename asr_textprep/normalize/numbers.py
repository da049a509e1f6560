"""Cardinal numbers as words."""

import re

from asr_textprep.corpus.tags import RESERVED, TAG
from asr_textprep.script.clitics import CONJUNCTION, PREPOSITION, WITH_ARTICLE
from asr_textprep.script.letters import ARTICLE, LAM, LETTERS, MARKS, NOON, TATWEEL, WAW
from asr_textprep.script.tables import read_table

_ROWS = {int(value): words for value, *words in read_table(__file__, "number_words")}
_SCALES = sorted((value for value in _ROWS if value >= 1000), reverse=True)
_LONGEST = len(str(_SCALES[0])) + 2
_SIGNS = dict(read_table(__file__, "number_signs"))
_UNIT = "[" + "".join(sign for sign in _SIGNS if sign not in ".-") + "]"
_SCALE_WORDS = "|".join(word for scale in _SCALES for word in _ROWS[scale])
# Proclitics stay attached: bi-khamsa. Before a space, a lone b, k or l may be a letter's name.
_CLITICS = f"{WITH_ARTICLE}|{CONJUNCTION}?{PREPOSITION}(?! )|{CONJUNCTION}"

LATIN = "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f"
# MP3, C++, O'Neil and web addresses stay in one piece.
LATIN_WORD = rf"[0-9]*+[{LATIN}][{LATIN}0-9]*+(?:[-.'’&@_/:]{{1,3}}[{LATIN}0-9]++)*+[+#]*"
_NUMBER = re.compile(
    rf"{TAG.pattern}|{'|'.join(RESERVED)}|{LATIN_WORD}|(?P<whole>"
    rf"(?:(?<![{LETTERS}{MARKS}])(?P<clitics>{_CLITICS}){TATWEEL}* ?)?"
    rf"(?P<minus>(?<![^ (])(?<![0-9] )[-−](?=[0-9]))?(?P<before>{_UNIT} ?)?"
    r"(?P<digits>[0-9]{1,3}(?:[,،][0-9]{3})+(?![0-9])|[0-9]{1,3}(?:\.[0-9]{3}){2,}(?![0-9])|[0-9]+)"
    # Two separators or more make a date, a version or a list, not a decimal.
    r"(?:(?P<dotted>(?:[.,][0-9]+){2,})|[.,](?P<fraction>[0-9]+))?"
    rf"(?: (?P<scale>{_SCALE_WORDS})\b(?![{MARKS}]))?"
    rf"(?P<after> ?{_UNIT}(?![0-9]))?)"
)
_HAS_DIGIT = re.compile("[0-9]")


def _below_thousand(number: int) -> list[str]:
    """Hundreds, then units, then tens: 197 is "a hundred and seven and ninety"."""
    hundreds, rest = number - number % 100, number % 100
    parts = [hundreds, rest] if rest in _ROWS else [hundreds, rest % 10, rest - rest % 10]
    return [_ROWS[part][0] for part in parts if part]


def _scaled(count: int, scale: int) -> list[str]:
    one, two, few = _ROWS[scale]
    rest = count % 100
    if rest in (1, 2):  # the noun itself says "one" or "two"
        return (_scaled(count - rest, scale) if count > rest else []) + [one if rest == 1 else two]
    *parts, last = _below_thousand(count)
    if count == 200:  # a dual drops its nun before the noun that it counts
        last = last.removesuffix(NOON)
    return [*parts, f"{last} {few if 3 <= rest <= 10 else one}"]


def _cardinal_parts(number: int) -> list[str]:
    parts = []
    for scale in _SCALES:
        count, number = divmod(number, scale)
        if count:
            parts += _scaled(count, scale)
    return parts + _below_thousand(number) or _ROWS[0]


def _read(digits: str, article: str = "") -> str:
    """A cardinal, or digit by digit for a phone number or anything longer than the trillions."""
    if len(digits) > _LONGEST or (digits[0] == "0" and len(digits) > 2):
        return " ".join(_ROWS[int(digit)][0] for digit in digits)
    return f" {WAW}{article}".join(_cardinal_parts(int(digits)))


def _read_fraction(digits: str) -> str:
    zeros = len(digits) - len(digits.lstrip("0"))
    return " ".join(_read(part) for part in ["0"] * zeros + [digits[zeros:]] if part)


def _words(match: re.Match[str]) -> str:
    clitics = match["clitics"] or ""
    definite = clitics.endswith((ARTICLE, LAM + LAM))
    words = [_SIGNS["-"]] if match["minus"] else []
    words.append(_read(re.sub("[^0-9]", "", match["digits"]), ARTICLE if definite else ""))
    if match["dotted"]:
        words += map(_read, re.findall("[0-9]+", match["dotted"]))
    if match["fraction"]:
        words += [_SIGNS["."], _read_fraction(match["fraction"])]
    if match["scale"]:  # the currency of $5 million is said last
        words.append(match["scale"])
    words += [_SIGNS[sign.strip()] for sign in (match["before"], match["after"]) if sign]
    return clitics + " ".join(words)


def read_numbers(line: str) -> tuple[str, list[str]]:
    """`line` with its numbers read out, and those numbers as they were written."""
    found: list[str] = []

    def replace(match: re.Match[str]) -> str:
        if not match["whole"]:
            return match[0]
        found.append(match[0])
        start, end = match.span()
        touches_before = start > 0 and (line[start - 1].isalnum() or line[start - 1] in MARKS)
        return " " * touches_before + _words(match) + " " * line[end : end + 1].isalnum()

    return _NUMBER.sub(replace, line) if _HAS_DIGIT.search(line) else line, found
