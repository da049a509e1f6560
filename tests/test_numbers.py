import re
from types import SimpleNamespace

import pytest
from conftest import nfc
from hypothesis import given
from hypothesis import strategies as st
from number_words import values

from asr_textprep.diacritize.convention import in_convention, is_complete
from asr_textprep.diacritize.readings import make_reading
from asr_textprep.normalize import Normalizer
from asr_textprep.normalize.cleaner import cleaner
from asr_textprep.normalize.numbers.agreement import Agreement
from asr_textprep.normalize.numbers.declension import Case, State
from asr_textprep.normalize.numbers.parser import parse_numbers
from asr_textprep.normalize.numbers.quantities import (
    Cardinal,
    Code,
    Date,
    Money,
    Ordinal,
    Pair,
    Time,
    Year,
)
from asr_textprep.normalize.numbers.reader import find_numbers_in
from asr_textprep.normalize.numbers.words import cardinal, ordinal
from asr_textprep.pronounce import Phonemizer
from asr_textprep.script.letters import KASRA, strip_marks
from asr_textprep.script.words import parse_word

asr, tts = Normalizer(), Normalizer("tts")

BARE = {
    "cardinals in any digits": """
        0 | صفر
        ٧ | سبعة
        ۱۴ | أربعة عشر
        86 | ستة وثمانون
        305 | ثلاثمائة وخمسة
        ٤٬٠٠٠ | أربعة آلاف
        11000 | أحد عشر ألفا
        200000 | مائتا ألف
        101000 | مائة ألف وألف
        2.000.001 | مليونان وواحد
        7000000000000 | سبعة تريليونات
        مساحة 3.500 شخص | مساحة ثلاثة آلاف وخمسمائة شخص
    """,
    "gender": """
        4 رجال و4 نساء | أربعة رجال وأربع نساء
        7 مدن | سبع مدن
        6 اجتماعات | ستة اجتماعات
        10 دولارات | عشرة دولارات
        9 أجهزة | تسعة أجهزة
        15 طائرة | خمس عشرة طائرة
        31 قرية | إحدى وثلاثون قرية
        من 4 إلى 6 ساعات | من أربع إلى ست ساعات
    """,
    "case": """
        وصل 42 مسافرا | وصل اثنان وأربعون مسافرا
        مع 42 مسافرا | مع اثنين وأربعين مسافرا
        اشتريت 12 قلما | اشتريت اثني عشر قلما
        إن 20 طالبا | إن عشرين طالبا
        مقتل 20 جنديا و30 مدنيا | مقتل عشرين جنديا وثلاثين مدنيا
        عمره 60 سنة | عمره ستون سنة
        يبلغ عمره 60 سنة | يبلغ عمره ستين سنة
        شارك في السباق 50 عداء | شارك في السباق خمسون عداء
    """,
    "construct and proclitics": """
        2000 عامل | ألفا عامل
        لـ2000 عامل | لألفي عامل
        بـ 9 | بتسعة
        للـ 12 لاعبا | للاثني عشر لاعبا
        فيتامين ب 6 | فيتامين ب ستة
    """,
    "ordinals": """
        الدورة الـ15 | الدورة الخامسة عشرة
        في الدقيقة 90 | في الدقيقة التسعين
        في المركز 1 | في المركز الأول
        في دورته الـ31 | في دورته الحادية والثلاثين
        في الـ25 من عمره | في الخامسة والعشرين من عمره
        الذكرى الـ105 | الذكرى الخامسة بعد المائة
        في الدول الـ6 | في الدول الست
    """,
    "decimals, signs and shares": """
        6.04 | ستة فاصلة صفر أربعة
        ٦٫٤ | ستة فاصلة أربعة
        بنسبة 29ر0% | بنسبة صفر فاصلة تسعة وعشرين في المائة
        -9 | سالب تسعة
        4+5=9 | أربعة زائد خمسة يساوي تسعة
        ٪15 | خمسة عشر في المائة
        2/3 السكان | ثلثا السكان
        ¾ | ثلاثة أرباع
    """,
    "ranges and scores": """
        3-4 أيام | ثلاثة إلى أربعة أيام
        بين 20-30% | بين عشرين وثلاثين في المائة
        فاز الفريق 1-3 | فاز الفريق واحد ثلاثة
        1,2,3 | واحد اثنان ثلاثة
    """,
    "years and dates": """
        عام1900م | عام ألف وتسعمائة ميلادية
        سنة 1413هـ | سنة ألف وأربعمائة وثلاث عشرة هجرية
        في 2003 وقعت الحرب | في ألفين وثلاثة وقعت الحرب
        في 21/6/2010 | في الحادي والعشرين من يونيو عام ألفين وعشرة
        في 1440-09-01 | في الأول من رمضان عام ألف وأربعمائة وأربعين
        يوم 2 آذار | يوم الثاني من آذار
        من 3 إلى 5 مايو | من الثالث إلى الخامس من مايو
        من 3-5/1/2020 | من الثالث إلى الخامس من يناير عام ألفين وعشرين
        مايو 1900 - 2 يونيو | مايو ألف وتسعمائة إلى الثاني من يونيو
        300 ق.م | ثلاثمائة قبل الميلاد
    """,
    "times": """
        في الساعة 1:00 | في الساعة الواحدة
        الساعة 21:30 | الساعة التاسعة والنصف مساء
        عند 8:02 ص | عند الثامنة ودقيقتين صباحا
        حتى 5 مساء | حتى الخامسة مساء
    """,
    "units and currencies": """
        €8 | ثمانية يورو
        $5 مليون | خمسة ملايين دولار
        2.5 د.ك | ديناران كويتيان وخمسمائة فلس
        10 ريال | عشرة ريالات
        1 كغ | كيلوغرام واحد
        بعد 2km | بعد كيلومترين
        40 م² | أربعون مترا مربعا
        بسرعة 90 كم/س | بسرعة تسعين كيلومترا في الساعة
        بارتفاع 1200م | بارتفاع ألف ومائتي متر
    """,
    "digit by digit": """
        0790 | صفر سبعة تسعة صفر
        هاتف 997 | هاتف تسعة تسعة سبعة
        +20 100 5550 | زائد اثنان صفر واحد صفر صفر خمسة خمسة خمسة صفر
    """,
    "abbreviations": """
        قال د. سعيد ود.مريم | قال الدكتور سعيد والدكتورة مريم
        لـ أ.د. حمزة | للأستاذ الدكتور حمزة
        كتب وأقلام إلخ | كتب وأقلام إلى آخره
        وكالة أ.ف.ب قالت | وكالة أ ف ب قالت
    """,
    "kinds that look like others": """
        في الأيام الـ10 الأخيرة | في الأيام العشرة الأخيرة
        فيتامين د. يسبب | فيتامين د يسبب
        25 000 دولار | خمسة وعشرون ألف دولار
        ص.ب 12 | صندوق بريد اثني عشر
        فيتامين ب12 | فيتامين ب اثني عشر
        يوحنا 3:16 | يوحنا ثلاثة ستة عشر
        سورة الكهف 18:10 | سورة الكهف ثمانية عشر عشرة
        وصل يوحنا 3:15 مساء | وصل يوحنا الثالثة والربع مساء
        بنسبة 1:10 | بنسبة واحد إلى عشرة
        بزمن 2:03:59 | بزمن ساعتين وثلاث دقائق وتسع وخمسين ثانية
        لدي 1 كتاب و2 حقيبة | لدي كتاب واحد وحقيبتان
        $5M و$1.2bn | خمسة ملايين دولار وواحد فاصلة اثنين مليار دولار
        يوم 1/5 | يوم الأول من مايو
        حصل على 9/10 | حصل على تسعة من عشرة
        توفي 632 م | توفي ستمائة واثنين وثلاثين ميلادية
        لويس الـ14 | لويس الرابع عشر
        حضرت 3 من النساء و11 بنتا | حضرت ثلاث من النساء وإحدى عشرة بنتا
        كان في القاعة 20 شخصا | كان في القاعة عشرون شخصا
        انتظرته 20 دقيقة | انتظرته عشرين دقيقة
        لم يحضر إلا 20 طالبا | لم يحضر إلا عشرون طالبا
        2020-2021 | ألفان وعشرون إلى ألفين وواحد وعشرين
        5%-20% | خمسة في المائة إلى عشرين في المائة
        في الـ90ات | في التسعينات
        10⁶ | عشرة أس ستة
        الباب Ⅳ | الباب الرابع
    """,
    "a count before a time word is no hour": """
        زاد عدد الجرحى إلى 19 صباح اليوم | زاد عدد الجرحى إلى تسعة عشر صباح اليوم
        ارتفعت الحصيلة إلى 7 مساء الأحد | ارتفعت الحصيلة إلى سبعة مساء الأحد
        استقر العدد عند 9 مساء أمس | استقر العدد عند تسعة مساء أمس
        غرق 12 فجر الخميس | غرق اثنا عشر فجر الخميس
        أقيم المؤتمر الـ9 مساء أمس | أقيم المؤتمر التاسع مساء أمس
        توقفت الجولة الـ17 ظهر السبت | توقفت الجولة السابعة عشرة ظهر السبت
        طراز إف 16 فجر أمس | طراز إف ستة عشر فجر أمس
        أجر الساعة 18 ريالا | أجر الساعة ثمانية عشر ريالا
    """,
    "hours": """
        يبدأ عند 9 مساء الجمعة | يبدأ عند التاسعة مساء الجمعة
        من 5 إلى 9 مساء الجمعة | من الخامسة إلى التاسعة مساء الجمعة
        من 9:00-17:00 | من التاسعة إلى الخامسة مساء
        من 8 ص إلى 5 م | من الثامنة صباحا إلى الخامسة مساء
        موعدك 10 صباح الغد | موعدك العاشرة صباح الغد
        حتى 5pm | حتى الخامسة مساء
        بحلول الساعة 0615 | بحلول الساعة السادسة والربع
        في الساعة 14:00 بعد الظهر | في الساعة الثانية بعد الظهر
    """,
    "a word of time that is not counted, or opens a construct": """
        في الجلسة الـ23 يوم الأحد | في الجلسة الثالثة والعشرين يوم الأحد
        قتل 5 يوم الجمعة | قتل خمسة يوم الجمعة
        بلغوا 30 عام 2010 | بلغوا ثلاثين عام ألفين وعشرة
        زادوا إلى 5 نتيجة الحادث | زادوا إلى خمسة نتيجة الحادث
        خلال 30 يوم إجازة | خلال ثلاثين يوم إجازة
        خلال 5 يوم عمل | خلال خمسة أيام عمل
        خلال 2 يوم عمل | خلال يومي عمل
        20 متر قماش | عشرون متر قماش
        بعد 15 يوم من الآن | بعد خمسة عشر يوما من الآن
    """,
    "the noun and its adjectives follow the number": """
        بعد 2 مكالمة فائتة | بعد مكالمتين فائتتين
        لديك 2 رسالة نصية غير مقروءة | لديك رسالتان نصيتان غير مقروءتين
        لديك 3 رسالة جديدة | لديك ثلاث رسائل جديدة
        لديك 15 إشعار جديد | لديك خمسة عشر إشعارا جديدا
        بـ20 ريال سعودي | بعشرين ريالا سعوديا
        2 ملعقة سكر | ملعقتا سكر
        في 201 صفحة | في مائتي صفحة وصفحة
        مع 102 طالبا | مع مائة طالب وطالبين
        الغرفة رقم 2 جاهزة | الغرفة رقم اثنين جاهزة
        في 1-2 يوم | في يوم واحد إلى يومين
        من 14 باخرة | من أربع عشرة باخرة
        وزني 40 كغ | وزني أربعون كيلوغراما
    """,
    "slashes": """
        3.5/5 | ثلاثة فاصلة خمسة من خمسة
        تقييمه 4/5 | تقييمه أربعة من خمسة
        85/100 | خمسة وثمانون من مائة
        140/90 | مائة وأربعون على تسعين
        فاز 3/1 | فاز ثلاثة واحد
        1 1/2 كوب | كوب ونصف
        السبت 16/10 | السبت السادس عشر من أكتوبر
        تنتهي في 12/2027 | تنتهي في ديسمبر عام ألفين وسبعة وعشرين
        $5/شهر | خمسة دولارات في الشهر
        50 ريالا / شخص | خمسون ريالا لكل شخص
        5 أغسطس/آب | الخامس من أغسطس آب
    """,
    "thousands and scale words": """
        قبول 5.838 طالبا | قبول خمسة آلاف وثمانمائة وثمانية وثلاثين طالبا
        4.280 في المائة | أربعة فاصلة مائتين وثمانين في المائة
        2,500,000 مليون زائر | مليونان وخمسمائة ألف زائر
        2500 ألف | مليونان وخمسمائة ألف
        20K متابع | عشرون ألف متابع
        1.5M | واحد فاصلة خمسة مليون
        في 2014،2015 | في ألفين وأربعة عشر وألفين وخمسة عشر
    """,
    "money": """
        $12.75 | اثنا عشر دولارا وخمسة وسبعون سنتا
        €0.05 | خمسة سنتات
        1.20 ريال | ريال وعشرون هللة
        aed3.5 | ثلاثة دراهم إماراتية وخمسون فلسا
        KWD 4 | أربعة دنانير كويتية
        ﷼50 | خمسون ريالا
        3 ₽ | ثلاثة روبلات
        1.0985 دولار | واحد فاصلة صفر تسعمائة وخمسة وثمانين دولار
    """,
    "codes": """
        كود التفعيل: 9051 | كود التفعيل تسعة صفر خمسة واحد
        3318 هو رمز الدخول | ثلاثة ثلاثة واحد ثمانية هو رمز الدخول
        رقم الشحنة 5582 | رقم الشحنة خمسة خمسة ثمانية اثنان
        رقم الحجز AB12 | رقم الحجز A B واحد اثنان
        بطاقتك المنتهية بـ 4310 | بطاقتك المنتهية بأربعة ثلاثة واحد صفر
        من حسابك 4455 | من حسابك أربعة أربعة خمسة خمسة
        رمز PIN الخاص بك 1990 | رمز PIN الخاص بك واحد تسعة تسعة صفر
        اضغط 1 ثم # | اضغط واحد ثم مربع
        رمزك 4813 شكرا | رمزك أربعة ثمانية واحد ثلاثة شكرا
        ****4310 | أربعة ثلاثة واحد صفر
        ص.ب 1156 | صندوق بريد واحد واحد خمسة ستة
        *12*3# | نجمة واحد اثنان نجمة ثلاثة مربع
    """,
    "no codes": """
        رصيد حسابك 5000 | رصيد حسابك خمسة آلاف
        الرمز صالح 300 ثانية | الرمز صالح ثلاثمائة ثانية
        رمز الثورة في 2011 | رمز الثورة في ألفين وأحد عشر
        أعلنت الطوارئ في 1968 | أعلنت الطوارئ في ألف وتسعمائة وثمانية وستين
        القرار رقم 12000 | القرار رقم اثني عشر ألفا
    """,
    "sums and comparisons": """
        10-4=6 | عشرة ناقص أربعة يساوي ستة
        احسب 12 / 4 | احسب اثني عشر على أربعة
        2س - 3 = 7 | اثنان س ناقص ثلاثة يساوي سبعة
        7 > 3 | سبعة أكبر من ثلاثة
        العمر ≥ 18 | العمر أكبر من أو يساوي ثمانية عشر
        30x50 | ثلاثون في خمسين
        √16 | جذر ستة عشر
        في 50+ دولة | في أكثر من خمسين دولة
        $5-$10 | خمسة دولارات إلى عشرة دولارات
        <b>5</b> | خمسة
    """,
    "Roman numerals": """
        الملكة إليزابيث II | الملكة إليزابيث الثانية
        في الفصل IV | في الفصل الرابع
        في الحرب العالمية II | في الحرب العالمية الثانية
        في القرن الـXXI | في القرن الحادي والعشرين
        مقاس XL ومنصة X | مقاس XL ومنصة X
    """,
    "short forms": """
        2س 5د | ساعتان وخمس دقائق
        بعد 20 د | بعد عشرين دقيقة
        عن الرسول (ص) | عن الرسول صلى الله عليه وسلم
        عن عائشة (رض) | عن عائشة رضي الله عنها
        الفقرة (ص) | الفقرة ص
        في ش النيل | في شارع النيل
        وش الأخبار | وش الأخبار
        انظر ص 25 | انظر صفحة خمسة وعشرين
        د/ هند و د. سعيد | الدكتورة هند والدكتور سعيد
        باقة ديزني+ | باقة ديزني بلس
        بالـ$ فقط | بالدولار فقط
    """,
    "words that only look like a unit's adjective": """
        بلغ 10 ريال عام 2005 | بلغ عشرة ريالات عام ألفين وخمسة
        ربح $5 عام الفيل | ربح خمسة دولارات عام الفيل
        بنحو 5 كم مربع عام 622 | بنحو خمسة كيلومترات مربعة عام ستمائة واثنين وعشرين
        جاء 2 طالب عام (2020) | جاء طالبان عام ألفين وعشرين
        من 5 كم إلي البحر | من خمسة كيلومترات إلي البحر
    """,
    "two ordinals after a dual": """
        في القرنين الـ16 والـ17 | في القرنين السادس عشر والسابع عشر
        في القرنين ال 16 وال 17 | في القرنين السادس عشر والسابع عشر
        في الفصلين 3 و4 | في الفصلين الثالث والرابع
        من اللاعبين الـ16 | من اللاعبين الستة عشر
    """,
    "verses": """
        (آل عمران 3:16) | آل عمران ثلاثة ستة عشر
        اقرأ 3:16 من سفر التكوين | اقرأ ثلاثة ستة عشر من سفر التكوين
        لوقا 4:10-14 | لوقا أربعة عشرة إلى أربعة عشر
    """,
    "English": """
        We need 12 chairs | We need twelve chairs
        قال: see you at 3:05 ثم ذهب | قال see you at three oh five ثم ذهب
        It cost $19.99 in 1995 | It cost nineteen dollars ninety nine in nineteen ninety five
        the 21st of 1,200 | the twenty first of one thousand two hundred
        Call me at 10:30 | Call me at ten thirty
        Open 9:30-11:15am or 5pm | Open nine thirty to eleven fifteen am or five pm
        It got 4.5/5 from 2/3 of us | It got four point five out of five from two thirds of us
        We sold 1.5M for $3bn | We sold one point five million for three billion dollars
        It weighs 2.5kg at 20°C | It weighs two point five kg at twenty degrees Celsius
        Wait 1.5-2.5 or 3½ days | Wait one point five to two point five or three and a half days
        Pay $5-$10 or 5%-10% | Pay five to ten dollars or five to ten percent
        For 1,000-2,000 people | For one thousand to two thousand people
        Due 25/12/2021 | Due December twenty fifth twenty twenty one
        Due 2021-03-02 | Due March second twenty twenty one
        The #1 in 50+ lands | The number one in fifty plus lands
        A 10-year plan for 4G and 4K | A ten-year plan for 4G and 4K
        Dial +9665012 | Dial plus nine six six five zero one two
        Add .5 more | Add zero point five more
        Your code is 4071 | Your code is four zero seven one
        اشتريت iPhone 15 أمس | اشتريت iPhone خمسة عشر أمس
        من Apple Store 3 أجهزة | من Apple Store ثلاثة أجهزة
        (20 - 30) Ali Hasan ولد | عشرون إلى ثلاثين Ali Hasan ولد
        5 km | خمسة كيلومترات
    """,
    "Latin words stay": "4G وشاشة 4K | 4G وشاشة 4K",
}
ROWS = [line.strip().split(" | ") for rows in BARE.values() for line in rows.strip().splitlines()]


