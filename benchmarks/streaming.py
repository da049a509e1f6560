"""Times `Phonemizer.stream`, lines with markup, and plain text beside an earlier release.

    python benchmarks/streaming.py TEXT [--baseline DIR] [--words N]

TEXT is plain Arabic text, and DIR is a checkout of the release. It arrives four characters at a
time. A clause's delay runs from the chunk that settles it to its phones, with the models loaded.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

from timing import PROGRAM, print_head, print_row, processor, run, write_sample

from asr_textprep.normalize import Normalizer
from asr_textprep.pronounce import Phonemizer

CHUNK, STREAMED_LINES, RUNS = 4, 200, 3
WARM_UP = "**مرحبا** يا Sam، لديك <b>3</b> رسائل."
MARKUP = {
    "Plain": "{} {} {}",
    "Markdown": "- **{}** [{}](https://example.com/a) {}",
    "HTML": '<li><b>{}</b> <a href="https://example.com/a">{}</a> {}</li>',
    "SSML": '<speak>{} <break time="300ms"/> <sub alias="{}">x</sub> {}</speak>',
}


def delays(phonemizer, text, clock):
    """In milliseconds, for each clause."""
    arrived = 0.0

    def chunks():
        nonlocal arrived
        for start in range(0, len(text), CHUNK):
            arrived = clock()
            yield text[start : start + CHUNK]

    return [1000 * (clock() - arrived) for _ in phonemizer.stream(chunks())]


def marked_up(lines, template):
    return [template.format(*line.split(maxsplit=2)) for line in lines]


def time_streams(lines):
    phonemizer = Phonemizer()
    list(phonemizer.stream([WARM_UP]))
    print_head("Stream", "Clock", "Clauses", "Median ms", "90th percentile ms")
    cases = [(kind, c) for kind in ("Plain", "Markdown") for c in ("perf_counter", "process_time")]
    for i, (kind, clock) in enumerate(cases):  # each on lines of its own, so that no cache helps
        own = marked_up(lines[i :: len(cases)][:STREAMED_LINES], MARKUP[kind])
        found = delays(phonemizer, "\n".join(own), getattr(time, clock))
        tenths = statistics.quantiles(found, n=10)
        name = "CPU" if clock == "process_time" else "Wall"
        print_row(kind, name, len(found), f"{tenths[4]:.1f}", f"{tenths[8]:.1f}")


def time_markup(lines):
    normalizer = Normalizer("tts")
    list(normalizer.lines([WARM_UP, *lines]))
    print_head("`normalize`", "CPU ms a line")
    for kind, template in MARKUP.items():
        own, start = marked_up(lines, template), time.process_time()
        list(normalizer.lines(own))
        print_row(kind, f"{1000 * (time.process_time() - start) / len(own):.2f}")


def least_seconds(command, tree, sample):
    os.environ["PYTHONPATH"] = str(tree)
    with chdir(tree):
        return min(run([*PROGRAM, command], sample).cpu_seconds for _ in range(RUNS))


def time_plain(lines, baseline, sample):
    """Lines with digits are left out: the network chooses their case, which is timed elsewhere."""
    sample.write_text("\n".join(s for s in lines if not any(map(str.isdigit, s))), "utf-8")
    print_head("Plain text", "CPU seconds", "Baseline")
    for command in ("normalize", "diacritize", "phonemize"):
        trees = Path(__file__).resolve().parent.parent, baseline.resolve()
        print_row(command, *(f"{least_seconds(command, tree, sample):.2f}" for tree in trees))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("text", type=Path)
    parser.add_argument("--baseline", type=Path)
    parser.add_argument("--words", type=int, default=30_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sample = Path(folder) / "sample.txt"
        words = write_sample(arguments.text, arguments.words, sample)
        lines = [s for s in sample.read_text("utf-8").splitlines() if len(s.split()) > 2]
        print(f"{processor()}; {words:,} words in {len(lines):,} lines", file=sys.stderr)
        time_streams(lines)
        print()
        time_markup(lines)
        if arguments.baseline:
            print()
            time_plain(lines, arguments.baseline, sample)


if __name__ == "__main__":
    main()
