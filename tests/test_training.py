import random
from collections import Counter

import numpy as np
import pytest
import torch
from conftest import nfc, snapshot

from asr_textprep import TextprepError, errors
from asr_textprep.corpus.folders import output_folder
from asr_textprep.diacritize import Diacritizer, train_diacritizer
from asr_textprep.diacritize.analyser import Analyser
from asr_textprep.diacritize.bilstm.engine import Bilstm
from asr_textprep.diacritize.bilstm.network import Network, Shape
from asr_textprep.diacritize.bilstm.on_device import OnDevice
from asr_textprep.diacritize.bilstm.runtime import Encoded, Runtime
from asr_textprep.diacritize.bilstm.symbols import symbol_ids
from asr_textprep.diacritize.bilstm.training import loop, text
from asr_textprep.diacritize.bilstm.training.export import export
from asr_textprep.diacritize.bilstm.training.labels import Labeller
from asr_textprep.diacritize.bilstm.training.typing_noise import misspelled, right_spellings
from asr_textprep.diacritize.convention import LABELS, without_helping_vowels
from asr_textprep.models import Models
from asr_textprep.models.kinds import DIACRITIZER
from asr_textprep.prepare import prepare
from asr_textprep.script.buckwalter import to_buckwalter
from asr_textprep.script.clitics import SPLITS, Article, Split
from asr_textprep.script.letters import strip_marks
from asr_textprep.script.words import parse_word

SENTENCES = ["كَتَبَ الْوَلَدُ دَرْسًا", "هَذِهِ كُتُبٌ جَدِيدَةٌ", "وَالشَّمْسُ فِي السَّمَاءِ"]


@pytest.fixture
def corpus(write, monkeypatch):
    """A few sentences, and rounds short enough to have several."""
    for module in (text, loop):
        monkeypatch.setattr(module, "STEPS_PER_ROUND", 10)
    return write("vowelized.txt", "\n".join(SENTENCES * 4))


def allowed_marks(target):
    """Each alternative as text: the allowed labels of each letter, in Buckwalter."""

    def names(bits):
        allowed = [to_buckwalter(label) or "0" for i, label in enumerate(LABELS) if bits >> i & 1]
        return "?" if len(allowed) == len(LABELS) else "/".join(allowed)

    return {" ".join(map(names, row)) for row in target.alternatives.tolist()}


def test_a_letter_left_bare_teaches_nothing():
    label = Labeller(None, Counter())
    assert allowed_marks(label(parse_word("كتب"))) == set()
    assert allowed_marks(label(parse_word("قَلَم"))) == {"a a ?"}
    assert allowed_marks(label(parse_word("جداً"))) == {"? F/~F 0"}
    assert allowed_marks(label(parse_word("فِي"))) == {"i 0"}


def test_sources_with_different_conventions_give_the_same_labels():
    label = Labeller(None, Counter())
    assert allowed_marks(label(parse_word("القَمَرُ"))) == allowed_marks(label(parse_word("الْقَمَرُ")))
    assert without_helping_vowels("مِنَ الْبَيْتِ قَالَتِ الْبِنْتُ") == "مِنْ الْبَيْتِ قَالَتْ الْبِنْتُ"


def test_the_analyser_labels_bare_words(database):
    label = Labeller(Analyser(database), Counter())
    assert allowed_marks(label(parse_word("كتب"))) == {"a a a", "u u u/i"}
    assert allowed_marks(label(parse_word("كُتب"))) == {"u u u/i"}
    target = label(parse_word("للشمس"))
    assert allowed_marks(target) == {"i 0 ~a 0 u/i"}
    assert target.bits[0, 1] == 1 << SPLITS.index(Split(False, True, Article.PRESENT))
    assert label(parse_word("وامل")).bits[1, 0] == 0b10, "the hamza is restored"


def test_word_counts_split_names_that_the_analyser_lacks(database):
    label = Labeller(Analyser(database), Counter({"جورج": 90, "وجورج": 5, "ويلز": 40}))
    assert label(parse_word("وجورج")).bits[0, 1] == 1 << SPLITS.index(Split(True, False, 0))
    assert label(parse_word("ويلز")).bits[0, 1] == 1


@pytest.mark.parametrize(
    ("line", "typed"),
    [
        ("أَضْغَطُ هُنَا", {"أضغط هنا"}),
        ("كَأَنَّ الْبَيْتَ", {"كأن البيت"}),
        ("أَضْغَطُ الْأَزْرَارَ", {"أضغط الأزرار", "اضغط الازرار", "أضغط الازرار"}),
    ],
)
def test_a_slip_makes_another_word_only_beside_a_plain_slip(line, typed):
    spellings = right_spellings(Counter({"كان": 50, "كأن": 9, "الأزرار": 500, "الازرار": 1}))
    words, rng = list(map(parse_word, line.split())), random.Random(0)
    assert {" ".join(misspelled(words, spellings, rng)) for _ in range(300)} == typed


