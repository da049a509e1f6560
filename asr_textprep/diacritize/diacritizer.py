"""Writes an engine's marks into the text, changing nothing else."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple, Unpack, get_args

from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.notes import Event, Note
from asr_textprep.corpus.tags import checked_tags
from asr_textprep.diacritize.convention import is_complete, with_sukuns
from asr_textprep.diacritize.endings import Endings, lacks_only_ending, without_ending
from asr_textprep.diacritize.readings import merged
from asr_textprep.diacritize.second_person import Addressee
from asr_textprep.diacritize.vowelizer import Vowelizer
from asr_textprep.diacritize.wordlist import word_list
from asr_textprep.errors import TextprepError, check_at_least, check_choice
from asr_textprep.models import DiacritizerOptions, Models
from asr_textprep.models.kinds import EngineName
from asr_textprep.models.stages import ModelFilter
from asr_textprep.normalize.normalizer import emptied
from asr_textprep.normalize.routing import set_dialects
from asr_textprep.normalize.tokens import tokenizer
from asr_textprep.script.letters import (
    ALEF_HAMZA_ABOVE,
    ALEF_HAMZA_BELOW,
    FATHA,
    KASRA,
    KASRATAN,
    SHADDA,
    SUKUN,
)
from asr_textprep.script.tables import CACHED_WORDS
from asr_textprep.script.words import CLUSTER, Word, parse_word
from asr_textprep.utterance import NBest, Reading, Utterance

_COMBINING_HAMZA = re.compile("[\u0653-\u0655]")
# Readings that are written alike add up, so at least this many are asked for.
_CALIBRATED = 5


def _label_as_typed(typed: str, meant: str, mark: str) -> str:
    """A letter's label when its spelling is not corrected. A typed hamza needs its vowel."""
    label = mark.replace(SUKUN, "")
    if typed == meant:
        return label
    if typed == ALEF_HAMZA_BELOW:
        return label if label == KASRATAN else KASRA
    return label or FATHA * (typed == ALEF_HAMZA_ABOVE)


def marks_as_typed(reading: Reading) -> Word:
    """The typed letters with all their marks. Where a hamza was left out, its vowel shows it."""
    typed, meant = reading.typed, reading.meant
    if is_complete(typed):
        return typed
    if reading.phones:  # a dialect's reading has the typed letters and marks already
        return meant
    # Where a mark was typed, the network's label already agrees with it.
    labels = [
        _label_as_typed(letter, letter if given else meant_letter, mark)
        for letter, given, meant_letter, mark in zip(*typed, *meant, strict=True)
    ]
    labels = [
        "" if SUKUN in given else label for given, label in zip(typed.marks, labels, strict=True)
    ]
    written = with_sukuns(typed.letters, labels)
    return Word(
        typed.letters,
        tuple(old if SUKUN in old else new for old, new in zip(typed.marks, written, strict=True)),
    )


def written(reading: Reading, restore_spelling: bool = False, endings: Endings = "full") -> str:
    """The typed word with its missing marks, or nothing if a ligature leaves no room for them."""
    if reading.token == reading.letters and endings == "full":
        return reading.text
    return _merged_with_typed(reading, restore_spelling, endings)


@lru_cache(CACHED_WORDS)
def _merged_with_typed(reading: Reading, restore_spelling: bool, endings: Endings) -> str:
    token, typed = reading.token, reading.typed
    if is_complete(typed) or (endings != "full" and lacks_only_ending(typed)):
        return token
    word = reading.meant if restore_spelling else marks_as_typed(reading)
    if endings != "full":
        word = without_ending(word, endings)
    if token == typed.letters:
        return str(word)
    clusters = CLUSTER.findall(token)
    if len(clusters) != len(typed.letters):
        return ""
    parts = []
    for cluster, old, given, letter, mark in zip(clusters, *typed, *word, strict=True):
        base, rest = cluster[0], cluster[1:]
        if letter != old:
            base, rest = letter, _COMBINING_HAMZA.sub("", rest)
        if SHADDA in mark and SHADDA not in given and SUKUN not in given:
            rest = SHADDA + rest
        if given in ("", SHADDA):
            at = rest.find(SHADDA) + 1
            rest = rest[:at] + mark.removeprefix(SHADDA) + rest[at:]
        parts.append(base + rest)
    return "".join(parts)


class WordReadings(NamedTuple):
    """A word, which is ``line[start:end]``, and its likeliest readings with their probabilities."""

    start: int
    end: int
    readings: dict[str, float]


