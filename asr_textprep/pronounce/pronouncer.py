"""The phones of utterances that have their readings."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

from asr_textprep.corpus.notes import Event, Note
from asr_textprep.diacritize.transcription import SEPARATOR
from asr_textprep.diacritize.wordlist import word_list
from asr_textprep.models import Models
from asr_textprep.normalize.cleaner import cleaner
from asr_textprep.pronounce.endings import End, WordForms
from asr_textprep.pronounce.foreign import foreign_phones, foreign_spelling, guesses
from asr_textprep.pronounce.joins import BETWEEN_WORDS, BREAK, run_together, unchanging, word_forms
from asr_textprep.pronounce.manner import Manner
from asr_textprep.pronounce.punctuation import kept_signs
from asr_textprep.pronounce.spelling import in_dialect
from asr_textprep.pronounce.voice import Voice
from asr_textprep.script.dialect import DIALECTS, Dialect
from asr_textprep.script.tables import CACHED_WORDS
from asr_textprep.utterance import Token, Utterance, best_spoken

_PLAIN_MANNER = Manner()
_PAUSE, _LINE_END = unchanging("", End.PAUSE), WordForms.always("\n", End.PAUSE)
_CACHED = 3 * CACHED_WORDS


@lru_cache(4)
def _kept_forms(dialect: Dialect, manner: Manner) -> list[dict[str, WordForms]]:
    """Where a process keeps the forms of the words that it has pronounced."""
    return [{}]


@lru_cache(CACHED_WORDS)
def _with_last_vowel(word: str, dialect: Dialect, manner: Manner) -> WordForms:
    """The forms of a word whose last vowel tells a woman from a man, and so is always said."""
    forms = word_forms([word], dialect)[word]
    return manner.apply(forms._replace(pausal=forms.full, clipped=forms.full))


@lru_cache(20)
def _variety(name: str, standard: Dialect) -> Dialect:
    """The dialect of this name, with the phone for jeem that was chosen for `standard`, if any."""
    if name not in DIALECTS or name == standard.name:
        return standard
    jeem = dict(standard.phones).get("j", "j")
    return DIALECTS[name] if jeem == "j" else DIALECTS[name].with_jeem(jeem)  # type: ignore[arg-type]


class Pronouncer:
    """Pronounces each line in its dialect, and Standard Arabic as `dialect` has it.

    Foreign words are looked up in the word list of `models`.
    """

    def __init__(self, models: Models, dialect: Dialect, tags: tuple[str, ...]) -> None:
        self._models, self.dialect, self._tags = models, dialect, tags

    def forms(self, words: Iterable[str], manner: Manner = _PLAIN_MANNER) -> dict[str, WordForms]:
        """The forms of these vowelized words, among others."""
        kept = _kept_forms(self.dialect, manner)
        if len(known := kept[0]) > _CACHED:  # another thread may still be reading the old one
            known = kept[0] = {}
        new = word_forms({word for word in words if word not in known}, self.dialect)
        if manner != _PLAIN_MANNER:
            new = {w: own if SEPARATOR in w else manner.apply(own) for w, own in new.items()}
        known.update(new)
        return known

    def foreign(self, word: str) -> tuple[tuple[str, ...], Event | None]:
        """The `foreign_spelling` of a tag or of a word in another script."""
        return foreign_spelling(word, cleaner(self._tags).tags, word_list(self._models))

    def guess_ahead(self, words: Iterable[str]) -> None:
        """Guess at many foreign words at once, which is several times as fast as one by one."""
        tags = cleaner(self._tags).tags
        guesses(word for word in words if word not in tags)

    def _respellings(self, utterance: Utterance) -> dict[int, tuple[str, ...]]:
        listed = word_list(self._models)
        return listed.phrase_respellings(utterance.tokens) if listed else {}

    def foreign_notes(self, utterances: Sequence[Utterance]) -> list[Note]:
        """A note for each word whose phones are a guess, or that has none."""
        words = []
        for index, utterance in enumerate(utterances):
            if others := [t for t in utterance.tokens if not (t.is_arabic or t.event)]:
                for place in self._respellings(utterance):
                    others.remove(utterance.tokens[place])
                words += [(index, token.text) for token in others]
        self.guess_ahead(word for _, word in words)
        return [Note(at, event, word) for at, word in words if (event := self.foreign(word)[1])]

    @property
    def accent(self) -> Dialect:
        """That of a foreign word out of context: the named dialect, or Standard Arabic."""
        return _variety(self._models.dialect, self.dialect)

    def _respelled(self, words: tuple[str, ...], name: str) -> WordForms:
        return unchanging(foreign_phones(words, _variety(name, self.dialect)), End.WORD)

    def _other(self, token: Token, dialect: str) -> WordForms | None:
        """What anything but an Arabic word adds to the line."""
        if not token.event:
            return self._respelled(self.foreign(token.text)[0], dialect)
        return _PAUSE if token.is_pause else None

    def signs(self, utterance: Utterance) -> dict[int, str]:
        """By its token's place, each sign that is kept as punctuation."""
        listed = self._respellings(utterance)
        heard = (
            token.is_arabic or i in listed or (not token.event and any(self.foreign(token.text)[0]))
            for i, token in enumerate(utterance.tokens)
        )
        return kept_signs(utterance.tokens, heard)

    def symbols(
        self, utterances: Sequence[Utterance], manner: Manner, *, punctuation: bool = False
    ) -> str:
        """The phone symbols of each word, pause and line end, with `BETWEEN_WORDS` between."""
        rows = [best_spoken(u.readings) for u in utterances]
        known = self.forms(filter(None, chain.from_iterable(rows)), manner)
        has_list = bool(word_list(self._models))
        items: list[WordForms | None] = []
        for utterance, row in zip(utterances, rows, strict=True):
            pairs, start = zip(row, utterance.tokens, strict=True), len(items)
            items += [
                known[w] if w else self._other(token, utterance.dialect) for w, token in pairs
            ]
            for i in utterance.gendered:
                items[start + i] = _with_last_vowel(row[i], self.dialect, manner)
            if has_list:
                for i, words in self._respellings(utterance).items():
                    items[start + i] = self._respelled(words, utterance.dialect)
            for i, phones in utterance.forced:
                items[start + i] = unchanging(in_dialect(phones, self.dialect), End.WORD)
            if punctuation:
                for i, sign in self.signs(utterance).items():
                    items[start + i] = unchanging(sign, End.PAUSE)
            items.append(_LINE_END)
        return run_together([*filter(None, items), _PAUSE])

    def lines(
        self, utterances: Sequence[Utterance], voice: Voice, *, punctuation: bool = False
    ) -> list[str]:
        """Each utterance's phones, with spaces between them and ``_`` between words."""
        text = BETWEEN_WORDS + self.symbols(utterances, voice.manner, punctuation=punctuation)
        # What has no phones is no word, and a line has no boundary at its ends.
        for old, new in ((BETWEEN_WORDS + BREAK, ""), ("_\n", "\n"), ("\n_", "\n")):
            text = text.replace(old, new)
        return voice.spell(text.removeprefix(BETWEEN_WORDS))
