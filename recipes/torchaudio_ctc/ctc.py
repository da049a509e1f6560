"""The recipe's steps in torch. Run in the work folder.

ctc.py train EPOCHS      writes model.pt, and heard.txt: each morpheme and its aligned phones
ctc.py decode            writes decode/SET.METHOD.text, in morphemes
"""

import sys
from pathlib import Path

import torch
from acoustic import Model, features, train
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from torchaudio.models.decoder import ctc_decoder
from variants import Variant, choose, draw

from asr_textprep.corpus import Corpus

TOKENS = Path("lexicon/text/tokens.txt").read_text("utf-8").split()
BLANK, BOUNDARY = TOKENS[:2]
ALIGN_EVERY = 3
LM_WEIGHTS = (1, 1.5, 2, 3)
Emissions = dict[str, torch.Tensor]
Texts = dict[str, list[str]]


def read_lexicon() -> dict[str, list[Variant]]:
    """Each morpheme's variants, likeliest first."""
    lexicon = {}
    for line in Path("text/train/dict/d2-phoneme/lexiconp.txt").read_text("utf-8").splitlines():
        word, probability, *units = line.split()
        tokens = list(map(TOKENS.index, [*units, BOUNDARY]))
        lexicon.setdefault(word, []).append(
            Variant(word, float(probability), " ".join(units), tokens)
        )
    return lexicon


def train_and_align(epochs: int) -> None:
    """Trains on variants drawn by lot until the first alignment, and then on those aligned."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    corpus, lexicon, spectra = Corpus("text/train/data/d2"), read_lexicon(), features("train")
    options = {r.id: [lexicon[word] for word in r.text.split()] for r in corpus if r.text}
    model, chosen, targets = Model(len(TOKENS)), {}, {}

    @torch.no_grad()
    def update(*, by_lot: bool) -> None:
        for name, words in options.items():
            if by_lot:
                chosen[name] = list(map(draw, words))
            else:
                chosen[name] = choose(model(spectra[name][None])[0], words, chosen[name])
            targets[name] = [token for variant in chosen[name] for token in variant.tokens]

    update(by_lot=True)
    for epoch in train(model, spectra, targets, epochs):
        if epoch == epochs or epoch % ALIGN_EVERY == 0:
            update(by_lot=False)
        elif epoch < ALIGN_EVERY:
            update(by_lot=True)
    torch.save(model.state_dict(), "model.pt")
    rows = (f"1 {variant.word} {variant.units}\n" for own in chosen.values() for variant in own)
    Path("heard.txt").write_text("".join(rows), "utf-8")


def greedy(emission: torch.Tensor, spellings: list[tuple[str, ...]], words: list[str]) -> list[str]:
    """The best token of each frame, and for each run of phones the word that is spelled nearest."""
    best = (TOKENS[i] for i in emission.argmax(1).unique_consecutive().tolist())
    runs = filter(None, map(str.split, " ".join(t for t in best if t != BLANK).split(BOUNDARY)))
    return [
        words[process.extractOne(run, spellings, scorer=Levenshtein.distance)[2]] for run in runs
    ]


def searched(emissions: Emissions, lexicon: str, lm_weight: float) -> Texts:
    options = {"lm": "lexicon/d2.arpa", "beam_size": 50, "beam_threshold": 20, "unk_word": "<UNK>"}
    decoder = ctc_decoder(f"lexicon/{lexicon}/lexicon.txt", TOKENS, lm_weight=lm_weight, **options)
    found = {name: decoder(emission[None])[0] for name, emission in emissions.items()}
    return {name: best[0].words if best else [] for name, best in found.items()}


def decode() -> None:
    """The language model's weight is the best on dev with the text's lexicon."""
    model = Model(len(TOKENS)).eval().requires_grad_(False)
    model.load_state_dict(torch.load("model.pt"))
    rows = [
        line.split() for line in Path("lexicon/text/lexicon.txt").read_text("utf-8").splitlines()
    ]
    spellings, words = [tuple(row[1:-1]) for row in rows], [row[0] for row in rows]
    sets = {
        part: {name: model(spectrum[None])[0] for name, spectrum in features(part).items()}
        for part in ("dev", "test")
    }
    right = {record.id: record.text.split() for record in Corpus("text/dev/text.d2")}

    def errors(weight: float) -> int:
        texts = searched(sets["dev"], "text", weight)
        count = sum(Levenshtein.distance(right[name], found) for name, found in texts.items())
        print(f"weight {weight}: {count} wrong morphemes in dev", flush=True)
        return count

    weight = min(LM_WEIGHTS, key=errors)
    Path("decode").mkdir(exist_ok=True)
    for part, emissions in sets.items():
        methods = {name: searched(emissions, name, weight) for name in ("every", "text", "audio")}
        methods["greedy"] = {name: greedy(own, spellings, words) for name, own in emissions.items()}
        for method, texts in methods.items():
            lines = (" ".join([name, *found]) + "\n" for name, found in texts.items())
            Path("decode", f"{part}.{method}.text").write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    train_and_align(int(sys.argv[2])) if sys.argv[1] == "train" else decode()
