"""The layered diacritizer's errors by the order of its models, and what each layer adds.

    python benchmarks/layered.py TRAIN TEST [--orders N...]

Both texts are vowelized. Errors are in the spoken convention. A word that no layer so far has
decided is left bare.
"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path

from timing import print_head, print_row

from asr_textprep.corpus import Corpus
from asr_textprep.diacritize import train_layered
from asr_textprep.diacritize.layered.engine import Layered
from asr_textprep.diacritize.layered.train import DEFAULT_ORDER
from asr_textprep.diacritize.tokens import TOKEN
from asr_textprep.score import score_diacritics
from asr_textprep.script.letters import strip_marks

LAYERS = {1: "Words", 2: "Morphemes", 3: "Characters"}


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the layered diacritizer.")
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--orders", type=int, nargs="+", default=range(1, 6))
    args = parser.parse_args()
    lines = [TOKEN.findall(strip_marks(record.text)) for record in Corpus(args.test)]
    tokens, by_layer = [token for line in lines for token in line], []
    with tempfile.TemporaryDirectory() as folder:
        model, output = Path(folder, "model"), Path(folder, "output.txt")

        def errors(decisions: list, last_layer: int) -> list[str]:
            pairs = zip(tokens, decisions, strict=True)
            words = (str(word) if word and layer <= last_layer else t for t, (word, layer) in pairs)
            output.write_text(" ".join(words), "utf-8")
            figures = score_diacritics(args.test, output).rates["spoken"].figures
            return [f"{figures[name]:.2f}" for name in ("wer", "der", "wer_stem", "der_stem")]

        print_head("Orders", "WER", "DER", "WER, no ending", "DER, no ending", "Training, CPU s")
        for order in args.orders:
            start = time.process_time()
            train_layered([args.train], model, order=order)
            seconds = time.process_time() - start
            decisions = Layered(model).decide(tokens, list(map(len, lines)))
            print_row(f"{order}, {3 * order}, {4 * order}", *errors(decisions, 3), f"{seconds:.0f}")
            if order == DEFAULT_ORDER:
                counts = Counter(layer for word, layer in decisions if word)
                for layer, name in LAYERS.items():
                    share = f"{100 * counts[layer] / counts.total():.2f}"
                    by_layer.append([name, share, *errors(decisions, layer)[::2]])
    print()
    print_head("Layer", "Words decided, %", "WER so far", "WER so far, no ending")
    for row in by_layer:
        print_row(*row)


if __name__ == "__main__":
    main()
