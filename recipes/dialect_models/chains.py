"""Composes negated verbs, which the labels have few of, from the verbs in DIALECT-words.tsv.

Each is ma-, a verb with its particle, perhaps an object, and -ʃ: bi+tħibb, mabi+tħibbiʃ.
"""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from asr_textprep.script.letters import ALEF, HEH, MEEM, NOON, TEH, TEH_MARBUTA, WAW, YEH

SHEEN = "\u0634"
PARTICLES = {"egyptian": "(?:bi|b|ha|h)", "levantine": "(?:bi|b)", "moroccan": "(?:ka|kaː)"}
OBJECTS = {HEH + ALEF: "ha", NOON + YEH: "ni", NOON + ALEF: "na"}
CONSONANT = "(?:[^aeiouəː+]ˤ?)"


def with_suffix(dialect: str, verb: str, suffix: str) -> str:
    """A last vowel grows long before a suffix. In Cairo, earlier long vowels then grow short."""
    if dialect == "egyptian":
        verb = verb.replace("eː", "i").replace("oː", "u").replace("ː", "")
    if verb[-1] in "aiu":
        return f"{verb}ː{suffix}"
    if dialect != "moroccan" and re.search(f"{CONSONANT}{{2}}$", verb):  # three never meet
        return verb + ("a" if dialect == "egyptian" and suffix == "ha" else "i") + suffix
    return verb + suffix


def chains(dialect: str, rows: list[str], rng: random.Random) -> Iterator[str]:
    for word, forms in (row.split("\t") for row in rows):
        said = forms.split("|")[0]
        is_verb = re.match(f".{ALEF}?[{YEH}{TEH}{NOON}]..", word) and re.match(
            f"{PARTICLES[dialect]}[+]i?[jtn]", said
        )
        if (
            not is_verb
            or not re.search(f"[^{HEH}{TEH_MARBUTA}{SHEEN}]$", word)
            or said[-1] in "eoː"
        ):
            continue
        word = re.sub(f"(?<={WAW}){ALEF}$", "", word).replace(
            "\u0649", ALEF if said[-1] == "a" else YEH
        )
        if rng.random() < 0.3 and not word.endswith((*OBJECTS, "\u0643", MEEM)):
            letters, suffix = rng.choice(list(OBJECTS.items()))
            word, said = word + letters, with_suffix(dialect, said, suffix)
        if dialect != "levantine" or rng.random() < 0.5:  # there, -ʃ is optional
            word, said = word + SHEEN, with_suffix(dialect, said, "ʃ")
        if dialect == "egyptian":  # an unstressed i drops between single consonants
            said = re.sub(f"^bi[+](?={CONSONANT}[aiu])", "b+", said)
        alef = rng.random() < 0.5
        yield f"{MEEM}{ALEF * alef}{word}\tma{'ː' * (alef and dialect == 'moroccan')}{said}\n"


if __name__ == "__main__":
    for name in PARTICLES:
        words = Path(f"{name}-words.tsv").read_text("utf-8").splitlines()
        Path(f"{name}-chains.tsv").write_text(
            "".join(chains(name, words, random.Random(0))), "utf-8"
        )
