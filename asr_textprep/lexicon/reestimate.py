"""A lexicon's probabilities from how often a forced alignment chose each pronunciation."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import get_args

import numpy as np

from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import as_corpora
from asr_textprep.corpus.folders import output_folder
from asr_textprep.corpus.notes import Notes
from asr_textprep.corpus.records import Corpus
from asr_textprep.errors import TextprepError, check_choice
from asr_textprep.lexicon.build import LEXICON, Lexicon
from asr_textprep.lexicon.entries import Entry, Limits, likeliest
from asr_textprep.lexicon.existing import inventory_for, lexicon_file, read_lexicon
from asr_textprep.lexicon.exports import Export, least_probability, write_export
from asr_textprep.lexicon.variants import Units

# The text's own probabilities count as this many occurrences, so that a word that was heard once or
# twice keeps the endings that it has elsewhere. With 1, the CTC recipe made more errors on dev.
_PRIOR = 5.0
# Kaldi marks a phone's place in its word, and counts sentence ends and silences as words.
_PLACES = ("_B", "_I", "_E", "_S")
_NUMBER = re.compile("-?[0-9]*[.]?[0-9]+")
_NO_WORDS = ("<eps>", "<s>", "</s>")


def _read_counts(file: Corpus, priors: dict[str, dict[str, float]]) -> Counter[tuple[str, str]]:
    counts = Counter[tuple[str, str]]()
    for number, line in file.lines():
        if not (fields := line.split()):
            continue
        if _NUMBER.fullmatch(fields[0]) and not fields[0].isdecimal():
            raise TextprepError(f"{file.name}:{number}: {fields[0]} is no count. Give a whole one.")
        count, word, *units = fields if fields[0].isdecimal() and fields[1:] else ["1", *fields]
        said = " ".join(unit[:-2] if unit.endswith(_PLACES) else unit for unit in units)
        if said in priors.get(word, ()):
            counts[word, said] += int(count)
        elif word not in _NO_WORDS:
            raise TextprepError(
                f"{file.name}:{number}: the lexicon does not have {word} as '{said}'. Give the "
                "lexicon that was aligned with, and lines of a count, a word and its units."
            )
    if not counts:
        raise TextprepError(f"{file.name} has no counts. Give a count, a word and units a line.")
    return counts


def train_pronunciations(
    sources: Iterable[Corpus | PathLike],
    output: PathLike,
    *,
    lexicon: PathLike,
    units: Units = "phoneme",
    export: Export = "kaldi",
    min_probability: float | None = None,
) -> Lexicon:
    """Write `lexicon` with probabilities from `sources`: lines of a count, a word and its units.

    Without a count, a line is one occurrence. A word that was never heard keeps its probabilities.
    """
    check_choice("units", units, get_args(Units))
    check_choice("export", export, get_args(Export))
    files, earlier, notes = as_corpora(sources), lexicon_file(lexicon), Notes()
    existing = read_lexicon(earlier, units)
    entries = existing.entries
    min_probability = least_probability(export, min_probability)
    limits = Limits(max(1, len(entries)), min_probability, 0)
    priors: dict[str, dict[str, float]] = {}
    for word, probability, said in entries:
        priors.setdefault(word, {})[said] = probability
    with output_folder(output, LEXICON, [file.path for file in (*files, earlier)]) as draft:
        counts = sum((_read_counts(file, priors) for file in files), Counter[tuple[str, str]]())
        rows, weights, totals = [], [], {}
        for owner, (word, own) in enumerate(priors.items()):
            share = _PRIOR / sum(own.values())
            rows += [(owner, word, said) for said in own]
            weights += [counts[word, said] + share * p for said, p in own.items()]
            totals[word] = round(sum(weights[-len(own) :]))
        kept = likeliest(np.array([row[0] for row in rows]), np.array(weights), limits)
        estimated = [Entry(rows[i][1], p, rows[i][2]) for i, p in zip(*kept, strict=True)]
        inventory = inventory_for(units, existing)
        notes.warnings += write_export(draft.path, export, estimated, inventory, totals, existing)
        draft.details = {
            "settings": {"units": units, "export": export, "min_probability": min_probability},
            "inputs": [file.describe() for file in (*files, earlier)],
        }
    return Lexicon(estimated, notes)
