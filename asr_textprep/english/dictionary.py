"""A pronouncing dictionary in the form of CMUdict: a word and its ARPAbet phones on each line."""

import re

from asr_textprep.corpus.records import Corpus
from asr_textprep.errors import TextprepError

Pronunciation = tuple[str, ...]

# CMUdict writes the weak vowel of "about" as AH0. It is the only use that is made of stress.
SCHWA = "AX"
_VOWELS = f"{SCHWA} AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW"
PHONES = f"{_VOWELS} B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH".split()
LETTERS = "abcdefghijklmnopqrstuvwxyz'-"
_LONGEST_WORD = 40

_PHONE_OF = (
    {phone: phone for phone in PHONES}
    | {vowel + stress: vowel for vowel in _VOWELS.split() for stress in "012"}
    | {"AH0": SCHWA}
)
_HEADWORD = re.compile(rf"([{LETTERS}]{{1,{_LONGEST_WORD}}})(?:\(\d+\))?")
_COMMENT = re.compile(r"^\s*(?:;;;|# ).*|\s#.*")


def read_dictionary(corpus: Corpus) -> dict[str, list[Pronunciation]]:
    """Each word in lower case, with its pronunciations in the file's order.

    Entries with digits, dots or other signs are not words, and are passed over.
    """
    entries: dict[str, list[Pronunciation]] = {}
    for number, line in corpus.lines():
        if not (fields := _COMMENT.sub("", line).split()):
            continue
        word, *phones = fields
        unknown = [phone for phone in phones if phone.upper() not in _PHONE_OF]
        if unknown or not phones:
            fault = f"{unknown[0]} is not an ARPAbet phone" if unknown else f"{word} has no phones"
            raise TextprepError(
                f"{corpus.name}:{number}: {fault}. Give lines as in CMUdict: file F AY1 L"
            )
        if match := _HEADWORD.fullmatch(word.lower()):
            said = tuple(_PHONE_OF[phone.upper()] for phone in phones)
            entries.setdefault(match[1], []).append(said)
    return entries
