import json
import pickle
import shutil
from dataclasses import replace

import numpy as np
import pytest
from conftest import EXAMPLE, lines_of
from kaldi_rules import valid_lexicon

from asr_textprep import TextprepError
from asr_textprep.backmap import Backmapper
from asr_textprep.corpus.journal import Journal
from asr_textprep.corpus.parallel import Workers
from asr_textprep.decompose import Decomposer, train_decomposer
from asr_textprep.diacritize import Diacritizer
from asr_textprep.diacritize.bilstm.engine import Bilstm
from asr_textprep.diacritize.bilstm.runtime import Runtime
from asr_textprep.diacritize.bilstm.symbols import LABEL_SCORES, STATES
from asr_textprep.diacritize.convention import LABELS
from asr_textprep.lexicon import build_lexicon
from asr_textprep.models import Models
from asr_textprep.prepare import prepare
from asr_textprep.pronounce.joins import word_forms
from asr_textprep.script.dialect import MSA


def with_settings(tmp_path, **settings):
    folder = shutil.copytree(Models().diacritizer.folder, tmp_path / "model")
    manifest = json.loads((folder / "manifest.json").read_text("utf-8"))
    manifest["settings"] |= settings
    (folder / "manifest.json").write_text(json.dumps(manifest), "utf-8")
    return folder


def entries_of(folder):
    return [line.split(" ", 1) for line in lines_of(folder / "lexicon.txt")]


def test_a_listed_word_is_never_split_or_respelled(write):
    words = write("words.txt", "بِالْقَلَمِ\nالْقَاهِرَه\nلَافْرُوف\n")
    line = "بالقلم القاهره وبالقلم للقاهره وللافروف"
    assert Decomposer()(line).startswith("ب+ القلم القاهرة ")
    listed = Decomposer(words=words)(line)
    assert listed == "بالقلم القاهره و+ بالقلم ل+ القاهره و+ ل+ لافروف"


def test_splitting_asks_the_model_in_use_about_new_words(tmp_path):
    folder = with_settings(tmp_path)
    Decomposer(model=folder)("وبزربلطين")
    assert "وبزربلطين" in Models(folder).diacritizer.get()._vocabulary.ids


def test_a_model_without_splits_leaves_them_to_the_bundled_one(layered):
    assert Decomposer(model=layered)("والزربلطين") == "و+ الزربلطين"


def test_a_trained_decomposer_reaches_prepare_lexicon_and_the_backmapper(cli, write, tmp_path):
    # The only stem that this one knows is misspelled, so it shows wherever the model is used.
    splitter, corpus = tmp_path / "splitter", write("a.txt", "الى المدرسة\n")
    train_decomposer([write("b.txt", "الى المدرسة\n" * 20)], splitter)
    assert Decomposer()("الى المدرسة") == "إلى المدرسة"
    prepare(corpus, tmp_path / "out", splitter=splitter)
    assert lines_of(tmp_path / "out" / "text.d2") == ["الى المدرسة"]
    built = build_lexicon(corpus, tmp_path / "dict", scheme="d2", splitter=splitter)
    assert "الى" in {entry.word for entry in built.entries}
    assert cli("train", "backmapper", corpus, "--splitter", splitter, "-o", "b").returncode == 0
    assert Backmapper(tmp_path / "b")("إلى الى") == "إلى الى"


def test_the_temperature_comes_from_the_manifest(tmp_path):
    def best(model):
        return max(Diacritizer(model).readings("كتب")[0].readings.values())

    assert best(with_settings(tmp_path, temperature=20)) < best(None)


def test_a_model_can_list_its_labels_in_another_order(tmp_path):
    class Reversed(Runtime):
        def score(self, *arguments):
            for scored in super().score(*arguments):
                labels = scored.scores[:, LABEL_SCORES]
                labels[:] = labels.reshape(len(labels), STATES, -1)[..., ::-1].reshape(labels.shape)
                yield scored

    folder, tokens = with_settings(tmp_path, labels=LABELS[::-1]), ["ذهب", "الولد", "مسرعا"]
    expected = Models().diacritizer.get().rank(tokens, [3], 3)
    assert Bilstm(folder, Reversed(folder)).rank(tokens, [3], 3) == expected


