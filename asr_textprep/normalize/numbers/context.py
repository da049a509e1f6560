"""What the words around a number say about its case and gender."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from asr_textprep.normalize.numbers.declension import Case
from asr_textprep.script.clitics import (
    CONJUNCTION,
    CONJUNCTIONS,
    FUTURE,
    PREPOSITION,
    PREPOSITIONS,
    PRONOUNS,
    WITH_ARTICLE,
)
from asr_textprep.script.letters import (
    ALEF,
    ALEF_MAKSURA,
    ARTICLE,
    BEH,
    FEH,
    HAMZA,
    HEH,
    LAM,
    LETTERS,
    MEEM,
    NOON,
    TATWEEL,
    TEH,
    TEH_MARBUTA,
    WAW,
    YEH,
    YEH_HAMZA,
    bare_alefs,
    strip_marks,
)
from asr_textprep.script.tables import read_table

_CLAUSE = 7
_EXCEPT = "الا"
_BEFORE = re.compile(f"[{LETTERS}]+|[.!?؟:؛;،,]|[0-9]+")
_DEFINITE = re.compile(f"{WITH_ARTICLE}(?=..)")
_PRONOUN = f"(?:{HEH}|{'|'.join(sorted(PRONOUNS))})"
_POSSESSED = re.compile(f"...+{_PRONOUN}|.+{TEH}{YEH}")
_PROCLITICS = re.compile(f"{CONJUNCTION}?{PREPOSITION}?")
_PAST_ENDING = re.compile(f"(?<=..)(?:{TEH}|{TEH}{MEEM}|{NOON}{ALEF}|{WAW}{ALEF})$")
# The plural in -at of a verbal noun such as ijtima', inqilab, istithmar, i'lan or tasrih.
_MASCULINE_PLURAL = re.compile(f"(?:{ALEF}..+{ALEF}.|{TEH}..{YEH}.|{TEH}.{ALEF}..){ALEF}{TEH}")
# Plurals like daqa'iq and qadaya have a feminine singular.
_FEMININE_PLURAL = re.compile(f".+{ALEF}{TEH}|..{ALEF}{YEH_HAMZA}.|..{ALEF}{YEH}{ALEF}")
# Plurals like ajhiza and arbi'a, whose teh marbuta does not make their singular feminine.
_PLURAL_IN_TEH_MARBUTA = re.compile(f"{ALEF}...{TEH_MARBUTA}")
_LOOKS_LIKE_VERB = re.compile(f"{WAW}?{FUTURE}?{YEH}...+|{FUTURE}{TEH}...+|..+[^{ALEF}]{TEH}")
_PLURAL = re.compile(
    f"..+(?:{ALEF}{TEH}|{WAW}{NOON}|.{YEH}{NOON})|{ALEF}..{ALEF}.|...{ALEF}{HAMZA}|..{ALEF}.{YEH}."
)


def plain(text: str) -> str:
    """The form in which context words are compared."""
    return bare_alefs(strip_marks(text)).replace(TATWEEL, "")


def _word_classes() -> defaultdict[str, set[str]]:
    classes = defaultdict(set)
    for name, words in read_table(__file__, "context_words"):
        classes[name].update(plain(words).split())
    return classes


_CLASSES = _word_classes()


def is_in(name: str, word: str) -> bool:
    """Whether a plain word, with or without a conjunction, is in a class of the table."""
    return word in _CLASSES[name] or (word.startswith(CONJUNCTIONS) and word[1:] in _CLASSES[name])


@lru_cache(10_000)
def is_noun_in(name: str, word: str) -> bool:
    """As `is_in`, also behind a preposition."""
    return any(stem in _CLASSES[name] for stem in _stems(word))


def _stems(word: str) -> Iterator[str]:
    proclitics = _PROCLITICS.match(word)
    for start in range(proclitics.end() + 1 if proclitics else 1):
        yield ALEF + word[start:] if word[start - 1 : start + 1] == LAM * 2 else word[start:]


def words_before(text: str) -> list[str]:
    """The last plain words, numbers and punctuation marks of `text`, nearest first."""
    return _BEFORE.findall(plain(text))[: -_CLAUSE - 2 : -1]


def without_article(word: str) -> str | None:
    article = _DEFINITE.match(word)
    return word[article.end() :] if article else None


def is_possessed(word: str) -> bool:
    return bool(_POSSESSED.fullmatch(word))


def without_pronoun(word: str) -> str:
    """The noun of a word for which `is_possessed` holds."""
    noun = re.sub(f"(?:{_PRONOUN}|{YEH})$", "", word)
    return noun[:-1] + TEH_MARBUTA if noun.endswith(TEH) and not noun.endswith(ALEF + TEH) else noun


@lru_cache(10_000)
def _verb_case(word: str) -> Case | None:
    """The case that a verb gives the number after it, if this is a verb that the table knows."""
    for form in dict.fromkeys([word, word.removeprefix(WAW), word.removeprefix(FEH)]):
        form = (
            form[1:]
            if form.startswith((FUTURE + YEH, FUTURE + TEH, LAM + YEH, LAM + TEH))
            else form
        )
        # A weak verb drops or changes its last letter before an ending: ishtara, ishtarat.
        stem = _PAST_ENDING.sub("", form)
        stems = {form, stem, stem + ALEF_MAKSURA, stem.removesuffix(YEH) + ALEF_MAKSURA}
        if stems & _CLASSES["transitive"]:
            return Case.ACCUSATIVE
        if stems & _CLASSES["intransitive"]:
            has_subject = form not in _CLASSES["intransitive"] and not form.endswith(TEH)
            return Case.ACCUSATIVE if has_subject else Case.NOMINATIVE
        is_present = form.startswith(YEH) or (
            form.startswith(TEH) and word.startswith((FUTURE, WAW + FUTURE))
        )
        if is_present and {form[1:], ALEF + form[1:]} & _CLASSES["transitive"]:
            return Case.ACCUSATIVE
    return None


def _case_from_clause(before: Sequence[str]) -> Case:
    """After a whole noun phrase: the object or subject of the clause's verb, or a predicate."""
    clause = [*takewhile(str.isalnum, before)]
    for distance, word in enumerate(clause):
        if (case := _verb_case(word)) is not None:
            # Unless a preposition comes next, the verb has found its subject already.
            return (
                case if distance and is_in("preposition", clause[distance - 1]) else Case.ACCUSATIVE
            )
    first = clause[-1]
    has_no_verb = (
        _DEFINITE.match(first)
        or any(is_in(name, first) for name in ("measure", "preposition", "subject"))
        or is_possessed(first)
    )
    return Case.NOMINATIVE if has_no_verb and len(clause) <= 4 else Case.ACCUSATIVE


