"""Gathers what a corpus shows of its words, and turns that into the entries of lexicons."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from asr_textprep.corpus.notes import Event, Note
from asr_textprep.corpus.parallel import Mapper
from asr_textprep.corpus.records import Progress
from asr_textprep.decompose.forms import FormText, as_forms
from asr_textprep.decompose.schemes import Scheme
from asr_textprep.decompose.transcripts import Utterance
from asr_textprep.diacritize.reader import Reader
from asr_textprep.lexicon.entries import SILENT_WORD, Entry, Limits, foreign_units, likeliest
from asr_textprep.lexicon.uses import Uses, count_uses, uses_alone, usual_use
from asr_textprep.lexicon.variants import Units, spelled_letters, spelled_phones, tally
from asr_textprep.ngram.text import UNKNOWN
from asr_textprep.normalize.cleaner import cleaner
from asr_textprep.pronounce.foreign import foreign_spelling
from asr_textprep.pronounce.joins import say
from asr_textprep.script.letters import LETTERS
from asr_textprep.script.markers import MARKER

_WORDS_AT_ONCE = 3000
_READINGS_ALONE = 4
_STANDARD: Scheme = "d2+rejoin"


class Variety(NamedTuple):
    """A lexicon of words, or with a scheme, of morphemes."""

    units: Units
    scheme: Scheme | None = None


class Counted(NamedTuple):
    """What some lines show: their `Forms`, and if they were read, uses for each of the schemes."""

    forms: list[str]
    lines: list[list[int]]
    uses: list[dict[str, Uses]]


# What is known of a headword under one scheme: its uses, and a spelling to read alone, if any.
_Evidence = tuple[Uses, str]
# A headword, and its evidence for each scheme. None where that lexicon lacks it.
_Headword = tuple[str, list[_Evidence | None]]


class Plan(NamedTuple):
    """What a worker needs. `also` are schemes to keep the text in, though no lexicon has them."""

    varieties: tuple[Variety, ...]
    reader: Reader
    tags: tuple[str, ...]
    limits: Limits
    also: tuple[Scheme, ...] = ()

    @property
    def schemes(self) -> list[Scheme | None]:
        return list(dict.fromkeys(variety.scheme for variety in self.varieties))

    @property
    def text_schemes(self) -> tuple[Scheme, ...]:
        return tuple(dict.fromkeys(s for s in (*self.schemes, *self.also, _STANDARD) if s))

    def spelling(self, foreign: str) -> tuple[tuple[str, ...], Event | None]:
        return foreign_spelling(foreign, cleaner(self.tags).tags, self.reader.words)

    def counted(self, utterances: list[Utterance], notes: list[Note]) -> Counted:
        forms, lines = as_forms(utterances, self.text_schemes)
        foreign = {place for place, form in enumerate(forms) if form[0] not in LETTERS}
        for index, (line, places) in enumerate(zip(utterances, lines, strict=True)):
            for word in () if foreign.isdisjoint(places) else line.words:
                if word[0] not in LETTERS and (event := self.spelling(word)[1]):
                    notes.append(Note(index, event, word))
        has_readings = any(any(line.readings) for line in utterances)
        return Counted(forms, lines, count_uses(utterances, self.schemes) if has_readings else [])


def _added(uses: Uses, more: Uses) -> Uses:
    """`uses` itself, with the counts of `more` added."""
    for use, count in more.items():
        uses[use] = uses.get(use, 0) + count
    return uses


def _with_alone(plan: Plan, headwords: Sequence[_Headword]) -> list[list[Uses | None]]:
    """Each headword's uses under each scheme, once the spellings have been read."""
    spellings = [*{own[1]: None for _, row in headwords for own in row if own and own[1]}]
    ranked = plan.reader.rank(spellings, _READINGS_ALONE)
    alone = {s: uses_alone(own) for s, (own,) in zip(spellings, ranked, strict=True)}

    def pooled(uses: Uses, more: Uses) -> Uses:
        return _added(dict(uses), more) if uses else more

    return [[own and pooled(own[0], alone.get(own[1], {})) for own in row] for _, row in headwords]


