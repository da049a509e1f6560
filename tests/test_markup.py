import subprocess
import sys

import pytest
from conftest import lines_of
from hypothesis import given
from hypothesis import strategies as st

from asr_textprep.corpus.notes import Event
from asr_textprep.diacritize import Diacritizer
from asr_textprep.lexicon import build_lexicon
from asr_textprep.normalize import Normalizer
from asr_textprep.normalize.cleaner import cleaner
from asr_textprep.normalize.markup.reader import MarkupReader
from asr_textprep.pronounce import Phonemizer
from asr_textprep.script.letters import strip_marks
from asr_textprep.utterance import Utterance

tts = Normalizer("tts")


def say_as(kind, text, format=""):
    return f'<say-as interpret-as="{kind}" format="{format}">{text}</say-as>'


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("## **أهم النصائح** ##", "أهم النصائح"),
        ("  - [x] اشرب _الماء_ و*العصير* ~~دائما~~", "اشرب الماء والعصير دائما"),
        ("> * ***مهم***: و**الحليب**", "مهم: والحليب"),
        ("دفعت **50** ريالا", "دفعت 50 ريالا"),
        ("اطلب ***100#** أو \\*121#", "اطلب *100# أو *121#"),
        ('اقرأ [دليل **البيت**](https://a.com/b_(c) "عنوان") الآن', "اقرأ دليل البيت الآن"),
        ("[![صورة قطة](a.png)](/مصر) [موسيقى](#a)", "صورة قطة، موسيقى"),
        ("انظر ![قطة](a.png) ثم ![](b.png) اكتب", "انظر، قطة، ثم اكتب"),
        ('انظر <img src="a.png" alt="قطة"> ثم اكتب', "انظر، قطة، ثم اكتب"),
        ("~~200~~ **150** درهما", "200، 150 درهما"),
        ("**150** ~~200~~ درهم", "150، 200 درهم"),
        ("<del>200</del><ins>150</ins> درهما", "200، 150 درهما"),
        ("نص[^1] و[رابط][1]", "نص ورابط"),
        ("زر <https://example.com>", "زر example.com"),
        ("افتح `file` ثم `<div>`", "افتح file ثم div"),
        ("| الاسم | السعر |", "الاسم، السعر"),
        ("|<b>قلم.</b>|غال<br>جدا||", "قلم. غال، جدا"),
        ("الاسم | العمر", "الاسم، العمر"),
        ('و__نص__ و**"باب"** [مصر](مصر.html)', 'ونص و"باب" مصر'),
        ("|---|:--:|", ""),
        ("```python", ""),
        ("* * *", ""),
        ("[1]: https://example.com", ""),
        ("<h1>الفاكهة</h1><UL><li>تفاح</li><li>موز</li></UL>", "الفاكهة. تفاح، موز"),
        ("<tr><td>قلم</td><td>ورق</td></tr>", "قلم، ورق"),
        ('<a href="/x?a>b" title=بلد>مصر</a><img alt="علم" src=a.png>', "مصر، علم"),
        ("نص<script>a(1)</script><style>p{}</style><!-- <b>تعليق</b> -->", "نص"),
        ("<answer>نعم</answer> <![CDATA[شكرا]]>", "نعم شكرا"),
        ("10<sup>3</sup>", "10³"),
        ('<?xml version="1.0"?><speak><p><s>أهلا</s><s>تفضل</s></p></speak>', "أهلا. تفضل"),
        (
            'قف<break time="300ms"/>هنا<break time="2s"/>ثم<break strength="none"/>سر',
            "قف، هنا. ثم سر",
        ),
        ("قف؟ <break/> هنا <break/>.", "قف؟ هنا."),
        ('<mstts:express-as style="sad"><prosody rate="slow">آسف</prosody>', "آسف"),
        ('قالت <sub alias="منظمة الصحة">WHO</sub>', "قالت منظمة الصحة"),
    ],
)
def test_markup_is_read_as_its_text(markup, text):
    notes = []
    assert tts.process([markup], notes) == [tts(text)]
    assert Event.MARKUP not in [note.event for note in notes]


