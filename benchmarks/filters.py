"""Times each filter and its peer, on one sentence and on a million words, in one run.

    python benchmarks/filters.py TEXT [--words N] [--peer-words N]

TEXT is plain Arabic text that no bundled model was trained on. Every figure is the CPU time of
a new process on one core, start-up included. A peer is timed only if it is installed.
"""

import argparse
import os
import platform
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from ctypes.util import find_library
from importlib.util import find_spec
from pathlib import Path

from asr_textprep.corpus import Corpus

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
    return {"command": [sys.executable, "-m", "asr_textprep", name, "-j", "1"], "API": python(api)}


def peer_command(name: str) -> tuple[str, list[str]] | None:
    if name == "phonemize" and find_library("espeak-ng"):
        return "espeak-ng", [sys.executable, str(Path(__file__).with_name("espeak_phones.py"))]
    if name in PEER_SCRIPTS and find_spec(package := PEER_SCRIPTS[name][0]):
        loop = "for line in sys.stdin: print(run(line.strip()))"
        return package, python(f"{package} {PEER_SCRIPTS[name][1]}\n{loop}")
    return None


def cpu_seconds(command: list[str], source: Path, output: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with source.open("rb") as stdin, output.open("wb") as stdout:
        subprocess.run(command, stdin=stdin, stdout=stdout, stderr=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def write_sample(text: Path, words: int, output: Path) -> int:
    count = 0
    with output.open("w", encoding="utf-8") as sample:
        for record in Corpus(text):
            print(record.text, file=sample)
            count += len(record.text.split())
            if count >= words:
                break
    return count


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
    return next(names, platform.processor())


def main() -> None:
    parser = argparse.ArgumentParser(description="Time each filter beside its peer.")
    parser.add_argument("text", type=Path)
    parser.add_argument("--words", type=int, default=1_000_000)
    parser.add_argument("--peer-words", type=int, default=1_000_000, help="fewer, to save time")
    parser.add_argument("--only", nargs="+", choices=CLASSES, default=CLASSES)
    args = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

    print(f"{processor()}, Python {platform.python_version()}\n")
    print("| Filter | Through | One sentence, s | Words | Words per CPU-second | Command's lead |")
    print("|---|---|---|---|---|---|")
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
                            cpu_seconds(own_commands("decompose")["command"], path, morphemes)
                        shutil.copy(morphemes, path)
                colds = [cpu_seconds(command, sentence, result) for _ in range(COLD_RUNS)]
                rates[through] = words / cpu_seconds(command, sample, result)
                lead = "" if own else f"{rates['command'] / rates[through]:.3g} times"
                cold = f"{statistics.median(colds):.2f}"
                row = [name, through, cold, f"{words:,}", f"{rates[through]:,.0f}", lead]
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
