import random
import resource
import subprocess
import sys

import kenlm  # camel-tools brings it
import numpy as np
import pytest
from kaldi_rules import valid_arpa

from asr_textprep import TextprepError
from asr_textprep.lm import load_lm, score_lines, score_lm, train_lm
from asr_textprep.ngram import Workspace, workspace

# As other toolkits write them: a header, spaces, missing back-offs, a 3-gram without its suffix.
FOREIGN_ARPA = """made by another toolkit

\\data\\
ngram  1=   5
ngram 2=2
ngram 3=1

\\1-grams:
-0.7 b
-0.5\ta\t-0.25
-inf\t<s>\t-0.125
-0.6  </s>
-2\t<unk>

\\2-grams:
-0.2\ta </s>
-0.1\t<s> a\t-0.5

\\3-grams:
-3e-1\t<s> a b

\\end\\
"""


def text(seed, words, lines=200):
    rng = random.Random(seed)
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    return "".join(" ".join(rng.choices(words, weights, k=6)) + "\n" for _ in range(lines))


@pytest.fixture
def sources(write):
    """Two texts with different habits, and a dev text that is three quarters like the first."""
    first, second = "abcdefgh", "lkjihg"
    dev = write("dev.txt", text(3, first, 150) + text(4, second, 50))
    return write("first.txt", text(1, first)), write("second.txt", text(2, second, 2000)), dev


def test_reserved_tokens_in_the_text_do_not_reach_the_model(write, tmp_path):
    corpus = write("lm.txt", "<s> a <unk> #0 b </s>\n\n<eps> <UNK>\n")
    model = train_lm([corpus], tmp_path / "lm.arpa.gz", order=2)
    assert model.counts[0] == len(["<UNK>", "<s>", "</s>", "a", "b"])
    assert model.notes.counts.total() == 4
    assert ("a", "<UNK>") in valid_arpa(tmp_path / "lm.arpa.gz")


def test_words_past_the_vocabulary_limit_are_the_unknown_word(write, tmp_path):
    train_lm([write("lm.txt", "c a b a b d a")], tmp_path / "lm.arpa", order=2, vocab_size=2)
    ngrams = valid_arpa(tmp_path / "lm.arpa")
    assert {ngram[0] for ngram in ngrams} == {"<UNK>", "<s>", "</s>", "a", "b"}
    assert ("b", "<UNK>") in ngrams


def test_a_small_source_keeps_its_words_in_an_interpolated_vocabulary(sources, tmp_path):
    train_lm(sources[:2], tmp_path / "lm.npz", weights=[1, 1], vocab_size=2)
    assert load_lm(tmp_path / "lm.npz").words[3:] == ["a", "l"]


def test_tuned_weights_beat_pooling_and_other_weights(sources, tmp_path):
    *texts, dev = sources
    tuned = train_lm(texts, tmp_path / "lm.arpa", order=2, dev=dev)
    assert tuned.weights == pytest.approx([0.8, 0.2], abs=0.1)
    assert score_lm(tmp_path / "lm.arpa", dev).per_word == pytest.approx(tuned.perplexity.per_word)
    for weights in (None, [1, 1], [30, 1]):
        train_lm(texts, tmp_path / "other.arpa", order=2, weights=weights)
        assert score_lm(tmp_path / "other.arpa", dev).per_word > tuned.perplexity.per_word


@pytest.mark.parametrize("name", ["second.arpa.gz", "second.npz", "second.lm"])
def test_a_model_file_can_stand_for_its_text(sources, tmp_path, name):
    first, second, dev = sources
    train_lm([second], tmp_path / name, order=3)
    from_text = train_lm([first, second], tmp_path / "a.arpa", order=3, dev=dev)
    from_model = train_lm([first, tmp_path / name], tmp_path / "b.arpa", order=3, dev=dev)
    assert from_model.counts == from_text.counts
    # They differ in the floor for unseen words, which the file spread over fewer of them.
    assert from_model.perplexity.per_word == pytest.approx(from_text.perplexity.per_word, 0.02)
    with pytest.raises(TextprepError, match="--dev FILE or --weights"):
        train_lm([first, tmp_path / name], tmp_path / "c.arpa")


