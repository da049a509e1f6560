"""The stages of the speech recipes that need no toolkit."""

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
    assert {soundfile.info(path).frames for path in sets[0]["wav.scp"].values()} == {8000}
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
