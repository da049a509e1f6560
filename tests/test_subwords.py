import unicodedata

import pytest
import strategies
from conftest import lines_of
from hypothesis import given, settings
from sentencepiece import SentencePieceProcessor

from asr_textprep import TextprepError
from asr_textprep.backmap import Backmapper
from asr_textprep.corpus import Corpus
from asr_textprep.decompose import Decomposer
from asr_textprep.subwords import train_subwords


def load(folder):
    return SentencePieceProcessor(model_file=str(folder / "bpe.model"))


@pytest.mark.parametrize("kind", ["normalized", "d2", "vowelized", "vowelized d2"])
def test_pieces_keep_clitics_and_marks_whole_and_map_back(prepared, tmp_path, kind):
    text = prepared / f"text.{kind}"
    if kind == "vowelized d2":
        Decomposer(vowelized=True).files([prepared / "text.normalized"], text := tmp_path / "text")
    pieces = train_subwords([text], tmp_path / "units", size=200).pieces
    assert not any(unicodedata.combining(piece.lstrip("▁")[:1] or "a") for piece in pieces)
    model, backmap = load(tmp_path / "units"), Backmapper(prepared / "backmapper")
    for record in Corpus(text):
        encoded = model.encode(record.text, out_type=str)
        assert set(encoded) <= set(pieces)
        assert backmap(" ".join(encoded)) == backmap(record.text)
        assert all(f"▁{t}" in encoded for t in record.text.split() if t[-1] in "+]")


def test_a_stem_that_lacks_its_start_sign_still_joins_its_clitic():
    assert Backmapper()("▁و+ ▁ب+ ال قلم ▁و+ 2 0") == "وبالقلم و+20"


def test_the_tables_are_as_espnet_and_k2_want_them(prepared, tmp_path):
    train_subwords([prepared / "lm" / "d2.txt"], tmp_path / "units", size=80)
    model = load(tmp_path / "units")
    listed, tokens, words, lexicon, transcript = (
        lines_of(tmp_path / "units" / f"{name}.txt")
        for name in ("token_list", "tokens", "words", "lexicon", "transcript_words")
    )
    assert [*listed[:2], listed[-1]] == ["<blank>", "<unk>", "<sos/eos>"]
    assert len(set(listed)) == len(listed) == len(model) <= 80
    assert tokens[:3] == ["<blk> 0", "<sos/eos> 1", "<unk> 2"] and model.unk_id() == 2
    assert [row.split()[0] for row in (words[0], *words[-3:])] == ["<eps>", "#0", "<s>", "</s>"]
    assert "و+ ▁و+" in lexicon and transcript == lines_of(prepared / "lm" / "d2.txt")


def test_buckwalter_vowels_stay_with_their_letters(write, tmp_path):
    corpus = Corpus(write("a.txt", "wa+ kataba Alowaladu <UNK>\nkutiba\n"), buckwalter=True)
    pieces = train_subwords([corpus], tmp_path / "units").pieces
    assert {"▁wa+", "▁<UNK>"} <= set(pieces)
    assert not any(piece.lstrip("▁").startswith(tuple("aiuo")) for piece in pieces)


def test_too_small_a_size_names_the_least(prepared, tmp_path):
    with pytest.raises(TextprepError, match=r"Give \d+ or more") as refusal:
        train_subwords([prepared / "text.vowelized"], tmp_path / "units", size=20)
    least = int(str(refusal.value).split()[-3])
    assert (
        len(train_subwords([prepared / "text.vowelized"], tmp_path / "units", size=least).pieces)
        == least
    )


@settings(max_examples=40)
@given(strategies.lines)
def test_no_text_gives_a_piece_that_starts_with_a_mark(write, tmp_path, lines):
    pieces = train_subwords([write("a.txt", "\n".join(["نعم", *lines]))], tmp_path / "units").pieces
    assert not any("\u064b" <= piece.lstrip("▁")[:1] <= "\u065f" for piece in pieces)
