"""The word error of `decompose | backmap` on unseen lines, by the order of the tuple model.

    python benchmarks/backmap.py TEXT [--train-words N] [--test-words N] [--apart]

TEXT is normalized and stripped of its marks. Training and test lines are drawn at random, or with
--apart from the two ends of the text, which in a news archive are different newspapers.
"""

import argparse
import random
import tempfile
from pathlib import Path

from timing import print_head, print_row

from asr_textprep.backmap import Backmapper, train_backmapper
from asr_textprep.backmap.groups import groups
from asr_textprep.corpus import Corpus
from asr_textprep.corpus.notes import Event
from asr_textprep.decompose import Decomposer
from asr_textprep.normalize import Normalizer
from asr_textprep.script.letters import strip_marks


def first_words(lines: list[str], words: int) -> list[str]:
    taken = []
    for line in Normalizer().lines(lines):
        taken.append(strip_marks(line))
        words -= len(line.split())
        if words <= 0:
            break
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure decompose | backmap.")
    parser.add_argument("text", type=Path)
    parser.add_argument("--train-words", type=int, default=500_000)
    parser.add_argument("--test-words", type=int, default=200_000)
    parser.add_argument("--apart", action="store_true")
    args = parser.parse_args()
    lines = list(dict.fromkeys(record.text for record in Corpus(args.text)))
    if not args.apart:
        random.Random(0).shuffle(lines)
    train, test = first_words(lines, args.train_words), first_words(lines[::-1], args.test_words)
    if len(train) + len(test) > len(lines):
        parser.error("the text is too short for both parts")
    morphemes, words = list(Decomposer().lines(test)), " ".join(test).split()

    def percent(count: int) -> str:
        return f"{100 * count / len(words):.3f}"

    def error(found: list[str]) -> str:
        return percent(sum(a != b for a, b in zip(words, " ".join(found).split(), strict=True)))

    print_head("Mapping", "Word error, %", "Out of tuple, %", "After the fallback, %")
    joined = [g.before + g.joined + g.after for line in morphemes for g in groups(line)]
    print_row("Plain rejoining", error(joined), "", "")
    with tempfile.TemporaryDirectory() as folder:
        corpus, model = Path(folder, "train.txt"), Path(folder, "model")
        corpus.write_text("\n".join(train), "utf-8")
        for order in range(1, 5):
            train_backmapper([corpus], model, order=order)
            notes = []
            found = Backmapper(model).process(morphemes, notes)
            rates = (
                sum(n.event == e for n in notes) for e in (Event.UNSEEN_TUPLE, Event.UNSEEN_WORD)
            )
            print_row(f"Order {order}", error(found), *map(percent, rates))


if __name__ == "__main__":
    main()
