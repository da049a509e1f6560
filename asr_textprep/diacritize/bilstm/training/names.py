"""Foreign names in the teacher's labels, as modern speech has them."""

import re

from asr_textprep.diacritize.bilstm.training.labels import Target
from asr_textprep.diacritize.convention import LABELS, with_sukuns
from asr_textprep.script.clitics import SPLITS, WITH_ARTICLE
from asr_textprep.script.letters import (
    ALEF,
    FATHA,
    HAMZA,
    HEH,
    KASRA,
    LAM,
    SEEN,
    SHADDA,
    SUKUN,
    TEH_MARBUTA,
    WAW,
    YEH,
)
from asr_textprep.script.words import Word, parse_word

_COULD_BE_NAME = re.compile(f"(?!{WITH_ARTICLE}).{{4,}}[^{TEH_MARBUTA}{HEH}{HAMZA}]")
_FINAL_IYA = re.compile(f"(?<=[{ALEF}{WAW}{YEH}].){KASRA}(?={YEH}{FATHA}{ALEF}$)")
# Shorter words with a cluster are Arabic ones that lean on the word before: bnu, wa-hwa.
_SHORTEST = 4


def as_name(word: Word, target: Target) -> Word:
    """`word` without its ending, if `target` has its stem only as a foreign name.

    The vowelized texts decline such names, but modern speech does not. Short words, and those that
    end as Arabic ones often do, are more likely gaps in the analyser.
    """
    letters, labels = word.letters, [mark.replace(SUKUN, "") for mark in word.marks]
    if not _COULD_BE_NAME.fullmatch(letters) or SHADDA in labels[-1]:
        return word
    bits = [1 << LABELS.index(label) for label in labels[:-1]]
    endings = target.alternatives[(target.alternatives[:, :-1] & bits > 0).all(1), -1]
    is_name = len(endings) and (endings == 1 << LABELS.index("")).all()
    return Word(letters, with_sukuns(letters, [*labels[:-1], ""])) if is_name else word


def in_arabic_syllables(word: Word, target: Target) -> Word:
    """`word` with the syllables that vowelized modern texts give to foreign words.

    The analyser copies a foreign word's clusters, but writers break them with a kasra, except after
    s: biriitaanyaa, not briitaaniyaa. They also write -yaa after a long syllable.
    """
    letters, marks = word.letters, list(word.marks)
    if len(letters) < _SHORTEST:
        return word
    splits = int(target.bits[0, 1])
    stem = min((s.clitic_count for i, s in enumerate(SPLITS) if splits >> i & 1), default=0)
    for i, letter in enumerate(letters[:-1]):
        # After a proclitic, a lam is the article's, or that of command.
        is_onset = i == 0 or marks[i - 1] == SUKUN or (i == stem and letter != LAM)
        if is_onset and marks[i] == SUKUN and letter != SEEN:
            marks[i] = KASRA
    return parse_word(_FINAL_IYA.sub(SUKUN, str(Word(letters, tuple(marks)))))
