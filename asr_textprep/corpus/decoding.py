"""From bytes to lines, within the limits on their length."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

from asr_textprep.errors import TextprepError
from asr_textprep.script.words import CLUSTER

# In characters.
LONGEST_LINE, LONGEST_TOKEN = 2_000_000, 10_000
# In Arabic letters with no space between. A network takes memory for each letter of a batch.
LONGEST_WORD = 500

_BLOCK = 1 << 16
# In UTF-16, Latin and Arabic letters are ASCII bytes beside a 0 and a 6.
_NOT_ASCII = re.compile(rb"[\0\6\x80-\xff]")
# Not ISO 8859-6, which is rare, and which a short text of Windows-1256 can pass for.
_ARABIC_ENCODINGS = ("utf-16", "utf-32", "windows-1256")
# A line of Windows-1256 usually scores above this, and UTF-8 with a damaged byte below it.
_LEAST_CONFIDENCE = 0.1
# NUL is valid UTF-8, but in text it means UTF-16. The others stand for undecodable bytes.
_UNDECODED = "[\0\udc80-\udcff]"
# Any byte is valid Windows-1256, and there every Arabic letter of UTF-8 starts with tah or zah.
_UTF_8_IN_WINDOWS_1256 = "(?:[\u0637\u0638][^\0-\x7f]){4}"
_COMPRESSED = re.compile(rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd")
_OFFICE = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0|%PDF-")
_REMEDY = "Check --encoding (utf-8, windows-1256, utf-16-le...), or mend the file."


def check_length(text: str, place: str) -> None:
    """Refuse a line, a token or a word that is past its limit."""
    if len(text) > LONGEST_LINE:
        raise TextprepError(
            f"{place}: the line has over {LONGEST_LINE:,} characters. Cut it into sentences."
        )
    if len(text) <= LONGEST_WORD or max(map(len, text.split()), default=0) <= LONGEST_WORD:
        return
    for token in (token for token in text.split() if len(token) > LONGEST_WORD):
        if len(token) > LONGEST_TOKEN:
            raise TextprepError(
                f"{place}: a token has over {LONGEST_TOKEN:,} characters with no space. Remove it."
            )
        if len(CLUSTER.findall(token)) > LONGEST_WORD:
            raise TextprepError(
                f"{place}: {token[:20]}... has over {LONGEST_WORD} letters with no space. "
                "Put spaces in, or remove it."
            )


def detect_encoding(stream: IO[bytes]) -> str:
    """Judged from the first bytes that are not ASCII. In doubt it is UTF-8, which is checked."""
    blocks = iter(partial(stream.read, _BLOCK), b"")
    found = next(filter(None, map(_NOT_ASCII.search, blocks)), None)
    sample = found.string[found.start() & ~1 :] + next(blocks, b"") if found else b""
    if not re.search(
        f"\6|{_UNDECODED}", codecs.utf_8_decode(sample, "surrogateescape", len(sample) < _BLOCK)[0]
    ):
        return "utf-8"  # the detector would agree, and take as long as a short run
    import chardet

    guess = chardet.detect(sample)
    name = str(guess["encoding"]).lower()
    is_sure = name.startswith(_ARABIC_ENCODINGS) and guess["confidence"] >= _LEAST_CONFIDENCE
    return name if is_sure else "utf-8"


def _refusal(fault: str, encoding: str) -> str:
    if fault == "\0":
        return "holds a NUL byte, so it is damaged or in another encoding"
    if len(fault) > 1:
        return f"is UTF-8, but the file is read as {encoding}, so it may mix the two"
    return f"not {encoding} text, so it is damaged or in another encoding"


def line_blocks(stream: Any, name: str, encoding: str) -> Iterator[list[str]]:
    """The whole lines that each read brings, so that none waits for later input."""
    decode = codecs.getincrementaldecoder(encoding)("surrogateescape")
    decoder = io.IncrementalNewlineDecoder(decode, translate=False)
    is_windows = codecs.lookup(encoding).name == "cp1256"
    faults = re.compile(_UNDECODED + f"|{_UTF_8_IN_WINDOWS_1256}" * is_windows)
    rest, done, ends_in_cr, data = "", 0, None, True
    while data:
        data = stream.read1(_BLOCK)
        if not (done or rest) and _COMPRESSED.match(data):
            raise TextprepError(f"{name} is compressed. Unpack it, or name it .gz, .bz2 or .xz.")
        if not (done or rest) and _OFFICE.match(data):
            raise TextprepError(
                f"{name} is a spreadsheet, a document or a zip. Save it as CSV or text."
            )
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeError:
            raise TextprepError(f"{name}: not {encoding} text. {_REMEDY}") from None
        # Old Macs end lines with CR. In any other file, a stray one is a space within its line.
        if ends_in_cr is None and ("\n" in text or "\r" in text):
            ends_in_cr = text.count("\r") > 2 * text.count("\n")
        if ends_in_cr:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if fault := faults.search(text):
            number = done + text.count("\n", 0, fault.start()) + 1
            raise TextprepError(f"{name}:{number}: {_refusal(fault[0], encoding)}. {_REMEDY}")
        text = rest + text
        *lines, rest = text.split("\n")
        if len(rest) > LONGEST_LINE:
            check_length(rest, f"{name}:{done + len(lines) + 1}")
        lines += [rest] if rest and not data else []
        done += len(lines)
        # Joined files have a byte order mark at the start of each part.
        if "\r" in text or "\ufeff" in text:
            lines = [line.rstrip("\r").removeprefix("\ufeff") for line in lines]
        yield lines
