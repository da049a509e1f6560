"""From counted uses to the lines of a lexicon."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from asr_textprep.corpus.tags import TAG_PHONES
from asr_textprep.lexicon.usage import Use
from asr_textprep.ngram.text import SPECIAL_WORDS, UNKNOWN_ID
from asr_textprep.pronounce.foreign import arabic_spelling, foreign_phones
from asr_textprep.pronounce.joins import End, Start, in_context
from asr_textprep.pronounce.phones import CONSONANTS, GRAPHEMES, IPA, VOWELS, Phones
from asr_textprep.pronounce.word import say
from asr_textprep.script.markers import MARKED_CLITIC, MARKER

Units = Literal["phoneme", "grapheme"]
INVENTORIES: dict[Units, list[str]] = {
    "phoneme": sorted(IPA),
    "grapheme": sorted(set(GRAPHEMES.values())),
}
SILENCE, SPOKEN_NOISE = "SIL", "SPN"

# Text does not show where a speaker pauses or leaves an ending off, so each use is shared out,
# in tenths, between the form that its context calls for and the others.
_ENDS = {
    End.PAUSE: {End.PAUSE: 8, End.WORD: 2},
    End.WORD: {End.WORD: 5, End.PAUSE: 5},
    End.ARTICLE: {End.ARTICLE: 6, End.PAUSE: 4},
    End.CONNECTING_ALEF: {End.CONNECTING_ALEF: 6, End.PAUSE: 4},
}
_STARTS = {
    Start.PAUSE: {Start.PAUSE: 10},
    Start.WORD: {Start.WORD: 7, Start.PAUSE: 3},
    Start.VOWEL_I: {Start.VOWEL_I: 7, Start.PAUSE: 3},
}
# A variant this much rarer than the word's commonest is more likely a misreading.
_FLOOR = 0.01


class Entry(NamedTuple):
    """One pronunciation. As in Kaldi, a word's likeliest has probability 1."""

    word: str
    probability: float
    units: Phones


def _phoneme_variants(use: Use) -> Iterator[tuple[Phones, int]]:
    if use.said is None:
        yield foreign_phones(use.headword), 1
    elif MARKED_CLITIC.fullmatch(use.headword):
        yield (CONSONANTS[use.said.letters], *VOWELS.get(use.said.marks[0], ())), 1
    else:
        starts = _STARTS[use.start if say(use.said).connecting else Start.PAUSE]
        for start, start_share in starts.items():
            for end, end_share in _ENDS[use.end].items():
                yield in_context(use.said, start, end), start_share * end_share


def _grapheme_variants(use: Use) -> Iterator[tuple[Phones, int]]:
    if use.said is None:
        letters = "".join(word.letters for word in arabic_spelling(use.headword))
    else:
        letters = use.headword.removesuffix(MARKER)
    yield tuple(map(GRAPHEMES.__getitem__, letters)), 1


def entries(uses: Counter[Use], units: Units) -> list[Entry]:
    """Every headword's variants, likeliest first, with the unknown word and silence."""
    variants = _phoneme_variants if units == "phoneme" else _grapheme_variants
    weights: defaultdict[str, dict[Phones, int]] = defaultdict(dict)
    for use, count in [*uses.items(), (Use(SPECIAL_WORDS[UNKNOWN_ID]), 1), (Use("!SIL"), 1)]:
        known = weights[use.headword]
        for phones, share in variants(use):
            phones = phones or (TAG_PHONES.get(use.headword, SPOKEN_NOISE),)
            known[phones] = known.get(phones, 0) + count * share
    lexicon = []
    for word, known in sorted(weights.items()):
        ranked = sorted(known.items(), key=lambda variant: (-variant[1], variant[0]))
        most = ranked[0][1]
        lexicon += [Entry(word, n / most, phones) for phones, n in ranked if n >= _FLOOR * most]
    return lexicon
