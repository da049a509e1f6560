"""Reads the files that the dialect model learns from, as labelled words and lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain

from asr_textprep.corpus.records import Corpus
from asr_textprep.diacritize.bilstm.training.run import lines_of
from asr_textprep.diacritize.dialects.search import Search
from asr_textprep.diacritize.dialects.sounds import align, plain_ipa
from asr_textprep.diacritize.tokens import TOKEN
from asr_textprep.errors import TextprepError
from asr_textprep.script.tables import CACHED_WORDS
from asr_textprep.script.words import WORD, parse_word

# Each variant in a list is taken to be this much rarer than the one before.
_VARIANT_SHARE = 0.4
_NOT_ARABIC = "[^\t\u0600-\u06ff]"
_TRANSCRIBED = re.compile(
    f"[^\t]*{WORD.pattern}[^\t]*\t(?={_NOT_ARABIC}*[a-z\u00e6-\u03ff]){_NOT_ARABIC}+"
)

# A token, and its labels if it has any.
Labelled = tuple[str, bytes | None]
_aligned = lru_cache(CACHED_WORDS)(align)


@dataclass
class Examples:
    """What one file teaches about one dialect."""

    dialect: str
    words: dict[str, Counter[bytes]] = field(default_factory=lambda: defaultdict(Counter))
    """How often each spelling has each reading."""
    lines: list[list[Labelled]] = field(default_factory=list)

    def add(self, line: list[Labelled], weight: float = 1) -> None:
        for token, labels in line:
            if labels:
                self.words[parse_word(token).letters][labels] += weight  # type: ignore[assignment]
        if len(line) > 1:
            self.lines.append(line)


def _two_cells(row: str) -> str:
    """Without further columns, such as counts, and without a spreadsheet's quotes."""
    return "\t".join(cell.strip('"') for cell in row.split("\t")[:2])


def _transcribed(corpus: Corpus, unfit: list[str]) -> Iterator[tuple[list[Labelled], float]]:
    for number, cells in corpus.lines():
        row = _two_cells(cells)
        is_header = number == 1 and not WORD.search(row)
        if is_header or not row.strip() or row.startswith("#"):
            continue
        text, _, said = row.partition("\t")
        tokens = TOKEN.findall(text)
        places = [i for i, token in enumerate(tokens) if WORD.match(token)]
        forms = [said] if len(places) == 1 else said.split()
        if len(forms) != len(places) or not _TRANSCRIBED.fullmatch(row):
            raise TextprepError(
                f"{corpus.name}:{number}: give Arabic words, a tab, and the IPA of each word."
            )
        for rank in range(1 + said.count("|") if len(places) == 1 else 1):
            line: list[Labelled] = [(token, None) for token in tokens]
            for i, form in zip(places, forms, strict=True):
                variant = form.split("|")[rank]
                line[i] = tokens[i], _aligned(parse_word(tokens[i]).letters, plain_ipa(variant))
                if not line[i][1]:
                    unfit.append(f"{tokens[i]} /{variant}/ on line {number}")
            yield line, _VARIANT_SHARE**rank


def _vowelized(corpus: Corpus, dialect: str, base: Search) -> Iterator[list[Labelled]]:
    """Marks leave some sounds open, so a marked word gets the base's best reading that has them."""
    lines = list(map(TOKEN.findall, lines_of(corpus)))
    words = {t: parse_word(t) for t in chain.from_iterable(lines) if WORD.match(t)}
    marked = {token: word for token, word in words.items() if any(word.marks)}
    found = dict(zip(marked, base(list(marked.values()), dialect), strict=True))
    for line in lines:
        yield [(words[t].letters, found[t][0][0]) if t in found else (t, None) for t in line]


def read_examples(
    corpus: Corpus, dialect: str, base: Search | None, report: Callable[[str], None]
) -> Examples:
    """From lines of words, a tab and their IPA, or else from vowelized text."""
    examples = Examples(dialect)
    if not corpus.table and any(map(_TRANSCRIBED.fullmatch, map(_two_cells, corpus.sample()))):
        unfit: list[str] = []
        for line, weight in _transcribed(corpus, unfit):
            examples.add(line, weight)
        if unfit:
            report(
                f"{corpus.name}: left out {len(unfit):,} transcriptions that do not fit their "
                f"letters, such as {unfit[0]}"
            )
    elif base:
        for line in _vowelized(corpus, dialect, base):
            examples.add(line)
    else:
        raise TextprepError(
            f"{corpus.name}: no line has a word, a tab and its IPA. "
            "To learn from vowelized text, add --fine-tune."
        )
    if not examples.words:
        raise TextprepError(
            f"{corpus.name}: no word to learn from. "
            "Give vowelized text, or lines of a word, a tab and its IPA."
        )
    return examples
