import itertools
import re

import numpy as np
import pytest
from conftest import lines_of
from kaldi_rules import valid_lexicon

from asr_textprep import TextprepError
from asr_textprep.corpus import Corpus
from asr_textprep.decompose import Decomposer
from asr_textprep.lexicon import build_lexicon, train_pronunciations
from asr_textprep.lexicon.counts import Counts
from asr_textprep.lexicon.pruning import without_noise
from asr_textprep.pronounce import Phonemizer


def lexicon_of(text, write, tmp_path, **options):
    build_lexicon(write("corpus.txt", text), tmp_path / "dict", **options)
    return valid_lexicon(tmp_path / "dict")


def test_readings_are_weighted_by_their_counts_and_have_pausal_forms(write, tmp_path):
    lexicon = lexicon_of("كَتَبَ هُنَا\n" * 4 + "كُتُبٌ هُنَا\n", write, tmp_path)
    expected = {"k a t a b a": 1, "k a t a b": 3 / 7, "k u t u b u n": 1 / 4, "k u t u b": 3 / 28}
    assert lexicon["كتب"] == pytest.approx(expected, abs=1e-4)


def test_connecting_alef_is_both_said_and_dropped(write, tmp_path):
    lexicon = lexicon_of("مِنْ الدَّارِ\n" * 2, write, tmp_path)
    assert set(lexicon["الدار"]) == {"d d aa r", "d d aa r i", "gs a d d aa r", "gs a d d aa r i"}
    assert set(lexicon["من"]) == {"m i n", "m i n a"}


def test_the_name_of_god_is_plain_after_i(write, tmp_path):
    assert set(lexicon_of("الْحَمْدُ لِلَّهِ", write, tmp_path)["لله"]) == {
        "l i l l aa h",
        "l i l l aa h i",
    }


def test_teh_marbuta_keeps_its_t_in_construct_when_the_ending_goes(write, tmp_path):
    lexicon = lexicon_of("غُرْفَةُ نَوْمٍ", write, tmp_path)
    assert list(lexicon["غرفة"]) == ["gh u r f a t u", "gh u r f a t", "gh u r f a"]


def test_limits_bound_the_size_but_a_variant_without_ending_stays(write, tmp_path):
    text = "كَتَبَ هُنَا\n" * 4 + "كُتُبٌ هُنَا\n"
    assert list(lexicon_of(text, write, tmp_path, max_variants=1)["كتب"]) == ["k a t a b"]
    for limit in ({"min_probability": 0.9}, {"min_count": 2}):
        assert list(lexicon_of(text, write, tmp_path, **limit)["كتب"]) == [
            "k a t a b a",
            "k a t a b",
        ]


def test_a_bare_word_list_gets_several_readings(write, tmp_path):
    lexicon = lexicon_of("كتب\nالعلم\n", write, tmp_path)
    assert {"k a t a b", "k a t a b a", "k u t u b"} <= set(lexicon["كتب"])
    assert {"gs a l ayn i l m", "l ayn i l m"} <= set(lexicon["العلم"])


def test_vowelized_units_are_the_letters_and_three_vowels(write, tmp_path):
    lexicon = lexicon_of("وَالشَّمْسُ كِتَابًا", write, tmp_path, units="vowelized", scheme="d2")
    assert lexicon["و+"] == {"w a": 1}
    assert list(lexicon["الشمس"]) == ["alef l sh sh a m s u", "alef l sh sh a m s"]
    assert "k i t a alef b a n alef" in lexicon["كتابا"]
    assert len(lines_of(tmp_path / "dict" / "nonsilence_phones.txt")) == 39


@pytest.mark.parametrize("scheme", ["d2", "d2+al", "d2+s"])
def test_morphemes_in_sequence_hold_each_word_s_phones(write, tmp_path, scheme):
    line = "وَلِلشَّعْبِ فَبِالْقَمَرِ لِلَّهِ وَاللَّهِ وَسَيَذْهَبُ لِلُّغَةِ وَاسْتَقْبَلَ بِالِاتِّصَالِ الْوَلَدُ لِلَّذِينَ وَلِلْبَيْتِ"
    lexicon = lexicon_of(line, write, tmp_path, scheme=scheme)
    words = re.findall(r"(?:\S+\+ )*\S+", Decomposer(scheme)(line))
    for morphemes, phones in zip(words, Phonemizer()(line).split(" _ "), strict=True):
        assert phones in map(" ".join, itertools.product(*map(lexicon.get, morphemes.split())))