@pytest.mark.parametrize(("written", "said"), ROWS, ids=[row[0] for row in ROWS])
def test_reading(written, said):
    assert asr(written) == said


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("3", "ثَلَاثَةٌ"),
        ("في 3 مدن", "في ثَلَاثِ مدن"),
        ("10 كتب و10 صور", "عَشَرَةُ كتب وَعَشْرُ صور"),
        ("من 13 دولة", "من ثَلَاثَ عَشْرَةَ دولة"),
        ("8 دول و28 مدينة", "ثَمَانِي دول وَثَمَانٍ وَعِشْرُونَ مدينة"),
        ("بلغ 500 شخص", "بلغ خَمْسَمِائَةِ شخص"),
        ("بـ1500", "بِأَلْفٍ وَخَمْسِمِائَةٍ"),
        ("20 ألف شخص", "عِشْرُونَ أَلْفَ شخص"),
        ("3000000", "ثَلَاثَةُ مَلَايِينَ"),
        ("في القرن الـ19", "في القرن التَّاسِعَ عَشَرَ"),
        ("في اليوم الـ22", "في اليوم الثَّانِي وَالْعِشْرِينَ"),
        ("بسعر 15$", "بسعر خَمْسَةَ عَشَرَ دُولَارًا"),
        ("012", "صِفْرْ وَاحِدْ اثْنَانْ"),
    ],
)
def test_vowels_come_from_the_grammar(written, said):
    assert nfc(tts(written)) == nfc(said)


