"""Makes a line's forms of "you" agree with whoever the line, or else the user, says is addressed.

The patterns for marked words are in safe Buckwalter, as in `second_person`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import compress, count
from operator import attrgetter

from asr_textprep.diacritize.convention import agrees
from asr_textprep.diacritize.readings import BARE_WORD, make_reading, merged, own_reading
from asr_textprep.diacritize.second_person import (
    CONJUNCTION,
    CONSONANT,
    GENDER_OF,
    Addressee,
    for_addressee,
    gender_letter,
)
from asr_textprep.script.buckwalter import from_buckwalter, to_buckwalter
from asr_textprep.script.letters import (
    ALEF,
    FATHA,
    FEH,
    KAF,
    KASRA,
    LAM,
    LETTERS,
    TEH,
    TEH_MARBUTA,
    WAW,
    YEH,
    fold,
)
from asr_textprep.script.tables import CACHED_WORDS, Interned, read_table
from asr_textprep.script.words import ATTACHED, WORD, WORD_LETTERS, parse_word
from asr_textprep.utterance import NBest, Reading, Token, Utterance

_LISTED: dict[str, dict[str, Addressee | None]] = {"called": {}, "alone": {}, "title": {}}
for _gender, _kind, _words in read_table(__file__, "addressees"):
    for _word in map(parse_word, _words.split()):
        _key = str(_word) if _kind == "alone" else fold(_word.letters)
        _LISTED[_kind][_key] = {str(g): g for g in GENDER_OF.values()}.get(_gender)

_VOCATIVES = {conjunction + YEH + ALEF for conjunction in ("", WAW, FEH)}
_LEADING_AND = re.compile(f"^[{WAW}{FEH}]{FATHA}")
# Teh marbuta, alone or before "my". After li, ya is an exclamation: ya la-r-raw'a.
_FEMININE_NOUN = re.compile(f"(?!{LAM}{LAM}|{ALEF}{LAM})..+(?:{TEH_MARBUTA}|{TEH}{YEH})")
# A last kaf, or a teh that at most a pronoun follows. Neither comes with the article.
_SECOND_PERSON_LETTERS = re.compile(
    from_buckwalter("(?!(?:w|f)?(?:b?Al[^t]|ll)).+(?:k|[^A]t(?:h|hA|hmA?|hn|nA|ny)?)", "safe")
)
# The same in running text, loosely and fast. It passes over dhalika, tilka and hunaka, a teh after
# a, and a vowel that no such form has. A letter in a rare shape always gets a closer look.
_RARE_LETTERS = "".join(sorted(set(WORD_LETTERS) - set(LETTERS)))
_MAY_HOLD_YOU = re.compile(
    from_buckwalter(
        "[kt{0}](?:(?<=[{0}])|(?<![Aa]t)(?<!Vlk)(?<!Valik)(?<!tilok)(?<!hnAk)(?![uoNK])[{1}]*+"
        "(?:(?<!k)(?<!k.)(?:h|n[{1}]*+(?:A|y))[{1}]*+(?:A|m|n)?[{1}]*+A?)?(?![{2}]))",
        "safe",
    ).format(_RARE_LETTERS, ATTACHED, LETTERS)
)
# How the words that `_SHAPES` finds, and those listed as "alone", can end.
_CUE_ENDING = re.compile(
    from_buckwalter("(?:y|yna|yona|o|p[NF]|m~a)(?:h[iu]|haA|h[iu]mo|naA)?$|haA$", "safe")
)
_SPOKEN_TO: dict[str, Addressee] = {"lahaA": "female", "lahu": "male"}
_TEXT = attrgetter("text")
_TURN_SIGNS, _SENTENCE_ENDS = frozenset(':"«»“”—'), frozenset(".!?؟…")
_COMMAS = frozenset("،,!")
_BEFORE_TITLE = _COMMAS | _TURN_SIGNS | _SENTENCE_ENDS
_LONGEST_NAME = 2
# After a title, these describe someone and name nobody: a teacher of history, a doctor in Cairo.
_NO_NAME = re.compile(from_buckwalter("(?:Al|ll|bAl).+|fy|mn|mE|End|ldY", "safe"))

_CLASSES = {
    "C": CONSONANT,
    "AND": CONJUNCTION,
    "OBJECT": "(?:hi|haA|himo|niy|naA|hu|humo)?",
    # Not the -i of "me" or "my": intazara-ni, ibnat-i.
    "I": "(?:(?<![aou]n)(?<!at)iy|ayo)",
    # A connecting alef that starts neither the article nor a noun such as iqtisad.
    "ALEF": "A[iu]?(?!l[^o]|lo[^t]|.o.i.aA|.?[ot~]{1,2}t?i..?.?aA|sotiy|bon|som[aiu][hk])",
}
# Each is matched against the word before, a space and the word.
_FEMININE = (
    # The present: tadhhab-ina, tabq-ayna. Nouns such as tamrin and tis'in have other shapes.
    ".* {AND}(?:sa)?t[au](?!.*y~iyna)(?:{C}o|{C}~?[aiu])*{C}~?(?:[aiu]|aA|iy|uw){C}~?iyna{OBJECT}",
    ".* {AND}(?:sa)?ta(?:{C}o{C}|r)ayona{OBJECT}",
    # It loses its -na after these. A verb whose own last letter is yeh would show a or nothing.
    "{AND}(?:lamo|lano|Oano|kayo|likayo) t[au].+{I}{OBJECT}",
    # After la such a verb keeps its yeh (la tashtari, she does not buy), so other shapes count.
    "{AND}laA t(?:[au](?:ta)?(?:{C}o(?!ta)|{C}a(?={C}~)){C}~?[aiu]{C}{I}|a{C}(?:uw|aA){C}{I}|.+ayo)"
    "{OBJECT}",
    # The imperative: ijlis-i, and sa'id-i-ni.
    ".* {AND}{ALEF}{C}[o~].*(?:[aiu]|taA|iy){C}~?{I}{OBJECT}",
    ".* {AND}(?![ytnm])(?:(?:Oa{C}o{C}|{C}aA{C}|{C}a{C}~)i|Oa{C}iy){C}iyniy",
    # You, and a feminine participle or adjective: anti muta'akkida.
    "{AND}(?:Oanot|[IO][ai]n~ak|kunot|lasot)[ai] (?:mu.+|{C}aA{C}i{C}|{C}a{C}iy{C})ap[NF]",
)
# The imperative of a sound verb, which to a woman would end in yeh: ijlis, intabih. The
# past tense ends in sukun too, in -at and -tum.
_MASCULINE = (
    ".* {AND}{ALEF}{C}[o~](?:{C}?[aiu]|{C}o)+(?<=[aiu])(?![wyp]){C}(?<!at)(?<![hkt][ui]m)o",
)
_SHAPES: dict[Addressee, re.Pattern[str]] = {
    "female": re.compile("|".join(_FEMININE).format(**_CLASSES)),
    "male": re.compile("|".join(_MASCULINE).format(**_CLASSES)),
}


def _may_be_second_person(token: str) -> bool:
    if BARE_WORD.fullmatch(token):
        return bool(_SECOND_PERSON_LETTERS.fullmatch(token))
    if not WORD.fullmatch(token):
        return False
    if reading := own_reading(token):
        return gender_letter(reading.text) is not None
    return bool(_SECOND_PERSON_LETTERS.fullmatch(parse_word(token).letters))


def _may_be_cue(word: str) -> bool:
    return bool(
        _CUE_ENDING.search(word)
        or gender_letter(word) is not None
        or word.startswith(YEH + FATHA + ALEF)
    )


# These spare nearly every running word a closer look.
_CANDIDATES, _MAY_BE_CUE = Interned(_may_be_second_person), Interned(_may_be_cue)


def _typed_gender(reading: Reading) -> Addressee | None:
    at = gender_letter(reading.text)
    return None if at is None else GENDER_OF.get(reading.typed.marks[at][-1:])


@lru_cache(CACHED_WORDS)
def _cue(before: Reading | None, word: Reading) -> Addressee | None:
    """Whom a word shows to be addressed, given the word before it."""
    if typed := _typed_gender(word):
        return typed
    letters = fold(word.letters)
    if before and before.letters in _VOCATIVES:
        if letters in _LISTED["called"]:
            return _LISTED["called"][letters]
        if _FEMININE_NOUN.fullmatch(word.letters):
            return "female"
    if letters.startswith(YEH + ALEF) and letters[2:] in _LISTED["called"]:  # typed as one word
        return _LISTED["called"][letters[2:]]
    if listed := _LISTED["alone"].get(_LEADING_AND.sub("", word.text)):
        return listed
    pair = to_buckwalter(f"{before.text if before else ''} {word.text}", "safe")
    return next((gender for gender, shape in _SHAPES.items() if shape.fullmatch(pair)), None)


def _title_cue(
    tokens: Sequence[Token], best: Sequence[Reading | None], at: int
) -> Addressee | None:
    """Whom a clause that starts `at` addresses, if it is only a title and a name: Miss Layla."""
    if not (title := best[at]) or not (gender := _LISTED["title"].get(fold(title.letters))):
        return None
    for i in range(at + 1, min(at + 2 + _LONGEST_NAME, len(tokens))):
        if tokens[i].text in _COMMAS:
            return gender
        if tokens[i].event or (i == at + 1 and (w := best[i]) and _NO_NAME.fullmatch(w.letters)):
            break
    return None


def _turns(
    tokens: Sequence[Token], best: Sequence[Reading | None]
) -> Iterator[list[tuple[range, set[Addressee]]]]:
    """For each speaker's turn, the places of each of its sentences and the cues that it holds."""
    sentences: list[tuple[range, set[Addressee]]] = []
    cues: set[Addressee] = set()
    start, before, last_cue = 0, None, -2
    for i, (token, word) in enumerate(zip(tokens, best, strict=True)):
        is_called = before is not None and before.letters in _VOCATIVES
        if word and (is_called or _MAY_BE_CUE[word.text]) and (cue := _cue(before, word)):
            cues.add(cue)
            last_cue = i
        if (i == 0 or tokens[i - 1].text in _BEFORE_TITLE) and (cue := _title_cue(tokens, best, i)):
            cues.add(cue)
        # In "ya Maryam: ..." the same speaker goes on.
        ends_turn = token.text in _TURN_SIGNS and not (token.text == ":" and last_cue == i - 1)
        if ends_turn or token.text in _SENTENCE_ENDS:
            sentences.append((range(start, i), cues))
            # A colon and the quotation mark after it open one turn.
            start, cues = i, cues if i == start + 1 and not before else set()
        if ends_turn:
            yield sentences
            sentences = []
            told = to_buckwalter(before.text, "safe") if before and token.text == ":" else ""
            if told in _SPOKEN_TO:  # he said to her:
                cues = cues | {_SPOKEN_TO[told]}
        before = word
    yield [*sentences, (range(start, len(tokens)), cues)]


