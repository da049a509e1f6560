import re

import pytest
import strategies
from hypothesis import given
from hypothesis import strategies as st

from asr_textprep.corpus.notes import Event
from asr_textprep.pronounce import Phonemizer
from asr_textprep.pronounce.joins import word_forms
from asr_textprep.pronounce.phones import NAMES, ONSET, STEM_START
from asr_textprep.script.letters import KASRA, LETTERS, SHADDA, SHORT_VOWELS, SUKUN, TANWEEN
from asr_textprep.script.words import Word

ipa = Phonemizer("ipa")


def heard(text):
    return ipa(text).replace(" ", "").replace("_", " ")


@pytest.mark.parametrize(
    ("rule", "text", "sound"),
    [
        ("sun letter", "الدَّرْسُ سَهْلٌ", "ʔaddarsu sahl"),
        ("moon letter", "الْبَحْرُ عَمِيقٌ", "ʔalbaħru ʕamiːq"),
        ("article after proclitics", "فَالْوَلَدُ كَالنَّجْمِ بِالْقُرْبِ", "falwaladu kannadʒmi bilqurb"),
        ("li and the article", "لِلطَّبِيبِ لِلْقَلْبِ", "litˤtˤabiːbi lilqalb"),
        ("long a that is no article", "وَالِدٌ كَاتِبٌ كَافَّةً", "waːlidun kaːtibun kaːffa"),
        ("connecting alef after wa", "وَانْتَظَرَ وَاتَّصَلَ", "wantaðˤara wattasˤal"),
        ("connecting alef with u", "اكْتُبْ", "ʔuktub"),
        ("connecting alef in a noun", "اسْمُهُ", "ʔismuh"),
        ("a verb's lam is no article", "الْتَقَى", "ʔiltaqaː"),
        ("an imperative's lam before a sun letter", "الْزَمْ الْيَسَارَ", "ʔilzami ljasaːr"),
        ("and before others", "الْعَبُوا. الْبَسْهُ. الْمُسْ. الْحَقِي", "ʔilʕabuː ʔilbash ʔulmus ʔilħaqiː"),
        ("nouns of that shape", "الْغَدْ. الْحَقُّ. الْيَدِ. الدَّمْ", "ʔalɣad ʔalħaqq ʔaljad ʔaddam"),
        ("son of, after a vowel", "عُمَرُ بْنُ سَعْدٍ", "ʕumaru bnu saʕd"),
        ("son of, after none", "بْنُ سَعْدٍ وَزَيْدْ بْنُ الْحَسَنِ", "bin saʕdin wazajd binu lħasan"),
        ("two connecting alefs", "وَالِاقْتِصَادُ", "waliqtisˤaːd"),
        ("shortening", "عَلَى الطَّاوِلَةِ", "ʕala tˤtˤaːwila"),
        ("helping a", "مِنْ السُّوقِ", "mina ssuːq"),
        ("helping i", "مَنْ الرَّجُلُ", "mani rradʒul"),
        ("helping u", "لَهُمْ الْحَقُّ", "lahumu lħaqq"),
        ("helping vowel after tanween", "زَيْدٌ الْكَرِيمُ", "zajduni lkariːm"),
        ("helping vowel after the plural's waw", "دَعَوْا النَّاسَ", "daʕawu nnaːs"),
        ("teh marbuta in construct", "غُرْفَةُ نَوْمٍ", "ɣurfatu nawm"),
        ("teh marbuta after long a", "فَتَاةٌ", "fataːh"),
        ("accusative at a pause", "شُكْرًا", "ʃukraː"),
        ("tanween typed on the alef", "أَهْلاً بِكَ", "ʔahlan bika"),
        ("tanween on alef maksura", "فَتًى صَغِيرٌ", "fatan sˤaɣiːr"),
        ("plural alef", "ذَهَبُوا مَعًا", "ðahabuː maʕaː"),
        ("unwritten long a", "بِهَذِهِ وَكَذَلِكَ لَكِنَّهُ", "bihaːðihi wakaðaːlika laːkinnah"),
        ("unwritten long a after the article", "الرَّحْمَنُ الْإِلَهُ", "ʔarraħmaːnu lʔilaːh"),
        ("a look-alike of an irregular word", "إِلْهَامٌ طَهَارَةٌ", "ʔilhaːmun tˤahaːra"),
        ("silent alef", "ثَلَاثُمِائَةٍ", "θalaːθumiʔa"),
        ("silent waw", "أُولُو عَمْرٍو", "ʔuluː ʕamr"),
        ("the name of God, dark", "وَاللَّهِ عَبْدُ اللَّهِ", "walˤlˤaːhi ʕabdu lˤlˤaːh"),
        ("the name of God, plain", "لِلَّهِ فِي اللَّهِ", "lillaːhi fi llaːh"),
        ("not the name of God", "اللَّهَبُ", "ʔallahab"),
        ("two words typed as one", "عَبْدَالرَّحْمَنِ وَأَبُوالْحَسَنِ", "ʕabdarraħmaːni waʔabulħasan"),
        ("relative pronoun", "الْبِنْتُ الَّتِي", "ʔalbintu llatiː"),
        ("madda", "قُرْآنٌ", "qurʔaːn"),
        ("doubled yeh", "عَرَبِيَّةٌ", "ʕarabijja"),
        ("undotted yeh", "فِى بَيْتِى", "fiː bajtiː"),
        ("a hamza shown by its vowel", "اَكَلَ الْاَسَدُ", "ʔakala lʔasad"),
        ("a verb that ends like a pronoun", "لَمْ يَحْكُمْ الْقَاضِي", "lam jaħkumi lqaːdˤiː"),
        ("helping vowel after -him", "عَلَيْهِمْ الْبَابُ", "ʕalajhimu lbaːb"),
        ("tanween after waw is no plural", "عَفْوًا الْآنَ", "ʕafwani lʔaːn"),
        ("the article before madda", "وَالْآخَرُ", "walʔaːxar"),
        ("a name that starts like a proclitic", "كَارْتَرْ", "kaːrtar"),
        ("a verbal noun after ka", "كَاسْتِخْدَامٍ", "kastixdaːm"),
        ("waw and yeh between vowels", "سُوِيسْرَا زِيَادَةٌ مُوَاطِنٌ", "suwiːsraː zijaːdatun muwaːtˤin"),
        ("an unwritten long u", "دَاوُدُ", "daːwuːd"),
        ("a lone letter", "م", "miːm"),
        ("number words have their grammar's vowels", "بـ 300", "biθalaːθimiʔa"),
        ("kasra typed after the lam-alef", "فِي الاِقْتِصَادِ لاِبْنِهِ", "fi liqtisˤaːdi libnih"),
        ("the article of a Latin word", "فِي الـBBC وبالـBBC", "fi l biːbiːsiː wabil biːbiːsiː"),
        ("d before a doubled t", "وَجَدْتُّهُ", "wadʒattuh"),
        ("the name of God in an oath", "تَاللَّهِ", "talˤlˤaːh"),
        ("an imperative whose u is an ending", "امْشُوا، ادْعُوا", "ʔimʃuː ʔudʕuː"),
        ("initials and digits in Latin", "U.S. F-16", "juːʔis ʔifsittataʕaʃar"),
        ("loan letters", "ڤِيدْيُو پَارْكْ", "viːdjuː paːrk"),
        ("huwa keeps its vowel", "هَا هُوَ", "haː huwa"),
        ("punctuation is a pause", "جَاءَ الْوَلَدُ، الْبَابُ مَفْتُوحٌ", "dʒaːʔa lwalad ʔalbaːbu maftuːħ"),
        ("a quotation mark is not", "قَرَأَ «الْكِتَابَ» أَمْسِ", "qaraʔa lkitaːba ʔams"),
    ],
)
def test_rule(rule, text, sound):
    assert heard(text) == sound


