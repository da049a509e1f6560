"""The recipe for the bundled models at toy size, its labelling scripts, and the models' errors."""

import bz2
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, lines_of, nfc, tiny_encoder

from asr_textprep.decompose import Decomposer
from asr_textprep.diacritize import Diacritizer
from asr_textprep.models.handles import BUNDLED
from asr_textprep.score import score_diacritics
from asr_textprep.script.letters import strip_marks

# Model-written and model-labelled, and in no training text.
UNSEEN = ROOT / "tests" / "data" / "vowelized.txt"
LABELS = ["composed", "interface", "proofread"]
TRAINING = [f"modern-{x}" for x in ("proofread", "composed", "news", "children", "books", "bible")]
TRAINING += ["quran", "classical-books", *(f"classical-clauses-{i}" for i in range(8))]


@pytest.fixture
def clone(tmp_path):
    """The recipe and the labelling scripts, with a few labels, and a `data` folder to match."""
    shutil.copytree(ROOT / "recipes" / "bundled_models", tmp_path / "recipes" / "bundled_models")
    shutil.copytree(ROOT / "labels", tmp_path / "labels", ignore=lambda _, names: LABELS)
    for name in LABELS:
        (tmp_path / "labels" / name).mkdir()
    for name in ("composed", "interface"):
        shutil.copy(UNSEEN, tmp_path / "labels" / name)
    text = UNSEEN.read_text("utf-8")
    files = {f"vowelized/train/{name}": text for name in TRAINING}
    for name in ("wikipedia", "novels", "everyday", "plays", "ntrex-news"):
        files[f"text/{name}"] = f"ذهب الولد الي المدرسة.\n{strip_marks(text)}" * 4
    for name, content in files.items():
        (path := tmp_path / "data" / f"{name}.txt.bz2").parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(bz2.compress(content.encode()))
    (tmp_path / "draft.tsv").write_text(
        "ذهب الولد الي المدرسة.\tذَهَبَ الْوَلَدَ اَلِي الْمُدَرِّسَةِ.\nكذا\tكَذَا\n", "utf-8"
    )
    (tmp_path / "corrections").write_text("1 الْوَلَدُ\n1 إِلَى\n1 الْمَدْرَسَةِ\n2 -\n", "utf-8")
    script(tmp_path, "proofread", "draft.tsv", "corrections", "labels/proofread/toy.tsv")
    return tmp_path


def script(clone, name, *arguments, stdin=""):
    command = [sys.executable, f"labels/{name}.py", *arguments]
    return subprocess.check_output(command, cwd=clone, input=stdin, encoding="utf-8")


def test_proofread_marks_hold_no_text_and_go_back_on_their_source(clone):
    (row,) = lines_of(clone / "labels" / "proofread" / "toy.tsv")
    assert "ذهب" not in row
    script(clone, "restore", "data", "-o", "out")
    assert lines_of(clone / "out" / "proofread.txt") == ["ذَهَبَ الْوَلَدُ إِلَى الْمَدْرَسَةِ."]


def test_reviewed_stems_are_mended_behind_any_proclitic(clone):
    (clone / "labels" / "stems.tsv").write_text("مِلَفّ\tمَلَفّ\nدِرْعَا\tدَرْعَا\n", "utf-8")
    mended = script(
        clone, "stems", "mend", stdin="وَالْمِلَفُّ مِلَفًّا وَدِرْعَا الدِّرْعَا\nذَهَبَ الولد الي المدرسة.\n"
    )
    assert nfc(mended) == nfc("وَالْمَلَفُّ مَلَفًّا وَدَرْعَا الدَّرْعَا\n")


def test_the_recipe_makes_every_model_as_the_bundled_ones_were_made(clone):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    trial = {"SHRINK": "1000", "ENCODER": tiny_encoder(clone / "encoder"), "PATH": path}
    command = ["bash", "recipes/bundled_models/run.sh", "data", BUNDLED / "diacritizer", "work"]
    for stages in (["1", "8"], ["10"]):  # the English model has a test of its own
        subprocess.run([*command, *stages], cwd=clone, env=os.environ | trial, check=True)
    for name in ("accurate", "diacritizer", "decomposer", "backmapper"):
        made, bundled = (
            json.loads((folder / name / "manifest.json").read_bytes())
            for folder in (clone / "work", BUNDLED)
        )
        assert made["files"].keys() == bundled["files"].keys()
        assert [x["path"] for x in made["inputs"]] == [x["path"] for x in bundled["inputs"]]
        for setting in ("rate", "seed", "step_tokens", "temperature", "prune"):
            assert made["settings"].get(setting) == bundled["settings"].get(setting)
    assert Diacritizer(clone / "work" / "diacritizer")("في البيت").startswith("فِي الْبَيْت")
    assert Decomposer(splitter=clone / "work" / "decomposer")("والمدرسة") == "و+ المدرسة"


def test_the_bundled_diacritizer_keeps_its_error_rate(write):
    found = Diacritizer().lines(map(strip_marks, lines_of(UNSEEN)))
    score = score_diacritics(UNSEEN, write("found.txt", "\n".join(found)))
    assert score.rates["spoken"].words > 300
    assert score.rates["spoken"].figures["wer"] < 5


def test_the_bundled_head_runs_on_any_encoder_of_its_width(tmp_path):
    settings = json.loads((BUNDLED / "accurate" / "manifest.json").read_bytes())["settings"]
    encoder = tiny_encoder(tmp_path / "encoder", settings["heads"][0]["states"] // 2)
    assert Diacritizer("accurate", encoder=encoder)("في البيت").startswith("فِي الْبَيْت")
