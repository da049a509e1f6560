"""Numbers in each dialect's own words, and their way back to digits."""

import re
from decimal import Decimal

import pytest
from conftest import ROOT, nfc
from hypothesis import given
from hypothesis import strategies as st
from number_words import POWERS

from asr_textprep.corpus.notes import Event
from asr_textprep.denormalize import Denormalizer
from asr_textprep.normalize import Normalizer
from asr_textprep.normalize.numbers.reader import find_numbers
from asr_textprep.normalize.numbers.words import number_words
from asr_textprep.script.letters import SHORT_VOWELS, TANWEEN

NAMES = ["egyptian", "levantine", "gulf", "moroccan"]
SAY = {name: Normalizer(dialect=name) for name in NAMES}
dialects, denormalize = st.sampled_from(NAMES), Denormalizer(smallest=0)
numbers = (
    st.integers(3, 130) | st.integers(3, 10**4) | st.integers(3, 10**12).filter(lambda n: n % 10**6)
)
numbers |= st.integers(2, 999).map(lambda n: n * 1000)

SAID = """
    egyptian | 2 جنيه و2 جنية و1 جنيه | اتنين جنيه واتنين جنيه وواحد جنيه
    egyptian | 3 يوم و2 يوم و102 يوم | تلات أيام ويومين ومية واتنين يوم
    egyptian | عندي 3 بس و8 عربيه | عندي تلاتة بس وتمانية عربيه
    egyptian | 300 دولار، 320 | تلتميت دولار تلتمية وعشرين
    egyptian | 1 رسالة، 101 صفحة | رسالة واحدة مية وواحد صفحة
    egyptian | 3 مليون، 2000000 | تلاتة مليون اتنين مليون
    egyptian | 4 جنيه مصري | أربعة جنيه مصري
    egyptian | الساعه 1 | الساعه واحدة
    egyptian | الساعة 12:50 | الساعة واحدة إلا عشرة
    egyptian | الساعة 21:07 | الساعة تسعة وسبع دقايق المسا
    egyptian | المركز الـ25 | المركز الخمسة وعشرين
    egyptian | عندي 1 بنت و1 أخت و1 راجل و2 بنت | عندي بنت واحدة وأخت واحدة وراجل واحد وبنتين
    egyptian | 5 ولاد و4 لمبات | خمس ولاد وأربع لمبات
    egyptian | 1.5 ساعة، 2.5 ساعه، 1.25 ساعة | ساعة ونص ساعتين ونص ساعة وربع
    egyptian | 3.5 جنيه، 1.5 جنيه، 0.5 كيلو | تلاتة جنيه ونص جنيه ونص نص كيلو
    egyptian | $1.5 مليون، 7.5% | مليون ونص دولار سبعة فاصل خمسة في المية
    egyptian | 50 ج و3.5ج و5 آلاف ج و9 LE | خمسين جنيه وتلاتة جنيه ونص وخمس تلاف جنيه وتسعة جنيه
    egyptian | قاعة 5 ج | قاعة خمسة ج
    gulf | 50 ر و1 بنت | خمسين ريال وبنت وحدة
    levantine | 50 ج والسعر 50 ج | خمسين ج والسعر خمسين جنيه
    moroccan | 20dh و3 DH و2 بنت و5 وليدات | عشرين درهم وتلت دراهم وجوج بنات وخمس وليدات
    levantine | رقم 15 | رقم خمسطعش
    levantine | يوم 1/1/1990 | يوم واحد كانون التاني سنة ألف وتسعمية وتسعين
    levantine | 1/2 كيلو | نص كيلو
    gulf | بـ2 ريال | بريالين
    gulf | <speak><say-as interpret-as="cardinal">14</say-as></speak> | أربعطعش
    moroccan | 22 و2 شهر | تنين وعشرين وشهرين
    moroccan | 3.50 درهم | تلت دراهم وخمسين سنتيم
    moroccan | عندي 3 د الدراري و2 د الكتب | عندي تلاتة د الدراري وجوج د الكتب
    moroccan | 3 دالدراري و4 د لبنات و5 ديال الكتب | تلاتة دالدراري وربعة د لبنات وخمسة ديال الكتب
    moroccan | 10 د دقايق و3 مليون د الناس | عشرة د دقايق وتلت ملايين د الناس
    moroccan | الساعة 9 د الصباح | الساعة تسعود د الصباح
    moroccan | مع 5:20 د العشية | مع خمسة وتلت د العشية
    moroccan | مع 17:30 ديال العشية | مع خمسة ونص ديال العشية
    moroccan | مع 1 د الليل | مع وحدة د الليل
    moroccan | بقات 5 د على الماتش و3 د | بقات خمس دقايق على الماتش وتلت دقايق
    egyptian | استنى 5 د الباص جاي | استنى خمس دقايق الباص جاي
    egyptian | الساعة 21:30 بالليل | الساعة تسعة ونص بالليل
"""


