"""The pauses that markup stands for, which become punctuation once all of it is gone."""

import re

from asr_textprep.utterance import Edit

# Unicode's separators of lines and of paragraphs.
SHORT_PAUSE, LONG_PAUSE = "\u2028", "\u2029"
_GAP = re.compile(r"\s+")
_PUNCTUATION = tuple(".!?؟،؛,;:…")
# An amount, behind any signs of emphasis or tags.
_NEXT_AMOUNT = re.compile(r"(?:[\s*_~]|<[^<>]{1,80}>){0,12}+[$€£¥]?\d")
_LAST_AMOUNT = re.compile(r"\d[$€£¥%٪]?(?:[\s*_~]|<[^<>]{1,80}>){0,12}+$")
_REACH = 100


def struck_pause(text: str, start: int, end: int, *, closes: bool) -> str:
    """The pause, if any, for a sign of strikethrough. It parts an old price from the new one."""
    if closes:
        return SHORT_PAUSE if _NEXT_AMOUNT.match(text, end) else ""
    return SHORT_PAUSE if _LAST_AMOUNT.search(text, max(0, start - _REACH), start) else ""


def find_pauses(text: str) -> list[Edit]:
    """A comma or a full stop for each run of pauses, unless one is there or the text ends there."""
    edits: list[Edit] = []
    for gap in _GAP.finditer(text):
        start, end = gap.span()
        if start == 0 or end == len(text):
            edits.append((start, end, ""))
        elif sign := "." if LONG_PAUSE in gap[0] else "،" if SHORT_PAUSE in gap[0] else "":
            if text.startswith(_PUNCTUATION, end):
                edits.append((start, end, ""))
            else:
                edits.append((start, end, " " if text[start - 1] in _PUNCTUATION else f"{sign} "))
    return edits
