"""The default chooser: a diacritizer reads the sentence wherever no rule settles a number's case.

Many number words spell their case, and would give the network its answer. So probes stand in the
number's place, whose first word shows the case only in its last vowel.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice
from math import log
from typing import NamedTuple

from asr_textprep.corpus.tags import Tags
from asr_textprep.models import Models
from asr_textprep.normalize.numbers.agreement import (
    Agreement,
    ParsedLine,
    agreements,
    case_guesses,
    has_feminine_noun,
)
from asr_textprep.normalize.numbers.cases import Guess, Trust
from asr_textprep.normalize.numbers.declension import Case, case_of
from asr_textprep.normalize.numbers.nouns import CURRENCIES, UNITS
from asr_textprep.normalize.numbers.parser import Mention
from asr_textprep.normalize.tokens import Tokenizer
from asr_textprep.script.letters import (
    ALEF,
    ALEF_MAKSURA,
    DAMMA,
    FATHA,
    HEH,
    SUKUN,
    TEH,
    TEH_MARBUTA,
    YEH,
)
from asr_textprep.utterance import NBest, Reading

# "All the students" and "some people" replace the counted noun too, and "three" stands before it.
_PHRASES, _NUMERAL = (("جميع", "الطلاب"), ("بعض", "الناس")), "ثلاثة"
_CHARACTERS_BEFORE, _CHARACTERS_AFTER = 160, 50
_N_BEST = 6
# Each case has at least this probability, since an n-best list can lack it.
_FLOOR = 0.02
# What a rule adds to the log probability of its case.
_BONUS = {Trust.WEAK: 0.5, Trust.LIKELY: 1.5}
_SENTENCE_END = re.compile("(?s).*[.!?؟] ")
# A verb of "he" or "she", whose subject can follow it: ibtasama, baka, ibtasamat, yabtasimu.
_THIRD_PERSON = re.compile(
    f".+(?<![{TEH}{TEH_MARBUTA}]){FATHA}(?:{ALEF_MAKSURA}|{TEH}{SUKUN})?|{YEH}.+{DAMMA}"
)
# The network takes a verb that opens a short line for a command wherever it can.
_LEAST_THIRD_PERSON = 0.2
_MEASURES = frozenset([*UNITS, *CURRENCIES])
_TOKENIZER = Tokenizer(Tags(()))


class _Probe(NamedTuple):
    """Tokens for the diacritizer, and the place of the one whose readings are wanted."""

    tokens: list[str]
    place: int


def _tokens(text: str) -> list[str]:
    return [token.text for token in _TOKENIZER.as_typed([text])[0].tokens]


def _around(line: str, mention: Mention) -> tuple[list[str], list[str]]:
    """The tokens of its sentence before a mention, and the first few after it."""
    start, end = max(0, mention.start - _CHARACTERS_BEFORE), mention.end + _CHARACTERS_AFTER
    before = _tokens(line[start : mention.start])[bool(start) :]  # the first may be cut
    if earlier := _SENTENCE_END.match(line, start, mention.start):
        before = _tokens(line[earlier.end() : mention.start])
    after = _tokens(line[mention.end : end])
    return before, after[:-1] if end < len(line) else after


def _case_probes(line: str, mention: Mention) -> Iterator[_Probe]:
    before, after = _around(line, mention)
    if mention.parsed.head is not None:  # an ordinal, whose noun shows its case
        words = [i for i, token in enumerate(before) if token[0].isalpha()]
        yield from (_Probe(before, i) for i in words[::-1][mention.parsed.head :][:1])
        return
    clitics = mention.lead.clitics
    yield _Probe([*before, clitics + _NUMERAL, *after], len(before))
    rest = after[1:] if mention.parsed.noun else after
    for first, second in _PHRASES:
        yield _Probe([*before, clitics + first, second, *rest], len(before))


def _verb_probes(line: str, mention: Mention) -> Iterator[_Probe]:
    """The word before a count, if it opens the sentence. A unit is seldom a verb's subject."""
    noun = mention.parsed.noun
    if not noun or mention.lead.clitics or noun.removesuffix(ALEF) in _MEASURES:
        return
    before, after = _around(line, mention)
    if len(before) == 1 and mention.parsed.head is None:
        yield _Probe([*before, *_PHRASES[0], *after[1:]], 0)


def _gender_probes(line: str, mention: Mention) -> Iterator[_Probe]:
    """The counted noun, if its final heh can be a teh marbuta that was typed without its dots."""
    if mention.parsed.noun.endswith(HEH) and mention.parsed.head is None:
        before, after = _around(line, mention)
        if after and after[0].endswith(HEH):
            yield _Probe([*before, "0", *after], len(before) + 1)


def _best(results: Sequence[NBest]) -> Iterator[Reading]:
    return (next(iter(readings)) for readings in results if readings)


def _likeliest_case(guess: Guess, results: Sequence[NBest], verbs: Sequence[NBest]) -> Case | None:
    shares = (p for own in verbs for word, p in own.items() if _THIRD_PERSON.fullmatch(word.text))
    if sum(shares) > _LEAST_THIRD_PERSON:
        guess = Guess(Case.NOMINATIVE, Trust.LIKELY)
    if not results:
        return guess.case
    scores = dict.fromkeys(Case, 0.0)
    for readings in results:
        for case in Case:
            share = sum(p for reading, p in readings.items() if case_of(reading.text) == case)
            scores[case] += log(share + _FLOOR) / len(results)
    if guess.case is not None:
        scores[guess.case] += _BONUS[guess.trust]
    return max(Case, key=scores.__getitem__)


def _is_feminine(mention: Mention, results: Sequence[NBest]) -> bool:
    is_respelled = any(reading.letters.endswith(TEH_MARBUTA) for reading in _best(results))
    return is_respelled or has_feminine_noun(mention)


class NetworkChooser:
    """A `Chooser` that asks the diacritizer of `models`, which is loaded when first needed."""

    def __init__(self, models: Models | None = None) -> None:
        self._models = models

    def _read(self, groups: Sequence[Sequence[_Probe]]) -> Iterator[list[NBest]]:
        """The readings of each group's probes, from one call of the engine."""
        probes = list(chain.from_iterable(groups))
        starts = accumulate(lengths := [len(probe.tokens) for probe in probes], initial=0)
        places, found = [next(starts) + probe.place for probe in probes], []
        if probes:
            engine = (self._models or Models()).diacritizer.get()
            found = engine.rank([t for p in probes for t in p.tokens], lengths, _N_BEST, places)
        wanted = map(found.__getitem__, places)
        return (list(islice(wanted, len(group))) for group in groups)

    def __call__(self, lines: Sequence[ParsedLine]) -> list[list[Agreement]]:
        guesses, groups = list(map(case_guesses, lines)), []
        for line, own in zip(lines, guesses, strict=True):
            for mention, guess in zip(line.mentions, own, strict=True):
                is_open, is_weak = guess.trust != Trust.CERTAIN, guess.trust == Trust.WEAK
                groups.append([*_case_probes(line.text, mention)] if is_open else [])
                groups.append([*_verb_probes(line.text, mention)] if is_weak else [])
                groups.append([*_gender_probes(line.text, mention)])
        results, chosen = self._read(groups), []
        for line, own in zip(lines, guesses, strict=True):
            choices = [
                (
                    _likeliest_case(guess, next(results), next(results)),
                    _is_feminine(mention, next(results)),
                )
                for mention, guess in zip(line.mentions, own, strict=True)
            ]
            chosen.append(agreements(choices))
        return chosen
