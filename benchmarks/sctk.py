"""Compares `score wer` and `rover` with NIST's sclite and rover. Needs Debian's sctk.

    python benchmarks/sctk.py [MGB3] [--files N]

The first table is of seeded random files with all of NIST's markup. The others need MGB3, a folder
of hypothesis.text and reference-1.text to reference-4.text, in Buckwalter. They are given to both
programs in Arabic script, since sclite misreads Buckwalter.
"""

import argparse
import random
import re
import subprocess
import tempfile
from pathlib import Path

from timing import print_head, print_row

from asr_textprep.corpus import Corpus
from asr_textprep.score import rover, score_wer

Utterances = dict[str, list[str]]

# So few words make many ties.
WORDS = ["نعم", "قال", "قام", "نام", "Zoom", "zoom"]
IGNORED = ["IGNORE_TIME_SEGMENT_IN_SCORING", "IGNORETIMESEGMENTINSCORING"]
IGNORED += [text.lower() for text in IGNORED]
MARKUP = [
    ("None", 0.0, False),
    ("Alternatives", 0.25, False),
    ("Optional words and fragments", 0.0, True),
    ("All three", 0.25, True),
]


def write_trn(path: Path, utterances: Utterances) -> Path:
    path.write_text("".join(f"{' '.join(w)} ({key})\n" for key, w in utterances.items()), "utf-8")
    return path


def write_ctm(path: Path, utterances: Utterances, rng: random.Random) -> Path:
    """Words are spread evenly over ten seconds, with confidences drawn at random."""
    with path.open("w", encoding="utf-8") as file:
        for key, words in sorted(utterances.items()):
            for i, word in enumerate(words):
                times = f"{10 * i / len(words):.3f} {10 / len(words):.3f}"
                print(key, 1, times, word, f"{rng.uniform(0.3, 1):.3f}", file=file)
    return path


