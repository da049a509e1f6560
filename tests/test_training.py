import json
import random
from collections import Counter

import numpy as np
import pytest
import torch
from conftest import snapshot

from asr_textprep import TextprepError, errors
from asr_textprep.corpus.folders import output_folder
from asr_textprep.diacritize import Diacritizer, train_diacritizer
from asr_textprep.diacritize.convention import LABELS
from asr_textprep.diacritize.runtime import DIACRITIZER, Encoded, Runtime
from asr_textprep.diacritize.symbols import symbol_ids
from asr_textprep.diacritize.training import batches, loop
from asr_textprep.diacritize.training.analyser import Analyser
from asr_textprep.diacritize.training.export import export
from asr_textprep.diacritize.training.labels import Labeller, without_helping_vowels
from asr_textprep.diacritize.training.network import Network, Shape
from asr_textprep.prepare import prepare
from asr_textprep.script.buckwalter import to_buckwalter
from asr_textprep.script.clitics import SPLITS, Article, Split
from asr_textprep.script.letters import strip_marks
from asr_textprep.script.words import parse_word

SENTENCES = ["كَتَبَ الْوَلَدُ دَرْسًا", "هَذِهِ كُتُبٌ جَدِيدَةٌ", "وَالشَّمْسُ فِي السَّمَاءِ"]
DATABASE = """###DEFINES###
DEFINE diac diac:*open*
###DEFAULTS###
###ORDER###
ORDER diac
###TOKENIZATIONS###
###STEMBACKOFF###
###PREFIXES###
\tP0\t
و\tP0\tdiac:وَ
لل\tPAl\tdiac:لِل
###SUFFIXES###
\tS0\t
\tCase\tdiac:ُ cas:n
\tCase\tdiac:ِ cas:g
\tPast\tdiac:َ
###STEMS###
كتب\tV\tdiac:كَتَب lex:x_1 pos:verb pos_lex_logprob:-3
كتب\tN\tdiac:كُتُب lex:x_1 pos:noun pos_lex_logprob:-3.5
شمس\tN\tdiac:شَمْس lex:x_1 pos:noun pos_lex_logprob:-4
امل\tN\tdiac:أَمَل lex:x_1 pos:noun pos_lex_logprob:-4
###TABLE AB###
P0 V
P0 N
PAl N
###TABLE BC###
V Past
N S0
N Case
###TABLE AC###
P0 S0
P0 Case
P0 Past
PAl Case
"""


@pytest.fixture
def database(write, monkeypatch):
    # Without a catalogue of its data, camel-tools downloads one when it is imported.
    catalogue = write("camel/catalogue.json", '{"version": "1", "packages": {}, "components": {}}')
    monkeypatch.setenv("CAMELTOOLS_DATA", str(catalogue.parent))
    return write("tiny.db", DATABASE)


@pytest.fixture
def corpus(write, monkeypatch):
    """A few sentences, and rounds short enough to have several."""
    for module in (batches, loop):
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
    assert allowed_marks(label(parse_word("جداً"))) == {"? F/~F ?"}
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
    # It has learnt no splits, so those come from the bundled model.
    prepare(write("text", "a والشمس في السماء"), tmp_path / "out", model=tmp_path / "model")
    assert (tmp_path / "out" / "text.d2").read_text("utf-8") == "a و+ الشمس في السماء\n"


def test_an_interrupted_run_resumes_to_the_same_bytes(corpus, database, tmp_path):
    options = {"steps": 25, "morph_db": database}
    train_diacritizer([corpus], tmp_path / "whole", **options)
    assert json.loads((tmp_path / "whole" / "manifest.json").read_bytes())["splits"]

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
