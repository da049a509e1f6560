from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from number_words import POWERS

from asr_textprep import TextprepError
from asr_textprep.corpus.notes import Event
from asr_textprep.denormalize import Denormalizer
from asr_textprep.normalize import Normalizer
from asr_textprep.normalize.numbers.declension import Case, State
from asr_textprep.normalize.numbers.words import MSA, cardinal, ordinal
from asr_textprep.script.letters import strip_marks

denormalize, every = Denormalizer(), Denormalizer(smallest=0)

WRITTEN = """
    جاء خمسة وعشرون رجلا | جاء 25 رجلا
    مئة وسبع عشرة صفحة | 117 صفحة
    خمس مائة و ستين | 560
    الف و تسعمئه و اربعه و ثمانين | 1984
    ثَلَاثَةٌ وَأَرْبَعُونَ كِتَابًا | 43 كِتَابًا
    عام الفين واحد عشر | عام 2011
    أجاب ألفا شخص | أجاب 2000 شخص
    دفع ألف دولار | دفع 1000 دولار
    مائة صفحة وصفحتان | 102 صفحة
    مائتا رسالة نصية ورسالة نصية | 201 رسالة نصية
    بعشرين وللثلاثين وبالخمسين | بـ20 وللـ30 وبالـ50
    بست مائة ريال | بـ600 ريال
    عشرون ألف متفرج | 20 ألف متفرج
    خمسة ملايين نسمة | 5 ملايين نسمة
    بمليوني ريال | بـ2 مليون ريال
    مليار وستمائة مليون | 1.6 مليار
    ألفان وستمائة وخمسون مليون درهم | 2650 مليون درهم
    مليون ونصف | 1.5 مليون
    ثلاثة ملايين ومائتان وخمسة | 3000205
    خمستاشر واحد | 15 واحد
    تلتمية خمسة وستين يوم | 365 يوم
    ألف تسعمية وتمانين | 1980
    ميت جنيه | 100 جنيه
    خمستلاف وميتين | 5200
    تلات تلاف | 3000
    عمري سبعطعش سنة | عمري 17 سنة
    القرن السطاش | القرن الـ16
    ميا وجوج | 102
    الدورة الثالثة والعشرون | الدورة الـ23
    المرتبة السادسة بعد المائة | المرتبة الـ106
    ثلاثة فاصلة صفر خمسة | 3.05
    واحد فاصلة أربعة مليار | 1.4 مليار
    تسعة وخمسة وعشرون من مئة | 9.25
    خمسة وعشرون من مئة | 25 من 100
    الإصدار اثنان نقطة خمسة نقطة واحد | الإصدار 2.5.1
    سالب ثلاثة | -3
    أربعة وثلاثة أرباع | 4 3/4
    خمسة في المائة | 5%
    مية بالمية | 100%
    ستة ريالات | 6 ريالات
    ثلاثة دولارات وخمسة سنتات | 3.05 دولار
    بدولارين وعشرين سنتا | بـ2.20 دولار
    خمسة دنانير كويتية ومائتا فلس | 5.200 دينار كويتي
    في الأول من مايو عام ألفين وعشرين | في 1 مايو عام 2020
    يوم الأحد الحادي والعشرين من آذار | يوم الأحد 21 آذار
    يوم الاثنين عشرين يوليو | يوم الاثنين 20 يوليو
    من الثالث إلى الخامس من رمضان | من 3 إلى 5 رمضان
    ستة أكتوبر | 6 أكتوبر
    الساعة الثالثة والنصف | الساعة 3:30
    الساعة الواحدة إلا ربعا | الساعة 12:45
    في الثامنة وخمس دقائق وعشر ثوان | في 8:05:10
    في السابعة مساء | في 7:00 مساء
    الساعة خمسة وتلت | الساعة 5:20
    الساعة سبعة ونص إلا خمسة | الساعة 7:25
    الساعة خمسة وعشرين | الساعة 5:20
    رمزك سبعة ثلاثة صفر خمسة | رمزك 7305
    أربعة واحد واحد، صفر صفر اثنان | 411 002
    صفر عشرة خمسة وعشرين ستين سبعين | 010256070
    بين خمسة عشر وعشرين | بين 15 و20
    بين ألفين وثلاثة وألفين وسبعة | بين 2003 و2007
    بين أربعة آلاف وخمسمائة وخمسة آلاف | بين 4500 و5000
    تتراوح بين خمسة وعشرين مترا | تتراوح بين 5 و20 مترا
    وزعها بين خمسة وعشرين طفلا | وزعها بين 25 طفلا
    من خمسة إلى عشرين | من 5 إلى 20
    عام ألفين وثمانية ألف وتسعمائة وتسعون | عام 2008 1990
    عشرون، ألف شكر | 20، ألف شكر
    قال:  «ثلاثون»\tفقط | قال:  «30»\tفقط
"""
UNCHANGED = """
    واحد من أهم الكتب | يوم الاثنين | ألف الكاتب رواية | ألف كتابا | أَلَّفَ | لم يأت أحد | ألف شكر
    | ألف مليون مبروك | كل عام وأنتم بألف خير | ألف ليلة وليلة | ثلاثة أيام | الفصل الثالث
    | النصف الأول من يوليو | كانون الثاني | لويس السادس عشر | للمرة الثالثة مساء أمس | مليون دولار
    | عشرات الآلاف | نصف مليون | ثلث مليون | 20 ألف شخص | 5 في المائة | شربت مية | لقوه ميت
    | كمية كبيرة | ريحة تنعش | فاز ثلاثة صفر | اتنين تلاتة | الساعة الأولى من الفيلم | ألفا روميو
    | من أَلِفَ | كما ألف الوحدة | بضعة عشر ألفا | في الستينات | نتقابل خمسة ونص | <رقم_عشرين> | عشرينx
"""


