import pickle
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asr_textprep import TextprepError
from asr_textprep.corpus.notes import Event
from asr_textprep.diacritize import Diacritizer
from asr_textprep.diacritize.second_person import for_addressee, gender_letter
from asr_textprep.pronounce import Phonemizer
from asr_textprep.script.letters import strip_marks
from asr_textprep.script.words import parse_word


def nfc(text):
    return unicodedata.normalize("NFC", text)


def tidy(word):
    return str(parse_word(word))


def heard(text, **options):
    return Phonemizer("ipa", **options)(text).replace(" ", "").replace("_", " ")


@pytest.mark.parametrize(
    "pair",
    [
        *("اسْمُكَ اسْمُكِ", "إِلَيْكَ إِلَيْكِ", "أُحِبُّكَ أُحِبُّكِ", "سَفَرُكَ سَفَرُكِ", "وَزْنُكَ وَزْنُكِ"),
        *("الْتِزَامُكَ الْتِزَامُكِ", "وَالِدُكَ وَالِدُكِ", "شَرِيكُكَ شَرِيكُكِ", "فَأَنْتَ فَأَنْتِ", "لَسْتَ لَسْتِ"),
        *("قُلْتَ قُلْتِ", "فَتَحْتَ فَتَحْتِ", "نَسِيتَ نَسِيتِ", "سَكَتَّ سَكَتِّ", "الْتَقَيْتَ الْتَقَيْتِ"),
        *("كَتَبْتَهُ كَتَبْتِهِ", "رَأَيْتَهُمْ رَأَيْتِهِمْ", "أَخَذْتَهَا أَخَذْتِهَا", "سَأَلْتَنِي سَأَلْتِنِي"),
    ],
)
def test_forms_of_you_go_both_ways(pair):
    male, female = map(tidy, pair.split())
    assert str(for_addressee(male, "female")) == female
    assert str(for_addressee(female, "male")) == male


def test_what_only_looks_like_you():
    words = (
        "ذَلِكَ هُنَاكَ تَرَكَ يُشَارِكَ اسْتِهْلَاكِ لِمَلِكِ الشُّبَّاكِ بَنْكِ نِيُويُورْكَ بَيْتَ وَوَقْتِ تَحْتَ "
        "بَيْتَهُ أُخْتَهَا تَثْبِيتَ كَتَبْتُ كَتَبَتْ قَالَتِ يَعْتَنِي يَنْتَهِ سِتَّ مَدْرَسَتَهُ"
    )
    assert [word for word in words.split() if gender_letter(tidy(word)) is not None] == []


@pytest.mark.parametrize(("addressee", "mark"), [("male", "\u064e"), ("female", "\u0650")])
def test_the_addressee_decides_where_the_line_does_not(addressee, mark):
    words = Diacritizer(addressee=addressee)("هل أنت هنا وكيف حالك").split()
    assert (words[1][-1], words[-1][-1]) == (mark, mark)


@pytest.mark.parametrize(
    "cue",
    [
        *("يا زينب", "يا معلمة", "يا جدتي", "ياأمي", "عزيزتي", "لكِ", "أَحْسَنْتِ", "هَلْ تَسْمَعِينَ"),
        *("آنسة ليلى،", "انسة,", "أستاذة منى حسن،", "مرحبا، دكتورة سلوى،", "سيدتي الكريمة،"),
        *("لَا تَقْلَقِي", "لَمْ تَكْتُبِي", "انْتَظِرِي", "خُذِي", "سَاعِدِينِي", "أنت مُتَأَكِّدَةٌ", "قَالَ لَهَا:"),
    ],
)
@pytest.mark.parametrize("addressee", [None, "male"])
def test_a_feminine_cue_wins(cue, addressee):
    assert Diacritizer(addressee=addressee)(f"{cue} هذا كتابك").endswith("كِ")


@pytest.mark.parametrize("cue", ["يا حمزة", "يا أخي", "سَيِّدِي", "لكَ", "انْتَظِرْ", "أستاذ خالد،"])
def test_a_masculine_cue_wins(cue):
    assert Diacritizer(addressee="female")(f"{cue} هذا كتابك").endswith("كَ")


@pytest.mark.parametrize(
    "words",
    ["يا سعادة السفير", "ابْنَتِي", "اسْتِنْتَاجِي", "لَا تُسَاوِي", "لَا تَشْتَرِي", "تَمْرِينَ", "انْتَظَرَنِي", "انْتَهَتْ"],
)
def test_what_is_no_cue(words):
    assert Diacritizer(addressee="male")(f"{words} هذا كتابك").endswith("كَ")
    assert Diacritizer(addressee="female")(f"{words} هذا كتابك").endswith("كِ")


