"""What lexicons and language models of dialect text are worth.

    python benchmarks/dialect_lexicons.py variants DATA [--max-variants N]
    python benchmarks/dialect_lexicons.py coverage CORPUS [--buckwalter] [--dialect NAME]

`variants` builds lexicons of each dialect's dev sentences, and counts the running words that have
their labelled pronunciation among their variants. `coverage` holds out the last tenth of a corpus.
"""

import argparse
import re
import runpy
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import print_head, print_row

from asr_textprep.corpus import Corpus
from asr_textprep.decompose import Decomposer
from asr_textprep.diacritize.transcription import PHONE
from asr_textprep.lexicon import build_lexicon
from asr_textprep.lm import score_lm, train_lm
from asr_textprep.normalize import Normalizer
from asr_textprep.pronounce.phones import NAMES, SYMBOLS

LABELS = Path(__file__).parent.parent / "labels"
_ALIKE = {"e": "i", "ə": "i", "o": "u", "dʒ": "ʒ", "lˤ": "l", "tʃ": "t ʃ"}


def broad(phones: list[str], dialect: str) -> str:
    """Without what transcribers differ on: short mid vowels, a first ʔ, a last vowel's length."""
    text = " ".join(_ALIKE.get(phone, phone) for phone in [*phones[:-1], phones[-1].rstrip("ː")])
    if dialect == "moroccan":
        text = re.sub("[aiu] ", "", text)
    return text.removeprefix("ʔ ")


def dev_sentences(data: Path, dialect: str) -> dict[str, list[str]]:
    """Each labelled sentence with its words' transcriptions."""
    sys.path.append(str(LABELS))
    labels = runpy.run_path(str(LABELS / "dialects.py"))
    lines = {labels["checksum"](line): line for line in labels["items"](data, dialect, "dev")}
    rows = (LABELS / "dialects" / f"{dialect}-dev.tsv").read_text("utf-8").splitlines()
    return {lines[key]: said for key, *said in map(str.split, rows)}


def variants(args: argparse.Namespace, folder: Path) -> None:
    print_head(
        "Dialect", "Words", "From sentences, %", "Variants", "From a word list, %", "Variants"
    )
    for dialect in ("egyptian", "levantine", "gulf", "moroccan"):
        sentences = dev_sentences(args.data, dialect)
        running = [
            (
                word,
                {broad(PHONE.findall(form.replace("+", "")), dialect) for form in own.split("|")},
            )
            for line, said in sentences.items()
            for word, own in zip(line.split(), said, strict=True)
            if len(word) > 1
        ]
        cells = []
        # A lone letter would be joined to the next word.
        whole = [" ".join(word for word in line.split() if len(word) > 1) for line in sentences]
        for lines in (whole, dict(running)):
            (folder / "text.txt").write_text("\n".join(lines), "utf-8")
            entries = build_lexicon(
                folder / "text.txt",
                folder / "dict",
                dialect=dialect,
                max_variants=args.max_variants,
            ).entries
            found = {
                (
                    word,
                    broad([NAMES["ipa"].get(SYMBOLS.get(p, ""), p) for p in own.split()], dialect),
                )
                for word, _, own in entries
            }
            right = sum(any((word, form) in found for form in forms) for word, forms in running)
            size = len(entries) / len({entry.word for entry in entries})
            cells += f"{100 * right / len(running):.1f}", f"{size:.2f}"
        print_row(dialect.title(), f"{len(running):,}", *cells)


def coverage(args: argparse.Namespace, folder: Path) -> None:
    raw = [record.text for record in Corpus(args.corpus, buckwalter=args.buckwalter)]
    words = list(Normalizer(dialect=args.dialect).lines(raw))
    units = {"Words": words, "D2": list(Decomposer(dialect=args.dialect).lines(words))}
    print_head("Units", "Vocabulary", "Unknown per 100 words", "Perplexity per word")
    for name, lines in units.items():
        cut = len(lines) * 9 // 10
        (folder / "train.txt").write_text("\n".join(lines[:cut]), "utf-8")
        (folder / "test.txt").write_text("\n".join(lines[cut:]), "utf-8")
        train_lm([folder / "train.txt"], folder / "lm.arpa")
        score = score_lm(folder / "lm.arpa", folder / "test.txt")
        size, unknown = len(set(" ".join(lines[:cut]).split())), score.unknown_tokens / score.words
        print_row(name, f"{size:,}", f"{100 * unknown:.1f}", f"{score.per_word:,.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure lexicons and models of dialect text.")
    commands = parser.add_subparsers(required=True)
    own = commands.add_parser("variants")
    own.add_argument("data", type=Path)
    own.add_argument("--max-variants", type=int, default=4)
    own.set_defaults(run=variants)
    own = commands.add_parser("coverage")
    own.add_argument("corpus", type=Path)
    own.add_argument("--buckwalter", action="store_true")
    own.add_argument("--dialect", default="auto")
    own.set_defaults(run=coverage)
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        args.run(args, Path(folder))


if __name__ == "__main__":
    main()
