"""The search for the likeliest words."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, islice, pairwise
from typing import get_args

from asr_textprep.backmap.groups import Group, groups
from asr_textprep.backmap.styles import Style, styled_groups
from asr_textprep.backmap.tuples import TupleModel
from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import Filter
from asr_textprep.corpus.formats.record import Record
from asr_textprep.corpus.notes import Event, Note, Notes, digest
from asr_textprep.corpus.records import Corpus
from asr_textprep.errors import TextprepError, check_choice
from asr_textprep.models import Models
from asr_textprep.models.handles import ModelHandle
from asr_textprep.models.kinds import BACKMAPPER, LOADERS
from asr_textprep.ngram import Lattices, best_choices
from asr_textprep.ngram.text import UNKNOWN_ID
from asr_textprep.normalize.routing import dialects_of
from asr_textprep.script.clitics import attach
from asr_textprep.script.letters import ARTICLE, strip_marks

_UNSEEN = (UNKNOWN_ID,)
# A spelling's own frequency counts besides, so that one slip in the training text does not recur.
_PRIOR_WEIGHT = 3.0
_RANKED_ID = re.compile(r"(.+)-[1-9][0-9]*")


def _by_rule(model: TupleModel, group: Group, index: int, notes: list[Note]) -> str:
    if not group.stem and group.clitics:
        notes.append(Note(index, Event.STRANDED, group.morphemes.strip()))
    if not group.stem or strip_marks(group.joined) != group.joined:
        return group.joined
    notes.append(Note(index, Event.UNSEEN_TUPLE, group.morphemes))
    clitics = [clitic for clitic in group.clitics if clitic != ARTICLE]
    if stem := model.known_stem(ARTICLE * (ARTICLE in group.clitics) + group.stem):
        return attach(clitics, stem)
    notes.append(Note(index, Event.UNSEEN_WORD, group.morphemes))
    return model.in_habit(group.joined)


def _candidates(model: TupleModel, group: Group) -> Sequence[int]:
    if not group.rivals:
        return model.candidates.get(group.joined, _UNSEEN) if group.stem else _UNSEEN
    spellings = (group.joined, *group.rivals)
    return [i for spelling in spellings for i in model.candidates.get(spelling, ())] or _UNSEEN


class Backmapper(Filter):
    """Joins morphemes into words, in the spelling of the text that `model` was trained on.

    Without a model, the bundled one gives standard spelling. With `merge_nbest`, `files` takes ids
    to end in a rank, as in ``utt-1``, and drops a hypothesis that has become an earlier one.
    `style` names the segmenter, if it was Farasa or camel-tools.
    """

    def __init__(
        self, model: PathLike | None = None, *, merge_nbest: bool = False, style: Style = "d2"
    ) -> None:
        check_choice("style", style, get_args(Style))
        self._model = ModelHandle(LOADERS[BACKMAPPER.name], model)
        self.merge_nbest, self.style = merge_nbest, style

    def _groups(self, line: str) -> Iterable[Group]:
        return groups(line) if self.style == "d2" else styled_groups(line, self.style)

    def files_in_use(self) -> Iterable[PathLike]:
        return [self._model.folder]

    def process(self, lines: Sequence[str], notes: list[Note]) -> list[str]:
        model: TupleModel = self._model.get()
        grouped = [list(self._groups(line)) for line in lines]
        slots = [_candidates(model, group) for line in grouped for group in line]
        lattices = Lattices.of(slots, list(map(len, grouped)))
        bonuses = _PRIOR_WEIGHT * model.priors[lattices.arcs]
        places = best_choices(model.ngrams, lattices._replace(bonuses=bonuses)).tolist()
        chosen = (slot[place] for slot, place in zip(slots, places, strict=True))

        def word(group: Group, i: int, index: int) -> str:
            if i == UNKNOWN_ID:
                return _by_rule(model, group, index, notes)
            # The bundled text is in standard spelling, so where it differs it has a slip.
            return group.joined if self._model.is_bundled and not group.rivals else model.words[i]

        mapped = [
            " ".join(
                [
                    group.before + word(group, i, index) + group.after
                    for group, i in zip(line, islice(chosen, len(line)), strict=True)
                ]
            )
            for index, line in enumerate(grouped)
        ]
        if not model.has_dialect:
            return mapped
        # A line in a dialect has kept its spelling, so the habits of standard lines do not apply.
        joined = [" ".join([g.before + g.joined + g.after for g in line]) for line in grouped]
        names = dialects_of(joined, Models())
        return [a if name == "msa" else b for a, b, name in zip(mapped, joined, names, strict=True)]

    def sources(self, line: str, result: str) -> Sequence[tuple[str, range]]:
        bounds = pairwise(accumulate((group.tokens for group in self._groups(line)), initial=0))
        return [(word, range(*span)) for word, span in zip(result.split(), bounds, strict=True)]

    def select(self, notes: Notes, *, whole: bool) -> Callable[[Corpus, Record, str], bool]:
        if self.merge_nbest and not whole:
            raise TextprepError("--shard could cut an n-best list in two. Merge after joining.")
        seen: set[tuple[str, str]] = set()

        def is_new(corpus: Corpus, record: Record, result: str) -> bool:
            if not self.merge_nbest or record.is_markup or not (record.id or record.text.strip()):
                return True
            ranked = _RANKED_ID.fullmatch(record.id)
            if not ranked or corpus.format == "ctm":
                raise TextprepError(
                    f"{corpus.name}:{record.line}: --merge-nbest needs ids that end in a rank, "
                    "such as utt-1. Check --format."
                )
            if (ranked[1], result) in seen:
                notes.add(digest([Note(0, Event.MERGED, record.id)]), corpus, [record])
                return False
            seen.add((ranked[1], result))
            return True

        return is_new
