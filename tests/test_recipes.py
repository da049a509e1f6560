"""The stages of the speech recipes that need no toolkit."""

import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile
from conftest import EXAMPLE, ROOT, lines_of
from kaldi_rules import valid_arpa, valid_data_directory, valid_lexicon

from asr_textprep.corpus import Corpus


def recipe(name, work, *options):
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    command = [ROOT / "recipes" / name / "run.sh", work.name, "--to", "2", "--jobs", "1", *options]
    environment = os.environ | {"PATH": path}
    return subprocess.run(command, cwd=work.parent, env=environment, capture_output=True, text=True)


def tokens_in(path):
    return {token for record in Corpus(path) for token in record.text.split()}


def build(tmp_path, *options):
    command = [sys.executable, ROOT / "recipes/corpus/build.py", "corpus", *options]
    return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)


def waves(folder):
    """What Kaldi is given, read from another working folder."""
    command = [sys.executable, ROOT / "recipes/corpus/audio.py", folder]
    archive, found = subprocess.check_output(command, cwd=folder), {}
    while archive:
        name, archive = archive.split(b" ", 1)
        size = 8 + int.from_bytes(archive[4:8], "little")
        found[name.decode()], rate = soundfile.read(io.BytesIO(archive[:size]))
        assert rate == 16_000
        archive = archive[size:]
    return found


