"""What banks, shops and assistants send to a voice."""

import pytest

from asr_textprep.normalize import Normalizer
from asr_textprep.pronounce import Phonemizer
from asr_textprep.script.letters import strip_marks

tts, ipa = Normalizer("tts"), Phonemizer("ipa")

KINDS = {
    "one, two and eleven change a plural": """
        لديك 2 مكالمات فائتة | لديك مكالمتان فائتتان
        مع 2 اجتماعات جديدة | مع اجتماعين جديدين
        لديك 1 تنبيهات | لديك تنبيه واحد
        في 14 أيام | في أربعة عشر يوما
        خلال 2-5 أيام | خلال يومين إلى خمسة أيام
        من 1 إلى 3 ساعات | من ساعة واحدة إلى ثلاث ساعات
    """,
    "no pause parts a number from its noun": """
        خلال (4) أيام | خلال أربعة أيام
        خلال (2) يوم | خلال يومين
        القائمة (4) | القائمة (أربعة)
    """,
    "codes": """
        رمز التحقق لدفع 20 ريالا هو 7305 | رمز التحقق لدفع عشرين ريالا هو سبعة ثلاثة صفر خمسة
        أدخل 7305 للمتابعة | أدخل سبعة ثلاثة صفر خمسة للمتابعة
        أرسل نعم إلى 9100 | أرسل نعم إلى تسعة واحد صفر صفر
        اضغط 1 للبيع أو 2 للشراء أو * للعودة | اضغط واحد للبيع أو اثنان للشراء أو نجمة للعودة
        +20 (2) 345-678 | زائد اثنان صفر اثنان ثلاثة أربعة خمسة ستة سبعة ثمانية
        (04) 345 678 | صفر أربعة ثلاثة أربعة خمسة ستة سبعة ثمانية
        إلى 55***12 | إلى خمسة خمسة واحد اثنان
        الرحلة MS 985 | الرحلة MS تسعة ثمانية خمسة
        الدعم 8002447305 | الدعم ثمانية صفر صفر اثنان أربعة أربعة سبعة ثلاثة صفر خمسة
        رقم الإسعاف 997 | رقم الإسعاف تسعة تسعة سبعة
        شحنتك 73051 وصلت | شحنتك سبعة ثلاثة صفر خمسة واحد وصلت
        رقم الطلب #7305 | رقم الطلب سبعة ثلاثة صفر خمسة
    """,
    "amounts that are no codes": """
        أرسل المال إلى 1200 أسرة | أرسل المال إلى ألف ومائتي أسرة
        رمز الخصم فعال والمبلغ هو 1005 | رمز الخصم فعال والمبلغ هو ألف وخمسة
        أكثر من 50+ دولة | أكثر من خمسين دولة
    """,
    "dates and times": """
        بطاقتك تنتهي في 04/30 | بطاقتك تنتهي في أبريل عام ألفين وثلاثين
        من بطاقتك بتاريخ 04/30 | من بطاقتك بتاريخ الثلاثين من أبريل
        في الساعة 3 يوم 5 مايو | في الساعة الثالثة يوم الخامس من مايو
        عند 12:30 م | عند الثانية عشرة والنصف ظهرا
        في 07-FEB-30 | في السابع من فبراير ألفين وثلاثين
        من الساعة 8 إلى 10 | من الساعة الثامنة إلى العاشرة
        في 2 من كل شهر | في الثاني من كل شهر
        في March 3 | في الثالث من مارس
        بتوقيت UTC-05:00 | بتوقيت UTC ناقص خمسة
        من 8 ص - 4 م | من الثامنة صباحا إلى الرابعة مساء
        من 3 مايو - 9 يونيو | من الثالث من مايو إلى التاسع من يونيو
        الأحد-الخميس | الأحد إلى الخميس
        الأحد - الثلاثاء - الخميس | الأحد - الثلاثاء - الخميس
    """,
    "sequences, versions and units": """
        في السؤال 2/5 | في السؤال الثاني من خمسة
        موعد القسط 4 من 6 | موعد القسط الرابع من ستة
        3ص + 1 = 7 | ثلاثة ص زائد واحد يساوي سبعة
        الإصدار 4.0 | الإصدار أربعة نقطة صفر
        بسرعة 70 mph | بسرعة سبعين ميلا في الساعة
        بسعر 3 د.إ/لتر | بسعر ثلاثة دراهم إماراتية لكل لتر
        بمعدل 7 لترات/100 كم | بمعدل سبعة لترات لكل مائة كيلومتر
    """,
    "signs between words": """
        الإعدادات > الصوت ← النغمة | الإعدادات، الصوت، النغمة
        عزيزي المشترك/ة والزائر(ة) | عزيزي المشترك والزائر
    """,
}
ROWS = [line.strip().split(" | ") for rows in KINDS.values() for line in rows.strip().splitlines()]


def said(line):
    return ipa(line).replace(" ", "").split("_")


@pytest.mark.parametrize(("written", "words"), ROWS, ids=[row[0] for row in ROWS])
def test_reading(written, words):
    assert strip_marks(tts(written)) == words


def test_a_time_stamp_is_a_date_an_hour_and_a_zone():
    assert tts("تم في 2030-01-05T10:30:00Z") == tts("تم في 2030-01-05 الساعة 10:30 بتوقيت غرينتش")


@pytest.mark.parametrize(
    ("line", "name"),
    [("اختر (ب)", "baːʔ"), ("فيتامين ك مفيد", "kaːf"), ("لوحة س ل م", "laːm"), ("أ أو ج", "ʔalif")],
)
def test_a_letter_that_labels_is_said_by_its_name(line, name):
    assert name in said(line)
    assert Normalizer()(line) == line.replace("(", "").replace(")", "")


def test_initials_are_said_by_their_names():
    assert said("أ.ف.ب:") == ["ʔalif", "faːʔ", "baːʔ"]


def test_two_in_a_code_does_not_lean_on_the_digit_before_it():
    assert said("012") == ["sˤifr", "waːħid", "ʔiθnaːn"]


def test_a_short_word_in_capitals_is_no_acronym():
    assert said("PIN SIM") == said("pin sim")
