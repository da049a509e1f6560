"""A lexicon that the user already has, in any of the forms that toolkits use."""

import re
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.records import Corpus
from asr_textprep.errors import TextprepError
from asr_textprep.lexicon.entries import SILENCE, SPOKEN_NOISE, Entry
from asr_textprep.lexicon.variants import INVENTORIES, Units
from asr_textprep.pronounce.phones import SHORT

_PROBABILITY = re.compile(r"[0-9]*\.?[0-9]+(?:[eE]-?[0-9]+)?")
_VARIANT_NUMBER = re.compile(r"(?<=.)\([0-9]+\)$")
# flashlight's word boundary, and HTK's empty output.
_MARKUP = ("|", "[]")
_IN_A_FOLDER = ("lexiconp.txt", "lexicon.txt")


def lexicon_file(path: PathLike) -> Corpus:
    """The file itself, or the one in a Kaldi dict directory."""
    inside = next(filter(Path.is_file, (Path(path, name) for name in _IN_A_FOLDER)), None)
    if not inside and Path(path).is_dir():
        raise TextprepError(f"{path} has no lexicon.txt. Give a folder such as out/dict/phoneme.")
    return Corpus(inside or path, format="text")


class Existing(NamedTuple):
    entries: list[Entry]
    silences: dict[tuple[str, str], str]
    """MFA's three further numbers, by word and pronunciation."""


def _check_units(file: Corpus, entries: dict[int, Entry], units: Units) -> None:
    """New entries must be in the same units as the old ones. Tags can have their own."""
    known = {*INVENTORIES[units], SILENCE, SPOKEN_NOISE}
    spoken = {n: e.pronunciation.split() for n, e in entries.items() if e.word[0] not in "<[!+"}
    foreign = [(n, u) for n, own in spoken.items() for u in [x for x in own if x not in known][:1]]
    if len(foreign) > len(spoken) / 4:
        number, unit = foreign[0]
        raise TextprepError(
            f"{file.name}:{number}: the unit {unit} is not a {units} unit, and {len(foreign):,} "
            "entries have such units. Give --units grapheme or vowelized if they are those, or "
            "map them to ours first."
        )
    if (
        spoken
        and units != "grapheme"
        and not any({*own} & {*SHORT, "aa"} for own in spoken.values())
    ):
        raise TextprepError(f"{file.name} has no vowels in its entries. Use --units grapheme.")


def inventory_for(units: Units, entries: Iterable[Entry]) -> list[str]:
    """Our units, and any others that a user's entries have."""
    theirs = {unit for entry in entries for unit in entry.pronunciation.split()}
    return sorted({*INVENTORIES[units], *theirs} - {SILENCE, SPOKEN_NOISE})


def read_lexicon(file: Corpus, units: Units) -> Existing:
    """Lines of a word, perhaps probabilities, and units."""
    entries, silences = {}, {}
    for number, line in file.lines():
        if not (fields := line.split()) or line.startswith((";;", "##")):
            continue
        word, rest = fields[0], [field for field in fields[1:] if field not in _MARKUP]
        numbers = [*takewhile(_PROBABILITY.fullmatch, rest)]
        said = " ".join(u.upper() if u in ("sil", "spn") else u for u in rest[len(numbers) :])
        probability = float(numbers[0]) if numbers else 1.0
        if not said or not 0 < probability <= 1:
            raise TextprepError(
                f"{file.name}:{number}: expected a word, perhaps a probability above 0 and up "
                "to 1, and its units. Mend the line."
            )
        entries[number] = entry = Entry(_VARIANT_NUMBER.sub("", word), probability, said)
        silences[entry.word, said] = "".join(f"{value}\t" for value in numbers[1:])
    _check_units(file, entries, units)
    return Existing(list(dict.fromkeys(entries.values())), silences)
