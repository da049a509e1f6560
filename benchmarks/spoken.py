"""How far two transcripts of the same speech differ under `mgb3` and `spoken`.

Also prints a seeded sample of what only `spoken` forgives, to be judged. Pairs that differ only in
hamza on alef or in final dots are left out of it.

    python benchmarks/spoken.py mgb3/reference-1.text mgb3/reference-2.text --buckwalter
"""

import argparse
import random
import time

from asr_textprep.corpus import Corpus
from asr_textprep.corpus.tags import Tags
from asr_textprep.score import score_wer
from asr_textprep.score.alignment import Alignment, Task, align
from asr_textprep.score.presets import preset
from asr_textprep.score.spellings import Spellings
from asr_textprep.score.spoken import forgiven


def forgiven_pairs(first, second):
    words = preset("spoken", Tags(), buckwalter=bool(first.buckwalter)).words
    others, spellings = {record.id: words(record.text) for record in second}, Spellings()
    tasks = [Task([words(r.text)], others[r.id]) for r in first if r.id in others]
    for ((ours,), theirs), edits in zip(tasks, align(tasks), strict=True):
        for a, b in forgiven(spellings, Alignment(ours, theirs, edits)):
            yield " ".join(ours[a.start : a.stop]), " ".join(theirs[b.start : b.stop])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs=2, help="with utterance ids")
    parser.add_argument("--buckwalter", action="store_true")
    parser.add_argument("--pairs", type=int, default=200)
    arguments = parser.parse_args()
    first, second = (Corpus(path, buckwalter=arguments.buckwalter) for path in arguments.files)
    for name in ("mgb3", "spoken"):
        start = time.process_time()
        (score,) = score_wer([first], second, normalize=name, present=True).references
        seconds = time.process_time() - start
        print(f"{name}: WER {score.errors.wer:.2f}, {score.errors}, {seconds:.2f} CPU seconds")
    pairs = list(forgiven_pairs(first, second))
    print(f"{len(pairs):,} pairs forgiven")
    for pair in random.Random(1).sample(pairs, min(len(pairs), arguments.pairs)):
        print(*pair, sep="\t")


if __name__ == "__main__":
    main()
