"""Named letters and marks, and the sets that the rules of the language speak of."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from asr_textprep.script.tables import CACHED_WORDS, read_table

HAMZA, ALEF_MADDA, ALEF_HAMZA_ABOVE, WAW_HAMZA, ALEF_HAMZA_BELOW, YEH_HAMZA, ALEF = map(
    chr, range(0x621, 0x628)
)
BEH, TEH_MARBUTA, TEH = map(chr, range(0x628, 0x62B))
JEEM, DAL, SEEN = "\u062c", "\u062f", "\u0633"
TATWEEL, FEH, QAF, KAF, LAM, MEEM, NOON, HEH, WAW, ALEF_MAKSURA, YEH = map(chr, range(0x640, 0x64B))
FATHATAN, DAMMATAN, KASRATAN, FATHA, DAMMA, KASRA, SHADDA, SUKUN = map(chr, range(0x64B, 0x653))
DAGGER_ALEF = "\u0670"
ALEF_WASLA = "\u0671"

ARABIC_LETTERS = "".join(map(chr, [*range(0x621, 0x63B), *range(0x641, 0x64B)]))
# p, ch, v and g in loanwords, and the Arabic letter that each is built on.
LOAN_LETTERS = {"\u067e": BEH, "\u0686": JEEM, "\u06a4": FEH, "\u06af": KAF}
LETTERS = ARABIC_LETTERS + "".join(LOAN_LETTERS)

ALEFS = ALEF + ALEF_HAMZA_ABOVE + ALEF_HAMZA_BELOW + ALEF_MADDA
ARTICLE = ALEF + LAM
# The article's l assimilates to these: al-shams is said ash-shams.
SUN_LETTERS = frozenset("تثدذرزسشصضطظلن")

SHORT_VOWELS = FATHA + DAMMA + KASRA
TANWEEN = FATHATAN + DAMMATAN + KASRATAN
MARKS = SHORT_VOWELS + TANWEEN + SHADDA + SUKUN

LETTER_VARIANTS = {
    variant: letter for variant, letter, _ in read_table(__file__, "letter_variants")
}


def _presentation_forms() -> dict[str, str]:
    """The shaped glyphs and ligatures that PDFs hold, and the plain characters behind them."""
    forms = {}
    for code in [*range(0xFB50, 0xFDFD), *range(0xFE70, 0xFEFD)]:
        plain = unicodedata.normalize("NFKC", chr(code))
        if plain != chr(code):
            # A mark's own form decomposes to a space or tatweel that only carries it.
            forms[chr(code)] = "".join(
                LETTER_VARIANTS.get(c, c) for c in plain.lstrip(" " + TATWEEL)
            )
    return forms


PRESENTATION_FORMS = _presentation_forms()

_MARK = re.compile(f"[{MARKS}]")
_STRIP_MARKS = dict.fromkeys(map(ord, MARKS + DAGGER_ALEF))
_BARE_ALEFS = str.maketrans(dict.fromkeys(ALEFS, ALEF))
_INNER_MAKSURA = re.compile(f"{ALEF_MAKSURA}(?=[{LETTERS}])")
_FINAL_YEH = re.compile(f"{YEH}(?![{LETTERS}])")


def strip_marks(text: str) -> str:
    """`text` without short vowels, tanween, shadda, sukun and dagger alef."""
    for mark in MARKS + DAGGER_ALEF:  # several times as fast as str.translate
        text = text.replace(mark, "")
    return text


def bare_alefs(text: str) -> str:
    """`text` with hamza and madda taken off every alef, as hurried typists write it."""
    for alef in ALEFS[1:]:
        text = text.replace(alef, ALEF)
    return text


def fold(text: str) -> str:
    """The normalisation of Diehl et al.: no marks, every alef bare, final yeh undotted."""
    return _FINAL_YEH.sub(ALEF_MAKSURA, _INNER_MAKSURA.sub(ALEF, bare_alefs(strip_marks(text))))


def _merging(letters: dict[str, str]) -> Callable[[str], str]:
    table = _STRIP_MARKS | _BARE_ALEFS | str.maketrans(letters)
    return lambda text: text.translate(table)


_DOTS = {ALEF_MAKSURA: YEH, TEH_MARBUTA: HEH}
FOLDINGS: dict[str, Callable[[str], str]] = {
    "fold": lru_cache(CACHED_WORDS)(fold),
    "mgb2": _merging(_DOTS | {WAW_HAMZA: HAMZA, YEH_HAMZA: HAMZA}),
    "mgb3": _merging(_DOTS),
}


def is_vowelized(text: str) -> bool:
    """Whether `text` has more marks than words, as a line that its writer vowelized does."""
    return bool(_MARK.search(text)) and len(_MARK.findall(text)) > text.count(" ") + 1
