"""The bilingual model of Diehl et al.: n-grams over (morphemes, word) tuples."""

from collections.abc import Iterable
from pathlib import Path

from asr_textprep.corpus.folders import Draft, Kind, open_model
from asr_textprep.decompose.schemes import Scheme, decomposed
from asr_textprep.diacritize.transcripts import Token
from asr_textprep.ngram import estimate, read_binary, write_binary
from asr_textprep.ngram.text import SPECIAL_WORDS, UNKNOWN_ID, NumberedText

BACKMAPPER = Kind("backmapper", 1)
DEFAULT_ORDER = 3
_FILE = "tuples.npz"
_BETWEEN = "\t"


def tuples_of(tokens: Iterable[Token], scheme: Scheme) -> list[str]:
    """Each word paired with its morphemes. Tags and foreign words need no mapping."""
    return [
        decomposed(token, scheme) + _BETWEEN + token.text
        if token.reading
        else SPECIAL_WORDS[UNKNOWN_ID]
        for token in tokens
    ]


def write_tuple_model(
    draft: Draft, tuples: NumberedText, scheme: Scheme, order: int, prune: int = 0
) -> None:
    model = estimate(tuples.words, tuples.tokens, order, prune=prune)
    write_binary(model, draft.path / _FILE, compress=True)
    draft.details["settings"] = {"scheme": scheme, "order": order, "prune": prune}


class TupleModel:
    """The n-gram model, and for each group of morphemes the tuples that it can stand for."""

    def __init__(self, folder: Path) -> None:
        open_model(folder, BACKMAPPER, [_FILE])
        self.ngrams = read_binary(folder / _FILE)
        self.candidates: dict[str, list[int]] = {}
        for i, pair in enumerate(self.ngrams.words[len(SPECIAL_WORDS) :], len(SPECIAL_WORDS)):
            self.candidates.setdefault(pair[: pair.index(_BETWEEN)], []).append(i)

    def word(self, tuple_id: int) -> str:
        return self.ngrams.words[tuple_id].partition(_BETWEEN)[2]
