"""The search for each word's split and spelling, in its context."""

import threading
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from asr_textprep.corpus.files import PathLike
from asr_textprep.decompose import slips
from asr_textprep.decompose.vocabulary import Parse, Vocabulary
from asr_textprep.diacritize.analyser import Analyser, cached_analyser
from asr_textprep.diacritize.reader import Reader
from asr_textprep.diacritize.tokens import TOKEN, stand_in
from asr_textprep.models import Models
from asr_textprep.ngram import Lattices, best_choices
from asr_textprep.ngram.ragged import Rows, ranges
from asr_textprep.ngram.search import NOTHING
from asr_textprep.script.clitics import CLITIC_MARKS, fused_split
from asr_textprep.script.letters import (
    ALEF,
    ALEF_HAMZA_BELOW,
    ALEF_MAKSURA,
    KASRA,
    SHADDA,
    SHORT_VOWELS,
    YEH,
)
from asr_textprep.script.tables import CACHED_WORDS
from asr_textprep.script.words import WORD, Word, parse_word

_LONGEST_ARC = 3
# The network is asked about a word unless one of its stems is at least this likely.
_WELL_KNOWN = -6.0
_SHORT_STEM = 1.5
# What the network's reading gains, in powers of ten, over the stems that the model knows.
_NETWORK_BONUS = 0.5


def _fits_marks(typed: Word, parse: Parse) -> bool:
    """A proclitic has its own vowel, and the vowel on a bare alef shows where its hamza goes."""
    count = parse.split.clitic_count
    if count and SHADDA in typed.marks[count] and not parse.split.article:  # li-l-lugha
        return False
    for i, (letter, mark, meant) in enumerate(zip(*typed, parse.letters, strict=True)):
        if mark and i < count and mark not in CLITIC_MARKS[letter]:
            return False
        if (
            letter == ALEF != meant
            and mark in tuple(SHORT_VOWELS)
            and (mark == KASRA) != (meant == ALEF_HAMZA_BELOW)
        ):
            return False
    return True


class _Slots:
    """The arcs of every distinct token so far."""

    def __init__(self, vocabulary: Vocabulary, analyser: Analyser | None) -> None:
        self._vocabulary, self._analyser = vocabulary, analyser
        self.ids: dict[str, int] = {}
        self.facts = Rows(4, np.int64)  # first arc, how many, whether "said", whether "that"
        self.arcs = Rows(_LONGEST_ARC, np.int64)
        self.weights = Rows(2 + slips.KINDS, np.float64)  # bonus, whether it starts as inna, slips
        self.parses: list[Parse | None] = []

    def _known(self, typed: Word) -> tuple[dict[Parse, float], bool]:
        """The parses that the database or else the model has, and whether they can be trusted."""
        if split := fused_split(typed.letters):
            return {Parse(typed.letters, split): 0}, True
        analyses = self._analyser(typed.letters) if self._analyser else []
        listed = [Parse(analysis.word.letters, analysis.grammatical_split) for analysis in analyses]
        parses = listed or [*self._vocabulary.parses(typed.letters)]
        parses = [p for p in parses if _fits_marks(typed, p)] if any(typed.marks) else parses
        return dict.fromkeys(parses, 0.0), any(
            listed or (self._is_well_known(p) and slips.is_likely(typed.letters, p)) for p in parses
        )

    def _is_well_known(self, parse: Parse) -> bool:
        """A short stem behind a proclitic must be common: it can be the end of a new name."""
        model = self._vocabulary.ngrams
        (stem,) = model.number(parse.tokens[-1:])
        least = _WELL_KNOWN + _SHORT_STEM * parse.split.clitic_count * (len(parse.letters) < 5)
        return bool(model.log_probs[stem + 1] > least)

    def _options(self, words: dict[str, Word]) -> dict[str, dict[Parse, float]]:
        """Each word's parses, with their bonuses."""
        known = {token: self._known(word) for token, word in words.items()}
        options = {token: parses for token, (parses, _) in known.items()}
        unsure = [token for token, (_, is_sure) in known.items() if not is_sure]
        for token, (reading,) in zip(unsure, Reader().read(unsure, every_word=True), strict=True):
            typed, meant, split = reading.typed.letters, reading.meant.letters, reading.split
            # Most new words are names: their hamzas are as typed, and their last yeh has dots.
            options[token].setdefault(Parse(typed, split), 0)
            options[token][Parse(meant, split)] = _NETWORK_BONUS
            if meant.endswith(ALEF_MAKSURA):
                options[token].setdefault(Parse(meant[:-1] + YEH, split), _NETWORK_BONUS + 0.1)
        return options

    def add(self, tokens: Iterable[str]) -> None:
        new = [token for token in dict.fromkeys(tokens) if token not in self.ids]
        words = {token: parse_word(token) for token in new if WORD.match(token)}
        options, number = self._options(words), self._vocabulary.ngrams.number
        facts, arcs, weights = [], [], []
        for token in new:
            letters = words[token].letters if token in words else ""
            choices = [*options[token].items()] if letters else [(None, 0.0)]
            is_said, is_that = (bool(kind.fullmatch(letters)) for kind in (slips.SAID, slips.THAT))
            facts.append((len(self.parses), len(choices), is_said, is_that))
            for parse, bonus in choices:
                arc = number(parse.tokens if parse else [stand_in(token)])
                arcs.append([NOTHING] * (_LONGEST_ARC - len(arc)) + arc)
                meant = parse.letters if parse else ""
                weights.append(
                    [
                        bonus,
                        meant.startswith(ALEF_HAMZA_BELOW),
                        *(slips.slips(letters, parse) if parse else [0] * slips.KINDS),
                    ]
                )
                self.parses.append(parse)
        if new:
            for rows, added in ((self.facts, facts), (self.arcs, arcs), (self.weights, weights)):
                rows.extend(np.array(added))
            self.ids.update((token, i) for i, token in enumerate(new, len(self.ids)))


