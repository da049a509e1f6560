"""Signs that are said as words: in sums and comparisons, "per", and some that stand alone."""

import re
import unicodedata
from collections import defaultdict

from asr_textprep.normalize.characters import signs_in
from asr_textprep.normalize.english import is_english
from asr_textprep.normalize.numbers.amounts import any_of, measure_of
from asr_textprep.normalize.numbers.codes import is_key
from asr_textprep.normalize.numbers.context import (
    MONTH_NAMES,
    is_counted,
    is_in,
    is_noun_in,
    is_plural,
    plain,
    words_before,
)
from asr_textprep.normalize.numbers.declension import Case, State, with_article
from asr_textprep.normalize.numbers.nouns import (
    CURRENCIES,
    CURRENCY_SIGNS,
    SCALES,
    SINGULARS,
    UNIT_SIGNS,
    UNITS,
    known_noun,
    name_of,
)
from asr_textprep.normalize.numbers.parser import may_hold_number
from asr_textprep.normalize.numbers.quantities import Code
from asr_textprep.normalize.numbers.verbalizer import verbalize
from asr_textprep.normalize.numbers.words import MSA, noun_phrase
from asr_textprep.normalize.replacements import Replacement
from asr_textprep.script.clitics import CONJUNCTION, FUTURE, PREPOSITION, WITH_ARTICLE
from asr_textprep.script.letters import ARTICLE, LETTERS, MARKS, TATWEEL, strip_marks
from asr_textprep.script.markers import MARKED_CLITIC, MARKER
from asr_textprep.script.tables import read_table

SIGN_WORDS: defaultdict[str, dict[str, str]] = defaultdict(dict)
for _place, _sign, _words in read_table(__file__, "signs"):
    SIGN_WORDS[_place][_sign] = _words

