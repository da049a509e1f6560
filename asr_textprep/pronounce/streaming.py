"""Cuts text into clauses as it arrives.

Each cut depends only on the characters up to it and at most one more, never on the chunks.
"""

import re
from collections.abc import Iterable, Iterator

from asr_textprep.corpus.decoding import LONGEST_TOKEN, check_length
from asr_textprep.corpus.tags import Tags
from asr_textprep.normalize.markup import may_be_markup
from asr_textprep.script.letters import MARKS, TATWEEL

# A longer stretch is cut at its next space, so that neither the delay nor the buffer grows.
LONGEST_CLAUSE = 2000
_PIECE = re.compile(r"[^\s>]*[\s>]|[^\s>]+")
# No colon: what it announces, such as a code, is read by the words before it.
_END = re.compile(
    r"(?P<sign>[.!?؟،؛,;…۔])(?:[\"'»”’)\]*_~`]|</[\w:-]+>)*\s\Z"
    r"|<(?:/(?:p|s|li|h[1-6]|t[dhr]|div)|br */?)>\Z"
)
_BREAK = re.compile(r"<break\b(?![^<>]*(?:none|[\"']0m?s))[^<>]*>\Z")
# An initial or a short form, an English title, or the number of a list item.
_NO_FULL_STOP = re.compile(
    rf"(?:(?<![\w{MARKS}])(?:[وف]?[^\W\d]{TATWEEL}?|Dr|Mrs?|Ms|Prof|St|No|vs|etc|Inc|Ltd|Co)"
    r"|^[\s#*_>-]*\d{1,3})\Z"
)
_REACH = 80


def _may_end(clause: str, tags: Tags) -> bool:
    tail = max(0, len(clause) - _REACH)
    end = _END.search(clause, tail) or _BREAK.search(clause, tail)
    if not end or (end[0][0] == "." and _NO_FULL_STOP.search(clause, tail, end.start())):
        return False
    if not (may_be_markup(clause) or "[" in clause):
        return True
    from asr_textprep.normalize.markup.unfinished import is_unfinished

    return not is_unfinished(clause, tags)


def _pieces(chunks: Iterable[str]) -> Iterator[str]:
    """The text, cut at least after each character that can end a clause."""
    for number, chunk in enumerate(chunks, 1):
        if not isinstance(chunk, str):
            raise TypeError(
                f"chunk {number} is {chunk!r:.40}, of type {type(chunk).__name__}. Give a str for "
                "each chunk, and an empty one where there is no text."
            )
        yield from (piece[0] for piece in _PIECE.finditer(chunk))


def clauses(chunks: Iterable[str], tags: Tags) -> Iterator[str]:
    """Each clause as soon as it is settled, with the space after it. They add up to the text."""
    clause, may_be_list = "", False
    for piece in _pieces(chunks):
        if may_be_list and not piece[0].isdigit():
            yield clause
            clause = ""
        clause, may_be_list, last = clause + piece, False, piece[-1]
        if last == "\n" or (last.isspace() and len(clause) > LONGEST_CLAUSE):
            yield clause
            clause = ""
        elif len(clause) > LONGEST_CLAUSE + LONGEST_TOKEN + 1:
            check_length(clause, "the stream")
        elif (last.isspace() or last == ">") and _may_end(clause, tags):
            # In "3, 4 or 5 days" the numbers agree with one noun.
            may_be_list = clause[-2] in ",،" and clause[-3:-2].isdigit()
            if not may_be_list:
                yield clause
                clause = ""
    if clause:
        yield clause
