"""Cardinals, ordinals and counted nouns, from a dialect's tables of number words."""

from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from asr_textprep.normalize.numbers.declension import (
    Case,
    State,
    decline,
    dual,
    feminine,
    masculine_plural,
    with_article,
)
from asr_textprep.normalize.numbers.quantities import Noun
from asr_textprep.script.letters import ARTICLE, FATHA, KASRA, SUKUN, SUN_LETTERS, YEH, strip_marks
from asr_textprep.script.spelling import skeleton
from asr_textprep.script.tables import read_table

_NOT = "غير "


class Digit(NamedTuple):
    """The stems that are made from one of the numbers from zero to ten."""

    masculine: str
    feminine: str
    ordinal: str
    tens: str
    fraction: str
    fractions: str


def _key(noun: str) -> str:
    return skeleton(strip_marks(noun))


class NumberWords:
    """The number words of a dialect, from the tables in ``data/<dialect>`` or in an absolute path.

    A dialect has no case endings. It lists its words below a thousand in ``fixed_words``, and its
    ``ordinals``. Its ``phrases``, ``own_nouns`` and ``months`` need only the rows that differ from
    those of ``colloquial`` and ``msa``.
    """

    def __init__(self, dialect: str = "msa") -> None:
        self.dialect, self.has_case = dialect, dialect == "msa"

        def table(name: str) -> list[list[str]]:
            rows = []
            for folder in ["msa"] if self.has_case else ["msa", "colloquial", dialect]:
                if Path(__file__).parent.joinpath("data", folder, f"{name}.tsv").exists():
                    mark = self._marked if folder == "msa" else str
                    rows += [[*map(mark, row)] for row in read_table(__file__, f"{folder}/{name}")]
            return rows

        self.digits = [Digit(*row[1:]) for row in read_table(__file__, "msa/number_words")]
        self.phrases = dict(table("phrases"))
        self.fixed = {int(row[0]): (row[1], row[-1]) for row in table("fixed_words")}
        self.ordinals = {int(row[0]): (row[1], row[2]) for row in table("ordinals")}
        self._nouns: dict[str, list[str]] = {}
        for names, *forms in table("own_nouns"):
            self._nouns |= {_key(name): forms or [name, name] for name in names.split()}
        # Reversed, so that of two names for one value the first is kept.
        self.scales = {
            int(row[0]): self.noun(Noun(row[1], row[2])) for row in table("scales")[::-1]
        }
        months = table("months")
        self.months = list(
            {row[0]: (row[1], months[int(row[0]) - 1][2]) for row in months}.values()
        )

    def _marked(self, text: str) -> str:
        """A standard word as it is written here. A dialect's model gives it its own vowels."""
        return text if self.has_case else strip_marks(text)

    def ending(self, case: Case, state: State) -> tuple[Case, State]:
        """The case and state that a word is inflected for."""
        return (case, state) if self.has_case else (Case.GENITIVE, State.PAUSAL)

    def noun(self, noun: Noun) -> Noun:
        """The dialect's word for a standard noun."""
        if self.has_case:
            return noun
        bare = [*map(strip_marks, noun[:2])]
        singular, plural = self._nouns.get(_key(noun.singular), bare)
        adjectives = tuple(map(strip_marks, noun.adjectives))
        return noun._replace(singular=singular, plural=plural, adjectives=adjectives)

    def says_count(self, noun: Noun, count: int) -> bool:
        """Whether the noun's own form says the one or two at the end of `count`."""
        if self.has_case:
            return count % 100 in (1, 2)
        singular = strip_marks(noun.singular)
        has_dual = singular in self.phrases.get("duals", singular).split()
        return count == 1 or (count == 2 and has_dual and noun.singular != noun.plural)

    def with_article(self, word: str) -> str:
        """In a dialect it has no marks but the shadda of a sun letter."""
        return with_article(word) if self.has_case or word[0] in SUN_LETTERS else ARTICLE + word

    def joined(self, parts: Iterable[str], state: State = State.INDEFINITE) -> str:
        """`parts` with "and" between them. In a dialect only the first takes the article."""
        if state == State.DEFINITE:
            parts = [
                self.with_article(x) if self.has_case or not i else x for i, x in enumerate(parts)
            ]
        return f" {self.phrases['and']}".join(parts)


