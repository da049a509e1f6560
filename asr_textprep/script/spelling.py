"""The letters that writers confuse, and how likely each misspelling is."""

from asr_textprep.script.letters import ALEF, ALEF_MAKSURA, ALEFS, HEH, TEH_MARBUTA, YEH, bare_alefs

_FINAL_GROUPS = (YEH + ALEF_MAKSURA, HEH + TEH_MARBUTA)
# Words with one skeleton differ only in hamza or dots.
SKELETON = str.maketrans(dict.fromkeys(ALEFS, ALEF) | {ALEF_MAKSURA: YEH, TEH_MARBUTA: HEH})


def skeleton(text: str) -> str:
    """`text` translated by `SKELETON`, which this does several times as fast."""
    return bare_alefs(text).replace(ALEF_MAKSURA, YEH).replace(TEH_MARBUTA, HEH)


def spellings(letter: str, *, last: bool) -> str:
    """The letters that may have been meant by this one, itself among them."""
    groups = (ALEFS, *_FINAL_GROUPS) if last else (ALEFS,)
    return next((group for group in groups if letter in group), letter)


def misspelling_score(typed: str, meant: str) -> float:
    """The log10 probability that someone who meant one spelling typed the other."""
    score = 0.0
    for a, b in zip(typed, meant, strict=True):
        if a != b:
            score -= 1.5 if a == ALEF else 4.0 if a in ALEFS and b != ALEF else 3.0
    return score
