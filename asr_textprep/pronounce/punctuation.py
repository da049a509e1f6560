"""The signs that a voice is given: one for each pause between words."""

from collections.abc import Iterable, Sequence

from asr_textprep.utterance import Token

# Of a run of signs, the one that comes first here stands for all.
PUNCTUATION = "?!.;:,"
_PLAIN = {"؛": ";", "؟": "?", "…": ".", "۔": "."} | {sign: sign for sign in PUNCTUATION}


def kept_signs(tokens: Sequence[Token], is_heard: Iterable[bool]) -> dict[int, str]:
    """By its token's place, the sign for each run of pauses that follows a word with phones."""
    runs: list[dict[str, int]] = []
    for place, (token, heard) in enumerate(zip(tokens, is_heard, strict=True)):
        if heard:
            runs.append({})
        elif token.is_pause and runs:
            runs[-1].setdefault(_PLAIN.get(token.text, ","), place)
    return {run[sign]: sign for run in runs if run for sign in [min(run, key=PUNCTUATION.index)]}