number_words = cache(NumberWords)
MSA = number_words("msa")
# The most digits that a cardinal can have.
LONGEST = len(str(max(MSA.scales))) + 2


def _fixed(number: int, state: State, words: NumberWords) -> str | None:
    return words.fixed[number][state == State.CONSTRUCT] if number in words.fixed else None


def _unit(digit: int, case: Case, state: State, is_feminine: bool, words: NumberWords) -> str:
    stem = words.digits[digit][is_feminine]
    if digit in (1, 2) and state == State.CONSTRUCT:  # one and two never govern a noun
        state = State.INDEFINITE
    inflect = dual if digit == 2 else decline
    return _fixed(digit, state, words) or inflect(stem, *words.ending(case, state))


def _teen(digit: int, case: Case, state: State, is_feminine: bool, words: NumberWords) -> str:
    """Both halves end in a whatever the case, except that twelve begins with a dual."""
    gender = "_feminine" * is_feminine
    if digit == 1:
        first = words.phrases[f"one_in_eleven{gender}"]
    elif digit == 2:
        first = dual(words.digits[2][is_feminine], case, State.CONSTRUCT)
    else:
        first = _unit(digit, Case.ACCUSATIVE, State.CONSTRUCT, is_feminine, words)
    ten = words.phrases[f"teen{gender}"]
    return f"{first} {ten[:-1] + SUKUN if state == State.PAUSAL else ten}"


def _hundreds(digit: int, case: Case, state: State, words: NumberWords) -> str:
    hundred = words.phrases["hundred"]
    if digit <= 2:
        return (decline if digit == 1 else dual)(hundred, *words.ending(case, state))
    first = decline(words.digits[digit].feminine, *words.ending(case, State.CONSTRUCT))
    if digit == 8:  # written without its yeh
        first = words.digits[digit].feminine.removesuffix(YEH)
    return first + decline(hundred, *words.ending(Case.GENITIVE, state))


def _parts(
    number: int, case: Case, state: State, is_feminine: bool, words: NumberWords
) -> list[str]:
    """The parts that "and" joins. Units come before tens. Only the last is in construct."""
    inner = State.INDEFINITE if state == State.CONSTRUCT else state
    parts = []
    for scale, noun in words.scales.items():
        count, number = divmod(number, scale)
        if count:
            parts += _counted_parts(count, noun, case, inner if number else state, words)
    hundreds, rest = divmod(number, 100)
    tens, digit = divmod(rest, 10)
    if hundreds:
        own = inner if rest else state
        parts.append(_fixed(hundreds * 100, own, words) or _hundreds(hundreds, case, own, words))
    if 0 < rest <= 10:
        parts.append(_unit(rest, case, state, is_feminine, words))
    elif tens == 1:
        parts.append(_fixed(rest, state, words) or _teen(digit, case, state, is_feminine, words))
    elif tens:
        if digit == 1 and is_feminine and words.has_case:
            parts.append(words.phrases["one_in_eleven_feminine"])
        elif digit == 2 and not words.has_case:
            parts.append(words.phrases["two_in_tens"])
        elif digit:
            parts.append(_unit(digit, case, inner, is_feminine, words))
        composed = masculine_plural(words.digits[tens].tens, *words.ending(case, state))
        parts.append(_fixed(tens * 10, state, words) or composed)
    return parts


def _counted_parts(
    count: int, noun: Noun, case: Case, state: State, words: NumberWords
) -> list[str]:
    """Three to ten take a genitive plural, 11 to 99 an accusative singular, 100 a genitive."""
    rest = count % 100
    if words.says_count(noun, count):
        inner = State.INDEFINITE if state == State.CONSTRUCT else state
        before = _counted_parts(count - rest, noun, case, inner, words) if count > rest else []
        return [*before, noun_phrase(noun, case, state, rest, words)]
    # Dialects keep the long form of three to ten before a noun with no plural: khamsa gineh.
    is_apart = not words.has_case and noun.singular == noun.plural and 0 < rest <= 10
    *parts, last = _parts(
        count, case, State.INDEFINITE if is_apart else State.CONSTRUCT, noun.is_feminine, words
    ) or [_unit(0, case, State.PAUSAL, False, words)]
    own_case = Case.ACCUSATIVE if rest > 10 else Case.GENITIVE
    state = State.INDEFINITE if state == State.DEFINITE else state
    is_plural = (3 <= rest <= 10 or count == 2) and noun.plural and not is_apart
    phrase = noun_phrase(noun, own_case, state, 3 if is_plural else 1, words)
    return [*parts, f"{last} {phrase}"]