_IN, _FOR_EACH, _MORE_THAN, _OR_MORE = "فِي", "لِكُلِّ", "أَكْثَرُ مِنْ", "فَأَكْثَرَ"
_ARABIC = f"{LETTERS}{MARKS}{TATWEEL}"
_RAISED = "⁰¹²³⁴-⁹"
_ARROWS = "→←⟶⟵⇒⇐➡⬅›"
_SYMBOLS = "".join(sign for sign in CURRENCY_SIGNS if len(sign) == 1)
_MAY_HOLD_ONE = re.compile(f"[-–xX+−±×*÷/^=≠≈<>≤≥&√∛~#№§{_ARROWS}{_RAISED}]")
_SIGN = re.compile(
    f"(?={_MAY_HOLD_ONE.pattern}|[!⁻])(?:(?P<power>(?<=[0-9)A-Za-z{LETTERS}])⁻?[{_RAISED}]+)"
    f"|(?P<before>[√∛~#№§{_ARROWS}])"
    f"|(?P<operator>{any_of(SIGN_WORDS['operator'])}))"
)
_NUMBER_BEFORE = re.compile(
    f"(?:(?<![A-Za-z0-9#*])[0-9]+(?:[)%{_RAISED}]|[^\\W\\d][{_RAISED}]?)?"
    f"|(?<!\\w)\\w[{_RAISED}]?|\\)) ?$"
)
_NUMBER_AFTER = re.compile(f" ?[(√{_SYMBOLS}%]? ?-?(?:[0-9]|\\w[{_RAISED}]?(?!\\w))")
_DIGIT_BEFORE = re.compile(f"(?<![A-Za-z0-9])[0-9]+[)%{_RAISED}]? ?$")
_DIGIT_AFTER = re.compile(f" ?[(√{_SYMBOLS}%]?-?[0-9]")
_WORD_BEFORE = re.compile(f"[{_ARABIC}0-9%)»{_SYMBOLS}] $")
_WORD_AFTER = re.compile(f" [(«]?[{LETTERS}0-9]")
_LAST_WORD = re.compile(f"[{_ARABIC}]+$")
_MARKED_CLITIC = re.compile(f"{WITH_ARTICLE}|{CONJUNCTION}?(?:{PREPOSITION}|{FUTURE})?")
_OPEN_TAG = re.compile("<[^<> 0-9][^<>]*$|<[0-9]+$")
_SERVICE_CODE = re.compile("[0-9*]*#")
_LONG_DIGITS = re.compile("[0-9]{7}")
_WHOLE_NUMBER = re.compile(r"(?<![^ (])[0-9][0-9,]{0,6}$")
# A sum has a result or asks for one. Elsewhere a dash is a range, and a slash a date or a rating.
_IS_SUM = re.compile(
    rf"(?:[0-9)%{_RAISED}]|\b\w) ?(?:[=×÷^]|[يت]ساوي)"
    r"|[0-9] [+*] [0-9]|(?:احسب|ناتج|حاصل|كم(?: يساوي)?) \(?[0-9]"
)
_DATE = re.compile("[0-9]+([-/])[0-9]+\\1[0-9]{4}|[0-9]{4}([-/])[0-9]+\\2[0-9]")
_MEASURE_BEFORE = re.compile(
    f"(?:[0-9][^0-9/.،:()]{{0,22}}(?:(?<![^ 0-9].)\\.)?[^\\W\\d]"
    f"|[0-9] ?[%²³{_SYMBOLS}]|[{_SYMBOLS}] ?[0-9.,]+) ?$"
)
_PER_WHAT = re.compile(f" ?([{_ARABIC}]+[23²³]?|[A-Za-z]+[23²³]?)(?![\\w/])")
_PER_ENGLISH = {"s": "ثانية", "day": "يوم", "month": "شهر", "mo": "شهر", "year": "سنة", "ل": "لتر"}
_ALONE = re.compile(
    f"[{_SYMBOLS}{''.join(SIGN_WORDS['alone'])}](?<![^ ({TATWEEL}].)(?![^ .،؛:؟!)])"
)
_COMPARISONS = ("≤", "≥", "<=", ">=", "≠", "!=")
_SMALL_FRACTION = re.compile("(?<![0-9])(?:1/[2-9]|2/[3-9]|3/[4-9])(?![0-9])")
# 5%-10% and $5-$10 are ranges, though a sign parts the digits from the dash.
_RANGE = re.compile(
    f"[0-9] ?[%{_SYMBOLS}] ?[-–] ?[0-9]|[0-9] ?[-–] ?[%{_SYMBOLS}][0-9]|[0-9](?:~| ~ )[0-9]"
)
_ITEM_NUMBER = re.compile(r"[1-9][0-9]*(?![\w*#])")
_MAY_STAND_ALONE = re.compile(f"[*#{_SYMBOLS}{''.join(SIGN_WORDS['alone'])}]")
_KEY = re.compile("[*#](?<= .)(?![^ .،؛:؟!])")
_HALF_DAY = "(?:ص|م|صباحا|مساء|ظهرا|[aApP][mM])"
_HOUR_BEFORE = re.compile(f"(?:[0-9] ?(?!م ?$){_HALF_DAY}|:[0-5][0-9] ?م) ?$")
_HOUR_AFTER = re.compile(f" ?[0-9]{{1,2}}(?::[0-5][0-9])? ?{_HALF_DAY}\\b")
_DAY_BEFORE = re.compile(f"(?:([0-9]) )?([{LETTERS}]+) ?$")
_DAY_AFTER = re.compile(f" ?(?:([0-9]{{1,2}}) )?([{LETTERS}]+)( [0-9])?")
_UNIT_BEFORE = re.compile("[0-9] ?[A-Za-z]{1,4} ?$")
_PER_MANY = re.compile(f" ?10{{1,3}} ?(?:{any_of(UNIT_SIGNS)})\\b")
# What can be raised to a power. After a word, a raised digit is a footnote's.
_BASE = re.compile(f"(?:[0-9)]|(?<![{_ARABIC}])[{LETTERS}]|(?<![A-Za-z])[A-Za-z]{{1,2}})$")
_LENGTHS = any_of(sign[:-1] for sign in UNIT_SIGNS if sign.endswith("²"))
_LOOSE_POWER = re.compile(
    f"(?<![{_ARABIC}A-Za-z])(?:{_LENGTHS})( |\\^)[23²³](?![\\w%]|[-.,:/][0-9])"
)
_DUAL = re.compile("..+ت(?:ان|ين)|(?:يوم|شهر|عام|اسبوع)(?:ان|ين)")
_REACH, _SENTENCE = 40, 120


