"""Dialects through the stages. Listed phones keep the tests of rules apart from the model."""

import csv
import json
import re
import shutil
import subprocess
import sys
from itertools import product
from typing import get_args

import pytest
from conftest import EXAMPLE, lines_of, nfc
from kaldi_rules import valid_lexicon

from asr_textprep import TextprepError
from asr_textprep.corpus.notes import Event
from asr_textprep.decompose import Decomposer
from asr_textprep.diacritize import Diacritizer
from asr_textprep.diacritize.transcription import phones_in
from asr_textprep.lexicon import build_lexicon
from asr_textprep.lexicon.exports import Export
from asr_textprep.models import BUNDLED, Models
from asr_textprep.prepare import prepare
from asr_textprep.pronounce import Phonemizer
from asr_textprep.pronounce.phones import DIALECT_PHONES, PHONES
from asr_textprep.script.letters import strip_marks

DIALECTS = ["egyptian", "levantine", "gulf", "moroccan"]
EGYPTIAN = [
    "انا مش عارف اعمل ايه دلوقتي في الموضوع ده",
    "هو انت ليه مش عايز تقول لي كنت فين امبارح",
    "احنا هنروح البيت النهارده عشان الولاد مستنيين كده",
    "والله الكلام ده مش كويس خالص وبيقولوا عليه ايه يعني",
]
STANDARD = [line.split(" ", 1)[1] for line in lines_of(EXAMPLE)]
SAID = {
    "في": "/fi/",
    "انا": "/ʔana/",
    "البيت": "/ilbeːt/",
    "الولد": "/ilwalad/",
    "صاحب": "/sˤaːħib/",
    "بنت": "/bint/",
    "بيت": "/beːt/",
    "كبير": "/kbiːr/",
    "جميلة": "/ɡamiːla/",
    "جديد": "/ʒdiːd/",
    "فهمت": "/fihimt/",
    "مدرسة": "/madrasa/",
    "مختلفة": "/muxtalifa/",
    "عليكم": "/ʕaleːkum/",
    "بني": "/bni/",
    "ظابط": "/zˤaːbitˤ/",
}


def said(line, dialect, **options):
    phones = Phonemizer("ipa", dialect=dialect, **{"words": SAID} | options)(line)
    return phones.replace(" ", "").replace("_", " ")


def variants(entries, word):
    return {entry.pronunciation: entry.probability for entry in entries if entry.word == word}


def declared(folder):
    return set(lines_of(folder / "nonsilence_phones.txt"))


@pytest.mark.parametrize(
    ("dialect", "line", "expected"),
    [
        ("egyptian", "في البيت", "fi lbeːt"),
        ("egyptian", "في، البيت", "fi ilbeːt"),
        ("egyptian", "بيت الولد", "beːt ilwalad"),
        ("egyptian", "صاحب البيت", "sˤaħb ilbeːt"),
        ("levantine", "صاحب البيت", "sˤaːħb ilbeːt"),
        ("moroccan", "صاحب البيت", "sˤaːħib ilbeːt"),
        ("egyptian", "عليكم البيت", "ʕaleːkum ilbeːt"),
        ("egyptian", "بنت جميلة", "binti ɡamiːla"),
        ("egyptian", "بنت. جميلة", "bint ɡamiːla"),
        ("egyptian", "انا فهمت", "ʔana fhimt"),
        ("gulf", "انا فهمت", "ʔana fihimt"),
        ("levantine", "بيت كبير", "beːti kbiːr"),
        ("moroccan", "بيت كبير", "beːt kbiːr"),
        ("moroccan", "بني بيت", "bni beːt"),
    ],
)
def test_what_happens_between_words(dialect, line, expected):
    for endings in ("pausal", "full", "none"):
        assert said(line, dialect, endings=endings) == expected


@pytest.mark.parametrize(
    ("dialect", "line", "expected"),
    [
        ("egyptian", "مدرسة مختلفة", "madrˈasa muxtˈalifa"),
        ("levantine", "مدرسة مختلفة", "mˈadrasa muxtˈalifa"),
        ("moroccan", "مختلفة", "muxtalˈifa"),
        ("levantine", "الولد في البيت", "ilwˈalad fi lbˈeːt"),
        ("egyptian", "بنت جميلة", "bˈinti ɡamˈiːla"),
        ("egyptian", "انا فهمت", "ʔˈana fhˈimt"),
    ],
)
def test_stress(dialect, line, expected):
    assert said(line, dialect, stress=True) == expected


