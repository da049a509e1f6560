import pytest
from conftest import lines_of

from asr_textprep.backmap import Backmapper, train_backmapper
from asr_textprep.corpus import Corpus
from asr_textprep.corpus.notes import Event
from asr_textprep.decompose import Decomposer

standard = Backmapper()


@pytest.mark.parametrize(
    ("morphemes", "words"),
    [
        ("و+ ل+ الشعب الإيراني", "وللشعب الإيراني"),
        ("و+ ل+ الشعب ال+ إيراني", "وللشعب الإيراني"),
        ("و+ س+ يذهب", "وسيذهب"),
        ("«و+ الكتاب ل+ الطالب».", "«والكتاب للطالب»."),
        ("", ""),
        ("قال و+", "قال و"),
        ("و+ <UNK> قال", "و <UNK> قال"),
        ("ب+ و+ قال", "ب وقال"),
        ("C++ و\\+", "C++ و+"),
        ("و@@ ل@@ الشعب الإي@@ ران@@ ي BB@@ C قا@@", "وللشعب الإيراني BBC قا"),
        ("كت@@ <UNK> قال", "كت <UNK> قال"),
        ("▁جميل <unk> ▁قال", "جميل <unk> قال"),
        ("▁و+ ▁ل+ ▁الش عب ▁ الإيراني", "وللشعب الإيراني"),
        ("وَ+ لِ+ الشَّعْبِ لِ+ الْ+ قَمَرِ", "وَلِلشَّعْبِ لِلْقَمَرِ"),
    ],
)
def test_bundled_model_gives_standard_spelling(morphemes, words):
    assert standard(morphemes) == words


def test_unseen_tuples_are_joined_by_rule_and_noted():
    notes = []
    assert standard.process(["ل+ الزنبرقيات و+"], notes) == ["للزنبرقيات و"]
    assert [note.event for note in notes] == [Event.UNSEEN_TUPLE, Event.UNSEEN_WORD, Event.STRANDED]


def test_context_chooses_between_a_corpus_s_two_spellings(write, tmp_path):
    lines = ["ذهب الى البيت"] * 3 + ["رجع إلى السوق"] * 4
    corpus = write("corpus.txt", "\n".join(lines))
    morphemes = list(Decomposer().lines(lines))
    assert morphemes[0] == "ذهب إلى البيت"

    train_backmapper([corpus], tmp_path / "model")
    assert list(Backmapper(tmp_path / "model").lines(morphemes)) == lines
    # The same folder, retrained without context, is a table of the commonest spellings.
    train_backmapper([corpus], tmp_path / "model", order=1)
    assert Backmapper(tmp_path / "model")(morphemes[0]) == "ذهب إلى البيت"


def test_new_words_are_spelled_as_the_corpus_spells_its_own(write, tmp_path):
    train_backmapper([write("a.txt", "الى الاسواق في الاردن")], tmp_path / "bare")
    assert Backmapper(tmp_path / "bare")("ل+ الأطفال") == "للاطفال"
    train_backmapper([write("b.txt", "إلى الأسواق في الاردن")], tmp_path / "mixed")
    assert Backmapper(tmp_path / "mixed")("ل+ الأطفال ل+ ال+ أردن") == "للأطفال للاردن"


def test_equal_hypotheses_of_an_utterance_are_merged(cli):
    nbest = "a-1 و+ قال\na-2 قال\na-3 وقال\nb-1 وقال\n"
    run = cli("backmap", "--format", "kaldi", "--merge-nbest", stdin=nbest)
    assert run.stdout == "a-1 وقال\na-2 قال\nb-1 وقال\n"
    assert "equal to a better one, dropped: 1 (first at stdin:3 a-3)" in run.stderr
    assert "ids that end in a rank" in cli("backmap", "--merge-nbest", stdin=nbest).stderr


def test_out_of_tuple_rates_are_reported(cli):
    run = cli("backmap", stdin="قال في ك+ السبب الزنبرقيات")
    assert "joined by rule: 2, or 50.00%" in run.stderr and "too: 1, or 25.00%" in run.stderr


def test_prepared_model_restores_its_corpus(prepared, tmp_path):
    Backmapper(prepared / "backmapper").files([prepared / "text.d2"], tmp_path / "words")
    assert lines_of(tmp_path / "words") == lines_of(prepared / "text.normalized")


@pytest.mark.parametrize(
    ("style", "morphemes", "words"),
    [
        ("farasa", "و+ال+كتاب كتاب+ه ل+ال+لغ+ة مدرس+ت+ه ل+ه", "والكتاب كتابه للغة مدرسته له"),
        ("farasa", "و+ ل+ ال+ مدرس +ة ، س+ يكتب +ون +ه.", "وللمدرسة ، سيكتبونه."),
        ("farasa", "«ب+ال+قلم» ل+2020 C++ 2+2 +966 <UNK>", "«بالقلم» ل2020 C++ 2+2 +966 <UNK>"),
        ("farasa", "+ه قوا+ه و+", "ه قواه و"),
        ("camel", "و+_ل+_ال+_شعب مدرسة_+ها و+_ قال ل+ +هم", "وللشعب مدرستها وقال لهم"),
        ("camel", "على_+ه إلى_+ي مستوى_+هم في_+ي من_+نا عن_+ما", "عليه إلي مستواهم في منا عما"),
        ("camel", "كتبوا_+ه كتبتم_+ها خاتم_+ه ب+_أصدقاء_+ك", "كتبوه كتبتموها خاتمه بأصدقائك"),
        ("camel", "وَ+_مَدْرَسَةُ_+هُ", "وَمَدْرَسَتُهُ"),
    ],
)
def test_other_segmenters(style, morphemes, words):
    assert Backmapper(style=style)(morphemes) == words


def test_other_segmenters_in_timed_buckwalter(write, tmp_path):
    rows = [f"r 1 {n}.00 1.00 {token}\n" for n, token in enumerate(["w+_", "mdrsp", "_+h", "hnA"])]
    corpus = Corpus(write("a.ctm", "".join(rows)), buckwalter=True)
    Backmapper(style="camel").files([corpus], tmp_path / "b.ctm")
    assert lines_of(tmp_path / "b.ctm") == ["r 1 0.00 3.00 wmdrsth", "r 1 3.00 1.00 hnA"]
