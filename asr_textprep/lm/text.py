"""The tokens that a language model counts."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.filters import map_chunks
from asr_textprep.corpus.notes import Event, Note, Notes
from asr_textprep.corpus.parallel import Workers
from asr_textprep.corpus.records import Corpus, Progress
from asr_textprep.corpus.tags import RESERVED
from asr_textprep.errors import TextprepError
from asr_textprep.ngram.text import UNKNOWN, NumberedText

DEFAULT_ORDER = 4
# Toolkits refuse their reserved words, and take both spellings of the unknown word as one.
_REPLACED = dict.fromkeys(RESERVED, "") | {"<unk>": UNKNOWN}


def counted_tokens(text: str) -> list[str]:
    """A line's tokens, without those that toolkits reserve."""
    tokens = text.split()
    if "<" in text or "#" in text:
        return [kept for token in tokens if (kept := _REPLACED.get(token, token))]
    return tokens


def sentences(
    spell: Callable[[str], str], lines: Sequence[str], notes: list[Note]
) -> list[list[str]]:
    """The tokens of each line that has any."""
    lines = list(map(spell, lines))
    for index, line in enumerate(lines):
        if "<" in line or "#" in line:
            notes += (Note(index, Event.SYMBOL, t) for t in line.split() if t in RESERVED)
    return list(filter(None, map(counted_tokens, lines)))


def read_sentences(corpus: Corpus, notes: Notes, progress: Progress) -> Iterator[list[list[str]]]:
    """The sentences of a file, a chunk at a time, in the file's own script."""
    stage, chunks = partial(sentences, corpus.spell), checked_chunks(corpus, arabic=False)
    found = False
    for _, counted in map_chunks(stage, corpus, chunks, notes, Workers(), progress):
        found = found or bool(counted)
        yield counted
    if not found:
        raise TextprepError(f"{corpus.name} has only reserved tokens such as <s>. Give it words.")


def read_numbered(corpus: Corpus, notes: Notes, progress: Progress) -> NumberedText:
    """All the sentences of a file, in memory."""
    return NumberedText(chain.from_iterable(read_sentences(corpus, notes, progress)))