class Diacritizer(ModelFilter):
    """Adds the vowel marks. Marks that are already there are kept, and steer the rest.

    `model` and `options` are as for `Models`. With `restore_spelling`, a missing or wrong hamza
    and the dots of a final yeh or teh marbuta are corrected too. `endings` can be ``pausal``,
    which drops them before punctuation and at a line's end, or ``none``. `tags` stay unmarked.
    `addressee` is who is spoken to where a line does not show it. With `normalize`, the text is
    first cleaned and its numbers are read out, as for a voice.
    """

    chunk_scale = 4  # among more lines, the network finds enough of each length to batch

    def __init__(
        self,
        model: PathLike | None = None,
        *,
        engine: EngineName | None = None,
        restore_spelling: bool = False,
        endings: Endings = "full",
        addressee: Addressee | None = None,
        normalize: bool = False,
        tags: Iterable[str] = (),
        **options: Unpack[DiacritizerOptions],
    ) -> None:
        check_choice("endings", endings, get_args(Endings))
        self._models = models = Models(model, engine=engine, **options)
        if restore_spelling and not models.diacritizer.loader.respells:
            raise TextprepError(f"{model} has a network that cannot restore spelling.")
        if restore_spelling and models.dialect not in ("auto", "msa"):
            raise TextprepError(
                "a dialect has no standard spelling to restore. Leave --restore-spelling out."
            )
        self._vowelize = Vowelizer(models, addressee)
        self.restore_spelling, self.endings = restore_spelling, endings
        self.normalize, self.tags = normalize, checked_tags(tags)

    def _tokenized(self, lines: Sequence[str], notes: list[Note]) -> list[Utterance]:
        if not self.normalize:
            own, is_old = tokenizer(self.tags), self._models.diacritizer.is_from_first_release
            utterances = own.as_typed(lines) if is_old else own.outside_markup(lines)
            set_dialects(utterances, notes, self._models)
            return utterances
        # Here, so that plain `diacritize` does not wait for the rules of numbers.
        from asr_textprep.normalize.cleaner import cleaner

        utterances = cleaner(self.tags).normalized(lines, notes, models=self._models)
        if listed := word_list(self._models):
            for utterance in filter(listed.respell, utterances):
                cleaner(self.tags).tokenize(utterance, tidy=True)
        return utterances

    def _utterances(self, lines: Sequence[str], notes: list[Note], n_best: int) -> list[Utterance]:
        utterances = self._tokenized(lines, notes)
        self._vowelize(utterances, n_best)
        return utterances

    def _endings(self, utterance: Utterance) -> list[Endings]:
        """How each token is to end."""
        if self.endings == "full" or utterance.dialect != "msa":  # a dialect has none to drop
            return ["full"] * len(utterance.tokens)
        endings: list[Endings] = [
            self.endings if pause or self.endings == "none" else "full"
            for pause in utterance.pauses()
        ]
        for i in utterance.gendered:  # that vowel stays, unless the writer left just it out
            if not lacks_only_ending(parse_word(utterance.tokens[i].text)):
                endings[i] = "full"
        return endings

    def _words(self, utterance: Utterance) -> list[str]:
        """Each Arabic word as it is `written`."""
        restore = self.restore_spelling
        if self.endings == "full":  # most words are bare and spelled as meant, and need no call
            best = chain.from_iterable(utterance.readings)
            return [r.text if r.token == r.letters else written(r, restore) for r in best]
        rows = zip(utterance.readings, self._endings(utterance), strict=True)
        return [written(r, restore, end) for own, end in rows for r in own]

    def process(self, lines: Sequence[str], notes: list[Note]) -> list[str]:
        results = []
        for index, utterance in enumerate(self._utterances(lines, notes, 1)):
            words = self._words(utterance)
            if not all(words):
                typed = [token.text for token in utterance.tokens if token.is_arabic]
                pairs = list(zip(words, typed, strict=True))
                notes += (Note(index, Event.LIGATURE, token) for word, token in pairs if not word)
                words = [word or token for word, token in pairs]
            results.append(utterance.with_words(words))
        if self.normalize:
            results = [" ".join(result.split()) for result in results]
            notes += emptied(lines, results)
        return results

    def sources(self, line: str, result: str) -> Sequence[tuple[str, range]]:
        if not self.normalize:
            return super().sources(line, result)
        (utterance,) = self._tokenized([line], [])
        fields = zip(utterance.fields, utterance.spans(of_fields=True), strict=True)
        spans = [span for field, span in fields for _ in field.text.split()]
        return list(zip(result.split(), utterance.raw_tokens(spans), strict=True))

    def readings(self, line: str, n_best: int = 5) -> list[WordReadings]:
        """Up to `n_best` ways to write each Arabic word of `line`, best first."""
        check_at_least("n_best", n_best, 1)

        def best(readings: NBest, endings: Endings) -> dict[str, float]:
            forms = merged(
                lambda r: written(r, self.restore_spelling, endings) or r.token, readings
            )
            return dict(islice(forms.items(), n_best))

        (utterance,) = self._utterances([line], [], max(_CALIBRATED, n_best))
        rows = zip(utterance.spans(), utterance.readings, self._endings(utterance), strict=True)
        return [WordReadings(*span, best(own, endings)) for span, own, endings in rows if own]
