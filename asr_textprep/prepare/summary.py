"""What a run of `prepare` wrote, dropped and guessed."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from asr_textprep.corpus.notes import Notes
from asr_textprep.lexicon.mix import Mix
from asr_textprep.prepare.doubts import DoubtfulWord
from asr_textprep.prepare.flags import Flag, FlagCounts
from asr_textprep.prepare.statistics import Curve

WORDS_TO_CHECK, FLAGS = "words-to-check.tsv", "flags.tsv"


class InputSize(NamedTuple):
    path: str
    lines: int
    words: int


class LexiconSize(NamedTuple):
    words: int
    pronunciations: int


class ModelSize(NamedTuple):
    tokens: int
    ngrams: list[int]


@dataclass
class Plots:
    """Curves are by scheme, and `variants` by lexicon."""

    growth: dict[str, Curve] = field(default_factory=dict)
    out_of_vocabulary: dict[str, Curve] = field(default_factory=dict)
    phones: dict[str, int] = field(default_factory=dict)
    variants: dict[str, dict[int, int]] = field(default_factory=dict)


@dataclass
class Summary:
    """The corpus comes first in `inputs`. The other tables are keyed by path in the output."""

    inputs: list[InputSize] = field(default_factory=list)
    lexicons: dict[str, LexiconSize] = field(default_factory=dict)
    language_models: dict[str, ModelSize] = field(default_factory=dict)
    data_directories: list[str] = field(default_factory=list)
    table: str | None = None
    """The name of the manifest or table that was written back, if the corpus is one."""
    dialects: Mix = field(default_factory=Mix)
    flags: FlagCounts = field(default_factory=lambda: FlagCounts(Counter(), {}))
    doubtful_words: list[DoubtfulWord] = field(default_factory=list)
    plots: Plots = field(default_factory=Plots)
    notes: Notes = field(default_factory=Notes)
    reused_parts: int = 0
    """Of an earlier, unfinished run or of shards."""

    def as_json(self) -> dict[str, Any]:
        return {
            "inputs": [size._asdict() for size in self.inputs],
            "lexicons": {name: size._asdict() for name, size in self.lexicons.items()},
            "language_models": {n: size._asdict() for n, size in self.language_models.items()},
            "events": {e.name.lower(): self.notes.counts[e] for e in self.notes.events()},
            "dialects": dict(self.dialects.lines),
            "flags": {str(flag): self.flags.counts[flag] for flag in Flag},
            "warnings": self.notes.warnings,
        }
