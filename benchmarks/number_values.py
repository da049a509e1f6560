"""Whether every number of a text keeps its value when it is read out.

    python benchmarks/number_values.py TEXT [--show KIND...]

The tests' parser of number words reads each result back. It is compared with every usual way of
reading the digits, and counted under the first that fits. --show prints the numbers of some kinds
in context; the default is those that nothing fits.
"""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from itertools import product
from pathlib import Path

from timing import print_head, print_row

from asr_textprep.normalize.characters import plain_characters
from asr_textprep.normalize.finders import FINDERS
from asr_textprep.normalize.numbers.reader import find_numbers
from asr_textprep.normalize.numbers.words import MSA
from asr_textprep.script.letters import strip_marks

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import number_words

MONTHS = {strip_marks(name): i for i, names in enumerate(MSA.months, 1) for name in names}
# Number words that say another number, or none.
IMPLIED = {
    "والنصف": "، ثلاثون",
    "والربع": "، خمسة عشر",
    "ودقيقة": "، واحد",
    r"^(ال\w+(?: عشرة)?) و(?=.*دقيق|.*دقائق)": r"\1 ، ",
    r"في (?:المائة|الألف)|(?<![ال])(?<=[ءةن] )ثانية": "",
    r"(فاصلة .*?) (?:ألف|مليون|مليار|بليون|تريليون)\b": r"\1 ،",
}
FRACTIONS = {"نصف": 2, "ثلث": 3, "ربع": 4, "أرباع": 4, "أثلاث": 3, "أخماس": 5, "أسداس": 6}


def read_back(words: str) -> list[Decimal | int]:
    """The values of the words. A scale word after decimals is left out."""
    for pattern, plain in IMPLIED.items():
        words = re.sub(pattern, plain, words)
    if month := re.search(f"(?:^| من | إلى )({'|'.join(MONTHS)})(?= عام|$)", words):
        rest = read_back(words[month.end() :])
        return [*read_back(words[: month.start()]), MONTHS[month[1]], *rest]
    return number_words.values(words)


def read_back_with_nouns(words: str) -> Iterator[list[Decimal | int]]:
    """The values, and those that result if a noun in the words says one or two."""
    yield read_back(words)
    for word in re.findall("[ء-ي]{3,}", words):
        for stem in (word, word[1:]):
            noun = re.sub("(?:ان|ين|ا|ي)$", "", re.sub("ت(?:ان|ين|ا|ي)$", "ة", stem))
            head = re.sub(rf"({noun}) (?:[ء-ي]+ )(?=و{noun[:-1]}|واحد)", r"\1 ", words)
            for pattern, plain in IMPLIED.items():
                head = re.sub(pattern, plain, head)
            yield number_words.counts(re.sub(rf"{stem}\b(?<=[اي])", f"{stem}ن", head), noun)
            yield number_words.counts(head, stem)


def amounts(written: str, scale: int) -> Iterator[tuple[str, list[Decimal | int]]]:
    """The readings of digits that have only commas and dots in them."""
    runs = re.findall("[0-9]+", written)
    if re.fullmatch(r"[0-9]+(?:[,،][0-9]{3})*(?:\.[0-9]+)?", written):
        value = Decimal(re.sub("[,،]", "", written))
        yield "amount", [value * scale if value == int(value) else value]
        for size in (100, 1000):  # the noun alone says "one" dollar or cent
            yield "money", [part for part in divmod(value * size, size) if part > 1]
    if re.fullmatch(r"[0-9]+(?:\.[0-9]{3})+", written):
        yield "thousands with dots", [int("".join(runs)) * scale]
    if len(runs) > 1:
        value = Decimal(f"{''.join(runs[:-1])}.{runs[-1]}")
        yield "decimal comma", [value * scale if value == int(value) else value]
        yield "decimal comma", [part for part in divmod(value * 100, 100) if part > 1]
        yield "list", [*map(int, runs[:-1]), int(runs[-1]) * scale]


def readings(written: str) -> Iterator[tuple[str, list[Decimal | int]]]:
    written = re.sub(r"(?<=[مm])[23]\b", "", written)  # the 2 of km2
    written = re.sub("([0-9]+) ?ر ?([0-9]+)", r"\2.\1", written)
    scales = [number_words.POWERS.get(word) for word in re.findall("[ء-ي]+", strip_marks(written))]
    scale = next(
        filter(None, scales), 1000 if re.search("[اأ]لف|[اأ]ل[اآ]ف|[0-9][Kk]", written) else 1
    )
    *firsts, last = parts = re.findall("[0-9]+(?:[.,،][0-9]+)*", written) or ["0"]
    for choice in product(*(amounts(part, 1) for part in firsts[:5]), amounts(last, scale)):
        yield choice[-1][0], [value for _, values in choice for value in values]
    for _, values in amounts(last, 1):
        yield "a scale word that repeats the digits", values if values[:1] >= [scale] else [-1]
    runs = re.findall("[0-9]+", "-".join(parts))
    yield "thousands with spaces", [int("".join(runs)) * scale]
    yield "digit by digit", [*map(int, "".join(runs))]
    numbers = [*map(int, runs)]
    if len(numbers) in (2, 3):
        yield "date in another order", numbers[::-1]
        yield "date in another order", [numbers[1], numbers[0], *numbers[2:]]
    if len(runs) == 1 and len(runs[0]) == 4:
        numbers = [*divmod(numbers[0], 100)]
    yield "time", [numbers[0] % 12 or 12, *filter(None, numbers[1:])]


def kind_of(written: str, words: str) -> str:
    for said in read_back_with_nouns(words):
        if kind := next((kind for kind, values in readings(written) if values == said), None):
            return kind
    fraction = re.search("([0-9]+) ?/ ?([0-9]+)", written)
    if fraction and any(
        FRACTIONS.get(word[-5:].lstrip("وبل")) == int(fraction[2]) for word in words.split()
    ):
        return "fraction" if (read_back(words) or [1])[-1] == int(fraction[1]) else "mismatch"
    return "mismatch"


def numbers_of(line: str) -> Iterator[tuple[str, str, str, str]]:
    """The text before each number, the number, its unmarked words, and the text after it."""
    line = plain_characters(line)
    for finder in FINDERS:
        for start, end, text in reversed(finder.find(before := line)):
            line = line[:start] + text + line[end:]
            if finder.find is find_numbers and re.search("[0-9]", before[start:end]):
                around = before[max(0, start - 30) : start], before[end : end + 20]
                yield around[0], before[start:end], number_words.unmarked(text), around[1]


def main() -> None:
    parser = argparse.ArgumentParser(description="Check that numbers keep their value.")
    parser.add_argument("text", type=Path)
    parser.add_argument("--show", nargs="+", default=["mismatch"], metavar="KIND")
    arguments, kinds = parser.parse_args(), Counter[str]()
    with arguments.text.open(encoding="utf-8") as lines:
        for line in filter(re.compile(r"\d").search, lines):
            for before, written, words, after in numbers_of(line.strip()):
                kinds[kind := kind_of(written, words)] += 1
                if kind in arguments.show:
                    print(f"{kind}\t{before}⟦{written}⟧{after}\t{words}")
    print_head("Read as", "Numbers")
    for kind, count in kinds.most_common():
        print_row(kind, f"{count:,}")


if __name__ == "__main__":
    main()
