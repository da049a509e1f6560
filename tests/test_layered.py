import pytest
from conftest import nfc

from asr_textprep import TextprepError
from asr_textprep.corpus.notes import Event
from asr_textprep.diacritize import Diacritizer, train_layered
from asr_textprep.diacritize.layered.engine import Layered
from asr_textprep.diacritize.layered.morphemes import cut
from asr_textprep.pronounce import Phonemizer
from asr_textprep.script.words import parse_word

NOUNS = ["قَلَم", "بَيْت", "كِتَاب", "جَبَل", "حِصَان", "عَمَل"]
TEXT = "\n".join(
    [
        *(f"هَذَا {n}ٌ\nفِي الْ{n}ِ\nجَاءَ الْ{n}ُ\nرَأَى {n}َهُ وَ{n}َهُ" for n in NOUNS),
        *["كَتَبَ الْوَلَدُ", "هَذِهِ كُتُبٌ", "إِلَى مَسْجِدٍ", "جَاءَ مَطَرٌ", "مِنْ مَطَرٍ"],
    ]
    * 2
)


@pytest.fixture
def model(write, tmp_path):
    train_layered([write("vowelized.txt", TEXT)], tmp_path / "model")
    return tmp_path / "model"


def decided(model, line):
    decisions = Layered(model).decide(line.split(), [len(line.split())])
    return [(nfc(str(word)), layer) for word, layer in decisions]


def test_the_word_layer_chooses_by_context(model):
    diacritize = Diacritizer(model, engine="layered")
    assert nfc(diacritize("كتب الولد\nهذه كتب")) == nfc("كَتَبَ الْوَلَدُ\nهَذِهِ كُتُبٌ")


def test_a_preposition_calls_for_a_genitive_in_a_new_pair_of_words(write, tmp_path):
    train_layered([write("more.txt", TEXT + "\nجَاءَ الْقَمَرُ" * 3 + "\nمَعَ الْقَمَرِ")], tmp_path / "m")
    assert decided(tmp_path / "m", "في القمر")[1] == (nfc("الْقَمَرِ"), 1)


def test_each_layer_takes_what_the_one_before_left_and_the_sentence_is_not_cut(model):
    first, second, third, after = decided(model, "في المطر مسبد الولد")
    assert (first[1], second, third[1], after[1]) == (1, (nfc("الْمَطَرِ"), 2), 3, 1)
    assert third[0].startswith(nfc("مَسْب"))


def test_typed_marks_and_missing_hamzas(model):
    assert nfc(Diacritizer(model)("كُتب الولد")).startswith(nfc("كُتُبٌ"))
    assert nfc(Diacritizer(model, restore_spelling=True)("الى مسجد")) == nfc("إِلَى مَسْجِدٍ")


def test_other_stages_take_the_model(model):
    assert Phonemizer(model=model)("هذه كتب") == "h aa dh i h i _ k u t u b"


def test_analyses_can_come_from_a_camel_tools_database(write, database, tmp_path, cli):
    write("vowelized.txt", TEXT + "\nلِلْكُتُبِ")
    assert (
        cli("train", "layered", "vowelized.txt", "--morph-db", database, "-o", "m").returncode == 0
    )
    database.unlink()  # the model holds a copy
    ((word, layer),) = decided(tmp_path / "m", "للشمس")
    assert (word[:-1], layer) == (nfc("لِلشَّمْس"), 2)


@pytest.mark.parametrize(
    ("word", "start", "end"), [("وَالشَّمْسُ", 3, 6), ("حَقُّهَا", 0, 2), ("بِكِتَابًا", 1, 5)]
)
def test_morphemes_spell_their_word(word, start, end):
    assert cut(parse_word(word), start, end).word == parse_word(word)


def test_words_without_their_marks_are_counted_or_refused(write, tmp_path):
    notes = train_layered([write("some.txt", TEXT + "\nقال نَعَمْ")], tmp_path / "m")
    assert [example.token for example in notes.examples[Event.UNMARKED]] == ["قال"]
    with pytest.raises(TextprepError, match="most words lack"):
        train_layered([write("bare.txt", "قال الولد نَعَمْ")], tmp_path / "m")


def test_engine_and_model_must_match(model):
    with pytest.raises(TextprepError, match="no bundled model"):
        Diacritizer(engine="layered")
    with pytest.raises(TextprepError, match="holds a layered diacritizer"):
        Diacritizer(model, engine="bilstm")
