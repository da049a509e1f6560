import pickle
import re

import pytest
import strategies
from conftest import nfc
from hypothesis import given

from asr_textprep import TextprepError
from asr_textprep.corpus.notes import Event
from asr_textprep.diacritize import Diacritizer
from asr_textprep.diacritize.convention import completed, in_convention, is_complete
from asr_textprep.script.letters import DAMMA, SHADDA, SUKUN, TANWEEN, strip_marks
from asr_textprep.script.words import WORD, parse_word

diacritize = Diacritizer()
restore = Diacritizer(restore_spelling=True)


@pytest.mark.parametrize(
    "vowelized",
    [
        "ذَهَبَ الْوَلَدُ إِلَى الْمَدْرَسَةِ",
        "قَالَ الرَّجُلُ إِنَّ الطَّرِيقَ طَوِيلٌ",
        "أَعْلَنَتْ الْحُكُومَةُ عَنْ مَشْرُوعٍ جَدِيدٍ",
    ],
)
def test_plain_sentences_get_the_right_marks(vowelized):
    assert nfc(diacritize(strip_marks(vowelized))) == nfc(vowelized)


def test_typed_marks_steer_the_rest():
    assert nfc(diacritize("قَتَل الرجل أخاه").split()[0]) == nfc("قَتَلَ")
    assert nfc(diacritize(f"ق{DAMMA}تل الرجل")) == nfc("قُتِلَ الرَّجُلُ")


def test_fathatan_on_its_alef_is_not_doubled():
    assert nfc(diacritize("قرأت كتاباً").split()[1]) == nfc("كِتَاباً")


def test_missing_hamza_is_read_but_written_only_on_request():
    line = "ذهب الاطفال الى المدرسه"
    assert strip_marks(diacritize(line)) == line
    assert nfc(restore(line)) == nfc("ذَهَبَ الْأَطْفَالُ إِلَى الْمَدْرَسَةِ")


def test_a_hamza_on_a_connecting_alef_is_taken_off():
    assert strip_marks(restore("زاد الإستثمار في الإنتاج")) == "زاد الاستثمار في الإنتاج"


@pytest.mark.parametrize("imperative", ["اعْرِفْ", "اِسمح"])
def test_marks_keep_an_imperative_from_gaining_a_hamza_above(imperative):
    assert not Diacritizer(restore_spelling=True)(f"{imperative} لي").startswith("أ")


@pytest.mark.parametrize("line", ["", "  ", "OK 42", "\u064e", "😀"])
def test_lines_without_arabic_words_come_back_as_they_are(line):
    assert diacritize(line) == line


def test_a_stray_mark_does_not_affect_its_neighbours():
    with_stray = diacritize("ذهب \u064f الولد").split()
    assert [with_stray[0], with_stray[2]] == diacritize("ذهب الولد").split()


def test_persian_letters_and_tatweel_are_read_as_the_plain_word():
    plain = diacritize("هذا كتاب جميل")
    typed = diacritize("هذا کتـاب جمیل")
    assert typed.replace("ـ", "").replace("ک", "ك").replace("ی", "ي") == plain


def test_the_hundreds_have_no_tanween_inside():
    for unit in ("ثلاث", "أربع", "خمس", "ست", "سبع", "ثمان", "تسع"):
        for line in (f"{unit}مائة", f"سنة ألف و{unit}مائة وستة"):
            (hundreds,) = (word for word in diacritize(line).split() if "مِائَة" in word)
            assert not set(hundreds[:-1]) & set(TANWEEN)


def test_a_ligature_is_left_alone_and_noted():
    notes = []
    assert diacritize.process(["ﻛﻼﻡ"], notes) == ["ﻛﻼﻡ"]
    assert notes == [(0, Event.LIGATURE, "ﻛﻼﻡ")]


def test_every_word_of_a_very_long_line_is_vowelized():
    words = diacritize(" ".join(["ذهب الولد إلى المدرسة."] * 500)).split()
    assert len(words) == 2000
    assert {nfc(word) for word in words[3::4]} == {nfc("الْمَدْرَسَةِ.")}


@given(strategies.lines)
def test_marks_on_bare_text_are_complete_and_possible(lines):
    bare = [" ".join(parse_word(w).letters for w in WORD.findall(line)) for line in lines]
    for typed in " ".join(Diacritizer(restore_spelling=True, dialect="msa").lines(bare)).split():
        word = parse_word(typed)
        assert is_complete(word) and in_convention(word) == word
        assert not re.search(f"[^لوي]{SUKUN}.{SHADDA}", typed), "three consonants never meet so"


