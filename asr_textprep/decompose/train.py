"""From word text to a decomposer that knows its stems."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import as_corpora, map_chunks
from asr_textprep.corpus.folders import output_folder
from asr_textprep.corpus.notes import Note, Notes
from asr_textprep.corpus.parallel import Workers
from asr_textprep.corpus.records import Corpus, Progress, no_progress
from asr_textprep.decompose import slips
from asr_textprep.decompose.vocabulary import MODEL_FILE, Parse
from asr_textprep.diacritize.reader import Reader
from asr_textprep.diacritize.readings import Reading
from asr_textprep.diacritize.tokens import TOKEN, stand_in
from asr_textprep.models.kinds import DECOMPOSER
from asr_textprep.ngram import NumberedText, estimate, write_binary
from asr_textprep.ngram.estimate import check_settings
from asr_textprep.script.clitics import fused_split
from asr_textprep.script.words import WORD

DEFAULT_ORDER = 3
_BETWEEN = "\t"
# A correction counts if the text has the corrected spelling at least this often, for each time
# that it has the other. So a name does not gain a hamza that nobody writes.
_ATTESTED = 0.01


@lru_cache(300_000)
def _tokens(reading: Reading, is_careful: bool) -> list[str]:
    """The tokens of a reading. Its stem is given as typed and as the network spells it."""
    typed, meant = reading.typed.letters, reading.meant.letters
    parse = Parse(meant, fused_split(meant) or reading.split)
    if is_careful and slips.lacks_later_hamza(typed, parse):  # bada, "seemed", is not bada'a
        parse = parse._replace(letters=typed)
    *clitics, stem = parse.tokens
    return [*clitics, parse._replace(letters=typed).tokens[-1] + _BETWEEN + stem]


def _line_tokens(line: str, readings: Sequence[Reading]) -> list[str]:
    """A careful line is one in which the network changes at most one word."""
    is_careful = sum(reading.typed.letters != reading.meant.letters for reading in readings) < 2
    words = (_tokens(reading, is_careful) for reading in readings)
    tokens = (next(words) if WORD.match(t) else [stand_in(t)] for t in TOKEN.findall(line))
    return [part for token in tokens for part in token]


def _labelled(lines: Sequence[str], notes: list[Note]) -> list[list[str]]:
    return list(filter(None, map(_line_tokens, lines, Reader().read(lines, every_word=True))))


def _settled(text: NumberedText) -> tuple[list[str], NDArray[np.int32]]:
    """The text with one spelling for each stem: the network's, if the text's writers use it too."""
    pairs, tokens = [word.split(_BETWEEN) for word in text.words], text.tokens
    typed = Counter[str]()
    for pair, count in zip(pairs, np.bincount(tokens).tolist(), strict=True):
        typed[pair[0]] += count
    spelled = NumberedText()
    ids = spelled.number(p[-1] if typed[p[-1]] >= _ATTESTED * typed[p[0]] else p[0] for p in pairs)
    return spelled.words, np.array(ids, np.int32)[tokens]


def train_decomposer(
    sources: Iterable[Corpus | PathLike],
    output: PathLike,
    *,
    order: int = DEFAULT_ORDER,
    prune: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> Notes:
    """Label word text with the bundled network, and write a model of its morphemes.

    Above order 1, n-grams seen at most `prune` times are left out.
    """
    check_settings(order, prune)
    workers = Workers(jobs, scheduler)
    corpora, notes, text = as_corpora(sources), Notes(), NumberedText()
    with output_folder(output, DECOMPOSER, [corpus.path for corpus in corpora]) as draft:
        for corpus in corpora:
            for _, lines in map_chunks(
                _labelled,
                corpus,
                checked_chunks(corpus, whole_words=True),
                notes,
                workers,
                progress,
            ):
                text.extend(lines)
        model = estimate(*_settled(text), order, prune=prune)
        write_binary(model, draft.path / MODEL_FILE, compress=True)
        draft.details = {
            "settings": {"order": order, "prune": prune},
            "inputs": [corpus.describe() for corpus in corpora],
        }
    return notes
