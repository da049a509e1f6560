"""Measures the English letter-to-sound model against CMUdict, in ARPAbet without stress.

    python benchmarks/english.py CMUDICT [--common FILE] [--dev] [--show N]

The bundled model reads the 10,000 commonest words: wordfreq's, or the first of FILE. Then a model
is trained without a twentieth of the dictionary, and reads that. --dev takes another twentieth,
for choosing settings. A reading is compared with the nearest of the word's pronunciations.
"""

import argparse
import re
import tempfile
import time
import zlib
from pathlib import Path

from rapidfuzz.distance.Levenshtein import distance

from asr_textprep.corpus.records import Corpus
from asr_textprep.english import load_english, train_english
from asr_textprep.english.dictionary import SCHWA, read_dictionary
from asr_textprep.models.handles import BUNDLED

COMMONEST = 10_000


def plain(phones):
    return ["AH" if phone == SCHWA else phone for phone in phones]


def commonest(path):
    if path:
        words = path.read_text("utf-8").split()
    else:
        from wordfreq import top_n_list

        words = top_n_list("en", 2 * COMMONEST)
    return [word for word in words if re.fullmatch("[a-z][a-z']*", word)][:COMMONEST]


def measure(name, model, words, entries, show):
    listed = [word for word in words if word in entries]
    started = time.process_time()
    readings = model.read(listed)
    seconds = time.process_time() - started
    errors = phones = 0
    wrong = []
    for word, sounded in zip(listed, readings, strict=True):
        edits, length = min(
            (distance(plain(sounded.phones), plain(said)), len(said)) for said in entries[word]
        )
        errors, phones = errors + edits, phones + length
        if edits:
            wrong.append(f"  {word}\t{' '.join(sounded.phones)}")
    right = len(listed) - len(wrong)
    print(
        f"{name}: {right:,} of {len(words):,} words right ({right / len(words):.1%}; "
        f"{len(words) - len(listed):,} are not in the dictionary and count as wrong), "
        f"{errors / phones:.2%} phone errors, {len(listed) / seconds:,.0f} words a CPU second",
        *wrong[:show],
        sep="\n",
    )


def main():
    parser = argparse.ArgumentParser(description="Measure the English letter-to-sound model.")
    parser.add_argument("cmudict", type=Path)
    parser.add_argument("--common", type=Path, help="words, the commonest first")
    parser.add_argument("--dev", action="store_true")
    parser.add_argument("--show", type=int, default=0, help="print this many misread words")
    args = parser.parse_args()
    entries = read_dictionary(Corpus(args.cmudict))

    started = time.process_time()
    bundled = load_english(BUNDLED / "english")
    bundled.read(["word"])
    print(f"Loading and a first word: {time.process_time() - started:.2f} CPU seconds")
    measure("Commonest", bundled, commonest(args.common), entries, args.show)

    # By the first five letters, so that "walker" is held out together with "walkers".
    held_out = {word for word in entries if zlib.crc32(word[:5].encode()) % 20 == args.dev}
    with tempfile.TemporaryDirectory() as folder:
        rest = Path(folder, "rest.dict")
        lines = (f"{w} {' '.join(said[0])}\n" for w, said in entries.items() if w not in held_out)
        rest.write_text("".join(lines), "utf-8")
        train_english(rest, Path(folder, "model"))
        model = load_english(Path(folder, "model"))
    measure("Held out", model, sorted(held_out), entries, args.show)


if __name__ == "__main__":
    main()
