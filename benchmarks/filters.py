"""Times each filter and its peer, on one sentence and on a million words, in one run.

    python benchmarks/filters.py TEXT [--vowelized FILE] [--layered DIR] [--slow-peer-words N]

TEXT is plain Arabic text that no bundled model was trained on. --vowelized adds `phonemize` on
marked text, and --layered the layered engine with that model. Every figure is the CPU time of a
new process on one core, start-up included. A peer is timed only if it is installed.
"""

import argparse
import os
import statistics
import sys
import tempfile
from ctypes.util import find_library
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from timing import PROGRAM, print_head, print_row, processor, run, write_sample

SENTENCE = "وقال وزير النقل إن الطريق الجديد سيفتح للسيارات يوم الأحد."
COLD_RUNS = 5
SLOW_PEER = "text2tashkeel"


class Case(NamedTuple):
    arguments: list
    stage: str
    """The same filter in Python."""
    text: Path
    peer: str = ""
    made_by: tuple[str, ...] = ()
    """The filter that turns the sentence, and perhaps the text, into this one's input."""


def python(code: str) -> tuple[str, ...]:
    return sys.executable, "-c", f"import sys\nfrom {code}"


def peer_command(name: str) -> tuple[str, ...] | None:
    if name == "espeak-ng":
        script = Path(__file__).with_name("espeak_phones.py")
        return (sys.executable, str(script)) if find_library(name) else None
    call = {
        "text2tashkeel": "import Diacritizer; run = Diacritizer().diacritize",
        "farasa": "import segmentation; run = segmentation.segmentLine",
    }
    loop = "for line in sys.stdin: print(run(line.strip()))"
    return python(f"{name} {call[name]}\n{loop}") if name and find_spec(name) else None


def cases(args: argparse.Namespace) -> dict[str, Case]:
    text, layered = args.text, args.layered
    return {
        "normalize": Case(["normalize"], "normalize.Normalizer()", text),
        "diacritize": Case(["diacritize"], "diacritize.Diacritizer()", text, SLOW_PEER),
        "layered": Case(
            ["diacritize", "--model", layered],
            f"diacritize.Diacritizer({layered!r})",
            layered and text,
            SLOW_PEER,
        ),
        "phonemize": Case(["phonemize"], "pronounce.Phonemizer()", text, "espeak-ng"),
        "vowelized": Case(
            ["phonemize"], "pronounce.Phonemizer()", args.vowelized, "espeak-ng", ("diacritize",)
        ),
        "decompose": Case(["decompose"], "decompose.Decomposer()", text, "farasa"),
        "backmap": Case(["backmap"], "backmap.Backmapper()", text, "", ("decompose",)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Time each filter beside its peer.")
    parser.add_argument("text", type=Path)
    parser.add_argument("--vowelized", type=Path)
    parser.add_argument("--layered")
    parser.add_argument("--words", type=int, default=1_000_000)
    parser.add_argument("--slow-peer-words", type=int, default=1_000_000, help=f"for {SLOW_PEER}")
    parser.add_argument("--only", nargs="+", metavar="ROW")
    args = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

    print(processor() + "\n")
    print_head("Row", "Through", "One sentence, s", "Words", "Words per CPU-second", "Our lead")
    with tempfile.TemporaryDirectory() as folder:
        sentence, sample, raw = (Path(folder, name) for name in ("one", "many", "raw"))

        @cache
        def measure(command: tuple, text: Path, most: int, made_by: tuple) -> tuple:
            (raw if made_by else sentence).write_text(SENTENCE + "\n", "utf-8")
            if made_by:
                run([*PROGRAM, *made_by], raw, sentence)
            needs_making = made_by and text == args.text
            words = write_sample(text, most, raw if needs_making else sample)
            if needs_making:
                run([*PROGRAM, *made_by], raw, sample)
            cold = statistics.median(run(command, sentence).cpu_seconds for _ in range(COLD_RUNS))
            return cold, words, words / run(command, sample).cpu_seconds

        for name, (arguments, stage, text, peer, made_by) in cases(args).items():
            if not text or (args.only and name not in args.only):
                continue
            imported = f"asr_textprep import {stage.partition('.')[0]}"
            api = f"{imported}\nfor x in {stage}.lines(sys.stdin): print(x)"
            commands = {
                "command": (*PROGRAM, *arguments, "-j", "1"),
                "API": python(api),
                peer: peer_command(peer),
            }
            rates = []
            for through, command in commands.items():
                if command:
                    most = args.slow_peer_words if through == SLOW_PEER else args.words
                    cold, words, rate = measure(command, text, most, made_by)
                    rates.append(rate)
                    lead = f"{rates[0] / rate:.3g} times" if through == peer else ""
                    print_row(name, through, f"{cold:.2f}", f"{words:,}", f"{rate:,.0f}", lead)


if __name__ == "__main__":
    main()
