"""The morphemes of other segmenters, which also split off suffixes.

Farasa writes ``w+Al+ktAb`` and ``ktAb+h``, and camel-tools ``w+_Al+_ktAb`` and ``ktAb_+h``. Either
can also have spaces, as in ``w+ ktAb +h``. Farasa only cuts a word, but camel-tools gives a stem in
the spelling that it has alone, which a pronoun changes.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal

from asr_textprep.backmap.groups import Group, joined, slot
from asr_textprep.script.clitics import PREPOSITIONS, pronoun_suffix
from asr_textprep.script.letters import (
    ALEF,
    ALEF_HAMZA_ABOVE,
    ALEF_HAMZA_BELOW,
    ALEF_MAKSURA,
    DAL,
    HAMZA,
    LAM,
    LETTERS,
    MARKS,
    MEEM,
    NOON,
    TATWEEL,
    TEH,
    TEH_MARBUTA,
    WAW,
    WAW_HAMZA,
    YEH,
    YEH_HAMZA,
    strip_marks,
)
from asr_textprep.script.markers import CLITICS
from asr_textprep.script.tables import CACHED_WORDS

Style = Literal["d2", "farasa", "camel"]

_ARABIC = f"[{LETTERS}{MARKS}]"
# In Buckwalter the underscore has been read as a tatweel.
_TIE = f"[_{TATWEEL}]?"
_GOES_ON, _GOES_BACK = re.compile(rf"{_ARABIC}\+{_TIE}$"), re.compile(rf"{_TIE}\+{_ARABIC}")
_TAKES_SUFFIX = re.compile(rf"{_ARABIC}(?:\+{_TIE})?$")
_JOINT = re.compile(rf"{_TIE}\+(?:{_TIE}\+)?{_TIE}")
_WORD = re.compile(
    rf"([^\w+]*)(?:{_JOINT.pattern})?({_ARABIC}+(?:{_JOINT.pattern}{_ARABIC}+)*)(.*)"
)
_PRONOUN = re.compile(f"{pronoun_suffix(first_person=True)}|{NOON}{YEH}")
_AIN = "\N{ARABIC LETTER AIN}"
# min and 'an, whose n merges with what follows: minnaa, and min + maa = mimmaa.
_END_IN_NOON = (MEEM + NOON, _AIN + NOON)
# 'alaa, ilaa and ladaa, whose last vowel becomes ay before a pronoun: 'alayhi.
_END_IN_AY = tuple(
    start + ALEF_MAKSURA for start in (_AIN + LAM, ALEF_HAMZA_BELOW + LAM, ALEF + LAM, LAM + DAL)
)


def _last_letters(stem: str, suffix: str, style: Style, is_genitive: bool) -> Sequence[str]:
    """What the bare stem's last letter can become before `suffix`, the likeliest first."""
    last = stem[-1]
    if last == TEH_MARBUTA:  # madrasa + hu = madrasatuhu
        return [TEH]
    if last == ALEF_MAKSURA:  # mustawaa + hu = mustawaahu
        return [ALEF] if stem not in _END_IN_AY else [""] if suffix == YEH else [YEH]
    if style == "farasa":
        return [last]
    if stem in _END_IN_NOON and suffix[0] in (NOON, MEEM):
        return [""]
    if not _PRONOUN.fullmatch(suffix):
        return [last]
    if last == YEH == suffix:  # fii + ii = fiyya
        return [""]
    if stem.endswith(WAW + ALEF):  # katabuu + hu = katabuuhu, unless it is a noun: quwaahu
        return ["", last] if len(stem) > 3 else [last, ""]
    if stem.endswith(TEH + MEEM):  # katabtum + hu = katabtumuuhu, unless it is a noun: khaatamuhu
        return [last + WAW, last] if len(stem) > 4 and stem[0] != YEH else [last, last + WAW]
    if stem.endswith(ALEF + HAMZA) or last == ALEF_HAMZA_ABOVE:  # its seat shows the case
        seats = [last, YEH_HAMZA, WAW_HAMZA]
        return [YEH_HAMZA] if suffix == YEH else seats[1:] + seats[:1] if is_genitive else seats
    return [last]


def _spellings(pieces: Sequence[str], style: Style, is_genitive: bool) -> list[str]:
    """A stem and its suffixes as one word. Only the last joint can have several spellings."""
    words = [pieces[0]]
    for suffix in pieces[1:]:
        stem = words[0].rstrip(MARKS)
        marks, bare = words[0][len(stem) :], strip_marks(stem)
        if not (bare and strip_marks(suffix)):
            words = [words[0] + suffix]
            continue
        lasts = _last_letters(bare, strip_marks(suffix), style, is_genitive)
        words = [stem[:-1] + (last and last[0] + marks + last[1:]) + suffix for last in lasts]
    return words


@lru_cache(CACHED_WORDS)
def _group(text: str, tokens: int, style: Style) -> Group:
    if not (word := _WORD.fullmatch(text)):
        return Group(text, tokens=tokens)
    pieces, after = _JOINT.split(word[2]), word[3]
    # Before a number or a Latin word, as in l+2020, a proclitic's sign goes. That in C++ stays.
    if (joint := _JOINT.match(after)) and strip_marks(pieces[-1]) in CLITICS:
        return Group(
            word[1] + joined(tuple(pieces[:-1]), pieces[-1]) + after[joint.end() :], tokens=tokens
        )
    clitics: tuple[str, ...] = ()
    while (
        len(pieces) > 1
        and strip_marks(pieces[0]) in CLITICS
        and not (clitics and slot(pieces[0]) <= slot(clitics[-1]))
    ):
        clitics += (pieces.pop(0),)
    is_genitive = any(strip_marks(clitic) in PREPOSITIONS for clitic in clitics)
    stem, *others = _spellings(pieces, style, is_genitive)
    rivals = tuple(joined(clitics, other) for other in others)
    return Group(word[1], clitics, stem, after, tokens, joined(clitics, stem), rivals)


def styled_groups(line: str, style: Style) -> Iterator[Group]:
    """A group for each word of a line in the style of Farasa or camel-tools."""
    run: list[str] = []
    for token in line.split():
        goes_on = run and _GOES_ON.search(run[-1][-3:]) and token[0] in LETTERS
        goes_back = run and _GOES_BACK.match(token) and _TAKES_SUFFIX.search(run[-1][-3:])
        if run and not (goes_on or goes_back):
            yield _group("".join(run), len(run), style)
            run = []
        run.append(token)
    if run:
        yield _group("".join(run), len(run), style)
