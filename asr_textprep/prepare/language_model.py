"""From text to an ARPA file."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.files import PathLike, output_file
from asr_textprep.corpus.filters import as_corpora
from asr_textprep.corpus.records import Corpus, Progress, no_progress
from asr_textprep.corpus.tags import RESERVED
from asr_textprep.errors import TextprepError
from asr_textprep.ngram.arpa import write_arpa
from asr_textprep.ngram.estimate import check_order, estimate
from asr_textprep.ngram.model import NgramModel
from asr_textprep.ngram.text import SPECIAL_WORDS, UNKNOWN_ID, NumberedText

DEFAULT_ORDER = 4
# Toolkits refuse their reserved words, and take both spellings of the unknown word as one.
_REPLACED = dict.fromkeys(RESERVED, "") | {"<unk>": SPECIAL_WORDS[UNKNOWN_ID]}


def sentences(lines: Iterable[str]) -> Iterator[list[str]]:
    """The tokens that a language model counts, for each line that has any."""
    for line in lines:
        tokens = line.split()
        if "<" in line or "#" in line:
            tokens = [kept for token in tokens if (kept := _REPLACED.get(token, token))]
        if tokens:
            yield tokens


def train_lm(
    sources: Iterable[Corpus | PathLike],
    output: PathLike,
    *,
    order: int = DEFAULT_ORDER,
    prune: int = 0,
    progress: Progress = no_progress,
) -> NgramModel:
    """Write an ARPA file for the tokens of `sources`, which are taken as they stand.

    Above order 1, n-grams seen at most `prune` times are left out.
    """
    check_order(order)
    corpora, text = as_corpora(sources), NumberedText()
    for corpus in corpora:
        if corpus.path.is_file() and corpus.path.resolve() == Path(output).resolve():
            raise TextprepError(f"{output} is the input. Give another name for the ARPA file.")
    with output_file(output) as stream:
        for corpus in corpora:
            for chunk in checked_chunks(corpus, arabic=False):
                text.extend(sentences(corpus.spell(record.text) for record in chunk))
                progress(corpus.name, corpus.share_read)
        progress("language model", None)
        if not text.sentences:
            raise TextprepError("the text has only reserved tokens such as <s>. Give it words.")
        model = estimate(text, order, prune=prune)
        write_arpa(model, stream)
    return model
