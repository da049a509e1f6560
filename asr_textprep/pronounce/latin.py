"""A token in Latin letters as it is said: its English words, its acronyms and its digits."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from asr_textprep.models.handles import ModelHandle
from asr_textprep.models.kinds import ENGLISH, LOADERS
from asr_textprep.normalize.numbers.declension import Case, State
from asr_textprep.normalize.numbers.words import cardinal
from asr_textprep.pronounce.accent import in_arabic
from asr_textprep.script.tables import read_table
from asr_textprep.script.words import parse_word

if TYPE_CHECKING:
    from asr_textprep.english.model import Sounded

_MODEL = ModelHandle(LOADERS[ENGLISH.name], None)
_NAMES = {sign: str(parse_word(name)) for sign, name in read_table(__file__, "latin_names")}
_ARABIC_NAMES = {
    spelling: str(parse_word(name))
    for spellings, name in read_table(__file__, "arabic_names")
    for spelling in spellings.split()
}
# An address may join two: ahmedali.
_ARABIC_NAME = re.compile("({0})({0})?".format("|".join(_ARABIC_NAMES)))
# Unicode does not take these apart into a plain letter and an accent.
_PLAIN = str.maketrans(
    dict(zip("’øØłŁđĐðıħĦ", "'oOlLdDdihH", strict=True))
    | {"ß": "ss", "æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "þ": "th", "Þ": "Th"}
)
_DOTTED_INITIALS = re.compile(r"(?:[A-Za-z]\.)+[A-Za-z]")
# No word is longer than 30 letters, and the search takes a step for each.
_WORD = "(?:Mc(?=[A-Z]))?(?:[A-Z]'?)?[a-z](?:'?[a-z]){0,29}"
_PART = re.compile(
    "[Xx](?=[bcdfgj-np-tvwz])"  # Xbox
    rf"|[A-Z]{{2,30}}'?s(?![a-z])|{_WORD}|[A-Z](?:'?[A-Z]){{0,29}}(?![a-z])"
    "|[1-9][0-9]{1,3}(?![0-9])|."
)
_PLURAL_ACRONYM = re.compile("([A-Z]{2,})'?s")
_PLURAL_ENDING = in_arabic([("s", ["Z"])])
# PlayStation, Wi-Fi, iPhone, O'Brien
_COMPOUND = re.compile("(?=.{2,30}$)(?!.*[A-Z]{2})[A-Za-z]+(?:[-'][A-Za-z]+)*")
_LONGEST_ACRONYM = 3
_SHORT_WORDS = frozenset(
    word for (row,) in read_table(__file__, "capitals") for word in row.split()
)
# Capitals that no syllables fit are an acronym too: NASA is a word, but UNHCR and HDMI are not.
_UNSAYABLE = re.compile(
    "[^AEIOUY]{4}|[^AEIOUYS][^AEIOUY][^AEIOUYS]$|^[^AEIOUYS][^AEIOUYLRHW]|[AEIOU]{3}"
)
# But NIGHT and WORLD are words: the model gives them more than this log10 score for each letter.
_FAMILIAR = -1.25
# By how much, in log10, a compound must score above its parts to be read as one word.
_WHOLE_MARGIN = 2


def _plain(token: str) -> str:
    plain = unicodedata.normalize("NFKD", token).translate(_PLAIN)
    plain = plain.encode("ascii", "ignore").decode()
    return plain.replace(".", " ") if _DOTTED_INITIALS.fullmatch(plain) else plain


def _as_arabic_names(part: str) -> list[str]:
    """The readings of the one or two Arabic names that `part` is. AMR is an acronym."""
    is_acronym = part.isupper() and len(part) <= _LONGEST_ACRONYM and part not in _SHORT_WORDS
    match = None if is_acronym else _ARABIC_NAME.fullmatch(part.lower())
    return [_ARABIC_NAMES[name] for name in match.groups() if name] if match else []


def _may_be_word(part: str) -> bool:
    if _as_arabic_names(part):
        return False
    is_acronym = part.isupper() and "'" not in part and part not in _SHORT_WORDS
    shortest = _LONGEST_ACRONYM + 1 if is_acronym else 2
    return len(part) >= shortest and bool(re.search("[aeiouy]", part.lower()))


def _candidates(plain: str) -> list[str]:
    """What the model is asked about: the parts that may be words, and a compound as a whole."""
    words = [part for part in _PART.findall(plain) if _may_be_word(part)]
    return [*words, plain] if words and _COMPOUND.fullmatch(plain) else words


def _is_word(part: str, sounded: "Sounded") -> bool:
    is_odd = part.isupper() and _UNSAYABLE.search(part)
    return bool(sounded.phones) and not (is_odd and sounded.log_prob < _FAMILIAR * (len(part) + 1))


def _say_part(part: str, read: Mapping[str, "Sounded"]) -> list[str]:
    if part.isdigit() and len(part) > 1:  # COVID-19
        number = cardinal(int(part), Case.GENITIVE, State.PAUSAL)
        return [str(parse_word(word)) for word in number.split()]
    if not part.isupper() and part.lower() in _NAMES:  # Dr
        return [_NAMES[part.lower()]]
    if names := _as_arabic_names(part):
        return names
    if plural := _PLURAL_ACRONYM.fullmatch(part):  # PDFs
        *names, last = _spelled(plural[1])
        return [*names, last + _PLURAL_ENDING]
    if _may_be_word(part) and _is_word(part, sounded := read[part.lower()]):
        return [in_arabic(sounded.pairs)]
    return _spelled(part)


def _spelled(part: str) -> list[str]:
    return [_NAMES[sign] for sign in part.lower() if sign in _NAMES]


def _say(plain: str, read: Mapping[str, "Sounded"]) -> tuple[str, ...]:
    parts, asked = _PART.findall(plain), _candidates(plain)
    if len(parts) > 1 and plain in asked:
        apart = sum(read[word.lower()].log_prob for word in asked[:-1])
        if read[plain.lower()].log_prob > apart + _WHOLE_MARGIN:
            return (in_arabic(read[plain.lower()].pairs),)
    return tuple(word for part in parts for word in _say_part(part, read))


def say_latin(tokens: Collection[str]) -> dict[str, tuple[str, ...]]:
    """For each token, vowelized Arabic words that sound like it: none if it is in another script.

    The model is loaded only when there is a word for it, and reads many far faster than one by one.
    """
    plain = {token: _plain(token) for token in tokens}
    words = list({word.lower() for text in plain.values() for word in _candidates(text)})
    read = dict(zip(words, _MODEL.get().read(words), strict=True)) if words else {}
    return {token: _say(text, read) for token, text in plain.items()}
