"""Runs the benchmarks, and writes docs/figures.md from figures.md.in and their tables.

    python benchmarks/figures.py DATA [--baseline DIR] [--only SECTION...] [--words N]

DATA has the files that SECTIONS names. Each section's tables are kept in the --work folder, and
the page is written after each, so a second run does only what is missing. --only does some
sections again. Delete the folder when the models or the machine change. --words tries the script
on samples of that size, and leaves its page in the work folder.
"""

import argparse
import os
import platform
import re
import resource
import subprocess
import sys
from collections import defaultdict
from itertools import accumulate
from pathlib import Path
from string import Template

from timing import processor

HERE = Path(__file__).resolve().parent
NEWS, WIKIPEDIA = "DATA/text/news-large.txt.bz2", "DATA/text/wikipedia.txt.bz2"
WIKINEWS, CATT, CONVERSATION, FADEL = SETS = [
    f"DATA/vowelized/eval/{name}.txt"
    for name in ("wikinews-dev", "catt-test", "conversation-dev", "fadel-test")
]
EGYPTIAN = "DATA/dialects/text-egyptian-dialogue.txt.bz2"
DIALECTS = ("egyptian", "levantine", "gulf", "moroccan")
FEWEST_LINES = 10
# This checkout on one thread, with bytecode as an installed package has.
ENVIRONMENT = {
    "PYTHONPATH": str(HERE.parent),
    "OMP_NUM_THREADS": "1",
    "PYTHONDONTWRITEBYTECODE": "",
}
SPEED = f"speed.py {NEWS} DATA/vowelized/train/classical-books.txt.bz2"
SECTIONS = {
    "diacritics": f"diacritics.py {' '.join(SETS)}",
    "spelling": f"diacritics.py {WIKINEWS} {CATT} --spelling",
    "accurate": f"diacritics.py {' '.join(SETS)} --words 20_000 --timed --model ACCURATE",
    "diacritize_speed": f"{SPEED} --words 1_000_000 --slow-peer-words 100_000 "
    "--only diacritize latency",
    "prepare_speed": f"{SPEED} --words 300_000 --only prepare BASELINE",
    "d2": "d2.py DATA/d2/padt-dev.tsv DATA/d2/wikinews-test.tsv",
    "recall": f"lexicon.py {CATT}",
    "filter_speed": f"{SPEED} --words 1_000_000 "
    "--only normalize normalize-whisper denormalize phonemize-marked decompose backmap",
    "other_speed": f"{SPEED} --words 300_000 --only phonemize lexicon train-lm "
    "train-backmapper train-subwords score-wer score-spoken score-oov score-diacritics rover",
    "dialect_speed": f"{SPEED.replace(NEWS, EGYPTIAN)} --words 300_000 --slow-peer-words 50_000 "
    "--in-dialect --only normalize diacritize phonemize decompose lexicon prepare",
    "identify": "identify.py DATA/",
    "dialect_d2": "d2.py " + " ".join(f"DATA/dialects/d2-{name}-dev.tsv" for name in DIALECTS),
    "streaming": f"streaming.py {NEWS} --words 15_000",
    "halabi": "halabi.py DATA/pronunciation/halabi.tsv",
    "wikipron": "wikipron.py DATA/pronunciation/wikipron.tsv",
    "numbers": "number_values.py DATA/text/news-small.txt",
    "notice": "notice.py DATA/text/news-small.txt DATA/transcripts/commonvoice.text "
    "DATA/transcripts/masc.text --buckwalter DATA/transcripts/mgb3/reference-1.text",
    "fine_tuning": f"fine_tuning.py DATA/words/proper-nouns.tsv {WIKINEWS} --column 3",
    "oov": f"oov.py {NEWS} --train-words 900_000 --test-words 100_000",
    "backmap": f"backmap.py {NEWS} --train-words 200_000 --test-words 50_000",
    "language_model": f"language_model.py {WIKIPEDIA} lmplz --words 2_000_000",
    "scale": f"scale.py {NEWS} --words 100_000 1_000_000 --only normalize decompose backmap",
}
"""In the order that they are run. A sample's size is written with underscores."""


def first_lines(file: Path, words: int, folder: Path) -> Path:
    lines = file.read_text("utf-8").splitlines(keepends=True)
    before = accumulate((len(line.split()) for line in lines), initial=0)
    head = lines[: max(FEWEST_LINES, sum(count < words for count in before))]
    (folder / file.name).write_text("".join(head), "utf-8")
    return folder / file.name


def arguments(part: str, args: argparse.Namespace) -> list[object]:
    """What one part of a section's command stands for."""
    if part.startswith("DATA/"):
        file = args.data.resolve() / part.removeprefix("DATA/")
        is_cut = args.words and file.is_file() and file.suffix != ".bz2"
        return [first_lines(file, args.words, args.work) if is_cut else file]
    if args.words and re.fullmatch(r"\d+(_\d+)+", part):
        return [min(int(part), args.words)]
    baseline = ["--baseline", args.baseline] if args.baseline else []
    return {"ACCURATE": [args.model], "BASELINE": baseline}.get(part, [part])


def tables(section: str, args: argparse.Namespace) -> str:
    """The tables that a section's script prints, with its command."""
    script, *parts = SECTIONS[section].split()
    command = [sys.executable, HERE / script, *(a for p in parts for a in arguments(p, args))]
    output = subprocess.check_output(
        list(map(str, command)),
        env=os.environ | ENVIRONMENT,
        encoding="utf-8",
    )
    shown = SECTIONS[section].replace("ACCURATE", "accurate")
    shown = shown.replace(" BASELINE", " --baseline DIR" if args.baseline else "")
    found = re.findall(r"(?m)(?:^\|.*\n)+", output)
    return "\n".join([*found, f"`{shown}`"])


def write_page(work: Path, page: Path) -> None:
    results = {file.stem: file.read_text("utf-8") for file in work.glob("*.section")}
    results["machine"] = f"{processor()}, {platform.system()}"
    template = Template((HERE / "figures.md.in").read_text("utf-8"))
    page.write_text(template.substitute(defaultdict(lambda: "Not measured.", results)), "utf-8")


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure everything, and write docs/figures.md.")
    parser.add_argument("data", type=Path)
    parser.add_argument("--baseline", type=Path, help="a checkout of 0.1.0, to time prepare in")
    parser.add_argument("--model", default="accurate", help="a folder for the accurate model")
    parser.add_argument("--work", type=Path, default=HERE.parent / "build" / "figures")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, metavar="SECTION")
    parser.add_argument("--words", type=int)
    args = parser.parse_args()
    page = HERE.parent / "docs" / "figures.md"
    if args.words:
        args.work /= f"{args.words}-words"
        page = args.work / page.name
    args.work.mkdir(parents=True, exist_ok=True)
    results, failed = {name: args.work / f"{name}.section" for name in SECTIONS}, []
    for section in args.only or [name for name in SECTIONS if not results[name].exists()]:
        start = cpu_seconds()
        try:
            results[section].write_text(tables(section, args), "utf-8")
        except (OSError, subprocess.CalledProcessError) as error:
            print(error, file=sys.stderr)
            failed.append(section)
        write_page(args.work, page)
        print(f"{section}: {cpu_seconds() - start:.0f} CPU-seconds", flush=True)
    write_page(args.work, page)
    if failed:
        sys.exit(f"These sections failed: {' '.join(failed)}")


if __name__ == "__main__":
    main()
