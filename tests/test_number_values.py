"""Guarantee 8: a number that is read out keeps its value."""

from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st
from number_words import counts, unmarked, values

from asr_textprep.normalize import Normalizer

tts = Normalizer("tts")

SMALL = st.integers(0, 130)
WHOLE = SMALL | st.integers(0, 10**4) | st.integers(0, 10**15 - 1)
DIGITS = st.sampled_from(["0123456789", "٠١٢٣٤٥٦٧٨٩", "۰۱۲۳۴۵۶۷۸۹"])
# No word here is a number word, or says that an hour or a code is coming.
LEADS = """
    | في | بـ | و | للـ | حضر | اشتريت | عمره | بلغ عددهم | ارتفع عدد الجرحى إلى | مقتل | الدورة الـ
    | المؤتمر الـ | في الدقيقة | عام | فاز | نسبة | الصفحة | لويس الـ | حصل على | المجموع: | قال (
"""
BEFORE = st.sampled_from(LEADS.split("|"))
COUNT = st.sampled_from(["ارتفع عدد الجرحى إلى ", "أصيب ", "بلغت الحصيلة ", "انطلقت الدورة الـ"])
WHEN = st.sampled_from(
    ["مساء أمس", "صباح الجمعة", "ظهر اليوم", "فجرا", "ليلا", "يوم السبت", "ليلة العيد", "نتيجة ذلك"]
)
AFTER = WHEN | st.sampled_from(["", ".", "،", "من الرجال", "أشخاص", "مدن", "وقال", "%", "مايو"])
NOUN = st.sampled_from(["يوم", "ريال", "كتاب", "ساعة", "رسالة", "طالبة", "متر"])
many = settings(max_examples=400)


def typed(text, digits):
    return text.translate(str.maketrans("0123456789", digits))


def said(line):
    return tts(line).replace(tts("1%").split(" ", 1)[1], "")


@many
@given(BEFORE, WHOLE, st.sampled_from(["", ","]), DIGITS, AFTER)
def test_a_whole_number(before, number, separator, digits, after):
    line = f"{before.strip()} {typed(format(number, separator), digits)} {after}"
    assert values(said(line)) == [number]


@many
@given(COUNT, st.integers(1, 30), WHEN)
def test_a_count_before_a_time_of_day_is_no_hour(before, number, when):
    words = said(f"{before}{number} {when}")
    assert values(words) == [number]
    is_ordinal = unmarked(words).split()[before.count(" ")].startswith("ال")
    assert words.endswith(when) and is_ordinal == before.endswith("الـ")


@many
@given(st.sampled_from(["", "في ", "بـ", "اشتريت "]), SMALL | st.integers(0, 10**6), NOUN)
def test_a_number_that_changes_its_noun(before, number, noun):
    assert counts(said(f"{before}{number} {noun}"), noun) == [number]


@many
@given(BEFORE, st.integers(0, 10**5), st.from_regex("[0-9]?[1-9]|0[0-9]{3}[1-9]", fullmatch=True))
def test_a_decimal(before, whole, decimals):
    line = f"{before.strip()} {whole}.{decimals}"
    assert values(said(line)) == [Decimal(f"{whole}.{decimals}")]


@many
@given(BEFORE, SMALL, st.sampled_from(["-", " - ", "/", " × ", " + "]), st.integers(32, 999))
def test_two_numbers_stay_apart(before, first, sign, second):
    assert values(said(f"{before.strip()} {first}{sign}{second}")) == [first, second]


@many
@given(st.integers(3, 99), st.integers(3, 99), st.sampled_from(["${}", "{} ريال", "SAR {}"]))
def test_money_and_its_subunit(units, cents, form):
    assert values(said(form.format(f"{units}.{cents:02}"))) == [units, cents]


@many
@given(
    st.sampled_from(["رمز التحقق هو ", "رقم الحساب: ", "هاتف ", "PIN "]),
    st.text("0123456789", min_size=4, max_size=24),
)
def test_a_code(before, code):
    assert values(said(before + code)) == [*map(int, code)]