@pytest.mark.parametrize("words", ["أستاذة التاريخ،", "دكتورة في الطب،", "جاءت سيدة،", "سيدة تقول"])
def test_a_title_that_calls_nobody_is_no_cue(words):
    assert Diacritizer(addressee="male")(f"{words} هذا كتابك").endswith("كَ")


def test_a_cue_holds_for_its_own_sentence_and_turn():
    words = Diacritizer(addressee="male")("شكرا لك يا أمي. شكرا لك يا أبي.").split()
    assert (words[1], words[5]) == ("لَكِ", "لَكَ")
    words = Diacritizer(addressee="male")("قال: شكرا يا أمي. هذا لك. قالت: بل هو لك").split()
    assert (words[5], words[-1]) == ("لَكِ.", "لَكَ")


def test_all_the_readings_of_a_word_agree():
    word = Diacritizer(addressee="female").readings("شكرا لك")[1]
    assert "لَكَ" not in word.readings
    assert word.readings["لَكِ"] > 0.9


_WORDS = "لك لكَ لكِ أنت كتبتها كتابك كتابُك يا سيدتي سيدي اجلسي قلت نسيت ذلك . : ﻻ ايـاك"


@pytest.mark.parametrize("endings", ["full", "pausal", "none"])
@given(
    st.lists(st.sampled_from(_WORDS.split()), max_size=7).map(" ".join),
    st.sampled_from([None, "male", "female"]),
)
def test_agreement_only_adds_marks_and_settles_in_one_pass(endings, line, addressee):
    diacritize = Diacritizer(addressee=addressee, endings=endings)
    once = diacritize(line)
    assert strip_marks(once) == strip_marks(line)
    assert diacritize(once) == once


def test_a_known_gender_survives_a_pause():
    assert heard("أَحْسَنْتِ! أَحْسَنْتَ! كَتَبْتُ. تَرَكَ. كَتَبْتَهُ") == "ʔaħsanti ʔaħsanta katabt tarak katabtah"
    assert [heard("شكرا لك", addressee=a)[7:] for a in ("male", "female")] == ["laka", "laki"]
    assert heard("قَلَمُكِ هُنَا", endings="none") == "qalamuki hunaː"
    assert Diacritizer(endings="pausal", addressee="female")("شكرا لك.").endswith("لَكِ.")


def test_a_guessed_man_does_not():
    assert heard("هذا كتابك").endswith("buk")


@pytest.mark.parametrize(
    ("endings", "sound"),
    [
        ("full", "θumma ðahaba tˤtˤaːlibu ʔilaː ɣurfati nawmin sˤaɣiːratin"),
        ("pausal", "θumma ðahaba tˤtˤaːlibu ʔilaː ɣurfati nawmin sˤaɣiːra"),
        ("none", "θumma ðahab ʔatˤtˤaːlib ʔilaː ɣurfat nawm sˤaɣiːra"),
    ],
)
def test_endings(endings, sound):
    assert heard("ثُمَّ ذَهَبَ الطَّالِبُ إِلَى غُرْفَةِ نَوْمٍ صَغِيرَةٍ.", endings=endings) == sound


def test_the_light_style_keeps_what_is_no_case_ending():
    assert heard("يَكْتُبْنَ أَيْضًا مِنْ الْبَيْتِ", endings="none") == "jaktubna ʔajdˤan mina lbajt"


def test_function_words_are_stressed_only_before_a_pause():
    assert (
        heard("وَقَدْ جَاءَ مِنْ الْبَيْتِ إِلَى هُنَا", stress=True) == "waqad dʒˈaːʔa mina lbˈajti ʔilaː hˈunaː"
    )
    assert heard("لَا، لَا أَعْرِفُ", stress=True) == "lˈaː laː ʔˈaʕrif"


def test_one_sign_for_a_run_and_none_at_the_start():
    line, notes = "- (نَعَمْ)!!؟ [noise]، لَا...", []
    phonemizer = Phonemizer(punctuation=True)
    assert phonemizer.process([line, "!"], notes) == ["n a ayn a m _ ? _ l aa _ .", ""]
    assert sum(note.event == Event.PUNCTUATION for note in notes) == 8
    words = phonemizer.words(line)
    assert [(line[w.start : w.end], w.phones) for w in words[1::2]] == [("؟", ["?"]), (".", ["."])]