@pytest.mark.parametrize(
    "typed",
    ["إلَى القَمَرِ جِدّاً", "إِلىٰ ٱلْقَمَرِ جِدًّا", "إِلَى اَلْقَمَرِ جِداًّ", "إِلَى الْقَـمَرِ جِدّاً", "إِلَى القَمَرِ جدًّا"],
)
def test_any_usual_way_of_typing_marks_gives_the_same_phones(typed):
    assert heard(typed) == "ʔila lqamari dʒiddaː"


@pytest.mark.parametrize(
    ("word", "stressed"),
    [
        ("كِتَابٌ", "kitˈaːb"),
        ("كَتَبْتُ", "katˈabt"),
        ("كَاتِبٌ", "kˈaːtib"),
        ("مَدْرَسَةٌ", "mˈadrasa"),
        ("مُعَلِّمٌ", "muʕˈallim"),
        ("يَكْتُبُهَا", "jaktˈubuhaː"),
        ("كَتَبُوا", "kˈatabuː"),
        ("الْبَلَدُ", "ʔalbˈalad"),
        ("وَلِلْفَتَى", "walilfˈataː"),
        ("اشْتَرَى", "ʔiʃtˈaraː"),
        ("وَقَدْ", "waqˈad"),
        ("مِنْ", "mˈin"),
    ],
)
def test_stress(word, stressed):
    assert Phonemizer("ipa", stress=True)(word).replace(" ", "") == stressed


