import pytest
from conftest import lines_of

from asr_textprep.backmap import Backmapper, train_backmapper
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
    ],
)
def test_bundled_model_gives_standard_spelling(morphemes, words):
    assert standard(morphemes) == words


def test_unseen_tuples_are_joined_by_rule_and_noted():
    notes = []
    assert standard.process(["ل+ الزنبرقيات و+"], notes) == ["للزنبرقيات و"]
    assert notes == [(0, Event.UNSEEN_TUPLE, "ل+ الزنبرقيات"), (0, Event.STRANDED, "و+")]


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


def test_prepared_model_restores_its_corpus(prepared, tmp_path):
    Backmapper(prepared / "backmapper").files([prepared / "text.d2"], tmp_path / "words")
    assert lines_of(tmp_path / "words") == lines_of(prepared / "text.normalized")
