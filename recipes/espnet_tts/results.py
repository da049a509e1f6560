"""Prints the losses and the lengths of what was spoken, and draws spectrograms.png.

Run in the work folder.
"""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import soundfile

from asr_textprep.corpus import Corpus, DataDirectory


def spoken(name: str) -> Path:
    return Path("spoken", "wav", f"{name}.wav")


def draw(panels: dict[str, Path | str]) -> None:
    figure, rows = plt.subplots(len(panels), figsize=(9, 1.9 * len(panels)), sharex=True)
    longest = 0
    for axes, (title, path) in zip(rows, panels.items(), strict=True):
        samples, rate = soundfile.read(path)
        axes.specgram(
            samples / np.abs(samples).max() + 1e-6, Fs=rate, NFFT=256, vmin=-110, vmax=-35
        )
        axes.set(title=title, ylabel="Hz", xlim=(0, longest := max(longest, len(samples) / rate)))
    rows[-1].set_xlabel("seconds")
    figure.tight_layout()
    figure.savefig("spectrograms.png", dpi=80)


def main() -> None:
    log = Path("log/4.log").read_text("utf-8")
    losses = re.findall(r"epoch results.*\[valid\].*? loss=([0-9.]+)", log)
    tables = DataDirectory.of(Corpus("corpus/test")).tables
    tested = [name for name in tables["utt2dur"] if spoken(name).exists()]
    ratios = [soundfile.info(spoken(n)).duration / float(tables["utt2dur"][n]) for n in tested]
    new = [record.id for record in Corpus("data/new.text")]
    rows = {
        "Validation loss, first and last epoch": f"{losses[0]}, {losses[-1]}",
        f"Length of {len(tested)} test sentences over their recordings': least, median, most": (
            ", ".join(f"{ratio:.2f}" for ratio in np.percentile(ratios, [0, 50, 100]))
        ),
        **{f"`{spoken(n)}`, seconds": f"{soundfile.info(spoken(n)).duration:.1f}" for n in new},
    }
    print(Path("corpus/origin.txt").read_text("utf-8"), "| Measure | Result |\n|---|---|", sep="\n")
    print(*(f"| {name} | {value} |" for name, value in rows.items()), sep="\n")
    recording, voice = tables["wav.scp"][tested[0]], spoken(tested[0])
    panels = {"A test sentence, as recorded": recording, "The same, from the voice": voice}
    draw(panels | {f"{name}, from the voice": spoken(name) for name in new})


if __name__ == "__main__":
    main()
