"""The diacritizer on one vowelized set: errors, the cost of bare alefs, and calibration.

    python benchmarks/diacritics.py VOWELIZED [--model DIR]

The marks are stripped, and then every alef is made bare too. A word's confidence is that of its
best reading, and it is right if it sounds as any of the reference's alternatives does.
"""

import argparse
import re
import tempfile
from pathlib import Path

import numpy as np
from timing import print_head, print_row

from asr_textprep.diacritize import Diacritizer
from asr_textprep.score import score_diacritics
from asr_textprep.score.conventions import is_scored, wrong_letters
from asr_textprep.script.letters import ALEF, bare_alefs, strip_marks
from asr_textprep.script.words import WORD, parse_word

ALTERNATIVES = re.compile(f"{WORD.pattern}(?:/{WORD.pattern})*")
BINS = 10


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


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the diacritizer on one set.")
    parser.add_argument("vowelized", type=Path)
    parser.add_argument("--model")
    args = parser.parse_args()
    references = args.vowelized.read_text("utf-8").splitlines()
    bare = [strip_marks(ALTERNATIVES.sub(first_forms, line)) for line in references]
    runs = {
        "As written": (bare, False),
        "Bare alefs, with `--restore-spelling`": (list(map(bare_alefs, bare)), True),
    }
    print_head("Input", "Spoken DER", "Spoken WER", "Strict DER", "Strict WER", "Misspelled, %")
    with tempfile.TemporaryDirectory() as folder:
        for name, (lines, restore) in runs.items():
            found = Diacritizer(args.model, restore_spelling=restore).lines(lines)
            (output := Path(folder, "found.txt")).write_text("\n".join(found), "utf-8")
            score = score_diacritics(args.vowelized, output)
            rates = [
                score.rates[c].figures[r] for c in ("spoken", "strict") for r in ("der", "wer")
            ]
            rates.append(100 * score.respelled / score.rates["strict"].words)
            print_row(name, *(f"{rate:.2f}" for rate in rates))
    error = calibration_error(references, bare, Diacritizer(args.model))
    print(f"\nExpected calibration error: {error:.3f}")


if __name__ == "__main__":
    main()