@pytest.mark.parametrize("row", WRITTEN.strip().splitlines(), ids=lambda row: "")
def test_written_form(row):
    spoken, written = row.strip().split(" | ")
    assert denormalize(spoken) == written
    assert denormalize(written) == written


@pytest.mark.parametrize("line", UNCHANGED.split("|"), ids=lambda line: "")
def test_what_only_looks_like_a_number_stays(line):
    assert denormalize(line.strip()) == line.strip()


def test_small_numbers_on_request():
    assert every("ثلاثة أيام وست ليال") == "3 أيام و6 ليال"
    assert every("ثلاثة أرباع") == "3/4"
    assert every("ربع") == "1/4"
    for line in ("واحد من أهم", "يوم الاثنين", "لم يأت أحد", "لست طالبا", "كتاب واحد", "ربع ساعة"):
        assert every(line) == line
    assert Denormalizer(smallest=100)("تسعون ومائتان") == "تسعون و200"


def test_arabic_indic_digits_go_only_where_words_were():
    assert Denormalizer("arabic")("في 2020 اثنا عشر فاصلة خمسة بالمئة") == "في 2020 ١٢٫٥٪"


def value_of(written):
    digits, *scale = written.split()
    return Decimal(digits) * (POWERS[scale[0]] if scale else 1)


@given(
    st.integers(11, 10**4) | st.integers(11, 10**12) | st.integers(11, 999).map(lambda n: n * 1000),
    st.sampled_from(Case),
    st.booleans(),
    st.sampled_from([str, strip_marks, lambda text: strip_marks(text).replace(" و", " و ")]),
)
def test_any_cardinal_comes_back_with_its_value(number, case, is_feminine, typed):
    spoken = typed(cardinal(number, case, State.INDEFINITE, is_feminine))
    if number not in MSA.scales:
        assert value_of(strip_marks(denormalize(spoken))) == number


@given(st.integers(11, 999).filter(lambda n: n != 100), st.sampled_from(Case), st.booleans())
def test_any_large_ordinal_comes_back(number, case, is_feminine):
    assert denormalize(ordinal(number, case, is_feminine)) == f"الـ{number}"


@given(st.integers(1, 12), st.integers(0, 59))
def test_any_time_comes_back(hour, minute):
    line = f"الساعة {hour}:{minute:02}"
    assert denormalize(Normalizer()(line)) == line


@given(st.integers(1, 999), st.integers(3, 99))
def test_any_price_comes_back(dollars, cents):
    written = denormalize(Normalizer()(f"${dollars}.{cents:02}"))
    assert written.split()[0] == f"{dollars}.{cents:02}"


def test_in_ctm_a_number_spans_the_rows_of_its_words(write, tmp_path):
    words = ["دفع", "خمسة", "و", "عشرين", "ريالا"]
    rows = "".join(f"a 1 {i}.00 1.00 {word}\n" for i, word in enumerate(words))
    notes = denormalize.files([write("in.ctm", rows)], tmp_path / "out.ctm")
    written = [row.split()[2:] for row in (tmp_path / "out.ctm").read_text("utf-8").splitlines()]
    assert [(float(start), float(length), word) for start, length, word in written] == [
        (0, 1, "دفع"),
        (1, 3, "25"),
        (4, 1, "ريالا"),
    ]
    assert notes.counts[Event.DIGITS] == 1


def test_the_command_keeps_ids(cli):
    options = "--format", "kaldi", "--digits", "arabic", "--smallest", "0"
    assert cli("denormalize", *options, stdin="u1 خمسة أيام\nu2\n").stdout == "u1 ٥ أيام\nu2\n"


def test_bad_options_are_refused():
    with pytest.raises(TextprepError, match="western"):
        Denormalizer("roman")
    with pytest.raises(TextprepError, match="0 or more"):
        Denormalizer(smallest=-1)
