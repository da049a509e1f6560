"""Cuts an utterance's text into words, tags and signs."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import unescape
from itertools import chain

from asr_textprep.corpus.notes import Event, Note
from asr_textprep.corpus.tags import RESERVED, Tags
from asr_textprep.normalize.characters import plain_characters, tidy_token
from asr_textprep.normalize.latin import LATIN, LATIN_WORD
from asr_textprep.normalize.markup import may_be_markup
from asr_textprep.script.letters import FATHA
from asr_textprep.script.tables import Interned
from asr_textprep.script.words import ATTACHED, DIGITS, WORD, WORD_LETTERS
from asr_textprep.utterance import Field, Span, Token, Utterance

_COMBINING = "\u0300-\u036f\u0900-\u0dff"  # accents, and Indic scripts with their vowel signs
_NUMERALS = "²³¹¼-¾\u2070-\u209f\u2150-\u218f\u2460-\u24ff"  # symbols, though \w matches them
_OTHER_WORD = (
    f"{LATIN_WORD}[\u0300-\u036f]*"
    rf"|(?:(?![{WORD_LETTERS}{LATIN}{_NUMERALS}])[^\W\d_]|[{_COMBINING}])+|{DIGITS}"
)
_ATTACHED = re.compile(f"[{ATTACHED}]")
# Speakers do not stop at quotation marks, or at the hyphen and slash between two words.
_NO_PAUSE = frozenset("\"'«»“”‘’„`/\\_*")
_JOINERS = frozenset("-‐‑")


@lru_cache(10_000)
def _sign(text: str, *, inner: bool) -> Token:
    if len(text) > 1 or unicodedata.category(text)[0] != "P" or text in "%&#@":
        return Token(text, event=Event.SYMBOL)
    is_pause = text not in _NO_PAUSE and not (inner and text in _JOINERS)
    return Token(text, event=Event.PUNCTUATION, is_pause=is_pause)


def field_of(text: str, tokens: Sequence[tuple[Token, Span]]) -> Field:
    """The field that has these tokens at these places of `text`."""
    template, done = "", 0
    for token, (start, end) in tokens:
        if token.is_arabic:
            template, done = template + text[done:start].replace("%", "%%") + "%s", end
    template += text[done:].replace("%", "%%")
    own, spans = zip(*tokens, strict=True) if tokens else ((), ())
    return Field(len(text), own, spans, text, template)


class Tokenizer:
    """Tells Arabic words, other words and `tags` from punctuation and symbols."""

    def __init__(self, tags: Tags) -> None:
        self.tags = tags
        self._token = re.compile(
            f"{'|'.join(RESERVED)}|(?P<tag>{tags.pattern.pattern})|(?P<arabic>{WORD.pattern})"
            rf"|(?P<other>{_OTHER_WORD})|\S"
        )
        self._as_typed, self._tidied = Interned(self._field), Interned(self._tidy_field)

    def _field(self, text: str) -> Field:
        first = self._token.match(text)
        if first and first.lastgroup == "arabic" and first.end() == len(text):
            return Field(len(text), (Token(text, True),), ((0, len(text)),), text, "%s")
        tokens = []
        for match in self._token.finditer(text):
            (start, end), kind = match.span(), match.lastgroup
            inner = start > 0 and end < len(text)
            token = Token(match[0], kind == "arabic") if kind else _sign(match[0], inner=inner)
            tokens.append((token, (start, end)))
        return field_of(text, tokens)

    def _tidy_field(self, typed: str) -> Field:
        """The field after `tidy_token`, with spans that still point into `typed`."""
        tidy = tidy_token(typed)
        if tidy == typed:
            return self._field(typed)
        field, before = self._field(tidy), self._field(_ATTACHED.sub(FATHA, typed))
        words = [s for s, token in zip(before.spans, before.tokens, strict=True) if not token.event]
        if len(words) != sum(not token.event for token in field.tokens):
            words = []
        whole = 0, len(typed)
        spans = tuple(words.pop(0) if words and not t.event else whole for t in field.tokens)
        return field._replace(width=len(typed), spans=spans)

    def tokenize(self, utterance: Utterance, *, tidy: bool) -> Utterance:
        """Fill in the fields and tokens. `tidy` puts marks in order and drops tatweel."""
        fields = self._tidied if tidy else self._as_typed
        utterance.fields = list(map(fields.__getitem__, utterance.text.split(" ")))
        utterance.tokens = list(chain.from_iterable([own.tokens for own in utterance.fields]))
        return utterance

    def as_typed(self, lines: Iterable[str]) -> list[Utterance]:
        """Utterances whose text is the raw line, byte for byte."""
        return [self.tokenize(Utterance(line, line), tidy=False) for line in lines]

    def outside_markup(self, lines: Iterable[str]) -> list[Utterance]:
        """`as_typed`, but with no tokens in tags or link targets."""
        utterances = self.as_typed(lines)
        for utterance in utterances:
            if may_be_markup(utterance.text):
                from asr_textprep.normalize.markup.hiding import hide_markup

                hide_markup(utterance, self.tags)
        return utterances


@lru_cache(8)
def tokenizer(tags: tuple[str, ...] = ()) -> Tokenizer:
    """The one that lets `tags` pass besides the built-in ones. Each process keeps its own."""
    return Tokenizer(Tags(tags))


def _typed_tokens(utterance: Utterance) -> Sequence[Token]:
    """The tokens without the pauses that were put in, as between the groups of a code."""
    if not (utterance.edits and any(token.is_pause for token in utterance.tokens)):
        return utterance.tokens
    return [
        token
        for token, (start, end) in zip(utterance.tokens, utterance.spans(), strict=True)
        if not token.is_pause or token.text in plain_characters(unescape(utterance.raw[start:end]))
    ]


def dropped_signs(utterances: Sequence[Utterance]) -> list[Note]:
    """A note for each sign of the input."""
    return [
        Note(index, token.event, token.text)
        for index, utterance in enumerate(utterances)
        for token in _typed_tokens(utterance)
        if token.event
    ]
