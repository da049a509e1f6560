"""The share of doubtful vowels, by which `prepare` warns of a corpus.

python benchmarks/notice.py CORPUS... [--buckwalter CORPUS...] [--words N]
"""

import argparse
from pathlib import Path

from timing import evenly, print_head, print_row

from asr_textprep.corpus import Corpus
from asr_textprep.diacritize.vowelizer import Vowelizer
from asr_textprep.lexicon.evidence import N_BEST
from asr_textprep.models import Models
from asr_textprep.normalize.cleaner import cleaner
from asr_textprep.prepare.doubts import doubt


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure what the report's notice rests on.")
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--buckwalter", type=Path, nargs="+", default=[])
    parser.add_argument("--words", type=int, default=6000)
    args = parser.parse_args()
    print_head("Corpus", "Words", "In doubt, %")
    for path in args.corpora + args.buckwalter:
        lines = [record.text for record in Corpus(path, buckwalter=path in args.buckwalter)]
        utterances = cleaner(()).normalized(evenly(lines, args.words), [], models=Models())
        Vowelizer(Models())(utterances, N_BEST)
        words = [doubt(own) for utterance in utterances for own in utterance.readings if own]
        share = f"{100 * sum(words) / len(words):.2f}"
        print_row(f"`{path.parent.name}/{path.stem}`", f"{len(words):,}", share)


if __name__ == "__main__":
    main()
