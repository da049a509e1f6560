"""Times each command, its Python API and its peer, on one sentence and on a million words.

    python benchmarks/speed.py TEXT VOWELIZED [--layered DIR] [--baseline DIR] [--only ROW...]

TEXT is plain Arabic text that no bundled model was trained on, and VOWELIZED is fully marked text.
Every figure is the CPU time of a new process on one core, start-up included. A peer is timed only
if it is installed: text2tashkeel and farasa from PyPI, and espeak-ng, sctk and KenLM's lmplz.
"""

import argparse
import os
import random
import re
import shutil
import statistics
import sys
import tempfile
from contextlib import chdir
from ctypes.util import find_library
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from time import process_time
from timeit import timeit
from typing import NamedTuple

from timing import PROGRAM, print_head, print_row, processor, run, write_sample

from asr_textprep.pronounce import Phonemizer

SENTENCE = "وقال وزير النقل إن الطريق الجديد سيفتح للسيارات يوم الأحد."
IN_DIALECT = "انا مش عارف هما هيفتحوا الطريق الجديد امتى عشان نروح."
COLD_RUNS, SENTENCE_WORDS = 3, 20
SLOW_PEER = "text2tashkeel"
DERIVED = r"words\.txt|d2\.txt|\.trn"


class Case(NamedTuple):
    arguments: str
    call: str
    """The same in Python. A filter's is its constructor."""
    peer: str = ""
    stdin: str = "raw.txt"


CASES = {
    "normalize": Case("normalize", "normalize.Normalizer()"),
    "normalize-whisper": Case("normalize --preset whisper", "normalize.Normalizer('whisper')"),
    "denormalize": Case("denormalize", "denormalize.Denormalizer()", "", "words.txt"),
    "diacritize": Case("diacritize", "diacritize.Diacritizer()", SLOW_PEER),
    "layered": Case(
        "diacritize --model ../layered", "diacritize.Diacritizer('../layered')", SLOW_PEER
    ),
    "phonemize": Case("phonemize", "pronounce.Phonemizer()", "espeak-ng"),
    "phonemize-marked": Case("phonemize", "pronounce.Phonemizer()", "espeak-ng", "marked.txt"),
    "decompose": Case("decompose", "decompose.Decomposer()", "farasa"),
    "backmap": Case("backmap", "backmap.Backmapper()", "", "d2.txt"),
    "lexicon": Case("lexicon raw.txt -o a", "lexicon.build_lexicon('raw.txt', 'a')"),
    "prepare": Case("prepare raw.txt -o b", "prepare.prepare('raw.txt', 'b')"),
    "train-lm": Case("train lm d2.txt -o c", "lm.train_lm(['d2.txt'], 'c')", "lmplz", "d2.txt"),
    "train-backmapper": Case(
        "train backmapper raw.txt -o d", "backmap.train_backmapper(['raw.txt'], 'd')"
    ),
    "train-subwords": Case(
        "train subwords d2.txt -o e", "subwords.train_subwords(['d2.txt'], 'e')"
    ),
    "score-wer": Case("score wer 0.trn 1.trn", "score.score_wer(['0.trn'], '1.trn')", "sclite"),
    "score-spoken": Case(
        "score wer 0.trn 1.trn --normalize spoken",
        "score.score_wer(['0.trn'], '1.trn', normalize='spoken')",
    ),
    "score-oov": Case("score oov d2.txt d2.txt", "score.score_oov('d2.txt', 'd2.txt')"),
    "score-diacritics": Case(
        "score diacritics marked.txt marked.txt", "score.score_diacritics(*['marked.txt'] * 2)"
    ),
    "rover": Case("rover 0.trn 1.trn 2.trn", "score.rover(['0.trn', '1.trn', '2.trn'])"),
}


def python(code: str) -> tuple[str, ...]:
    return sys.executable, "-c", f"import sys\nfrom {code}"


def api_command(call: str) -> tuple[str, ...]:
    module, _, name = call.partition(".")
    code = f"for x in {call}.lines(sys.stdin): print(x)" if name[0].isupper() else call
    return python(f"asr_textprep import {module}\n{code}")


def peer_command(name: str) -> tuple[str, ...] | None:
    if name == "espeak-ng":
        script = Path(__file__).resolve().with_name("espeak_phones.py")
        return (sys.executable, str(script)) if find_library(name) else None
    programs = {
        "lmplz": "lmplz -o 4 -S 500M --discount_fallback --skip_symbols",
        "sclite": "sctk sclite -r 0.trn trn -h 1.trn trn -i rm -e utf-8 -o sum stdout",
    }
    if command := tuple(programs.get(name, "").split()):
        return command if shutil.which(command[0]) else None
    call = {
        "text2tashkeel": "import Diacritizer; run = Diacritizer().diacritize",
        "farasa": "import segmentation; run = segmentation.segmentLine",
    }
    loop = "for line in sys.stdin: print(run(line.strip()))"
    return python(f"{name} {call[name]}\n{loop}") if name and find_spec(name) else None


