"""What other toolkits keep in a lexicon besides words and phones, and what Sphinx demands."""

from conftest import lines_of
from kaldi_rules import valid_lexicon

from asr_textprep.lexicon import build_lexicon


def extended(write, tmp_path, old, export):
    build_lexicon(write("a.txt", "هُنَا [noise]"), tmp_path / export, export=export, extend=old)
    return {path.name: lines_of(path) for path in (tmp_path / export).iterdir()}


def test_htk_s_output_symbols_probabilities_and_escapes_are_no_phones(write, tmp_path):
    old = write("old", "كتب [كَتَبَ] 0.75 k a t a b a sp\nكتب 0.25 k u t u b\n\\'em [] a m\n")
    files = extended(write, tmp_path, old, "kaldi")
    assert {"كتب 0.75 k a t a b a sp", "'em 1.0 a m"} <= set(files["lexiconp.txt"])
    assert files["silence_phones.txt"] == ["SIL", "SPN", "sp"]
    assert not any("[" in phone for phone in files["nonsilence_phones.txt"])
    lines = extended(write, tmp_path, old, "htk")["lexicon.dict"]
    assert {"كتب [كَتَبَ] 0.75 k a t a b a sp", "\\'em [] 1 a m"} <= set(lines)


def test_a_kaldi_dict_s_silence_phones_stay_silent(write, tmp_path):
    write("old/silence_phones.txt", "SIL\nSPN NSN\nLAU\nUNUSED\n")
    old = write("old/lexicon.txt", "كتب k a t a b a\n<noise> NSN\nhaha LAU\n")
    files = extended(write, tmp_path, old.parent, "kaldi")
    assert files["silence_phones.txt"] == ["SIL", "SPN", "LAU", "NSN", "UNUSED"]
    assert not {"LAU", "NSN"} & set(files["nonsilence_phones.txt"])
    valid_lexicon(tmp_path / "kaldi")


def test_sphinx_lists_just_the_phones_in_use_and_its_fillers_have_pluses(write, tmp_path):
    old = write("old", "كتب k a t a b a\n<cough> NSN\n++UM++ +UM+\n")
    files = extended(write, tmp_path, old, "sphinx")
    fillers = dict(line.split() for line in files["lexicon.filler"])
    assert set(fillers.values()) == {"SIL", "+SPN+", "+NSN+", "+UM+"}
    used = {phone for line in files["lexicon.dic"] for phone in line.split()[1:]}
    assert files["lexicon.phone"] == sorted({*used, *fillers.values()})
