"""How much of a text a vocabulary covers, for words and morphemes alike."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.records import Corpus
from asr_textprep.errors import TextprepError, check_at_least
from asr_textprep.script.markers import is_clitic

DEFAULT_SIZES = (5_000, 10_000, 20_000, 50_000, 100_000, 200_000, 350_000)


class Coverage(NamedTuple):
    """A vocabulary of the `size` commonest tokens. Rates are in percent."""

    size: int
    oov_rate: float
    morphemes_per_word: float

    @property
    def normalized_oov_rate(self) -> float:
        """Equation 2 of Diehl et al., which lets words and morphemes be compared."""
        return self.oov_rate * self.morphemes_per_word


def _counts(corpus: Corpus | PathLike) -> Counter[str]:
    counts = Counter[str]()
    for chunk in checked_chunks(Corpus.of(corpus), arabic=False):
        counts.update(" ".join([record.text for record in chunk]).split())
    return counts


def coverage(train: Counter[str], test: Counter[str], sizes: Iterable[int]) -> list[Coverage]:
    """A row for each of `sizes` below that of the whole vocabulary, and one for the whole."""
    ranked = [token for token, _ in train.most_common()]
    tokens = test.total()
    words = max(1, tokens - sum(count for token, count in test.items() if is_clitic(token)))
    return [
        Coverage(
            size, 100 * (1 - sum(map(test.__getitem__, ranked[:size])) / tokens), tokens / words
        )
        for size in sorted({min(size, len(ranked)) for size in (*sizes, len(ranked))})
    ]


def score_oov(
    train: Corpus | PathLike, test: Corpus | PathLike, *, sizes: Sequence[int] = DEFAULT_SIZES
) -> list[Coverage]:
    """How the commonest tokens of `train` cover `test`. Both are taken as they stand."""
    for size in sizes:
        check_at_least("a size", size, 1)
    known, wanted = _counts(train), _counts(test)
    if any(map(is_clitic, wanted)) and not any(map(is_clitic, known)):
        raise TextprepError(
            "the test text has marked proclitics and the training text has none. Decompose both."
        )
    return coverage(known, wanted, sizes)
