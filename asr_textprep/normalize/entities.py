"""HTML's character references, which scraped text is full of."""

import html
import re

from asr_textprep.normalize.characters import plain_characters
from asr_textprep.normalize.replacements import Replacement

# Text that was escaped twice has &amp;quot;. The commonest names often lose their semicolon.
_REFERENCE = re.compile(
    "&(?:amp;)*((?:[A-Za-z][A-Za-z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});"
    "|(?:quot|nbsp|amp|[lr]aquo)(?![A-Za-z0-9=]))"
)
_ESCAPED_TAG = re.compile("&(?:amp;)*+lt;(/?[A-Za-z](?:(?!&(?:amp;)*+lt;).){0,300}?)&(?:amp;)*+gt;")


def find_escaped_tags(line: str) -> list[Replacement]:
    """The tags of markup that was escaped whole. Inside real markup, an escaped tag is text."""
    tags = _ESCAPED_TAG.finditer(line) if "lt;" in line and "</" not in line else ()
    return [Replacement(*tag.span(), f"<{html.unescape(tag[1])}>") for tag in tags]


def find_entities(line: str) -> list[Replacement]:
    """Each reference as the `plain_characters` that it stands for."""
    found = []
    for match in _REFERENCE.finditer(line) if "&" in line else ():
        text = html.unescape(f"&{match[1]}")
        if len(text) <= 2:  # an unknown name comes back as it was
            found.append(Replacement(*match.span(), plain_characters(text)))
    return found
