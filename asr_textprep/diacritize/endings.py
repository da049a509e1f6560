"""Words without their endings, for voices and for readers who leave them off."""

from typing import Literal

from asr_textprep.diacritize.convention import VOWEL_LETTERS, Place, is_complete, places, stays_bare
from asr_textprep.script.letters import ALEF, FATHA, FATHATAN, SHADDA, SUKUN, TANWEEN, WAW
from asr_textprep.script.words import Word

Endings = Literal["full", "pausal", "none"]


def _ending_at(word: Word) -> int:
    """The last letter, or the one before it if tanween stands there: kitaban, 'Amrun."""
    seated = len(word.letters) > 1 and word.marks[-2].endswith(tuple(TANWEEN))
    return len(word.letters) - 1 - (seated and word.letters[-1] in VOWEL_LETTERS + WAW)


def lacks_only_ending(word: Word) -> bool:
    """Whether `word` is as `without_ending` leaves it."""
    if word.letters[0] == ALEF and not any(word.marks):  # it may be a hamza that lacks its vowel
        return False
    last = len(word.letters) - 1
    at = last - (last > 0 and word.letters[last] in VOWEL_LETTERS)
    ending = FATHA
    if places(word.letters)[last - 1] & Place.BEFORE_SILENT_WAW and not word.marks[last - 1]:
        at, ending = last - 1, FATHATAN
    filled = (*word.marks[:at], word.marks[at] + ending, *word.marks[at + 1 :])
    return at > 0 and is_complete(Word(word.letters, filled))


def without_ending(word: Word, endings: Endings) -> Word:
    """`word` as it is said at a pause, or with no mark for its ending. A shadda stays."""
    letters, marks, at = word.letters, list(word.marks), _ending_at(word)
    if len(letters) == 1:
        return word
    ending, marks[at] = marks[at].removeprefix(SHADDA), SHADDA * (SHADDA in marks[at])
    if endings == "pausal" and ending == FATHATAN and at < len(letters) - 1:
        marks[at] += FATHA
    elif endings == "pausal" and not marks[at] and not stays_bare(letters, marks, at):
        marks[at] = SUKUN
    return Word(letters, tuple(marks))
