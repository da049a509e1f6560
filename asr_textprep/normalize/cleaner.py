"""Raw lines to utterances of plain, spoken words: the steps that all presets share."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from asr_textprep.corpus.notes import Note
from asr_textprep.corpus.tags import Tags
from asr_textprep.normalize.characters import plain_characters
from asr_textprep.normalize.finders import FINDERS, Finder, needs_work
from asr_textprep.normalize.replacements import Replacement
from asr_textprep.normalize.tokens import Tokenizer
from asr_textprep.script.letters import LETTERS, MARKS, strip_marks
from asr_textprep.utterance import Utterance

# A terminal's colour code, or a character that `plain_characters` may drop or expand.
_MAY_RESIZE = re.compile(rf"(?P<colour>\x1b\[[0-9;]*[mK])|[^{LETTERS}{MARKS} -~،؛؟«»]")


def _make_plain(utterance: Utterance) -> None:
    """Apply `plain_characters`. Only a change of length needs an edit, to keep the spans right."""
    if found := list(_MAY_RESIZE.finditer(utterance.text)):
        edits = [(*m.span(), "" if m["colour"] else plain_characters(m[0])) for m in found]
        if resized := [edit for edit in edits if len(edit[2]) != 1]:
            utterance.edit(resized)
        utterance.text = plain_characters(utterance.text)


class Cleaner(Tokenizer):
    """Makes characters plain, reads numbers and abbreviations out, and joins loose proclitics."""

    def _outside_tags(self, line: str, found: list[Replacement]) -> list[Replacement]:
        inside = {i for tag in self.tags.pattern.finditer(line) for i in range(*tag.span())}
        return [r for r in found if inside.isdisjoint(range(r.start, r.end))] if inside else found

    def normalize(
        self,
        utterance: Utterance,
        index: int,
        notes: list[Note],
        *,
        marks: bool = True,
        finders: Sequence[Finder] = FINDERS,
    ) -> Utterance:
        """Rewrite and tokenize the utterance with this `index`. `marks` vowelizes number words."""
        if needs_work(utterance.text):
            _make_plain(utterance)
            for finder in finders:
                if found := finder.find(text := utterance.text):
                    found = self._outside_tags(text, found)
                    if finder.event:
                        notes += (Note(index, finder.event, text[r.start : r.end]) for r in found)
                    if finder.vowelizes and not marks:
                        found = [r._replace(text=strip_marks(r.text)) for r in found]
                    utterance.edit(found)
        return self.tokenize(utterance, tidy=True)

    def normalized(self, lines: Iterable[str], notes: list[Note]) -> list[Utterance]:
        """An utterance for each raw line."""
        return [self.normalize(Utterance(line, line), i, notes) for i, line in enumerate(lines)]


@lru_cache(8)
def _cleaner(tags: tuple[str, ...]) -> Cleaner:
    return Cleaner(Tags(tags))


def cleaner(tags: Iterable[str] = ()) -> Cleaner:
    """The cleaner that lets `tags` pass besides the built-in ones. Each process keeps its own."""
    return _cleaner(tuple(tags))
