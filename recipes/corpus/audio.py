"""Reads audio where it lies, as 16 kHz mono: any file that libsndfile knows, or a command's output.

As a script, it writes a data directory's utterances to standard output as a Kaldi archive of waves.
"""

import io
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
import soundfile
import soxr

from asr_textprep import TextprepError
from asr_textprep.corpus import Corpus, DataDirectory

RATE = 16_000


@lru_cache(1)
def _output_of(command: str) -> bytes:
    return subprocess.check_output(command, shell=True)


class Clip(NamedTuple):
    """A recording, or a stretch of it in seconds. As in Kaldi, a command ends in a bar."""

    source: str
    start: float = 0.0
    end: float | None = None

    @property
    def is_command(self) -> bool:
        return self.source.endswith("|")

    @contextmanager
    def _opened(self) -> Iterator[tuple[soundfile.SoundFile, int]]:
        """The recording at the clip's start, and the clip's frames."""
        try:
            source = io.BytesIO(_output_of(self.source[:-1])) if self.is_command else self.source
            with soundfile.SoundFile(source) as file:
                end = file.frames if self.end is None else round(self.end * file.samplerate)
                start = file.seek(min(round(self.start * file.samplerate), file.frames))
                yield file, max(0, min(end, file.frames) - start)
        except (soundfile.SoundFileError, subprocess.CalledProcessError) as error:
            raise TextprepError(
                f"the audio '{self.source}' cannot be read. Check its path. {error}"
            ) from None

    def seconds(self) -> float:
        with self._opened() as (file, frames):
            return frames / file.samplerate

    def is_plain_file(self) -> bool:
        """Whether it is a whole file that is 16 kHz mono already."""
        with self._opened() as (file, frames):
            shape = file.samplerate, file.channels, file.frames
            return not self.is_command and shape == (RATE, 1, frames)

    def samples(self) -> np.ndarray:
        with self._opened() as (file, frames):
            channels = file.read(frames, "float32", always_2d=True)
            return resampled(channels.mean(1), file.samplerate)


def resampled(samples: np.ndarray, rate: int) -> np.ndarray:
    return samples if rate == RATE else soxr.resample(samples, rate, RATE)


def write_wave(file: Path | IO[bytes], samples: np.ndarray) -> None:
    soundfile.write(file, samples.clip(-1, 1), RATE, "PCM_16", format="WAV")


def clips_of(directory: DataDirectory) -> dict[str, Clip]:
    """By utterance."""
    sources = directory.tables["wav.scp"]
    if "segments" not in directory.tables:
        return {name: Clip(source) for name, source in sources.items()}
    rows = ((name, *row.split()) for name, row in directory.tables["segments"].items())
    return {name: Clip(sources[own], float(start), float(end)) for name, own, start, end in rows}


def utterances(folder: Path) -> Iterator[tuple[str, np.ndarray]]:
    """The id and the samples of each utterance in a data directory, in its order."""
    for name, clip in clips_of(DataDirectory.of(Corpus(folder))).items():
        yield name, clip.samples()


if __name__ == "__main__":
    for name, samples in utterances(Path(sys.argv[1])):
        write_wave(wave := io.BytesIO(), samples)
        sys.stdout.buffer.write(f"{name} ".encode() + wave.getvalue())
