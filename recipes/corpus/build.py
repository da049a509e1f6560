"""Writes train, dev and test data directories of 16 kHz WAV files, and text for language models.

The source is a Kaldi data directory or an LJSpeech folder, or else synthetic speech. No sentence
of dev or test is in train or in the language-model text.
"""

import argparse
import hashlib
import io
import random
import re
import subprocess
import sys
from collections.abc import Iterator
from functools import lru_cache
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
import soxr
import synthetic

from asr_textprep import TextprepError
from asr_textprep.corpus import Corpus, DataDirectory
from asr_textprep.normalize import Normalizer

RATE = 16_000
ARABIC = re.compile("[\u0621-\u064a]")
SETS = ("train", "dev", "test")
words_of = Normalizer("fold")


class Utterance(NamedTuple):
    part: str
    id: str
    speaker: str
    text: str
    samples: np.ndarray
    rate: int


@lru_cache(1)
def read_recording(source: str) -> tuple[np.ndarray, int]:
    """As in Kaldi, an entry of wav.scp that ends in a bar is a command to run."""
    try:
        if source.endswith("|"):
            return soundfile.read(io.BytesIO(subprocess.check_output(source[:-1], shell=True)))
        return soundfile.read(source)
    except (soundfile.SoundFileError, subprocess.CalledProcessError) as error:
        raise TextprepError(
            f"the audio '{source}' cannot be read. Check its path. {error}"
        ) from None


def recorded(folder: Path) -> Iterator[Utterance]:
    """A twentieth of the sentences go to dev and another to test, each with all its readings."""
    corpus = Corpus(folder)
    if not corpus.is_folder:
        raise TextprepError(f"{folder} is a file. Give the Kaldi or LJSpeech folder.")
    tables = DataDirectory.of(corpus).tables
    if "wav.scp" not in tables:
        raise TextprepError(f"{folder} has no wav.scp. The recipes need the audio.")
    records = [(record, words_of(record.text)) for record in corpus]
    total, records = len(records), [pair for pair in records if ARABIC.search(pair[1])]
    print(f"Utterances with no Arabic word, left out: {total - len(records):,}")
    distinct = sorted({w for _, w in records}, key=lambda w: hashlib.sha256(w.encode()).digest())
    if len(distinct) < 20:
        raise TextprepError(f"{folder} has {len(distinct)} sentences. The recipes need 20 or more.")
    held_out = dict(zip(distinct[: len(distinct) // 10], cycle(SETS[1:])))
    for record, words in records:
        recording, *span = tables.get("segments", {}).get(record.id, record.id).split()
        samples, rate = read_recording(tables["wav.scp"][recording])
        if span:
            start, end = (round(float(time) * rate) for time in span)
            samples = samples[start : end if end > 0 else None]
        if not len(samples):
            raise TextprepError(f"{record.id} has no audio. Check its recording and its segment.")
        speaker, mono = tables["utt2spk"][record.id], samples.reshape(len(samples), -1).mean(1)
        yield Utterance(held_out.get(words, "train"), record.id, speaker, record.text, mono, rate)


def synthesised(sentences: Iterator[str], size: int, one_voice: bool) -> Iterator[Utterance]:
    rng = random.Random(1)
    for part, count in zip(SETS, (size, max(2, size // 10), max(2, size // 5)), strict=True):
        speakers = synthetic.TRAINING_SPEAKERS if part == "train" else synthetic.HELD_OUT_SPEAKERS
        in_turn = cycle(synthetic.ONE_SPEAKER if one_voice else speakers)
        for number, speaker, text in zip(range(count), in_turn, sentences, strict=False):
            audio = synthetic.speak(text, speaker, rng, varied=not one_voice)
            yield Utterance(part, f"{speaker.name}-{part}{number:05}", speaker.name, text, *audio)


def write(utterances: Iterator[Utterance], folder: Path) -> set[str]:
    """Gives the sentences of dev and test."""
    (folder / "wav").mkdir(parents=True, exist_ok=True)
    tables = {part: {"text": {}, "wav.scp": {}, "utt2spk": {}, "utt2dur": {}} for part in SETS}
    for number, (part, name, speaker, text, samples, rate) in enumerate(utterances):
        path = folder.absolute() / "wav" / f"{number:07}.wav"
        soundfile.write(path, soxr.resample(samples, rate, RATE).clip(-1, 1), RATE, "PCM_16")
        row = " ".join(text.split()), str(path), speaker, f"{len(samples) / rate:.3f}"
        for table, value in zip(tables[part].values(), row, strict=True):
            table[name] = value
    for part, own in tables.items():
        text, minutes = own.pop("text"), sum(map(float, own["utt2dur"].values())) / 60
        DataDirectory(own).write(folder / part, text)
        print(f"{part}: {len(text):,} utterances, {minutes:.1f} minutes")
    return {words_of(record.text) for part in SETS[1:] for record in Corpus(folder / part)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--lm-text", type=Path, nargs="*", default=[])
    parser.add_argument("--utterances", type=int, default=800, help="synthetic ones to train on")
    parser.add_argument("--one-voice", action="store_true", help="at one speed, without noise")
    args = parser.parse_args()

    more = (record.text for path in args.lm_text for record in Corpus(path))
    if args.corpus:
        held_out = write(recorded(args.corpus), args.output)
        origin = f"The speech is from {args.corpus}."
    else:
        sentences = synthetic.sentences(random.Random(0))
        held_out = write(synthesised(sentences, args.utterances, args.one_voice), args.output)
        more = more if args.lm_text else islice(sentences, 2 * args.utterances)
        origin = "These figures come from synthetic speech (espeak-ng), not from people."
    with (args.output / "lm.txt").open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in more if words_of(line) not in held_out)
    (args.output / "origin.txt").write_text(origin + "\n", "utf-8")


if __name__ == "__main__":
    try:
        main()
    except TextprepError as error:
        sys.exit(f"error: {error}")
