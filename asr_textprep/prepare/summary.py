"""What a run of `prepare` wrote, dropped and guessed."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from asr_textprep.corpus.notes import Notes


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
class Summary:
    """The corpus comes first in `inputs`. The other tables are keyed by path in the output."""

    inputs: list[InputSize] = field(default_factory=list)
    lexicons: dict[str, LexiconSize] = field(default_factory=dict)
    language_models: dict[str, ModelSize] = field(default_factory=dict)
    notes: Notes = field(default_factory=Notes)

    def as_json(self) -> dict[str, Any]:
        return {
            "inputs": [size._asdict() for size in self.inputs],
            "lexicons": {name: size._asdict() for name, size in self.lexicons.items()},
            "language_models": {n: size._asdict() for n, size in self.language_models.items()},
            "events": {e.name.lower(): self.notes.counts[e] for e in self.notes.events()},
            "warnings": self.notes.warnings,
        }
