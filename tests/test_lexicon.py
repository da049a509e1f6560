import itertools

from conftest import lines_of
from kaldi_rules import valid_lexicon

from asr_textprep.lexicon import build_lexicon
from asr_textprep.pronounce import Phonemizer


def lexicon_of(text, write, tmp_path, **options):
    build_lexicon(write("corpus.txt", text), tmp_path / "dict", **options)
    return valid_lexicon(tmp_path / "dict")


def test_readings_are_weighted_by_their_counts_and_have_pausal_forms(write, tmp_path):
    lexicon = lexicon_of("كَتَبَ هُنَا\n" * 4 + "كُتُبٌ هُنَا\n", write, tmp_path)
    assert lexicon["كتب"] == {
        "k a t a b": 1,
        "k a t a b a": 1,
        "k u t u b": 0.25,
        "k u t u b u n": 0.25,
    }


def test_connecting_alef_is_both_said_and_dropped(write, tmp_path):
    lexicon = lexicon_of("مِنْ الدَّارِ", write, tmp_path)
    assert set(lexicon["الدار"]) == {"d d aa r", "d d aa r i", "gs a d d aa r", "gs a d d aa r i"}
    assert set(lexicon["من"]) == {"m i n", "m i n a"}


def test_graphemes_are_one_unit_a_letter(write, tmp_path):
    lexicon = lexicon_of("أسئلة كثيرة", write, tmp_path, units="grapheme")
    assert lexicon["أسئلة"] == {"ahamza s yhamza l tmarbuta": 1}
    assert len(lines_of(tmp_path / "dict" / "nonsilence_phones.txt")) == 36


def test_tags_and_foreign_words_have_entries(write, tmp_path):
    lexicon = lexicon_of("قال [noise] <sil> DNA 你好", write, tmp_path)
    assert lexicon["[noise]"] == lexicon["你好"] == {"SPN": 1}
    assert lexicon["<sil>"] == lexicon["!SIL"] == {"SIL": 1}
    assert lexicon["DNA"] == {"d ii gs i n gs a y": 1}


def test_word_and_morpheme_lexicons_hold_what_phonemize_says(prepared):
    words = valid_lexicon(prepared / "dict" / "phoneme")
    morphemes = valid_lexicon(prepared / "dict" / "d2-phoneme")
    line = "وللشعب الإيراني تاريخ طويل في الشعر والفنون."
    splits = [
        ["و+", "ل+", "الشعب"],
        ["الإيراني"],
        ["تاريخ"],
        ["طويل"],
        ["في"],
        ["الشعر"],
        ["و+", "الفنون"],
    ]
    said = Phonemizer()(line).split(" _ ")
    for word, parts, phones in zip(line[:-1].split(), splits, said, strict=True):
        assert phones in words[word]
        assert phones in map(" ".join, itertools.product(*(morphemes[part] for part in parts)))
