import json

import pytest
from conftest import lines_of
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from asr_textprep import TextprepError
from asr_textprep.score import rover, score_diacritics, score_oov, score_wer
from asr_textprep.score.alignment import Task, align


@pytest.fixture
def wer(write):
    def score(*texts, name="text", **options):
        *references, hypothesis = (write(f"{i}.{name}", text) for i, text in enumerate(texts))
        return score_wer(references, hypothesis, **options)

    return score


@given(*[st.lists(st.sampled_from("abc"), max_size=9)] * 2)
def test_the_alignment_has_the_least_cost(reference, found):
    tasks = [Task([found], reference), Task([reference], found), Task([reference * 2] * 2, found)]
    pairs = align(tasks)[1]
    assert [pairs] == align(tasks[1:2]), "the rest of the batch has no say"
    assert [i for i, _ in pairs if i >= 0] == list(range(len(reference)))
    assert [j for _, j in pairs if j >= 0] == list(range(len(found)))
    cost = sum(3 if -1 in (i, j) else 4 * (reference[i] != found[j]) for i, j in pairs)
    assert cost == Levenshtein.distance(reference, found, weights=(3, 3, 4))


def test_a_tie_goes_to_substitutions_as_in_sclite(wer):
    assert wer("u a b c", "u x y a").references[0].errors == (3, 3, 0, 0)


def test_errors_by_kind_with_empty_and_missing_utterances(wer):
    (score,) = wer("u1 a b c d\nu2\nu3 e f\n", "u1 a x c\nu2 y\nu4 z\n").references
    assert (score.errors, score.errors.wer) == ((6, 1, 3, 1), pytest.approx(500 / 6))
    assert (score.utterances, score.empty, score.missing, score.extra) == (3, 1, 1, 1)
    assert score.cer == pytest.approx(100 * (3 + 1 + 3) / (7 + 3))
    assert wer("u1 a b\nu3 e f\n", "u1 a b\n", present=True).references[0].errors.wer == 0


@pytest.mark.parametrize(
    ("name", "errors"), [("none", 4), ("bare", 3), ("fold", 2), ("mgb3", 1), ("mgb2", 0)]
)
def test_named_normalisations(wer, name, errors):
    score = wer("u قَالَ: إلى مدرسة مسؤول", "u قال الى مدرسه مسئول", normalize=name)
    assert (score.normalization, score.references[0].errors.substitutions) == (name, errors)


def test_a_word_is_right_if_any_reference_has_it(wer):
    score = wer("u a b c d", "u a x d e", "u a x c")
    assert [own.errors.wer for own in score.references] == [50, 50]
    assert score.combined == (3, 0, 0, 0)


def test_the_interval_and_the_paired_test(write):
    def system(name, wrong):
        return write(name, "".join(f"u{i} a {'x' if i in wrong else 'b'}\n" for i in range(200)))

    reference, ours = system("r.text", ()), system("a.text", range(40))
    clear = score_wer([reference], ours, versus=system("b.text", range(60)))
    assert clear.references[0].interval == pytest.approx((7.3, 12.8), abs=0.5)
    assert clear.comparison.difference == -5 and clear.comparison.p_value < 0.001
    assert (
        score_wer([reference], ours, versus=system("c.text", range(50, 92))).comparison.p_value
        > 0.5
    )


def test_timed_words_are_scored_by_the_segment_of_their_middle(write):
    stm = write(
        "r.stm", "r A s 0 2 a b\nr A s 2 4 IGNORE_TIME_SEGMENT_IN_SCORING\nr A s 4 6 <o,f0> c\n"
    )
    ctm = write("h.ctm", "r A 0 1 a\nr A 1.2 1 b\nr A 2.5 1 noise\nr A 3.8 1 c\nr A 7 1 late\n")
    assert score_wer([stm], ctm).references[0].errors == (3, 0, 0, 1)


@pytest.mark.parametrize(
    ("reference", "hypothesis", "name", "cause"),
    [
        ("a\nb\n", "a\n", "txt", "line by line"),
        ("u1 a", "v1 a", "text", "share no utterance id"),
        ("u1 a\nu1 b", "u1 a", "text", "repeated"),
        ("u1", "u1 a", "text", "no words"),
        ("u وقال للولد وبه", "u و+ قال ل+ الولد و+ به", "text", "backmap"),
        ("u " + "a " * 5001, "u a", "text", "over 5,000 words"),
        ("{ a / b } (u)", "a (u)", "trn", "alternatives in braces"),
    ],
    ids=range(7),
)
def test_what_cannot_be_scored_is_named(wer, reference, hypothesis, name, cause):
    with pytest.raises(TextprepError, match=cause):
        wer(reference, hypothesis, name=name)


