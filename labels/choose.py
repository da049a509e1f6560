"""Writes sentences to label: those of DATA/text that bring the most words not yet seen.

With --doubts, they are those on which that diacritizer is least sure of words that will come again.
The sources are interleaved, so a smaller --words gives the start of a larger one's output.
"""

import argparse
import heapq
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from marks import source_sentences

from asr_textprep.diacritize.vowelizer import Vowelizer
from asr_textprep.models import Models
from asr_textprep.normalize.tokens import tokenizer
from asr_textprep.script.letters import fold, strip_marks
from asr_textprep.script.words import WORD

# Each source's share of the words, and how many of its sentences compete for a place.
SOURCES = {
    "wikipedia": (0.5, 3),
    "novels": (0.2, 4),
    "everyday": (0.12, 1),
    "plays": (0.08, 2),
    "ntrex-news": (0.1, 1),
}
_LENGTHS = range(2, 36)
_BATCH, _RUN = 600, 8
Candidate = tuple[str, list[str]]
# A writer who makes these slips makes others, and the labels teach spelling too.
_CARELESS = re.compile(r"(?<!\S)و?(?:الى|ان|انه|او|اذا|فى|التى|اول|اكثر|ايضا)(?!\S)")


def candidates(data: Path, source: str, seed: int) -> list[Candidate]:
    """Sentences that are mostly words, with those words, in random order. Of those alike, one."""
    found = {}
    for sentence in source_sentences(data, source):
        words = WORD.findall(bare := strip_marks(sentence))
        is_prose = len(words) in _LENGTHS and len(words) >= 0.8 * len(bare.split())
        if is_prose and not _CARELESS.search(bare):
            found.setdefault(" ".join(words[len(words) > 6 : 6]), (sentence, words))
    return random.Random(seed).sample([*found.values()], len(found))


def doubts(sentences: list[Candidate], vowelize: Vowelizer) -> Iterator[list[float]]:
    """For each word of each sentence, the chance that its best reading is wrong."""
    for start in range(0, len(sentences), _BATCH):
        batch = tokenizer().as_typed(sentence for sentence, _ in sentences[start : start + _BATCH])
        vowelize(batch, 2)
        yield from ([1 - max(own.values()) for own in u.readings if own] for u in batch)


def chosen(
    data: Path, source: str, seen: Counter[str], vowelize: Vowelizer | None
) -> Iterator[tuple[float, int, str]]:
    """The source's progress against its share, then each sentence's length, and the sentence."""
    (share, rivals), sentences, total = SOURCES[source], candidates(data, source, bool(vowelize)), 0
    counts = Counter(word for _, words in sentences for word in words)

    unsure = vowelize and doubts(sentences, vowelize)

    def gain(candidate: Candidate) -> float:
        """A word counts by how often it will come again. A word met once is often a slip."""
        words = candidate[1]
        worth = next(unsure) if unsure else [1 / (1 + seen[word]) ** 2 for word in words]
        gains = (min(counts[word] - 1.5, 10) * own for word, own in zip(words, worth, strict=False))
        return sum(gains) / (len(words) + 4)

    for start in range(0, len(sentences), rivals):
        sentence, words = max(sentences[start : start + rivals], key=gain)
        seen.update(words)
        total += len(words)
        yield total / share, len(words), sentence


def runs(line: str) -> set[tuple[str, ...]]:
    """Each run of eight words. Of a reference's alternatives, the first counts."""
    words = WORD.findall(fold(strip_marks(re.sub(r"/\S+", "", line))))
    return {tuple(words[i : i + _RUN]) for i in range(len(words) - _RUN + 1)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--words", type=int, required=True)
    parser.add_argument("--doubts", metavar="MODEL")
    parser.add_argument("--apart", type=Path, help="a folder of texts to share no eight words with")
    args = parser.parse_args()
    texts = [path.read_text("utf-8") for path in args.apart.glob("*.txt")] if args.apart else []
    barred = {run for text in texts for line in text.splitlines() for run in runs(line)}
    seen, left = Counter[str](), args.words
    vowelize = args.doubts and Vowelizer(Models(args.doubts))
    sources = (chosen(args.data, name, seen, vowelize) for name in SOURCES)
    for _, words, sentence in heapq.merge(*sources):
        if barred.isdisjoint(runs(sentence)):
            print(sentence)
        if (left := left - words) <= 0:
            break


if __name__ == "__main__":
    main()
