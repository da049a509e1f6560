import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asr_textprep.corpus.notes import Event
from asr_textprep.pronounce import Phonemizer
from asr_textprep.pronounce.joins import End, Start, in_context
from asr_textprep.pronounce.phones import IPA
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
        ("tanween typed on the alef", "أَهْلاً بِكَ", "ʔahlan bik"),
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
        ("loan letters", "ڤِيدْيُو پَارْكْ", "viːdjuː paːrk"),
        ("huwa keeps its vowel", "هَا هُوَ", "haː huwa"),
        ("punctuation is a pause", "جَاءَ الْوَلَدُ، الْبَابُ مَفْتُوحٌ", "dʒaːʔa lwalad ʔalbaːbu maftuːħ"),
        ("a quotation mark is not", "قَرَأَ «الْكِتَابَ» أَمْسِ", "qaraʔa lkitaːba ʔams"),
    ],
)
def test_rule(rule, text, sound):
    assert heard(text) == sound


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
    assert line == "b iː b iː s iː _ s aː m s uː n ɡ"
    assert [note.event for note in notes] == [Event.LATIN, Event.LATIN, Event.TAG, Event.UNREADABLE]


MARKS = ["", SUKUN, *SHORT_VOWELS, *TANWEEN, *(SHADDA + v for v in ("", *SHORT_VOWELS))]
words = st.lists(
    st.tuples(st.sampled_from(LETTERS + "اااالللوويهىة"), st.sampled_from(MARKS)),
    min_size=1,
    max_size=6,
).map(lambda pairs: Word("".join(letter for letter, _ in pairs), tuple(m for _, m in pairs)))


@given(st.lists(words, min_size=20, max_size=20))
def test_any_marked_word_has_declared_phones_in_any_context(batch):
    for word in batch:
        for start in Start:
            for end in End:
                phones = in_context(word, start, end)
                assert phones and set(phones) <= set(IPA)
