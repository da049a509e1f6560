"""The presets."""

from collections.abc import Iterable, Sequence
from typing import Literal, get_args

from asr_textprep.corpus.filters import Filter
from asr_textprep.corpus.notes import Event, Note
from asr_textprep.corpus.tags import checked_tags
from asr_textprep.errors import check_choice
from asr_textprep.normalize.cleaner import cleaner, tokens_under
from asr_textprep.script.letters import FOLDINGS, is_vowelized

Preset = Literal["asr", "tts", "fold", "mgb2", "mgb3"]


class Normalizer(Filter):
    """Cleans text and reads numbers out. `tags` pass through besides the built-in ones.

    ``tts`` keeps punctuation and vowelizes number words. ``asr`` drops punctuation. ``fold``,
    ``mgb2`` and ``mgb3`` are ``asr`` without marks, with the letters merged that Diehl et al.
    and the two MGB challenges merge.
    """

    def __init__(self, preset: Preset = "asr", *, tags: Iterable[str] = ()) -> None:
        check_choice("preset", preset, get_args(Preset))
        self.preset, self.drops_signs = preset, preset != "tts"
        self.tags = checked_tags(tags)

    def sources(self, line: str, result: str) -> Sequence[tuple[str, range]]:
        spans = cleaner(self.tags).origins(line, whole_tokens=self.preset == "tts")
        return list(zip(result.split(), tokens_under(line, spans), strict=True))

    def process(self, lines: Sequence[str], notes: list[Note]) -> list[str]:
        steps, folding, results = cleaner(self.tags), FOLDINGS.get(self.preset), []
        for index, line in enumerate(lines):
            # Marks on number words alone would give a recogniser two spellings of each.
            marks = self.preset == "tts" or is_vowelized(line)
            result = steps.clean(line, index, notes, marks=marks)
            if self.preset != "tts":
                words = steps.spoken(result, index, notes).words
                if folding:
                    words = [word if word in steps.tags else folding(word) for word in words]
                result = " ".join(words)
            if line.strip() and not result:
                notes.append(Note(index, Event.EMPTY, line.strip()))
            results.append(result)
        return results
