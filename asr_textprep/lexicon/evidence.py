"""What a text says about its words: their forms and readings, gathered for lexicons."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from asr_textprep.corpus.notes import Note
from asr_textprep.corpus.parallel import Mapper
from asr_textprep.corpus.records import Progress
from asr_textprep.corpus.tags import TAG_PHONES
from asr_textprep.decompose.forms import FormLines, Forms, Ids, form_lines, is_spoken
from asr_textprep.decompose.schemes import Scheme
from asr_textprep.diacritize.vowelizer import Vowelizer
from asr_textprep.lexicon.counts import (
    ALONE,
    ENDS,
    Counts,
    CountTable,
    Start,
    as_alone,
    by_headword,
    count_readings,
)
from asr_textprep.lexicon.entries import SILENT_WORD, SPOKEN_NOISE, Entry, Limits, likeliest
from asr_textprep.lexicon.pruning import without_noise
from asr_textprep.lexicon.regions import with_regions
from asr_textprep.lexicon.variants import Units, letter_units, weigh_variants
from asr_textprep.ngram.text import SPECIAL_WORDS, UNKNOWN
from asr_textprep.pronounce.endings import End
from asr_textprep.pronounce.foreign import foreign_phones
from asr_textprep.pronounce.pronouncer import Pronouncer
from asr_textprep.pronounce.voice import Voice
from asr_textprep.script.letters import SUKUN, strip_marks
from asr_textprep.script.markers import MARKER
from asr_textprep.script.words import parse_word
from asr_textprep.utterance import Utterance

N_BEST = 6
_WORDS_AT_ONCE = 3000
_READINGS_ALONE = 4
_ASCII = Voice()


class Sample(NamedTuple):
    """Some lines, and the counts of their readings. Owners are the lines' own form ids."""

    lines: FormLines
    counts: Counts
    dialects: list[str]


class _Headwords(NamedTuple):
    """Some Arabic headwords, once for each lexicon that has them, and their `summed` counts."""

    headwords: list[str]
    counts: Counts


@dataclass(frozen=True)
class Lexicographer:
    """Counts readings and turns the counts into entries. It can be sent to a worker."""

    vowelizer: Vowelizer
    pronouncer: Pronouncer
    limits: Limits

    def sample(
        self,
        utterances: Sequence[Utterance],
        notes: list[Note],
        wanted: Sequence[bool] | None = None,
    ) -> Sample:
        """The forms of analysed utterances, and the readings of the `wanted` ones of all tokens."""
        lines, spoken = form_lines(utterances, notes), is_spoken(utterances)
        notes += self.pronouncer.foreign_notes(utterances)
        readings = chain.from_iterable(u.readings or [{}] * len(u.tokens) for u in utterances)
        pauses = chain.from_iterable(map(Utterance.pauses, utterances))
        counts = count_readings(
            self.pronouncer,
            lines.ids,
            lines.lengths,
            list(compress(readings, spoken)),
            list(compress(pauses, spoken)),
            wanted and list(compress(wanted, spoken)),
        )
        return Sample(lines, counts, [utterance.dialect for utterance in utterances])

    def _completed(self, batch: _Headwords) -> Counts:
        """With counts for every headword: a word is read alone, and a proclitic said as usual."""
        lacking = np.setdiff1d(np.arange(len(batch.headwords)), batch.counts.owners)
        if not len(lacking):
            return batch.counts
        is_clitic = np.array([batch.headwords[i][-1] == MARKER for i in lacking], bool)
        words, clitics, table = lacking[~is_clitic], lacking[is_clitic], CountTable()
        table.add(batch.counts)
        accent = self.pronouncer.accent
        found = self.vowelizer.alone(
            [batch.headwords[i] for i in words], _READINGS_ALONE, accent.name
        )
        table.add(Counts.of(words, np.full(len(words), ALONE), list(map(as_alone, found))))
        marks = accent.proclitic_marks
        usual = [c + marks.get(c, SUKUN)[0] for i in clitics for c in [batch.headwords[i][:-1]]]
        contexts = np.full(len(usual), Start.WORD * ENDS + End.WORD)
        once = np.ones(len(usual))
        table.add(Counts(usual, clitics, np.arange(len(usual)), contexts, once, once))
        return table.total()

    def entries(
        self, units: Units, is_standard: bool, batch: _Headwords
    ) -> tuple[Ids, list[float], list[str]]:
        """The columns of a batch's entries: headword id, probability and pronunciation."""
        counts = without_noise(with_regions(self._completed(batch)))
        variants = weigh_variants(
            batch.headwords, counts, units, self.pronouncer.dialect, is_standard
        )
        limits = self.limits if is_standard else self.limits.for_dialect()
        kept, probabilities = likeliest(
            variants.owners, variants.weights, limits, variants.in_isolation
        )
        texts = list(map(variants.texts.__getitem__, variants.ids[kept].tolist()))
        if units == "phoneme":
            texts = _ASCII.spell("\n".join([*texts, ""]))
        return variants.owners[kept], probabilities, texts

    def foreign_entry(self, word: str, units: Units) -> str:
        """The one pronunciation of a tag, or of a word in another script."""
        spelling, _ = self.pronouncer.foreign(word)
        if word == SILENT_WORD or not spelling:
            return TAG_PHONES.get(word, SPOKEN_NOISE)
        if units == "phoneme":
            return _ASCII.spell(foreign_phones(spelling, self.pronouncer.accent) + "\n")[0]
        words = (parse_word(w) if units == "vowelized" else strip_marks(w) for w in spelling)
        return " ".join(map(letter_units, words))


