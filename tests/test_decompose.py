import pytest

from asr_textprep.decompose import Decomposer
from asr_textprep.script.clitics import attach

d2 = Decomposer()


def test_table_1_of_diehl_et_al():
    assert d2("وللشعب الايرانى") == "و+ ل+ الشعب الإيراني"
    assert Decomposer("d2+al")("وللشعب الايرانى") == "و+ ل+ الشعب ال+ إيراني"


def test_each_scheme_on_one_sentence():
    sentence = "وسيذهب الوزير للقاهرة بالسيارة"
    assert d2(sentence) == "و+ سيذهب الوزير ل+ القاهرة ب+ السيارة"
    assert Decomposer("d2+s")(sentence) == "و+ س+ يذهب الوزير ل+ القاهرة ب+ السيارة"
    assert Decomposer("d2+al")(sentence) == "و+ سيذهب ال+ وزير ل+ ال+ قاهرة ب+ السيارة"
    assert Decomposer("d2+rejoin")("وذهب الى المدرسه") == "وذهب إلى المدرسة"


@pytest.mark.parametrize("word", ["وزير", "بلد", "كتاب", "فرنسا", "لبنان", "واشنطن", "له", "بها"])
def test_first_letters_that_are_not_proclitics_stay(word):
    assert d2(word) == word


def test_context_decides_the_spelling():
    assert d2("قال ان الامر سهل") == "قال إن الأمر سهل"
    assert d2("يريد ان يذهب") == "يريد أن يذهب"


def test_marks_are_dropped_and_punctuation_stays():
    assert d2("قَالَ: «وَالْكِتَابُ لِلطَّالِبِ». OK") == "قال: «و+ الكتاب ل+ الطالب». OK"


def test_a_literal_plus_is_told_from_the_marker():
    assert d2("C++ و+ و+20") == "C++ و\\+ و+20"


@pytest.mark.parametrize(
    ("clitics", "stem", "word"),
    [
        (["ل"], "الشعب", "للشعب"),
        (["و", "ل"], "اللغة", "وللغة"),
        (["ل"], "الله", "لله"),
        (["ل", "ال"], "قمر", "للقمر"),
        (["ب"], "القلم", "بالقلم"),
        (["ل"], "التقاط", "لالتقاط"),
        (["ل"], "التزاماتها", "لالتزاماتها"),
        (["ل"], "التقاطع", "للتقاطع"),
    ],
)
def test_proclitics_attach_by_the_rules_of_spelling(clitics, stem, word):
    assert attach(clitics, stem) == word
