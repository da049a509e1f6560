"""Compares `score wer` and `rover` with NIST's sclite and rover, on the MGB-3 transcripts.

    python benchmarks/sctk.py MGB3

MGB3 holds hypothesis.text and reference-1.text to reference-4.text, in Buckwalter. They are given
to both programs in Arabic script, since sclite misreads Buckwalter. Needs Debian's sctk.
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


def sclite(reference: Path, hypothesis: Path) -> list[int]:
    report = sctk(
        "sclite",
        "-r",
        reference,
        "trn",
        "-h",
        hypothesis,
        "trn",
        "-i",
        "rm",
        "-s",
        "-e",
        "utf-8",
        "-o",
        "rsum",
        "stdout",
    )
    _, words, _, *errors = map(int, re.findall("[0-9]+", re.search(r"\| *Sum .*", report)[0]))
    return [words, *errors[:3]]


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare with sclite and rover.")
    parser.add_argument("mgb3", type=Path)
    folder = parser.parse_args().mgb3
    names = ["hypothesis", *(f"reference-{n}" for n in range(1, 5))]
    texts = {
        name: {r.id: r.text.split() for r in Corpus(folder / f"{name}.text", buckwalter=True)}
        for name in names
    }
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        print_head("Reference", "Words, substitutions, deletions, insertions", "By sclite")
        for name in names[1:]:
            reference = write_trn(work / "reference.trn", texts[name])
            found = write_trn(
                work / "found.trn", {key: texts["hypothesis"].get(key, []) for key in texts[name]}
            )
            ours = score_wer([reference], found, normalize="none").references[0].errors
            print_row(name, [*ours], sclite(reference, found))

        print()
        print_head(
            "Systems, scored against reference-1", "Alpha", "Our WER", "That of sctk's rover"
        )
        shared = [key for key in texts[names[1]] if all(text.get(key) for text in texts.values())]
        reference = write_trn(work / "reference.trn", {key: texts[names[1]][key] for key in shared})
        rng = random.Random(0)
        ctms = {
            n: write_ctm(work / f"{n}.ctm", {key: texts[n][key] for key in shared}, rng)
            for n in names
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


if __name__ == "__main__":
    main()
