import pickle
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from conftest import lines_of, nfc, tiny_encoder

from asr_textprep import TextprepError, errors
from asr_textprep.diacritize import Diacritizer, train_diacritizer, train_teacher
from asr_textprep.diacritize.accurate.integers import IntegerLinear
from asr_textprep.diacritize.accurate.lessons import lessons
from asr_textprep.diacritize.bilstm.symbols import FIRST_STATE, SPLIT_SCORES, STATES
from asr_textprep.diacritize.bilstm.training.loss import label_chances, soft_loss
from asr_textprep.diacritize.bilstm.training.text import TrainingText, passages
from asr_textprep.diacritize.convention import LABELS
from asr_textprep.models import Models
from asr_textprep.prepare import prepare
from asr_textprep.script.letters import DAMMA, strip_marks

SENTENCES = ["كَتَبَ الْوَلَدُ دَرْسًا.", "زَارَ زُرْبُلْطُ الْمَدِينَةَ", "وَالشَّمْسُ فِي السَّمَاءِ"]


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    """A folder with an `encoder`, some vowelized `text` and a `model` that is trained on them."""
    folder = tmp_path_factory.mktemp("accurate")
    (folder / "text.txt").write_text("\n".join(SENTENCES * 4), "utf-8")
    encoder = tiny_encoder(folder / "encoder")
    train_teacher([folder / "text.txt"], folder / "model", encoder=encoder, steps=40)
    return folder


def test_a_trained_model_reads_its_text_and_keeps_given_marks(work):
    diacritize = pickle.loads(pickle.dumps(Diacritizer(work / "model")))
    assert [nfc(diacritize(strip_marks(line))) for line in SENTENCES] == list(map(nfc, SENTENCES))
    assert nfc(diacritize("كُتب الدرس")).startswith("كُتِبَ")
    (word,) = diacritize.readings("علم", 3)
    assert len(word.readings) > 1 and sum(word.readings.values()) <= 1.001


def test_a_line_longer_than_the_encoder_is_read_whole(work):
    line = " ".join(["المستشفيات", "C++", "في", "12", "،"] * 70)
    diacritize = Diacritizer(work / "model")
    found, other = diacritize.lines([line, "كتب الولد"])
    assert strip_marks(found) == line and found.count("فِي") == 70
    assert other == diacritize("كتب الولد")


def test_an_accurate_model_serves_prepare(work, write, tmp_path):
    text, out = write("text", "a والشمس في السماء"), tmp_path / "out"
    prepare(text, out, model=work / "model")
    assert nfc(lines_of(out / "text.vowelized")[0]) == nfc(f"a {SENTENCES[2]}")


def test_only_as_many_jobs_start_as_the_memory_holds(work, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=8e9))
    assert [Models(model).workers(64, None).jobs for model in (work / "model", None)] == [2, 64]


def test_a_wrong_or_missing_encoder_is_named(work, tmp_path, monkeypatch):
    with pytest.raises(TextprepError, match="is not this model's encoder"):
        Diacritizer(work / "model", encoder=tiny_encoder(tmp_path / "wider", 32))
    with pytest.raises(TextprepError, match=r"did not load.*--encoder"):
        Diacritizer(work / "model", encoder=str(tmp_path))
    with pytest.raises(TextprepError, match="no such folder"):
        Diacritizer(work / "model", encoder=str(tmp_path / "absent"))
    monkeypatch.setattr(errors, "find_spec", lambda name: None)
    with pytest.raises(TextprepError, match="'teacher' extra"):
        train_teacher([work / "text.txt"], tmp_path / "model")


def test_a_teacher_labels_sentences_and_reuses_its_states(work, write, tmp_path):
    sentence = "ذهب الولد إلى المدرسة في الصباح ثم عاد إلى البيت ."
    bare = write("bare.txt", f"عنوان قصير\n{sentence} {sentence}")
    options = {"label": bare, "encoder": str(work / "encoder"), "steps": 5}
    train_diacritizer([work / "text.txt"], tmp_path / "tuned", fine_tune=True, steps=1)
    for bases in ([], [work / "model", tmp_path / "tuned"]):
        said, taught = [], tmp_path / "taught.txt"
        train_teacher([work / "text.txt"], taught, fine_tune=bases, report=said.append, **options)
        assert any("encoded" in message for message in said) == (not bases)
        assert sum(message.startswith("step 5 ") for message in said) == max(1, len(bases))
        (line,) = lines_of(taught)
        assert strip_marks(line) == sentence
        assert nfc("الْوَلَدُ إِلَى الْمَدْرَسَةِ") in nfc(line)


def test_chances_are_those_of_whole_readings():
    torch.manual_seed(0)
    scores, lengths = 4 * torch.randn(6, SPLIT_SCORES.stop), np.array([1, 3, 2])
    chances = label_chances(scores, lengths)
    assert torch.allclose(chances.sum(1), torch.ones(6))
    states = chances.view(6, STATES, -1).sum(2)
    assert torch.allclose(states[[0, 1, 4], FIRST_STATE], torch.ones(3))
    scores.requires_grad_()
    soft_loss(scores, chances).backward()
    assert scores.grad.abs().max() < 1e-5


def test_lessons_are_the_teachers_readings_except_where_a_word_was_corrected(work):
    text = TrainingText([passages([SENTENCES[1], "زَارَ زَرْبِلْطَ الْمَدِينَةَ"])], None, 0)
    starts, chances = lessons(text, [work / "model"] * 2, "cpu", print)
    assert (starts < 0).tolist() == [False] * 4 + [True, False]
    first_letter = chances[starts[1]].reshape(STATES, -1).sum(0)
    assert LABELS[first_letter.argmax()] == DAMMA


def test_both_kinds_of_network_learn_from_a_teacher(work, tmp_path):
    text, said, teacher = [work / "text.txt"], [], work / "model"
    options = {"teacher": teacher, "report": said.append, "steps": 30}
    train_diacritizer(text, tmp_path / "student", fine_tune=True, drop_phrases=True, **options)
    train_teacher(text, tmp_path / "head", encoder=str(work / "encoder"), **options)
    assert sum("on lessons" in message for message in said) == 2
    for name in ("student", "head"):
        assert nfc(Diacritizer(tmp_path / name)(strip_marks(SENTENCES[1]))) == nfc(SENTENCES[1])
    with pytest.raises(TextprepError, match="accurate diacritizer"):
        train_diacritizer(text, tmp_path / "other", teacher=tmp_path / "student")


def test_integer_products_survive_an_outlying_feature():
    torch.manual_seed(0)
    layer, rows = torch.nn.Linear(64, 32).requires_grad_(False), torch.randn(200, 64)
    rows[:, 3] = 300 + 5 * rows[:, 3]
    error = IntegerLinear(layer, rows[:100])(rows[100:]) - layer(rows[100:])
    assert error.std() < 0.03 * layer(rows).std(0).mean()
