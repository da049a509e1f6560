"""Codes: phone, account and card numbers, PINs and the like, which are read digit by digit."""

import re

from asr_textprep.normalize.numbers import amounts
from asr_textprep.normalize.numbers.calendar import is_recent_year
from asr_textprep.normalize.numbers.clock import is_clock_digits
from asr_textprep.normalize.numbers.context import (
    MONTH_NAMES,
    is_in,
    is_plural,
    is_stem_in,
    plain,
    sentence_before,
)
from asr_textprep.normalize.numbers.nouns import known_noun
from asr_textprep.normalize.numbers.quantities import Code
from asr_textprep.normalize.numbers.words import LONGEST
from asr_textprep.normalize.numbers.written import Parsed, Written
from asr_textprep.script.letters import ALEF, BEH, KAF, LAM, LETTERS

# Codes that their shape gives away: a phone's service code, an IBAN, a masked card number, and a
# phone number with its area in brackets.
SHAPED = (
    r"(?<![0-9*])[*#]{1,2}[0-9]+(?:[*#][0-9]+){0,9}#|(?<![0-9#])#[0-9]+(?:\*[0-9]+){0,9}\*"
    r"|\b[A-Z]{2}[0-9]{2}(?:[A-Z0-9]{11,30}|(?: [A-Z0-9]{4}){3,7}(?: [0-9]{1,3})?)\b"
    r"|(?:\b[0-9]{2,6}[ -]?)?(?:[*xX•]{3,12}[ -]?){1,4}[0-9]{2,6}\b"
    r"|(?:(?<=\+)[0-9]{1,3} ?\([0-9]{1,4}|\(0[0-9]{1,3}|\([0-9]{3}(?=\) ?[0-9]{3}-[0-9]{4}))\) ?"
    r"(?=(?:[ -]?[0-9]){6})[0-9]{2,10}(?:[ -][0-9]{2,4}){0,3}(?![0-9])"
)
# Capitals and at least two digits, as in a booking reference. SAVE20 is a word.
MIXED = re.compile("(?![A-Z]{4})(?=(?:[A-Z-]*[0-9]){2})[A-Z0-9-]{4,34}")
_MASK = re.compile("(?<![A-Za-z])(?:[*xX•]{3,}[ -]?)+(?![A-Za-z])")
_GROUP = re.compile("[0-9A-Za-z]+")
_MORE_GROUPS = re.compile("(?:[ -][0-9]{2,10}(?![0-9]|[.,:/][0-9])){1,8}")
_CARD = re.compile("[0-9]{4}(?:[ -][0-9]{4}){2,4}")
_WORDS = re.compile(f"[{LETTERS}]+|[A-Za-z]+|[0-9]+|[.!?؟؛،:]")
_IS_YOUR = re.compile(f" (?:هو (\\S+)|ك([{LETTERS}]+))")
_AIRLINE = re.compile(r"\b(?:[A-Z][A-Z0-9]|[0-9][A-Z])[ -]?$")
_FLIGHT = re.compile("[A-Z][A-Z0-9]-?[0-9]{3,4}")
# Toll-free and unified numbers in the Gulf, which have no leading zero.
_SERVICE_LINE = re.compile("(?:800[0-9]{7}|9200[0-9]{5}|600[0-9]{6})(?<!00000)")
_TO = ("الى", "على", "الرقم", "للرقم")
_TRANSFER, _LAST = ("من", "الى"), "اخر"
_IS = (":", "هو", "هي")
_PHONE_DIGITS, _LONGEST_GROUP, _REACH = 7, 5, 7


def code_of(written: str) -> Code:
    """The groups as they are written. A long one is cut into threes and fours."""
    written = _MASK.sub(" ", written)
    if "#" in written:  # its keys part a service code
        return Code((written,))
    groups: list[str] = []
    for group in _GROUP.findall(written):
        size = len(group)
        if size > _LONGEST_GROUP:
            size = 4 if len(group) % 4 == 0 or len(group) > 12 else 3
        cuts = [*range(0, len(group) - 1, size)] or [0]  # no digit is left alone at the end
        groups += [group[start:end] for start, end in zip(cuts, [*cuts[1:], None], strict=True)]
    return Code(tuple(groups))


def _is_amount_word(word: str) -> bool:
    return any(is_stem_in(name, word) for name in ("measure", "tally", "count", "year"))


def _is_awaited(text_before: str) -> bool:
    """Whether the sentence names a code, and has not given it: "the code for paying $20 is"."""
    words = sentence_before(text_before)
    if any(map(_is_amount_word, words[:2])):
        return False
    for place, word in enumerate(words[1:], 1):
        if word.isdigit() and len(word) > 3 and not amounts.is_surely_counted(words[place - 1]):
            return False
        is_named = any(is_stem_in(name, words[place - 1]) for name in ("numbered", "passing"))
        if is_named and is_stem_in("code", word):
            return True
    return False


def _is_flight(words: list[str]) -> bool:
    return any(is_stem_in("flight", word) for word in words[:3])


