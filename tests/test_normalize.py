import unicodedata

import pytest
import strategies
from hypothesis import given, settings
from hypothesis import strategies as st

from asr_textprep import TextprepError
from asr_textprep.corpus import Corpus
from asr_textprep.corpus.notes import Event
from asr_textprep.normalize import Normalizer, abbreviations, cleaner
from asr_textprep.pronounce import Phonemizer
from asr_textprep.script.letters import DAMMA, FATHA, KASRA, SHADDA, strip_marks

asr, tts, fold = map(Normalizer, ("asr", "tts", "fold"))


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("ﺍﻟﻘﻤﺮ ﻻ ﷲ", "القمر لا الله"),
        ("﷽", "بسم الله الرحمن الرحيم"),
        ("کبیر", "كبير"),
        ("جمـــيل", "جميل"),
        ("\ufeffقل\u200fم\u00a0أح\u200bمر\u202c", "قلم أحمر"),
        ("ا\u0654مس ا\u0653ن", "أمس آن"),
        ("ٱلرِّجَٰلُ", "الرِّجَالُ"),
        ("هٰذِهِ لٰكِنْ عَلَىٰ لِلّٰهِ", "هَذِهِ لَكِنْ عَلَى لِلَّهِ"),
        ("ٱلزَّكَوٰةَ", "الزَّكَاةَ"),
        ("شكراً إلاّ", "شكرًا إلّا"),
        ("قلم \u064e أحمر", "قلم أحمر"),
        ("مدينةالرياض", "مدينة الرياض"),
        ("قلم\tأحمر\u2028جديد\x07", "قلم أحمر جديد"),
    ],
)
def test_look_alikes_become_one_spelling(typed, clean):
    assert unicodedata.normalize("NFC", asr(typed)) == unicodedata.normalize("NFC", clean)
    assert asr(typed) == asr(clean) == tts(typed)


def test_shadda_comes_before_its_vowel_and_marks_are_not_repeated():
    assert asr(f"حب{KASRA}{SHADDA}") == asr(f"حب{SHADDA}{KASRA}") == f"حب{SHADDA}{KASRA}"
    assert asr(f"ق{DAMMA}{DAMMA}ل{FATHA}") == f"ق{DAMMA}ل{FATHA}"


@pytest.mark.parametrize(
    ("typed", "joined"),
    [
        ("الخبز و الحليب", "الخبز والحليب"),
        ("و قال و ذهب", "وقال وذهب"),
        ("قال لـ«الجريدة»", "قال للجريدة"),
        ("بـ القلم", "بالقلم"),
        ("الفقرة ب تنص", "الفقرة ب تنص"),
        ("و Google", "و Google"),
        ("هو و", "هو و"),
    ],
)
def test_detached_proclitics_join_the_next_word(typed, joined):
    assert asr(typed) == joined


def test_presets_differ_in_punctuation_and_folding():
    line = "أَهلاً، يا «علي»!"
    assert tts(line) == "أَهلًا، يا «علي»!"
    assert asr(line) == "أَهلًا يا علي"
    assert fold(line) == "اهلا يا على"
    assert fold("إلى آسيا") == "الى اسيا"


@pytest.mark.parametrize(
    ("typed", "target"),
    [
        ("أَهلاً،  يا «علـــي»!\u200f", "أهلا، يا «علي»!"),
        ("زاد ٣٫٥٪ و دفع د. علي $20 في 1440/9/1.", "زاد 3.5% ودفع د. علي $20 في 1440/9/1."),
        ("**ﻻ** &quot;تكتب&quot; إلی sara@mail.com", 'لا "تكتب" إلى sara@mail.com'),
        ('رمزك <say-as interpret-as="digits">905</say-as> [غير واضح]', "رمزك 905 [غير_واضح]"),
        ("We need 12 chairs", "We need 12 chairs"),
    ],
)
def test_the_whisper_preset_cleans_and_reads_nothing_out(typed, target):
    assert Normalizer("whisper")(typed) == target == Normalizer("whisper")(target)


def test_the_mgb_presets_merge_their_letters():
    line = "إلى مسؤولٍ عن المائدة <UNK>"
    assert Normalizer("mgb3")(line) == "الي مسؤول عن المائده <UNK>"
    assert Normalizer("mgb2")(line) == "الي مسءول عن الماءده <UNK>"