@pytest.mark.parametrize(
    ("text", "phones"),
    [
        ("الثَّلْجُ شَيْءٌ", "aa ^^ a l j u0 + $ a y < u1 n"),
        ("مِنْ غُرْفَةٍ ضَيِّقَةٍ", "m i0 n + g U0 r f a t i1 n + D A yy I0 q A t I1 n"),
        ("فِي السُّوقِ", "f ii0 + ss uu0 q I0"),
        ("بَخِيلٌ عَرَبِيٌّ", "b a x II0 l u1 n + E a r a b ii0 y u1 n"),
    ],
)
def test_halabi(text, phones):
    phonemizer = Phonemizer("halabi", endings="full")
    assert phonemizer(text) == phones
    assert " + ".join(" ".join(word.phones) for word in phonemizer.words(text)) == phones


@pytest.mark.parametrize(
    "options",
    [
        {"alphabet": "halabi", "stress": True},
        {"alphabet": "halabi", "jeem": "g"},
        {"addressee": "f"},
    ],
)
def test_impossible_options_are_refused(options):
    with pytest.raises(TextprepError, match=list(options)[-1]):
        Phonemizer(**options)


def test_normalize_reads_numbers_and_ligatures_out_in_one_pass():
    diacritize, line = Diacritizer(normalize=True), "ﻻ يوجد  سوى 3 كتب، OK؟"
    result = diacritize(line)
    assert strip_marks(result) == "لا يوجد سوى ثلاثة كتب، OK؟"
    assert Diacritizer()(result) == result
    assert [line[w.start : w.end] for w in diacritize.readings(line)][3] == "3"
    assert [rows for _, rows in diacritize.sources("هم 25", diacritize("هم 25"))][1:] == [
        range(1, 2)
    ] * 2


def test_normalize_writes_listed_foreign_words_in_arabic():
    diacritize = Diacritizer(normalize=True, words={"Google": "جُوجِلْ", "New York": "نْيُويُورْك"})
    assert diacritize("(google) New York، New") == "(جُوجِلْ) نْيُويُورْكْ، New"


def test_a_phrase_s_first_hamza_is_not_the_article():
    diacritize = Diacritizer(words={"إلهام علي": "إِلْهَام عُلَيّ"})
    assert diacritize("لإلهام علي").split()[1].startswith("عُ")
    assert diacritize("للهام علي") == Diacritizer()("للهام علي")


def test_a_phrase_holds_only_in_its_context():
    words = {"عمان": "عَمَّان", "سلطنة عمان": "سلطنة عُمَان", "سلطنة عمان القديمة": "سلطنة عِمَان القديمة"}
    diacritize = pickle.loads(pickle.dumps(Diacritizer(words=words)))
    lines = ["وبسلطنه عمان", "السلطنة، عمان", "سلطنة عمان القديمة", "سلطنة عَمّان"]
    found = [nfc(line.split()[1]) for line in diacritize.lines(lines)]
    assert [word[:2] for word in found] == ["عُ", "عَ", "عِ", "عَ"]


def test_foreign_and_mixed_phrases(write):
    listed = write("words.txt", "Al Noor\tالنُّورْ\nقناة One\tقناة وَنْ\nNew York\tنْيُو يُورْك\nOK أُوكِي\n")
    notes = []
    Phonemizer(words=listed).process(["al noor", "قناة ONE", "New York", "ok"], notes)
    assert notes == []
    assert heard("Al Noor، قَنَاةُ One، New York", words=listed) == "ʔannuːr qanaːtu wan njuː juːrk"
    assert heard("York", words=listed) == heard("York")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ({"سلطنة عمان": "سلطنة عمان"}, "words:1: .* no vowel marks"),
        ({"سلطنة عمان": "عُمَان"}, "does not have the words"),
        ({"Windows 11": "وِينْدُوزْ"}, "11 is not a word"),
        ({"بن علي": "بِنْ علي", "بن  علي": "بُنْ علي"}, "words:2: .* already listed"),
        ({"عمان": None}, "Map a word"),
    ],
)
def test_a_faulty_mapping_is_refused(words, cause):
    with pytest.raises(TextprepError, match=cause):
        Diacritizer(words=words)


def test_the_commands_take_the_options(cli):
    assert cli(
        "diacritize", "--normalize", "--addressee", "female", stdin="لك 3"
    ).stdout.startswith("لَكِ ث")
    options = "--alphabet", "halabi", "--endings", "none", "--addressee", "female"
    assert cli("phonemize", *options, stdin="قَلَمٌ لك").stdout == "q A l a m + l a k i0\n"
