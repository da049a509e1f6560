"""Running text to phones."""

import threading
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import Filter
from asr_textprep.corpus.notes import Event, Note
from asr_textprep.corpus.records import Corpus
from asr_textprep.corpus.tags import checked_tags
from asr_textprep.diacritize.convention import COMPLETE
from asr_textprep.diacritize.reader import Reader
from asr_textprep.diacritize.readings import own_reading
from asr_textprep.models import Models
from asr_textprep.models.kinds import Device
from asr_textprep.normalize.characters import tidy_token
from asr_textprep.normalize.cleaner import cleaner, tokens_under
from asr_textprep.normalize.tokens import Piece
from asr_textprep.pronounce.endings import End, Said
from asr_textprep.pronounce.foreign import foreign_phones, foreign_spelling
from asr_textprep.pronounce.joins import BETWEEN_WORDS, BREAK, run_together, say, unchanging
from asr_textprep.pronounce.phones import Alphabet
from asr_textprep.pronounce.voice import Jeem, Voice
from asr_textprep.script.letters import LETTERS
from asr_textprep.script.tables import CACHED_WORDS
from asr_textprep.script.words import WORD

# Each word is held both bare and vowelized.
_CACHED_TOKENS = 2 * CACHED_WORDS
_NEWLINE = "\n"
_PUNCTUATION = {"،": ",", "؛": ";", "؟": "?", "…": ".", "۔": "."} | {sign: sign for sign in ".?!:;"}
_PAUSE = unchanging("", End.PAUSE)


class SpokenWord(NamedTuple):
    """A word as it is said. It came from ``line[start:end]``, as all the words of a number do."""

    text: str
    phones: list[str]
    start: int
    end: int


class _Tokens:
    """What is known of each distinct token, that is, of what stands between two spaces."""

    def __init__(self) -> None:
        self.unmarked: set[str] = set()
        self.said: dict[str, tuple[Said, ...]] = {_NEWLINE: (Said.always(_NEWLINE, End.PAUSE),)}
        self.events: dict[str, list[tuple[Event, str]]] = {}


def _marked(word: str) -> str | None:
    """A tidy word with all its marks, if those typed leave no doubt."""
    if COMPLETE.fullmatch(word):
        return word
    reading = own_reading(word)
    return reading and str(reading.meant)