def test_a_label_that_this_version_lacks_is_named(tmp_path):
    with pytest.raises(TextprepError, match="unknown label 'e'"):
        Diacritizer(with_settings(tmp_path, labels=["e"]))


def test_an_encoder_is_refused_for_a_model_that_has_none():
    with pytest.raises(TextprepError, match="no pretrained encoder"):
        Diacritizer(encoder="some/encoder")


def test_a_filter_does_not_write_over_its_word_list(write):
    words = write("words.txt", "عُمَان\n")
    with pytest.raises(TextprepError, match="would replace"):
        Diacritizer(words=words).files([EXAMPLE], words)


@pytest.mark.parametrize("jeem", ["zh", "g"])
def test_jeem_reaches_lexicons_their_phone_lists_and_foreign_words(write, tmp_path, jeem):
    corpus = write("a.txt", "جاء الرجل بجمل Jim\n")
    prepare(corpus, tmp_path / "out", jeem=jeem)
    build_lexicon(corpus, tmp_path / "dict", jeem=jeem)
    for folder in (
        tmp_path / "out/dict/phoneme",
        tmp_path / "out/dict/d2-phoneme",
        tmp_path / "dict",
    ):
        valid_lexicon(folder)
        assert "j" not in lines_of(folder / "nonsilence_phones.txt")
        spoken = [
            own.split()
            for word, own in entries_of(folder)
            if word[0] not in "!<" and "+" not in word
        ]
        assert spoken and all(jeem in phones for phones in spoken)


def test_a_dialect_s_tables_decide_phones_and_endings():
    endings = tuple(dict(MSA.endings, N="in").items())
    dialect = replace(MSA, phones=(("q", "gs"),), endings=endings)
    assert word_forms(["قَلَمٌ"], dialect)["قَلَمٌ"].full == "Calamin"


def test_lm_text_words_are_read_in_context_and_only_a_few_times(write, tmp_path):
    text = write("lm.txt", "ذهب الولد إلى المدرسة مسرعا\n" * 500)
    prepare(write("a.txt", "نعم\n"), tmp_path / "out", lm_text=[text])
    first = dict(reversed(entries_of(tmp_path / "out/dict/phoneme")))
    assert (first["ذهب"], first["المدرسة"]) == ("dh a h a b a", "l m a d r a s a t i")
    prepare(
        write("a.txt", "نعم\n"),
        tmp_path / "few",
        lm_text=[write("b.txt", lines_of(text)[0] + "\n")] * 3,
    )
    lexicons = (lines_of(tmp_path / name / "dict/phoneme/lexiconp.txt") for name in ("out", "few"))
    assert next(lexicons) == next(lexicons)


def test_prepare_refuses_a_memory_size_without_a_unit(tmp_path):
    with pytest.raises(TextprepError, match="--memory"):
        prepare(EXAMPLE, tmp_path / "out", memory="lots")


def test_the_journal_gives_arrays_back_and_builds_nothing_but_data(tmp_path):
    journal = Journal(tmp_path, Workers())
    for _ in range(2):
        ((_, result),) = journal.map(np.arange, [3], int)
        assert result.tolist() == [0, 1, 2]
    (kept,) = journal.reused
    kept.write_bytes(pickle.dumps(print))
    with pytest.raises(pickle.UnpicklingError, match="is not data"):
        list(journal.map(np.arange, [3], int))


def test_an_engine_reads_some_places_as_it_does_among_all():
    engine = Models().diacritizer.get()
    tokens, places = ["كتب", "الولد", "درسه", ".", "علم", "المدرس"], [1, 4]
    every, some = (engine.rank(tokens, [4, 2], 6, only) for only in ((), places))
    assert some == [own if i in places else {} for i, own in enumerate(every)]
    assert all(some[i] for i in places)
