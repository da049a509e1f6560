"""The forms of "you" that a woman and a man share in writing, and that one vowel tells apart.

They are the pronoun -ka or -ki, the past tense's -ta or -ti, and anta or anti. The patterns are
in safe Buckwalter, where ``o`` is sukun and ``~`` shadda.
"""

import re
from functools import cache, lru_cache
from itertools import product
from typing import Literal

from asr_textprep.script.buckwalter import to_buckwalter
from asr_textprep.script.letters import DAMMA, FATHA, HEH, KASRA, strip_marks
from asr_textprep.script.tables import CACHED_WORDS, read_table
from asr_textprep.script.words import Word, split_marks

Addressee = Literal["male", "female"]

GENDER_OF: dict[str, Addressee] = {FATHA: "male", KASRA: "female"}
CONSONANT = "[^aiuoFNK~AYM]"
CONJUNCTION = "(?:Oa)?(?:[wf]a)?"
_PROCLITICS = f"{CONJUNCTION}(?:[bl]i|[kl]a|sa(?=[ytnO]))?"

# The stems of a root whose first two letters are 1 and 2, up to its kaf. P is a present's prefix.
_PATTERNS = (
    "1a2[ai] 1u2i 1aA2[ai] 1a2~a Oa1o2a ta1a2~[au] ta1aA2[au] A1ota2a Ano1a2a Asota1o2a "
    "Pa1o2[aiu] Pu1o2[ai] Pu1aA2[ai] Pu1a2~[ai] Pata1a2~a Pata1aA2a P[au]1ota2[ai] Pano1a2i "
    "P[au]sota1o2[ai] 1[aiu]2o 1a2iy 1u2uw 1[ai]2aA [OI][ai]1o2aA ta1o2iy A1oti2aA Asoti1o2aA "
    "ma1o2a ma1o2uw ma1aA2i mu1o2[ai] mu1aA2[ai] mu1a2~[ai] muta1a2~i muta1aA2i mu1ota2[ai] "
    "muno1a2i musota1o2[ai] "
)
# These fit the table, but far more often mean your family, your money, you opened, and so on.
_MORE_OFTEN_YOURS = re.compile(
    f"{_PROCLITICS}(?:(?:Oahol[aiu]|maAl[ai]|ham~a|taraA|faAta)k|fataHot)"
)

# The article would assimilate to a t, so iltizam has none.
_WITH_ARTICLE = re.compile(f"{CONJUNCTION}(?:(?:bi|ka)?A|li)l(?:o(?!t)|i?A|.~)")
_PRONOUN = re.compile(".+k[ai]")
_YOU = re.compile(f"{CONJUNCTION}(?:[kl]a)?(?:Oa|Aa?)not[ai]")
# A last syllable that is closed by the ending (katab-ta, rama-y-ta, sakat-ta) or long (nasi-ta).
# A stem of one syllable never has a, but for las-ta: qul-ta, ji'-ta.
_PAST = re.compile(
    f"{CONJUNCTION}(?:la)?(?:"
    f"(?:(?:A[iu]?|M|{CONSONANT}~?(?:[aiu]|aA|uw|o))+?{CONSONANT}~?[aiu]|{CONSONANT}[iu]|la(?=so))"
    f"(?:{CONSONANT}ot|d?t~)"
    f"|(?![ymt])(?:{CONSONANT}[au]|Ou{CONSONANT}o){CONSONANT}~?iyt"
    ")(?:[ai](?P<object>naA|niy|haA|)|a(?P<u>hu(?:mo|maA|n~a)?)|i(?P<i>hi(?:mo|maA|n~a)?))"
)
# The t of ya'tani and yaqtani is the stem's.
_PRESENT_IN_NI = re.compile(f"{CONJUNCTION}(?:sa|li)?[ytnO]a[Eqbjg]otaniy")


@cache
def _own_endings() -> tuple[frozenset[str], frozenset[str]]:
    """The table's words with their marks, and those that it gives without."""
    entries: dict[str, list[str]] = {"root": [], "stem": [], "letters": []}
    for kind, words, _ in read_table(__file__, "own_endings"):
        entries[kind] += to_buckwalter(words, "safe").split()
    shapes = [
        "".join(parts)
        for pattern in _PATTERNS.replace("P", "[ytnO]").split()
        for parts in product(*(part.strip("[]") for part in re.findall(r"\[.*?]|.", pattern)))
    ]
    stems = [re.sub("([aiu])~", r"~\1", stem) for stem in entries["stem"]]
    stems += (
        shape.replace("1", first).replace("2", second) + "k"
        for shape in shapes
        for first, second, _ in map(tuple, entries["root"])
    )
    return frozenset(stems), frozenset(entries["letters"])


def _is_own(stem: str) -> bool:
    """Whether `stem`, which ends in a kaf or teh without its vowel, is a word in itself."""
    if _MORE_OFTEN_YOURS.fullmatch(stem):
        return False
    marked, bare = _own_endings()
    for start in range(0, len(stem), 2):  # a proclitic is a letter and its vowel
        rest = stem[start:]
        is_listed = rest in marked or re.sub("[aiuo~]", "", rest) in bare
        if is_listed and re.fullmatch(f"{_PROCLITICS}.", stem[: start + 1]):
            return True
    return False


@lru_cache(CACHED_WORDS)
def gender_letter(word: str) -> int | None:
    """Which letter of a fully marked word has the vowel that tells a woman from a man, if any."""
    spelled = to_buckwalter(word, "safe")
    if _YOU.fullmatch(spelled):
        return len(strip_marks(word)) - 1
    suffix = ""
    if not _PRONOUN.fullmatch(spelled):
        past = _PAST.fullmatch(spelled)
        if not past or _PRESENT_IN_NI.fullmatch(spelled):
            return None
        suffix = past[past.lastgroup or "object"]
    at = len(word) - len(suffix) - 1
    if _WITH_ARTICLE.match(spelled) or _is_own(spelled[:at]):
        return None
    return len(strip_marks(word[:at])) - 1


def for_addressee(word: str, addressee: Addressee) -> Word:
    """A word that has a `gender_letter`, as it is said to a woman or a man."""
    (letters, given), at = split_marks(word), gender_letter(word)
    assert at is not None
    marks, is_female = list(given), addressee == "female"
    marks[at] = marks[at][:-1] + (KASRA if is_female else FATHA)
    if letters[at + 1 : at + 2] == HEH and marks[at + 1] != FATHA:  # -hu is -hi after i
        marks[at + 1] = KASRA if is_female else DAMMA
    return Word(letters, tuple(marks))