def is_announced(text_before: str, code: str) -> bool:
    """Whether the clause before `code` says that one is coming: "your account number is"."""
    words = _WORDS.findall(plain(text_before).lower())[: -_REACH - 1 : -1]
    if _FLIGHT.fullmatch(code) and _is_flight(words):
        return True
    if len(code) > 3 and set(words[:1]) & set(_IS) and _is_awaited(text_before):
        return True
    # "A symbol of the revolution of 2011" names no code.
    may_be_year = code.isdigit() and is_recent_year(code) and not set(words[:1]) & set(_IS)
    may_be_year = may_be_year and not any(word.isascii() or word.endswith(KAF) for word in words)
    numbered_at = named_at = None
    for distance, word in enumerate(words):
        is_between = is_in("when", word) and distance == 0
        is_amount = _is_amount_word(word)
        if word in ".!?؟؛،" or word.isdigit() or word in MONTH_NAMES or is_between or is_amount:
            return False
        named_at = distance if is_stem_in("numbered", word) else named_at
        is_number = is_stem_in("number", word) or is_stem_in("compound", word)
        numbered_at = distance if is_number else numbered_at
        is_named = named_at is not None
        if is_stem_in("code", word) and (is_named or not may_be_year or distance == 0):
            return True
        if is_named and distance < 4 and len(code) >= _PHONE_DIGITS and not code.endswith("00"):
            return True
        if named_at == 0 and distance == 1 and word in _TRANSFER and not code.endswith("00"):
            return len(code) > 3  # "from your account 4455"
        if named_at is not None and numbered_at is not None and abs(named_at - numbered_at) < 3:
            return len(code) > 3
    return False


def is_key(text_before: str) -> bool:
    """Whether a phone's key comes next: after "press", or after "or" later in that sentence."""
    words = sentence_before(text_before)
    is_next = bool(words) and is_in("again", words[0])
    return any(is_in("key_press", word) for word in (words if is_next else words[:1]))


def _is_to_be_typed(number: Written, digits: str) -> bool:
    """Whether a bare number is one to enter, one to send a message to, or the end of a card's."""
    if not 4 <= len(digits) <= 8 or digits != number.digits:
        return False
    if number.text_before.endswith("*"):
        return any(is_stem_in("numbered", word) for word in number.before)
    if is_in("enter", number.previous):
        is_amount = digits.endswith("00") or is_recent_year(digits)
        return not is_amount and number.following[0][:1] in ("", LAM)
    words = sentence_before(number.text_before)
    is_sent = number.previous in _TO and any(is_in("send", word) for word in words)
    return is_sent and not (is_recent_year(digits) or "من" in words[:3])


def _is_code(number: Written, written: str) -> bool:
    runs = re.findall("[0-9]+", written)
    digits = "".join(runs)
    if max(map(len, runs)) > LONGEST and written.isdigit():
        return True
    if len(written) == 1 and is_key(number.text_before):
        of = amounts.measure_of(number.after)
        return not (of.is_certain or is_plural(of.noun))
    if (
        len(digits) < 3
        or is_clock_digits(number)
        or number.symbol
        or number.definite
        or set(written) & set(".,،/:")
    ):
        return False
    if written[0] == "0" and (number.digits.isdigit() or len(digits) >= _PHONE_DIGITS):
        return True
    of = amounts.measure_of(number.after[len(written) - len(number.digits) :])
    if of.length or known_noun(of.noun) or is_in("single", of.noun.removesuffix(ALEF)):
        return False
    if of.is_certain or is_plural(of.noun):  # by its shape, which "thanks" and "now" share
        return is_announced(number.text_before, digits) and not digits.endswith("00")
    is_dated = len(runs) > 1 or number.is_near("year") or number.is_near("when")
    if is_dated and all(map(is_recent_year, runs)):
        return False
    is_cited = any(is_stem_in("cited", word) for word in number.before[:4])
    is_numbered = is_stem_in("number", number.previous)
    is_labelled = is_numbered and len(runs[0]) > 4 and not is_cited
    is_long = len(digits) >= _PHONE_DIGITS and (number.after_plus or is_numbered)
    is_yours = _IS_YOUR.match(number.after)
    return bool(
        is_labelled
        or is_long
        or (is_numbered and _LAST in number.before[:3])
        or (number.previous == BEH and number.is_near("ending", 2))
        or _CARD.fullmatch(written)
        or (_SERVICE_LINE.fullmatch(written) and number.before and not of.noun)
        or (number.is_near("service") and number.is_near("number", 3) and not of.noun)
        or (is_stem_in("tracked", number.previous) and len(runs[0]) > 4 and digits[-2:] != "00")
        or (not of.noun and _is_to_be_typed(number, written))
        or (_AIRLINE.search(number.text_before) and _is_flight(number.before))
        or (number.is_near("phone", 3) and not (of.noun and len(digits) < _PHONE_DIGITS))
        or (is_yours and is_stem_in("code", plain(is_yours[1] or is_yours[2])))
        or is_announced(number.text_before, digits)
    )


def parse_code(number: Written) -> Parsed | None:
    more = _MORE_GROUPS.match(number.after)
    for rest in dict.fromkeys([more[0] if more else "", ""]):
        if _is_code(number, number.digits + rest):
            return Parsed(code_of(number.digits + rest), len(rest))
    return None
