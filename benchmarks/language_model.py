"""Times `train lm` beside KenLM's lmplz, on a tenth of a text and on all of it.

    python benchmarks/language_model.py TEXT LMPLZ [--memory 2G] [--words N]

TEXT, or its first N words, is normalized. Its last hundredth is held out, and the `kenlm` module
scores that with each ARPA file.
"""

import argparse
import sys
import tempfile
from collections import deque
from itertools import islice
from pathlib import Path

import kenlm
from timing import PROGRAM, print_head, print_row, processor, run, write_sample


def perplexity(arpa: Path, lines: list[str]) -> float:
    config = kenlm.Config()
    config.show_progress = False
    model = kenlm.Model(str(arpa), config)
    return 10 ** (-sum(map(model.score, lines)) / sum(len(line.split()) + 1 for line in lines))


def main() -> None:
    parser = argparse.ArgumentParser(description="Time train lm beside lmplz.")
    parser.add_argument("text", type=Path)
    parser.add_argument("lmplz", type=Path)
    parser.add_argument("--memory", default="2G", help="for both programs")
    parser.add_argument("--words", type=int, default=sys.maxsize)
    args = parser.parse_args()

    def lines():
        with normalized.open(encoding="utf-8") as file:
            yield from filter(str.strip, file)

    print(processor() + "\n")
    print_head("Words", "Program", "Wall time, s", "CPU time, s", "Memory, MB", "Perplexity")
    with tempfile.TemporaryDirectory() as folder:
        text, normalized, rows = Path(folder, "text.txt"), Path(folder, "normalized.txt"), []
        write_sample(args.text, args.words, text)
        run([*PROGRAM, "normalize"], text, normalized)
        total = sum(1 for _ in lines())
        held_out = list(deque(lines(), total // 100 + 1))
        total -= len(held_out)
        room = ["--memory", args.memory, "--temp-dir", folder]
        commands = {
            "train lm": [*PROGRAM, "train", "lm", "-", "-o", "-", *room],
            "lmplz": [
                args.lmplz,
                "-o",
                "4",
                "-S",
                args.memory,
                "-T",
                folder,
                "--discount_fallback",
                "--skip_symbols",
            ],
        }
        for step in (10, 1):
            with text.open("w", encoding="utf-8") as file:
                file.writelines(islice(lines(), 0, total, step))
            words = sum(len(line.split()) for line in islice(lines(), 0, total, step))
            for name, command in commands.items():
                arpa = Path(folder, f"{len(rows)}.arpa")
                rows.append((words, name, run(command, text, arpa), arpa))
        # Scored last, since a child's peak memory starts from its parent's.
        for words, name, (wall, cpu, memory), arpa in rows:
            figures = f"{wall:.1f}", f"{cpu:.1f}", f"{memory:,.0f}"
            print_row(f"{words:,}", name, *figures, f"{perplexity(arpa, held_out):.3f}")


if __name__ == "__main__":
    main()