def case_after(before: Sequence[str], last_case: Case) -> Case:
    """The case of a number after the words `before`. `last_case` is that of the last number."""
    word = before[0] if before else "."
    follows_number = any(earlier[0].isdigit() for earlier in before[1:5])
    if word[0].isdigit() or ((word in "،," or word in _CLASSES["again"]) and follows_number):
        return last_case
    if word in CONJUNCTIONS:
        return last_case if before[1:] and before[1].isalpha() else Case.NOMINATIVE
    if not word.isalpha():
        return Case.NOMINATIVE
    earlier = before[1] if len(before) > 1 else "."
    if word == _EXCEPT:
        return case_after(before[1:], last_case)
    if is_in("preposition", word):
        return Case.GENITIVE
    if is_in("subject", word):
        return Case.ACCUSATIVE if is_in("emphatic", earlier) else Case.NOMINATIVE
    if (case := _verb_case(word)) is not None:
        has_subject = _DEFINITE.match(earlier) and not word.startswith(CONJUNCTIONS)
        return Case.ACCUSATIVE if has_subject else case
    if is_possessed(word) and _verb_case(re.sub(f"(?<={TEH}){_PRONOUN}$", "", word)) is not None:
        return Case.ACCUSATIVE  # "I waited for him"
    if is_possessed(word) and _verb_case(earlier) is None:
        return Case.NOMINATIVE  # "its length is", "whose age is"
    if _DEFINITE.match(word) or is_possessed(word) or word.endswith(ALEF):
        return _case_from_clause(before)
    # Any other word but a verb is most likely a noun that the number completes: "the death of 20".
    return Case.ACCUSATIVE if _LOOKS_LIKE_VERB.fullmatch(word) else Case.GENITIVE


def case_of_noun(before: Sequence[str]) -> Case:
    """The case of the definite noun ``before[0]``, which an ordinal agrees with."""
    if before[0].removeprefix(WAW).startswith(PREPOSITIONS) and _DEFINITE.match(before[0]):
        return Case.GENITIVE
    return case_after(before[1:], Case.GENITIVE)


def is_counted(word: str) -> bool:
    """Whether the plain word after a number is what it counts."""
    if {word, word.removesuffix(ALEF)} & _CLASSES["noun"]:
        return True
    is_other = any(
        word in _CLASSES[name] for name in ("preposition", "subject", "again", "particle")
    )
    looks_other = word.startswith((WAW, BEH, LAM, ARTICLE)) or _DEFINITE.match(word)
    is_verb = word.startswith(YEH) and _verb_case(word) is not None
    return len(word) > 1 and not (is_other or looks_other or is_verb)


def is_single(noun: str) -> bool:
    return is_in("single", noun) or (noun.endswith(TEH_MARBUTA) and not is_plural(noun))


def is_plural(noun: str) -> bool:
    return bool(_PLURAL.fullmatch(noun)) or is_in("plural", noun) or is_in("things", noun)


def is_feminine(noun: str, *, plural: bool) -> bool:
    """The gender of a plain noun's singular. `plural` says that its place calls for a plural."""
    if (
        noun in _CLASSES["masculine"]
        or noun in _CLASSES["things"]
        or _MASCULINE_PLURAL.fullmatch(noun)
    ):
        return False
    if {noun, noun.removesuffix(ALEF)} & (_CLASSES["feminine"] | _CLASSES["plural"]):
        return True
    if plural and _PLURAL_IN_TEH_MARBUTA.fullmatch(noun):
        return False
    return noun.endswith(TEH_MARBUTA) or bool(_FEMININE_PLURAL.fullmatch(noun))
