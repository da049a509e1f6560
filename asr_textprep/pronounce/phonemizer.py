"""Running text to phones."""

from collections.abc import Sequence
from typing import Literal, get_args

from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import Filter
from asr_textprep.corpus.notes import Note
from asr_textprep.diacritize.reader import Reader
from asr_textprep.diacritize.transcripts import read_transcripts
from asr_textprep.errors import check_choice
from asr_textprep.pronounce.foreign import foreign_note, foreign_phones
from asr_textprep.pronounce.joins import contexts, in_context
from asr_textprep.pronounce.phones import IPA

Alphabet = Literal["ascii", "ipa"]


class Phonemizer(Filter):
    """Normalizes, vowelizes where marks are missing, and pronounces.

    Phones are separated by spaces and words by ``_``. Punctuation and a line's end are pauses.
    """

    def __init__(self, alphabet: Alphabet = "ascii", *, model: PathLike | None = None) -> None:
        check_choice("alphabet", alphabet, get_args(Alphabet))
        self.alphabet = alphabet
        self._reader = Reader(model)

    def process(self, lines: Sequence[str], notes: list[Note]) -> list[str]:
        results = []
        for index, tokens in enumerate(read_transcripts(self._reader, lines, notes, splits=False)):
            words = []
            for token, context in zip(tokens, contexts(tokens), strict=True):
                phones = in_context(*context) if context else foreign_phones(token.text)
                if not context:
                    notes.append(foreign_note(token.text, index))
                if phones:
                    words.append(
                        " ".join(map(IPA.__getitem__, phones) if self.alphabet == "ipa" else phones)
                    )
            results.append(" _ ".join(words))
        return results
