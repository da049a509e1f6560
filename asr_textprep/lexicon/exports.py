"""The files that each toolkit reads."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Literal, NamedTuple

from asr_textprep.corpus.files import encode_lines
from asr_textprep.corpus.tags import RESERVED
from asr_textprep.lexicon.entries import SILENCE, SILENT_WORD, SPOKEN_NOISE, Entry, Limits
from asr_textprep.lexicon.existing import ExistingLexicon
from asr_textprep.ngram.text import UNKNOWN
from asr_textprep.script.tables import Interned

Export = Literal["kaldi", "k2", "mfa", "htk", "sphinx", "flashlight"]

_DECIMALS = Interned[float, str](str)  # few differ, and writing one is slow
_MFA_LEAST = 0.01
# These toolkits take every variant as equally likely, so they get only the likely ones.
_WITHOUT_PROBABILITIES, _LIKELY = ("k2", "sphinx", "flashlight"), 0.1
_FLASHLIGHT_WORDS = 6
_BLANK, _BOUNDARY = "-", "|"


class _Contents(NamedTuple):
    """A lexicon sorted by word, its units besides silence and noise, and each word's count."""

    entries: Sequence[Entry]
    units: Sequence[str]
    counts: Mapping[str, int]
    existing: ExistingLexicon
    """The one that is being extended, or an empty one."""
    dropped: list[Entry]
    """An export adds what its toolkit cannot hold."""

    @property
    def silent_units(self) -> tuple[str, ...]:
        return self.existing.silent_units


_Files = dict[str, Iterable[str]]


