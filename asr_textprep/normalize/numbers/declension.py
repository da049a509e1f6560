"""Case endings, the dual and the article, on fully vowelized words."""

from enum import IntEnum

from asr_textprep.script.letters import (
    ALEF,
    ALEF_MAKSURA,
    ARTICLE,
    DAMMA,
    DAMMATAN,
    FATHA,
    FATHATAN,
    HAMZA,
    KASRA,
    KASRATAN,
    NOON,
    SHADDA,
    SUKUN,
    SUN_LETTERS,
    TEH,
    TEH_MARBUTA,
    WAW,
    YEH,
)


class Case(IntEnum):
    NOMINATIVE = 0
    ACCUSATIVE = 1
    GENITIVE = 2


class State(IntEnum):
    """What a noun's ending shows besides its case."""

    INDEFINITE = 0
    # The counted noun follows: there is no tanween, and a dual loses its nun.
    CONSTRUCT = 1
    DEFINITE = 2
    # As in a row of digits: no ending is said.
    PAUSAL = 3


_VOWELS = DAMMA + FATHA + KASRA
_TANWEEN = DAMMATAN + FATHATAN + KASRATAN
_FEMININE_PLURAL = FATHA + ALEF + TEH


def decline(stem: str, case: Case, state: State) -> str:
    """A singular or broken plural with its ending. A `stem` that ends in damma has no tanween."""
    if stem.endswith((SUKUN, ALEF, ALEF_MAKSURA, DAMMA + WAW)):
        return stem
    if stem.endswith(KASRA + YEH):  # thamani: its yeh takes only a, and gives way to tanween
        if case == Case.ACCUSATIVE and state != State.PAUSAL:
            return stem + (FATHATAN + ALEF if state == State.INDEFINITE else FATHA)
        return stem[:-2] + KASRATAN if state == State.INDEFINITE else stem
    bare = stem.removesuffix(DAMMA)
    if state == State.PAUSAL:
        return bare + SUKUN
    if case == Case.ACCUSATIVE and bare.endswith(_FEMININE_PLURAL):
        case = Case.GENITIVE
    if state != State.INDEFINITE:
        return bare + _VOWELS[case]
    if bare != stem:
        return bare + (DAMMA if case == Case.NOMINATIVE else FATHA)
    seat = ALEF * (case == Case.ACCUSATIVE and not stem.endswith((TEH_MARBUTA, ALEF + HAMZA)))
    return stem + _TANWEEN[case] + seat


def case_of(word: str) -> Case | None:
    """The case that the last mark of a vowelized singular shows."""
    place = (_VOWELS + _TANWEEN).find(word[-1])
    return None if place < 0 else Case(place % len(Case))


def dual(stem: str, case: Case, state: State) -> str:
    stem = stem[:-1] + {TEH_MARBUTA: TEH, ALEF_MAKSURA: YEH}.get(stem[-1], stem[-1])
    ending = FATHA + (ALEF if case == Case.NOMINATIVE else YEH + SUKUN)
    nun = NOON + (SUKUN if state == State.PAUSAL else KASRA)
    return stem + ending + nun * (state != State.CONSTRUCT)


def masculine_plural(stem: str, case: Case, state: State) -> str:
    ending = DAMMA + WAW if case == Case.NOMINATIVE else KASRA + YEH
    return stem + ending + NOON + (SUKUN if state == State.PAUSAL else FATHA)


def feminine(stem: str) -> str:
    return stem + FATHA + TEH_MARBUTA


def with_article(word: str) -> str:
    if word[0] in SUN_LETTERS:
        return ARTICLE + word[0] + SHADDA + word[1:]
    return ARTICLE + (KASRA if word[0] == ALEF else SUKUN) + word
