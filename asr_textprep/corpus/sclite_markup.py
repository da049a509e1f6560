"""sclite's markup in references, which a filter that drops punctuation must keep.

``{a / b}`` gives alternatives, with ``@`` for no word. ``(word)`` is optional, and ``wor-`` is a
fragment. Prose has brackets and hyphens too, so those are markup only in sclite's own formats.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from asr_textprep.corpus.notes import Note
from asr_textprep.corpus.tags import TAG_PHONES

SCLITE_FORMATS = ("trn", "stm")
_NO_WORD = "@"
_ALTERNATIVES = re.compile(r"\{(?:[^{}/]|\{[^{}]*\})*+/(?:[^{}]|\{[^{}]*\})*+\}")
_DIVIDER = re.compile(r"(\s*[{/}]\s*)")
_MARKED_WORD = re.compile(r"(?<!\S)(?:\([^\s()]+\)|[^\W\d][^\s()]*-|-[^\W\d][^\s()]*)(?!\S)")


class _Stretch(NamedTuple):
    """Words for the filter, and the markup that goes back around its result."""

    text: str
    before: str = ""
    after: str = ""

    def with_markup(self, result: str) -> str:
        if self.before == "(":  # sclite's brackets hold one word each
            return " ".join(f"({word})" for word in result.split())
        return result and self.before + result + self.after


def _stretches(text: str, marks_words: bool) -> list[_Stretch]:
    stretches, done = [], 0
    for match in _MARKED_WORD.finditer(text) if marks_words else ():
        if (word := match[0]) not in TAG_PHONES:
            before, after = word[0] * (word[0] in "(-"), word[-1] * (word[-1] in ")-")
            inner = _Stretch(word.removeprefix(before).removesuffix(after), before, after)
            stretches += [_Stretch(text[done : match.start()]), inner]
            done = match.end()
    return [s for s in (*stretches, _Stretch(text[done:])) if s.text.strip() not in ("", _NO_WORD)]


def _pieces(line: str) -> list[str]:
    """In turn text, perhaps empty, and a brace or slash with the spaces around it."""
    pieces, done = [], 0
    for match in _ALTERNATIVES.finditer(line):
        pieces += [line[done : match.start()], *_DIVIDER.split(match[0])[1:-1]]
        done = match.end()
    return [*pieces, line[done:]]


def _joined(texts: Sequence[str], dividers: Sequence[str]) -> str:
    """Words outside the braces stand apart from them, and an empty alternative is ``@``."""
    line = texts[0]
    for divider, text, following in zip(dividers, texts[1:], [*dividers[1:], "{"], strict=False):
        is_empty = not text and "}" not in divider and "{" not in following
        line += " " * ("{" in divider) + divider + " " * ("}" in divider and "{" in following)
        line += _NO_WORD if is_empty else text
    return " ".join(line.split())


def around_markup(
    process: Callable[[Sequence[str], list[Note]], list[str]],
    lines: Sequence[str],
    notes: list[Note],
    *,
    marks_words: bool = False,
) -> list[str]:
    """What `process` makes of each line, with the markup in its place.

    `marks_words` says that brackets and hyphens are markup, as well as braces.
    """
    marked = {
        i: _pieces(line)
        for i, line in enumerate(lines)
        if ("{" in line and _ALTERNATIVES.search(line))
        or (marks_words and _MARKED_WORD.search(line))
    }
    if not marked:
        return process(lines, notes)
    results = process(["" if i in marked else line for i, line in enumerate(lines)], notes)
    texts = {i: [_stretches(t, marks_words) for t in pieces[::2]] for i, pieces in marked.items()}
    flat = [(i, s.text) for i, line in texts.items() for text in line for s in text]
    own: list[Note] = []
    said = iter(process([text for _, text in flat], own))
    notes += (note._replace(line_index=flat[note.line_index][0]) for note in own)
    for i, line in texts.items():
        words = [" ".join(filter(None, [s.with_markup(next(said)) for s in text])) for text in line]
        results[i] = _joined(words, marked[i][1::2])
    return results
