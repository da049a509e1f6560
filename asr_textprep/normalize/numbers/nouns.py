"""Scale words, units, currencies and other nouns that numbers count, by how they are written."""

from asr_textprep.normalize.numbers.context import is_in, plain
from asr_textprep.normalize.numbers.quantities import Noun, Share
from asr_textprep.script.letters import ALEF, HEH, TEH_MARBUTA
from asr_textprep.script.tables import read_table


def _noun(singular: str, plural: str) -> Noun:
    head, *adjectives = singular.split()
    return Noun(head, plural, tuple(adjectives), is_bare_feminine=is_in("feminine", plain(head)))


def name_of(noun: Noun) -> str:
    """The plain singular with its adjectives, which is the key of a noun in these tables."""
    return plain(" ".join([noun.singular, *noun.adjectives]))


def _signs(rows: list[list[str]], column: int) -> dict[str, Noun]:
    return {sign: _noun(*row[:2]) for row in rows for sign in "".join(row[column:]).split()}


def _by_name(rows: list[list[str]]) -> dict[str, Noun]:
    return {name_of(noun): noun for noun in (_noun(*row[:2]) for row in rows)}


_UNITS, _CURRENCIES = read_table(__file__, "units"), read_table(__file__, "currencies")
UNITS, CURRENCIES = _by_name(_UNITS), _by_name(_CURRENCIES)
SINGULARS = UNITS | CURRENCIES | _by_name(read_table(__file__, "things"))
PLURALS = {
    plain(noun.plural): noun._replace(adjectives=())
    for noun in SINGULARS.values()
    if plain(noun.singular) in SINGULARS  # not the "frames" of "frames a second"
}
HOUR, MINUTE, SECOND = (UNITS[name] for name in ("ساعة", "دقيقة", "ثانية"))
SCALES = {
    plain(spelling) + alef: Noun(singular, plural)
    for _, singular, plural, *others in read_table(__file__, "msa/scales")
    for spelling in (singular, plural, *"".join(others).split())
    for alef in ("", ALEF)
}
# A currency's subunit, and how many decimals it stands for.
SUBUNITS = {
    plain(row[0]): (CURRENCIES[plain(row[2])], len(row[3]) - 1)
    for row in _CURRENCIES
    if row[3].isdigit()
}
CURRENCY_SIGNS = _signs(_CURRENCIES, 4)
CURRENCY_SIGNS |= {code.lower(): noun for code, noun in CURRENCY_SIGNS.items() if len(code) == 3}
UNIT_SIGNS = _signs(_UNITS, 2) | CURRENCY_SIGNS
SHARE_SIGNS: dict[str, Share] = {"%": "percent", "‰": "permille"}


def singular(word: str) -> Noun | None:
    """The noun of a plain singular, whose teh marbuta may lack its dots."""
    return SINGULARS.get(word) or SINGULARS.get(word[:-1] + TEH_MARBUTA if word[-1:] == HEH else "")


def known_noun(word: str) -> Noun | None:
    """The noun of a plain singular, accusative or plural, if the tables have it."""
    return singular(word) or PLURALS.get(word) or SINGULARS.get(word.removesuffix(ALEF))
