"""The phones of utterances that have their readings."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

from asr_textprep.corpus.notes import Event, Note
from asr_textprep.diacritize.wordlist import word_list
from asr_textprep.models import Models
from asr_textprep.normalize.cleaner import cleaner
from asr_textprep.pronounce.endings import End, WordForms
from asr_textprep.pronounce.foreign import foreign_phones, foreign_spelling, guesses
from asr_textprep.pronounce.joins import BETWEEN_WORDS, BREAK, run_together, unchanging, word_forms
from asr_textprep.pronounce.voice import Voice
from asr_textprep.script.dialect import Dialect
from asr_textprep.script.tables import CACHED_WORDS
from asr_textprep.utterance import Token, Utterance, best_spoken

_PUNCTUATION = {"،": ",", "؛": ";", "؟": "?", "…": ".", "۔": "."} | {sign: sign for sign in ".?!:;"}
_PAUSE, _LINE_END = unchanging("", End.PAUSE), WordForms.always("\n", End.PAUSE)
_CACHED = 3 * CACHED_WORDS


@lru_cache(4)
def _kept_forms(dialect: Dialect) -> list[dict[str, WordForms]]:
    """Where a process keeps the forms of the words that it has pronounced."""
    return [{}]


class Pronouncer:
    """Pronounces in `dialect`. Foreign words are looked up in the word list of `models`."""

    def __init__(self, models: Models, dialect: Dialect, tags: tuple[str, ...]) -> None:
        self._models, self.dialect, self._tags = models, dialect, tags

    def forms(self, words: Iterable[str]) -> dict[str, WordForms]:
        """The forms of these vowelized words, among others."""
        kept = _kept_forms(self.dialect)
        if len(known := kept[0]) > _CACHED:  # another thread may still be reading the old one
            known = kept[0] = {}
        known.update(word_forms({word for word in words if word not in known}, self.dialect))
        return known

    def foreign(self, word: str) -> tuple[tuple[str, ...], Event | None]:
        """The `foreign_spelling` of a tag or of a word in another script."""
        return foreign_spelling(word, cleaner(self._tags).tags, word_list(self._models))

    def guess_ahead(self, words: Iterable[str]) -> None:
        """Guess at many foreign words at once, which is several times as fast as one by one."""
        tags = cleaner(self._tags).tags
        guesses(word for word in words if word not in tags)

    def foreign_notes(self, utterances: Sequence[Utterance]) -> list[Note]:
        """A note for each word whose phones are a guess, or that has none."""
        words = [
            (index, token.text)
            for index, utterance in enumerate(utterances)
            for token in utterance.tokens
            if not (token.is_arabic or token.event)
        ]
        self.guess_ahead(word for _, word in words)
        return [Note(at, event, word) for at, word in words if (event := self.foreign(word)[1])]

    def _other(self, token: Token, punctuation: bool) -> WordForms | None:
        """What anything but an Arabic word adds to the line."""
        if not token.event:
            return unchanging(foreign_phones(self.foreign(token.text)[0], self.dialect), End.WORD)
        if token.is_pause and punctuation:
            return unchanging(_PUNCTUATION.get(token.text, ","), End.PAUSE)
        return _PAUSE if token.is_pause else None

    def symbols(self, utterances: Sequence[Utterance], *, punctuation: bool = False) -> str:
        """The phone symbols of each word, pause and line end, with `BETWEEN_WORDS` between."""
        rows = [best_spoken(u.readings) for u in utterances]
        known = self.forms(filter(None, chain.from_iterable(rows)))
        items: list[WordForms | None] = []
        for utterance, row in zip(utterances, rows, strict=True):
            pairs = zip(row, utterance.tokens, strict=True)
            items += [known[w] if w else self._other(token, punctuation) for w, token in pairs]
            items.append(_LINE_END)
        return run_together([*filter(None, items), _PAUSE])

    def lines(
        self, utterances: Sequence[Utterance], voice: Voice, *, punctuation: bool = False
    ) -> list[str]:
        """Each utterance's phones, with spaces between them and ``_`` between words."""
        text = BETWEEN_WORDS + self.symbols(utterances, punctuation=punctuation)
        # What has no phones is no word, and a line has no boundary at its ends.
        for old, new in ((BETWEEN_WORDS + BREAK, ""), ("_\n", "\n"), ("\n_", "\n")):
            text = text.replace(old, new)
        return voice.spell(text.removeprefix(BETWEEN_WORDS))
