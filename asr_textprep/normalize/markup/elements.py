"""The tags of HTML and SSML, told from a transcript's tags and from "less than"."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import NamedTuple

from asr_textprep.corpus.tags import RESERVED, Tags
from asr_textprep.normalize.markup.pauses import LONG_PAUSE, SHORT_PAUSE, struck_pause
from asr_textprep.script.tables import read_table
from asr_textprep.utterance import Edit

# Unicode's object replacement character holds the place of each `Element`.
PLACEHOLDER = "\ufffc"
KINDS = {name: kind for kind, names in read_table(__file__, "elements") for name in names.split()}
# These are read as a whole, so they need their end tags.
WHOLE = {"say-as", "phoneme", "sub", "sup"} | {name for name in KINDS if KINDS[name] == "silent"}
_STANDS_FOR = {"inline": "", "silent": "", "space": " ", "short": SHORT_PAUSE, "long": LONG_PAUSE}
_NAME = "[A-Za-z][A-Za-z0-9:_-]*+"
_TAG = re.compile(
    rf"</?(?P<name>{_NAME})(?P<rest>\s(?:\"[^\"<]*+\"|'[^'<]*+'|[^<>])*+|/)?>"
    r"|<!--(?:[^<-]++|-(?!->)|<(?!!--))*+-->|<!\[CDATA\[|(?P<cdata_end>\]\]>)|<\?[a-z][^<>]*+>"
    r"|<!(?i:doctype)[^<>\[]*+(?:\[(?:[^<\]]++|<(?!!(?i:doctype)))*+\]\s*+)?>|<![A-Z]{6,8} [^<>]*+>"
    rf"|(?P<broken><{_NAME}\s++{_NAME}=[\"']|</{_NAME}|<!--)|{PLACEHOLDER}"
)
# Recognisers write <s> and </s> as tokens of their own.
_SENTENCE = re.compile(r"<s>[^\s<][^<]*+(?<!\s)</s>")
_TIME = re.compile(r"\s*([0-9]*\.?[0-9]+)\s*(m?s)\s*")
_LONG_SECONDS = 0.7
_BREAKS = {"none": " ", "strong": LONG_PAUSE, "x-strong": LONG_PAUSE}
_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


class Tag(NamedTuple):
    """``text[start:end]``. A comment or a declaration has no name."""

    start: int
    end: int
    name: str = ""
    is_end: bool = False
    attributes: dict[str, str] = {}  # noqa: RUF012


class Element(NamedTuple):
    """A ``say-as`` or ``phoneme`` element, with the text inside it."""

    name: str
    attributes: dict[str, str]
    text: str


class _Attributes(HTMLParser):
    def __init__(self, tag: str) -> None:
        super().__init__()
        self.found: dict[str, str] = {}
        self.feed(tag)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found = {name: value for name, value in attrs if value is not None}


def find_tags(text: str, tags: Tags, broken: list[str]) -> list[Tag]:
    """The unmistakable tags, which none of `tags` is. Those that never end go to `broken`."""
    matches = [match for match in _TAG.finditer(text) if match[0] not in tags]
    closed = {m["name"].lower() for m in matches if m["name"] and m[0][1] == "/"}
    found, has_cdata = [], "<![CDATA[" in text
    for match in matches:
        name, rest = (match["name"] or "").lower(), (match["rest"] or "").strip("/ ")
        if match["broken"]:
            broken.append(match[0])
        elif not name:
            found += [Tag(*match.span())] if has_cdata or not match["cdata_end"] else []
        elif f"<{match['name']}>" not in tags or rest:
            attributes = _Attributes(match[0]).found if "=" in rest else {}
            is_known = name in KINDS or name.startswith(("amazon:", "mstts:", "google:"))
            # Without a value or an end tag, "a<b and c>d" is arithmetic.
            if (
                name in closed
                or (is_known and not rest)
                or (attributes and (is_known or '"' in rest))
            ):
                found.append(Tag(*match.span(), name, match[0][1] == "/", attributes))
    is_transcript = all(text[tag.start : tag.end] in RESERVED for tag in found)
    return [] if is_transcript and not _SENTENCE.search(text) else found


def _stands_for(tag: Tag) -> str:
    if tag.name == "break":
        if not (time := _TIME.fullmatch(tag.attributes.get("time", ""))):
            return _BREAKS.get(tag.attributes.get("strength", ""), SHORT_PAUSE)
        seconds = float(time[1]) / (1000 if time[2] == "ms" else 1)
        return LONG_PAUSE if seconds >= _LONG_SECONDS else SHORT_PAUSE if seconds else " "
    if tag.name == "img":
        alt = tag.attributes.get("alt", "").strip()
        return f"{SHORT_PAUSE}{alt}{SHORT_PAUSE}" if alt else " "
    return _STANDS_FOR[KINDS.get(tag.name, "space")] if tag.name else ""


def _with_content(text: str, found: list[Tag]) -> Iterator[tuple[Tag, int, str | None]]:
    """Each tag and where it ends. One of the `WHOLE` ends with its end tag, and has its text."""
    partners: dict[int, int] = {}
    open_: dict[str, int] = {}
    for i, tag in enumerate(found):
        if tag.is_end and tag.name in open_:
            partners[open_.pop(tag.name)] = i
        elif tag.name in WHOLE and not tag.is_end and text[tag.end - 2] != "/":
            open_[tag.name] = i
    i = 0
    while i < len(found):
        last = partners.get(i, i)
        parts = [text[found[j].end : found[j + 1].start] for j in range(i, last)]
        yield found[i], found[last].end, "".join(parts).strip() if parts else None
        i = last + 1


def find_elements(text: str, tags: Tags, broken: list[str]) -> tuple[list[Edit], list[Element]]:
    """The edits that take the tags out, and the element for each `PLACEHOLDER` that they put in."""
    edits, elements = [], []
    for tag, end, content in _with_content(text, find_tags(text, tags, broken)):
        if content is None:
            new = _stands_for(tag)
            if tag.name in WHOLE and text[end - 2] != "/":
                broken.append(text[tag.start : end])
            elif tag.name in ("del", "s", "strike"):
                new += struck_pause(text, tag.start, end, closes=tag.is_end)
            elif tag.name == "sub":
                new = tag.attributes.get("alias", "")
        elif tag.name in ("say-as", "phoneme"):
            elements.append(Element(tag.name, tag.attributes, content))
            edits.append((tag.start, end, PLACEHOLDER))
            continue
        elif tag.name == "sup":  # or ten cubed would be a hundred and three
            new = content.translate(_RAISED) if content.lstrip("-").isdigit() else content
        else:
            new = tag.attributes.get("alias", content) if tag.name == "sub" else " "
        edits.append((tag.start, end, new.replace(PLACEHOLDER, "")))
    return edits, elements
