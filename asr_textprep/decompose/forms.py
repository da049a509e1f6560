"""A text as numbered forms. A form is a word together with its morphemes under some schemes."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr_textprep.decompose.schemes import Scheme, decomposed
from asr_textprep.decompose.transcripts import Utterance
from asr_textprep.decompose.vocabulary import Parse
from asr_textprep.ngram.ragged import ranges
from asr_textprep.ngram.text import SPECIAL_WORDS, NumberedText, Numbering
from asr_textprep.script.tables import CACHED_WORDS

_BETWEEN = "\t"


class Forms(NamedTuple):
    """Some lines: their distinct forms, and each line as places among those."""

    forms: list[str]
    lines: list[list[int]]


@lru_cache(CACHED_WORDS)
def _form(word: str, parse: Parse | None, schemes: tuple[Scheme, ...]) -> str:
    return _BETWEEN.join([word, *[decomposed(parse, s) if parse else word for s in schemes]])


def as_forms(utterances: Iterable[Utterance], schemes: tuple[Scheme, ...]) -> Forms:
    places = Numbering[tuple[str, Parse | None]]()
    lines = [
        list(map(places.__getitem__, zip(line.words, line.parses, strict=True)))
        for line in utterances
    ]
    return Forms([_form(word, parse, schemes) for word, parse in places], lines)


class FormText:
    """The lines so far that have words. Where a scheme is asked for, None means the words."""

    def __init__(self, schemes: tuple[Scheme, ...]) -> None:
        self.schemes = schemes
        self.numbered = NumberedText()

    def extend(self, forms: Sequence[str], lines: Iterable[Sequence[int]]) -> None:
        ids = self.numbered.number(forms)
        self.numbered.extend_numbered([ids[place] for place in line] for line in lines if line)

    def written(self, scheme: Scheme | None, forms: Iterable[str] | None = None) -> list[str]:
        """Each of `forms`, or of all forms so far, as its tokens with spaces between."""
        column = self.schemes.index(scheme) + 1 if scheme else 0
        forms = self.numbered.words[len(SPECIAL_WORDS) :] if forms is None else forms
        return [form.split(_BETWEEN)[column] for form in forms]

    def counts(self, start: int = 0) -> list[int]:
        """How often each form occurs, from this place in the numbered text on."""
        counts = np.bincount(self.numbered.tokens[start:], minlength=len(self.numbered.words))
        return list(counts[len(SPECIAL_WORDS) :].tolist())

    def token_counts(self, scheme: Scheme | None, start: int = 0) -> Counter[str]:
        counts = Counter[str]()
        for text, count in zip(self.written(scheme), self.counts(start), strict=True):
            for token in text.split(" ") if count else ():
                counts[token] = counts.get(token, 0) + count
        return counts

    def tokens(
        self, scheme: Scheme | None, split: Callable[[str], list[str]]
    ) -> tuple[list[str], NDArray[np.int32]]:
        """The vocabulary and the tokens, as a `NumberedText` of the scheme's text would hold."""
        vocabulary = NumberedText()
        rows = [[word] for word in SPECIAL_WORDS] + list(map(split, self.written(scheme)))
        ids = np.array(vocabulary.number([token for row in rows for token in row]), np.int32)
        sizes, forms = np.array(list(map(len, rows))), self.numbered.tokens
        return vocabulary.words, ids[ranges((sizes.cumsum() - sizes)[forms], sizes[forms])]
