"""Three searches in turn, each for the words that the one before left unknown."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from asr_textprep.corpus.folders import open_model
from asr_textprep.diacritize.analyser import Analyser
from asr_textprep.diacritize.convention import (
    LABELS,
    agrees,
    allowed_labels,
    with_sukuns,
)
from asr_textprep.diacritize.layered.classes import word_class
from asr_textprep.diacritize.layered.folder import CHARACTERS, DATABASE, MORPHEMES, WORDS
from asr_textprep.diacritize.layered.morphemes import (
    Affixes,
    Database,
    Morphology,
    placeholder,
    whole,
)
from asr_textprep.diacritize.readings import make_reading, own_reading
from asr_textprep.diacritize.tokens import stand_in
from asr_textprep.models.kinds import LAYERED
from asr_textprep.ngram import Lattices, NgramModel, best_choices, read_binary
from asr_textprep.ngram.text import SPECIAL_WORDS, UNKNOWN
from asr_textprep.script.letters import MARKS
from asr_textprep.script.spelling import SKELETON, misspelling_score
from asr_textprep.script.tables import CACHED_WORDS
from asr_textprep.script.words import WORD, Word, parse_word
from asr_textprep.utterance import NBest, Reading

# In powers of ten.
_BEAM = 5.0
# The unknown word stands for many words, so any one of them is this much less likely.
_NEW_WORD = -4.0


class _Slot(NamedTuple):
    """What may stand in one place. An unknown word, or a token that is no word, is None."""

    choices: Sequence[Word | None]
    arcs: Sequence[Sequence[int]]
    bonuses: Sequence[float]


class Decision(NamedTuple):
    word: Word | None
    layer: int
    """1 for the word layer, 2 for the morphemes and 3 for the characters."""


def _choose(
    model: NgramModel, slots: Sequence[_Slot], lengths: Sequence[int], beam: float | None = None
) -> Iterator[Word | None]:
    lattices = Lattices.of([s.arcs for s in slots], lengths, [s.bonuses for s in slots])
    taken = best_choices(model, lattices, beam=beam).tolist()
    return (slot.choices[place] for slot, place in zip(slots, taken, strict=True))


def character_tokens(letter: str, label: str) -> tuple[str, str]:
    """As in the paper, a letter and its marks are two tokens."""
    return letter, str(LABELS.index(label))


class Layered:
    """The `Engine` for a folder from `train_layered`."""

    def __init__(self, folder: Path) -> None:
        manifest = open_model(folder, LAYERED, (WORDS, MORPHEMES, CHARACTERS))
        self._words, self._morphemes, self._characters = (
            read_binary(folder / name) for name in (WORDS, MORPHEMES, CHARACTERS)
        )
        self._morphology: Morphology
        if DATABASE in manifest["files"]:
            open_model(folder, LAYERED, [DATABASE])
            self._morphology = Database(Analyser(folder / DATABASE))
        else:
            self._morphology = Affixes(self._morphemes.words[len(SPECIAL_WORDS) :])
        self._word_slot = lru_cache(CACHED_WORDS)(self._make_word_slot)
        self._morpheme_slot = lru_cache(CACHED_WORDS)(self._make_morpheme_slot)

    @cached_property
    def _forms(self) -> dict[str, list[str]]:
        """The vowelized forms of each skeleton."""
        forms: dict[str, list[str]] = {}
        skeletons = re.sub(f"[{MARKS}]+", "", "\n".join(self._words.words)).translate(SKELETON)
        for skeleton, form in zip(skeletons.split("\n"), self._words.words, strict=True):
            forms.setdefault(skeleton, []).append(form)
        return forms

    def _arc(self, form: str) -> list[int]:
        return self._words.number([word_class(form), form])

    def _make_word_slot(self, token: str) -> _Slot:
        if not WORD.match(token):
            return _Slot([None], [self._arc(stand_in(token))], [0])
        if own := own_reading(token):
            return _Slot([own.meant], [self._arc(str(own.meant))], [0])
        typed = parse_word(token)
        options: list[tuple[Word | None, list[int], float]] = []
        for form in self._forms.get(typed.letters.translate(SKELETON), ()):
            if agrees(typed, word := parse_word(form)):
                bonus = misspelling_score(typed.letters, word.letters)
                options.append((word, self._arc(form), bonus))
        if all(bonus for _, _, bonus in options):  # no form is spelled as it was typed
            options.append((None, self._arc(UNKNOWN), _NEW_WORD))
        return _Slot(*zip(*options, strict=True))

    def _make_morpheme_slot(self, token: str, chosen: Word | None) -> _Slot:
        if chosen:
            options = dict.fromkeys(self._morphology.splits(chosen) or [whole(chosen)], chosen)
        elif WORD.match(token):
            typed = parse_word(token)
            words = ((parts, parts.word) for parts in self._morphology.analyses(typed.letters))
            options = {parts: word for parts, word in words if word and agrees(typed, word)}
        else:
            options = {}
        unknown = UNKNOWN if WORD.match(token) else stand_in(token)
        arcs = [self._morphemes.number(parts.tokens) for parts in options or [placeholder(unknown)]]
        return _Slot([*options.values()] or [None], arcs, [0] * len(arcs))

    def _spell_out(self, tokens: Sequence[str]) -> Iterator[Word]:
        """The character layer, which reads each word on its own."""
        words = list(map(parse_word, tokens))
        slots = []
        for word in words:
            for letter, labels in zip(word.letters, allowed_labels(word), strict=True):
                arcs = [self._characters.number(character_tokens(letter, x)) for x in labels]
                slots.append(_Slot([Word(letter, (x,)) for x in labels], arcs, [0] * len(arcs)))
        lengths = [len(word.letters) for word in words]
        chosen = filter(None, _choose(self._characters, slots, lengths, _BEAM))
        for letters, _ in words:
            yield Word(letters, with_sukuns(letters, [next(chosen).marks[0] for _ in letters]))

    def decide(self, tokens: Sequence[str], line_lengths: Sequence[int]) -> list[Decision]:
        words = list(_choose(self._words, list(map(self._word_slot, tokens)), line_lengths))
        decisions = [Decision(word, 1) for word in words]
        unknown = {i for i, word in enumerate(words) if word is None and WORD.match(tokens[i])}

        lines = (range(*line) for line in pairwise(accumulate(line_lengths, initial=0)))
        open_lines = [line for line in lines if not unknown.isdisjoint(line)]
        indices = [i for line in open_lines for i in line]
        slots = [self._morpheme_slot(tokens[i], words[i]) for i in indices]
        found = _choose(self._morphemes, slots, list(map(len, open_lines)), _BEAM)
        for i, word in zip(indices, found, strict=True):
            if word and i in unknown:
                decisions[i] = Decision(word, 2)
                unknown.remove(i)

        for i, word in zip(unknown, self._spell_out([tokens[i] for i in unknown]), strict=True):
            decisions[i] = Decision(word, 3)
        return decisions

    def rank(
        self,
        tokens: Sequence[str],
        line_lengths: Sequence[int],
        n_best: int,
        only: Sequence[int] = (),
    ) -> list[NBest]:
        """The layers give one reading, and no measure of doubt."""
        return [
            {_reading(token, word): 1.0} if word else {}
            for token, (word, _) in zip(tokens, self.decide(tokens, line_lengths), strict=True)
        ]


@lru_cache(CACHED_WORDS)
def _reading(token: str, word: Word) -> Reading:
    return make_reading(token, str(word))