class SplitModel:
    def __init__(self, folder: Path) -> None:
        self._vocabulary = Vocabulary(folder)
        self._slots: dict[Path | None, _Slots] = {}
        self._lock = threading.Lock()

    def _slots_for(self, tokens: Sequence[str], database: Path | None, most: int) -> _Slots:
        with self._lock:
            # They are put back only when whole, so an interrupt cannot leave them half-filled.
            slots = self._slots.pop(database, None)
            if slots is None or len(slots.ids) > most:
                slots = _Slots(self._vocabulary, cached_analyser(database) if database else None)
            slots.add(tokens)
            self._slots[database] = slots
        return slots

    def parse(self, lines: Sequence[str], database: Path | None, cached: int) -> list[list[Parse]]:
        rows = [TOKEN.findall(line) for line in lines]
        tokens = list(chain.from_iterable(rows))
        slots = self._slots_for(tokens, database, cached)
        ids = np.fromiter(map(slots.ids.__getitem__, tokens), np.int64, len(tokens))
        firsts, widths, is_said, is_that = slots.facts.array[ids].T
        arcs, lengths = ranges(firsts, widths), np.fromiter(map(len, rows), np.int64, len(rows))
        owners = np.arange(len(rows)).repeat(lengths)
        inna = np.zeros(len(tokens))
        inna[slips.after_said(is_said > 0, is_that > 0, owners)] = slips.INNA_BONUS
        weights = slots.weights.array[arcs]
        costs = (weights[:, 2:] * slips.costs(lines)[owners.repeat(widths)]).sum(1)
        bonuses = weights[:, 0] + weights[:, 1] * inna.repeat(widths) - costs
        lattices = Lattices(slots.arcs.array[arcs], widths, lengths, bonuses)
        taken = firsts + best_choices(self._vocabulary.ngrams, lattices)
        chosen = map(slots.parses.__getitem__, taken.tolist())
        return [list(filter(None, islice(chosen, len(row)))) for row in rows]


class Splitter:
    """Parses lines with the model in the folder `model`, or with the bundled one.

    With `morph_db`, a camel-tools database gives the candidates for each word that it knows.
    The candidates of `cached` distinct tokens are kept.
    """

    def __init__(
        self,
        model: PathLike | None = None,
        morph_db: PathLike | None = None,
        cached: int = 3 * CACHED_WORDS,
    ) -> None:
        self._cached = cached
        self.model = Models(splitter=model).decomposer
        self._database = None if morph_db is None else Path(morph_db).absolute()
        if self._database:
            cached_analyser(self._database)

    def parse(self, lines: Sequence[str]) -> list[list[Parse]]:
        """For each line, a parse for each match of `WORD`."""
        model: SplitModel = self.model.get()
        return model.parse(lines, self._database, self._cached)