def noun_phrase(noun: Noun, case: Case, state: State, count: int, words: NumberWords = MSA) -> str:
    """The singular, dual or plural, as `count` is 1, 2 or more. Plural things are feminine."""

    def inflect(stem: str, case: Case, state: State) -> str:
        if count == 2:
            return dual(stem if words.has_case else stem.removesuffix(SUKUN), case, state)
        return decline(stem, case, state) if words.has_case else stem

    ending = words.ending(case, State.CONSTRUCT if noun.complement else state)
    phrase = [inflect(noun.plural if count > 2 else noun.singular, *ending), noun.complement]
    for adjective in noun.adjectives:
        if adjective.endswith(SUKUN):  # a foreign word, such as Fahrenheit
            phrase.append(adjective)
            continue
        stem = feminine(adjective) if noun.is_feminine or count > 2 else adjective
        # After ghayr, "not", an adjective is in the genitive.
        own_case = Case.GENITIVE if stem.startswith(_NOT) else case
        phrase.append(inflect(stem, *words.ending(own_case, state)))
    return " ".join(filter(None, phrase))


@lru_cache(10_000)
def cardinal(
    number: int, case: Case, state: State, is_feminine: bool = False, words: NumberWords = MSA
) -> str:
    """A whole number. `is_feminine` is the gender of what it counts."""
    if number == 1 and is_feminine and not words.has_case:
        return words.joined([words.phrases["one_feminine"]], state)
    parts = _parts(number, case, state, is_feminine, words)
    return words.joined(parts or [_unit(0, case, state, False, words)], state)


def counted(
    number: int, noun: Noun, case: Case, state: State = State.INDEFINITE, words: NumberWords = MSA
) -> str:
    """`number` of `noun`. `state` is the noun's."""
    noun = words.noun(noun)
    if number % 100 in (1, 2) and noun.singular == noun.plural:  # a loan with no dual
        phrase = noun_phrase(noun, Case.GENITIVE, State.INDEFINITE, 1, words)
        return f"{cardinal(number, case, State.INDEFINITE, False, words)} {phrase}"
    return words.joined(_counted_parts(number, noun, case, state, words), state)


def ordinal(number: int, case: Case, is_feminine: bool = False, words: NumberWords = MSA) -> str:
    """An ordinal with its article. Past a hundred it is "the fifth after the hundred"."""
    rest = number % 100
    tens, digit = divmod(rest, 10)
    if number in words.ordinals:
        return words.with_article(words.ordinals[number][is_feminine])
    if not rest or (number > 10 and not words.has_case):  # dialects have none past the tenth
        return cardinal(number, case, State.DEFINITE, False, words)
    if number > rest:
        after = cardinal(number - rest, Case.GENITIVE, State.DEFINITE, False, words)
        return f"{ordinal(rest, case, is_feminine, words)} {words.phrases['after']} {after}"
    gender = "_feminine" * is_feminine
    stem = words.digits[rest if rest == 10 else digit].ordinal
    stem = words.phrases[f"first{gender}"] if rest == 1 else feminine(stem) if is_feminine else stem
    if 10 < rest < 20:
        first = stem if stem.endswith(KASRA + YEH) else stem + FATHA
        return f"{with_article(first)} {words.phrases[f'teen{gender}']}"
    ending = words.ending(case, State.DEFINITE)
    parts = [decline(stem, *ending)] if digit or rest == 10 else []
    if tens > 1:
        parts.append(masculine_plural(words.digits[tens].tens, *ending))
    return words.joined(parts, State.DEFINITE)
