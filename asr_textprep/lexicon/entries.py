"""From weighted pronunciations to the lines of a lexicon."""

from dataclasses import dataclass
from typing import NamedTuple

from asr_textprep.corpus.tags import TAG_PHONES
from asr_textprep.errors import TextprepError, check_at_least
from asr_textprep.lexicon.variants import Tally, Units, spelled_letters, spelled_phones
from asr_textprep.pronounce.foreign import foreign_phones
from asr_textprep.script.letters import strip_marks
from asr_textprep.script.words import parse_word

SILENCE, SPOKEN_NOISE = "SIL", "SPN"
SILENT_WORD = "!SIL"
# The least that four decimals can hold. Toolkits refuse a probability of zero.
_LEAST = 0.0001


class Entry(NamedTuple):
    """One pronunciation: units with spaces between. As in Kaldi, a word's likeliest has 1."""

    word: str
    probability: float
    pronunciation: str


@dataclass(frozen=True)
class Limits:
    """The most variants for a word, and the least probability and expected count of each."""

    max_variants: int = 12
    min_probability: float = 0.001
    min_count: float = 0.035

    def __post_init__(self) -> None:
        check_at_least("max-variants", self.max_variants, 1)
        if not 0 <= self.min_probability <= 1:
            raise TextprepError(f"min-probability is {self.min_probability}. Give 0 to 1.")
        if not self.min_count >= 0:
            raise TextprepError(f"min-count is {self.min_count}. Give 0 or more.")


def foreign_units(word: str, spelling: tuple[str, ...], units: Units) -> str:
    """For a tag, or a word in another script with its result from `foreign_spelling`."""
    if not spelling:
        return TAG_PHONES.get(word, SPOKEN_NOISE)
    if units == "phoneme":
        return spelled_phones(foreign_phones(spelling))
    words = (parse_word(w) if units == "vowelized" else strip_marks(w) for w in spelling)
    return " ".join(map(spelled_letters, words))


def likeliest(tally: Tally, limits: Limits) -> list[tuple[float, str]]:
    """The probability and pronunciation of the variants within the limits, likeliest first."""
    weights, on_its_own = tally
    ranked = sorted(weights, key=weights.__getitem__, reverse=True)
    best = weights[ranked[0]]
    floor = min(best, max(limits.min_probability * best, limits.min_count))
    kept = [variant for variant in ranked[: limits.max_variants] if weights[variant] >= floor]
    if on_its_own and (always := max(on_its_own, key=on_its_own.__getitem__)) not in kept:
        kept = [*kept[: limits.max_variants - 1], always]
    most = weights[kept[0]] or 1
    return [(max(_LEAST, round(weights[variant] / most, 4)), variant) for variant in kept]
