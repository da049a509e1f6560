"""Decomposition of running text."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Unpack, get_args

from asr_textprep.corpus.notes import Event, Note
from asr_textprep.corpus.tags import checked_tags
from asr_textprep.decompose.schemes import Scheme, decomposed
from asr_textprep.decompose.splitter import Splitter
from asr_textprep.diacritize.diacritizer import marks_as_typed
from asr_textprep.diacritize.vowelizer import Vowelizer
from asr_textprep.errors import check_choice
from asr_textprep.models import ModelOptions, Models
from asr_textprep.models.stages import ModelFilter
from asr_textprep.normalize.routing import set_dialects
from asr_textprep.normalize.tokens import tokenizer
from asr_textprep.script.markers import MARKED_CLITIC, MARKER, escape
from asr_textprep.script.tables import Interned
from asr_textprep.script.words import Word, parse_word
from asr_textprep.utterance import Field, Parse, Reading, Token, Utterance

# A parse, the scheme to write it in, and its reading if it is to have marks.
_WRITTEN = Interned[tuple[Parse, Scheme, Reading | None], str](
    lambda key: decomposed(key[0], key[1], str(marks_as_typed(key[2])) if key[2] else "")
)


def _respelled(utterance: Utterance) -> Utterance:
    """A copy in which each word has the letters of its parse, and the marks that were typed."""
    tokens = [
        Token(str(Word(parse.letters, parse_word(token.text).marks)), True)
        if parse and parse.letters != token.text
        else token
        for token, parse in zip(utterance.tokens, utterance.parses, strict=True)
    ]
    return replace(utterance, tokens=tokens)


class Decomposer(ModelFilter):
    """Splits proclitics off and writes each stem in standard spelling.

    ``d2`` separates the conjunctions w and f and the particles b, k and l. ``d2+al`` also
    separates the article before a moon letter, and ``d2+s`` the future's s. ``d2+rejoin`` only
    corrects the spelling. Marks are dropped, unless `vowelized` asks for those that `Diacritizer`
    gives the corrected words. `tags` stay whole, and `options` are as for `Models`.
    """

    def __init__(
        self,
        scheme: Scheme = "d2",
        *,
        vowelized: bool = False,
        tags: Iterable[str] = (),
        **options: Unpack[ModelOptions],
    ) -> None:
        check_choice("scheme", scheme, get_args(Scheme))
        self.scheme, self.tags, self._models = scheme, checked_tags(tags), Models(**options)
        self._split = Splitter(self._models)
        self._vowelize = Vowelizer(self._models) if vowelized else None

    def _field(self, field: Field, words: Sequence[tuple[Parse, Reading | None]]) -> str:
        """Punctuation stays where it is. Only the first word between two spaces can be split."""
        whole = [_WRITTEN[parse, "d2+rejoin", reading] for parse, reading in words]
        if words:
            split = _WRITTEN[words[0][0], self.scheme, words[0][1]]
            *clitics, rest = (field.template % (split, *whole[1:])).split(" ")
            if clitics and MARKED_CLITIC.fullmatch(clitics[0]):
                return " ".join([*clitics, escape(rest)])
        return escape(field.template % tuple(whole))

    def _line(self, utterance: Utterance) -> str:
        readings = (reading for own in utterance.readings for reading in own)
        words = iter([(parse, next(readings, None)) for parse in utterance.parses if parse])
        fields = []
        for field in utterance.fields:
            if field.template == "%s":
                parse, reading = next(words)
                fields.append(_WRITTEN[parse, self.scheme, reading])
            elif field.text:
                count = sum([token.is_arabic for token in field.tokens])
                fields.append(self._field(field, list(islice(words, count))))
        return " ".join(fields)

    def process(self, lines: Sequence[str], notes: list[Note]) -> list[str]:
        utterances = tokenizer(self.tags).as_typed(" ".join(line.split()) for line in lines)
        set_dialects(utterances, notes, self._models)
        self._split(utterances)
        notes += respellings(utterances)
        for index, line in enumerate(lines):
            if MARKER in line or "@" in line:
                notes += (Note(index, Event.ESCAPED, t) for t in line.split() if escape(t) != t)
        if self._vowelize:
            utterances = list(map(_respelled, utterances))
            self._vowelize(utterances)
        return list(map(self._line, utterances))

    def sources(self, line: str, result: str) -> Sequence[tuple[str, range]]:
        sources, at = [], 0
        for token in result.split():
            sources.append((token, range(at, at + 1)))
            at += not MARKED_CLITIC.fullmatch(token)
        return sources


def respellings(utterances: Sequence[Utterance]) -> list[Note]:
    """A note for each word whose parse has other letters than were typed."""
    return [
        Note(index, Event.RESPELLED, f"{letters} → {parse.letters}")
        for index, utterance in enumerate(utterances)
        for token, parse in zip(utterance.tokens, utterance.parses, strict=True)
        if parse
        and token.text != parse.letters
        and (letters := parse_word(token.text).letters) != parse.letters
    ]
