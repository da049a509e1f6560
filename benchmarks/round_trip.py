"""Whether the numbers of a text come back through `normalize` and `denormalize`, and how fast.

    python benchmarks/round_trip.py TEXT [--every N] [--preset asr|tts] [--show KIND...]

Each number of a raw line must be among the numbers of the result. It can have its scale word or
not, an hour can be on either clock, and a month can be named. --every takes each N-th line.
"Changed" is for lines without digits, where only numbers that the writer spelled out should change.
"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from timing import print_head, print_row

from asr_textprep.corpus import Corpus
from asr_textprep.denormalize import Denormalizer
from asr_textprep.normalize import Normalizer
from asr_textprep.normalize.characters import plain_characters
from asr_textprep.normalize.numbers.words import MSA
from asr_textprep.script.letters import strip_marks

SCALES = {"[أا]لف|[آأا]لاف": 3, "مليون|ملايين": 6, "مليار|بليون|بلايين": 9, "تر[ي]?ليون": 12}
NUMBER = re.compile(
    r"(?<![A-Za-z\d])(\d+(?:(?:[.,،]\u200f?| ?ر ?)\d+)*+)(?![A-Za-z])"
    + f'(?:[ )»"]*(?:{"|".join(f"({words})" for words in SCALES)})(?!ين))?'
)
CENTS = re.compile("(?:سنت|هلل|فلس|فلوس|قرش|قروش|بيس|بنس|درهم|دراهم)")
SMALL = 10


def readings(digits: str) -> Iterator[list[Decimal]]:
    """The usual ways to read digits with separators."""
    runs = re.findall(r"\d+", digits)
    runs = runs[::-1] if re.search("ر|\u200f", digits) else runs
    if all(len(run) == 3 for run in runs[1:]):
        yield [Decimal("".join(runs))]
    if len(runs) > 1:
        yield [Decimal(f"{''.join(runs[:-1])}.{runs[-1]}")]
        yield [*map(Decimal, runs)]


def power(match: re.Match[str]) -> int:
    return next((p for p, word in zip(SCALES.values(), match.groups()[1:], strict=True) if word), 0)


def values(result: str) -> Counter[Decimal]:
    """The numbers of a result, each with and without its scale word."""
    found: Counter[Decimal] = Counter()
    for match in NUMBER.finditer(plain_characters(result)):
        own = {value for reading in readings(match[1]) for value in reading if "." not in match[1]}
        own |= {Decimal(match[1])} if re.fullmatch(r"\d+\.\d+", match[1]) else set()
        own |= {Decimal(run) for run in match[1].split(".")} if match[1].count(".") > 1 else set()
        own |= {value * 10 ** power(match) for value in own}
        if CENTS.match(result, match.end() + 1):
            own |= {value / size for value in own for size in (100, 1000)}
        found.update(own)
    return found


def fate(match: re.Match[str], found: Counter[Decimal], result: str) -> str:
    line, options = match.string, [*readings(match[1])]
    around = line[max(0, match.start() - 12) : match.end(1) + 3]
    options += [[value * 10 ** power(match) for value in reading] for reading in options]
    if re.search(r"\d:\d|الساعة", around):
        hours = [divmod(r[0], 100) if r[0] > 100 else r for r in options]
        options += [[r[0] % 12 or Decimal(12), *r[1:]] for r in hours]
    for reading in options:
        if all(found[value] for value in reading):
            found.subtract(reading)
            return "in digits"
    (value, *_), *_ = options
    is_month = value in range(1, 13) and re.search(r"\d ?[-/.] ?\d", around)
    if is_month and any(strip_marks(name) in result for name in MSA.months[int(value) - 1]):
        return "a month, by name"
    return "up to ten, in words" if value in range(SMALL + 1) and len(options) <= 2 else "lost"


def main() -> None:
    parser = argparse.ArgumentParser(description="Check that numbers come back from words.")
    parser.add_argument("text", type=Path)
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--preset", choices=["asr", "tts"], default="asr")
    parser.add_argument("--smallest", type=int, default=SMALL + 1)
    parser.add_argument("--show", nargs="+", default=[], metavar="KIND")
    arguments, fates = parser.parse_args(), Counter[str]()
    lines = [record.text for record in Corpus(arguments.text)][:: arguments.every]
    stages = Normalizer(arguments.preset), Denormalizer(smallest=arguments.smallest)
    texts, speeds = [lines], []
    for stage in stages:
        stage("ابتسم 20 طالبا")  # loads its tables and models
        start = time.process_time()
        texts.append([*stage.lines(texts[-1])])
        speeds.append(sum(len(line.split()) for line in texts[-2]) / (time.process_time() - start))
    plain = changed = 0
    for line, spoken, result in zip(*texts, strict=True):
        found = values(result)
        for match in NUMBER.finditer(line):
            fates[kind := fate(match, found, strip_marks(result))] += 1
            if kind in arguments.show:
                print(kind, line[max(0, match.start() - 25) : match.end() + 20], sep="\t")
        if not re.search(r"\d", line):
            plain, changed = plain + 1, changed + (spoken != result)
            if spoken != result and "changed" in arguments.show:
                print("changed", spoken, result, sep="\t")
    print_head("Numbers", "Count", "Share")
    for kind, count in fates.most_common():
        print_row(kind, f"{count:,}", f"{count / fates.total():.2%}")
    print(f"Changed: {changed:,} of {plain:,} lines without digits")
    print("Words per CPU second: normalize {:,.0f}, denormalize {:,.0f}".format(*speeds))


if __name__ == "__main__":
    main()
