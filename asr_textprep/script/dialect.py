"""A variety of Arabic as data: its clitics, phones, endings and number words."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self, get_args

from asr_textprep.errors import check_choice
from asr_textprep.script.letters import DAMMA, FATHA, KASRA, SUKUN
from asr_textprep.script.tables import read_table

Jeem = Literal["j", "zh", "g"]
DialectName = Literal["msa", "egyptian", "levantine", "gulf", "moroccan"]
DialectOption = Literal["auto", DialectName]

_MARKS = {"fatha": FATHA, "damma": DAMMA, "kasra": KASRA, "sukun": SUKUN}


@dataclass(frozen=True)
class Dialect:
    """The tables in ``data/<name>``, which explain their columns.

    A table that it lacks is that of ``colloquial``, which the dialects share, or else of ``msa``.
    Its number words are the tables of `normalize.numbers` under the same name.
    """

    name: DialectName
    clitics: tuple[tuple[str, str, tuple[str, ...]], ...]
    phones: tuple[tuple[str, str], ...]
    endings: tuple[tuple[str, str], ...]
    joins: tuple[tuple[str, str, str, float], ...]
    rules: frozenset[str]

    @classmethod
    def load(cls, name: DialectName) -> Self:
        folders = ["msa"] if name == "msa" else ["msa", "colloquial", name]
        data = Path(__file__).parent / "data"
        found = {path.stem: own for own in folders for path in (data / own).glob("*.tsv")}
        clitics, phones, endings, joins, rules = (
            read_table(__file__, f"{found[table]}/{table}")
            for table in ("clitics", "phones", "endings", "joins", "rules")
        )
        return cls(
            name,
            tuple(
                (letters, role, tuple(_MARKS[mark] for mark in " ".join(marks).split()))
                for letters, role, *marks in clitics
            ),
            tuple((ruled, said) for ruled, said in phones),
            tuple((mark, said) for mark, said in endings),
            tuple((side, written, spoken, float(share)) for side, written, spoken, share in joins),
            frozenset(rule for rule, _ in rules),
        )

    def with_role(self, *roles: str) -> tuple[str, ...]:
        """The letters of the clitics that have one of these roles."""
        return tuple(letters for letters, role, _ in self.clitics if role in roles)

    @property
    def proclitic_marks(self) -> dict[str, tuple[str, ...]]:
        """The marks that each proclitic can carry, the usual one first."""
        return {letters: marks for letters, _, marks in self.clitics if marks}

    def with_jeem(self, jeem: Jeem) -> Self:
        """The same dialect with this phone for the letter jeem."""
        check_choice("jeem", jeem, get_args(Jeem))
        return replace(self, phones=tuple((dict(self.phones) | {"j": jeem}).items()))


DIALECTS: dict[str, Dialect] = {name: Dialect.load(name) for name in get_args(DialectName)}
MSA = DIALECTS["msa"]