def test_a_ctm_is_scored_in_order_of_time_under_its_recording_s_name(write):
    ctm = write("h.ctm", "r A 0.5 0.3 b\nr A 0.1 0.3 a\n")
    for reference in (write("r.text", "r a b"), write("r.stm", "r A s 0 2 a b")):
        assert score_wer([reference], ctm).references[0].errors.wer == 0


def test_the_command_shows_alignments_and_names_its_normalisation(cli, write):
    files = write("r.text", "u a b c"), write("h.text", "u a x")
    shown = cli("score", "wer", *files, "--alignments").stdout
    assert "u a [-b-] [-c-]{+x+}" in shown and "WER 66.67" in shown and "[normalize: bare]" in shown
    assert (
        json.loads(cli("score", "wer", *files, "--json").stdout)["references"][0]["errors"][
            "deletions"
        ]
        == 1
    )


def test_oov_rates_by_size_and_equation_2(write):
    train, test = write("train.txt", "و+ a و+ a و+ b c"), write("test.txt", "و+ a b d")
    rows = score_oov(train, test, sizes=[2, 100])
    assert [(row.size, row.oov_rate) for row in rows] == [(2, 50), (4, 25)]
    assert rows[1].normalized_oov_rate == pytest.approx(25 * 4 / 3)


def test_diacritics_under_each_convention(write):
    reference = write("r.txt", "كَتَبَ مِنَ الشَّمْسِ كِتَاباً جون 12 ، نَفْطٌ/نِفْطٌ")
    found = write("h.txt", "كُتُبٌ مِنْ\nالشَمْسُ كِتابًا جُونْ نِفْطٌ")
    score = score_diacritics(reference, found)
    strict, spoken, abandah = score.rates.values()
    assert (strict.words, strict.letters, strict.figures["wer"]) == (6, 21, pytest.approx(500 / 6))
    assert spoken.figures == pytest.approx(
        {"der": 400 / 18, "wer": 40, "der_stem": 200 / 13, "wer_stem": 20}
    )
    assert (abandah.words, abandah.letters, abandah.figures["wer"]) == (8, 23, 50)
    assert (spoken.distribution(True), spoken.distribution(False)) == ([50, 0, 50], [0, 0, 0])
    assert score.confusions["\u064e", "\u064f", False] == 2


def test_a_missing_word_is_wrong_and_a_respelled_one_is_compared(write):
    score = score_diacritics(write("r.txt", "إِلَى هُنَا الْآنَ"), write("h.txt", "اِلَى الْآنَ"))
    assert (score.unaligned, score.respelled, score.rates["strict"].figures["wer"]) == (
        1,
        1,
        pytest.approx(100 / 3),
    )


def test_rover_votes_on_text(write, tmp_path):
    texts = ["u1 a b c\nu2\n", "u1 a x c d\nu2 e\nu3 f\n", "u2 e\nu1 a b d\n"]
    notes = rover([write(f"{i}.text", text) for i, text in enumerate(texts)], tmp_path / "out")
    assert lines_of(tmp_path / "out") == ["u1 a b c d", "u2 e", "u3 f"]
    assert len(notes.warnings) == 2


def test_rover_weighs_confidences_and_averages_times(write, tmp_path):
    first = write("a.ctm", "r 1 0.0 0.4 a 0.9\nr 1 0.5 0.4 b 0.4\nr 1 5 1 noise 0.2\n")
    second = write("b.ctm", "r 1 0.1 0.4 a 0.7\nr 1 0.5 0.5 c 0.8\n")
    rover([first, second], tmp_path / "out")
    assert lines_of(tmp_path / "out") == ["r 1 0.05 0.40 a 0.800", "r 1 0.50 0.50 c 0.800"]
    rover([first, second], tmp_path / "out", alpha=1)
    assert [line.split()[4] for line in lines_of(tmp_path / "out")] == ["a", "b", "noise"]


def test_rover_refuses_to_mix_formats_or_units(write):
    words = write("a.text", "u وقال للولد وبه")
    with pytest.raises(TextprepError, match="confidences outside"):
        rover([write("a.ctm", "u 1 0 1 a 0.9"), write("b.ctm", "u 1 0 1 b 40")])
    with pytest.raises(TextprepError, match="one format"):
        rover([words, write("b.ctm", "u 1 0 1 a")])
    with pytest.raises(TextprepError, match="backmap"):
        rover([words, write("b.text", "u و+ قال ل+ الولد و+ به")])


def test_marks_are_scored_by_id(write):
    right, found = write("a.text", "a قَالَ\nb نَعَمْ\n"), write("b.text", "b نَعَمْ\na قَالَ\n")
    assert score_diacritics(right, found).rates["strict"].figures["wer"] == 0


def test_buckwalter_is_not_folded_unawares(write):
    with pytest.raises(TextprepError, match="--buckwalter"):
        score_wer([write("a.text", "a Al>mr\n")], write("b.text", "a AlAmr\n"), normalize="mgb3")
