"""Word errors of the dialects' pronunciations, the recall of lexicons, and speed.

    python benchmarks/dialects.py DATA SCORER [--model DIR] [--arbtok PYTHON] [--speed]

SCORER is score_pronunciations.py, whose comparison is used. Each word is said alone, and Moroccan
is scored without its short vowels. PYTHON is an interpreter that has arbtok, the peer.
"""

import argparse
import runpy
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from timing import print_head, print_row, write_sample

from asr_textprep.diacritize import Diacritizer
from asr_textprep.lexicon import build_lexicon
from asr_textprep.pronounce import Phonemizer
from asr_textprep.pronounce.phones import NAMES

LABELS = Path(__file__).parents[1] / "labels"
ARBTOK_NAMES = {
    "egyptian": "ar-EG",
    "levantine": "ar-x-levantine",
    "gulf": "ar-x-gulf",
    "moroccan": "ar-MA",
}
DICTIONARIES = {
    "cairo-dev": "egyptian",
    "wikipron-levantine": "levantine",
    "wikipron-moroccan": "moroccan",
}
ARBTOK = """
import functools, sys
from arbtok.plugin import ArbtokG2PPlugin
peer = functools.cache(lambda name: ArbtokG2PPlugin(lang=name, lexicon=None))
for name, word in map(str.split, sys.stdin):
    print(peer(name).transcribe(word))
"""
_IPA = {NAMES["ascii"][symbol]: ipa for symbol, ipa in NAMES["ipa"].items()}


def running_words(data: Path, dialect: str) -> tuple[list[str], dict]:
    """The dev lines, and each word's count and its readings in them."""
    checksum = runpy.run_path(str(LABELS / "marks.py"))["checksum"]
    rows = (LABELS / "dialects" / f"{dialect}-dev.tsv").read_text("utf-8").splitlines()
    said = dict(row.replace("+", "").split("\t") for row in rows)
    command = [sys.executable, LABELS / "dialects.py", data, dialect, "dev"]
    numbered = subprocess.check_output(command, encoding="utf-8").splitlines()
    lines = [line for row in numbered if checksum(line := row.partition(" ")[2]) in said]
    forms = defaultdict(list)
    for line in lines:
        for word, form in zip(line.split(), said[checksum(line)].split(), strict=True):
            forms[word].append(form)
    return lines, {word: (own, len(own)) for word, own in forms.items() if len(word) > 1}


def variants(lines: list[str], **options) -> dict[str, list[str]]:
    """Up to four pronunciations of each word, from a lexicon of `lines`."""
    found = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "text.txt").write_text("\n".join(lines), "utf-8")
        made = build_lexicon(
            Path(folder, "text.txt"), Path(folder, "dict"), max_variants=4, **options
        )
        for word, _, phones in made.entries:
            found[word].append("".join(_IPA.get(phone, phone) for phone in phones.split()))
    return found


def accuracy(args: argparse.Namespace) -> None:
    scorer = runpy.run_path(str(args.scorer))
    sets = {f"Running {name}": (name, *running_words(args.data, name)) for name in ARBTOK_NAMES}
    for name, dialect in DICTIONARIES.items():
        gold = scorer["read_gold"](args.data / "dialects" / f"{name}.tsv")
        sets[name] = dialect, list(gold), gold
    peers = ["arbtok"] if args.arbtok else []
    if peers:  # it is slow to start, so it reads all the sets at once
        asked = "".join(
            f"{ARBTOK_NAMES[x]} {word}\n" for x, _, gold in sets.values() for word in gold
        )
        said = subprocess.check_output([args.arbtok, "-c", ARBTOK], input=asked, encoding="utf-8")
        theirs = iter(said.splitlines())
    print_head("Set", "Words", "Word error", "As MSA", *peers, "Right among 4 variants")
    for name, (dialect, lines, gold) in sets.items():

        def right(found, gold=gold, has_vowels=dialect != "moroccan") -> float:
            def plain(forms):
                return {tuple(scorer["phones"](form, has_vowels)) for form in forms}

            pairs = zip(gold.values(), found, strict=True)
            hits = sum(count for (forms, count), own in pairs if plain(forms) & plain(own))
            return 100 * hits / sum(count for _, count in gold.values())

        systems = [
            Phonemizer("ipa", dialect=dialect, model=args.model).lines(gold),
            Phonemizer("ipa", dialect="msa").lines(gold),
        ]
        systems += [[next(theirs) for _ in gold] for _ in peers]
        errors = [f"{100 - right([form] for form in system):.1f}" for system in systems]
        lexicon = variants(lines, dialect=dialect, model=args.model)
        words = sum(count for _, count in gold.values())
        print_row(name, f"{words:,}", *errors, f"{right(map(lexicon.__getitem__, gold)):.1f}")


def speed(args: argparse.Namespace) -> None:
    """Vowelizing each dialect's text, beside Wikipedia as MSA. Every word is new at first."""
    texts = {"msa": "text/wikipedia", "egyptian": "dialects/text-egyptian-dialogue"}
    texts |= {name: f"dialects/text-{name}" for name in ARBTOK_NAMES if name not in texts}
    print_head("Text", "Words", "Words a CPU second")
    for dialect, name in texts.items():
        with tempfile.TemporaryDirectory() as folder:
            words = write_sample(args.data / f"{name}.txt.bz2", 300_000, Path(folder, "text"))
            lines = Path(folder, "text").read_text("utf-8").splitlines()
        diacritize = Diacritizer(args.model, dialect=dialect)
        diacritize(lines[0])
        start = time.process_time()
        list(diacritize.lines(lines))
        print_row(dialect, f"{words:,}", f"{words / (time.process_time() - start):,.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the dialect model.")
    parser.add_argument("data", type=Path)
    parser.add_argument("scorer", type=Path)
    parser.add_argument("--model", help="a folder from 'train dialect'")
    parser.add_argument("--arbtok", metavar="PYTHON")
    parser.add_argument("--speed", action="store_true", help="measure that in place of accuracy")
    args = parser.parse_args()
    (speed if args.speed else accuracy)(args)


if __name__ == "__main__":
    main()
