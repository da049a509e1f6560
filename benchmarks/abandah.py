"""The choices of Abandah et al., each trained on the same few tokens.

    python benchmarks/abandah.py TRAIN DEV WORK [--steps N] [--words N]

TRAIN and DEV are vowelized text. The models stay in WORK, so a second run only scores them.
"""

import argparse
import json
import shutil
from pathlib import Path

from timing import print_head, print_row, write_sample

from asr_textprep.diacritize import Diacritizer, train_diacritizer
from asr_textprep.score import score_diacritics
from asr_textprep.script.letters import strip_marks

RUNS = {
    "One to one, 2 layers": {"network": "one-to-one"},
    "One to one, 1 layer": {"network": "one-to-one", "layers": 1},
    "One to many, 2 layers": {"network": "one-to-many"},
    "One to one, 2 layers, weight noise": {"network": "one-to-one", "weight_noise": 0.075},
    "One to one, 3 layers": {"network": "one-to-one", "layers": 3},
}
CORRECTIONS = ([], ["fatha"], ["fatha", "dictionary"])


def with_corrections(model: Path, corrections: list[str]) -> Path:
    """They do not affect training, so a copy with another setting will do."""
    copy = model.with_name("+".join([model.name, "letter", *corrections]))
    manifest = json.loads((model / "manifest.json").read_bytes())
    manifest["settings"]["corrections"] = corrections
    shutil.copytree(model, copy, dirs_exist_ok=True)
    (copy / "manifest.json").write_text(json.dumps(manifest))
    return copy


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare the designs of Abandah et al.")
    for name in ("train", "dev", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--words", type=int, default=15_000, help="of DEV")
    args = parser.parse_args()
    args.work.mkdir(exist_ok=True)
    reference, bare, found = (args.work / f"{name}.txt" for name in ("reference", "bare", "found"))
    write_sample(args.dev, args.words, reference)
    bare.write_text(strip_marks(reference.read_text("utf-8")), "utf-8")

    print_head("DER, WER", "Strict", "Their convention", "With fatha", "With the dictionary")
    for number, (name, options) in enumerate(RUNS.items()):
        if not (model := args.work / str(number)).exists():
            train_diacritizer([args.train], model, steps=args.steps, **options)
        rates = []
        for corrections in CORRECTIONS:
            Diacritizer(with_corrections(model, corrections)).files([bare], found)
            score = score_diacritics(reference, found).rates
            rates += [score["abandah"]] if corrections else [score["strict"], score["abandah"]]
        print_row(name, *("{der:.2f}, {wer:.2f}".format(**own.figures) for own in rates))


if __name__ == "__main__":
    main()
