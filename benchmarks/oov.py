"""The rate of tokens out of vocabulary for words, D2 and D2+Al.

    python benchmarks/oov.py TEXT [--train-words N] [--test-words N]

TEXT is normalized and stripped of its marks. The test lines follow the training lines.
"""

import argparse
from collections import Counter
from pathlib import Path

from backmap import first_words
from timing import print_head, print_row

from asr_textprep.corpus import Corpus
from asr_textprep.decompose import Decomposer
from asr_textprep.score.oov import coverage

SIZES = (10_000, 20_000, 50_000)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure coverage by scheme.")
    parser.add_argument("text", type=Path)
    parser.add_argument("--train-words", type=int, default=900_000)
    parser.add_argument("--test-words", type=int, default=100_000)
    args = parser.parse_args()
    lines = [record.text for record in Corpus(args.text)]
    train = first_words(lines, args.train_words)
    test = first_words(lines[len(train) :], args.test_words)
    print_head("Scheme", "Morphemes a word", *(f"{size:,} tokens" for size in SIZES))
    for scheme in (None, "d2", "d2+al"):
        parts = (Decomposer(scheme).lines(part) if scheme else part for part in (train, test))
        counts = [Counter(" ".join(part).split()) for part in parts]
        rows = [coverage(*counts, [size])[0] for size in SIZES]
        cells = (f"{row.oov_rate:.2f}, {row.normalized_oov_rate:.2f}" for row in rows)
        print_row(f"`{scheme}`" if scheme else "Words", f"{rows[0].morphemes_per_word:.3f}", *cells)


if __name__ == "__main__":
    main()