@pytest.mark.parametrize("row", SAID.strip().splitlines(), ids=lambda row: "")
def test_spoken_form(row):
    dialect, written, said = row.strip().split(" | ")
    assert SAY[dialect](written) == said


def test_the_manual_has_the_words_that_are_said():
    table = (ROOT / "docs" / "normalize.md").read_text("utf-8").split("### In dialects")[1]
    rows = [re.findall("`(.+?)`", row) for row in table.split("\n\n")[2].splitlines()[2:]]
    assert len(rows) > 5
    for written, *said in rows:
        assert [SAY[name](written) for name in NAMES] == said


def test_each_line_of_a_batch_has_its_own_dialect():
    lines = ["أنا مش عايز غير 15 جنيه", "أريد 15 جنيها", "واش بغيتي 15 درهم ديال الخبز"]
    said = [line.split() for line in Normalizer().lines(lines)]
    assert [said[0][4], said[1][1:3], said[2][2]] == ["خمستاشر", ["خمسة", "عشر"], "خمسطاش"]


def test_only_the_dialects_own_words_bring_marks():
    (found,) = find_numbers("بـ5 كم", words=number_words("egyptian"))
    assert nfc(found.text) == nfc("بخَمْسَةْ كيلومتر")


@given(dialects, numbers, st.sampled_from(["{}", "{} كم", "${}.25", "الدور الـ{}", "{}%"]))
def test_no_word_has_a_case_ending(dialect, number, line):
    for found in find_numbers(line.format(number), words=number_words(dialect)):
        assert not re.search(rf"[{SHORT_VOWELS}](?!\S)|[{TANWEEN}]", found.text)


@given(dialects, numbers, st.sampled_from(["رقم {}", "دفعت {} جنيه", "بعد {} يوم", "زاد {}%"]))
def test_any_number_comes_back_with_its_value(dialect, number, line):
    digits, scale = re.search(
        r"([\d.]+) ?(\w*)", denormalize(SAY[dialect](line.format(number)))
    ).groups()
    assert Decimal(digits) * POWERS.get(scale, 1) == number


@given(dialects, st.integers(1, 12), st.integers(1, 59), st.sampled_from(["الساعة {}", "{} الصبح"]))
def test_any_time_comes_back(dialect, hour, minute, line):
    line = line.format(f"{hour}:{minute:02}")
    assert denormalize(SAY[dialect](line)) == line


@given(dialects, st.integers(1, 31), st.integers(1, 12), st.integers(1900, 2100))
def test_any_date_comes_back(dialect, day, month, year):
    written = denormalize(SAY[dialect](f"يوم {day}/{month}/{year}"))
    assert re.findall(r"\d+", written) == [str(day), str(year)]


@given(dialects, st.integers(1, 999), st.integers(3, 99), st.sampled_from(["جنيه", "درهم", "ريال"]))
def test_any_price_comes_back(dialect, units, cents, currency):
    line = f"{units}.{cents:02} {currency}"
    assert denormalize(SAY[dialect](line)) == line


def test_a_moroccan_time_comes_back_before_of():
    assert denormalize("مع خمسة وتلت د العشية") == "مع 5:20 د العشية"


def test_of_is_no_minute_in_a_line_that_passes_for_standard():
    say = Normalizer(dialect="msa")
    assert say("3 د الكتب") == "ثلاثة د الكتب"
    assert say("3 دالات") == "ثلاث دالات"
    assert say("بعد 5 د التقى به") == "بعد خمس دقائق التقى به"


@pytest.mark.parametrize(
    ("line", "signs"),
    [("ابعتلي على الرقم ده 01012345678", []), ("ده، 01012345678&hellip;", ["،", "…"])],
)
def test_only_typed_signs_are_reported_as_dropped(line, signs):
    notes = []
    SAY["egyptian"].process([line], notes)
    assert [note.token for note in notes if note.event == Event.PUNCTUATION] == signs
