"""One utterance's text, and what stands around it in its file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from asr_textprep.corpus.tags import Tags
from asr_textprep.errors import TextprepError

Format = Literal[
    "text", "kaldi", "jsonl", "ljspeech", "trn", "stm", "ctm", "csv", "tsv", "srt", "vtt",
    "prompts", "timed", "parquet",
]  # fmt: skip
WITH_COLUMNS: tuple[Format, ...] = ("jsonl", "ljspeech", "csv", "tsv", "parquet")
# A file's format and ids are decided from this many of its first lines.
SAMPLE_LINES = 200
Lines = Iterator[tuple[int, str]]


class Source(NamedTuple):
    """What a format needs to know of its file."""

    name: str
    column: str | None
    format_given: bool
    tags: Tags
    id_column: str | None = None
    sample: Sequence[str] = ()
    """The file's first lines."""
    needs_ids: bool = True
    """Whether to refuse a row without an id, where other rows have one."""
    needs_seconds: bool = False
    """Whether to look for each row's duration in a manifest or table."""

    def refusal(self, line: int, message: str) -> TextprepError:
        return TextprepError(f"{self.name}:{line}: {message}")


@dataclass(slots=True)
class Record:
    """The file is the heads, texts and tails of its records, in order."""

    line: int
    text: str
    id: str = ""
    head: str = ""
    tail: str = "\n"
    quote: Callable[[str], str] | None = None
    """How a text is written, where it is not as it stands."""
    is_markup: bool = False
    is_numbered: bool = field(default=False, kw_only=True)
    """Whether `id` was made from the line's number, because the row has none."""
    seconds: float | None = field(default=None, kw_only=True)
    """How long its audio is, if the file says so."""

    def with_text(self, text: str) -> str:
        if self.quote:
            return self.head + self.quote(text) + self.tail
        if self.text and not text and self.tail == "\n":
            return self.head.rstrip() + self.tail
        if text and not self.text:  # an empty utterance had no need of a space beside its id
            return " ".join(filter(None, [self.head.rstrip(), text, self.tail.strip()])) + "\n"
        return self.head + text + self.tail


def markup(line: int, text: str) -> Record:
    """A line that is no utterance, and is written back as it is."""
    return Record(line, "", head=text, is_markup=True)


def as_id(name: str) -> str:
    """Toolkits take no space in an id."""
    return "_".join(name.split())
