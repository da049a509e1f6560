"""The dialects of a corpus, and what they mean for its phone list."""

from collections import Counter
from dataclasses import dataclass, field

from asr_textprep.decompose.forms import FormLines
from asr_textprep.script.dialect import DialectOption

# Fewer lines than this, as a share and as a number, may all be the identifier's mistakes.
_LEAST_SHARE, _FEWEST_LINES = 0.05, 3
# With this share of the lines in one dialect, most of the others are in it too, but too short to
# show it.
_WORTH_NAMING = 0.2


def dialect_title(dialect: str) -> str:
    return "Standard Arabic" if dialect == "msa" else dialect.title()


@dataclass
class Mix:
    """How many of the lines with words were read in each dialect, under this `option`."""

    option: DialectOption = "auto"
    lines: Counter[str] = field(default_factory=Counter)

    def add(self, dialects: list[str], lines: FormLines) -> None:
        self.lines.update(name for name, size in zip(dialects, lines.lengths, strict=True) if size)

    @property
    def _in_dialect(self) -> int:
        return self.lines.total() - self.lines["msa"]

    @property
    def is_standard(self) -> bool:
        """Whether the corpus is Standard Arabic, but for a few stray lines."""
        if self.option != "auto":
            return self.option == "msa"
        least = max(_FEWEST_LINES, _LEAST_SHARE * self.lines.total())
        return self._in_dialect < least and self._in_dialect <= self.lines["msa"]

    @property
    def is_guessed(self) -> bool:
        """Whether any line was taken for a dialect."""
        return self.option == "auto" and self._in_dialect > 0

    def __str__(self) -> str:
        total = self.lines.total()
        return ", ".join(
            f"{n / total:.1%} {dialect_title(name)}" for name, n in self.lines.most_common()
        )

    def advice(self, corpus: str) -> list[str]:
        """A warning if naming the dialect would do better."""
        if self.is_standard or not self.is_guessed:
            return []
        name, count = next(pair for pair in self.lines.most_common() if pair[0] != "msa")
        total = self.lines.total()
        if count == total or count < _WORTH_NAMING * total or 2 * count <= self._in_dialect:
            return []
        return [
            f"{corpus} looks {dialect_title(name)}: {count / total:.0%} of its lines show it, "
            "and a short line seldom can. If it is all in that dialect, "
            f"--dialect {name} will read it better."
        ]
