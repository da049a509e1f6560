"""A text as numbered forms. A form is a spoken word without marks, together with its parse."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, chain, compress, pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from asr_textprep.corpus.notes import Event, Note
from asr_textprep.decompose.schemes import Scheme, decomposed
from asr_textprep.ngram.ragged import Rows, ranges
from asr_textprep.ngram.text import END_ID, SPECIAL_WORDS, START_ID, Numbering
from asr_textprep.ngram.workspace import Column
from asr_textprep.normalize.tokens import dropped_signs
from asr_textprep.script.clitics import SPLITS, WHOLE
from asr_textprep.script.letters import strip_marks
from asr_textprep.utterance import Parse, Utterance

Ids = NDArray[np.int64]

# With those of a dialect's two-letter particles.
_SPLITS = (*SPLITS, *(split._replace(particle=2) for split in SPLITS if split.particle))
_SPLIT_IDS = {split: i for i, split in enumerate(_SPLITS)}


class FormLines(NamedTuple):
    """Some lines: the three columns of their distinct forms, and their words as ids of those."""

    words: list[str]
    letters: list[str]
    """Of the parse. Empty for a tag or a foreign word, which has none."""
    splits: bytes
    ids: Ids
    lengths: list[int]
    has_dialect: bool
    """Whether any of the lines is in a dialect."""

    def lines(self, running: Sequence[str]) -> list[str]:
        """Each line's text, from a text for each running word."""
        return [" ".join(running[a:b]) for a, b in pairwise(accumulate(self.lengths, initial=0))]


def is_spoken(utterances: Sequence[Utterance]) -> list[bool]:
    """For the tokens of all `utterances`, which are the running words of their `FormLines`."""
    return [not token.event for utterance in utterances for token in utterance.tokens]


def form_lines(utterances: Sequence[Utterance], notes: list[Note]) -> FormLines:
    """The spoken words of normalized utterances. If they were not split, each word is whole."""
    notes += dropped_signs(utterances)
    rows = [[token for token in u.tokens if not token.event] for u in utterances]
    notes += (Note(i, Event.EMPTY, u.raw.strip()) for i, u in enumerate(utterances) if not rows[i])
    tokens = list(chain.from_iterable(rows))
    words = strip_marks(" ".join([token.text for token in tokens])).split()
    parses = list(
        compress(chain.from_iterable(u.parses for u in utterances), is_spoken(utterances))
    )
    parses = parses or [
        Parse(word, WHOLE) if token.is_arabic else None
        for word, token in zip(words, tokens, strict=True)
    ]
    forms = Numbering[tuple[str, Parse | None]]()
    ids = np.fromiter(map(forms.__getitem__, zip(words, parses, strict=True)), np.int64, len(words))
    return FormLines(
        [word for word, _ in forms],
        [parse.letters if parse else "" for _, parse in forms],
        bytes([_SPLIT_IDS[parse.split] if parse else 0 for _, parse in forms]),
        ids,
        list(map(len, rows)),
        any(utterance.dialect != "msa" for utterance in utterances),
    )


def as_sentences(ids: Ids, lengths: Sequence[int]) -> Ids:
    """The lines that have words, each between the ids of a sentence's start and end."""
    sizes = np.array(list(filter(None, lengths)), np.int64)
    ends = (sizes + 2).cumsum()
    sentences = np.full(len(ids) + 2 * len(sizes), END_ID)
    sentences[ends - sizes - 2], sentences[ranges(ends - sizes - 1, sizes)] = START_ID, ids
    return sentences


class TokenTable(NamedTuple):
    """The tokens that each form is written as. Tokens are numbered in the order of the forms."""

    vocabulary: list[str]
    ids: Ids
    sizes: Ids
    """How many of `ids` each form has."""

    @classmethod
    def of(cls, forms: Iterable[list[str]]) -> Self:
        """From the tokens of each form after the special words."""
        rows, numbering = [*([word] for word in SPECIAL_WORDS), *forms], Numbering[str]()
        ids = np.fromiter(map(numbering.__getitem__, chain.from_iterable(rows)), np.int64)
        return cls(list(numbering), ids, np.fromiter(map(len, rows), np.int64))

    def counter(self, by_form: Ids) -> Counter[str]:
        """How often each token occurs, given how often each form does."""
        counts = np.bincount(self.ids, by_form.repeat(self.sizes)).astype(np.int64).tolist()
        return Counter({token: n for token, n in zip(self.vocabulary, counts, strict=True) if n})

    def rewrite(self, forms: Column, tokens: Column) -> Column:
        """`tokens`, with the tokens of a text of `forms` added."""
        starts = self.sizes.cumsum() - self.sizes
        for block in forms.blocks():
            tokens.append(self.ids[ranges(starts[block], self.sizes[block])])
        return tokens


class Forms:
    """Every form so far by id, after the special words. A scheme of None means whole words."""

    def __init__(self) -> None:
        self._ids = Numbering[object](range(len(SPECIAL_WORDS)))
        self.words = list(SPECIAL_WORDS)
        self.parses: list[Parse | None] = [None] * len(self.words)
        self._written: dict[Scheme, list[str]] = {}
        self.counts = FormCounts()
        self.has_dialect = False

    def add(self, lines: FormLines) -> Ids:
        """Count these lines. Returns the id of each of their distinct forms."""
        keys = list(zip(lines.words, lines.letters, lines.splits, strict=True))
        ids = np.fromiter(map(self._ids.__getitem__, keys), np.int64, len(keys))
        for word, letters, split in compress(keys, (ids >= len(self.words)).tolist()):
            self.words.append(word)
            self.parses.append(Parse(letters, _SPLITS[split]) if letters else None)
        self.counts.add(ids[lines.ids])
        self.has_dialect |= lines.has_dialect
        return ids

    def written(self, scheme: Scheme | None) -> list[str]:
        """Each form as its tokens, with spaces between."""
        if scheme is None:
            return self.words
        done = len(texts := self._written.setdefault(scheme, []))
        new = zip(self.words[done:], self.parses[done:], strict=True)
        texts += [decomposed(parse, scheme) if parse else word for word, parse in new]
        return texts

    def tokens(
        self, scheme: Scheme | None, split: Callable[[str], list[str]] = str.split
    ) -> TokenTable:
        """Each form's tokens. `split` cuts a `written` form into them."""
        return TokenTable.of(map(split, self.written(scheme)[len(SPECIAL_WORDS) :]))

    def token_counts(self, scheme: Scheme | None) -> Counter[str]:
        return self.tokens(scheme).counter(self.counts.up_to(len(self.words)))

    def arabic_tokens(self, scheme: Scheme | None) -> set[str]:
        """The tokens of the forms that are Arabic words."""
        return set(" ".join(compress(self.written(scheme), self.parses)).split())


class FormCounts:
    """A sum for each form, which grows as forms are added."""

    def __init__(self, dtype: type = np.int64) -> None:
        self._sums = Rows(1, dtype)

    def add(self, ids: Ids, amounts: NDArray[np.number] | int = 1) -> None:
        np.add.at(self.up_to(ids.max(initial=0) + 1), ids, amounts)

    def up_to(self, forms: int) -> NDArray[Any]:
        """The sums of so many forms, from the first."""
        self._sums.extend(np.zeros((max(0, forms - self._sums.count), 1), self._sums.array.dtype))
        return self._sums.array[:forms, 0]