def test_an_existing_lexicon_is_extended_and_not_touched(write, tmp_path):
    old = write("old.txt", "كتب\t0.5\tk u t i b\r\nكتب 1.0 k t b\n<cough> NSN\n")
    lexicon = lexicon_of("كَتَبَ هُنَا", write, tmp_path, extend=old)
    assert lexicon["كتب"] == {"k u t i b": 0.5, "k t b": 1}
    assert lexicon["<cough>"] == {"NSN": 1} and "h u n aa" in lexicon["هنا"]
    with pytest.raises(TextprepError, match=r"old.txt:1: the unit K is not a phoneme unit"):
        lexicon_of("هُنَا", write, tmp_path, extend=write("old.txt", "كتب K T B"))


def exported(export, write, tmp_path, text="كَتَبَ هُنَا [noise] OK", **options):
    corpus = Corpus(write("corpus.txt", text), buckwalter=options.pop("buckwalter", False))
    built = build_lexicon(corpus, tmp_path / export, export=export, **options)
    files = {p.name: lines_of(p) for p in (tmp_path / export).iterdir() if p.suffix != ".json"}
    return files, built.notes.warnings


@pytest.mark.parametrize("export", ["k2", "mfa", "htk", "sphinx", "flashlight"])
def test_each_export_can_be_extended(write, tmp_path, export):
    files, _ = exported(export, write, tmp_path)
    name = next(name for name in files if name.startswith("lexicon.") and "كتب" in str(files[name]))
    old = write("old", "\n".join(files[name]))
    again, _ = exported(export, write, tmp_path, "كُتُبٌ جِدًّا", extend=old)
    assert {line for line in files[name] if line.startswith("كتب")} == {
        line for line in again[name] if line.startswith("كتب")
    }
    assert any(line.startswith("جدا") for line in again[name])


def test_extending_keeps_mfa_s_silence_numbers_and_refuses_other_units(write, tmp_path):
    line = "ذهب\t0.5\t0.2\t1.1\t0.9\tdh a h a b"
    assert line in exported("mfa", write, tmp_path, extend=write("old", line))[0]["lexicon.dict"]
    for text, cause in (("ذَهَبَ الْوَلَدُ", "not a phoneme unit"), ("ذهب dh h b", "--units grapheme")):
        with pytest.raises(TextprepError, match=cause):
            exported("kaldi", write, tmp_path, extend=write("old", text))


def test_k2_has_no_probabilities_and_its_three_special_words(write, tmp_path):
    ((name, lines),) = exported("k2", write, tmp_path)[0].items()
    assert (name, lines[:3]) == ("lexicon.txt", ["!SIL SIL", "<SPOKEN_NOISE> SPN", "<UNK> SPN"])
    assert "كتب k a t a b a" in lines


def test_mfa_gets_tabs_lower_case_and_whole_words(write, tmp_path):
    lines = exported("mfa", write, tmp_path)[0]["lexicon.dict"]
    assert {"<unk>\t1.0\tspn", "ok\t1.0\tgs uu k a y", "كتب\t1.0\tk a t a b a"} <= set(lines)
    for damaged in ({"scheme": "d2"}, {"buckwalter": True}):
        with pytest.raises(TextprepError, match="whole words in Arabic script"):
            exported("mfa", write, tmp_path, **damaged)


def test_htk_escapes_a_first_quote_and_sums_to_one(write, tmp_path):
    lines = exported("htk", write, tmp_path, "'aAmana kataba", buckwalter=True)[0]["lexicon.dict"]
    assert "\\'Amn 0.7 gs aa m a n a" in lines and "<s> [] 1 SIL" in lines
    assert sum(float(line.split()[1]) for line in lines if line.startswith("ktb")) == pytest.approx(
        1, 1e-4
    )


