"""Letters after a number whose meaning depends on the dialect."""

import re
from collections.abc import Sequence

from asr_textprep.normalize.numbers import context
from asr_textprep.normalize.numbers.context import is_in, plain
from asr_textprep.normalize.replacements import Replacement, spaced
from asr_textprep.script.letters import ALEF, ARTICLE, LAM, LETTERS, MARKS, TATWEEL

OF = "ديال"
_DAL = re.compile(
    f"(?<![{LETTERS}{MARKS}.])د[{MARKS}]*(?: |(?={ARTICLE}..))(?=([{LETTERS}][{LETTERS}{MARKS}]+))"
)
_CURRENCIES = {"ج": ("egyptian", "جنيه"), "ر": ("gulf", "ريال")}
# Not before a number or another lone letter, as in a volume, a plate, a sum or a longer sign.
_CURRENCY_LETTER = re.compile(
    f"[0-9] ?(?:(?:[أا]لف|[آا]لاف|مليون) )?([{''.join(_CURRENCIES)}]{TATWEEL}?)"
    f"(?![{LETTERS}{MARKS}{TATWEEL}]|\\.[{LETTERS}]|\\.? ?(?:[0-9+=]|[^\\Wوبلفع]\\b))"
)
_NAMING = "label", "block", "ordered", "address", "operator"


def with_of_in_full(after: str, before: Sequence[str], dialect: str) -> str:
    """The text `after` a number, with dyal for each dal that is Moroccan "of" and not "minutes".

    A short Moroccan line can be taken for Standard Arabic, so there it is "of" before the article.
    """

    def in_full(dal: re.Match[str]) -> str:
        word = plain(dal[1])
        if any(is_in(name, word) for name in ("preposition", "particle", "subject", "day")):
            return dal[0]
        if dialect == "moroccan":  # where the article is often a bare lam
            is_noun = context.is_counted(word) and not word.endswith(ALEF)
            is_of = is_noun or word.startswith((ARTICLE, LAM))
        else:
            is_timed = any(is_in("lapse", own) or is_in("duration", own) for own in before[:1])
            is_of = word.startswith(ARTICLE) and dal[0].endswith(" ") and not is_timed
        return f"{OF} " if is_of else dal[0]

    return _DAL.sub(in_full, after) if dialect in ("moroccan", "msa") else after


def find_currency_letters(line: str, dialect: str = "msa") -> list[Replacement]:
    """Spells out the letter for a dialect's own currency. Other lines need a word for a price."""
    found = []
    for match in _CURRENCY_LETTER.finditer(line):
        home, name = _CURRENCIES[match[1][0]]
        before = context.words_before(line[max(0, match.start() - 60) : match.start()])
        words = [word for word in before if word.isalpha()]
        is_price = any(context.is_stem_in("price", word) for word in words[:3])
        is_name = any(context.is_stem_in(own, w) for own in _NAMING for w in words[:1])
        if is_price or (dialect == home and not is_name):
            found.append(spaced(line, *match.span(1), name))
    return found