def test_options_for_voices():
    voice = Phonemizer(dialect="egyptian", words=SAID, stress=True, emphasis=True, punctuation=True)
    assert voice("ظابط، البيت!") == "zx aax1 b ix tx _ , _ i l b ee1 t _ !"
    assert [word.phones for word in voice.words("في البيت")] == [["f", "i"], ["l", "b", "ee1", "t"]]
    assert said("جديد", "levantine") == "ʒdiːd"
    assert said("جديد", "levantine", jeem="g") == "ɡdiːd"
    assert said("جميلة", "egyptian", jeem="zh") == "ʒamiːla"
    assert said("think", "egyptian")[0] == "s"


@pytest.mark.parametrize(("addressee", "ending"), [("male", "ak"), ("female", "ik")])
def test_the_addressee_chooses_among_the_readings(addressee, ending):
    assert said("اسمك", "egyptian", addressee=addressee).endswith(ending)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_number_word_has_no_construct_t(dialect):
    words = Phonemizer(dialect=dialect).words("صفحة 107 سطر 3 فصل 9 باب 100 كتاب 25")
    numbers = [word for word in words if word.text.endswith("ةْ") and word.end - word.start < 4]
    assert numbers and all(word.phones[-1] != "t" for word in numbers)


def test_options_that_cannot_work_are_refused():
    with pytest.raises(TextprepError, match="halabi alphabet lacks"):
        Phonemizer("halabi", dialect="gulf")
    with pytest.raises(TextprepError, match="no standard spelling"):
        Diacritizer(restore_spelling=True, dialect="gulf")
    with pytest.raises(TextprepError, match="moroccan"):
        Diacritizer(dialect="cairene")
    assert Phonemizer("halabi")(EGYPTIAN[0]) == Phonemizer("halabi", dialect="msa")(EGYPTIAN[0])


def test_auto_decides_for_each_line_and_counts(write, tmp_path):
    path = write("a.txt", f"{STANDARD[0]}\n{EGYPTIAN[0]}\n")
    notes = Phonemizer().files([path], tmp_path / "out")
    assert lines_of(tmp_path / "out") == [
        Phonemizer(dialect="msa")(STANDARD[0]),
        Phonemizer(dialect="egyptian")(EGYPTIAN[0]),
    ]
    assert [example.line for example in notes.examples[Event.EGYPTIAN]] == [2]


def test_marks_tell_a_dialect_from_standard_arabic():
    for line in EGYPTIAN:
        for dialect in ("msa", "egyptian"):
            vowelized = Diacritizer(dialect=dialect)(line)
            assert Phonemizer()(vowelized) == Phonemizer(dialect=dialect)(vowelized)


def test_typed_marks_steer_the_sounds():
    assert said("عِلم عَلَم", "egyptian") == "ʕilmi ʕalam"
    assert Diacritizer(dialect="egyptian", endings="none")("عِلم") == "عِلْمْ"


@pytest.mark.parametrize("dialect", DIALECTS)
def test_letters_that_spell_their_sound(write, tmp_path, dialect):
    che = "ʒ" if dialect == "egyptian" else "tʃ"
    sounds = dict.fromkeys(["باچر", "چاي", "شلونچ"], che) | {"ڤيلا": "v", "پيتزا": "p"}
    sounds |= dict.fromkeys(["گال", "ڭاع", "ڨال"], "ɡ")
    for words in (None, {"چاي": "چَايْ", "گال": "گَالْ"}):
        voice = Phonemizer("ipa", dialect=dialect, words=words)
        assert all(sound in voice(word).split() for word, sound in sounds.items())
    entries = build_lexicon(write("a.txt", "چاي"), tmp_path / "a", dialect=dialect).entries
    assert {own[:2] for own in variants(entries, "چاي")} == {"zh" if che == "ʒ" else "ch"}
    assert said("گراج", dialect, jeem="zh")[0] == "ɡ"


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_name_of_god_has_a_dark_l_except_after_i(dialect):
    assert all("lˤlˤa" in said(word, dialect) for word in ("الله", "والله", "اللهم"))
    assert "lˤ" not in said("الحمدلله قالله اللي", dialect, stress=True)
    assert said("يلا", dialect, words={"يلا": "/jalˤlˤa/"}) == "jalˤlˤa"


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_doubled_consonant_has_a_shadda(dialect):
    vowelize = Diacritizer(dialect=dialect)
    for word in ("الله", "والله", "اللي", "الليلة", "الناس", "الزراعة", "بالشغل"):
        assert re.search("ا[َِ]?ل.[َُِ]?ّ", vowelize(word)), word
    assert "zz" in said("الزراعة", dialect)
    assert "ّ" not in vowelize("و ورق والدتي كالسيوم التقى")


@pytest.mark.parametrize("dialect", DIALECTS[:3])
def test_the_article_s_alef_has_its_vowel_wherever_it_stands(dialect):
    vowelize = Diacritizer(dialect=dialect)
    line = vowelize("الشغل من الشغل في الشغل البيت من البيت في البيت")
    assert re.findall("ا.?ل", line) == ["اِل"] * 6
    assert vowelize(line) == line