@pytest.mark.parametrize(
    ("written", "groups"),
    [
        ("رمز التحقق 905137", [3, 3]),
        ("رقم الحساب 12345678", [4, 4]),
        ("0551234567", [3, 3, 4]),
        ("+966 55 123 4567", [3, 2, 3, 4]),
        ("4111 1111 1111 1111", [4, 4, 4, 4]),
        ("SA44 2000 0001 2345 6789 1234", [2, 4, 4, 4, 4, 4]),
        ("عام 1436/1437", [1, 1]),
    ],
)
def test_a_pause_parts_the_groups_of_a_code(written, groups):
    (utterance,) = cleaner().normalized([written], [])
    assert [len(values(group)) for group in utterance.text.split("،")] == groups


def test_a_short_code_has_pauses_in_speech_and_no_commas_in_text():
    line = "رمز التحقق 905137"
    assert "،" not in tts(line)
    assert tts("4111 1111 1111 1111").count("،") == 3
    assert Phonemizer(punctuation=True)(line).split().count(",") == 1


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("ابتسم 20 طالبا", "عشرون"),
        ("انسحب 40 نائبا من الجلسة", "أربعون"),
        ("يتدرب 12 لاعبا كل يوم", "اثنا"),
        ("طبعت الشركة 2000 نسخة", "ألفي"),
        ("هذه المشكلة تصيب 30% من الناس", "ثلاثين"),
        ("قررت الوزارة تعيين 90 معلما", "تسعين"),
        ("يبلغ عدد قرائها في المدن الكبرى 20 مليونا", "عشرين"),
        ("رجل عمره 40 عاما", "أربعون"),
        ("أسفر عن مقتل 3 من رجال الشرطة و20 مدنيا", "وعشرين"),
        ("حادث راح ضحيته 22 راكبا", "وعشرون"),
        ("وأصيب 19 من الشرطة", "تسعة"),
        ("شنت طائرات إف 16 غارة", "ستة"),
        ("مطلع العام الدراسي 2012/2013", "واثني"),
        ("ابن سينا (980 - 1037م) طبيب", "ميلادية"),
        ("الكندي (801 - 873م) فيلسوف", "ميلادية"),
        ("يعمل بها 1.603 من الأساتذة", "وستمائة"),
        ("خلال الفترة من 23/4 إلى اليوم", "أبريل"),
        ("بتاريخ 15 من هذا الشهر", "الخامس"),
        ("تم يوم أمس نقل 20 مصابا", "عشرين"),
        ("سجل في الدقيقتين 47 و61", "والحادية"),
        ("تراجعت قطاعات السوق الـ15", "الخمسة"),
        ("وصل في أول مايو وغادر في 26 منه", "السادس"),
        ("نقل المريض إلى الغرفة 320 أمس", "وعشرين"),
        ("تمويل 1.305 مشروعات", "ألف"),
        ("اشتريت 5 ساعه و23 حقيبه", "وثلاثا"),
    ],
)
def test_the_sentence_decides_case_and_gender(written, said):
    assert said in asr(written).split()