def in_sentences(words: list[str]) -> list[list[str]]:
    return [words[i : i + SENTENCE_WORDS] for i in range(0, len(words), SENTENCE_WORDS)]


def write_derived(folder: Path) -> None:
    """The text in D2, and as three transcripts of which two have a tenth of their words wrong."""
    run([*PROGRAM, "normalize"], folder / "raw.txt", folder / "words.txt")
    run([*PROGRAM, "decompose"], folder / "words.txt", folder / "d2.txt")
    words, rng = (folder / "words.txt").read_text("utf-8").split(), random.Random(0)
    for number in range(3):
        own = [rng.choice(words) if number and rng.random() < 0.1 else word for word in words]
        lines = (f"{' '.join(line)} (s-{i})\n" for i, line in enumerate(in_sentences(own)))
        (folder / f"{number}.trn").write_text("".join(lines), "utf-8")


def print_latency(text: Path) -> None:
    """The median for sentences that are new to a process that has done a hundred others."""
    sentences = list(map(" ".join, in_sentences(text.read_text("utf-8").split()[:4000])))
    stages = {"`Phonemizer`, raw text to phones": Phonemizer()}
    if find_spec(SLOW_PEER):
        stages[f"{SLOW_PEER}, marks alone"] = __import__(SLOW_PEER).Diacritizer().diacritize
    print()
    print_head(f"Warm, {SENTENCE_WORDS} words", "CPU milliseconds")
    for name, stage in stages.items():
        seconds = [timeit(partial(stage, s), timer=process_time, number=1) for s in sentences]
        print_row(name, f"{1000 * statistics.median(seconds[len(seconds) // 2 :]):.1f}")


@cache
def measure(command: tuple[str, ...], stdin: str, sample: str) -> tuple[float, float]:
    """Seconds for one sentence, and for the sample."""
    with chdir("one"):
        cold = statistics.median(run(command, stdin).cpu_seconds for _ in range(COLD_RUNS))
    with chdir(sample):
        return cold, run(command, stdin).cpu_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description="Time each command beside its peer.")
    parser.add_argument("text", type=Path)
    parser.add_argument("vowelized", type=Path)
    parser.add_argument("--layered", type=Path, help="a model for the layered engine's row")
    parser.add_argument("--baseline", type=Path, help="a checkout of another version, to time too")
    parser.add_argument("--in-dialect", action="store_true", help="the one sentence is Egyptian")
    parser.add_argument("--words", type=int, default=1_000_000)
    parser.add_argument("--slow-peer-words", type=int, default=1_000_000, help=f"for {SLOW_PEER}")
    parser.add_argument("--only", nargs="+", choices=[*CASES, "latency"], metavar="ROW")
    args = parser.parse_args()
    # Or the threads of text2tashkeel spin, which inflates its CPU time.
    os.environ["TT_ORT_THREADS"] = "1"
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    rows = args.only or [name for name in (*CASES, "latency") if name != "layered" or args.layered]

    baseline = args.baseline and args.baseline.resolve()

    print(processor() + "\n")
    with tempfile.TemporaryDirectory() as temporary:
        one, many, few = folders = [Path(temporary, name) for name in ("one", "many", "few")]
        for folder in folders:
            folder.mkdir()
        if args.layered:
            Path(temporary, "layered").symlink_to(args.layered.resolve())
        (one / "raw.txt").write_text((IN_DIALECT if args.in_dialect else SENTENCE) + "\n", "utf-8")
        run([*PROGRAM, "diacritize"], one / "raw.txt", one / "marked.txt")
        write_sample(args.vowelized, args.words, many / "marked.txt")
        sizes = {many: args.words, few: args.slow_peer_words}
        words = {f.name: write_sample(args.text, size, f / "raw.txt") for f, size in sizes.items()}
        if any(re.search(DERIVED, str(CASES.get(name))) for name in rows):
            write_derived(one)
            write_derived(many)

        print_head(
            "Row", "Through", "One sentence, s", "Words per CPU-second", "The command's lead"
        )
        with chdir(temporary):
            for name, (arguments, call, peer, stdin) in CASES.items():
                commands = {"command": (*PROGRAM, *arguments.split(), "-j", "1")}
                commands |= {"API": api_command(call), peer: peer_command(peer)}
                if baseline:
                    commands["baseline"] = ("env", f"PYTHONPATH={baseline}", *commands["command"])
                rates = []
                for through, command in commands.items():
                    if command and name in rows:
                        sample = "few" if through == SLOW_PEER else "many"
                        cold, seconds = measure(command, stdin, sample)
                        rates.append(rate := words[sample] / seconds)
                        lead = f"{rates[0] / rate:.3g} times" if rates[1:] else ""
                        print_row(f"`{name}`", through, f"{cold:.2f}", f"{rate:,.0f}", lead)
        if "latency" in rows:
            print_latency(many / "raw.txt")


if __name__ == "__main__":
    main()
