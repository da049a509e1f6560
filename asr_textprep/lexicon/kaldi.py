"""Kaldi's dict directory."""

from collections.abc import Callable, Sequence
from pathlib import Path

from asr_textprep.corpus.files import encode_lines
from asr_textprep.corpus.tags import RESERVED
from asr_textprep.lexicon.entries import INVENTORIES, SILENCE, SPOKEN_NOISE, Entry, Units


def write_dict_directory(
    folder: Path, lexicon: Sequence[Entry], units: Units, spell: Callable[[str], str]
) -> None:
    """Write the files that ``prepare_lang.sh`` reads. `spell` gives the headwords their script.

    The whole inventory is declared, so that lexicons of different texts share one phone table.
    """
    rows = [(spell(word), probability, " ".join(phones)) for word, probability, phones in lexicon]
    rows = sorted((row for row in rows if row[0] not in RESERVED), key=lambda row: row[0])
    files = {
        "lexicon.txt": [f"{word} {phones}" for word, _, phones in rows],
        "lexiconp.txt": [f"{word} {round(p, 4)} {phones}" for word, p, phones in rows],
        "nonsilence_phones.txt": INVENTORIES[units],
        "silence_phones.txt": [SILENCE, SPOKEN_NOISE],
        "optional_silence.txt": [SILENCE],
        "extra_questions.txt": [f"{SILENCE} {SPOKEN_NOISE}", " ".join(INVENTORIES[units])],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in files.items():
        (folder / name).write_bytes(encode_lines(lines))
