"""What fine-tuning on a small corpus gains in its style, and costs in another.

    python benchmarks/fine_tuning.py CORPUS OTHER [--steps N] [--column N]

Of the distinct vowelized lines of CORPUS, every fifth is held out and the rest are trained on.
OTHER is vowelized text of another style. --column takes the lines from a table with tabs.
"""

import argparse
import tempfile
from pathlib import Path

from diacritics import ALTERNATIVES, first_forms
from timing import print_head, print_row

from asr_textprep.corpus import Corpus
from asr_textprep.diacritize import Diacritizer, train_diacritizer
from asr_textprep.score import score_diacritics
from asr_textprep.script.letters import MARKS, fold, strip_marks


def is_marked(line: str) -> bool:
    return sum(map(line.count, MARKS)) > 3 * len(line.split())


def spoken_wer(reference: Path, model: Path | None, found: Path) -> str:
    bare = strip_marks(ALTERNATIVES.sub(first_forms, reference.read_text("utf-8")))
    found.write_text(Diacritizer(model)(bare), "utf-8")
    return f"{score_diacritics(reference, found).rates['spoken'].figures['wer']:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Fine-tune on a small corpus.")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("other", type=Path)
    parser.add_argument("--steps", type=int)
    parser.add_argument("--column", type=int)
    args = parser.parse_args()
    if args.column:
        rows = args.corpus.read_text("utf-8").splitlines()
        lines = [row.split("\t")[args.column - 1] for row in rows]
    else:
        lines = [record.text for record in Corpus(args.corpus)]
    lines = list({fold(line): line for line in lines if is_marked(line)}.values())
    with tempfile.TemporaryDirectory() as folder:
        train, test, found, model = (Path(folder, n) for n in ("train", "test", "found", "model"))
        test.write_text("\n".join(lines[::5]), "utf-8")
        train.write_text("\n".join(line for i, line in enumerate(lines) if i % 5), "utf-8")
        train_diacritizer([train], model, fine_tune=True, steps=args.steps, report=print)
        print_head("Spoken WER", "Held-out lines", "Other style")
        for name, own in (("Bundled", None), ("Fine-tuned", model)):
            print_row(name, *(spoken_wer(text, own, found) for text in (test, args.other)))


if __name__ == "__main__":
    main()