def test_options_for_voices():
    assert (
        Phonemizer(stress=True, emphasis=True)("طَالِبٌ مَرِيضٌ") == "tx aax1 l i b u n _ m a r iix1 dx"
    )
    assert Phonemizer(punctuation=True)("نَعَمْ، «الْآنَ»؟") == "n a ayn a m _ , _ gs a l gs aa n _ ?"
    assert [Phonemizer("ipa", jeem=j)("جِدًّا")[:2] for j in ("j", "zh", "g")] == ["dʒ", "ʒ ", "ɡ "]


def test_words_are_traced_to_the_input_through_number_expansion():
    line = "\u200f«قال» د. أحمد:  ٢٥ ﻛﺘﺎﺑﺎ و قلم <UNK> BBC"
    words = ipa.words(line)
    assert [line[word.start : word.end] for word in words] == [
        "قال",
        "د.",
        "أحمد",
        "٢٥",
        "٢٥",
        "ﻛﺘﺎﺑﺎ",
        "و قلم",
        "BBC",
    ]
    assert " _ ".join(" ".join(word.phones) for word in words) == ipa(line)


@given(strategies.line)
def test_traced_words_are_in_order_and_give_the_line_s_phones(line):
    words = ipa.words(line)
    assert " _ ".join(" ".join(word.phones) for word in words) == ipa(line)
    assert all(0 <= word.start < word.end <= len(line) for word in words)
    assert [word.start for word in words] == sorted(word.start for word in words)


def test_the_word_list_overrides_a_guess(write):
    notes = []
    listed = Phonemizer(words=write("words.txt", "iPhone\tآيْ فُون\nجوجل\tجُوجِلْ\n"))
    assert listed.process(["IPHONE وجوجل"], notes) == ["gs aa y f uu n _ w a j uu j i l"]
    assert notes == []


def test_output_has_one_phone_a_token_and_marks_word_boundaries():
    assert Phonemizer()("فِي الشَّارِعِ") == "f i _ sh sh aa r i ayn"


def test_order_of_marks_does_not_matter():
    assert ipa(f"سِر{SHADDA}{KASRA}ي") == ipa(f"سِر{KASRA}{SHADDA}ي") == "s i r r iː"


def test_bare_text_is_normalized_and_vowelized_first():
    assert heard("ذهب الولد الى المدرسة") == "ðahaba lwaladu ʔila lmadrasa"
    assert heard("7") == "sabʕa"


@pytest.mark.parametrize("words", ["قال عبد العزيز", "دفع خمس مائة", "ما زال هنا", "شكرا يا أخي"])
def test_words_typed_without_their_space_sound_the_same(words):
    joined = re.sub("(عبد|خمس|^ما|يا) ", r"\1", words)
    assert heard(joined).replace(" ", "") == heard(words).replace(" ", "")


def test_foreign_words_are_guessed_or_noted():
    notes = []
    (line,) = ipa.process(["BBC Samsung [noise] Привет"], notes)
    assert line == "b iː b iː s iː _ s aː m s a n ɡ"
    assert [note.event for note in notes] == [Event.LATIN, Event.LATIN, Event.TAG, Event.UNREADABLE]


MARKS = ["", SUKUN, *SHORT_VOWELS, *TANWEEN, *(SHADDA + v for v in ("", *SHORT_VOWELS))]
words = st.lists(
    st.tuples(st.sampled_from(LETTERS + "اااالللوويهىة"), st.sampled_from(MARKS)),
    min_size=1,
    max_size=6,
).map(lambda pairs: Word("".join(letter for letter, _ in pairs), tuple(m for _, m in pairs)))


@given(st.lists(words, min_size=20, max_size=20))
def test_any_marked_word_has_declared_phones_in_any_context(batch):
    for said in word_forms(map(str, batch)).values():
        for phones in said[:5]:
            assert phones and set(phones) <= {*NAMES["ascii"], ONSET, STEM_START}


def test_son_of_is_bin_without_its_ending():
    for forms in word_forms(["بْنُ", "بْنِ", "بْنَ", "بْنْ"]).values():
        assert (forms.pausal, forms.clipped) == ("bin", "bin")
