"""How `--dialect auto` decides, and what it costs.

    python benchmarks/identify.py DATA

Of a dialect's lines, only those of eight words or more count. No set here was trained on.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from d2 import read_sentences
from timing import evenly, print_head, print_row

from asr_textprep.corpus import Corpus
from asr_textprep.decompose import Decomposer
from asr_textprep.diacritize import Diacritizer
from asr_textprep.models import Models
from asr_textprep.normalize import Normalizer
from asr_textprep.script.dialect import DIALECTS

STANDARD = ["text/news-large.txt.bz2", "text/news-small.txt", "transcripts/commonvoice.text"]
STANDARD += [f"vowelized/eval/{name}-dev.txt" for name in ("wikinews", "conversation", "fadel")]
# It has lessons and talks in dialect too.
STANDARD += ["transcripts/masc.text"]
SHORTEST = 8


def lines_of(path: Path, **options: object) -> list[str]:
    return [record.text for record in Corpus(path, **options) if record.text.strip()]


def sets(data: Path) -> Iterator[tuple[str, str, list[str]]]:
    """Each set's name, variety and lines."""
    yield from ((name, "msa", lines_of(data / name)) for name in STANDARD)
    for dialect in [*DIALECTS][1:]:
        sentences = read_sentences(data / (name := f"dialects/d2-{dialect}-dev.tsv"))
        yield name, dialect, [" ".join(word for word, *_ in own) for own in sentences]
    name = "transcripts/mgb3/reference-1.text"
    yield name, "egyptian", lines_of(data / name, format="kaldi", buckwalter=True)


def seconds(work, lines: list[str]) -> float:
    start = time.process_time()
    list(work(lines))
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the identifier of dialects.")
    parser.add_argument("data", type=Path)
    data, identify = parser.parse_args().data, Models().identifier.get()
    print_head("Set", "Lines", "Right, %", *DIALECTS)
    for name, dialect, lines in sets(data):
        lines = [line for line in lines if dialect == "msa" or len(line.split()) >= SHORTEST]
        found = Counter(identify(lines))
        right = f"{100 * found[dialect] / len(lines):.2f}"
        print_row(f"`{name}`", f"{len(lines):,}", right, *(found[own] for own in DIALECTS))
    print()
    print_head("On 200,000 words of news", "CPU time that the identifier adds, %")
    news = evenly(lines_of(data / STANDARD[0]), 200_000)
    for stage in (Normalizer, Decomposer, Diacritizer):
        work = stage(dialect="msa").lines
        seconds(work, news[:20])
        print_row(stage.__name__, f"{100 * seconds(identify, news) / seconds(work, news):.1f}")


if __name__ == "__main__":
    main()