def test_sphinx_numbers_variants_and_keeps_fillers_apart(write, tmp_path):
    files, _ = exported("sphinx", write, tmp_path)
    assert files["lexicon.dic"][1:3] == ["كتب k a t a b a", "كتب(2) k a t a b"]
    assert {"<s> SIL", "</s> SIL", "<sil> SIL", "[noise] +SPN+"} <= set(files["lexicon.filler"])
    assert {p for line in files["lexicon.dic"] for p in line.split()[1:]} <= set(
        files["lexicon.phone"]
    )


def test_flashlight_keeps_the_six_commonest_words_of_a_spelling(write, tmp_path):
    words = ["".join(letters) for letters in itertools.product("بپ", repeat=3)]
    text = " ".join(word for count, word in enumerate(words, 1) for _ in range(count))
    files, (warning,) = exported("flashlight", write, tmp_path, text, units="grapheme")
    assert files["lexicon.txt"] == [f"{word} b b b |" for word in words[:1:-1]]
    assert (
        files["tokens.txt"][:2] == ["-", "|"]
        and "2 pronunciations" in warning
        and words[0] in warning
    )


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


def test_probabilities_are_re_estimated_from_an_alignment(write, tmp_path):
    earlier = write(
        "lexiconp.txt", "ذهب 1 dh a h a b a\nذهب 0.25 dh a h a b\nلا 1 l aa\nلا 0.5 l a\n"
    )
    counts = write("counts.txt", "6 ذهب dh_B a_I h_I a_I b_E\nذهب dh a h a b\n9 <eps> SIL\n")
    train_pronunciations([counts], tmp_path / "dict", lexicon=earlier)
    assert lines_of(tmp_path / "dict" / "lexiconp.txt") == [
        *("ذهب 1.0 dh a h a b", "ذهب 0.5 dh a h a b a"),
        *("لا 1.0 l aa", "لا 0.5 l a"),
    ]
    with pytest.raises(TextprepError, match=r"bad\.txt:1: the lexicon does not have"):
        train_pronunciations([write("bad.txt", "لا l i\n")], tmp_path / "dict", lexicon=earlier)


def variants(lexicon, word):
    return {
        entry.pronunciation: entry.probability for entry in lexicon.entries if entry.word == word
    }


def test_a_common_word_gathers_no_noise(write, tmp_path):
    places = ["البيت", "السوق", "مدينة بعيدة", "عمله", "حيث لا يدري", "أن نام"]
    text = "\n".join(f"{verb} إلى {place}" for verb in ("ذهب", "نظرت", "") for place in places * 40)
    lexicon = build_lexicon(write("corpus.txt", text), tmp_path / "dict")
    assert set(variants(lexicon, "إلى")) == {"gs i l aa", "gs i l a"}


def test_a_typed_reading_stays_however_rare(write, tmp_path):
    text = "كَتَبَ الْوَلَدُ\n" * 300 + "كَتَّبَ الْوَلَدَ"
    assert "k a t t a b a" in variants(
        build_lexicon(write("a.txt", text), tmp_path / "dict"), "كتب"
    )


def test_an_export_without_probabilities_keeps_only_likely_variants(write, tmp_path):
    corpus = write("corpus.txt", "كَتَبَ الْوَلَدُ\n" * 30 + "كُتِبَ الدَّرْسُ")
    found = {
        (export, least): "k u t i b a"
        in variants(
            build_lexicon(
                corpus, tmp_path / f"{export}{least}", export=export, min_probability=least
            ),
            "كتب",
        )
        for export, least in (("kaldi", None), ("k2", None), ("k2", 0.01))
    }
    assert list(found.values()) == [True, False, True]


def test_no_variant_has_both_the_article_and_tanween():
    spoken = ["الْبَلَدِيَّةُ", "الْبَلَدِيَّةً", "الْتِزَامُ", "الْتِزَامٌ"]
    owners, weights = np.array([0, 0, 1, 1]), np.array([0.6, 0.4, 0.6, 0.4])
    counts = Counts(spoken, owners, np.arange(4), np.zeros(4, int), weights, np.zeros(4))
    assert without_noise(counts).spoken == [spoken[0], *spoken[2:]]