def test_a_model_s_words_past_the_limit_go_to_the_unknown_word(sources, tmp_path):
    train_lm(sources[:1], tmp_path / "all.npz", order=1)
    scores = [
        train_lm([source], tmp_path / "lm.npz", order=1, vocab_size=3, dev=sources[0]).perplexity
        for source in (sources[0], tmp_path / "all.npz")
    ]
    assert scores[0].per_word == pytest.approx(scores[1].per_word, 0.01)


def test_a_closed_vocabulary_cannot_score_a_new_word(write):
    closed = FOREIGN_ARPA.replace("-2\t<unk>\n", "").replace("1=   5", "1=4")
    with pytest.raises(TextprepError, match="no <unk>, so it cannot score z"):
        score_lm(write("closed.arpa", closed), write("dev.txt", "a z"))


def test_kenlm_gives_our_scores(sources, tmp_path):
    *texts, dev = sources
    ours = train_lm(texts, tmp_path / "lm.arpa", dev=dev, vocab_size=9, prune=1).perplexity
    theirs = kenlm.Model(str(tmp_path / "lm.arpa"))
    assert ours.unknown_tokens
    assert sum(map(theirs.score, dev.read_text().splitlines())) == pytest.approx(
        ours.log_prob, 1e-5
    )


@pytest.mark.parametrize("line", ["و+ ل+ الشعب C++ حق", "w+ l+ Al$Eb C++ Hq", "وَ+ لِ+ الشَّعْبِ + حَقٌّ"])
def test_a_proclitic_is_a_token_but_not_a_word(write, tmp_path, line):
    corpus = write("d2.txt", line)
    result = train_lm([corpus], tmp_path / "lm.npz", dev=corpus).perplexity
    assert (result.words, result.tokens) == (3, 5)
    assert result.per_word**4 == pytest.approx(result.per_token**6)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_another_toolkit_s_arpa_file(write, newline):
    model = write("other.arpa", FOREIGN_ARPA.replace("\n", newline))
    result = score_lm(model, write("dev.txt", "a b z\na"))
    assert result.log_prob == pytest.approx((-0.1 - 0.3 - 2 - 0.6) + (-0.1 - 0.5 - 0.2))
    assert (result.unknown_tokens, result.unknown_log_prob) == (1, -2)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("\\data\\", "", "no .data"),
        ("\\end\\", "", "expected .end"),
        ("ngram 2=2", "ngram 2=3", ":19: expected one of the 3 declared 2-grams"),
        ("ngram 2=2", "ngram 2=1", ":17: expected .3-grams"),
        ("a </s>", "a z", ":16: the word 'z'"),
        ("-0.2\t", "nan\t", "not a number"),
        ("<s> a b", "b a b", "'b a b' is listed, but not its start"),
    ],
)
def test_a_damaged_arpa_file_is_refused_by_name(write, old, new, cause):
    with pytest.raises(TextprepError, match=f"other.arpa.*{cause}"):
        load_lm(write("other.arpa", FOREIGN_ARPA.replace(old, new)))


def test_a_damaged_or_newer_binary_model_is_refused_by_name(sources, tmp_path):
    path = tmp_path / "lm.npz"
    train_lm(sources[:1], path)
    whole, arrays = path.read_bytes(), dict(np.load(path))
    for damaged in (b"", whole[:-100], whole[:5000] + b"?" + whole[5001:]):
        path.write_bytes(damaged)
        with pytest.raises(TextprepError, match=r"lm\.npz is damaged"):
            load_lm(path)
    np.savez(path, **arrays | {"ngram_format": 2})
    with pytest.raises(TextprepError, match="format 2"):
        load_lm(path)