@pytest.mark.parametrize("dialect", DIALECTS)
def test_our_marks_change_no_sound(dialect):
    lines = [*EGYPTIAN, "و قال و البيت و ورق و انا و ناس", "صدقت مدة الثورة و تطبيقات المنطق"]
    vowelize, voice = Diacritizer(dialect=dialect), Phonemizer(dialect=dialect)
    marked = list(vowelize.lines(lines))
    assert list(voice.lines(marked)) == list(voice.lines(lines))
    assert list(vowelize.lines(marked)) == marked


def test_a_waw_that_is_a_letter_is_not_joined():
    assert len(Phonemizer(dialect="msa").words("حرف وْ مفتوح")) == 3
    words = Phonemizer(dialect="gulf").words("رقم اللوحة أ ب و 1234")
    assert strip_marks(words[4].text) == "و"


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_listed_word_holds_behind_the_dialect_s_proclitics(dialect):
    for word in ("عالأوبر", "وعالأوبر", "بالأوبر", "للأوبر"):
        found = said(word, dialect, words={"الأوبر": "/ilʔuːbar/"})
        assert re.fullmatch(".{1,3}[aiə]lʔuːbar", found), found
    vowelize = Diacritizer(dialect=dialect, words={"الكريم": "اِلْكْرُيْمْ"})
    assert vowelize("عالكريم").endswith("الْكْرُيْمْ")


def test_a_model_from_the_first_release_reads_every_line(tmp_path):
    shutil.copytree(BUNDLED / "diacritizer", tmp_path / "model")
    manifest = tmp_path / "model" / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text("utf-8")) | {"version": "0.1.0"}))
    found = Diacritizer(tmp_path / "model")(EGYPTIAN[0])
    assert found == Diacritizer(tmp_path / "model", dialect="msa")(EGYPTIAN[0])
    assert found != Diacritizer()(EGYPTIAN[0])


def test_a_user_s_dialect_model_reads_only_the_lines_in_dialect(tmp_path):
    own = shutil.copytree(BUNDLED / "dialects", tmp_path / "model")
    models = Models(own)
    assert (models.dialect_model.folder, models.diacritizer.is_bundled) == (own, True)
    lines = [STANDARD[0], EGYPTIAN[0]]
    assert list(Phonemizer(model=own).lines(lines)) == list(Phonemizer().lines(lines))


