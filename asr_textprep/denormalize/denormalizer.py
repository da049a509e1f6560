"""The filter from spoken form to written form."""

from collections.abc import Sequence
from typing import Literal, get_args

from asr_textprep.corpus.filters import Filter
from asr_textprep.corpus.notes import Event, Note
from asr_textprep.denormalize.parser import parse_spoken
from asr_textprep.denormalize.vocabulary import Line
from asr_textprep.denormalize.writer import written
from asr_textprep.errors import TextprepError, check_choice
from asr_textprep.normalize.cleaner import cleaner
from asr_textprep.utterance import Edit, Utterance

Digits = Literal["western", "arabic"]

_ARABIC_INDIC = str.maketrans("0123456789%", "٠١٢٣٤٥٦٧٨٩٪")
_DECIMAL_POINT = "\u066b"


class Denormalizer(Filter):
    """Writes number words in digits, and changes nothing else.

    `digits` are ``western`` or ``arabic``, which is Arabic-Indic. A lone number below `smallest`
    stays a word.
    """

    def __init__(self, digits: Digits = "western", *, smallest: int = 11) -> None:
        check_choice("digits", digits, get_args(Digits))
        if smallest < 0:
            raise TextprepError(f"smallest is {smallest}. Give 0 or more.")
        self.digits, self.smallest = digits, smallest

    def _in_own_digits(self, text: str) -> str:
        if self.digits == "western":
            return text
        is_decimal = text.count(".") == 1  # and not a version
        return (text.replace(".", _DECIMAL_POINT) if is_decimal else text).translate(_ARABIC_INDIC)

    def _edits(self, text: str) -> list[Edit]:
        line = Line(text)
        if not (found := parse_spoken(line, self.smallest)):
            return []
        offsets = line.offsets()
        return [
            (offsets[2 * one.start], offsets[2 * one.end - 1], self._in_own_digits(written(one)))
            for one in found
        ]

    def process(self, lines: Sequence[str], notes: list[Note]) -> list[str]:
        results = []
        for index, text in enumerate(lines):
            utterance = Utterance(text, text)
            if edits := self._edits(text):
                utterance.edit(edits)
                notes += [Note(index, Event.DIGITS, text[start:end]) for start, end, _ in edits]
            results.append(utterance.text)
        return results

    def sources(self, line: str, result: str) -> Sequence[tuple[str, range]]:
        utterance = Utterance(line, line)
        utterance.edit(self._edits(line))
        cleaner().tokenize(utterance, tidy=False)
        fields = zip(utterance.fields, utterance.spans(of_fields=True), strict=True)
        spans = [span for field, span in fields for _ in field.text.split()]
        return list(zip(result.split(), utterance.raw_tokens(spans), strict=True))
