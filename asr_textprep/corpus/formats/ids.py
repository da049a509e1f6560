"""Telling utterance ids from the words and numbers that a sentence can start with."""

import re
from collections.abc import Sequence

_AUDIO = r"\.(?:wav|mp3|flac|ogg|opus|m4a|sph|webm|mp4)"
# No word is written so: utt1, spk_a, rec-0007, 1272-128104-0000, a.wav, a hash.
_UNMISTAKABLE = re.compile(
    r"(?=[\w./-][!-~]*$)(?:"
    r"(?:u|utt|utterance|id|seg|segment|sent|spk|clip|rec|sample|audio|file)[-.]?[0-9].*"
    rf"|[^_]+_.*[^_]|.*[a-z][-.]?0[0-9]{{2}}.*|[0-9]+-[0-9]+-0[0-9]{{3}}|.+{_AUDIO}"
    r"|(?=.*[a-f])(?=.*[0-9])[0-9a-f-]{12,})",
    re.IGNORECASE | re.ASCII,
)
# An id among its like, but alone it can be a name, such as MP3 or F-16.
_LETTERS_AND_DIGITS = re.compile(r"(?=.*[0-9])(?:[A-Za-z]|[0-9]+[A-Za-z]+[0-9])[!-~]*")
_INTEGER = re.compile("[0-9]{1,18}")
# A longer number that starts with 0 can be a telephone's.
_LONGEST_PADDED = 8
# So many names in a row, or this share of a file's lines, are no coincidence.
_MANY, _MOST = 5, 0.8


def are_serial(tokens: Sequence[str]) -> bool:
    """Whether all are different integers that fill at least half of their range."""
    numbers = {int(token) for token in tokens if _INTEGER.fullmatch(token)}
    return len(numbers) == len(tokens) > 1 and max(numbers) - min(numbers) < 2 * len(numbers)


def _are_padded(tokens: Sequence[str]) -> bool:
    return (
        len(tokens) > 1
        and len(set(map(len, tokens))) == 1
        and any(token[0] == "0" and len(token) > 1 for token in tokens)
        and (are_serial(tokens) or 2 < len(tokens[0]) <= _LONGEST_PADDED)
    )


def are_ids(tokens: Sequence[str]) -> bool:
    """Whether these tokens, one from each line, can only be ids. A few may be amiss."""
    if 2 * len(set(tokens)) < len(tokens) or not tokens:
        return False
    enough = _MOST * len(tokens)
    short = [token for token in tokens if len(token) < 1000]
    plain = [token for token in short if _UNMISTAKABLE.fullmatch(token)]
    coded = [t for t in short if _LETTERS_AND_DIGITS.fullmatch(t) or _UNMISTAKABLE.fullmatch(t)]
    integers = [token for token in short if _INTEGER.fullmatch(token)]
    counters = [re.findall("[0-9]+|$", token)[-2:][0] for token in coded]
    # a1 and a2 count from the start, and MP3 and MP4 do not.
    are_alike = len(set(coded)) >= _MANY or (are_serial(counters) and min(map(int, counters)) <= 1)
    return (
        len(plain) >= enough
        or (len(coded) >= enough and are_alike)
        or (len(integers) >= enough and _are_padded(integers))
    )
