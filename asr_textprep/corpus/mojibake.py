"""Arabic that some program once read in the wrong encoding, and then saved as Unicode."""

import re

from asr_textprep.script.letters import LETTERS, MARKS

# Without the letters of other languages, whose bytes are common signs.
_STANDARD = re.sub("[^\u0621-\u0652]", "", LETTERS + MARKS)
_ARABIC = re.compile(f"[{LETTERS}]")


def _misread(text: str, written_as: str, read_as: str) -> str:
    return text.encode(written_as, "ignore").decode(read_as, "ignore")


def _two_letters_of_utf_8(*read_as: str) -> re.Pattern[str]:
    """In UTF-8 a letter is two bytes, of which the first is D8 or D9."""
    seconds: dict[str, str] = {}
    for pair in (_misread(letter, "utf-8", wrong) for letter in _STANDARD for wrong in read_as):
        seconds[pair[0]] = seconds.get(pair[0], "") + re.escape(pair[1:])
    letter = "|".join(f"{first}[{own}]" for first, own in seconds.items())
    return re.compile(f"(?:{letter}){{2,10}}")


_ACCENTED = _misread(_STANDARD, "windows-1256", "latin-1")
_UTF_8_AS_ARABIC = _two_letters_of_utf_8("windows-1256")
_UTF_8_AS_LATIN = _two_letters_of_utf_8("latin-1", "windows-1252")
# Excel on a Mac opens a CSV file so.
_UTF_8_AS_MAC = _two_letters_of_utf_8("mac-roman")
# A whole word of accented letters, which no European language has.
_ARABIC_AS_LATIN = re.compile(rf"(?<!\w)[{_ACCENTED}]{{3,20}}(?!\w)")
# Each kind has one of these characters, and then one that is neither ASCII nor a common letter.
_SIGN = re.compile(f"[\u0637\u0638\u00ff\u0178{_ACCENTED}][^\0-\x7f\u0621-\u0652]")


def may_be_garbled(text: str) -> bool:
    """A quick test, which holds for any text that has a garbled piece."""
    return bool(_SIGN.search(text))


def mojibake_in(text: str) -> str | None:
    """For a message: a garbled piece of `text`, how it came to be, and how to undo that."""
    if not may_be_garbled(text):
        return None
    if match := _UTF_8_AS_ARABIC.search(text):
        written_as, read_as, undo = "UTF-8", "Windows-1256", "windows-1256"
    elif match := _UTF_8_AS_LATIN.search(text):
        written_as, read_as, undo = "UTF-8", "Latin-1 or Windows-1252", "windows-1252"
    elif match := _UTF_8_AS_MAC.search(text):
        written_as, read_as, undo = "UTF-8", "Mac Roman", "macintosh"
    elif not _ARABIC.search(text) and (match := _ARABIC_AS_LATIN.search(text)):
        written_as, read_as, undo = "Windows-1256", "Latin-1", "latin1"
    else:
        return None
    return (
        f"{match[0]} is Arabic in {written_as} that was once read as {read_as} and saved so. "
        f"Get the original file, or undo that with iconv -f utf-8 -t {undo}."
    )
