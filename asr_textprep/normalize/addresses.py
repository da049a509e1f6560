"""Web and e-mail addresses and handles, as a person dictates them."""

import re

from asr_textprep.normalize.characters import signs_in
from asr_textprep.normalize.english import is_english
from asr_textprep.normalize.numbers.quantities import Code
from asr_textprep.normalize.numbers.verbalizer import verbalize
from asr_textprep.normalize.replacements import Replacement, spaced
from asr_textprep.normalize.signs import SIGN_WORDS

_WORDS = SIGN_WORDS["address"]
# With no www, @ or scheme, only a well-known ending tells example.com from file.txt or node.js.
_ENDINGS = (
    "com|net|org|gov|edu|info|io|ai|me|tv|co|app|ly|sa|ae|eg|qa|kw|bh|om|jo|lb|iq|ma|dz|tn|uk"
)
_LABEL = "[a-z0-9][a-z0-9-]{0,62}"
_HOST = f"(?:{_LABEL}\\.){{1,6}}"
_ADDRESS = re.compile(
    r"(?<![a-z0-9@._+/-])(?:(?P<scheme>https?://|mailto:)|(?=[a-z0-9]))(?P<address>"
    f"(?:(?:[a-z0-9._+-]{{1,64}}@|www\\.|(?<=//)){_HOST}[a-z]{{2,12}}|{_HOST}(?:{_ENDINGS})"
    r"|(?<=//)[0-9]{1,3}(?:\.[0-9]{1,3}){3})"
    r"(?![a-z0-9@])(?::[0-9]+)?(?:/[a-z0-9._~%+=&?#/-]*(?<![.?]))?)"
    r"|(?<![a-z0-9@._+-])(?P<handle>@(?=[0-9_]{0,30}[a-z])[a-z0-9_]++(?:\.[a-z0-9_]++){0,4})(?!@)",
    re.IGNORECASE | re.ASCII,
)
_MAY_HOLD_ONE = re.compile(r"[./](?:(?<=[A-Za-z0-9]\.)[A-Za-z]{2}|/[0-9])|@[A-Za-z0-9_]")
_PART = re.compile("[A-Za-z]+|[0-9]+|.")
_LONGEST_SPELLED = 2


def _part(text: str) -> str:
    if text.isdigit():
        return verbalize(Code((text,)))
    is_spelled = len(text) <= _LONGEST_SPELLED
    return _WORDS.get(text.lower()) or (" ".join(text.upper()) if is_spelled else text)


def _dictated(address: str) -> str:
    return " ".join(map(_part, _PART.findall(address.rstrip("/"))))


def find_addresses(line: str) -> list[Replacement]:
    """Each address without its scheme. Its signs and digits are vowelized Arabic words."""
    if not _MAY_HOLD_ONE.search(signs_in(line)) or is_english(line):
        return []
    return [
        spaced(line, *match.span(), _dictated(match["address"] or match["handle"]))
        for match in _ADDRESS.finditer(line)
    ]
