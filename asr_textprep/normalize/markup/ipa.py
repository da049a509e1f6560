"""The IPA of SSML's ``phoneme``, as phone symbols and as vowelized Arabic."""

import re
import unicodedata

from asr_textprep.script.letters import (
    ALEF,
    ALEF_HAMZA_ABOVE,
    ALEF_HAMZA_BELOW,
    ALEF_MADDA,
    ALEF_MAKSURA,
    FATHA,
    HAMZA,
    KASRA,
    LAM,
    LETTERS,
    SHADDA,
    SUKUN,
    TEH_MARBUTA,
    WAW,
    YEH,
    strip_marks,
)
from asr_textprep.script.tables import read_table

_ROWS = read_table(__file__, "ipa")
_SYMBOLS = {sound: symbol for symbol, _, sounds in _ROWS for sound in sounds.split()}
_WRITTEN = {symbol: written for symbol, written, _ in _ROWS}
_SOUND = re.compile(f"({'|'.join(sorted(_SYMBOLS, key=len, reverse=True))})ˤ?(ː?)")
# Stress, syllable breaks, ties, aspiration and accents.
_IGNORED = re.compile("[ˈˌ'./\\[\\]‿ʰʲʷˑ\u0300-\u036f-]")
_VARIANTS = str.maketrans({":": "ː", "ˁ": "ˤ", "ɚ": "ər", "ɝ": "ər", "_": " "})
_LONG = {"A": ALEF, "I": YEH, "U": WAW}
# Two vowels in a row have a glide between them, or the second is one.
_GLIDES = (("(?<=[aA])[iI]", "y"), ("(?<=[aA])[uU]", "w"), ("ii", "I"), ("uu", "U"), ("aa", "A"))
_HIATUS = re.compile("([aiuAIU])(?=[aiuAIU])")
_SYLLABLE = re.compile(r"([^aiuAIU])(\1?)([aiuAIU]?)")
_SEATS = (
    (HAMZA + FATHA + ALEF, ALEF_MADDA),
    (HAMZA + KASRA, ALEF_HAMZA_BELOW + KASRA),
    (HAMZA, ALEF_HAMZA_ABOVE),
)
_HAMZAS = "\u0624\u0626" + ALEF_HAMZA_ABOVE + ALEF_HAMZA_BELOW
_SOUNDS_OF = {
    letter: "".join(symbol for symbol, own in _WRITTEN.items() if own == letter)
    for letter in LETTERS
} | dict.fromkeys(_HAMZAS, "C")
_WORD = re.compile(f"[{LETTERS}]{{1,20}}")


def _symbols(word: str) -> str:
    symbols = ""
    for sound, is_long in _SOUND.findall(word):
        own = _SYMBOLS[sound]
        symbols += own if not is_long else own.upper() if own in "aiu" else own * 2
    for vowels, glide in _GLIDES:
        symbols = re.sub(vowels, glide, symbols)
    return _HIATUS.sub(lambda m: m[1] + {"i": "y", "u": "w"}.get(m[1].lower(), "C"), symbols)


def phone_symbols(ipa: str) -> list[str]:
    """The symbols of each word, or none if `ipa` holds anything that is no sound."""
    words = _IGNORED.sub("", unicodedata.normalize("NFC", ipa)).translate(_VARIANTS).split()
    if len(words) > 1 and all(_SOUND.fullmatch(word) for word in words):  # spaced phones
        words = ["".join(words)]
    return [] if any(_SOUND.sub("", word) for word in words) else list(map(_symbols, words))


def _marks(doubled: str, vowel: str) -> str:
    return SHADDA * bool(doubled) + (_WRITTEN[vowel.lower()] if vowel else SUKUN * (not doubled))


def _on_letters(symbols: str, letters: str) -> str | None:
    """`letters` with the marks that make them sound as `symbols`, if there are such marks."""
    patterns = []
    for i, letter in enumerate(letters):
        sounds = _SOUNDS_OF[letter] or "t" * (letter == TEH_MARBUTA)
        said = f"([{sounds}])([{sounds}]?)([aiuAIU]?)" if sounds else "(?!)()()()"
        if letter == ALEF_MADDA:
            silent = "CA"
        elif letter in (ALEF, ALEF_MAKSURA):
            silent = "" if i else "C?[aiu]"
        elif letter in (WAW, YEH):
            silent = "(?<=U)" if letter == WAW else "(?<=I)"
        else:  # a final teh marbuta, or the article's lam before a doubled letter
            silent = {TEH_MARBUTA: "h?", LAM: "(?=[tvdVrzscSDTZn]{2})"}.get(letter, "(?!)")
        patterns.append(f"(?:{silent}|{said})")
    if not (match := re.fullmatch("".join(patterns), symbols)):
        return None
    groups = match.groups()
    return "".join(
        letter + (_marks(doubled, vowel) if sound else "")
        for letter, sound, doubled, vowel in zip(
            letters, groups[::3], groups[1::3], groups[2::3], strict=True
        )
    )


def spelling(symbols: str, written: str) -> str:
    """The `written` word with the marks of these phones, or else a spelling by their sound."""
    letters = strip_marks(written)
    if _WORD.fullmatch(letters) and (marked := _on_letters(symbols, letters)):
        return marked
    # A last vowel is written long, or it would be taken for an ending and dropped at a pause.
    symbols = symbols[:-1] + (symbols[-1].upper() if symbols[-1] in "aiu" else symbols[-1])
    word = "".join(
        _WRITTEN[sound] + _marks(doubled, vowel) + _LONG.get(vowel, "")
        for sound, doubled, vowel in _SYLLABLE.findall("C" * (symbols[0] in "aiuAIU") + symbols)
    )
    seated = (seat + word.removeprefix(old) for old, seat in _SEATS if word.startswith(old))
    return next(seated, word)
