"""The parses that each word can have, as the arcs of a lattice."""

from collections.abc import Iterable

import numpy as np

from asr_textprep.decompose import misspellings
from asr_textprep.decompose.vocabulary import MorphemeModel, model_tokens
from asr_textprep.diacritize.analyser import cached_analyser
from asr_textprep.diacritize.tokens import stand_in
from asr_textprep.diacritize.vowelizer import Vowelizer
from asr_textprep.diacritize.wordlist import word_list
from asr_textprep.models import Models
from asr_textprep.ngram.ragged import Rows
from asr_textprep.ngram.search import NOTHING
from asr_textprep.script.clitics import (
    WHOLE,
    Article,
    Split,
    fused_split,
    has_clitic_marks,
    possible_splits,
)
from asr_textprep.script.letters import (
    ALEF,
    ALEF_HAMZA_BELOW,
    ALEF_MAKSURA,
    KASRA,
    LAM,
    SHADDA,
    SHORT_VOWELS,
    SUKUN,
    WAW,
    YEH,
)
from asr_textprep.script.words import WORD, Word, parse_word
from asr_textprep.utterance import Parse, Reading

_LONGEST_ARC = 3
# The network is asked about a word unless one of its stems is at least this likely.
_WELL_KNOWN = -6.0
_SHORT_STEM = 1.5
# What the network's reading gains, in powers of ten, over the stems that the model knows.
_NETWORK_BONUS = 0.5
# What a new word loses by staying whole against the network, which is less than a rare proclitic
# costs. A split that also needs a hamza costs more: Lavrov is not li- "for" and Afruv.
_WHOLE_NAME = -2.0
_SECOND_GUESS = -1.5


def _fits_marks(typed: Word, parse: Parse) -> bool:
    """A proclitic has its own vowel, and the vowel on a bare alef shows where its hamza goes."""
    count = parse.split.clitic_count
    if count and SHADDA in typed.marks[count] and not parse.split.article:  # li-l-lugha
        return False
    if count and parse.letters[count - 1 : count + 1] == LAM + LAM and typed.marks[count]:
        # After li, a doubled lam hides the article, and one with no vowel is the article's. A kasra
        # can be the stem's own, or the article's helping vowel.
        mark = typed.marks[count]
        shown = Article.HIDDEN if SHADDA in mark else Article(mark == SUKUN)
        if mark != KASRA and parse.split.article != shown:
            return False
    for letter, mark, meant in zip(*typed, parse.letters, strict=True):
        if (
            letter == ALEF != meant
            and mark in tuple(SHORT_VOWELS)
            and (mark == KASRA) != (meant == ALEF_HAMZA_BELOW)
        ):
            return False
    return has_clitic_marks(typed, parse.split)


def vowelized_split(reading: Reading) -> Split:
    """A reading's split, less the proclitics that its own vowels rule out: baalisti has no bi-."""
    letters, most = reading.letters, reading.split.clitic_count
    others = [split for split in possible_splits(letters) if split.clitic_count <= most]
    fitting = (s for s in (reading.split, *others) if _fits_marks(reading.meant, Parse(letters, s)))
    return max(fitting, key=lambda split: split.clitic_count, default=WHOLE)


class ParseArcs:
    """The arcs of every distinct token so far."""

    def __init__(self, model: MorphemeModel, models: Models) -> None:
        self._model, self._words = model, word_list(models)
        self._analyser = models.morph_db and cached_analyser(models.morph_db)
        # A diacritizer that has not learned splits leaves new words to the bundled one.
        self.vowelizer = Vowelizer(models if models.diacritizer.loader.splits else Models())
        self.ids: dict[str, int] = {}
        self.facts = Rows(4, np.int64)  # first arc, how many, whether "said", whether "that"
        self.arcs = Rows(_LONGEST_ARC, np.int64)
        # Its bonus, whether it starts as inna does, and its misspellings of each kind.
        self.weights = Rows(2 + misspellings.KINDS, np.float64)
        self.parses: list[Parse | None] = []

    def _known(self, token: str, typed: Word) -> tuple[list[Parse], bool]:
        """The parses of the word list, the database or the model, and whether they suffice."""
        if self._words and (parse := self._words.parse(token)):
            return [parse], True
        if split := fused_split(typed.letters):
            return [Parse(typed.letters, split)], True
        analyses = self._analyser(typed.letters) if self._analyser else []
        listed = [Parse(analysis.word.letters, analysis.grammatical_split) for analysis in analyses]
        parses = listed or self._model.parses(typed.letters)
        parses = [p for p in parses if _fits_marks(typed, p)] if any(typed.marks) else parses
        for parse in parses:
            if listed or (misspellings.is_likely(typed.letters, parse) and self._is_common(parse)):
                return parses, True
        return parses, False

    def _is_common(self, parse: Parse) -> bool:
        """A short stem behind a proclitic must be commoner: it can be the end of a new name."""
        least = _WELL_KNOWN + _SHORT_STEM * parse.split.clitic_count * (len(parse.letters) < 5)
        return self._model.log_prob(parse) > least

    def _options(self, words: dict[str, Word]) -> dict[str, dict[Parse, float]]:
        """Each word's parses, with their bonuses."""
        options, unsure = {}, []
        for token, word in words.items():
            parses, is_sure = self._known(token, word)
            options[token] = dict.fromkeys(parses, 0.0)
            if not is_sure:
                unsure.append(token)
        for token, (reading,) in zip(unsure, self.vowelizer.alone(unsure, 1), strict=True):
            meant, split, typed = reading.letters, vowelized_split(reading), words[token].letters
            # Most new words are names: their hamzas are as typed, and their last yeh has dots.
            options[token].setdefault(Parse(typed, split), 0)
            options[token][Parse(meant, split)] = _NETWORK_BONUS
            if split.clitic_count and not split.article and typed[: split.clitic_count] != WAW:
                options[token].setdefault(Parse(typed, WHOLE), _WHOLE_NAME)
                if typed[split.clitic_count] != meant[split.clitic_count]:
                    for parse in (Parse(typed, split), Parse(meant, split)):
                        options[token][parse] += _SECOND_GUESS
            if meant.endswith(ALEF_MAKSURA):
                options[token].setdefault(Parse(meant[:-1] + YEH, split), _NETWORK_BONUS + 0.1)
        return options

    def add(self, tokens: Iterable[str]) -> None:
        new = [token for token in dict.fromkeys(tokens) if token not in self.ids]
        words = {token: parse_word(token) for token in new if WORD.match(token)}
        options, number = self._options(words), self._model.ngrams.number
        facts: list[int] = []
        arcs: list[int] = []
        weights: list[float] = []
        for token in new:
            letters = words[token].letters if token in words else ""
            choices = options[token].items() if letters else [(None, 0.0)]
            is_saying, is_that = (
                misspellings.SAYING.fullmatch(letters),
                misspellings.THAT.fullmatch(letters),
            )
            facts += len(self.parses), len(choices), bool(is_saying), bool(is_that)
            for parse, bonus in choices:
                arc = number(model_tokens(parse) if parse else [stand_in(token)])
                arcs += [NOTHING] * (_LONGEST_ARC - len(arc)) + arc
                weights += bonus, bool(parse and parse.letters[0] == ALEF_HAMZA_BELOW)
                weights += misspellings.counted(letters, parse)
                self.parses.append(parse)
        for rows, added in ((self.facts, facts), (self.arcs, arcs), (self.weights, weights)):
            rows.extend(np.array(added, rows.array.dtype).reshape(-1, rows.array.shape[1]))
        self.ids.update((token, i) for i, token in enumerate(new, len(self.ids)))