def test_the_user_s_own_tags_pass_through():
    line = "[أزيز] نعم <p2> 3"
    assert Normalizer("fold", tags=["[أزيز]", "<p2>"])(line) == "[أزيز] نعم <p2> ثلاثة"
    assert Phonemizer(tags=["[أزيز]"])("[أزيز] نَعَمْ") == "n a ayn a m"
    with pytest.raises(TextprepError, match="cannot be a tag"):
        Normalizer(tags=["نعم"])


def test_tags_and_latin_words_pass_through():
    line = "<UNK> قال [noise] C++ MP3 O'Neil café"
    assert asr(line) == tts(line) == line
    assert asr("<s> قال #0 <breath> </s>") == "قال breath"


@pytest.mark.parametrize("tag", ["[موسيقى]", "(ضحك)", "<تصفيق>", "غيرواضح", "[Applause]"])
def test_sounds_that_transcribers_name_are_tags(tag):
    assert fold(f"إلى {tag}، هنا") == f"الى {tag} هنا"
    assert Phonemizer()(f"نَعَمْ {tag}") == "n a ayn a m"


def test_a_tag_is_one_token_and_never_part_of_a_word():
    assert asr("[غير واضح] ( ضحك ) [غير صحيح]") == "[غير_واضح] (ضحك) غير صحيح"
    assert asr("[تصفيق حار] [ضَحِك] (موسيقى الجاز)") == "[تصفيق] [ضحك] موسيقى الجاز"
    assert fold("غيرواضحين موسيقي") == "غيرواضحين موسيقى"


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("حتی یسعی الذی فی المبنی", "حتى يسعى الذي في المبنى"),
        ("وللمستشفی الوطنی والمصطفی", "وللمستشفى الوطني والمصطفى"),
        ("سلم علی الإمام علی", "سلم على الإمام علي"),
        ("علی بن موسی", "علي بن موسى"),
        ("یَرْوِی یُرْوَی هُدًی", "يَرْوِي يُرْوَى هُدًى"),
        ("\ufe87\ufedf\ufbfd", "إلى"),
    ],
)
def test_the_word_decides_a_final_persian_yeh(typed, clean):
    assert asr(typed) == asr(clean)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("&laquo;لا&raquo;&nbsp;نعم", "«لا» نعم"),
        ("&amp;quot;لا&amp;quot;", '"لا"'),
        ("&#1604;&#x627; &#39;", "لا '"),
        ("&quotلا&quot", '"لا"'),
        ("AT&T &notes;", "AT&T &notes;"),
    ],
)
def test_html_entities_are_their_characters(typed, clean):
    assert tts(typed) == clean


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("اكتب إلى sara_7@mail.com.", "اكتب إلى sara شرطة سفلية سبعة آت mail دوت كوم"),
        ("زر https://example.gov.sa/help", "زر example دوت غوف دوت S A سلاش help"),
        ("www.example.org", "دبليو دبليو دبليو دوت example دوت أورغ"),
        ("افتح node.js", "افتح node.js"),
    ],
)
def test_addresses_are_dictated(written, said):
    assert asr(written) == said


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("الر تلك آيات", "ألف لام را تلك آيات"),
        ("طسٓمٓ", "طا سين ميم"),
        ("حم عسق", "حا ميم عين سين قاف"),
        ("قرأ سورة ق", "قرأ سورة قاف"),
        ("قال تعالى: يس والقرآن", "قال تعالى: يا سين والقرآن"),
        ("الم تر كيف", "الم تر كيف"),
        ("طعم الدواء المر", "طعم الدواء المر"),
        ("والفجر ۝١ وليال عشر ۝٢", "والفجر، وليال عشر"),
        ("وَالْفَجْرِ (1) وَلَيَالٍ عَشْرٍ (2)", "والفجر، وليال عشر"),
        ("الم (1) ذلك الكتاب (2)", "ألف لام ميم، ذلك الكتاب"),
        ("فِي الصَّفَّيْنِ (3) وَ(4)", "في الصفين (الثالث) (والرابع)"),
        ("الجدول رقم (3)", "الجدول رقم (ثلاثة)"),
        ("والفجر ﴿١﴾ وليال", "والفجر، وليال"),
        ("﴿والفجر (1) وليال عشر (2)﴾", "﴿والفجر، وليال عشر﴾"),
    ],
)
def test_the_quran_s_opening_letters_are_named_and_its_verse_signs_are_not_said(written, said):
    assert strip_marks(tts(written)) == said


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("قال: {نعم / لا}.", "قال {نعم / لا}"),
        ("{3/أربعة} كتب", "{ثلاثة/أربعة} كتب"),
        ("{ نعم، / @ } { لا / ... }", "{ نعم / @ } { لا / @ }"),
        ("{الحمد لله} (نعم) كتا-", "الحمد لله نعم كتا"),
    ],
)
def test_alternatives_keep_their_braces(written, kept):
    assert asr(written) == kept


