import json
import shutil

import numpy as np
import pytest
from conftest import snapshot

from asr_textprep import TextprepError
from asr_textprep.corpus.notes import Event
from asr_textprep.diacritize import Diacritizer, train_diacritizer, train_phrases
from asr_textprep.diacritize.bilstm.phrases import (
    PHRASES,
    SPANS,
    WEIGHTS,
    PhraseTable,
    phrase_hashes,
    word_hashes,
)
from asr_textprep.diacritize.bilstm.symbols import symbol_ids
from asr_textprep.diacritize.bilstm.training.phrase_cases import Cases
from asr_textprep.diacritize.bilstm.training.phrase_weights import fitted_weights
from asr_textprep.models import Models

# Without marks, the verb can be "I wrote", "she wrote" or "was written".
BARE = "كتبت الرسالة إلى الوزارة"
USUAL = Diacritizer()(BARE)
LINE = " ".join([list(Diacritizer().readings(BARE)[0].readings)[1], *USUAL.split()[1:]])


def hashes(*words):
    symbols = np.frombuffer(symbol_ids("".join(words)), np.uint8)
    return word_hashes(symbols, np.array([*map(len, words)]))


@pytest.fixture(scope="module")
def network_alone(tmp_path_factory):
    folder = shutil.copytree(
        Models().diacritizer.folder, tmp_path_factory.mktemp("alone") / "model"
    )
    manifest = json.loads((folder / "manifest.json").read_bytes())
    manifest["files"].pop(PHRASES, None)
    (folder / PHRASES).unlink(missing_ok=True)
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    folder = tmp_path_factory.mktemp("phrases")
    (folder / "own.txt").write_text(f"{LINE}\n" * 10, "utf-8")
    train_phrases([folder / "own.txt"], folder / "model")
    return folder / "model"


def test_hashes_ignore_hamza_and_take_punctuation_for_an_edge():
    assert hashes("إلى", "مدرسة").tolist() == hashes("الي", "مدرسه").tolist()
    assert len({*hashes("كتب", "كبت", "كت", "0", "A", ".").tolist()}) == 6
    together = phrase_hashes(hashes("كتب", "الولد", "قال", "نعم"), [2, 2])
    assert (together[:2] == phrase_hashes(hashes("كتب", "الولد", "."), [3])[:2]).all()
    assert (together[2:] == phrase_hashes(hashes("قال", "نعم"), [2])).all()


def test_a_table_adds_weights_up_and_keeps_them(network_alone):
    rng, empty = np.random.default_rng(0), PhraseTable.read(network_alone)
    keys = rng.integers(0, 2**32, (500, len(SPANS)), np.uint32)
    keys[0, :2] = 0, 2**32 - 1
    weights = rng.choice(WEIGHTS, keys.shape)
    table = empty.plus(keys.ravel(), weights.ravel())
    assert np.allclose(table.sums(keys), weights.sum(1), atol=1e-5)
    assert not table.sums(keys ^ np.uint32(2)).any() and not empty.sums(keys).any()
    fewer = table.plus(keys[:, 0], -weights[:, 0])
    assert len(fewer) == len(table) - len(keys)
    assert np.allclose(fewer.sums(keys), weights[:, 1:].sum(1), atol=1e-5)


def test_the_weights_that_are_kept_mend_the_most_mistakes():
    """Each word has two rivals, and the first scores higher. Word 0 is wrong most often."""
    words, wrong = [0] * 9 + [1] * 2 + [2] * 9, [True] * 11 + [False] * 9
    keys = np.add.outer(np.add.outer(np.array(words) * 100, [0, 10]), range(len(SPANS)))
    cases = Cases(
        keys.reshape(-1, len(SPANS)).astype(np.uint32),
        np.tile(np.log([0.9, 0.1]), len(words)).astype(np.float32),
        np.array([[not w, w] for w in wrong]).ravel(),
        np.tile([True, False], len(words)),
    )
    kept, weights = fitted_weights(cases, 2)
    assert (kept // 10).tolist() == [1, 1] and weights.sum() > np.log(9)


def test_a_phrase_is_learned_however_it_is_typed(taught):
    model = Diacritizer(taught, restore_spelling=True)
    assert model(BARE) == model("كتبت الرساله الى الوزاره") == LINE != USUAL
    assert next(iter(model.readings(BARE)[0].readings)) == LINE.split()[0]


def test_typed_marks_outrank_the_table_and_other_text_is_unchanged(taught):
    for typed in ("كَتبتِ", "كُتبتْ"):
        word = Diacritizer(taught)(f"{typed} الرسالة أمس").split()[0]
        assert (word[:2], word[-2:]) == (typed[:2], typed[-2:])
    other = "ذهب الولد إلى المدرسة في الصباح"
    assert Diacritizer(taught).readings(other) == Diacritizer().readings(other)


def test_fine_tuning_keeps_the_table_and_overrules_it(taught, write, tmp_path):
    train_diacritizer([write("own.txt", USUAL)], tmp_path / "model", fine_tune=taught, steps=10)
    assert Diacritizer(tmp_path / "model")(BARE) == USUAL
    assert len(PhraseTable.read(tmp_path / "model")) > 0.999 * len(PhraseTable.read(taught)) - 9
    assert snapshot(tmp_path / "model").keys() == snapshot(taught).keys()


def test_the_command_gives_a_model_its_first_table_in_place(cli, write, network_alone, tmp_path):
    folder = shutil.copytree(network_alone, tmp_path / "m")
    text = write("own.txt", f"{LINE}\n" * 10)
    assert not cli("train", "phrases", text, "--model", "m", "--entries", "8", "-o", "m").returncode
    stems = len(set(LINE.split()))
    assert stems < len(PhraseTable.read(folder)) <= stems + 8
    assert Diacritizer(folder)(BARE).split()[0] == LINE.split()[0]


def test_words_that_teach_nothing_are_reported_as_typed(write, tmp_path):
    notes = train_phrases([write("own.txt", "\nكُتب فِي\nفِي الْبِيُتُ")], tmp_path / "m")
    assert {event: [e[1:] for e in own] for event, own in notes.examples.items()} == {
        Event.UNMARKED: [(2, "كُتب")],
        Event.UNREACHED: [(3, "الْبِيُتُ")],
    }
    assert notes.warnings == ["this text added nothing to the phrase table."]


def test_unusable_input_is_named(write, layered, taught, tmp_path):
    with pytest.raises(TextprepError, match=r"bare\.txt: no word has all its vowel marks"):
        train_phrases([write("bare.txt", "كتب الولد في ما")], tmp_path / "m")
    with pytest.raises(TextprepError, match="not a diacritizer"):
        train_phrases([write("own.txt", LINE)], tmp_path / "m", model=layered)
    with pytest.raises(TextprepError, match="list of files is empty"):
        train_phrases([], tmp_path / "m")
    with pytest.raises(TextprepError, match="entries is 0"):
        train_phrases([write("own.txt", LINE)], tmp_path / "m", entries=0)
    assert not (tmp_path / "m").exists()
    damaged = shutil.copytree(taught, tmp_path / "damaged")
    (damaged / PHRASES).write_bytes(b"")
    with pytest.raises(TextprepError, match=r"phrases\.npz is missing or damaged"):
        Diacritizer(damaged)