def sctk(*arguments: object) -> str:
    command = ["sctk", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode(errors="replace")


def sclite(reference: Path, hypothesis: Path, *options: str) -> list[int]:
    """Words, substitutions, deletions and insertions."""
    files = ("-r", reference, reference.suffix[1:], "-h", hypothesis, hypothesis.suffix[1:])
    ids = ("-i", "rm") if reference.suffix == ".trn" else ()
    report = sctk("sclite", *files, *ids, *options, "-e", "utf-8", "-o", "rsum", "stdout")
    _, words, _, *errors = map(int, re.findall("[0-9]+", re.search(r"\| *Sum .*", report)[0]))
    return [words, *errors[:3]]


def random_word(rng: random.Random, lenient: bool) -> str:
    word = rng.choice(WORDS)
    if lenient and rng.random() < 0.15:
        word = rng.choice([word[:2] + "-", "-" + word[-2:]])
    return f"({word})" if lenient and rng.random() < 0.15 else word


def random_text(rng: random.Random, longest: int, braces: float, lenient: bool) -> str:
    def alternatives() -> str:
        branches = [random_text(rng, 2, braces / 3, lenient) for _ in range(rng.randint(2, 3))]
        space = rng.choice(["", " "])
        return "{" + space + f"{space}/{space}".join(b or "@" for b in branches) + space + "}"

    return " ".join(
        alternatives() if rng.random() < braces else random_word(rng, lenient)
        for _ in range(rng.randint(0, longest))
    )


def random_trn(rng: random.Random, braces: float, lenient: bool) -> dict[str, str]:
    def text(speaker: str, share: float) -> str:
        return "".join(
            f"{random_text(rng, 12, share, lenient)} ({speaker}_{n})\n" for n in range(20)
        )

    return {"r.trn": text("spk", braces), "h.trn": text(rng.choice(["spk", "SPK"]), braces / 3)}


def random_timed(rng: random.Random, braces: float, lenient: bool) -> dict[str, str]:
    """Segments that abut, nest, share their times or are ignored, and words on their borders."""
    stm, ctm = [], []
    for recording in ("one A", "one B", "two A"):
        start, end, name = 0.0, 1.0, rng.choice([str.upper, str.lower])(recording)
        for n in range(10):
            if rng.random() > 0.15:
                start = rng.choice([start + 0.1, end, end + 0.5])
                end = start + rng.randint(1, 20) / 10
            text = random_text(rng, 5, braces, lenient)
            if rng.random() < 0.1:
                text = f"{random_text(rng, 1, 0, False)} {rng.choice(IGNORED)}"
            stm.append(f"{recording} s{n % 3} {start:.2f} {end:.2f} <o> {text}")
        for time in (n / 10 for n in sorted(rng.sample(range(int(10 * end) + 20), 15))):
            rows = [
                f"{name} {time:.2f} {rng.randint(1, 4) / 5:.2f} {word}"
                for word in (random_word(rng, lenient), rng.choice([*WORDS, "@"]))
            ]
            begin, between, last = (f"{name} * * <ALT{s}>" for s in ("_BEGIN", "", "_END"))
            ctm += [begin, rows[0], between, rows[1], last] if rng.random() < braces else rows[:1]
    return {"r.stm": "\n".join([*stm, ""]), "h.ctm": "\n".join([*ctm, ""])}


def compare_on_random_files(work: Path, files: int) -> None:
    print_head("Files", "Markup", "Pairs of files", "With sclite's counts")
    for kind, generate in (("TRN", random_trn), ("STM and CTM", random_timed)):
        for markup, braces, lenient in MARKUP:
            agreed = 0
            for seed in range(files):
                texts = generate(random.Random(seed), braces, lenient)
                for name, text in texts.items():
                    (work / name).write_text(text, "utf-8")
                reference, found = (work / name for name in texts)
                ours = score_wer([reference], found, normalize="mgb2" if lenient else "bare")
                theirs = sclite(reference, found, *["-D", "-F"] * lenient)
                agreed += [*ours.references[0].errors] == theirs
            print_row(kind, markup, files, agreed)


def compare_on_mgb3(work: Path, folder: Path) -> None:
    names = ["hypothesis", *(f"reference-{n}" for n in range(1, 5))]
    texts = {
        name: {r.id: r.text.split() for r in Corpus(folder / f"{name}.text", buckwalter=True)}
        for name in names
    }
    print_head("Reference", "Words, substitutions, deletions, insertions", "By sclite")
    for name in names[1:]:
        reference = write_trn(work / "reference.trn", texts[name])
        found = write_trn(
            work / "found.trn", {key: texts["hypothesis"].get(key, []) for key in texts[name]}
        )
        ours = score_wer([reference], found, normalize="none").references[0].errors
        print_row(name, [*ours], sclite(reference, found, "-s"))

    print()
    print_head("Systems, scored against reference-1", "Alpha", "Our WER", "That of sctk's rover")
    shared = [key for key in texts[names[1]] if all(text.get(key) for text in texts.values())]
    reference = write_trn(work / "reference.trn", {key: texts[names[1]][key] for key in shared})
    rng = random.Random(0)
    ctms = {
        n: write_ctm(work / f"{n}.ctm", {key: texts[n][key] for key in shared}, rng) for n in names
    }
    for systems in (names[2:], [*names[2:], names[0]], [*names[2:4], names[0]]):
        for alpha in (1, 0.7):
            files = [ctms[name] for name in systems]
            rover(files, work / "ours.ctm", alpha=alpha, null_confidence=0.7)
            inputs = [word for path in files for word in ("-h", path, "ctm")]
            sctk(
                "rover",
                *inputs,
                "-o",
                work / "theirs.ctm",
                "-m",
                "meth1",
                "-a",
                alpha,
                "-c",
                0.7,
                "-s",
            )
            scores = (
                score_wer([reference], work / f"{side}.ctm", normalize="none")
                for side in ("ours", "theirs")
            )
            print_row(
                ", ".join(systems),
                alpha,
                *(f"{s.references[0].errors.wer:.2f}" for s in scores),
            )


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare with sclite and rover.")
    parser.add_argument("mgb3", type=Path, nargs="?")
    parser.add_argument("--files", type=int, default=100, help="random pairs of each kind")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        compare_on_random_files(Path(temporary), arguments.files)
        if arguments.mgb3:
            print()
            compare_on_mgb3(Path(temporary), arguments.mgb3)


if __name__ == "__main__":
    main()
