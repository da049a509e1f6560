"""The typed values that written and spoken numbers both stand for."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from asr_textprep.script.letters import TEH_MARBUTA

Era = Literal["hijri", "gregorian"]
Period = Literal["morning", "noon", "evening"]
Share = Literal["percent", "permille"]
Link = Literal["to", "and", "out_of", "over"]


class Noun(NamedTuple):
    """A counted noun without its ending, and the words that go with it."""

    singular: str
    plural: str
    adjectives: tuple[str, ...] = ()
    """In the masculine singular, without endings."""
    complement: str = ""
    """The second noun of a construct, such as "work" in "a day of work". It never changes."""
    is_bare_feminine: bool = False
    """Whether it is feminine without teh marbuta, as bint is."""

    @property
    def is_feminine(self) -> bool:
        return self.is_bare_feminine or self.singular.endswith(TEH_MARBUTA)


@dataclass(frozen=True, slots=True)
class Cardinal:
    """A whole or decimal number, perhaps of millions, of a unit, or as a percentage."""

    value: int
    decimals: str = ""
    scale: Noun | None = None
    unit: Noun | None = None
    share: Share | None = None


@dataclass(frozen=True, slots=True)
class Money:
    """Dollars and cents. The unit of each part is the currency or its subunit."""

    units: Cardinal
    subunits: Cardinal | None = None


@dataclass(frozen=True, slots=True)
class Ordinal:
    value: int


@dataclass(frozen=True, slots=True)
class Fraction:
    """Halves to tenths."""

    numerator: int
    denominator: int


@dataclass(frozen=True, slots=True)
class Mixed:
    """An amount, and a part of its scale or else of its unit, as dialects say it."""

    whole: Cardinal
    part: Fraction


@dataclass(frozen=True, slots=True)
class Decade:
    """90 for the nineties."""

    value: int


@dataclass(frozen=True, slots=True)
class Year:
    """`era` is set only where it is to be said."""

    value: int
    era: Era | None = None


@dataclass(frozen=True, slots=True)
class Date:
    """The parts of a date that are written in digits."""

    day: int | None = None
    month: int | None = None
    year: Year | None = None
    is_hijri: bool = False
    before_month_name: bool = False
    """Whether the month follows as a word, so that the day ends in "of"."""


@dataclass(frozen=True, slots=True)
class Time:
    """A time of day, by the twelve-hour clock. `period` is set only where it is to be said."""

    hour: int
    minute: int = 0
    second: int = 0
    period: Period | None = None


@dataclass(frozen=True, slots=True)
class Duration:
    hours: int = 0
    minutes: int = 0
    seconds: int = 0


@dataclass(frozen=True, slots=True)
class Code:
    """Digits, Latin letters, ``*`` and ``#``, said one by one with a pause between the groups."""

    groups: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Pair:
    """A range, a ratio, a rating, or a whole number and a fraction."""

    first: "Quantity"
    link: Link
    second: "Quantity"


@dataclass(frozen=True, slots=True)
class Series:
    """A score, a verse, a version or a list: each number in turn."""

    items: tuple["Quantity", ...]
    is_dotted: bool = False


Quantity = (
    Cardinal
    | Money
    | Ordinal
    | Fraction
    | Mixed
    | Decade
    | Year
    | Date
    | Time
    | Duration
    | Code
    | Pair
    | Series
)