@pytest.fixture
def manifests(write, tmp_path):
    """NeMo's, Common Voice's and Hugging Face's. Each second of audio has a level of its own."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    texts = [line.split(" ", 1)[1] for line in lines_of(EXAMPLE)]
    rows = [
        {"audio_filepath": "long.wav", "offset": i, "duration": 0.5, "text": text, "speaker": 7}
        for i, text in enumerate(texts[:3])
    ]
    write("sets/train.json", "".join(json.dumps(row) + "\n" for row in rows))
    soundfile.write(tmp_path / "sets/long.wav", np.repeat([0.1, 0.2, 0.3], 16_000), 16_000)
    write("sets/dev.tsv", f"client_id\tpath\tsentence\nann\tb c.flac\t{texts[0]}\n")
    (tmp_path / "sets/clips").mkdir()
    soundfile.write(clip := tmp_path / "sets/clips/b c.flac", np.full(16_000, 0.4), 16_000)
    row = {"audio": {"bytes": clip.read_bytes(), "path": "gone/d.flac"}, "sentence": texts[4]}
    pq.write_table(pa.Table.from_pylist([row]), tmp_path / "sets/test.parquet")
    return "--corpus", "sets/train.json", "--dev", "sets/dev.tsv", "--test", "sets/test.parquet"


def test_manifests_are_read_in_place_and_keep_their_sets(manifests, tmp_path):
    built = build(tmp_path, *manifests, "--lm-text", EXAMPLE)
    assert "also in dev or test: 1." in built.stdout
    found = {
        (part, name, len(wave), round(wave.mean(), 2))
        for part in ("train", "dev", "test")
        for name, wave in waves(tmp_path / "corpus" / part).items()
    }
    assert found == {
        ("train", "long.wav", 8000, 0.1),
        ("train", "long.wav-1", 8000, 0.2),
        ("train", "long.wav-2", 8000, 0.3),
        ("dev", "b_c.flac", 16_000, 0.4),
        ("test", "gone_d.flac", 16_000, 0.4),
    }
    assert lines_of(tmp_path / "corpus/dev/utt2spk") == ["b_c.flac ann"]
    assert list(valid_data_directory(tmp_path / "corpus/train")["spk2utt"]) == ["7"]
    assert len(list(tmp_path.glob("corpus/audio/*"))) == 1, "only what was inside the Parquet file"
    assert len(lines_of(tmp_path / "corpus/lm.txt")) == len(lines_of(EXAMPLE)) - 2


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ("x/1 a,x/2 b", "x_1 a,x_2 b"),
        ("1 b,2 a,3 b", "a-2 a,b-1 b,b-3 b"),
        ("1 a+,2 a", "000000000-2 a,000000001-1 a+"),
        ("x/1 a,x_1 a", "000000000-x_1 a,000000001-x_1 a"),
    ],
)
def test_any_ids_are_put_in_kaldi_s_order(manifests, write, tmp_path, given, written):
    pairs = [pair.split() for pair in given.split(",")]
    rows = [
        {"id": name, "speaker": speaker, "path": "sets/long.wav", "offset": i, "text": "نعم"}
        for i, (name, speaker) in enumerate(pairs)
    ]
    write("own.json", "".join(json.dumps(row) + "\n" for row in rows))
    assert build(tmp_path, *manifests[:4], "--test", "own.json").returncode == 0
    valid_data_directory(tmp_path / "corpus/test")
    assert lines_of(tmp_path / "corpus/test/utt2spk") == written.split(",")


def test_whisper_is_given_a_manifest_s_own_ids(write, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "recipes/corpus")
    from recorded import recorded

    path = write("own.tsv", "id\tspeaker\tpath\ttext\nx/1\tb\t1.wav\tنعم\nx/2\ta\t2.wav\tلا\n")
    assert [own[:2] for own in recorded(path, tmp_path)] == [("x/1", "b"), ("x/2", "a")]


def test_only_what_espnet_cannot_read_is_copied(manifests, tmp_path):
    assert build(tmp_path, *manifests, "--plain-files").returncode == 0
    assert lines_of(tmp_path / "corpus/dev/wav.scp") == [f"b_c.flac {tmp_path}/sets/clips/b c.flac"]
    train = valid_data_directory(tmp_path / "corpus/train")
    assert [soundfile.info(path).frames for path in train["wav.scp"].values()] == [8000] * 3


def test_a_set_that_is_not_given_is_cut_from_the_corpus(manifests, recordings, tmp_path):
    assert "Give 20" in build(tmp_path, *manifests[:4]).stderr
    assert build(tmp_path, *recordings, *manifests[4:]).returncode == 1, "19 other sentences"
    (tmp_path / "sets/dev.tsv").write_text("path\tsentence\nb c.flac\tشكرا\n", "utf-8")
    assert build(tmp_path, *recordings, *manifests[2:4]).returncode == 0
    sizes = [
        len(lines_of(tmp_path / "corpus" / part / "text")) for part in ("train", "dev", "test")
    ]
    assert sizes == [37, 1, 2]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({}, "bad.json:1: names no audio file"),
        ({"path": "touch ran |"}, "bad.json:1: names no audio file"),
        ({"path": "sets/long.wav", "offset": "soon"}, "the offset is soon"),
        ({"path": "sets/long.wav", "offset": -1}, "the offset is -1"),
        ({"path": "sets/long.wav", "offset": 9}, "has no audio"),
    ],
)
def test_a_bad_manifest_is_named(manifests, write, tmp_path, row, message):
    write("bad.json", json.dumps(row | {"text": "نعم"}))
    assert message in build(tmp_path, *manifests[:4], "--test", "bad.json").stderr


@pytest.mark.parametrize(
    "options", [("--epochs", "3"), ("--dev", EXAMPLE), ("--utterances", "9", "--corpus", EXAMPLE)]
)
def test_an_option_that_would_do_nothing_is_refused(tmp_path, options):
    refused = recipe("kaldi_asr", tmp_path / "work", *options)
    assert refused.stderr.startswith(f"error: {options[0]} ") and not any(tmp_path.iterdir())


@pytest.fixture
def recordings(write, tmp_path):
    """The example sentences and a few more, as segments of one stereo recording."""
    texts = [line.split(" ", 1)[1] for line in lines_of(EXAMPLE)] * 2 + ["نعم"]
    ids = [f"s-{i:02}" for i in range(len(texts))]
    soundfile.write(tmp_path / "all.flac", np.zeros((8000 * len(ids), 2)), 8000)
    write(
        "my data/text", "".join(f"{name} {text}\n" for name, text in zip(ids, texts, strict=True))
    )
    write("my data/segments", "".join(f"{name} r {i} {i}.5\n" for i, name in enumerate(ids)))
    write("my data/wav.scp", "r cat all.flac |\n")
    return "--corpus", "my data"


def test_kaldi_s_inputs_from_a_user_s_directory(recordings, tmp_path):
    work = tmp_path / "my work"
    assert recipe("kaldi_asr", work, *recordings, "--lm-text", EXAMPLE).returncode == 0
    sets = [valid_data_directory(work / "corpus" / name) for name in ("train", "dev", "test")]
    assert sum(len(own["text"]) for own in sets) == 39
    assert not list(work.glob("corpus/audio/*"))
    assert [len(wave) for wave in waves(work / "corpus" / "dev").values()] == [8000] * 2
    held_out = {text for own in sets[1:] for text in own["text"].values()}
    assert len(held_out) == 2 and held_out.isdisjoint(lines_of(work / "text" / "all.txt"))
    for dictionary in work.glob("systems/*/*/lexicon.txt"):
        vocabulary = {ngram[0] for ngram in valid_arpa(dictionary.parent.with_name("3.arpa.gz"))}
        assert vocabulary - {"<s>", "</s>"} <= set(valid_lexicon(dictionary.parent))
    assert len(list(work.glob("systems/*/*/lexicon.txt"))) == 8


def test_espnet_s_token_lists_cover_the_text(recordings, tmp_path):
    work = tmp_path / "work"
    assert recipe("espnet_asr", work, *recordings).returncode == 0
    for units in ("phones", "d2", "subwords"):
        listed = lines_of(work / "units" / units / "token_list.txt")
        assert [*listed[:2], listed[-1]] == ["<blank>", "<unk>", "<sos/eos>"]
        assert units == "subwords" or tokens_in(work / "text/train/data" / units / "text") <= {
            *listed
        }


def test_stages_restart_and_never_touch_another_folder(recordings, write, tmp_path):
    work = tmp_path / "work"
    assert "Stage 2" in recipe("espnet_tts", work, *recordings).stdout
    assert "," in tokens_in(work / "data" / "train" / "text")
    assert "Stage" not in recipe("espnet_tts", work, *recordings).stdout
    assert recipe("espnet_tts", work, *recordings, "--from", "2").stdout.count("Stage") == 1
    assert "Add --from 1" in recipe("espnet_tts", work, "--from", "2").stderr
    assert "did not write" in recipe("espnet_tts", tmp_path / "my data").stderr
    write("my data/wav.scp", "r nowhere.wav\n")
    failed = recipe("espnet_tts", tmp_path / "other", *recordings)
    assert failed.returncode == 1 and "'nowhere.wav' cannot be read" in failed.stderr


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng on the PATH")
def test_the_synthetic_corpus_holds_out_sentences_and_voices(tmp_path):
    work = tmp_path / "work"
    assert recipe("torchaudio_ctc", work, "--utterances", "16").returncode == 0
    train, test = (valid_data_directory(work / "corpus" / name) for name in ("train", "test"))
    assert len(train["spk2utt"]) == 8 and set(train["spk2utt"]).isdisjoint(test["spk2utt"])
    assert set(test["text"].values()).isdisjoint(lines_of(work / "text" / "all.txt"))
    assert all(1 < float(seconds) < 10 for seconds in train["utt2dur"].values())
    assert "synthetic" in (work / "corpus" / "origin.txt").read_text()
    assert "و+ w a |" in lines_of(work / "lexicon" / "text" / "lexicon.txt")
