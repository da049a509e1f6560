"""Both diacritizers' scores in one lattice: the BiLSTM's best readings under the word n-gram.

    python benchmarks/both_engines.py LAYERED VOWELIZED... [--model DIR]

LAYERED is a folder from `train layered`. For each weight of the n-gram's score against the
BiLSTM's, this gives the spoken WER on each vowelized text. Weight 0 is the BiLSTM alone.
"""

import argparse
import math
import re
import tempfile
from operator import attrgetter
from pathlib import Path

from timing import print_head, print_row

from asr_textprep.diacritize.layered.classes import word_class
from asr_textprep.diacritize.layered.folder import WORDS
from asr_textprep.diacritize.readings import merged
from asr_textprep.diacritize.tokens import stand_in
from asr_textprep.diacritize.vowelizer import Vowelizer
from asr_textprep.models import Models
from asr_textprep.ngram import Lattices, best_choices, read_binary
from asr_textprep.normalize.tokens import tokenizer
from asr_textprep.score import score_diacritics
from asr_textprep.script.letters import LETTERS, strip_marks

WEIGHTS = (0.0, 0.1, 0.2, 0.4, 0.8)
N_BEST = 8
# A form that the n-gram lacks is one of many that its unknown word stands for.
NEW_FORM = -5.0
ALTERNATIVES = re.compile(f"\\b([{LETTERS}]+)(?:/\\1\\b)+")


def main() -> None:
    parser = argparse.ArgumentParser(description="Try both engines' scores in one lattice.")
    parser.add_argument("layered", type=Path)
    parser.add_argument("texts", type=Path, nargs="+")
    parser.add_argument("--model", type=Path)
    args = parser.parse_args()
    ngrams = read_binary(args.layered / WORDS)
    print_head("Text", *(f"Weight {weight}" for weight in WEIGHTS))
    for text in args.texts:
        lines = ALTERNATIVES.sub(r"\1", strip_marks(text.read_text("utf-8"))).splitlines()
        utterances = tokenizer().as_typed(lines)
        Vowelizer(Models(args.model))(utterances, N_BEST)
        rows = [utterance.tokens for utterance in utterances]
        slots = [
            merged(attrgetter("text"), readings) or {stand_in(token.text): 1}
            for utterance in utterances
            for token, readings in zip(utterance.tokens, utterance.readings, strict=True)
        ]
        arcs = [[ngrams.number([word_class(form), form]) for form in slot] for slot in slots]
        errors = []
        for weight in WEIGHTS:
            bonuses = [
                [
                    math.log10(p + 1e-30) / (weight or 1e-9) + NEW_FORM * (form not in ngrams.ids)
                    for form, p in slot.items()
                ]
                for slot in slots
            ]
            choices = best_choices(ngrams, Lattices.of(arcs, list(map(len, rows)), bonuses))
            with tempfile.TemporaryDirectory() as folder:
                words = ([*slot][choice] for slot, choice in zip(slots, choices, strict=True))
                Path(folder, "found.txt").write_text(" ".join(words), "utf-8")
                errors.append(
                    score_diacritics(text, Path(folder, "found.txt")).rates["spoken"].figures["wer"]
                )
        print_row(text.stem, *(f"{error:.2f}" for error in errors))


if __name__ == "__main__":
    main()
