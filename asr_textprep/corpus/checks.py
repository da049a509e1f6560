"""Checks that catch the wrong file, or the right file read in the wrong way."""

import re
from collections.abc import Iterable, Iterator, Sequence
from unicodedata import normalize

from asr_textprep.corpus.formats.ctm import AlternativesRow
from asr_textprep.corpus.formats.record import WITH_COLUMNS, Record
from asr_textprep.corpus.records import Corpus
from asr_textprep.errors import TextprepError
from asr_textprep.script.buckwalter import looks_like_buckwalter
from asr_textprep.script.letters import LETTERS
from asr_textprep.script.markers import is_clitic
from asr_textprep.script.words import WORD

_ALTERNATIVES = re.compile(r"(?<!\S)\{[^{}/]*+/[^{}]*+\}")
_CLASSIC = re.compile(f"[{LETTERS}][<>&{{}}*$|'][{LETTERS}]")
_SAMPLE = 200


def is_buckwalter(records: Sequence[Record]) -> bool:
    """Whether the first records were not read as the Buckwalter that they seem to be."""
    text = " ".join(record.text[:1000] for record in records[:_SAMPLE])
    return not WORD.search(text) and looks_like_buckwalter(text)


def check_no_alternatives(corpus: Corpus, record: Record) -> None:
    """For work that would run the words of NIST's ``{ a / b }`` together."""
    if isinstance(record, AlternativesRow) and record.sign != "@":
        where = f"at {record.sign}"
    elif corpus.format in ("stm", "trn") and _ALTERNATIVES.search(corpus.spell(record.text)):
        where = "in braces"
    else:
        return
    raise TextprepError(
        f"{corpus.name}:{record.line}: alternatives {where} would be read as words in a row. "
        "Keep one of them, or write a file for each version."
    )


def _utterances(corpus: Corpus, is_speech: bool) -> Iterator[Record]:
    """Ids and durations matter only in a corpus of speech, and not in text to learn from."""
    can_have_alternatives = corpus.format in ("stm", "trn", "ctm")
    for record in corpus.records(needs_ids=is_speech, needs_seconds=is_speech):
        if can_have_alternatives:
            check_no_alternatives(corpus, record)
        if not record.is_markup:
            yield record


def is_decomposed(lines: Iterable[str]) -> bool:
    """Whether marked proclitics are as common as in D2 text, and not a stray plus or two."""
    tokens = " ".join(lines).split()
    return sum(map(is_clitic, tokens)) > 2 + 0.05 * len(tokens)


def misreadings(corpus: Corpus, first: list[Record]) -> list[str]:
    """Warnings about a missing option, judged from the first records."""
    first = [record for record in first[:_SAMPLE] if record.text.strip()]
    warnings = []
    if corpus.may_have_ids:
        warnings.append(
            f"{corpus.name} was read as plain text, but each line seems to start with an "
            "utterance id. If so, use --format kaldi."
        )
    if corpus.buckwalter in ("safe", "xml") and any(_CLASSIC.search(r.text) for r in first):
        warnings.append(
            f"{corpus.name} has signs of classic Buckwalter in its words. Check the variant."
        )
    if is_buckwalter(first):
        warnings.append(f"{corpus.name} looks like Buckwalter. If so, use --buckwalter.")
    return warnings


def checked_chunks(
    corpus: Corpus, *, arabic: bool = True, unique_ids: bool = False, whole_words: bool = False
) -> Iterator[list[Record]]:
    """The chunks of a corpus to learn from, which must hold words."""
    first_lines: dict[str, int] = {}
    sample: list[Record] = []
    found = False
    for chunk in corpus.chunks(_utterances(corpus, unique_ids)):
        for record in chunk if unique_ids else ():
            if record.id and first_lines.setdefault(record.id, record.line) != record.line:
                raise TextprepError(
                    f"{corpus.name}:{record.line}: the id {record.id} is also on line "
                    f"{first_lines[record.id]}. Give each utterance its own id."
                    + " Or name the column of the ids with --id-column."
                    * (corpus.format in WITH_COLUMNS)
                )
        if whole_words and not sample and is_decomposed(r.text for r in chunk[:_SAMPLE]):
            raise TextprepError(
                f"{corpus.name} has its proclitics split off already. Give the text in whole "
                "words, as 'backmap' writes it."
            )
        sample = sample or [record for record in chunk if record.text.strip()][:_SAMPLE]
        found = found or any(WORD.search(normalize("NFKC", record.text)) for record in chunk)
        yield chunk
    if not sample:
        raise TextprepError(f"{corpus.name} is empty: it has no words. Give a file with text.")
    if arabic and not found:
        remedy = "Check the file and its --encoding."
        if is_buckwalter(sample):
            remedy = "It looks like Buckwalter: use --buckwalter."
        raise TextprepError(f"{corpus.name} has no Arabic text. {remedy}")
