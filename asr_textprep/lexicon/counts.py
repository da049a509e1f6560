"""How often each word or morpheme was read in each way, and between which neighbours."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import accumulate, chain, compress, pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from asr_textprep.decompose.forms import Forms, Ids
from asr_textprep.decompose.schemes import Scheme, morphemes
from asr_textprep.diacritize.transcription import SEPARATOR, Transcription, marked, phones_in
from asr_textprep.ngram.ragged import ranges
from asr_textprep.ngram.text import Numbering
from asr_textprep.pronounce.endings import End
from asr_textprep.pronounce.phones import ALL_LONG, ALL_SHORT, STEM_START, STRESS
from asr_textprep.pronounce.pronouncer import Pronouncer
from asr_textprep.script.dialect import Dialect
from asr_textprep.script.letters import KASRA, strip_marks
from asr_textprep.utterance import NBest, Parse, best_spoken

_RESPELLED = 0.1
_SURE = 0.9


class Start(IntEnum):
    """What comes before a word. In a dialect, a consonant is as good as a pause."""

    PAUSE = 0
    WORD = 1
    VOWEL_I = 2


# A context is ``start * ENDS + end``. A word that stood alone, as in a word list, has no `End`.
UNKNOWN_END = len(End)
ENDS = UNKNOWN_END + 1
CONTEXTS = len(Start) * ENDS
ALONE = Start.WORD * ENDS + UNKNOWN_END


class Counts(NamedTuple):
    """Rows of an owner, a reading, a context and an expected count.

    An owner is the id of a form or a headword, and a reading is a place in `spoken`.
    """

    spoken: list[str]
    owners: Ids
    readings: Ids
    contexts: Ids
    weights: NDArray[np.float64]
    sure: NDArray[np.float64]
    """How many of the occurrences left next to no doubt of the reading."""

    @classmethod
    def of(cls, owners: Ids, contexts: Ids, words: Sequence[NBest]) -> Self:
        """A row for each reading of `words`, which each have an owner and a context."""
        sizes, spoken = np.fromiter(map(len, words), np.int64, len(words)), Numbering[str]()
        readings = np.array([spoken[r.spoken] for r in chain.from_iterable(words)], np.int64)
        weights = np.fromiter(chain.from_iterable(map(dict.values, words)), np.float64)
        columns = owners.repeat(sizes), readings, contexts.repeat(sizes)
        return cls(list(spoken), *columns, weights, (weights > _SURE).astype(np.float64))

    @classmethod
    def joined(cls, spoken: list[str], parts: Iterable[Self]) -> Self:
        """The `summed` rows of `parts`, whose readings are all places in `spoken`."""
        _, *columns = zip(*parts, strict=True)
        return cls(spoken, *map(np.concatenate, columns)).summed()

    def summed(self) -> Self:
        """One row for each owner, reading and context, in that order."""
        size = max(1, len(self.spoken))
        keys = (self.owners * size + self.readings) * CONTEXTS + self.contexts
        keys, rows = np.unique(keys, return_inverse=True)
        pairs, contexts = np.divmod(keys, CONTEXTS)
        weights, sure = (np.bincount(rows, x).astype(np.float64) for x in (self.weights, self.sure))
        return type(self)(self.spoken, pairs // size, pairs % size, contexts, weights, sure)

    def part(self, rows: slice | NDArray[np.bool_]) -> Self:
        """These rows, with only the readings that they have."""
        kept, readings = np.unique(self.readings[rows], return_inverse=True)
        spoken = list(map(self.spoken.__getitem__, kept.tolist()))
        return type(self)(
            spoken,
            self.owners[rows],
            readings,
            self.contexts[rows],
            self.weights[rows],
            self.sure[rows],
        )

    def pairs(self) -> tuple[Ids, Ids]:
        """For `summed` rows: the first row of each owner and reading, and each row's pair."""
        is_first = (np.diff(self.owners, prepend=-1) | np.diff(self.readings, prepend=-1)) != 0
        return np.flatnonzero(is_first), is_first.cumsum() - 1

    def ranked(self, firsts: Ids, pairs: Ids) -> tuple[NDArray[np.float64], Ids]:
        """For the result of `pairs`: each pair's weight, and the heaviest pair of its owner."""
        owners, weights = self.owners[firsts], np.bincount(pairs, self.weights).astype(np.float64)
        return weights, np.lexsort((-weights.astype(np.float32), owners))[
            owners.searchsorted(owners)
        ]


class CountTable:
    """The sum of many `Counts`. Its memory grows with the distinct rows, not with the text."""

    def __init__(self) -> None:
        self._spoken = Numbering[str]()
        self._parts = [Counts.of(np.arange(0), np.arange(0), [])]
        self._waiting = 0

    def add(self, counts: Counts) -> None:
        ids = np.fromiter(map(self._spoken.__getitem__, counts.spoken), np.int64)
        self._parts.append(counts._replace(spoken=[], readings=ids[counts.readings]))
        self._waiting += len(counts.owners)
        if self._waiting > max(1_000_000, len(self._parts[0].owners)):
            self.total()

    def total(self) -> Counts:
        """The `summed` rows so far."""
        total = Counts.joined(list(self._spoken), self._parts)
        self._parts, self._waiting = [total], 0
        return total


def as_alone(readings: NBest) -> NBest:
    """The probabilities for a word on its own, which is likely to be spelled as it was meant."""
    weights = {
        r: p * (1 if strip_marks(r.token) == r.letters else _RESPELLED) for r, p in readings.items()
    }
    total = sum(weights.values())
    return {reading: weight / total for reading, weight in weights.items()}


