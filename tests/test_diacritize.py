import pickle
import unicodedata

import pytest
import strategies
from hypothesis import given

from asr_textprep.corpus.notes import Event
from asr_textprep.diacritize import Diacritizer, Reader
from asr_textprep.diacritize.convention import is_complete, is_possible
from asr_textprep.script.letters import DAMMA, SUKUN, TANWEEN, strip_marks
from asr_textprep.script.words import WORD, parse_word

diacritize = Diacritizer()
restore = Diacritizer(restore_spelling=True)


def nfc(text):
    return unicodedata.normalize("NFC", text)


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


@pytest.mark.parametrize("imperative", ["اعْرِفْ", "اِسمح"])
def test_marks_keep_an_imperative_from_gaining_a_hamza_above(imperative):
    ((reading, _),) = Reader().read([f"{imperative} لي"])
    assert not reading.meant.letters.startswith("أ")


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
    for typed in " ".join(restore.lines(bare)).split():
        letters, marks = word = parse_word(typed)
        assert is_complete(word)
        for i, (letter, mark) in enumerate(zip(letters, marks, strict=True)):
            left = len(letters) - 1 - i
            label = mark.replace(SUKUN, "")
            assert is_possible(label, letter, first=i == 0, last=left == 0, before_seat=left == 1)


def test_a_diacritizer_survives_pickling_without_its_weights():
    pickled = pickle.dumps(restore)
    assert len(pickled) < 1000
    assert pickle.loads(pickled)("الى البيت") == restore("الى البيت")