def test_a_numbers_case_does_not_depend_on_the_batch():
    lines = ["ابتسم 20 طالبا", "نعم", "وقتل المسلحون 32 شخصا، و12 جنديا", "وصل أمس 50 حاجا " * 40]
    assert tts.process(lines, []) == [tts(line) for line in lines]


def test_the_diacritizer_in_use_is_the_one_that_is_asked():
    def rank(tokens, lengths, n_best, only):
        return [{make_reading(token, token + KASRA): 1.0} for token in tokens]

    diacritizer = SimpleNamespace(get=lambda: SimpleNamespace(rank=rank))
    models = SimpleNamespace(diacritizer=diacritizer, dialect="msa")
    (utterance,) = cleaner().normalized(["ابتسم 20 طالبا"], [], models=models)
    assert "عشرين" in strip_marks(utterance.text)


def test_decimals_typed_first_for_a_right_to_left_mark_are_read_as_they_show():
    assert asr("تراجع 75.\u200f1 في المائة") == asr("تراجع 1.75 في المائة")
    assert asr("في 3/\u200f5/\u200f2015") == asr("في 3/5/2015")


def test_every_currency_sign_of_the_currency_block_has_a_name():
    # The mill, the livre tournois, the spesmilo and the ecu's old twin were never in wide use.
    signs = set(map(chr, range(0x20A0, 0x20C1))) - set("₥₶₷") | set("$¢£¥֏؋฿﷼")
    assert [sign for sign in signs if len(asr(f"7 {sign}").split()) < 2] == []