@pytest.mark.parametrize(("name", "row"), [("a.trn", "{} (u1)"), ("a.stm", "r 1 s 3 4 {}")])
def test_sclite_s_files_keep_optional_words_and_fragments(tmp_path, name, row):
    (tmp_path / name).write_text(row.format("(إذن) كتا- {لا/نعم}، (25) (ضحك) تم") + "\n", "utf-8")
    fold.files([tmp_path / name], tmp_path / "out")
    kept = "(اذن) كتا- {لا/نعم} (خمسة) (وعشرون) (ضحك) تم"
    assert (tmp_path / "out").read_text("utf-8") == row.format(kept) + "\n"


def test_alternatives_in_classic_buckwalter_are_refused(tmp_path):
    (tmp_path / "a.trn").write_text("qAl { nEm / lA } (u1)\n", "utf-8")
    with pytest.raises(TextprepError, match="alternatives"):
        asr.files([Corpus(tmp_path / "a.trn", buckwalter=True)], tmp_path / "out")


def test_what_is_dropped_or_guessed_is_noted():
    notes = []
    assert asr.process(["قال: 5 ©", "؟"], notes) == ["قال خمسة", ""]
    assert sorted(notes) == sorted(
        [
            (0, Event.PUNCTUATION, ":"),
            (0, Event.NUMBER, "5"),
            (0, Event.SYMBOL, "©"),
            (1, Event.PUNCTUATION, "؟"),
            (1, Event.EMPTY, "؟"),
        ]
    )


@given(strategies.line)
def test_output_is_safe_for_kaldi(line):
    words = asr(line)
    assert words == " ".join(words.split())
    assert not any(unicodedata.category(char) in ("Cc", "Cf") for char in words)
    assert not {"<s>", "</s>", "<eps>", "#0"} & set(words.split())


PIECES = [*"ودبقم.()،ـ  ", "وَ", "ال", "علي", " ", " ", *abbreviations.SHORT_FORMS]
PIECES += ["النبي ", "الم", " ذلك", "كهيعص", "سورة ", "غير واضح)", "ضحك"]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_the_quick_look_misses_nothing(line):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cleaner, "needs_work", lambda line: True)
        thorough = tts(line)
    assert tts(line) == thorough


def test_misuse_of_the_api_is_named():
    with pytest.raises(TypeError, match="not a str"):
        asr.lines("سطر واحد")
    with pytest.raises(TypeError, match="lines"):
        asr(["سطر"])
    with pytest.raises(TextprepError, match="asr, tts, whisper"):
        Normalizer("loud")


@pytest.mark.parametrize(
    "line", ["وصلت 5 طائرات", "إلى 20 امرأة", "في 3 أبريل 2020", "قال أ.د. علي", "أقلام ... إلخ"]
)
def test_decomposed_unicode_reads_as_composed(line):
    for normalize in (Normalizer(), Normalizer("tts")):
        assert normalize(unicodedata.normalize("NFD", line)) == normalize(line)


def test_terminal_colour_codes_are_not_read_as_numbers():
    assert Normalizer()("قال \x1b[01;31m\x1b[Kالوز\x1b[m\x1b[Kير 5") == "قال الوزير خمسة"


@pytest.mark.parametrize(
    "line", ["عام 1436 هـ.", "عام 1436هـ وبعده", "في 1436 هجرية و100 هدف", "القرن الـ21 وبـ20 للـ5"]
)
def test_whisper_targets_keep_the_tatweel_beside_digits(line):
    assert Normalizer("whisper")(line) == line
