"""Writes train, dev and test data directories, and text for language models.

They point to the audio of a user's corpora, or else to synthetic speech. No sentence of dev or test
is in the language-model text, and none of a set that is cut from the corpus stays in train.
"""

import argparse
import hashlib
import random
import re
import sys
from collections.abc import Iterator
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import synthetic
from audio import Clip, resampled, write_wave
from recorded import Utterance, recorded

from asr_textprep import TextprepError
from asr_textprep.corpus import Corpus, DataDirectory
from asr_textprep.normalize import Normalizer

ARABIC = re.compile("[\u0621-\u064a]")
SETS = ("train", "dev", "test")
Sets = dict[str, list[Utterance]]
folded = Normalizer("fold")
words_of = cache(folded)


def in_arabic(path: Path, audio: Path) -> list[Utterance]:
    every = recorded(path, audio)
    kept = [own for own in every if ARABIC.search(words_of(own.text))]
    print(f"{path}: utterances with no Arabic word, left out: {len(every) - len(kept):,}")
    if not kept:
        raise TextprepError(f"{path} has no utterance in Arabic. Check the file.")
    return kept


def divided(paths: dict[str, Path | None], audio: Path) -> Sets:
    """A set that is not given gets a twentieth of train's sentences, each with all its readings."""
    sets = {part: in_arabic(path, audio) if path else [] for part, path in paths.items()}
    if not (missing := [part for part in SETS if not sets[part]]):
        return sets
    corpus, sets["train"] = sets["train"], []
    sentences = {words_of(own.text) for own in corpus}
    sentences -= {words_of(own.text) for given in sets.values() for own in given}
    if len(sentences) < 20:
        raise TextprepError(
            f"{paths['train']} has {len(sentences)} sentences. Give 20, or --dev and --test."
        )
    drawn = sorted(sentences, key=lambda words: hashlib.sha256(words.encode()).digest())
    held_out = dict(zip(drawn[: len(missing) * len(drawn) // 20], cycle(missing)))
    for own in corpus:
        sets[held_out.get(words_of(own.text), "train")].append(own)
    return sets


def synthesised(sentences: Iterator[str], size: int, one_voice: bool, audio: Path) -> Sets:
    rng, sets = random.Random(1), {part: [] for part in SETS}
    for part, count in zip(SETS, (size, max(2, size // 10), max(2, size // 5)), strict=True):
        speakers = synthetic.TRAINING_SPEAKERS if part == "train" else synthetic.HELD_OUT_SPEAKERS
        in_turn = cycle(synthetic.ONE_SPEAKER if one_voice else speakers)
        for number, speaker, text in zip(range(count), in_turn, sentences, strict=False):
            name = f"{speaker.name}-{part}{number:05}"
            samples, rate = synthetic.speak(text, speaker, rng, varied=not one_voice)
            write_wave(path := audio / f"{name}.wav", resampled(samples, rate))
            sets[part].append(Utterance(name, speaker.name, text, Clip(str(path))))
    return sets


def as_plain_file(utterance: Utterance, copy: Path) -> Utterance:
    if not utterance.clip.is_plain_file():
        write_wave(copy, utterance.clip.samples())
    return utterance._replace(clip=Clip(str(copy) if copy.exists() else utterance.clip.source))


def with_kaldi_ids(utterances: list[Utterance], part: str) -> list[Utterance]:
    """Kaldi needs ids that sort as their speakers do, and toolkits name files by them."""
    plain = [
        own._replace(id=own.id.replace("/", "_"), speaker=own.speaker.replace("/", "_"))
        for own in utterances
    ]
    plain.sort(key=lambda own: (own.speaker, own.id))
    # Speakers' names can fail too: a+ sorts after a, but a+-1 sorts before a-1.
    for pattern in ("{id}", "{speaker}-{id}", "{number:09}-{id}"):
        ids = [pattern.format(number=number, **own._asdict()) for number, own in enumerate(plain)]
        if ids == sorted(set(ids)):
            break
    if ids[0] != plain[0].id:
        print(f"{part}: ids are given a prefix, as in {ids[0]}, to be in Kaldi's order.")
    return [own._replace(id=name) for name, own in zip(ids, plain, strict=True)]


def write(utterances: list[Utterance], folder: Path) -> str:
    """Writes a data directory, and says how large it is."""
    utterances = with_kaldi_ids(utterances, folder.name)
    is_cut = any(clip.start or clip.end is not None for *_, clip in utterances)
    tables = {name: {} for name in ("wav.scp", "utt2spk", "utt2dur", *["segments"] * is_cut)}
    recordings: dict[str, str] = {}
    for name, speaker, _, clip in utterances:
        if (seconds := clip.seconds()) < 0.05:
            raise TextprepError(f"{name} has no audio. Check its recording and its times.")
        own = recordings.setdefault(clip.source, f"r{len(recordings):07}") if is_cut else name
        tables["wav.scp"][own], tables["utt2spk"][name] = clip.source, speaker
        tables["utt2dur"][name] = f"{seconds:.3f}"
        if is_cut:
            tables["segments"][name] = f"{own} {clip.start:.3f} {clip.start + seconds:.3f}"
    DataDirectory(tables).write(folder, {own.id: " ".join(own.text.split()) for own in utterances})
    minutes = sum(map(float, tables["utt2dur"].values())) / 60
    words = sum(len(words_of(own.text).split()) for own in utterances)
    return f"{folder.name}, {len(utterances):,} utterances, {words:,} words, {minutes:.0f} minutes"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    for option in ("--corpus", "--dev", "--test"):
        parser.add_argument(option, type=Path)
    parser.add_argument("--lm-text", type=Path, nargs="*", default=[])
    parser.add_argument("--utterances", type=int, default=800, help="synthetic ones to train on")
    parser.add_argument("--one-voice", action="store_true", help="at one speed, without noise")
    parser.add_argument(
        "--plain-files", action="store_true", help="copy what is not a whole 16 kHz mono file"
    )
    args = parser.parse_args()

    (audio := args.output.absolute() / "audio").mkdir(parents=True, exist_ok=True)
    more = (record.text for path in args.lm_text for record in Corpus(path))
    if args.corpus:
        sets = divided({"train": args.corpus, "dev": args.dev, "test": args.test}, audio)
        origin = f"The speech is from {args.corpus}."
    else:
        sentences = synthetic.sentences(random.Random(0))
        sets = synthesised(sentences, args.utterances, args.one_voice, audio)
        more = more if args.lm_text else islice(sentences, 2 * args.utterances)
        origin = "These figures come from synthetic speech (espeak-ng), not from people."
    if args.plain_files:
        for part, every in sets.items():
            every[:] = (as_plain_file(u, audio / f"{part}{i:07}.wav") for i, u in enumerate(every))
    origin += f"\nSets: {'; '.join(write(sets[part], args.output / part) for part in SETS)}."
    held_out = {words_of(own.text) for part in SETS[1:] for own in sets[part]}
    if seen := sum(words_of(own.text) in held_out for own in sets["train"]):
        origin += f"\nTraining utterances whose sentence is also in dev or test: {seen:,}."
    with (args.output / "lm.txt").open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in more if folded(line) not in held_out)
    (args.output / "origin.txt").write_text(origin + "\n", "utf-8")
    print(origin)


if __name__ == "__main__":
    try:
        main()
    except TextprepError as error:
        sys.exit(f"error: {error}")
