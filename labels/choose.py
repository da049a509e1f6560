"""Writes sentences to label: those of DATA/text that bring the most words not yet seen.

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

from asr_textprep.script.letters import strip_marks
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
# A writer who makes these slips makes others, and the labels teach spelling too.
_CARELESS = re.compile(r"(?<!\S)و?(?:الى|ان|انه|او|اذا|فى|التى|اول|اكثر|ايضا)(?!\S)")


def candidates(data: Path, source: str) -> list[tuple[str, list[str]]]:
    """Sentences that are mostly words, with those words, in random order. Of those alike, one."""
    found = {}
    for sentence in source_sentences(data, source):
        words = WORD.findall(bare := strip_marks(sentence))
        is_prose = len(words) in _LENGTHS and len(words) >= 0.8 * len(bare.split())
        if is_prose and not _CARELESS.search(bare):
            found.setdefault(" ".join(words[len(words) > 6 : 6]), (sentence, words))
    return random.Random(0).sample([*found.values()], len(found))


def chosen(data: Path, source: str, seen: Counter[str]) -> Iterator[tuple[float, int, str]]:
    """The source's progress against its share, then each sentence's length, and the sentence."""
    (share, rivals), sentences, total = SOURCES[source], candidates(data, source), 0
    counts = Counter(word for _, words in sentences for word in words)

    def gain(candidate: tuple[str, list[str]]) -> float:
        """A word counts by how often it will come again. A word met once is often a slip."""
        words = candidate[1]
        gains = (min(counts[word] - 1.5, 10) / (1 + seen[word]) ** 2 for word in words)
        return sum(gains) / (len(words) + 4)

    for start in range(0, len(sentences), rivals):
        sentence, words = max(sentences[start : start + rivals], key=gain)
        seen.update(words)
        total += len(words)
        yield total / share, len(words), sentence


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--words", type=int, required=True)
    args = parser.parse_args()
    seen, left = Counter[str](), args.words
    for _, words, sentence in heapq.merge(*(chosen(args.data, name, seen) for name in SOURCES)):
        print(sentence)
        if (left := left - words) <= 0:
            break


if __name__ == "__main__":
    main()
