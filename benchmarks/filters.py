"""Times each filter and its peer, on one sentence and on a million words, in one run.

    python benchmarks/filters.py TEXT [--words N] [--peer-words N]

TEXT is plain Arabic text that no bundled model was trained on. Every figure is the CPU time of
a new process on one core, start-up included. A peer is timed only if it is installed.
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
from ctypes.util import find_library
from importlib.util import find_spec
from pathlib import Path

from timing import PROGRAM, print_head, print_row, processor, run, write_sample

SENTENCE = "وقال وزير النقل إن الطريق الجديد سيفتح للسيارات يوم الأحد."
COLD_RUNS = 5
CLASSES = {
    "normalize": "normalize import Normalizer",
    "diacritize": "diacritize import Diacritizer",
    "phonemize": "pronounce import Phonemizer",
    "decompose": "decompose import Decomposer",
    "backmap": "backmap import Backmapper",
}
PEER_SCRIPTS = {
    "diacritize": ("text2tashkeel", "import Diacritizer; run = Diacritizer().diacritize"),
    "decompose": ("farasa", "import segmentation; run = segmentation.segmentLine"),
}


def python(code: str) -> list[str]:
    return [sys.executable, "-c", f"import sys\nfrom {code}"]


def own_commands(name: str) -> dict[str, list[str]]:
    api = (
        f"asr_textprep.{CLASSES[name]} as Stage\nfor line in Stage().lines(sys.stdin): print(line)"
    )
    return {"command": [*PROGRAM, name, "-j", "1"], "API": python(api)}


def peer_command(name: str) -> tuple[str, list[str]] | None:
    if name == "phonemize" and find_library("espeak-ng"):
        return "espeak-ng", [sys.executable, str(Path(__file__).with_name("espeak_phones.py"))]
    if name in PEER_SCRIPTS and find_spec(package := PEER_SCRIPTS[name][0]):
        loop = "for line in sys.stdin: print(run(line.strip()))"
        return package, python(f"{package} {PEER_SCRIPTS[name][1]}\n{loop}")
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description="Time each filter beside its peer.")
    parser.add_argument("text", type=Path)
    parser.add_argument("--words", type=int, default=1_000_000)
    parser.add_argument("--peer-words", type=int, default=1_000_000, help="fewer, to save time")
    parser.add_argument("--only", nargs="+", choices=CLASSES, default=CLASSES)
    args = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

    print(processor() + "\n")
    print_head("Filter", "Through", "One sentence, s", "Words", "Words per CPU-second", "Our lead")
    with tempfile.TemporaryDirectory() as folder:
        sentence, sample, result = (Path(folder, name) for name in ("one", "many", "result"))
        for name in args.only:
            commands = own_commands(name) | dict(filter(None, [peer_command(name)]))
            rates = {}
            for through, command in commands.items():
                own = through in ("command", "API")
                sentence.write_text(SENTENCE + "\n", "utf-8")
                words = write_sample(args.text, args.words if own else args.peer_words, sample)
                if name == "backmap":  # its input is what decompose writes
                    for path in (sentence, sample):
                        morphemes = path.with_suffix(".d2")
                        if not morphemes.exists():
                            run(own_commands("decompose")["command"], path, morphemes)
                        shutil.copy(morphemes, path)
                colds = [run(command, sentence, result).cpu_seconds for _ in range(COLD_RUNS)]
                rates[through] = words / run(command, sample, result).cpu_seconds
                lead = "" if own else f"{rates['command'] / rates[through]:.3g} times"
                cold = f"{statistics.median(colds):.2f}"
                print_row(name, through, cold, f"{words:,}", f"{rates[through]:,.0f}", lead)


if __name__ == "__main__":
    main()
