"""Tiny models that release 0.1.0 trained open, and give the text that they gave then."""

import math

import pytest
from conftest import ROOT, lines_of

from asr_textprep.backmap import Backmapper
from asr_textprep.decompose import Decomposer
from asr_textprep.diacritize import Diacritizer, train_diacritizer
from asr_textprep.ngram import read_binary

STORED = ROOT / "tests" / "data" / "format-1"
BARE = lines_of(STORED / "bare.txt")


@pytest.mark.parametrize("name", ["diacritizer", "flat", "layered"])
def test_a_stored_diacritizer_gives_the_same_text(name):
    assert list(Diacritizer(STORED / name).lines(BARE)) == lines_of(STORED / f"{name}.txt")


def test_a_stored_diacritizer_can_be_tuned(tmp_path):
    text = STORED / "layered.txt"
    train_diacritizer([text], tmp_path / "tuned", fine_tune=STORED / "diacritizer", steps=2)
    assert Diacritizer(tmp_path / "tuned")("لا") == "لَا"


def test_a_stored_decomposer_and_backmapper_give_the_same_text():
    split = lines_of(STORED / "decomposer.txt")
    assert list(Decomposer(splitter=STORED / "decomposer").lines(BARE)) == split
    assert list(Backmapper(STORED / "backmapper").lines(split)) == BARE


def test_a_stored_language_model_is_whole():
    model = read_binary(STORED / "lm.npz")
    assert set(" ".join(BARE).split()) <= set(model.words)
    ids = model.number([word for word in model.words if word != "<s>"])
    assert math.isclose(sum(10 ** model.log_probs.item(i + 1) for i in ids), 1, rel_tol=1e-3)


def test_a_stored_diacritizer_still_marks_the_words_in_a_tag():
    line = '<a title="كتاب">'
    assert Diacritizer(STORED / "diacritizer")(line) != line == Diacritizer()(line)
