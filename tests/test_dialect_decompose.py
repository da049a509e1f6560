"""D2 in the dialects, and the way back."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asr_textprep.backmap import Backmapper, train_backmapper
from asr_textprep.decompose import Decomposer
from asr_textprep.decompose.schemes import decomposed
from asr_textprep.normalize import Normalizer
from asr_textprep.script.clitics import dialect_splits
from asr_textprep.script.dialect import DIALECTS
from asr_textprep.script.letters import strip_marks
from asr_textprep.utterance import Parse

SPLIT = [
    ("egyptian", "انا مش عارف هو ب+ يعمل ايه و+ ه+ يروح ل+ المدرسه ازاي"),
    ("egyptian", "ها+ يقول و+ الله عشان مابيحبش و+ مابيعرفش ليها فيها"),
    ("levantine", "شو بدك نروح ع+ البيت و+ ب+ تعرف هالشي كتير"),
    ("gulf", "وش تبغى ب+ يروح ل+ السوق الحين ب+ السياره"),
    ("moroccan", "واش ك+ يخدم و+ ف+ الدار ديالو بزاف"),
]


@pytest.mark.parametrize(("dialect", "morphemes"), SPLIT)
def test_proclitics_are_split_and_nothing_is_respelled(dialect, morphemes):
    line = Backmapper()(morphemes)
    assert "+" not in line
    assert Decomposer(dialect=dialect)(line) == morphemes
    assert strip_marks(Decomposer(dialect=dialect, vowelized=True)(line)) == morphemes


def test_the_bundled_back_mapper_repeats_no_slip_of_its_text():
    assert Backmapper()("ل+ الاعبين ل+ الحافظ") == "للاعبين للحافظ"


def test_a_listed_word_stays_whole():
    split = Decomposer(dialect="egyptian", words={"بيعمل": "بِيِعْمِلْ"})
    assert split("وبيعمل بيكتب") == "و+ بيعمل ب+ يكتب"


def test_a_dialect_s_marker_is_escaped_and_is_not_read_out():
    assert Decomposer()("فيتامين د+ مفيد") == "فيتامين د\\+ مفيد"
    assert Backmapper()("فيتامين د\\+ مفيد") == "فيتامين د+ مفيد"
    assert Normalizer()("ع+ البيت") == Normalizer()("ب+ البيت").replace("ب", "ع", 1)


@given(
    st.sampled_from([*DIALECTS][1:]),
    st.text("وفبلكعدهاحمتغسي", min_size=1, max_size=7),
    st.sampled_from(["d2", "d2+al", "d2+s"]),
)
def test_every_split_of_any_word_is_joined_letter_for_letter(dialect, word, scheme):
    for split in dialect_splits(word, dialect):
        assert Backmapper()(decomposed(Parse(word, split), scheme)) == word


def test_a_mixed_corpus_s_back_mapper_keeps_the_spelling_of_both_kinds_of_line(write, tmp_path):
    lines = ["انا ذاهب الى المدرسه"] * 5 + ["أنا مش عايز اروح المدرسة دلوقتي"]
    train_backmapper([write("a.txt", "\n".join(lines))], tmp_path / "model", dialect="auto")
    lines.append("هو إحنا مش هنروح إلى الأسواق ليه دلوقتي")
    assert list(Backmapper(tmp_path / "model").lines(Decomposer().lines(lines))) == lines