def _addressees(
    tokens: Sequence[Token], readings: Sequence[NBest], default: Addressee | None
) -> list[Addressee | None]:
    """Who is addressed at each token: by its sentence's cues, or else by those of the turn."""
    found: list[Addressee | None] = []
    for turn in _turns(tokens, [next(iter(own), None) for own in readings]):
        all_cues = set[Addressee]().union(*(cues for _, cues in turn))
        for places, own in turn:
            cues = own or all_cues
            found += [next(iter(cues), default) if len(cues) < 2 else None] * len(places)
    return found


def last_addressee(utterance: Utterance, default: Addressee | None) -> Addressee | None:
    """Who is addressed at the end of an utterance that has its readings."""
    return [default, *_addressees(utterance.tokens, utterance.readings, default)][-1]


def _said_to(addressee: Addressee, reading: Reading) -> Reading:
    if gender_letter(reading.text) is None:
        return reading
    word = for_addressee(reading.text, addressee)
    if not agrees(reading.typed, word):
        return reading
    return make_reading(reading.token, str(word), reading.split)


def make_agree(utterance: Utterance, default: Addressee | None) -> None:
    """Give the readings of "you" their addressee's gender, and fill in `gendered`.

    Typed marks stand. Where neither the line nor `default` tells, the engine's choice does.
    """
    if not _MAY_HOLD_YOU.search(utterance.text):
        return
    tokens, readings = utterance.tokens, utterance.readings
    forms = [
        (i, best)
        for i in compress(count(), map(_CANDIDATES.__getitem__, map(_TEXT, tokens)))
        if readings[i] and gender_letter((best := next(iter(readings[i]))).text) is not None
    ]
    if not forms:
        return
    known = {i for i, best in forms if _typed_gender(best)}
    if open_ := [(i, best) for i, best in forms if i not in known]:
        addressees, row = _addressees(tokens, readings, default), list(readings)
        for i, best in open_:
            if addressee := addressees[i]:
                row[i] = merged(partial(_said_to, addressee), row[i])
            if addressee or best.text.endswith(KASRA):  # a man is what an engine falls back on
                known.add(i)
        utterance.readings = row
    utterance.gendered = [i for i, best in forms if i in known and best.letters[-1] in (KAF, TEH)]
