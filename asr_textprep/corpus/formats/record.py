"""One utterance's text, and what stands around it in its file."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from asr_textprep.corpus.tags import Tags
from asr_textprep.errors import TextprepError

Lines = Iterator[tuple[int, str]]


class Source(NamedTuple):
    """What a format needs to know of its file."""

    name: str
    column: str | None
    format_given: bool
    tags: Tags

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
