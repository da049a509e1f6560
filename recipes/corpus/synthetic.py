"""The demonstration corpus: sentences from a small grammar, spoken by espeak-ng."""

import io
import random
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile

from asr_textprep import TextprepError
from asr_textprep.backmap import Backmapper
from asr_textprep.diacritize import Diacritizer
from asr_textprep.normalize import Normalizer


class Speaker(NamedTuple):
    variant: str
    endings: str
    """Like real speakers, some say the grammatical endings and some leave them off."""

    @property
    def name(self) -> str:
        return f"{self.variant}_{self.endings}"


def _speakers(full: str, none: str) -> list[Speaker]:
    return [Speaker(v, "full") for v in full.split()] + [Speaker(v, "none") for v in none.split()]


TRAINING_SPEAKERS = _speakers("m1 m2 m7 f1 f2", "m4 m5 f4")
HELD_OUT_SPEAKERS = _speakers("m3 f3", "m6")
ONE_SPEAKER = _speakers("m3", "")


def sentences(rng: random.Random) -> Iterator[str]:
    """Without end, and no two with the same words."""
    rows = Path(__file__).with_name("grammar.tsv").read_text("utf-8").splitlines()
    grammar = dict(row.split("\t") for row in rows if not row.startswith("#"))
    join, normalize, seen = Backmapper(), Normalizer(), set()

    def expand(name: str) -> str:
        return re.sub(
            r"{(\w+)}", lambda slot: expand(slot[1]), rng.choice(grammar[name].split("|"))
        )

    while True:
        for sentence in join.lines([expand("sentence") for _ in range(200)]):
            if (words := normalize(sentence)) not in seen:
                seen.add(words)
                yield sentence


def speak(
    sentence: str, speaker: Speaker, rng: random.Random, *, varied: bool
) -> tuple[np.ndarray, int]:
    """Samples and their rate. `varied` draws the speed, the pitch and the noise at random."""
    if not shutil.which("espeak-ng"):
        raise TextprepError(
            "the demonstration corpus needs espeak-ng. Install it, or give --corpus."
        )
    endings = "pausal" if speaker.endings == "full" else "none"
    text = Diacritizer(endings=endings)(Normalizer("tts")(sentence))
    speed, pitch = (rng.randint(145, 195), rng.randint(35, 65)) if varied else (175, 50)
    voice = ["-v", f"ar+{speaker.variant}", "-s", str(speed), "-p", str(pitch)]
    wave = subprocess.check_output(["espeak-ng", *voice, "--stdout"], input=text.encode())
    samples, rate = soundfile.read(io.BytesIO(wave))
    samples = np.pad(np.trim_zeros(samples), rate // 8) / 2
    decibels = rng.uniform(10, 30) if varied else 50
    noise = np.random.default_rng(rng.getrandbits(32)).normal(0, samples.std(), len(samples))
    return samples + noise * 10 ** (-decibels / 20), rate
