"""How a filter's time and memory grow with its input, and what a second job gains.

    python benchmarks/scale.py TEXT [--words N...] [--jobs N...] [--only FILTER...]

TEXT is plain Arabic text with at least that many words. `backmap` reads what `decompose` wrote.
"""

import argparse
import tempfile
from itertools import product
from pathlib import Path

from timing import PROGRAM, print_head, print_row, processor, run, write_sample

from asr_textprep.corpus.files import sha256

FILTERS = ["normalize", "diacritize", "phonemize", "decompose", "backmap"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Time and memory by input size and jobs.")
    parser.add_argument("text", type=Path)
    parser.add_argument("--words", type=int, nargs="+", default=[130_000, 13_000_000])
    parser.add_argument("--jobs", type=int, nargs="+", default=[1])
    parser.add_argument("--only", nargs="+", choices=FILTERS, default=FILTERS)
    args = parser.parse_args()
    print(processor() + "\n")
    print_head("Filter", "Words", "Jobs", "Wall time, s", "CPU time, s", "MB", "Output's checksum")
    with tempfile.TemporaryDirectory() as folder:
        for size in args.words:
            words = write_sample(args.text, size, raw := Path(folder, "raw"))
            for name, jobs in product(args.only, args.jobs):
                output, source = Path(folder, name), raw
                if name == "backmap" and "decompose" in args.only:
                    source = Path(folder, "decompose")
                cost = run([*PROGRAM, name, source, "--jobs", str(jobs)], output=output)
                figures = (f"{figure:.1f}" for figure in cost)
                print_row(name, f"{words:,}", jobs, *figures, sha256(output)[:8])


if __name__ == "__main__":
    main()
