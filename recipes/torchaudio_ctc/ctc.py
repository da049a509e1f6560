"""The recipe's steps in torch. Run in the work folder.

ctc.py train EPOCHS      writes model.pt, and chosen.tsv: a speaker, a morpheme and its phones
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

from asr_textprep.corpus import Corpus, DataDirectory

TOKENS = Path("lexicon/text/tokens.txt").read_text("utf-8").split()
BLANK, BOUNDARY = TOKENS[:2]
FIRST_ALIGNMENT = 3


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
    """The first epochs train on variants drawn by lot, and the later ones on those aligned."""
    torch.manual_seed(0)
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
        update(by_lot=epoch < min(FIRST_ALIGNMENT, epochs))
    torch.save(model.state_dict(), "model.pt")
    speakers = DataDirectory.of(corpus).tables["utt2spk"]
    rows = (f"{speakers[name]}\t{v.word}\t{v.units}\n" for name, own in chosen.items() for v in own)
    Path("chosen.tsv").write_text("".join(rows), "utf-8")


def greedy(emission: torch.Tensor, spellings: list[tuple[str, ...]], words: list[str]) -> list[str]:
    """The best token of each frame, and for each run of phones the word that is spelled nearest."""
    best = (TOKENS[i] for i in emission.argmax(1).unique_consecutive().tolist())
    runs = filter(None, map(str.split, " ".join(t for t in best if t != BLANK).split(BOUNDARY)))
    return [
        words[process.extractOne(run, spellings, scorer=Levenshtein.distance)[2]] for run in runs
    ]


def decode() -> None:
    model = Model(len(TOKENS)).eval()
    model.load_state_dict(torch.load("model.pt"))
    options = {"lm": "lexicon/d2.arpa", "beam_size": 100, "lm_weight": 2, "unk_word": "<UNK>"}
    decoders = {
        name: ctc_decoder(f"lexicon/{name}/lexicon.txt", TOKENS, **options)
        for name in ("text", "audio")
    }
    rows = [
        line.split() for line in Path("lexicon/text/lexicon.txt").read_text("utf-8").splitlines()
    ]
    spellings, words = [tuple(row[1:-1]) for row in rows], [row[0] for row in rows]
    Path("decode").mkdir(exist_ok=True)
    for part in ("dev", "test"):
        lines = {name: [] for name in ("greedy", *decoders)}
        for name, spectrum in features(part).items():
            with torch.no_grad():
                emission = model(spectrum[None])
            lines["greedy"].append([name, *greedy(emission[0], spellings, words)])
            for method, decoder in decoders.items():
                lines[method].append([name, *decoder(emission)[0][0].words])
        for method, own in lines.items():
            text = "".join(" ".join(line) + "\n" for line in own)
            Path("decode", f"{part}.{method}.text").write_text(text, "utf-8")


if __name__ == "__main__":
    train_and_align(int(sys.argv[2])) if sys.argv[1] == "train" else decode()