@pytest.mark.parametrize(
    ("written", "quantity"),
    [
        ("2.5", Cardinal(2, "5")),
        ("الدورة الـ23", Ordinal(23)),
        ("في 1440/9/1هـ", Date(1, 9, Year(1440, "hijri"), is_hijri=True)),
        ("الساعة 21:05", Time(9, 5, period="evening")),
        ("رمزك 123456", Code(("123", "456"))),
        ("3-4", Pair(Cardinal(3), "to", Cardinal(4))),
    ],
)
def test_digits_are_parsed_into_typed_values(written, quantity):
    assert [mention.parsed.quantity for mention in parse_numbers(written)] == [quantity]


def test_a_mention_spans_its_proclitic_symbol_and_scale():
    line = "اشتراه بـ$5 مليون أمس"
    (mention,) = parse_numbers(line)
    assert line[mention.start : mention.end] == "بـ$5 مليون"
    assert isinstance(mention.parsed.quantity, Money)


def test_a_chooser_that_is_passed_in_decides_for_a_whole_batch():
    batches = []

    def chooser(lines):
        batches.append([line.text for line in lines])
        return [[Agreement(Case.NOMINATIVE, True)] * len(line.mentions) for line in lines]

    found = find_numbers_in(["مع 23 و4", "لا شيء", "في 12"], chooser)
    assert batches == [["مع 23 و4", "في 12"]]
    said = [[strip_marks(text) for _, _, text in line] for line in found]
    assert said == [["ثلاث وعشرون", "وأربع"], [], ["اثنتا عشرة"]]