@pytest.mark.parametrize(
    "line",
    [
        "<s> مرحبا <UNK> <noise> [noise] <breath> بك </s>",
        "<noise> نعم </noise> [noise][music] [كذا](هكذا)",
        "اطلب *100# أو *100*5# أو **21*123#",
        "5 * 3 و 5*3*2 و 2**3 و س*ص*ع و a*b*c",
        "a < b و a<b and c>d و C++ و snake_case_name",
        "بطاقة **** **** 1234 أو **1234",
        "> 5 سنوات",
        "-5 درجات #وسم_طويل_جدا |x|",
    ],
)
def test_what_only_looks_like_markup_is_left(line):
    utterance = Utterance(line, line)
    found = MarkupReader(cleaner().tags, None, None, True).read(utterance, marks=True)
    assert (utterance.text, found.events) == (line, [])


def test_a_tag_of_the_users_is_no_markup():
    assert Normalizer(tags=["<br>"])("نعم <br> لا") == "نعم <br> لا"


@pytest.mark.parametrize(
    ("markup", "said"),
    [
        ("دفع " + say_as("digits", "١٢٠"), "دفع واحد اثنان صفر"),
        ("رمزك " + say_as("cardinal", "7305"), "رمزك سبعة آلاف وثلاثمائة وخمسة"),
        ("في " + say_as("cardinal", "3") + " سيارات", "في ثلاث سيارات"),
        (say_as("cardinal", "-2.5"), "سالب اثنان فاصلة خمسة"),
        ("في المرة " + say_as("ordinal", "3"), "في المرة الثالثة"),
        (say_as("cardinal", "12 000"), "اثنا عشر ألفا"),
        (say_as("digits", "3.14"), "ثلاثة فاصلة واحد أربعة"),
        (say_as("ordinal", "2nd"), "الثاني"),
        (say_as("date", "03/04", "md"), "الرابع من مارس"),
        (say_as("date", "03/04"), "الثالث من أبريل"),
        (say_as("date", "20000304", "yyyymmdd"), "الرابع من مارس عام ألفين"),
        (say_as("date", "1400-09-01"), "الأول من رمضان عام ألف وأربعمائة"),
        ("عند الساعة " + say_as("time", "2:30pm"), "عند الساعة الثانية والنصف مساء"),
        (say_as("time", "14:00") + " ظهرا", "الثانية ظهرا"),
        ("اتصل ب" + say_as("telephone", "+20 15"), "اتصل بزائد اثنان صفر واحد خمسة"),
        (say_as("characters", "ab1"), "A B واحد"),
        (say_as("characters", "بَاب"), "باء ألف باء"),
        (say_as("digits", "1") + say_as("digits", "2"), "واحد اثنان"),
        (say_as("currency", "$5"), "خمسة دولارات"),
        (say_as("currency", "$42.50"), "اثنان وأربعون دولارا وخمسون سنتا"),
    ],
)
def test_say_as_is_obeyed(markup, said):
    assert strip_marks(tts(markup)) == said
    assert Normalizer("asr")(markup) == said


@pytest.mark.parametrize(
    ("ipa", "written", "marked", "phones"),
    [
        ("ˈʕi.lm", "علم", "عِلْمْ", "ʕ i l m"),
        ("ʕallama", "عِلم", "عَلَّمَ", "ʕ a l l a m a"),
        ("ʔaʃːams", "الشمس", "الشَّمْسْ", "ʔ a ʃ ʃ a m s"),
        ("madrasa", "مدرسة", "مَدْرَسَة", "m a d r a s a"),
        ("tˤ a w iː l", "طويل", "طَوِيلْ", "tˤ a w iː l"),
        ("naɪkiː ɛr", "Nike Air", "نَيْكِي إِرْ", "n a j k iː _ i r"),
    ],
)
def test_phoneme_is_obeyed(ipa, written, marked, phones):
    markup = f'<phoneme alphabet="ipa" ph="{ipa}">{written}</phoneme>'
    assert Phonemizer("ipa")(markup) == phones
    assert tts(markup) == tts(marked)
    assert Normalizer()(markup) == written


