"""How often each word or morpheme was read in each way, and between which neighbours."""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from asr_textprep.decompose.schemes import Scheme, parts
from asr_textprep.decompose.transcripts import Utterance
from asr_textprep.decompose.vocabulary import Parse
from asr_textprep.diacritize.readings import Ranked
from asr_textprep.pronounce.endings import End
from asr_textprep.pronounce.joins import say
from asr_textprep.script.clitics import CLITIC_MARKS
from asr_textprep.script.letters import KASRA
from asr_textprep.script.markers import MARKER
from asr_textprep.script.words import Word

# A word out of context has many readings and shows little, so it counts as part of one use.
_ALONE = 0.3
_RESPELLED = 0.1


class Start(IntEnum):
    """What comes before a word."""

    PAUSE = 0
    WORD = 1
    VOWEL_I = 2


class Use(NamedTuple):
    headword: str
    said: Word
    start: Start
    end: End | None
    """None for a word that stood alone, as in a word list."""
    parse: Parse | None = None


Uses = dict[Use, float]


def add_alone(uses: Uses, headword: str, ranked: Ranked, parse: Parse | None) -> None:
    """A word on its own, which is likely to be spelled as it was meant."""
    weights = {
        r: p * (1 if r.typed.letters == r.meant.letters else _RESPELLED) for r, p in ranked.items()
    }
    for reading, weight in weights.items():
        use = Use(headword, reading.said, Start.WORD, None, parse)
        uses[use] = uses.get(use, 0) + _ALONE * weight / sum(weights.values())


def count_uses(utterances: list[Utterance]) -> Uses:
    """Each reading counts by its probability, between the best readings of its neighbours."""
    best = [[r and str(next(iter(r)).said) for r in line.readings] for line in utterances]
    said = say({word for line in best for word in line if word})
    uses: Uses = {}
    for line, words in zip(utterances, best, strict=True):
        start = Start.PAUSE
        for headword, pause, parse, ranked, word, following in zip(
            *line, words, [*words[1:], None], strict=False
        ):
            if not (ranked and word):
                start = Start.PAUSE
            elif len(words) == 1:
                add_alone(uses, headword, ranked, parse)
            else:
                end = End.PAUSE if pause else said[following].kind if following else End.WORD
                for reading, probability in ranked.items():
                    use = Use(headword, reading.said, start, end, parse)
                    uses[use] = uses.get(use, 0) + probability
                start = (
                    Start.PAUSE
                    if pause
                    else Start.VOWEL_I
                    if said[word].form(end)[-1] == "i"
                    else Start.WORD
                )
    return uses


def _morpheme_uses(use: Use, scheme: Scheme) -> Iterator[Use]:
    """Nothing, for a reading that goes against the word's split or spelling."""
    parse, start = use.parse, use.start
    if not parse or use.said.letters != parse.letters:
        return
    *clitics, stem = parts(use.said, parse, scheme)
    if all(len(c.letters) > 1 or c.marks[0] in CLITIC_MARKS[c.letters] for c in clitics):
        for clitic in clitics:
            yield Use(clitic.letters + MARKER, clitic, start, End.WORD)
            start = Start.VOWEL_I if clitic.marks[-1] == KASRA else Start.WORD
        yield Use(stem.letters, stem, start, use.end)


def as_morphemes(uses: Uses, scheme: Scheme) -> Uses:
    """The same uses for the morphemes, each with its own part of the word's marks."""
    shared: Uses = {}
    for use, count in uses.items():
        for part in _morpheme_uses(use, scheme):
            shared[part] = shared.get(part, 0) + count
    return shared


Occurrences = Counter[tuple[str, Parse | None]]


def count_words(utterances: Iterable[Utterance]) -> Occurrences:
    return Counter(
        pair for line in utterances for pair in zip(line.words, line.parses, strict=True)
    )
