"""What the words around a number are, by lists and by their shapes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import takewhile

from asr_textprep.normalize.numbers.declension import Case
from asr_textprep.script.clitics import (
    CONJUNCTION,
    CONJUNCTIONS,
    FUTURE,
    PREPOSITION,
    WITH_ARTICLE,
    pronoun_suffix,
)
from asr_textprep.script.letters import (
    ALEF,
    ALEF_MADDA,
    ALEF_MAKSURA,
    ARTICLE,
    BEH,
    DAGGER_ALEF,
    FEH,
    HAMZA,
    HEH,
    KAF,
    LAM,
    LETTERS,
    MARKS,
    MEEM,
    NOON,
    SEEN,
    TATWEEL,
    TEH,
    TEH_MARBUTA,
    WAW,
    YEH,
    YEH_HAMZA,
    bare_alefs,
)
from asr_textprep.script.tables import read_table

_CLAUSE = 7
# With the article, its dots can be left off: no other word is spelled so.
_HOUR = "لساعة"
_NO_LETTER = re.compile(f"[{MARKS}{DAGGER_ALEF}{TATWEEL}]+")
_BEFORE = re.compile(f"[{LETTERS}]+|[.!?؟:؛;،,]|[0-9]+")
_DEFINITE = re.compile(f"{WITH_ARTICLE}(?=..)")
_PRONOUN = f"(?!{KAF}$){pronoun_suffix()}"  # a final kaf is more often the word's own
_POSSESSED = re.compile(f"...+{_PRONOUN}|.+{TEH}{YEH}")
_PROCLITICS = re.compile(f"{CONJUNCTION}?{PREPOSITION}?")
_PAST_ENDING = re.compile(f"(?<=..)(?:{TEH}|{TEH}{MEEM}|{NOON}{ALEF}|{WAW}{ALEF})$")
# The plural in -at of a verbal noun such as ijtima', inqilab, istithmar, i'lan or tasrih.
_MASCULINE_PLURAL = re.compile(f"(?:{ALEF}..+{ALEF}.|{TEH}..{YEH}.|{TEH}.{ALEF}..){ALEF}{TEH}")
# Plurals like daqa'iq and qadaya have a feminine singular.
_FEMININE_PLURAL = re.compile(f".+{ALEF}{TEH}|..{ALEF}{YEH_HAMZA}.|..{ALEF}{YEH}{ALEF}")
# Plurals like ajhiza and arbi'a, whose teh marbuta does not make their singular feminine.
_PLURAL_IN_TEH_MARBUTA = re.compile(f"{ALEF}...{TEH_MARBUTA}")
_PLURAL_VERB = re.compile(f"{YEH}..+[^{YEH}]{WAW}{NOON}")
_PLURAL = re.compile(
    f"..+(?:{ALEF}{TEH}|{WAW}{NOON}|.{YEH}{NOON})|{ALEF}..{ALEF}.|...{ALEF}{HAMZA}|..{ALEF}.{YEH}."
)

_ANY_PRONOUN = re.compile(f"{pronoun_suffix(first_person=True)}$")
# Adjectives like nassiyya, "textual", and maqru'a, "read". Verbal nouns like taghdhiya, plurals
# like adwiya and nouns like himaya only end like them.
_FEMININE_ADJECTIVE = re.compile(
    f"(?:[^{TEH}{ALEF}].+|.{{4,}})(?<!{ALEF}){YEH}{TEH_MARBUTA}|{MEEM}..{WAW}.{TEH_MARBUTA}"
    f"|{MEEM}{SEEN}{TEH}...{TEH_MARBUTA}"
)
_YEAR_FOLLOWS = re.compile(' ?[(«"“]?[0-9]{3,4}(?![0-9])')
_COMPLEMENT_FOLLOWS = re.compile(f' ?[(«"“]?[0-9]| {ARTICLE}')
# The first word of every month's name.
MONTH_NAMES = frozenset(
    bare_alefs(_NO_LETTER.sub("", name))
    for _, gregorian, hijri, others in read_table(__file__, "msa/months")
    for name in (gregorian, hijri.split()[0], *others.split())
)
_DATE_FOLLOWS = re.compile(f" [0-9]{{1,4}}(?:[-/][0-9]|(?: من)? ([{LETTERS}]+))")
_SENTENCE_END = re.compile(r"[!?؟؛]|\.(?= )(?<!\..\.)")
_SENTENCE_WORD = re.compile(f"[{LETTERS}]+|[a-z]+|[0-9]+")
_NEXT_WORD = re.compile(f" ([{LETTERS}]+)")


def plain(text: str) -> str:
    """The form in which context words are compared: no marks, no tatweel, and every alef bare."""
    return bare_alefs(_NO_LETTER.sub("", text))


def _word_classes() -> defaultdict[str, set[str]]:
    classes = defaultdict(set)
    for name, words in read_table(__file__, "context_words"):
        classes[name].update(plain(words).split())
    return classes


_CLASSES = _word_classes()


@cache
def _nouns_like_proclitics() -> frozenset[str]:
    rows = read_table(__file__, "nouns_like_proclitics")
    listed = (_CLASSES[name] for name in ("noun", "things", "plural", "single"))
    return frozenset(noun for (row,) in rows for noun in row.split()).union(*listed)


def is_in(name: str, word: str) -> bool:
    """Whether a plain word, with or without a conjunction, is in a class of the table."""
    return word in _CLASSES[name] or (word.startswith(CONJUNCTIONS) and word[1:] in _CLASSES[name])


@lru_cache(10_000)
def is_noun_in(name: str, word: str) -> bool:
    """As `is_in`, also behind a preposition."""
    return any(stem in _CLASSES[name] for stem in _stems(word))


@lru_cache(10_000)
def is_stem_in(name: str, word: str) -> bool:
    """As `is_noun_in`, also with the article or a pronoun."""
    forms = (word, without_article(word) or word, without_pronoun(word))
    return any(is_noun_in(name, form) for form in forms)


def is_regnal(word: str) -> bool:
    return is_noun_in("regnal", word) or is_noun_in("queen", word)


def clause_of(before: Sequence[str]) -> list[str]:
    """The words of `words_before` since the last punctuation mark."""
    return [*takewhile(str.isalnum, before)]


def _stems(word: str) -> Iterator[str]:
    proclitics = _PROCLITICS.match(word)
    for start in range(proclitics.end() + 1 if proclitics else 1):
        yield ALEF + word[start:] if word[start - 1 : start + 1] == LAM * 2 else word[start:]


def words_before(text: str) -> list[str]:
    """The last plain words, numbers and punctuation marks of `text`, nearest first."""
    return _BEFORE.findall(plain(text).replace(_HOUR[:-1] + HEH, _HOUR))[: -_CLAUSE - 2 : -1]


def sentence_before(text: str) -> list[str]:
    """The plain Arabic words, Latin words and numbers of the last sentence, nearest first."""
    return _SENTENCE_WORD.findall(plain(_SENTENCE_END.split(text)[-1]).lower())[::-1]


def without_article(word: str) -> str | None:
    article = _DEFINITE.match(word)
    return word[article.end() :] if article else None


def is_possessed(word: str) -> bool:
    return bool(_POSSESSED.fullmatch(word))


def without_pronoun(word: str) -> str:
    """The noun of a word that ends in a pronoun."""
    noun = _ANY_PRONOUN.sub("", word)
    return noun[:-1] + TEH_MARBUTA if noun.endswith(TEH) and not noun.endswith(ALEF + TEH) else noun


@lru_cache(10_000)
def verb_case(word: str) -> Case | None:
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


def is_counted(word: str) -> bool:
    """Whether the plain word after a number is what it counts."""
    is_other = any(
        word in _CLASSES[name]
        for name in ("preposition", "subject", "again", "particle", "daytime")
    )
    if not is_other and word.startswith((WAW, BEH, LAM, ARTICLE)):
        return not _nouns_like_proclitics().isdisjoint([word, word.removesuffix(ALEF)])
    is_verb = word.startswith(YEH) and (verb_case(word) is not None or _PLURAL_VERB.fullmatch(word))
    return len(word) > 1 and not (is_other or is_verb or _DEFINITE.match(word))


def is_time_adverb(word: str, after: str, *, needs_day: bool = False) -> bool:
    """Whether a plain word and the text `after` it say when: "on Friday", "in the year 2010".

    With `needs_day`, "in the evening" does not count unless it says of which day.
    """
    if word in _CLASSES["year"]:
        return bool(_YEAR_FOLLOWS.match(after))
    if word in _CLASSES["daytime"] and not needs_day:
        return True
    if word in _CLASSES["date"] and (date := _DATE_FOLLOWS.match(plain(after[:30]))):
        return not date[1] or date[1] in MONTH_NAMES
    following = _NEXT_WORD.match(plain(after[:30]))
    is_day = following and following[1] in _CLASSES["day"]
    return bool(is_day) and (word in _CLASSES["daytime"] or word in _CLASSES["date"])


def only_looks_like_adjective(word: str, after: str, *, follows_unit: bool) -> bool:
    """Whether an unmarked word starts a new phrase, though an adjective is spelled like it.

    'amm, "general", is also "in the year", and ali, "automatic", is also a misspelled ila, "to".
    """
    name = plain(word)
    if name in _CLASSES["year"]:
        return follows_unit or bool(_COMPLEMENT_FOLLOWS.match(plain(after[:10])))
    return name == ALEF + LAM + YEH and not word.startswith(ALEF_MADDA)


def may_be_genitive(word: str) -> bool:
    """Whether a plain word can be a noun that completes the noun before it."""
    is_verb = word.startswith(YEH) or verb_case(word) is not None
    return is_counted(word) and not is_verb and not word.endswith(ALEF)


def completes(noun: str, word: str) -> bool:
    """Whether a plain word surely completes a plain noun, as in "a day of work"."""
    is_contents = noun in _CLASSES["container"] and may_be_genitive(word)
    return is_contents or word in _CLASSES["complement"]


def adjective_stem(word: str, is_feminine: bool, *, is_negated: bool = False) -> str | None:
    """The masculine of an unmarked `word`, if it is a singular adjective of this gender."""
    if word.endswith(TEH_MARBUTA) != is_feminine:
        return None
    stem = word.removesuffix(TEH_MARBUTA if is_feminine else ALEF)
    name = plain(word)
    if is_negated or plain(stem) in _CLASSES["adjective"]:
        return stem if name not in _CLASSES["particle"] and len(stem) > 2 else None
    is_noun = name in _CLASSES["complement"] or not is_counted(name)
    return stem if _FEMININE_ADJECTIVE.fullmatch(name) and not is_noun else None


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
    if plural and noun in _CLASSES["plural_too"]:
        return True
    if plural and _PLURAL_IN_TEH_MARBUTA.fullmatch(noun):
        return False
    return noun.endswith(TEH_MARBUTA) or bool(_FEMININE_PLURAL.fullmatch(noun))
