"""From text to an ARPA file."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.files import PathLike, output_file
from asr_textprep.corpus.filters import as_corpora, map_chunks
from asr_textprep.corpus.notes import Event, Note, Notes
from asr_textprep.corpus.records import Corpus, Progress, no_progress
from asr_textprep.corpus.tags import RESERVED
from asr_textprep.errors import TextprepError
from asr_textprep.ngram.arpa import write_arpa
from asr_textprep.ngram.estimate import check_settings, estimate
from asr_textprep.ngram.text import SPECIAL_WORDS, UNKNOWN_ID, NumberedText

DEFAULT_ORDER = 4
# Toolkits refuse their reserved words, and take both spellings of the unknown word as one.
_REPLACED = dict.fromkeys(RESERVED, "") | {"<unk>": SPECIAL_WORDS[UNKNOWN_ID]}


@dataclass(frozen=True)
class LanguageModel:
    counts: list[int]
    """How many n-grams there are of each order."""
    notes: Notes


def sentences(lines: Sequence[str], notes: list[Note]) -> list[list[str]]:
    """The tokens that a language model counts, for each line that has any."""
    counted = []
    for index, line in enumerate(lines):
        tokens = line.split()
        if "<" in line or "#" in line:
            notes += (Note(index, Event.SYMBOL, token) for token in tokens if token in RESERVED)
            tokens = [kept for token in tokens if (kept := _REPLACED.get(token, token))]
        if tokens:
            counted.append(tokens)
    return counted


def _spelled(
    spell: Callable[[str], str], lines: Sequence[str], notes: list[Note]
) -> list[list[str]]:
    return sentences(list(map(spell, lines)), notes)


def train_lm(
    sources: Iterable[Corpus | PathLike],
    output: PathLike,
    *,
    order: int = DEFAULT_ORDER,
    prune: int = 0,
    progress: Progress = no_progress,
) -> LanguageModel:
    """Write an ARPA file for the tokens of `sources`, which are taken as they stand.

    Above order 1, n-grams seen at most `prune` times are left out.
    """
    check_settings(order, prune)
    corpora, text, notes = as_corpora(sources), NumberedText(), Notes()
    for corpus in corpora:
        if corpus.path.is_file() and corpus.path.resolve() == Path(output).resolve():
            raise TextprepError(f"{output} is the input. Give another name for the ARPA file.")
    with output_file(output) as stream:
        for corpus in corpora:
            stage, chunks = partial(_spelled, corpus.spell), checked_chunks(corpus, arabic=False)
            for _, counted in map_chunks(stage, corpus, chunks, notes, 1, progress):
                text.extend(counted)
        progress("language model", None)
        if not text.sentences:
            raise TextprepError("the text has only reserved tokens such as <s>. Give it words.")
        model = estimate(text, order, prune=prune)
        write_arpa(model, stream)
    return LanguageModel(model.counts, notes)