def test_a_dev_text_among_the_sources_is_refused(sources, tmp_path):
    with pytest.raises(TextprepError, match="also a source"):
        train_lm(sources, tmp_path / "lm.arpa", dev=sources[2])


def test_each_line_has_kenlm_s_score(sources, write, tmp_path):
    train_lm(sources[:1], tmp_path / "lm.arpa", order=3)
    lines = {"u1-1": "a b c", "u1-2": "", "u1-3": "w+ a z", "u2-1": "a"}
    nbest = write("nbest.text", "".join(f"{id_} {line}\n" for id_, line in lines.items()))
    scores = list(score_lines(tmp_path / "lm.arpa", nbest))
    theirs = kenlm.Model(str(tmp_path / "lm.arpa"))
    assert {s.id: s.log_prob for s in scores} == pytest.approx(
        {id_: theirs.score(line) for id_, line in lines.items()}, 1e-5
    )
    sizes = [(s.line, s.words, s.tokens, s.unknown_tokens) for s in scores]
    assert sizes == [(1, 3, 3, 0), (2, 0, 0, 0), (3, 2, 3, 2), (4, 1, 1, 0)]


@pytest.mark.parametrize("prune", [0, 2])
def test_the_dev_text_is_scored_as_by_the_written_model(sources, tmp_path, prune):
    first, _, dev = sources
    on_dev = train_lm([first], tmp_path / "lm.npz", order=5, prune=prune, dev=dev).perplexity
    assert on_dev == score_lm(tmp_path / "lm.npz", dev)


@pytest.mark.parametrize("size", ["1.5G", "1536m", " 1.5 GB", "1.5GiB", "1572864K", 3 << 29])
def test_a_size_as_people_type_it(size):
    assert Workspace(size).limit == 3 << 29


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"memory": "2"}, "with its unit"),
        ({"memory": "-1G"}, "with its unit"),
        ({"memory": "10M"}, "needs about .*M of memory, and the limit is 10M"),
        ({"temp_dir": "nowhere"}, "nowhere: no such folder"),
    ],
)
def test_unusable_room_is_refused(sources, tmp_path, options, cause):
    with pytest.raises(TextprepError, match=cause):
        train_lm(sources[:1], tmp_path / "lm.arpa", **options)


def test_a_model_file_too_large_for_memory_is_refused_by_its_header(sources, write, tmp_path):
    large = write("large.arpa", FOREIGN_ARPA.replace("ngram 3=1", "ngram 3=99999993"))
    with pytest.raises(TextprepError, match=r"interpolating 100,000,000 n-grams needs.*--prune"):
        train_lm([sources[0], large], tmp_path / "lm.arpa", weights=[1, 1], memory="1G")


def test_what_must_be_in_memory_is_refused_if_too_large(sources, write, tmp_path, monkeypatch):
    monkeypatch.setattr(Workspace, "spare", workspace._LEAST_SPARE + 10_000)
    train_lm(sources[:2], tmp_path / "pooled.arpa")
    with pytest.raises(TextprepError, match=r"interpolating .* n-grams needs.*Raise --memory"):
        train_lm(sources[:2], tmp_path / "lm.arpa", weights=[1, 1])
    with pytest.raises(TextprepError, match=r"vocabulary, at 1,003 words after 100% of .*many.txt"):
        train_lm([write("many.txt", " ".join(map(str, range(1000))))], tmp_path / "lm.arpa")
    assert not list(tmp_path.glob("*lm.arpa*"))


def test_a_full_disk_is_named_and_leaves_nothing(sources, tmp_path):
    """A limit on the size of files stands in for the disk."""
    command = [sys.executable, "-B", "-m", "asr_textprep", "train", "lm", sources[1], "-o"]
    run = subprocess.run(
        [*command, tmp_path / "new/lm.arpa"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
        capture_output=True,
        text=True,
    )
    assert run.returncode == 1
    assert f"error: cannot write temporary files in {tmp_path / 'new'}" in run.stderr
    assert not (tmp_path / "new").exists()
