"""Makes the bundled identifier, which `--dialect auto` uses. It takes about a minute.

python recipes/identifier/train.py DATA asr_textprep/models/identifier
"""

import argparse
import gzip
import json
import math
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from statistics import fmean

from asr_textprep.corpus import Corpus
from asr_textprep.corpus.folders import output_folder
from asr_textprep.identify.identifier import FILE, affixes, plain_words
from asr_textprep.models.kinds import IDENTIFIER
from asr_textprep.script.letters import WAW

# Each file is a genre.
STANDARD = [f"text/{name}" for name in ("wikipedia", "novels", "plays", "children", "everyday")]
STANDARD += [
    "text/ntrex-news",
    "vowelized/train/modern-composed",
    "vowelized/train/classical-books",
]
DIALECTS = {
    "egyptian": ["dialects/text-egyptian-dialogue", "dialects/text-egyptian"],
    "levantine": ["dialects/text-levantine"],
    "gulf": ["dialects/text-gulf"],
    "moroccan": ["dialects/text-moroccan"],
}
# Evidence is a natural logarithm of a ratio of frequencies, in steps of a quarter.
STEPS = 4
THRESHOLD = 4.5
# Added to every frequency, so that a rare word says little, and a large text no more than a small.
FLOOR = 5e-6
AFFIX_FLOOR = 2e-5
# The least frequency of a cue in its dialects, whose texts lack whole regions and registers.
CUE_FREQUENCY = 6e-4
# Between dialects, a cue counts this many times: other words follow the topics of the texts.
CUE_WEIGHT = 4
# The share of its frequency that a word lends to the other dialects.
SHARED = 0.05
# A cue picks lines if it is rarer than this in standard text, or ten times as common in a dialect.
RARE = 2e-5
# The most evidence of a word. One that is no cue may be a name or a topic, and cannot decide alone.
MOST, MOST_UNLISTED = 5, 1.5
AFFIX_WEIGHT = 0.5
# A line is weighed only if it has a word with this much evidence, before the limit above.
CLEAR, CLEAR_UNLISTED = 1.5, 2.5

Line = list[str]
Frequencies = dict[str, float]


def read_cues() -> dict[str, set[str]]:
    """The dialects of each cue."""
    cues = defaultdict(set)
    for row in Path(__file__).with_name("cues.tsv").read_text("utf-8").splitlines():
        dialects, _, words = row.partition("\t")
        for word in plain_words(words):
            for form in (word, WAW + word):
                cues[form].update(dialects.split())
    return cues


def frequencies(lines: Iterable[Line]) -> Frequencies:
    """A word counts once in a line."""
    counts = Counter(chain.from_iterable(map(dict.fromkeys, lines)))
    total = counts.total()
    return {word: count / total for word, count in counts.items()}


def affix_frequencies(words: Frequencies) -> Frequencies:
    """A common word counts as a rare one, since affixes stand for words that were never seen."""
    found: Frequencies = defaultdict(float)
    for word, frequency in words.items():
        for affix in affixes(word):
            found[affix] += min(frequency, AFFIX_FLOOR)
    return found


def evidence(standard: list[float], dialects: list[float], floor: float) -> list[float]:
    """From a feature's frequencies, its evidence against Standard Arabic, and for each dialect."""

    def ratio(one: float, other: float) -> float:
        return math.log((one + floor) / (other + floor))

    against = max(0, ratio(max(dialects), max(standard)))
    against = against or min(0, ratio(fmean(dialects), fmean(standard)))
    shared = SHARED * fmean(dialects) + max(standard) + AFFIX_FLOOR
    votes = [math.log(own + shared) for own in dialects]
    return [against, *(vote - min(votes) for vote in votes)]


def count(texts: dict[str, list[Line]], cues: dict[str, set[str]]) -> list[list[Frequencies]]:
    """The words of each standard genre and each dialect, in the lines that are really theirs."""
    raw = {name: frequencies(lines) for name, lines in texts.items()}
    sure = {
        word: dialects
        for word, dialects in cues.items()
        if max(10 * RARE, *(raw[name].get(word, 0) for name in chain(*DIALECTS.values())))
        > 10 * max(raw[name].get(word, 0) for name in STANDARD)
    }

    def is_in(dialect: str, line: Line) -> bool:
        votes = Counter(chain.from_iterable(sure.get(word, ()) for word in line))
        return 0 < votes[dialect] == max(votes.values(), default=0)

    standard = [
        frequencies(line for line in texts[name] if len(sure.keys() & line) < 2)
        for name in STANDARD
    ]
    dialects = []
    for dialect, names in DIALECTS.items():
        own: Frequencies = defaultdict(float)
        for name in names:
            for word, share in frequencies(x for x in texts[name] if is_in(dialect, x)).items():
                own[word] += share / len(names)
        dialects.append(own)
    return [standard, dialects]


def table(
    standard: list[Frequencies], dialects: list[Frequencies], cues: dict[str, set[str]]
) -> dict[str, object]:
    """The contents of the model's file."""
    rows, clear = {}, []
    genres, varieties = (list(map(affix_frequencies, own)) for own in (standard, dialects))
    for affix in set().union(*genres, *varieties):
        found = ([own.get(affix, 0) for own in group] for group in (genres, varieties))
        row = [round(STEPS * AFFIX_WEIGHT * x) for x in evidence(*found, AFFIX_FLOOR)]
        if row[0] or max(row) > 2:
            rows[affix] = row
    for word in set().union(*standard, *dialects, cues):
        in_standard, in_dialects = ([x.get(word, 0) for x in own] for own in (standard, dialects))
        for i, dialect in enumerate(DIALECTS):
            if dialect in cues.get(word, ()):
                in_dialects[i] += CUE_FREQUENCY / (1 + 9 * (word[0] == WAW and word[1:] in cues))
        if max(fmean(in_standard), *in_dialects) < 3 * FLOOR:
            continue
        against, *votes = evidence(in_standard, in_dialects, FLOOR)
        if word in cues:
            votes = [CUE_WEIGHT * vote for vote in votes]
        if against >= (CLEAR if word in cues else CLEAR_UNLISTED):
            clear.append(word)
        against = min(against, MOST if word in cues else MOST_UNLISTED)
        row = [round(STEPS * x) for x in (against, *votes)]
        if row[0] or max(row) > 2 or any(affix in rows for affix in affixes(word)):
            rows[word] = row
    grouped = defaultdict(list)
    for feature, row in sorted(rows.items()):
        grouped[tuple(row)].append(feature)
    return {
        "cues": " ".join(sorted(clear)),
        "evidence": [[*row, " ".join(features)] for row, features in sorted(grouped.items())],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Make the identifier of dialects.")
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    names = [*STANDARD, *chain(*DIALECTS.values())]
    paths = {name: next(args.data.glob(f"{name}.txt*")) for name in names}
    corpora = {name: Corpus(path, format="text") for name, path in paths.items()}
    with output_folder(args.output, IDENTIFIER) as draft:
        texts = {
            name: [[*map(sys.intern, plain_words(x.text))] for x in own]
            for name, own in corpora.items()
        }
        cues = read_cues()
        model = json.dumps(table(*count(texts, cues), cues), ensure_ascii=False, separators=",:")
        (draft.path / FILE).write_bytes(gzip.compress(model.encode(), mtime=0))
        draft.details["settings"] = {"dialects": [*DIALECTS], "threshold": STEPS * THRESHOLD}
        draft.details["inputs"] = [
            corpora[name].describe() | {"path": f"data/{path.relative_to(args.data).as_posix()}"}
            for name, path in paths.items()
        ]


if __name__ == "__main__":
    main()
