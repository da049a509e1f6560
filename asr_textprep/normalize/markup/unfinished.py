"""Whether the start of a line stops inside markup that is read as a whole."""

import re

from asr_textprep.corpus.tags import Tags
from asr_textprep.normalize.markup.elements import KINDS, WHOLE
from asr_textprep.normalize.markup.markdown import TABLE_ROW, masked

_OPEN = re.compile(r"<[A-Za-z!?][^<>]*+\Z|<!--(?!.*-->)|\[[^\[\]]*+\Z|\]\([^)]*+\Z")
_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]*+)(\s[^<>]*+)?(?<!/)>")
_PAIRED = re.compile(r"`[^`]*+`|\]\([^)]*+\)|<[^<>]*+>")
_EMPHASIS = re.compile(r"(?<![^\s*_~])[*_~]++(?!\S)|(?<=[^\W_])_++(?=\w)|(\*++|_++|~~|`)")


def is_unfinished(text: str, tags: Tags) -> bool:
    """True inside a tag, a link, emphasis, code, a table's row, or an element like ``say-as``."""
    if _OPEN.search(text) or TABLE_ROW.match(text):
        return True
    open_: set[str] = set()
    for tag in _TAG.finditer(text):
        name = tag[2].lower()
        if tag[1]:
            open_.discard(name)
        elif name in WHOLE or not (name in KINDS or tag[3] or tag[0] in tags):
            open_.add(name)  # only its end tag shows that an unknown name is markup
    rest = masked(_PAIRED.sub("x", text))
    signs = [run[0] for run in _EMPHASIS.findall(rest) if run]
    return bool(open_) or any(signs.count(sign) % 2 for sign in set(signs))
