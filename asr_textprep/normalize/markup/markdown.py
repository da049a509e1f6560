"""Markdown's signs, found a line at a time so that no line depends on its neighbours."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from asr_textprep.corpus.tags import Tags
from asr_textprep.normalize.markup.pauses import SHORT_PAUSE, struck_pause
from asr_textprep.script.clitics import CONJUNCTION, PREPOSITION
from asr_textprep.script.letters import MARKS
from asr_textprep.utterance import Edit

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

_INDENT = "[ \t\ufeff\u200e\u200f]*+"
# A rule, a heading's underline, a code fence, the line under a table's head, a link's definition.
_SILENT_LINE = re.compile(
    rf"{_INDENT}(?:(?:[-*_=] *+){{3,}}+|(?:```|~~~)[`~]*+ *+[\w+#.-]*+|(?=.*--)[-:| ]++"
    r"|\[[^\]]++\]: *+<?(?:https?://|www\.|/)\S++(?: ++\".*\")?)\s*+"
)
# Before a number, > and + are signs of arithmetic.
_OPENING = re.compile(
    rf"{_INDENT}(?:>++(?![ =]*+\d|=) *+|(?:[-*•]|\+(?! *+\d))[ \t]++(?:\[[ xX]\] )?"
    r"|(?P<heading>#{1,6}[ \t]++))++"
)
_HEADING_END = re.compile(r" #++\s*+$")
TABLE_ROW = re.compile(rf"{_INDENT}\|(?: |[^|]++\|[^|]++\|)|[^|]+? \| ")
_CELL_WALL = re.compile(r"(?<!\\)\|")
_INLINE = re.compile(r"[*_`\\]|~~|\]\(|<[^\s<>]*[:@]")
# Stars that are no emphasis: a service code, a masked card number, and a product.
_NO_EMPHASIS = re.compile(
    r"(?<!\\)\*\d++(?:\*\d++){0,9}#|#\d++(?:\*\d++){0,9}\*(?!\*)|\*{4,}"
    rf"|(?<=[\w{MARKS}])\*(?=\w)|(?<=[\dA-Za-z])\*\*(?=\d)"
)
# Arabic writes "and" and "with" on the next word, where Markdown wants a space before emphasis.
_PROCLITIC = re.compile(rf"(?<!\S)(?:{CONJUNCTION}|{PREPOSITION})(?=[*_]++[^\s*_][^\s*_])")
_TARGET = re.compile(
    r"(?:[A-Za-z0-9_%-]*+[./#:]|url$|link$|$|.*\.[a-z]{2,4}$)(?<![0-9][.:/])", re.IGNORECASE
)
_REFERENCE = re.compile(r"\[\^\w{1,20}\]:?|(\[(?!\d+\])[^\[\]]{1,200}\])(\[[A-Za-z0-9 _-]{0,30}\])")
_LOOSE_STARS = re.compile(r"(?<![*\w])\*\*(?=[^\s*\d])|(?<=[^\s*])\*\*(?![*\w])")
_OPEN_LINK = re.compile(r"\]\((?:https?://|www\.)")
_TAG_BRACKET = re.compile(r"</?(?=[A-Za-z][^<>]*>)|(?<=[A-Za-z\"'/])>")
# Longer lines are parsed in parts, as the parser's time grows faster than a line of brackets.
_PART = re.compile(r".{1,4000}(?:\s|$)|.{1,4000}", re.DOTALL)

_Rule = Callable[["StateInline", bool], bool]


def _noting_end(rule: _Rule) -> _Rule:
    """The parser keeps no places, so the last token of each such rule is told where it ends."""

    def noted(state: "StateInline", silent: bool) -> bool:
        count, matched = len(state.tokens), rule(state, silent)
        if matched and len(state.tokens) > count:
            state.tokens[-1].meta["end"] = state.pos
        return matched

    return noted


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt, rules_inline

    class Parser(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            """Only an address or a path makes a link: "[sic](so)" is prose."""
            return bool(_TARGET.match(url) or "@" in url)

        def normalizeLink(self, url: str) -> str:
            return url

    parser = Parser("commonmark").enable("strikethrough").disable(["entity", "newline"])
    for name in ("link", "image", "autolink", "escape"):
        parser.inline.ruler.at(name, _noting_end(getattr(rules_inline, name)))
    parser.inline.ruler.at("backticks", _noting_end(rules_inline.backtick))
    return parser


def _signs(tokens: Sequence["Token"], line: str, base: int, broken: list[str]) -> Iterator[Edit]:
    """What is not text among the tokens of the stretch of `line` that starts at `base`."""
    at = base
    for token in tokens:
        if token.type in ("text", "html_inline"):
            end = at + len(token.content)
            if token.type == "text":
                loose = [*_LOOSE_STARS.finditer(token.content)]
                broken += [m[0] for m in (*loose, *_OPEN_LINK.finditer(token.content))]
                yield from ((at + m.start(), at + m.end(), "") for m in loose)
        elif token.type == "link_open":
            yield at, (end := at + 1), ""
        else:
            end = base + token.meta["end"] if token.meta else at + len(token.markup)
            if token.type == "code_inline":  # a tag that is quoted as code is read by its name
                first, last = at + len(token.markup), end - len(token.markup)
                yield at, first, ""
                yield from ((*m.span(), " ") for m in _TAG_BRACKET.finditer(line, first, last))
                yield last, end, ""
            elif token.type == "image":
                if token.content.strip():
                    yield from ((place, place, SHORT_PAUSE) for place in (at, end))
                yield at, at + 2, ""
                yield from _signs(token.children or (), line, at + 2, broken)
                yield at + 2 + len(token.content), end, ""
            elif token.type in ("s_open", "s_close"):
                yield at, end, ""
                if pause := struck_pause(line, at, end, closes=token.type == "s_close"):
                    yield end, end, pause
            elif token.type == "text_special":
                if len(token.content) == 1:
                    yield at, at + 1, ""
            else:
                yield min(at, end - 1), end, ""
        at = end


def masked(line: str) -> str:
    """A line of the same length in which the parser finds the emphasis that the writer meant."""
    return _NO_EMPHASIS.sub(lambda match: "x" * len(match[0]), _PROCLITIC.sub(" ", line))


def _inline(line: str, start: int, broken: list[str]) -> Iterator[Edit]:
    for part in _PART.finditer(masked(line), start):
        tokens: list[Token] = []
        _parser().inline.parse(part[0], _parser(), {}, tokens)
        yield from _signs(tokens, line, part.start(), broken)


def _references(line: str, tags: Tags) -> Iterator[Edit]:
    """Footnote marks, and links whose targets are defined on another line."""
    for match in _REFERENCE.finditer(line):
        if not match[1]:
            yield *match.span(), ""
        elif match[1] not in tags and match[2] not in tags:
            yield match.start(), match.start() + 1, ""
            yield match.end(1) - 1, match.end(), ""


def _in_line(line: str, tags: Tags, broken: list[str]) -> Iterator[Edit]:
    if line and _SILENT_LINE.fullmatch(line):
        yield 0, len(line), ""
        return
    if opening := _OPENING.match(line):
        yield *opening.span(), ""
        if opening["heading"] and (closing := _HEADING_END.search(line)):
            yield *closing.span(), ""
    if "|" in line and TABLE_ROW.match(line):
        yield from ((*wall.span(), SHORT_PAUSE) for wall in _CELL_WALL.finditer(line))
    if _INLINE.search(line, start := opening.end() if opening else 0):
        yield from _inline(line, start, broken)
    yield from _references(line, tags)


def find_markdown(text: str, tags: Tags, broken: list[str]) -> list[Edit]:
    """The edits that leave only the text. Signs that lack their partner are added to `broken`."""
    edits: list[Edit] = []
    at = done = 0
    for line in text.split("\n"):
        for start, end, new in sorted(_in_line(line, tags, broken)):
            if at + start >= done:
                edits.append((at + start, done := at + end, new))
        at += len(line) + 1
    return edits
