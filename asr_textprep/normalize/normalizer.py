"""The presets."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, Unpack, get_args

from asr_textprep.corpus.notes import Event, Note
from asr_textprep.corpus.tags import checked_tags
from asr_textprep.errors import check_choice
from asr_textprep.models import Models, VowelOptions
from asr_textprep.models.stages import ModelFilter
from asr_textprep.normalize.tokens import dropped_signs, tokenizer
from asr_textprep.script.clitics import CONJUNCTION, PREPOSITION
from asr_textprep.script.letters import (
    ARTICLE,
    FEH,
    FOLDINGS,
    HEH,
    LAM,
    TATWEEL,
    is_vowelized,
    strip_marks,
)
from asr_textprep.utterance import Utterance

# The sign of a Hijri year is written with a tatweel, and so is a proclitic that would join digits.
_NEEDS_TATWEEL = re.compile(
    rf"[0-9]{{3}} ?{HEH}(?!\w)"
    rf"|\b(?:{CONJUNCTION}?(?:{PREPOSITION}?{ARTICLE}|{LAM}?{PREPOSITION})|{FEH})(?=-?[0-9])"
)
Preset = Literal["asr", "tts", "whisper", "fold", "mgb2", "mgb3"]


class Normalizer(ModelFilter):
    """Cleans text and reads numbers out. `tags` pass through besides the built-in ones.

    ``tts`` keeps punctuation and vowelizes number words. ``asr`` drops punctuation. ``whisper``
    keeps punctuation, digits and short forms as they are written, and drops marks. ``fold``,
    ``mgb2`` and ``mgb3`` are ``asr`` without marks, with the letters merged that Diehl et al.
    and the two MGB challenges merge. `options` are as for `Models`, whose diacritizer chooses
    the case of numbers.
    """

    def __init__(
        self, preset: Preset = "asr", *, tags: Iterable[str] = (), **options: Unpack[VowelOptions]
    ) -> None:
        check_choice("preset", preset, get_args(Preset))
        self.preset, self.drops_signs = preset, preset not in ("tts", "whisper")
        self.tags, self._models = checked_tags(tags), Models(**options)

    def _utterances(self, lines: Sequence[str], notes: list[Note]) -> list[Utterance]:
        # Here, so that a command that only tokenizes does not wait for the rules of numbers.
        from asr_textprep.normalize.cleaner import cleaner

        # Marks on number words alone would give a recogniser two spellings of each.
        return cleaner(self.tags).normalized(
            lines,
            notes,
            marks=lambda line: self.preset == "tts" or is_vowelized(line),
            models=self._models,
            parts_codes=False,
            says=self.preset != "whisper",
        )

    def _text(self, utterance: Utterance) -> str:
        if self.drops_signs:
            words = [token.text for token in utterance.tokens if not token.event]
        else:
            words = [field.text for field in utterance.fields if field.text]
        if folding := strip_marks if self.preset == "whisper" else FOLDINGS.get(self.preset):
            tags = tokenizer(self.tags).tags
            words = [word if word in tags else folding(word) for word in words]
        text = " ".join(words)
        return _NEEDS_TATWEEL.sub(rf"\g<0>{TATWEEL}", text) if self.preset == "whisper" else text

    def sources(self, line: str, result: str) -> Sequence[tuple[str, range]]:
        (utterance,) = self._utterances([line], [])
        if not self.drops_signs:
            fields = zip(utterance.fields, utterance.spans(of_fields=True), strict=True)
            spans = [span for field, span in fields for _ in field.text.split()]
        else:
            tokens = zip(utterance.tokens, utterance.spans(), strict=True)
            spans = [span for token, span in tokens if not token.event]
        return list(zip(result.split(), utterance.raw_tokens(spans), strict=True))

    def process(self, lines: Sequence[str], notes: list[Note]) -> list[str]:
        utterances = self._utterances(lines, notes)
        results = list(map(self._text, utterances))
        notes += dropped_signs(utterances) if self.drops_signs else ()
        notes += emptied(lines, results)
        return results


def emptied(lines: Sequence[str], results: Sequence[str]) -> list[Note]:
    """A note for each line that had text and whose result has none."""
    return [
        Note(index, Event.EMPTY, line.strip())
        for index, (line, result) in enumerate(zip(lines, results, strict=True))
        if not result and line.strip()
    ]
