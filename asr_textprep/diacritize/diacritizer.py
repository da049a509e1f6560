"""Writes an engine's marks into the text, changing nothing else."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple, Unpack, get_args

from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import Filter
from asr_textprep.corpus.notes import Event, Note
from asr_textprep.diacritize.convention import is_complete, with_sukuns
from asr_textprep.diacritize.endings import Endings, lacks_only_ending, without_ending
from asr_textprep.diacritize.reader import Reader
from asr_textprep.diacritize.readings import Reading, merged
from asr_textprep.errors import TextprepError, check_at_least, check_choice
from asr_textprep.models import DiacritizerOptions, Models
from asr_textprep.models.kinds import EngineName
from asr_textprep.normalize.tokens import holds_pause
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
from asr_textprep.script.words import CLUSTER, WORD, Word

_WORDS = re.compile(f"({WORD.pattern})")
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


@lru_cache(CACHED_WORDS)
def marks_as_typed(reading: Reading) -> Word:
    """The typed letters with all their marks. Where a hamza was left out, its vowel shows it."""
    typed, meant = reading.typed, reading.meant
    if is_complete(typed):
        return typed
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


@lru_cache(CACHED_WORDS)
def _vowelize(token: str, reading: Reading, restore_spelling: bool, endings: Endings) -> str | None:
    """`token` with the missing marks put in, or None if a ligature leaves no room for them."""
    typed = reading.typed
    if is_complete(typed) or (endings != "full" and lacks_only_ending(typed)):
        return token
    word = reading.meant if restore_spelling else marks_as_typed(reading)
    if endings != "full":
        word = without_ending(word, endings)
    if token == typed.letters:
        return str(word)
    clusters = CLUSTER.findall(token)
    if len(clusters) != len(typed.letters):
        return None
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


class Diacritizer(Filter):
    """Adds the vowel marks. Marks that are already there are kept, and steer the rest.

    `model` is a folder from `train_diacritizer` or `train_layered`, and `words` a file of words
    whose marks are fixed. With `restore_spelling`, a missing or wrong hamza and the dots of a
    final yeh or teh marbuta are corrected too. `endings` can be ``pausal``, which drops them
    before punctuation and at a line's end, or ``none``.
    """

    def __init__(
        self,
        model: PathLike | None = None,
        *,
        engine: EngineName | None = None,
        restore_spelling: bool = False,
        endings: Endings = "full",
        **options: Unpack[DiacritizerOptions],
    ) -> None:
        check_choice("endings", endings, get_args(Endings))
        self._reader = Reader(Models(model, engine=engine, **options))
        if restore_spelling and not self._reader.model.loader.respells:
            raise TextprepError(f"{model} has a network that cannot restore spelling.")
        self.restore_spelling = restore_spelling
        self.endings = endings

    def _endings(self, parts: Sequence[str]) -> Iterable[Endings]:
        """The ending of each word in `parts`, where words alternate with what lies between."""
        if self.endings != "pausal":
            return [self.endings] * (len(parts) // 2)
        gaps = [*parts[2:-1:2], parts[-1] + " ."] if len(parts) > 1 else []
        return ["pausal" if holds_pause(gap) else "full" for gap in gaps]

    def process(self, lines: Sequence[str], notes: list[Note]) -> list[str]:
        results = []
        for index, (line, readings) in enumerate(zip(lines, self._reader.read(lines), strict=True)):
            parts = _WORDS.split(line)
            places = range(1, len(parts), 2)
            for i, reading, endings in zip(places, readings, self._endings(parts), strict=True):
                if vowelized := _vowelize(parts[i], reading, self.restore_spelling, endings):
                    parts[i] = vowelized
                else:
                    notes.append(Note(index, Event.LIGATURE, parts[i]))
            results.append("".join(parts))
        return results

    def readings(self, line: str, n_best: int = 5) -> list[WordReadings]:
        """Up to `n_best` ways to write each Arabic word of `line`, best first."""
        check_at_least("n_best", n_best, 1)

        def written(token: str, endings: Endings, reading: Reading) -> str:
            return _vowelize(token, reading, self.restore_spelling, endings) or token

        (ranked,) = self._reader.rank([line], max(_CALIBRATED, n_best))
        words = zip(WORD.finditer(line), ranked, self._endings(_WORDS.split(line)), strict=True)
        return [
            WordReadings(
                *match.span(),
                dict(islice(merged(partial(written, match[0], endings), readings).items(), n_best)),
            )
            for match, readings, endings in words
        ]