@pytest.mark.parametrize(
    ("typed", "full"),
    [
        ("إلَى", "إِلَى"),
        ("القَمَرُ", "الْقَمَرُ"),
        ("قالَ", "قَالَ"),
        ("والقَمَرُ", "وَالْقَمَرُ"),
        ("مَدْرَسةٌ", "مَدْرَسَةٌ"),
        ("لا", "لَا"),
        *((doubtful, None) for doubtful in ("مائَةٌ", "باسْمِ", "بالْقَلَمِ", "بيتٌ", "كِتَابا", "التَقَى")),
    ],
)
def test_marks_that_spelling_implies(typed, full):
    assert completed(parse_word(typed)) == (full and parse_word(full))


@pytest.mark.parametrize(
    ("endings", "vowelized"),
    [
        ("pausal", "شُكْرَا، ذَهَبَ الْوَلَدُ إِلَى الْمَدْرَسَةْ"),
        ("none", "شُكْرا، ذَهَب الْوَلَد إِلَى الْمَدْرَسَة"),
    ],
)
def test_endings_can_be_pausal_or_left_off(endings, vowelized):
    assert nfc(Diacritizer(endings=endings)(strip_marks(vowelized))) == nfc(vowelized)


@pytest.mark.parametrize("restore", [False, True])
def test_without_endings_a_word_typed_without_hamza_keeps_its_other_marks(restore):
    words = Diacritizer(endings="none", restore_spelling=restore)("ذهب الى البيت او اذا").split()
    assert all(strip_marks(word) != word for word in words)


def test_no_reading_has_fathatan_on_heh_or_two_sukuns_at_a_hamza():
    restore = Diacritizer(restore_spelling=True)
    for line in ("ارتفع الى عشرين حاله", "زار ماكرون الامر", "زار ماكرون الأمر"):
        for reading in restore.readings(line, 20)[-1].readings:
            assert "هً" not in reading and "ْأْ" not in reading


def test_readings_are_whole_alternatives_with_probabilities():
    line = "«كتب» OK قَلَمٌ"
    doubtful, marked = diacritize.readings(line, 8)
    assert (line[doubtful.start : doubtful.end], marked.readings) == (
        "كتب",
        {"قَلَمٌ": pytest.approx(1, abs=0.05)},
    )
    assert next(iter(doubtful.readings)) in diacritize(line)
    assert {"كَتَبَ", "كُتُبُ"} <= set(doubtful.readings)
    assert doubtful.readings.get("كَتُبَ", 0) < 0.02
    assert 0.8 < sum(doubtful.readings.values()) <= 1.0001


def test_a_listed_word_is_fixed_everywhere_and_keeps_its_ending_free(write):
    names = write("names.txt", "\ufeff# names\r\nعُمَان\r\nإيدي\tإِيدِي\t\ta comment\r\nالرِّيَاض\r\n")
    fixed = Diacritizer(words=names)
    assert nfc("إِلَى عُمَانَ") in nfc(fixed("وصل إلى عمان"))
    assert nfc(fixed("وبعمان")).startswith(nfc("وَبِعُمَان"))
    assert nfc(fixed("وللرياض")) == nfc("وَلِلرِّيَاضِ")
    assert nfc(fixed("ايدي")) == nfc("اِيدِي")
    assert nfc(fixed("في عَمّان")) == nfc(diacritize("في عَمّان")), "the writer's own marks win"


def test_a_listed_word_does_not_become_or_replace_its_homograph(write):
    fixed = Diacritizer(words=write("names.txt", "جُو\nجُدَّة\n"))
    assert fixed("وصل جو بايدن").split()[1] == "جُو"
    assert fixed("جاء مع أبيه وجده") == diacritize("جاء مع أبيه وجده")
    assert nfc("جُدَّه") in nfc(fixed("سافر الى مدينه جده السعوديه"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("عمر", "no vowel marks"),
        ("عمر\tزَيْد", "does not have the letters"),
        ("عُمَر\nعَمْر", "2: عمر is already listed"),
        ("Google", "not in Arabic script"),
    ],
)
def test_a_faulty_word_list_is_refused_by_line(write, line, cause):
    with pytest.raises(TextprepError, match=f"names.txt:.*{cause}"):
        Diacritizer(words=write("names.txt", line))


def test_a_diacritizer_survives_pickling_without_its_weights():
    pickled = pickle.dumps(restore)
    assert len(pickled) < 2000
    assert pickle.loads(pickled)("الى البيت") == restore("الى البيت")


@pytest.mark.parametrize("phrase", ["الحمد لله", "سبحان الله", "بسم الله"])
def test_a_set_phrase_that_is_typed_as_one_word_is_read_as_two(phrase):
    diacritize = Diacritizer()
    assert diacritize(phrase.replace(" ", "")) == diacritize(phrase).replace(" ", "")