def _by_word(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    return (list(variants) for _, variants in groupby(entries, attrgetter("word")))


def _plain(entries: Iterable[Entry]) -> Iterator[str]:
    return (f"{word} {units}" for word, _, units in entries)


def _kaldi(lexicon: _Contents) -> _Files:
    """The whole inventory is declared, so that lexicons of different texts share a phone table."""
    return {
        "lexicon.txt": _plain(lexicon.entries),
        "lexiconp.txt": (f"{word} {_DECIMALS[p]} {units}" for word, p, units in lexicon.entries),
        "nonsilence_phones.txt": lexicon.units,
        "silence_phones.txt": lexicon.silent_units,
        "optional_silence.txt": [SILENCE],
        "extra_questions.txt": [" ".join(lexicon.silent_units), " ".join(lexicon.units)],
    }


def _k2(lexicon: _Contents) -> _Files:
    noise = Entry("<SPOKEN_NOISE>", 1.0, SPOKEN_NOISE)
    return {
        "lexicon.txt": _plain(
            sorted(dict.fromkeys([*lexicon.entries, noise]), key=attrgetter("word"))
        )
    }


def _mfa(lexicon: _Contents) -> _Files:
    """MFA folds its words' case, has lower-case silence phones, and takes no tiny probability."""
    rows: dict[tuple[str, str], float] = {}
    for word, probability, units in lexicon.entries:
        key = (
            unicodedata.normalize("NFKC", word).lower(),
            units.lower() if units in (SILENCE, SPOKEN_NOISE) else units,
        )
        if word != SILENT_WORD:
            rows[key] = max(probability, rows.get(key, _MFA_LEAST))
    ordered = sorted(rows.items(), key=lambda row: row[0][0])
    numbers = lexicon.existing.silence_numbers
    return {
        "lexicon.dict": (
            "\t".join([key[0], str(p), *numbers.get(key, ()), key[1]]) for key, p in ordered
        )
    }


def _htk(lexicon: _Contents) -> _Files:
    """A word's probabilities sum to one. A backslash keeps a first quote or # from being markup."""
    ends = [Entry(word, 1.0, SILENCE) for word in RESERVED[:2]]
    lines = []
    for variants in _by_word(sorted([*lexicon.entries, *ends], key=attrgetter("word"))):
        word, total = variants[0].word, sum(entry.probability for entry in variants)
        written = re.sub(r"""^['"#]|\\""", r"\\\g<0>", word)
        for _, probability, units in variants:
            symbol = (
                "[]" if word in RESERVED else lexicon.existing.output_symbols.get((word, units))
            )
            fields = [written, symbol, f"{probability / total:.4g}", units]
            lines.append(" ".join(filter(None, fields)))
    return {"lexicon.dict": lines, "phones.txt": [*lexicon.units, *lexicon.silent_units]}


def _filler_phone(unit: str) -> str:
    """Sphinx takes a phone for a filler only if it is SIL or starts with a plus."""
    return unit if unit == SILENCE else f"+{unit.strip('+').upper()}+"


def _sphinx(lexicon: _Contents) -> _Files:
    """Variants are numbered, and silence and noise go in the filler dictionary.

    Only the phones that are used are listed, since SphinxTrain refuses any other.
    """
    words: list[str] = []
    fillers, used = dict.fromkeys((*RESERVED[:2], "<sil>"), SILENCE), {SILENCE}
    silent = {unit: _filler_phone(unit) for unit in lexicon.silent_units}
    for variants in _by_word(lexicon.entries):
        word, written = variants[0].word, [entry.pronunciation.split() for entry in variants]
        spoken = [units for units in written if not silent.keys() >= {*units}]
        for number, units in enumerate(spoken or written[:1], 1):
            phones = " ".join(silent.get(unit, unit) for unit in units)
            if spoken:
                words.append(f"{word}({number}) {phones}" if number > 1 else f"{word} {phones}")
            else:
                phones = fillers.setdefault(word, phones)
            used.update(phones.split())
    return {
        "lexicon.dic": words,
        "lexicon.filler": (f"{word} {unit}" for word, unit in fillers.items()),
        "lexicon.phone": sorted(used),
    }


def _flashlight(lexicon: _Contents) -> _Files:
    """Only six words can share a spelling, so the commonest come first."""
    words = (entry for entry in lexicon.entries if entry.word not in (UNKNOWN, SILENT_WORD))
    sharing, lines = Counter[str](), []
    for entry in sorted(words, key=lambda e: -e.probability * lexicon.counts.get(e.word, 1)):
        sharing[entry.pronunciation] += 1
        if sharing[entry.pronunciation] > _FLASHLIGHT_WORDS:
            lexicon.dropped.append(entry)
        else:
            lines.append(f"{entry.word} {entry.pronunciation} {_BOUNDARY}")
    return {
        "lexicon.txt": lines,
        "tokens.txt": [_BLANK, _BOUNDARY, *lexicon.units, *lexicon.silent_units],
    }


_EXPORTS: dict[Export, Callable[[_Contents], _Files]] = {
    "kaldi": _kaldi,
    "k2": _k2,
    "mfa": _mfa,
    "htk": _htk,
    "sphinx": _sphinx,
    "flashlight": _flashlight,
}


def least_probability(export: Export, given: float | None) -> float:
    """`given`, or the default for a variant in this export."""
    if given is not None:
        return given
    return _LIKELY if export in _WITHOUT_PROBABILITIES else Limits.min_probability


def write_export(
    folder: Path,
    export: Export,
    entries: Iterable[Entry],
    inventory: Sequence[str],
    counts: Mapping[str, int] | None = None,
    existing: ExistingLexicon | None = None,
) -> list[str]:
    """Write the toolkit's files. Gives a warning if it could not hold every entry."""
    ordered = sorted(
        (entry for entry in entries if entry.word not in RESERVED), key=attrgetter("word")
    )
    lexicon = _Contents(ordered, inventory, counts or {}, existing or ExistingLexicon(), [])
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in _EXPORTS[export](lexicon).items():
        (folder / name).write_bytes(encode_lines(lines))
    if not (dropped := lexicon.dropped):
        return []
    return [
        f"flashlight keeps six words for each spelling, so {len(dropped):,} pronunciations "
        f"of rarer words were left out: {', '.join(entry.word for entry in dropped[:10])}."
    ]