def test_asr_marks_number_words_only_in_a_vowelized_line():
    assert nfc(asr("فِي 3 مُدُنٍ")) == nfc("فِي ثَلَاثِ مُدُنٍ")


def test_a_very_long_string_of_digits_is_read_digit_by_digit():
    assert asr("9" * 5000) == " ".join(["تسعة"] * 5000)


@given(
    st.integers(1, 999) | st.integers(0, 10**15 - 1),
    *map(st.sampled_from, (Case, State, (False, True))),
)
def test_every_number_word_has_all_its_marks(number, case, state, feminine):
    words = f"{cardinal(number, case, state, feminine)} {ordinal(number % 999 + 1, case, feminine)}"
    for word in map(parse_word, words.split()):
        assert is_complete(word) and (state == State.PAUSAL or in_convention(word) == word)


PIECES = [
    "1",
    "2",
    "07",
    "45",
    "2014",
    "9" * 20,
    *"./:-,،%$+ ½()",
    " ",
    "الـ",
    "²",
    "ات",
    "بنسبة ",
    "مدة ",
    "يوم ",
    "ر",
    "M",
    "م",
    "هـ",
    "و",
    " مليون",
    "الساعة ",
    *["=", "<", "*", "#", "x", "K", "SAR", "XIV", "س", "د", " يوم", " مساء", "رمزك ", " جديد", "0"],
]


@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=9).map("".join), min_size=20, max_size=20)
)
def test_any_run_of_digits_and_signs_is_read_out(lines):
    for result in tts.lines(lines):
        assert not re.search("(?<![!-~])[0-9]+(?![!-~])", result)