def _per(left: str, right: str) -> tuple[str, int] | None:
    """The words for a slash that means "per" and the noun after it, and that noun's length."""
    what = _PER_WHAT.match(right)
    if not what or not _MEASURE_BEFORE.search(left):
        return None
    name = _PER_ENGLISH.get(what[1]) or plain(what[1]).removeprefix(ARTICLE)
    noun = UNIT_SIGNS.get(what[1]) or SINGULARS.get(name)
    if noun and is_in("period", plain(noun.singular)):
        return (
            f"{_IN} {with_article(noun_phrase(noun, Case.GENITIVE, State.DEFINITE, 1))}",
            what.end(),
        )
    if noun and (noun in UNITS.values() or name not in plain(left)):
        return f"{_FOR_EACH} {noun_phrase(noun, Case.GENITIVE, State.INDEFINITE, 1)}", what.end()
    is_price = any(word in CURRENCY_SIGNS or word in SINGULARS for word in plain(left).split()[-2:])
    is_single = is_in("single", name) or is_in("per", name)
    is_per = (is_price and is_single) or _is_rate(left, name, right)
    typed = strip_marks(what[1]).removeprefix(ARTICLE)
    return (f"{_FOR_EACH} {typed}", what.end()) if is_per else None


def _is_rate(left: str, name: str, right: str) -> bool:
    """Whether a slash after money or a unit is "per" before `name`, a word that no table has.

    With spaces it can part two items, so then the word must end its clause.
    """
    other, last = ["", *re.findall("[^ 0-9]+", left)][-2:]
    noun = known_noun(plain(other if is_in("adjective", plain(last).removesuffix("ا")) else last))
    is_measure = last in UNIT_SIGNS or last[0] in _SYMBOLS
    is_measure = is_measure or bool(noun and name_of(noun) in UNITS | CURRENCIES)
    is_tight = not (left.endswith(" ") or right.startswith(" "))
    ends_clause = len(re.split("[.،؛؟!)]", right)[0].split()) == 1
    is_other = any(is_in(kind, name) for kind in ("preposition", "particle", "again", "adjective"))
    is_noun = len(name) > 2 and not (name.isascii() or is_other or is_plural(name))
    return is_measure and is_noun and not _DUAL.fullmatch(name) and (is_tight or ends_clause)


def _plus(start: int, left: str, right: str) -> Replacement | None:
    """A plus that ends a name or a number: OPEC+, 18+. On a proclitic it marks a split word."""
    if right[:1] not in ' .،؛:؟!)»"':
        return None
    if name := _LAST_WORD.search(left):
        is_clitic = _MARKED_CLITIC.fullmatch(strip_marks(name[0])) or "+" in left.split()[-1]
        is_clitic = is_clitic or bool(MARKED_CLITIC.fullmatch(name[0] + MARKER))
        return None if is_clitic else Replacement(start, start + 1, f" {SIGN_WORDS['name']['+']}")
    if not (number := _WHOLE_NUMBER.search(left)) or _LONG_DIGITS.search(number[0]):
        return None
    if words_before(left[: number.start()])[:2] == plain(_MORE_THAN).split()[::-1]:
        return Replacement(start, start + 1, "")
    if _WORD_AFTER.match(right) and is_counted(plain(right.split()[0])):
        return Replacement(start - len(number[0]), start + 1, f"{_MORE_THAN} {number[0]}")
    return Replacement(start, start + 1, f" {_OR_MORE}")


