"""How often each word or morpheme was read in each way, and between which neighbours."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import product

from asr_textprep.decompose.schemes import Scheme, parts
from asr_textprep.decompose.transcripts import Utterance
from asr_textprep.decompose.vocabulary import Parse
from asr_textprep.diacritize.readings import Ranked, Reading
from asr_textprep.pronounce.endings import End
from asr_textprep.pronounce.joins import say
from asr_textprep.script.clitics import CLITIC_MARKS
from asr_textprep.script.letters import ARTICLE, KASRA, SUKUN
from asr_textprep.script.markers import MARKER
from asr_textprep.script.tables import CACHED_WORDS

_RESPELLED = 0.1


class Start(IntEnum):
    """What comes before a word."""

    PAUSE = 0
    WORD = 1
    VOWEL_I = 2


# The neighbours that a word can have, each pair named by a Latin letter. A word that stood alone,
# as in a word list, has no `End`.
CONTEXTS = {chr(65 + i): pair for i, pair in enumerate(product(Start, [*End, None]))}
_NAMES = {pair: name for name, pair in CONTEXTS.items()}

# One headword's uses: how often each vowelized form, with its context's name added, occurred.
Uses = dict[str, float]


@lru_cache(CACHED_WORDS)
def _said(reading: Reading) -> str:
    return str(reading.said)


def _alone(ranked: Ranked) -> Ranked:
    """A word on its own is likely to be spelled as it was meant."""
    weights = {
        r: p * (1 if r.typed.letters == r.meant.letters else _RESPELLED) for r, p in ranked.items()
    }
    total = sum(weights.values())
    return {reading: weight / total for reading, weight in weights.items()}


def uses_alone(ranked: Ranked) -> Uses:
    uses: Uses = {}
    for reading, weight in _alone(ranked).items():
        use = str(reading.said) + _NAMES[Start.WORD, None]
        uses[use] = uses.get(use, 0) + weight
    return uses


_Occurrence = tuple[str, Parse | None, Ranked, Start, End | None]


def _occurrences(utterances: Sequence[Utterance]) -> Iterator[_Occurrence]:
    """Each Arabic word, between the best readings of its neighbours."""
    best = [[r and _said(next(iter(r))) for r in line.readings] for line in utterances]
    said = say({word for line in best for word in line if word})
    for line, words in zip(utterances, best, strict=True):
        start = Start.PAUSE
        for headword, pause, parse, ranked, word, following in zip(
            *line, words, [*words[1:], None], strict=False
        ):
            if not (ranked and word):
                start = Start.PAUSE
            elif len(words) == 1:
                yield headword, parse, _alone(ranked), Start.WORD, None
            elif pause:
                yield headword, parse, ranked, start, End.PAUSE
                start = Start.PAUSE
            else:
                end = said[following].kind if following else End.WORD
                yield headword, parse, ranked, start, end
                start = Start.VOWEL_I if said[word].form(end)[-1] == "i" else Start.WORD


@lru_cache(CACHED_WORDS)
def _morphemes(reading: Reading, parse: Parse, scheme: Scheme) -> list[tuple[str, str]]:
    """Headwords and forms. None, for a reading that goes against the word's split or spelling."""
    if (said := reading.said).letters != parse.letters:
        return []
    *clitics, stem = parts(said, parse, scheme)
    if not all(len(c.letters) > 1 or c.marks[0] in CLITIC_MARKS[c.letters] for c in clitics):
        return []
    return [*((c.letters + MARKER, str(c)) for c in clitics), (stem.letters, str(stem))]


def _count(occurrences: Iterable[_Occurrence], scheme: Scheme | None) -> dict[str, Uses]:
    counts: dict[str, Uses] = {}
    for word, parse, ranked, first, end in occurrences:
        for reading, weight in ranked.items():
            start = first
            units = (
                _morphemes(reading, parse, scheme) if parse and scheme else [(word, _said(reading))]
            )
            for headword, said in units:
                is_clitic = headword[-1] == MARKER
                use = said + _NAMES[start, End.WORD if is_clitic else end]
                uses = counts.setdefault(headword, {})
                uses[use] = uses.get(use, 0) + weight
                if is_clitic:
                    start = Start.VOWEL_I if said[-1] == KASRA else Start.WORD
    return counts


def count_uses(
    utterances: Sequence[Utterance], schemes: Iterable[Scheme | None]
) -> list[dict[str, Uses]]:
    """For the words, or a scheme's morphemes: each headword's readings, by their probability."""
    occurrences = list(_occurrences(utterances))
    return [_count(occurrences, scheme) for scheme in schemes]


def usual_use(clitic: str) -> Uses:
    """For a marked proclitic that no reading agrees with."""
    letters = clitic.removesuffix(MARKER)
    said = letters + (SUKUN if letters == ARTICLE else CLITIC_MARKS[letters][0])
    return {said + _NAMES[Start.WORD, End.WORD]: 1}
