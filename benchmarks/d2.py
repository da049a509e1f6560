"""The word error of `decompose` on annotated sentences, as written and with folded spelling.

    python benchmarks/d2.py SET...

A SET has a word on each line and then its accepted D2 forms, with tabs between. An empty line ends
a sentence. One with a dialect in its name is read in that dialect, and only its splits count.
"""

import argparse
import re
from pathlib import Path

from timing import print_head, print_row

from asr_textprep.decompose import Decomposer
from asr_textprep.script.dialect import DIALECTS

FORM = re.compile(r"(?:\S+\+ )*\S+")


def read_sentences(path: Path) -> list[list[list[str]]]:
    blocks = path.read_text("utf-8").strip().split("\n\n")
    return [[row.split("\t") for row in block.splitlines()] for block in blocks]


def folded(line: str) -> str:
    """Every alef bare, and alef maksura where, and only where, a word ends in it or in yeh."""
    return re.sub(r"ي(?!\S)", "ى", re.sub(r"[أإآ]|ى(?=\S)", "ا", line))


def errors(sentence: list[list[str]], line: str) -> list[tuple[bool, bool]]:
    """For each word, whether its proclitics are wrong, and whether anything is."""
    forms = FORM.findall(line)
    if len(forms) != len(sentence):
        return [(True, True)] * len(sentence)
    return [
        (all(form.split()[:-1] != own.split()[:-1] for own in accepted), form not in accepted)
        for form, (_, *accepted) in zip(forms, sentence, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure decompose.")
    parser.add_argument("sets", type=Path, nargs="+")
    print_head("Set", "Words", "Input", "Wrong split", "Wrong split or spelling")
    for path in parser.parse_args().sets:
        sentences = read_sentences(path)
        written = [" ".join(word for word, *_ in sentence) for sentence in sentences]
        dialect = next((name for name in DIALECTS if name in path.stem), None)
        runs = [("As written", written, dialect or "auto")]
        runs += [
            ("With `auto`", written, "auto")
            if dialect
            else ("Folded", map(folded, written), "auto")
        ]
        for name, lines, option in runs:
            found = zip(sentences, Decomposer(dialect=option).lines(lines), strict=True)
            words = [word for pair in found for word in errors(*pair)]
            rates = (f"{100 * sum(kind) / len(words):.2f}" for kind in zip(*words, strict=True))
            print_row(f"`{path.stem}`", f"{len(words):,}", name, *rates)


if __name__ == "__main__":
    main()