def _is_span(left: str, right: str) -> bool:
    """Whether a dash joins two hours, two days of the week or two days with their months."""
    left, right = plain(left), plain(right)
    if _HOUR_BEFORE.search(left) and _HOUR_AFTER.match(right):
        return True
    last = _DAY_AFTER.match(right)
    if not last or not (last[2] in MONTH_NAMES or is_in("weekday", last[2])):
        return False
    if not (first := _DAY_BEFORE.search(left)):
        return False
    if first[1] and last[1]:
        return {first[2], last[2]} <= MONTH_NAMES
    is_list = "-" in left[: first.start()][-2:] or right[last.end() :].lstrip().startswith("-")
    return is_in("weekday", first[2]) and is_in("weekday", last[2]) and not is_list


def _is_operator(sign: str, left: str, right: str) -> bool:
    between_digits = bool(_DIGIT_BEFORE.search(left) and _DIGIT_AFTER.match(right))
    between_terms = bool(_NUMBER_BEFORE.search(left) and _NUMBER_AFTER.match(right))
    between_words = bool(_WORD_BEFORE.search(left) and _WORD_AFTER.match(right))
    is_sum = bool(_IS_SUM.search(left + sign + right))
    is_balanced = left.endswith(" ") == right.startswith(" ")
    if sign in "-–/":
        is_date = _DATE.search(left[-8:] + sign + right[:8])
        is_fraction = sign == "/" and _SMALL_FRACTION.search(left[-2:] + sign + right[:2])
        return between_terms and is_balanced and not is_date and not is_fraction and is_sum
    if sign in "xX*":
        is_code = sign == "*" and (_SERVICE_CODE.match(right) or "#" in left.split(" ")[-1])
        return between_digits and is_balanced and not is_code and not left.endswith(" 0")
    if sign in ("<", ">"):
        is_markup = _OPEN_TAG.search(left) if sign == ">" else re.match("[0-9]+>", right)
        is_arrow = left.endswith(("<", ">", "-", "=")) or (sign == ">" and not left.strip())
        has_number = _DIGIT_AFTER.match(right) or (
            between_terms and is_balanced and right[0] == " "
        )
        return bool(has_number and not is_markup and not is_arrow)
    if sign == "&":
        return between_words
    if sign in "+−±":  # straight before a number alone, it is that number's sign
        is_own = left.endswith(" ") and not right.startswith(" ")
        return between_words or (between_terms and not is_own and (between_digits or is_sum))
    asks = right.lstrip()[:1] in ("", "؟", "?") and _DIGIT_BEFORE.search(left)
    is_named = _LAST_WORD.search(left.rstrip()) or _UNIT_BEFORE.search(left)
    compares = sign in _COMPARISONS or (sign == "=" and is_named)
    is_result = (sign == "=" and asks) or (compares and _DIGIT_AFTER.match(right))
    return bool(between_terms or is_result or (between_words and sign not in "^≈"))