def test_the_exported_graphs_compute_what_torch_does(tmp_path):
    torch.manual_seed(0)
    network = Network(Shape(ngram_rows=1009)).eval()
    for name, parameter in network.named_parameters():
        torch.nn.init.normal_(
            parameter, std=0.12 if parameter.shape[-1] > 64 or "bias" in name else 0.5
        )
    with output_folder(tmp_path / "model", DIACRITIZER) as draft:
        export(network, draft.path)
    rng = random.Random(0)
    forms = [
        (symbol_ids(word), bytes(rng.choices(range(5), k=4)))
        for word in ("كتاب", "أحمد", "جميل", "مرآة", "قالت")
    ]

    runtime = Runtime(tmp_path / "model")
    ((words, letters),) = runtime.encode(forms)
    encoded = Encoded(words, letters, np.arange(5) * 4, np.full(5, 4))
    (scored,) = runtime.score(encoded, np.arange(5), [5])
    with torch.no_grad():
        symbols, hints = (
            torch.tensor(list(map(list, part))).T.contiguous() for part in zip(*forms, strict=True)
        )
        letters, words = network.encode([symbols], [hints])
        expected = network.score(
            letters, network.read(words[:, None])[:, 0].repeat_interleave(4, 0)
        )
    assert np.abs(scored.scores - expected.numpy()).mean() < 0.05 * expected.std()


def test_a_trained_model_vowelizes_its_text_and_serves_prepare(corpus, tmp_path, write):
    train_diacritizer([corpus], tmp_path / "model", steps=150)
    diacritize = Diacritizer(tmp_path / "model")
    expected = [" ".join(map(str, map(parse_word, line.split()))) for line in SENTENCES]
    assert [diacritize(strip_marks(line)) for line in SENTENCES] == expected
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "vowelized.txt"]
    prepare(write("text", "a والشمس في السماء"), tmp_path / "out", model=tmp_path / "model")
    assert (tmp_path / "out" / "text.d2").read_text("utf-8") == "a و+ الشمس في السماء\n"


def test_fine_tuning_learns_a_new_word_and_keeps_the_rest(write, tmp_path):
    line, other = "زَارَ زُرْبُلْطُ الْمَدِينَةَ", "ذهب الولد إلى المدرسة"
    assert nfc(Diacritizer()(strip_marks(line))) != nfc(line)
    train_diacritizer([write("own.txt", line)], tmp_path / "model", fine_tune=True)
    tuned = Diacritizer(tmp_path / "model")
    assert nfc(tuned(strip_marks(line))) == nfc(line)
    assert tuned(other).split()[1:3] == Diacritizer()(other).split()[1:3]


def test_an_interrupted_run_resumes_to_the_same_bytes(corpus, database, tmp_path):
    options = {"steps": 25, "morph_db": database}
    train_diacritizer([corpus], tmp_path / "whole", **options)

    def interrupt(message):
        if message.startswith("step 10 "):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_diacritizer([corpus], tmp_path / "broken", report=interrupt, **options)
    assert not (tmp_path / "broken").exists()
    with pytest.raises(TextprepError, match="other text or settings"):
        train_diacritizer([corpus], tmp_path / "broken", seed=1, **options)
    said = []
    train_diacritizer([corpus], tmp_path / "broken", report=said.append, **options)
    assert "resuming after step 10" in said
    assert snapshot(tmp_path / "broken") == snapshot(tmp_path / "whole")


def test_unusable_training_input_is_named(corpus, database, write, tmp_path, monkeypatch):
    with pytest.raises(TextprepError, match="no word has vowel marks"):
        train_diacritizer([write("bare.txt", "كتب الولد")], tmp_path / "model")
    with pytest.raises(TextprepError, match="one weight"):
        train_diacritizer([corpus], tmp_path / "model", weights=[1, 2])
    with pytest.raises(TextprepError, match="not a camel-tools morphology database"):
        train_diacritizer([corpus], tmp_path / "model", morph_db=corpus)
    monkeypatch.setattr(errors, "find_spec", lambda name: None)
    with pytest.raises(TextprepError, match="'train' extra"):
        train_diacritizer([corpus], tmp_path / "model")


def test_torch_reads_as_the_graphs_do():
    lines = [
        [*SENTENCES[0].split(), "5", "."],
        SENTENCES[1].split(),
        ["ذهب", "الولد", "إلى", "المدرسة"],
    ]
    tokens, folder = [strip_marks(t) for line in lines for t in line], Models().diacritizer.folder
    graphs, floats = (
        Bilstm(folder, Runtime(folder, d)).rank(tokens, [*map(len, lines)], 1)
        for d in (None, OnDevice(folder, "cpu"))
    )
    assert [[*ranked] for ranked in floats] == [[*ranked] for ranked in graphs]


def test_the_network_leaves_no_tensor_on_the_cpu():
    """torch's meta device computes nothing, but like a GPU it refuses a mix of devices."""
    source = text.TrainingText([text.passages(SENTENCES)], None, 0)
    network = Network(Shape(ngram_rows=101)).to("meta")
    assert network(next(source.round(0, [1.0]))[0]).device.type == "meta"


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_a_missing_gpu_is_named():
    with pytest.raises(TextprepError, match="no CUDA device"):
        Diacritizer(device="cuda")
