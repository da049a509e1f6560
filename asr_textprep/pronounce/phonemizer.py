"""Running text to phones."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Unpack

from asr_textprep.corpus.decoding import check_length
from asr_textprep.corpus.notes import Note
from asr_textprep.corpus.tags import checked_tags
from asr_textprep.diacritize.addressee import last_addressee
from asr_textprep.diacritize.endings import Endings
from asr_textprep.diacritize.second_person import Addressee
from asr_textprep.diacritize.transcription import marked
from asr_textprep.diacritize.vowelizer import Vowelizer
from asr_textprep.errors import TextprepError
from asr_textprep.models import Models, VowelOptions
from asr_textprep.models.stages import ModelFilter
from asr_textprep.normalize.cleaner import cleaner
from asr_textprep.normalize.normalizer import emptied
from asr_textprep.normalize.routing import dialects_of
from asr_textprep.normalize.tokens import dropped_signs
from asr_textprep.pronounce.joins import BETWEEN_WORDS
from asr_textprep.pronounce.phones import Alphabet
from asr_textprep.pronounce.pronouncer import Pronouncer
from asr_textprep.pronounce.streaming import LONGEST_CLAUSE, clauses
from asr_textprep.pronounce.voice import Voice
from asr_textprep.script.dialect import MSA, DialectName, Jeem
from asr_textprep.utterance import Utterance


class SpokenWord(NamedTuple):
    """A word as it is said. It came from ``line[start:end]``, as all the words of a number do."""

    text: str
    phones: list[str]
    start: int
    end: int


class Phonemizer(ModelFilter):
    """Normalizes, vowelizes where marks are missing, and pronounces.

    Phones are separated by spaces and words by ``_``. Punctuation and a line's end are pauses.
    `stress` marks each word's stressed vowel, `emphasis` gives the vowels beside an emphatic
    phones of their own, `punctuation` keeps it as tokens, and `jeem` is that letter's phone.
    `endings` are dropped at a pause (``pausal``), never (``full``) or everywhere (``none``).
    `addressee` is who is spoken to where a line does not show it. `options` are as for `Models`.
    """

    drops_signs = True

    def __init__(
        self,
        alphabet: Alphabet = "ascii",
        *,
        tags: Iterable[str] = (),
        stress: bool = False,
        emphasis: bool = False,
        punctuation: bool = False,
        jeem: Jeem = "j",
        endings: Endings = "pausal",
        addressee: Addressee | None = None,
        **options: Unpack[VowelOptions],
    ) -> None:
        if alphabet == "halabi" and jeem != "j":
            raise TextprepError("the halabi alphabet has one phone for jeem. Leave --jeem out.")
        if alphabet == "halabi":
            if options.get("dialect", "auto") not in ("auto", "msa"):
                raise TextprepError(
                    "the halabi alphabet lacks the dialects' phones, such as e, o and g. "
                    "Use --alphabet ascii or ipa."
                )
            options["dialect"] = "msa"
        self.voice, self.punctuation = Voice(alphabet, stress, emphasis, endings), punctuation
        self.tags, self._models = checked_tags(tags), Models(**options)
        self._vowelize = Vowelizer(self._models, addressee)
        self._pronouncer = Pronouncer(self._models, MSA.with_jeem(jeem), self.tags)

    def _utterances(
        self,
        lines: Sequence[str],
        notes: list[Note],
        addressee: Addressee | None = None,
        models: Models | None = None,
    ) -> list[Utterance]:
        utterances = cleaner(self.tags).normalized(lines, notes, models=models or self._models)
        (Vowelizer(self._models, addressee) if addressee else self._vowelize)(utterances)
        return utterances

    def _unkept_signs(self, utterances: Sequence[Utterance]) -> list[Note]:
        return [
            Note(index, token.event, token.text)
            for index, utterance in enumerate(utterances)
            for kept in [self._pronouncer.signs(utterance)]
            for place, token in enumerate(utterance.tokens)
            if token.event and place not in kept
        ]

    def process(self, lines: Sequence[str], notes: list[Note]) -> list[str]:
        utterances = self._utterances(lines, notes)
        guessed = self._pronouncer.foreign_notes(utterances)  # first, as it guesses in one batch
        results = self._pronouncer.lines(utterances, self.voice, punctuation=self.punctuation)
        notes += self._unkept_signs(utterances) if self.punctuation else dropped_signs(utterances)
        notes += guessed + emptied(lines, results)
        return results

    def _words(self, utterance: Utterance) -> list[SpokenWord]:
        symbols = self._pronouncer.symbols(
            [utterance], self.voice.manner, punctuation=self.punctuation
        )
        phones = self.voice.spell(symbols.replace(BETWEEN_WORDS, "\n"))
        rows = zip(utterance.tokens, utterance.readings, utterance.spans(), strict=True)
        sounded = (row for row in rows if row[0].is_pause or not row[0].event)
        return [
            SpokenWord(
                marked(next(iter(readings)).spoken) if readings else token.text, own.split(), *span
            )
            for (token, readings, span), own in zip(sounded, phones, strict=False)
            if own
        ]

    def sources(self, line: str, result: str) -> Sequence[tuple[str, range]]:
        (utterance,) = self._utterances([line], [])
        words = self._words(utterance)
        rows = utterance.raw_tokens([(word.start, word.end) for word in words])
        return [
            (phone, row) for word, row in zip(words, rows, strict=True) for phone in word.phones
        ]

    def words(self, line: str) -> list[SpokenWord]:
        """Each word of `line` that has phones, and each sign that is kept, with its raw place."""
        return self._words(*self._utterances([line], []))

    def stream(self, chunks: Iterable[str]) -> Iterator[str]:
        """The phones of each clause of a text that arrives in `chunks`, as soon as it is settled.

        They do not depend on where the chunks were cut. A clause with no phones is left out.
        Under ``auto``, a clause has the first dialect that its line has shown so far.
        """
        addressee = None  # as earlier clauses of the line have shown it
        line = ""
        dialect: DialectName = "msa"
        for clause in clauses(chunks, cleaner(self.tags).tags):
            check_length(clause, "the stream")
            line = line[-LONGEST_CLAUSE:] + clause
            if dialect == "msa":
                (dialect,) = dialects_of([line.rstrip()], self._models)
            models = self._models.in_dialect(dialect)
            utterances = self._utterances([clause.rstrip()], [], addressee, models)
            (phones,) = self._pronouncer.lines(utterances, self.voice, punctuation=self.punctuation)
            if phones:
                yield phones
            addressee = last_addressee(utterances[0], addressee)
            if clause.endswith("\n"):
                addressee, line, dialect = None, "", "msa"