def _replacement(line: str, sign: re.Match[str]) -> Replacement | None:
    text, (start, end) = sign[0], sign.span()
    left, right = line[max(0, start - _REACH) : start], line[end : end + _REACH]
    if sign["power"]:
        if not (base := _BASE.search(left)) or base[0] + text in UNIT_SIGNS:
            return None
        power = unicodedata.normalize("NFKC", text)
        return Replacement(start, end, f" {SIGN_WORDS['operator']['^']} {power}")
    if sign["operator"] and _is_operator(text, left, right):
        return Replacement(start, end, f" {SIGN_WORDS['operator'][text]} ")
    if text == "/" and (per := _per(left, right)):
        return Replacement(start, end + per[1], f" {per[0]} ")
    if text == "/" and _MEASURE_BEFORE.search(left) and _PER_MANY.match(right):
        return Replacement(start, end, f" {_FOR_EACH} ")
    if text in f"{_ARROWS}>" and _WORD_BEFORE.search(left) and _WORD_AFTER.match(right):
        return Replacement(start - 1, end, "،")  # the steps of a route, or of a path through menus
    if text == "+":
        return _plus(start, left, right)
    is_range = text in "-–~" and _RANGE.search(left[-4:] + text + right[:3])
    if is_range or (text in "-–" and _is_span(left, right)):
        is_between = "بين" in words_before(left)[:3]
        return Replacement(start, end, f" {MSA.phrases['and' if is_between else 'to']} ")
    if text in SIGN_WORDS["before"] and _DIGIT_AFTER.match(right):
        # Kaldi's #0 and #1, a hashtag and a phone's *100# hold no "number".
        if text == "#" and not (_WORD_BEFORE.search(left) and _ITEM_NUMBER.match(right)):
            return None
        is_said = text == "#" and any(is_noun_in("label", word) for word in words_before(left)[:2])
        return Replacement(start, end, "" if is_said else f" {SIGN_WORDS['before'][text]} ")
    return None


def _with_single_spaces(line: str, new: Replacement) -> Replacement:
    """Without a space of its own at an end where the line has one, or has punctuation."""
    text = new.text.lstrip() if line[max(0, new.start - 1) : new.start] in " (" else new.text
    return new._replace(text=text.rstrip() if line[new.end : new.end + 1] in " .،؛:؟?!)" else text)


def find_signs(line: str) -> list[Replacement]:
    """The signs that belong with numbers, as vowelized words. The numbers stay in digits."""
    found: list[Replacement] = []
    first = _MAY_HOLD_ONE.search(signs_in(line)) and _MAY_HOLD_ONE.search(line)
    if first and not is_english(line):
        for sign in _SIGN.finditer(line, max(0, first.start() - 1)):
            new = _replacement(line, sign)
            if new and (not found or new.start >= found[-1].end):
                found.append(_with_single_spaces(line, new))
    return found


def find_loose_powers(line: str) -> list[Replacement]:
    """The gap in a square or cubic unit that was typed as ``m 2`` or ``m^2``, to be closed."""
    found = []
    for match in _LOOSE_POWER.finditer(line) if may_hold_number(line) else ():
        left = line[max(0, match.start() - _REACH) : match.start()].rstrip()
        right = line[match.end() : match.end() + _REACH]
        before = words_before(left)
        is_measured = left[-1:].isdigit() or left.endswith("/") or set(before[:1]) & SCALES.keys()
        # The letter for metres also marks a year and an evening hour.
        is_time = ":" in left[-3:] or any(
            is_noun_in("year", word) or word == "الساعة" for word in before[1:2]
        )
        of = measure_of(right)
        is_count = of.is_certain or is_plural(of.noun) or of.noun in MONTH_NAMES
        if is_measured and not (match[1] == " " and (is_time or is_count)):
            found.append(Replacement(*match.span(1), ""))
    return found


def find_lone_signs(line: str) -> list[Replacement]:
    """Currency and other signs that no number has taken, as vowelized words."""
    found: list[Replacement] = []
    if not _MAY_STAND_ALONE.search(signs_in(line)):
        return found
    for sign in _ALONE.finditer(line):
        noun = CURRENCY_SIGNS.get(sign[0])
        words = (
            noun_phrase(noun, Case.NOMINATIVE, State.PAUSAL, 1)
            if noun
            else SIGN_WORDS["alone"][sign[0]]
        )
        found.append(
            Replacement(*sign.span(), " " * line.endswith(TATWEEL, 0, sign.start()) + words)
        )
    for key in _KEY.finditer(line):
        left = line[max(0, key.start() - _SENTENCE) : key.start()]
        if is_key(left) or any(is_noun_in("press", word) for word in words_before(left[-_REACH:])):
            found.append(Replacement(*key.span(), verbalize(Code((key[0],)))))
    found.sort()
    return [] if found and is_english(line) else found
