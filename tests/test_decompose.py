import pytest
from conftest import nfc

from asr_textprep.backmap import Backmapper
from asr_textprep.decompose import Decomposer, train_decomposer
from asr_textprep.diacritize import Diacritizer
from asr_textprep.script.clitics import attach
from asr_textprep.script.letters import strip_marks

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


def test_inna_follows_a_verb_of_saying_from_afar():
    line = "قال وزير الخارجية المصري في مؤتمر صحفي ان الوضع هادئ واضاف ان العمل مستمر"
    assert [word for word in d2(line).split() if word in ("أن", "إن")] == ["إن", "أن"]


def test_a_hamza_left_out_of_a_careful_line_is_restored():
    assert d2("إن الراي العام تاثر كثيرا") == "إن الرأي العام تأثر كثيرا"


@pytest.mark.parametrize(
    "line", ["اكتب رسالة إلى أحمد", "ابحث عن مطعم قريب", "اعرض الصور", "ادْخُلْ الْغُرْفَةَ"]
)
def test_a_command_keeps_its_bare_alef(line):
    assert Decomposer()(line) == strip_marks(line)


def test_a_careless_line_has_no_commands():
    assert Decomposer()("انا اكتب رسالة الى احمد") == "أنا أكتب رسالة إلى أحمد"
    assert Decomposer()("جاء اكثر الناس") == "جاء أكثر الناس"


def test_context_decides_the_split():
    assert d2("وجد الباحثون حلا").split()[0] == "وجد"
    assert d2("فاز بطل العالم").split()[1] == "بطل"
    assert d2("كتب على بن ابى طالب على الورق") == "كتب علي بن أبي طالب على الورق"


@pytest.mark.parametrize("line", ["كأن شيئا لم يكن", "ألديك قلم", "إلى المآل", "بدا الأمر غريبا"])
def test_correct_hamzas_stay(line):
    assert Decomposer("d2+rejoin")(line) == line


def test_a_hamza_on_a_connecting_alef_goes():
    assert d2("تم إستخدام الإقتصاد") == "تم استخدام الاقتصاد"


def test_marks_rule_a_proclitic_out():
    assert d2("بِحَقٍّ").startswith("ب+") and d2("بُحَقٌ") == "بحق"


def test_unseen_words_are_split_and_respelled():
    assert d2("وبالاستقطابيات") == "و+ ب+ الاستقطابيات"
    assert d2("زار زوبرانسكى") == "زار زوبرانسكي"


@pytest.mark.parametrize(
    ("word", "split"), [("بالله", "ب+ الله"), ("ولله", "و+ ل+ الله"), ("للتي", "ل+ التي")]
)
def test_fused_forms(word, split):
    assert d2(word) == split


@pytest.mark.parametrize("scheme", ["d2", "d2+al", "d2+s", "d2+rejoin"])
def test_vowelized_morphemes_agree_with_diacritize_and_with_bare_ones(scheme):
    line = "وسيذهب الوزير للقاهرة بالسيارة، وللغة أهلها."
    morphemes = Decomposer(scheme, vowelized=True)(line)
    assert strip_marks(morphemes) == Decomposer(scheme)(line)
    assert nfc(Backmapper()(morphemes)) == nfc(Diacritizer()(line))


def test_candidates_can_come_from_the_user_s_database(database):
    assert d2("وامل") == "و+ أمل"
    database.write_text(database.read_text().replace("diac:أَمَل", "diac:آمِل"))
    assert Decomposer(morph_db=database)("وامل بالقلم") == "و+ آمل ب+ القلم"


def test_a_splitter_learns_the_stems_of_the_user_s_text(write, tmp_path):
    line = "وصلنا إلى آيسوناد أمس"
    train_decomposer([write("own.txt", line)], tmp_path / "own")
    folded = line.replace("آ", "ا").replace("إ", "ا").replace("أ", "ا")
    assert Decomposer(splitter=tmp_path / "own")(folded) == line != d2(folded)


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


@pytest.mark.parametrize(
    ("first", "second"), [("يا", "أستاذ"), ("عبد", "الرحمن"), ("لا", "يزال"), ("ما", "زالت")]
)
def test_two_words_typed_as_one_are_read_as_two_and_have_no_false_clitic(first, second):
    assert Decomposer()(first + second) == first + second
    assert Diacritizer()(first + second) == Diacritizer()(f"{first} {second}").replace(" ", "")


@pytest.mark.parametrize("name", ["لافروف", "بالستي", "لاتفينكو", "كاسبيرسكوف", "بانكروفت"])
def test_a_new_name_that_starts_like_a_proclitic_stays_whole(name):
    assert Decomposer()(f"وقال {name}") == f"و+ قال {name}"


def test_a_stem_in_lam_keeps_it_after_li():
    for word in ("للغة", "للحوم", "للون", "للوحة"):
        assert Decomposer()(f"{word} الجديدة").split()[1] in (word[1:], f"ال{word[1:]}")
        assert Decomposer(scheme="d2+al")(word).split()[-1].endswith(word[1:])