class Phonemizer(Filter):
    """Normalizes, vowelizes where marks are missing, and pronounces.

    Phones are separated by spaces and words by ``_``. Punctuation and a line's end are pauses.
    `stress` marks each word's stressed vowel, `emphasis` gives the vowels beside an emphatic
    phones of their own, `punctuation` keeps it as tokens, and `jeem` is that letter's phone.
    """

    drops_signs = True

    def __init__(
        self,
        alphabet: Alphabet = "ascii",
        *,
        model: PathLike | None = None,
        words: Corpus | PathLike | None = None,
        device: Device = "cpu",
        encoder: str | None = None,
        tags: Iterable[str] = (),
        stress: bool = False,
        emphasis: bool = False,
        punctuation: bool = False,
        jeem: Jeem = "j",
    ) -> None:
        self.voice = Voice(alphabet, stress, emphasis, jeem)
        self.punctuation = punctuation
        self.tags = checked_tags(tags)
        self._reader = Reader(Models(model, words=words, device=device, encoder=encoder))
        self._local = threading.local()

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_local": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = state | {"_local": threading.local()}

    def _pieces(self, token: str) -> Sequence[Piece]:
        tidy, pieces = tidy_token(token), cleaner(self.tags).pieces
        return (
            pieces(tidy) if " " not in tidy else [*chain.from_iterable(map(pieces, tidy.split()))]
        )

    def _other(self, piece: Piece, events: list[tuple[Event, str]]) -> Said | None:
        """What anything but an Arabic word adds to the line."""
        if piece.event is None:
            words, event = foreign_spelling(piece.text, cleaner(self.tags).tags, self._reader.words)
            events += [(event, piece.text)] if event else []
            return unchanging(foreign_phones(words), End.WORD)
        if self.punctuation and piece.is_pause:
            return unchanging(_PUNCTUATION.get(piece.text, ","), End.PAUSE)
        events.append((piece.event, piece.text))
        return _PAUSE if piece.is_pause else None

    def _learn(self, known: _Tokens, rows: Iterable[Sequence[str]], *, as_typed: bool) -> None:
        """Pronounce the new tokens. One that lacks marks is set aside, unless `as_typed`."""
        new = set(chain.from_iterable(rows)).difference(
            known.said, () if as_typed else known.unmarked
        )
        words: dict[str, str] = {}
        parts: dict[str, list[Said | str]] = {}
        for token in new:
            if COMPLETE.fullmatch(tidy := tidy_token(token)):
                words[token] = tidy
                continue
            items: list[Said | str] = []
            events: list[tuple[Event, str]] = []
            for piece in self._pieces(token):
                if piece.text[0] not in LETTERS or piece.event:
                    items += filter(None, [self._other(piece, events)])
                elif word := piece.text if as_typed else _marked(piece.text):
                    items.append(word)
                else:
                    known.unmarked.add(token)
                    break
            else:
                parts[token] = items
                if events:
                    known.events[token] = events
        inner = (item for items in parts.values() for item in items if isinstance(item, str))
        said = say({*words.values(), *inner})
        known.said.update(zip(words, zip(map(said.__getitem__, words.values())), strict=True))
        for token, items in parts.items():
            known.said[token] = tuple([said[i] if isinstance(i, str) else i for i in items])

    def _vowelized(
        self, lines: Sequence[str], notes: list[Note]
    ) -> tuple[_Tokens, list[list[str]]]:
        """The tokens of each line, with all their marks."""
        known = getattr(self._local, "tokens", None)
        if known is None or len(known.said) + len(known.unmarked) > _CACHED_TOKENS:
            known = self._local.tokens = _Tokens()
        steps = cleaner(self.tags)
        rows = [steps.tokens(line, index, notes) for index, line in enumerate(lines)]
        self._learn(known, rows, as_typed=False)
        open_ = [i for i, row in enumerate(rows) if not known.unmarked.isdisjoint(row)]
        cleaned = [" ".join(map(tidy_token, rows[i])) for i in open_]
        for i, line, readings in zip(open_, cleaned, self._reader.read(cleaned), strict=True):
            said = [str(reading.said) for reading in readings]
            rows[i] = "".join(
                chain.from_iterable(zip(WORD.split(line), [*said, ""], strict=True))
            ).split()
        self._learn(known, (rows[i] for i in open_), as_typed=True)
        return known, rows

    def _symbols(self, known: _Tokens, rows: Iterable[list[str]]) -> str:
        tokens = chain.from_iterable([*row, _NEWLINE] for row in rows)
        return run_together([*chain.from_iterable(map(known.said.__getitem__, tokens)), _PAUSE])

    def process(self, lines: Sequence[str], notes: list[Note]) -> list[str]:
        known, rows = self._vowelized(lines, notes)
        for index, row in enumerate(rows):
            for token in filter(known.events.__contains__, row):
                notes += (Note(index, *event) for event in known.events[token])
        text = BETWEEN_WORDS + self._symbols(known, rows)
        # What has no phones is no word, and a line has no boundary at its ends.
        for old, new in ((BETWEEN_WORDS + BREAK, ""), ("_\n", "\n"), ("\n_", "\n")):
            text = text.replace(old, new)
        results = self.voice.spell(text.removeprefix(BETWEEN_WORDS))
        notes += (
            Note(i, Event.EMPTY, lines[i].strip())
            for i, r in enumerate(results)
            if not r and lines[i].strip()
        )
        return results

    def sources(self, line: str, result: str) -> Sequence[tuple[str, range]]:
        words = self.words(line)
        rows = tokens_under(line, [(word.start, word.end) for word in words])
        return [
            (phone, row) for word, row in zip(words, rows, strict=True) for phone in word.phones
        ]

    def words(self, line: str) -> list[SpokenWord]:
        """Each word of `line` that has phones, with its place in the line as it was given."""
        known, (row,) = self._vowelized([line], [])
        pieces = [piece for token in row for piece in self._pieces(token)]
        sounded = [piece for piece in pieces if piece.is_pause or not piece.event]
        phones = self.voice.spell(self._symbols(known, [row]).replace(BETWEEN_WORDS, "\n"))
        words = [(p.text, said) for p, said in zip(sounded, phones, strict=False) if not p.event]
        spans = cleaner(self.tags).origins(line)
        return [
            SpokenWord(text, said.split(), *span)
            for (text, said), span in zip(words, spans, strict=True)
            if said
        ]