class Evidence:
    """The forms of all the samples so far, and the counts of their readings."""

    def __init__(self, lexicographer: Lexicographer) -> None:
        self._lexicographer = lexicographer
        self.forms, self.counts = Forms(), CountTable()

    def add(self, sample: Sample) -> Ids:
        """Returns the form id of each running word."""
        ids = self.forms.add(sample.lines)
        self.counts.add(sample.counts._replace(owners=ids[sample.counts.owners]))
        return ids[sample.lines.ids]

    def _counts(self, headwords: list[tuple[str, int]], schemes: Sequence[Scheme | None]) -> Counts:
        """The counts of `headwords`, each of which is paired with its place in `schemes`."""
        total, dialect = self.counts.total(), self._lexicographer.pronouncer.dialect
        parts, spoken = [], total.spoken
        for place, scheme in enumerate(schemes):
            ids = {word: i for i, (word, own) in enumerate(headwords) if own == place}
            parts.append(
                by_headword(total._replace(spoken=spoken), self.forms, scheme, ids, dialect)
            )
            spoken = parts[-1].spoken
        return Counts.joined(spoken, parts)

    def lexicons(
        self,
        units: Units,
        schemes: Sequence[Scheme | None],
        spell: Callable[[str], str],
        workers: Mapper,
        progress: Progress,
        is_standard: bool,
    ) -> list[list[Entry]]:
        """For each scheme, the entries of its morphemes or words, the unknown word and silence.

        They are made together, since most stems are words too. With `is_standard`, they
        keep to the phones of Standard Arabic.
        """
        forms, special = self.forms, len(SPECIAL_WORDS)
        pairs = zip(forms.words[special:], forms.parses[special:], strict=True)
        foreign = {UNKNOWN, SILENT_WORD, *(word for word, parse in pairs if not parse)}
        self._lexicographer.pronouncer.guess_ahead(foreign)
        entries = [
            Entry(spell(word), 1.0, self._lexicographer.foreign_entry(word, units))
            for word in sorted(foreign)
        ]
        lexicons = [entries.copy() for _ in schemes]
        headwords = [
            (word, place)
            for place, scheme in enumerate(schemes)
            for word in sorted(forms.arabic_tokens(scheme) - foreign)
        ]
        if units == "grapheme":
            for word, place in headwords:
                lexicons[place].append(Entry(spell(word), 1.0, letter_units(word.rstrip(MARKER))))
            return lexicons
        headwords.sort()
        counts, stage = (
            self._counts(headwords, schemes),
            partial(self._lexicographer.entries, units, is_standard),
        )

        def batch(span: range) -> _Headwords:
            own = counts.part(slice(*counts.owners.searchsorted([span.start, span.stop])))
            words = [word for word, _ in headwords[span.start : span.stop]]
            return _Headwords(words, own._replace(owners=own.owners - span.start))

        spans = (range(i, i + _WORDS_AT_ONCE) for i in range(0, len(headwords), _WORDS_AT_ONCE))
        for span, (owners, probabilities, texts) in workers.map(stage, spans, batch):
            own = [(spell(word), lexicons[i]) for word, i in headwords[span.start : span.stop]]
            for owner, probability, text in zip(owners.tolist(), probabilities, texts, strict=True):
                word, lexicon = own[owner]
                lexicon.append(Entry(word, probability, text))
            progress("pronunciations", min(1, span.stop / len(headwords)))
        return lexicons
