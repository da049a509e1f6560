"""A lexicon that the user already has, in any of the forms that toolkits use."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import get_args

from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.records import Corpus
from asr_textprep.errors import TextprepError
from asr_textprep.lexicon.entries import SILENCE, SPOKEN_NOISE, Entry
from asr_textprep.lexicon.variants import Units, inventory
from asr_textprep.pronounce.phones import DIALECT_PHONES, SHORT
from asr_textprep.script.dialect import MSA, Dialect, Jeem

_PROBABILITY = re.compile(r"[0-9]*\.?[0-9]+(?:[eE]-?[0-9]+)?")
_VARIANT_NUMBER = re.compile(r"(?<=.)\([0-9]+\)$")
# HTK writes what a word prints between brackets, before its probability.
_OUTPUT_SYMBOL = re.compile(r"\[.*\]")
_HTK_QUOTED = re.compile(r'"(.+)"')
_HTK_ESCAPE = re.compile(r"""^\\(['"#])|\\(\\)""")
# flashlight's word boundary.
_BOUNDARY = "|"
# As MFA and Sphinx spell our two.
_SPELLINGS = {"sil": SILENCE, "spn": SPOKEN_NOISE, f"+{SPOKEN_NOISE}+": SPOKEN_NOISE}
# HTK's short pause, Kaldi's non-spoken noise, and Sphinx's fillers.
_SILENT_UNIT = re.compile(r"sp|nsn|\+.+", re.IGNORECASE)
_IN_A_FOLDER = ("lexiconp.txt", "lexicon.txt")
# A lexicon is one of a dialect if more than this share of its entries have a dialect's vowels.
_DIALECT_SHARE = 0.02
_DIALECT_ONLY = DIALECT_PHONES.keys() - get_args(Jeem)
_SILENCE_LIST = "silence_phones.txt"


def lexicon_file(path: PathLike) -> Corpus:
    """The file itself, or the one in a Kaldi dict directory."""
    inside = next(filter(Path.is_file, (Path(path, name) for name in _IN_A_FOLDER)), None)
    if not inside and Path(path).is_dir():
        raise TextprepError(f"{path} has no lexicon.txt. Give a folder such as out/dict/phoneme.")
    return Corpus(inside or path, format="text")


@dataclass(frozen=True)
class ExistingLexicon:
    """The user's entries, and what their toolkit keeps beside them."""

    entries: list[Entry] = field(default_factory=list)
    silent_units: tuple[str, ...] = (SILENCE, SPOKEN_NOISE)
    """The units that are silence or noise: ours, and then theirs."""
    silence_numbers: dict[tuple[str, str], list[str]] = field(default_factory=dict)
    """MFA's three further numbers, by word and pronunciation."""
    output_symbols: dict[tuple[str, str], str] = field(default_factory=dict)
    """HTK's, with their brackets, by word and pronunciation."""

    @property
    def is_standard(self) -> bool:
        """Whether it does without the phones of the dialects, but for a few foreign words."""
        own = (entry.pronunciation.split() for entry in self.entries)
        in_dialect = sum(not _DIALECT_ONLY.isdisjoint(phones) for phones in own)
        return in_dialect <= _DIALECT_SHARE * len(self.entries)


def usual_jeem(entries: Iterable[Entry], letter: str) -> str | None:
    """The phone that most words with this letter for jeem have, or None if there is none."""
    counts = Counter(
        phone
        for word, _, pronunciation in entries
        if letter in word and not _is_tag(word)
        for phone in get_args(Jeem)
        if phone in pronunciation.split()
    )
    return max(counts, key=counts.__getitem__, default=None)


def _is_tag(word: str) -> bool:
    """In Buckwalter a word can start with < too, but it cannot end with a bracket."""
    return bool(re.fullmatch(r"<.+>|\[.+\]|\(.+\)|\+.+\+|!.+", word))


def _silent_units(file: Corpus, entries: Collection[Entry], units: Units) -> tuple[str, ...]:
    """Those of a Kaldi dict's own list, or else the usual ones and those that only tags have."""
    spoken, of_tags = set[str](), set[str]()
    for word, _, pronunciation in entries:
        (of_tags if _is_tag(word) else spoken).update(pronunciation.split())
    theirs = (of_tags - spoken) | set(filter(_SILENT_UNIT.fullmatch, spoken))
    theirs -= set(inventory(units))
    if file.path.name in _IN_A_FOLDER and (own := file.path.with_name(_SILENCE_LIST)).is_file():
        lines = Corpus(own, format="text").lines()
        theirs |= {_SPELLINGS.get(unit, unit) for _, line in lines for unit in line.split()}
        if shared := theirs.intersection(inventory(units)):
            raise TextprepError(
                f"{own} lists {min(shared)}, which is one of our {units} units. Rename it."
            )
    return (SILENCE, SPOKEN_NOISE, *sorted(theirs - {SILENCE, SPOKEN_NOISE}))


def _check_units(
    file: Corpus, entries: dict[int, Entry], units: Units, silent: Iterable[str]
) -> None:
    """New entries must be in the same units as the old ones. Tags can have their own."""
    known = {*inventory(units, is_standard=False), *silent}
    spoken = {n: e.pronunciation.split() for n, e in entries.items() if not _is_tag(e.word)}
    foreign = [(n, u) for n, own in spoken.items() for u in [x for x in own if x not in known][:1]]
    if len(foreign) > len(spoken) / 4:
        number, unit = foreign[0]
        raise TextprepError(
            f"{file.name}:{number}: the unit {unit} is not a {units} unit, and {len(foreign):,} "
            "entries have such units. Give --units grapheme or vowelized if they are those, or "
            "map them to ours first."
        )
    speech = {unit for own in spoken.values() for unit in own}.difference(silent)
    if speech and units != "grapheme" and not speech & {*SHORT, "aa"}:
        raise TextprepError(f"{file.name} has no vowels in its entries. Use --units grapheme.")


def inventory_for(
    units: Units, existing: ExistingLexicon, dialect: Dialect = MSA, *, is_standard: bool = True
) -> list[str]:
    """Our units, and any others of speech that a user's entries have."""
    ours = inventory(units, dialect, is_standard=is_standard and existing.is_standard)
    theirs = {unit for entry in existing.entries for unit in entry.pronunciation.split()}
    return sorted({*ours, *theirs}.difference(existing.silent_units))


def _headword(written: str) -> str:
    """Without Sphinx's variant number, and HTK's quotes and backslashes."""
    word = _VARIANT_NUMBER.sub("", written)
    quoted = _HTK_QUOTED.fullmatch(word)
    return _HTK_ESCAPE.sub(r"\1\2", quoted[1] if quoted else word)


def read_lexicon(file: Corpus, units: Units) -> ExistingLexicon:
    """Lines of a word, perhaps an output symbol and probabilities, and units."""
    entries, silence_numbers, output_symbols = {}, {}, {}
    for number, line in file.lines():
        if not (fields := line.split()) or line.startswith((";;", "##", "# ")):
            continue
        word, rest = _headword(fields[0]), [own for own in fields[1:] if own != _BOUNDARY]
        symbol = rest.pop(0) if len(rest) > 1 and _OUTPUT_SYMBOL.fullmatch(rest[0]) else None
        numbers = [*takewhile(_PROBABILITY.fullmatch, rest)]
        pronunciation = " ".join(_SPELLINGS.get(unit, unit) for unit in rest[len(numbers) :])
        probability = float(numbers[0]) if numbers else 1.0
        if not pronunciation or pronunciation == "[]" or not 0 < probability <= 1:
            raise TextprepError(
                f"{file.name}:{number}: expected a word, perhaps a probability above 0 and up "
                "to 1, and its units. Mend the line."
            )
        entries[number] = Entry(word, probability, pronunciation)
        if numbers[1:]:
            silence_numbers[word, pronunciation] = numbers[1:]
        if symbol:
            output_symbols[word, pronunciation] = symbol
    distinct = list(dict.fromkeys(entries.values()))
    silent = _silent_units(file, distinct, units)
    _check_units(file, entries, units, silent)
    return ExistingLexicon(distinct, silent, silence_numbers, output_symbols)
