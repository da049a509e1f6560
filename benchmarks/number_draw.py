"""A random draw of a text's numbers as they are read out, for judging value, gender and case.

    python benchmarks/number_draw.py TEXT [--seed N] [--size N] [--word-lists]

Each row has the words before a number, the number, the words after it, and its reading. Digits in
a Latin word are left out. --word-lists reads the numbers without the network.
"""

import argparse
import random
import re
from pathlib import Path

from asr_textprep.normalize.characters import find_reversed_decimals, plain_characters
from asr_textprep.normalize.finders import FINDERS
from asr_textprep.normalize.numbers.agreement import by_word_lists
from asr_textprep.normalize.numbers.chooser import NetworkChooser
from asr_textprep.normalize.numbers.reader import find_numbers
from asr_textprep.utterance import Utterance

DIGITS = re.compile(r"(?<![A-Za-z\d])\d+(?:[.,،:/٫٬ر-]\u200f?\d+)*")
BEFORE, AFTER = 10, 3


def before_numbers(line: str) -> str:
    """The line as the reader of numbers gets it."""
    utterance = Utterance(line, line)
    utterance.edit(find_reversed_decimals(line))
    utterance.text = plain_characters(utterance.text)
    for finder in FINDERS:
        if finder.find is find_numbers:
            break
        utterance.edit(finder.find(utterance.text))
    return utterance.text


def main() -> None:
    parser = argparse.ArgumentParser(description="Draw numbers, and print how they are read.")
    parser.add_argument("text", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", type=int, default=300)
    parser.add_argument("--word-lists", action="store_true")
    arguments = parser.parse_args()
    chooser = by_word_lists if arguments.word_lists else NetworkChooser()
    lines = arguments.text.read_text("utf-8").splitlines()
    places = [(line, nth) for line in lines for nth in range(len(DIGITS.findall(line)))]
    for row, (line, nth) in enumerate(
        random.Random(arguments.seed).sample(places, arguments.size), 1
    ):
        text = before_numbers(line)
        runs = [*DIGITS.finditer(text)]
        if nth >= len(runs):  # as part of an address, or in English
            print(row, "read by an earlier step:", DIGITS.findall(line)[nth], "in", text)
            continue
        at = runs[nth].start()
        own = [found for found in find_numbers(text, chooser) if found.start <= at < found.end]
        start, end, said = own[0] if own else (*runs[nth].span(), "(not read)")
        before, after = text[:start].split()[-BEFORE:], text[end:].split()[:AFTER]
        print(row, *before, f"⟦{text[start:end]}⟧", *after, "=>", said.strip())


if __name__ == "__main__":
    main()
