"""The diacritizer on vowelized sets: its errors, or the cost of bare alefs and its calibration.

    python benchmarks/diacritics.py VOWELIZED... [--model DIR] [--words N] [--timed] [--spelling]

The marks are stripped, and with --spelling every alef is made bare too. A word's confidence is that
of its best reading, and it is right if it sounds as any of the reference's alternatives does.
"""

import argparse
import re
import tempfile
import time
from pathlib import Path

import numpy as np
from timing import evenly, print_head, print_row

from asr_textprep.diacritize import Diacritizer
from asr_textprep.score import score_diacritics
from asr_textprep.score.conventions import is_scored, wrong_letters
from asr_textprep.script.letters import ALEF, bare_alefs, strip_marks
from asr_textprep.script.words import WORD, parse_word

ALTERNATIVES = re.compile(f"{WORD.pattern}(?:/{WORD.pattern})*")
BINS = 10
RATES = [(convention, rate) for convention in ("spoken", "strict") for rate in ("der", "wer")]


def first_forms(match: re.Match[str]) -> str:
    """One word for its alternatives. A slash between different words stays."""
    return "/".join(dict.fromkeys(strip_marks(match[0]).split("/")))


def calibration_error(references: list[str], bare: list[str], diacritize: Diacritizer) -> float:
    """The mean gap between confidence and accuracy, over equal bins of confidence."""
    confidences, rights = [], []
    for reference, line in zip(references, bare, strict=True):
        forms = {m.start(): m[0].split("/") for m in ALTERNATIVES.finditer(reference)}.values()
        words = diacritize.readings(line)
        if len(forms) != len(words):
            continue
        for own, word in zip(forms, words, strict=True):
            found, confidence = next(iter(word.readings.items()))
            marks, before_alef = parse_word(found).marks, line[word.end :].lstrip()[:1] == ALEF
            wanted = [form for form in map(parse_word, own) if len(form.marks) == len(marks)]
            if wanted and is_scored("spoken", wanted[0]):
                confidences.append(confidence)
                rights.append(
                    not all(any(wrong_letters("spoken", w, marks, before_alef)) for w in wanted)
                )
    bins = np.minimum(np.multiply(confidences, BINS).astype(int), BINS - 1)
    return np.abs(np.bincount(bins, np.subtract(confidences, rights))).sum() / len(bins)


def scored(references: list[str], found: list[str]):
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "reference.txt"), Path(folder, "found.txt")
        for file, lines in zip(files, (references, found), strict=True):
            file.write_text("\n".join(lines), "utf-8")
        return score_diacritics(*files)


def errors(references: list[str], bare: list[str], args: argparse.Namespace) -> dict[str, str]:
    diacritize = Diacritizer(args.model)
    diacritize("نعم")  # Loads the model.
    start, found = time.process_time(), list(diacritize.lines(bare))
    seconds, rates = time.process_time() - start, scored(references, found).rates
    row = {"Words": f"{rates['strict'].words:,}"}
    row |= {f"{c.title()} {r.upper()}": f"{rates[c].figures[r]:.2f}" for c, r in RATES}
    if args.timed:
        row["Words per CPU-second"] = f"{rates['strict'].words / seconds:,.0f}"
    return row


def spelling(references: list[str], bare: list[str], args: argparse.Namespace) -> dict[str, str]:
    found = Diacritizer(args.model, restore_spelling=True).lines(map(bare_alefs, bare))
    score = scored(references, list(found))
    error = calibration_error(references, bare, Diacritizer(args.model))
    return {
        "Spoken WER with bare alefs": f"{score.rates['spoken'].figures['wer']:.2f}",
        "Words left misspelled, %": f"{100 * score.respelled / score.rates['strict'].words:.2f}",
        "Expected calibration error": f"{error:.3f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the diacritizer.")
    parser.add_argument("vowelized", type=Path, nargs="+")
    parser.add_argument("--model")
    parser.add_argument("--words", type=int, help="sample a set that has more")
    parser.add_argument("--timed", action="store_true", help="add the loaded model's speed")
    parser.add_argument("--spelling", action="store_true", help="bare alefs, and calibration")
    args = parser.parse_args()
    for number, path in enumerate(args.vowelized):
        references = path.read_text("utf-8").splitlines()
        references = evenly(references, args.words) if args.words else references
        bare = [strip_marks(ALTERNATIVES.sub(first_forms, line)) for line in references]
        row = (spelling if args.spelling else errors)(references, bare, args)
        if not number:
            print_head("Set", *row)
        print_row(f"`{path.stem}`", *row.values())


if __name__ == "__main__":
    main()