def _entries(plan: Plan, headwords: Sequence[_Headword]) -> list[str]:
    """For each variety, a line for each entry, with tabs between the fields."""
    rows = _with_alone(plan, headwords)
    has_phones = any(variety.units == "phoneme" for variety in plan.varieties)
    spoken = say(
        {use[:-1] for row in rows for own in row for use in own or ()} if has_phones else ()
    )

    def lines(word: str, uses: Uses, units: Units) -> str:
        if word[0] not in LETTERS:
            variants = [(1.0, foreign_units(word, plan.spelling(word)[0], units))]
        elif units == "grapheme":
            variants = [(1.0, spelled_letters(word.removesuffix(MARKER)))]
        else:
            variants = likeliest(tally(word, uses or usual_use(word), units, spoken), plan.limits)
            if units == "phoneme":
                variants = [(p, spelled_phones(symbols)) for p, symbols in variants]
        return "".join([f"{word}\t{p}\t{variant}\n" for p, variant in variants])

    columns = [(units, plan.schemes.index(scheme)) for units, scheme in plan.varieties]
    texts: list[list[str]] = [[] for _ in columns]
    for (word, _), row in zip(headwords, rows, strict=True):
        # A stem is often a word too, with the very same uses.
        done: dict[tuple[Units, int], str] = {}
        for text, (units, column) in zip(texts, columns, strict=True):
            if (uses := row[column]) is not None:
                if (key := (units, id(uses))) not in done:
                    done[key] = lines(word, uses, units)
                text.append(done[key])
    return list(map("".join, texts))


def _parsed(texts: Sequence[str], spell: Callable[[str], str]) -> Iterator[Entry]:
    for text in texts:
        fields = text.replace("\n", "\t").split("\t")
        rows = zip(map(spell, fields[::3]), map(float, fields[1::3]), fields[2::3], strict=False)
        yield from map(Entry._make, rows)


class Collector:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.text = FormText(plan.text_schemes)
        self.uses: list[dict[str, Uses]] = [{} for _ in plan.schemes]
        self._read_up_to = 0

    def add(self, counted: Counted) -> None:
        """Lines that were read in context come before any that were not."""
        forms, lines, counts = counted
        self.text.extend(forms, lines)
        for known, new in zip(self.uses, counts, strict=False):
            self._read_up_to = self.text.numbered.length
            for headword, uses in new.items():
                if (earlier := known.setdefault(headword, uses)) is not uses:
                    _added(earlier, uses)

    def _spellings(self, scheme: Scheme | None) -> dict[str, str]:
        """Each headword, and the spelling in which it is read if it stands alone."""
        if scheme:
            return {token: token for text in self.text.written(scheme) for token in text.split(" ")}
        rows = zip(self.text.counts(), *map(self.text.written, (None, _STANDARD)), strict=True)
        return {word: standard for _, word, standard in sorted(rows, key=itemgetter(0))}

    def _headwords(self) -> tuple[int, Iterator[list[_Headword]]]:
        """How many batches there are, and the batches.

        A headword is read alone if it has no use, or stands in lines that were not read.
        """
        plan, always = self._plan, dict.fromkeys((UNKNOWN, SILENT_WORD), "")
        has_vowels = any(variety.units != "grapheme" for variety in plan.varieties)
        columns = [
            (
                self._spellings(scheme) | always,
                self.text.token_counts(scheme, self._read_up_to),
                uses,
            )
            for scheme, uses in zip(plan.schemes, self.uses, strict=True)
        ]

        def row(word: str) -> list[_Evidence | None]:
            can_be_read = has_vowels and word[0] in LETTERS and word[-1] != MARKER
            return [
                (
                    uses.get(word, {}),
                    spelled[word] * (can_be_read and (word in unread or word not in uses)),
                )
                if word in spelled
                else None
                for spelled, unread, uses in columns
            ]

        words = sorted({*chain.from_iterable(spelled for spelled, _, _ in columns)})
        starts = range(0, len(words), _WORDS_AT_ONCE)
        return len(starts), ([(w, row(w)) for w in words[i : i + _WORDS_AT_ONCE]] for i in starts)

    def lexicons(
        self, workers: Mapper, spell: Callable[[str], str], progress: Progress
    ) -> list[Iterator[Entry]]:
        """For each variety, every headword's variants, with the unknown word and silence."""
        texts, (parts, batches) = [], self._headwords()
        for _, own in workers.map(partial(_entries, self._plan), batches, list):
            texts.append(own)
            progress("pronunciations", len(texts) / parts)
        return [_parsed(column, spell) for column in zip(*texts, strict=True)]
