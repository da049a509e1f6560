"""Times `train lm` beside KenLM's lmplz, on a tenth of a text and on all of it.

    python benchmarks/language_model.py TEXT LMPLZ [--memory 2G]

TEXT is normalized. Its last 1,000 lines are held out, and the `kenlm` module scores them with
each ARPA file.
"""

import argparse
import tempfile
from collections import deque
from itertools import islice
from pathlib import Path

import kenlm
from timing import PROGRAM, print_head, print_row, processor, run

HELD_OUT = 1000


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
    args = parser.parse_args()

    def lines():
        with args.text.open(encoding="utf-8") as file:
            yield from filter(str.strip, file)

    total, held_out = sum(1 for _ in lines()) - HELD_OUT, list(deque(lines(), HELD_OUT))
    print(processor() + "\n")
    print_head("Words", "Program", "Wall time, s", "CPU time, s", "Memory, MB", "Perplexity")
    with tempfile.TemporaryDirectory() as folder:
        text, rows = Path(folder, "text.txt"), []
        room = ["--memory", args.memory, "--temp-dir", folder]
        commands = {
            "train lm": [*PROGRAM, "train", "lm", "-", "-o", "-", *room],
            "lmplz": [args.lmplz, "-o", "4", "-S", args.memory, "-T", folder],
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