def test_a_phoneme_holds_in_one_place_and_takes_a_proclitic():
    line = 'عِلْمٌ <phoneme ph="ʕalam">علم</phoneme> و<phoneme ph="ʕulima">علم</phoneme> بِهِ'
    assert Phonemizer("ipa")(line).replace(" ", "") == "ʕilmun_ʕalam_waʕulima_bih"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('<say-as interpret-as="digits">12', "12"),
        (say_as("ordinal", "كثير"), "كثير"),
        ('<phoneme ph="3i1m">علم</phoneme>', "علم"),
        ('<phoneme alphabet="x-sampa" ph="ilm">علم</phoneme>', "علم"),
        ("**نص مفتوح", "نص مفتوح"),
        ('نص <a href="x', 'نص &lt;a href="x'),
    ],
)
def test_broken_markup_is_read_as_text_and_counted(markup, text):
    notes = []
    assert tts.process([markup], notes) == [tts(text)]
    assert [note.event for note in notes].count(Event.MARKUP) == 1


def test_entities_are_neither_fetched_nor_parsed_again(write):
    path = write("other.txt", "سر")
    line = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{path.as_uri()}">]><speak>&e; &lt;b&gt;</speak>'
    assert tts(line) == "&e; <b>"


def test_words_keep_their_places_in_a_whole_answer():
    text = "# **عنوان**\n- [دليل](http://a.com) " + say_as("digits", "12") + "\n- باب"
    words = Phonemizer().words(text)
    digits = say_as("digits", "12")
    assert [text[w.start : w.end] for w in words] == ["عنوان", "دليل", digits, digits, "باب"]
    assert words[0].phones[-2:] == ["aa", "n"]  # a heading ends in a pause
    assert tts(text).split("\n") == [tts(line) for line in text.split("\n")]


def test_plain_diacritize_marks_only_the_text():
    diacritizer = Diacritizer()
    first, second = diacritizer("ذهب الولد").split()
    template = '<a title="عنوان جديد">{}</a> [{}](https://a.com/مصر) <!-- 5% تعليق -->'
    assert diacritizer(template.format("ذهب", "الولد")) == template.format(first, second)
    assert Diacritizer(normalize=True)("<b>ذهب</b> **الولد**") == f"{first} {second}"


def test_a_lexicon_has_the_text_and_the_forced_reading(write, tmp_path):
    text = write("text.txt", '<p><a href="x">باب</a> <phoneme ph="ʕulam">علم</phoneme></p>\n')
    entries = {entry.word for entry in build_lexicon(text, tmp_path / "out").entries}
    assert entries == {"باب", "علم", "<UNK>", "!SIL"}
    assert "علم ayn u l a m" in [
        " ".join(line.split()) for line in lines_of(tmp_path / "out" / "lexicon.txt")
    ]


PARTS = [
    *"*_`[]()<>|\\!#- \n\r\t\x00\ufffc\u2028و5",
    *["**", "~~", "](a.b)", "![", "نص", "<b>", "</b>", "<s>", "</s>", "<br>", "<!--", "-->"],
    *["<http://a.b>", '<phoneme ph="ba">', "</phoneme>", '<sub alias="x">', "</sub>", "</say-as>"],
    *[f'<say-as interpret-as="{kind}">' for kind in ("date", "time", "cardinal", "characters")],
    *[say_as(kind, "5") for kind in ("ordinal", "cardinal", "digits")],
    *["كم", "%", "1/2", "00000000", "9" * 20],
]


@given(st.lists(st.sampled_from(PARTS), max_size=14).map("".join))
def test_any_markup_gives_one_line_with_spans_in_order(line):
    (utterance,) = cleaner().normalized([line], [])
    spans = utterance.spans()
    assert "\n" not in utterance.text
    assert all(0 <= start < end <= len(line) for start, end in spans)
    assert [start for start, _ in spans] == sorted(start for start, _ in spans)


def test_plain_text_loads_no_parser():
    code = (
        "import sys; from asr_textprep.normalize import Normalizer; Normalizer()('C++, a < b');"
        "print([name for name in ('markdown_it', 'html.parser') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
