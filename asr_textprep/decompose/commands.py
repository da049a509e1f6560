"""Keeps the bare alef of a command: uktub, "write!", is no careless aktubu, "I write".

Prose has few commands, so the n-gram model puts the hamza on. The diacritizer knows better.
"""

import re
from collections.abc import Iterable

from asr_textprep.diacritize.vowelizer import Vowelizer
from asr_textprep.script.clitics import CONJUNCTION
from asr_textprep.script.letters import ALEF, ALEF_HAMZA_ABOVE, LAM, strip_marks
from asr_textprep.utterance import Utterance

_LIKE_A_COMMAND = re.compile(f"{CONJUNCTION}?{ALEF}(?!{LAM}{ALEF})...")


def _doubtful(utterance: Utterance) -> list[int]:
    """The places of respelled words that can be commands, unless the line has a plain slip too."""
    places = []
    for place, (token, parse) in enumerate(zip(utterance.tokens, utterance.parses, strict=True)):
        if parse and token.text != parse.letters != (typed := strip_marks(token.text)):
            with_hamza = typed.replace(ALEF, ALEF_HAMZA_ABOVE, 1)
            if parse.letters != with_hamza or not _LIKE_A_COMMAND.match(typed):
                return []
            places.append(place)
    return places


def keep_commands(utterances: Iterable[Utterance], vowelize: Vowelizer) -> None:
    """Take back each such hamza that the diacritizer would not put on."""
    asked = [(u, places) for u in utterances if (places := _doubtful(u))]
    copies = [Utterance(u.raw, u.text, fields=u.fields, tokens=u.tokens) for u, _ in asked]
    vowelize(copies, only=[places for _, places in asked])
    for (utterance, places), copy in zip(asked, copies, strict=True):
        utterance.parses = parses = list(utterance.parses)
        for place in places:
            reading, parse = next(iter(copy.readings[place])), parses[place]
            if parse and reading.letters == strip_marks(reading.token):
                parses[place] = parse._replace(letters=reading.letters)
