"""The search for the likeliest words."""

from collections.abc import Sequence

from asr_textprep.backmap.groups import Group, groups
from asr_textprep.backmap.tuples import BACKMAPPER, TupleModel
from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import Filter
from asr_textprep.corpus.folders import ModelHandle
from asr_textprep.corpus.notes import Event, Note
from asr_textprep.ngram.search import Lattices, search
from asr_textprep.ngram.text import UNKNOWN_ID

_UNSEEN = (UNKNOWN_ID,)


def _by_rule(group: Group, index: int, notes: list[Note]) -> str:
    if group.stem:
        notes.append(Note(index, Event.UNSEEN_TUPLE, group.morphemes))
    elif group.clitics:
        notes.append(Note(index, Event.STRANDED, group.morphemes.strip()))
    return group.joined


class Backmapper(Filter):
    """Joins morphemes into words, in the spelling of the text that `model` was trained on.

    Without a model, the bundled one gives standard spelling.
    """

    def __init__(self, model: PathLike | None = None) -> None:
        self._model = ModelHandle(TupleModel, BACKMAPPER, model)

    def process(self, lines: Sequence[str], notes: list[Note]) -> list[str]:
        model = self._model.get()
        grouped = [list(groups(line)) for line in lines]
        lattices = [
            [model.candidates.get(group.morphemes, _UNSEEN) for group in line] for line in grouped
        ]
        paths = [[slot[0] for slot in lattice] for lattice in lattices]
        open_ = [i for i, lattice in enumerate(lattices) if sum(map(len, lattice)) > len(lattice)]
        slots = [slot for i in open_ for slot in lattices[i]]
        found = search(model.ngrams, Lattices.of(slots, [len(lattices[i]) for i in open_]))
        choices = iter(found.choices[0].tolist())
        for i in open_:
            paths[i] = [slot[next(choices)] for slot in lattices[i]]
        return [
            " ".join(
                [
                    group.before
                    + (
                        _by_rule(group, index, notes)
                        if chosen == UNKNOWN_ID
                        else model.word(chosen)
                    )
                    + group.after
                    for group, chosen in zip(line, path, strict=True)
                ]
            )
            for index, (line, path) in enumerate(zip(grouped, paths, strict=True))
        ]
