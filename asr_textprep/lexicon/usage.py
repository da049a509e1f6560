"""How often each word was read in each way, and between which neighbours."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from asr_textprep.corpus.notes import Note
from asr_textprep.decompose.schemes import morphemes, split_under
from asr_textprep.diacritize.transcripts import Token
from asr_textprep.pronounce.foreign import foreign_note
from asr_textprep.pronounce.joins import End, Start, contexts
from asr_textprep.script.clitics import CLITIC_MARKS, WHOLE, Split
from asr_textprep.script.letters import KASRA
from asr_textprep.script.words import Word


class Use(NamedTuple):
    """A headword in a context. Tags and foreign words have only the headword."""

    headword: str
    said: Word | None = None
    start: Start = Start.PAUSE
    end: End = End.PAUSE
    standard_spelling: str = ""
    split: Split = WHOLE


def count_uses(utterances: Iterable[Sequence[Token]], notes: list[Note]) -> Counter[Use]:
    uses = []
    for index, tokens in enumerate(utterances):
        for token, context in zip(tokens, contexts(tokens), strict=True):
            if token.reading and context:
                uses.append(
                    Use(token.text, *context, token.reading.meant.letters, token.reading.split)
                )
            else:
                uses.append(Use(token.text))
                notes.append(foreign_note(token.text, index))
    return Counter(uses)


def _morpheme_uses(use: Use) -> Iterator[Use]:
    if use.said is None:
        yield use
        return
    split = split_under("d2", use.standard_spelling, use.split)
    *clitics, headword = morphemes(use.standard_spelling, split, "d2")
    start = use.start
    for clitic, letter, mark in zip(clitics, *use.said, strict=False):
        vowel = mark if mark in CLITIC_MARKS[letter] else CLITIC_MARKS[letter][0]
        yield Use(clitic, Word(letter, (vowel,)))
        start = Start.VOWEL_I if vowel == KASRA else Start.WORD
    letters, marks = split.stem(use.said.letters), use.said.marks[split.clitic_count :]
    # The letters that li took from the article come back bare.
    yield Use(headword, Word(letters, ("",) * (len(letters) - len(marks)) + marks), start, use.end)


def as_morphemes(uses: Counter[Use]) -> Counter[Use]:
    """The same uses for the D2 morphemes, each with its own part of the word's marks."""
    parts: Counter[Use] = Counter()
    for use, count in uses.items():
        for part in _morpheme_uses(use):
            parts[part] += count
    return parts