def _start_after(spoken: str, form: str) -> Start:
    """What a word in this form is to the next one."""
    if SEPARATOR not in spoken:
        return Start.VOWEL_I if form[-1] == "i" else Start.WORD
    last = form.rstrip(STRESS + STEM_START)[-1]
    if last not in ALL_SHORT + ALL_LONG:
        return Start.PAUSE
    return Start.VOWEL_I if last == "i" else Start.WORD


def count_readings(
    pronouncer: Pronouncer,
    forms: Ids,
    lengths: Sequence[int],
    readings: Sequence[NBest],
    pauses: Sequence[bool],
    wanted: Sequence[bool] | None = None,
) -> Counts:
    """The counts of the `wanted` running words, each between its neighbours' best readings."""
    best = best_spoken(readings)
    known = pronouncer.forms(filter(None, best))
    said = [known[word] if word else None for word in best]
    ends = [
        End.PAUSE if pause else following.kind if following else End.WORD
        for pause, following in zip(pauses, [*said[1:], None], strict=False)
    ]
    starts = [Start.PAUSE] + [
        Start.PAUSE if pause or not own else _start_after(word, own[end])  # type: ignore[arg-type]
        for word, own, end, pause in zip(best, said, ends, pauses, strict=True)
    ]
    before, after = (np.frombuffer(bytes(side), np.uint8) for side in (starts[:-1], ends))
    contexts, words = before.astype(np.int64) * ENDS + after, [*readings]
    for place in (np.cumsum(lengths, dtype=np.int64)[np.equal(lengths, 1)] - 1).tolist():
        contexts[place], words[place] = ALONE, as_alone(words[place])
    if wanted is not None:
        kept = np.array(wanted, bool)
        forms, contexts, words = forms[kept], contexts[kept], list(compress(words, wanted))
    return Counts.of(forms, contexts, words).summed()


def _cut(word: Transcription, parse: Parse, scheme: Scheme) -> list[str]:
    """A reading in a dialect as those of its morphemes, or nothing if one would have no sound."""
    texts, phones = morphemes(parse, scheme, word.text), word.phones.split()
    sizes = [len(strip_marks(text)) for text in texts]
    letters = "".join(map(strip_marks, texts))
    bounds = [0, *(phones_in(letters, n, phones) for n in accumulate(sizes[:-1])), len(phones)]
    parts = [" ".join(phones[start:end]) for start, end in pairwise(bounds)]
    pairs = zip(texts, parts, strict=True)
    return [str(Transcription(text, word.dialect, own)) for text, own in pairs] * all(parts)


def by_headword(
    counts: Counts, forms: Forms, scheme: Scheme | None, headwords: dict[str, int], dialect: Dialect
) -> Counts:
    """The `summed` counts of forms as those of `headwords`: their words, or a scheme's morphemes.

    A reading that goes against its word's split or spelling counts for no morpheme. The readings of
    morphemes are added at the end of `spoken`.
    """
    if scheme is None:
        ids = np.array([headwords.get(word, -1) for word in forms.words])
        return counts._replace(owners=ids[counts.owners])
    firsts, pairs = counts.pairs()
    letters, marks = strip_marks("\n".join(counts.spoken)).split("\n"), dialect.proclitic_marks
    spoken = Numbering(counts.spoken)
    tokens = [
        [headwords[token] for token in text.split(" ")] if parse else []
        for text, parse in zip(forms.written(scheme), forms.parses, strict=True)
    ]
    # For each morpheme: its pair, headword and reading, and its start and end if they are fixed.
    found: list[int] = []
    for pair, (form, reading) in enumerate(
        zip(counts.owners[firsts].tolist(), counts.readings[firsts].tolist(), strict=True)
    ):
        parse = forms.parses[form]
        if not parse or marked(letters[reading]) != parse.letters:
            continue
        start, own = -1, tokens[form]
        if len(own) > 1 and (word := Transcription.parse(counts.spoken[reading])):
            # Its own sounds are already those that each morpheme has there.
            if not (cut := _cut(word, parse, scheme)):
                continue
            for clitic, headword in zip(cut[:-1], own, strict=False):
                found += pair, headword, spoken[clitic], start, End.WORD
                start = Start.PAUSE
            reading = spoken[cut[-1]]
        elif len(own) > 1:
            *clitics, stem = morphemes(parse, scheme, counts.spoken[reading])
            if any(c[1:] not in marks[c[0]] for c in clitics if c[0] in marks):
                continue
            for clitic, headword in zip(clitics, own, strict=False):
                found += pair, headword, spoken[clitic], start, End.WORD
                start = Start.VOWEL_I if clitic[-1] == KASRA else Start.WORD
            reading = spoken[stem]
        found += pair, own[-1], reading, start, -1
    parts = np.array(found, np.int64).reshape(-1, 5)
    sizes = np.bincount(pairs)[parts[:, 0]]
    rows = ranges(firsts[parts[:, 0]], sizes)
    _, owners, readings, starts, ends = parts.repeat(sizes, 0).T
    word_starts, word_ends = np.divmod(counts.contexts[rows], ENDS)
    contexts = np.where(starts < 0, word_starts, starts) * ENDS + np.where(
        ends < 0, word_ends, ends
    )
    return Counts(list(spoken), owners, readings, contexts, counts.weights[rows], counts.sure[rows])