def test_standard_arabic_does_not_load_the_dialect_model():
    code = (
        "import sys; from asr_textprep.pronounce import Phonemizer\n"
        f"Phonemizer()({STANDARD[0]!r})\n"
        "print('asr_textprep.diacritize.dialects.engine' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_a_stream_keeps_the_dialect_until_the_line_ends():
    found = list(Phonemizer().stream([EGYPTIAN[0], "، في البيت\n", "في البيت"]))
    assert found[1:] == [Phonemizer(dialect=own)("في البيت") for own in ("egyptian", "msa")]


def test_listed_words(write):
    assert said("وقلب", "egyptian", words={"قلب": "/ˈgalb/"}) == "wiɡalb"
    assert said("قلب", "msa", words={"قلب": "/galb/"}) == said("قلب", "msa")
    assert said("عمان", "levantine", words={"عمان": "عُمَان"}) == "ʕumaːn"
    listed = write("words.txt", "عَمَّان\t/ʕamːaːn/\tthe city\n")
    assert said("عمان", "gulf", words=listed) == "ʕammaːn"
    assert nfc(Diacritizer(dialect="gulf", words=listed)("عمان")) == nfc("عَمَّانْ")
    with pytest.raises(TextprepError, match=r"words:1: /qɑlb/ has ɑ"):
        Phonemizer(words={"قلب": "/qɑlb/"})


@pytest.mark.parametrize(
    ("letters", "count", "phones", "expected"),
    [
        ("بالبيت", 1, "b i l b eː t", 2),
        ("باكتب", 1, "b a k t i b", 1),
        ("وبيقول", 2, "w i b i j ʔ uː l", 4),
        ("وقال", 1, "u ʔ aː l", 1),
        ("هايروح", 2, "h a j r uː ħ", 2),
        ("بنت", 0, "b i n t", 0),
    ],
)
def test_a_proclitic_s_phones(letters, count, phones, expected):
    assert phones_in(letters, count, phones.split()) == expected


def test_a_lexicon_has_variants_and_joined_forms(write, tmp_path):
    corpus, words = (
        write("a.txt", "في البيت قلب\nبيت البيت\nمدرسة\n"),
        SAID | {"قلب": "/ʔalb|galb/"},
    )
    entries = build_lexicon(corpus, tmp_path / "a", dialect="levantine", words=words).entries
    assert variants(entries, "قلب") == {"gs a l b": 1, "g a l b": 1}
    assert set(variants(entries, "البيت")) == {"i l b ee t", "l b ee t"}
    assert list(variants(entries, "مدرسة")) == ["m a d r a s a", "m a d r a s e t"]
    assert declared(tmp_path / "a") == {*PHONES, *DIALECT_PHONES}


def test_a_word_list_gets_the_regional_sounds_of_qaf(write, tmp_path):
    entries = build_lexicon(
        write("a.txt", "قال\nطريق\n"), tmp_path / "a", dialect="levantine"
    ).entries
    for word, start in (("قال", "{} aa l"), ("طريق", "tx a r ii {}")):
        own = variants(entries, word)
        assert own[start.format("gs")] == 1 > own[start.format("g")] > 0.05


@pytest.mark.parametrize("scheme", ["d2", "d2+al"])
def test_morphemes_add_up_to_their_word(write, tmp_path, scheme):
    corpus, options = write("a.txt", "\n".join(EGYPTIAN)), {"dialect": "egyptian"}
    entries = build_lexicon(corpus, tmp_path / "a", scheme=scheme, **options).entries
    for line in EGYPTIAN:
        words = re.findall(r"(?:\S+\+ )*\S+", Decomposer(scheme, **options)(line))
        for word, spoken in zip(words, Phonemizer(**options).words(line), strict=True):
            parts = [variants(entries, morpheme) for morpheme in word.split()]
            assert " ".join(spoken.phones) in map(" ".join, product(*parts))


@pytest.mark.parametrize("export", get_args(Export))
@pytest.mark.parametrize("units", ["phoneme", "vowelized"])
def test_every_export(write, tmp_path, export, units):
    corpus = write("a.txt", "\n".join(EGYPTIAN))
    build_lexicon(corpus, tmp_path / "a", export=export, units=units)
    text = "".join(path.read_text("utf-8") for path in (tmp_path / "a").glob("lexicon.*"))
    assert re.search(r"مش\s.*m [iu] sh", text)


def test_a_stray_line_adds_no_phone_to_a_standard_corpus(write, tmp_path):
    rows = [json.dumps({"text": line}) for line in [*STANDARD, EGYPTIAN[2]]]
    out = tmp_path / "out"
    summary = prepare(write("a.jsonl", "\n".join(rows)), out)
    assert summary.dialects.lines["egyptian"] == 1 and not summary.notes.warnings
    for name in ("phoneme", "d2-phoneme"):
        assert valid_lexicon(out / "dict" / name) and declared(out / "dict" / name) == {*PHONES}
    last = json.loads(lines_of(out / "corpus.jsonl")[-1])
    assert "b a y t" in last["text_phones"] and "dialect" in last["text_flags"]


def test_a_dialect_corpus_is_reported_with_advice(write, cli, tmp_path):
    write("a.txt", "\n".join([*EGYPTIAN, "نعم"]))
    for command in ("lexicon", "prepare"):
        message = cli(command, "a.txt", "-o", command, "-j", 1).stderr
        assert "80.0% Egyptian, 20.0% Standard Arabic" in message
        assert "--dialect egyptian will read it better" in message
    out = tmp_path / "prepare"
    assert "ee" in declared(out / "dict" / "phoneme")
    rows = list(csv.DictReader(lines_of(out / "flags.tsv"), delimiter="\t"))
    assert [(r["dialect"], r["variety"]) for r in rows] == [("1", "egyptian")] * 4 + [("0", "msa")]
    assert not prepare(tmp_path / "a.txt", out, dialect="egyptian").notes.warnings


def test_extending_keeps_to_the_lexicon_s_phones(write, tmp_path):
    standard, dialect = write("a.txt", "\n".join(STANDARD)), write("b.txt", "\n".join(EGYPTIAN))
    build_lexicon(standard, tmp_path / "a")
    build_lexicon(dialect, tmp_path / "b", extend=tmp_path / "a")
    assert valid_lexicon(tmp_path / "b") and declared(tmp_path / "b") == {*PHONES}
    named = build_lexicon(dialect, tmp_path / "b", extend=tmp_path / "a", dialect="egyptian")
    assert "lacks the dialects' phones" in named.notes.warnings[-1]
    build_lexicon(standard, tmp_path / "c", extend=tmp_path / "b")
    assert valid_lexicon(tmp_path / "c")


def test_extending_with_another_jeem_warns(write, tmp_path):
    build_lexicon(write("a.txt", "جبل جديد"), tmp_path / "a", jeem="g")
    corpus, options = write("b.txt", "رجل"), {"extend": tmp_path / "a"}
    (warning,) = build_lexicon(corpus, tmp_path / "b", **options).notes.warnings
    assert "--jeem g" in warning
    assert not build_lexicon(corpus, tmp_path / "b", jeem="g", **options).notes.warnings
