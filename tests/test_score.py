import json
import random
import tracemalloc
from unittest.mock import patch

import pytest
from conftest import lines_of
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from asr_textprep import TextprepError
from asr_textprep.corpus import Corpus
from asr_textprep.score import alignment, lattice, rover, score_diacritics, score_oov, score_wer
from asr_textprep.score.alignment import LEVENSHTEIN, MR_WER, SCLITE, Task, align, paired


@pytest.fixture
def wer(write):
    def score(*texts, name="text", **options):
        *references, hypothesis = (write(f"{i}.{name}", text) for i, text in enumerate(texts))
        return score_wer(references, hypothesis, **options)

    return score


def counts(score):
    return score.references[0].errors


def jsonl(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


COSTS = st.sampled_from([SCLITE, MR_WER, LEVENSHTEIN])
WORDS = st.lists(st.sampled_from("abc"), max_size=25)


@given(WORDS, WORDS, COSTS)
def test_the_alignment_has_the_least_cost(reference, found, costs):
    tasks = [Task([found], reference), Task([reference], found), Task([reference * 2] * 2, found)]
    edits = align(tasks, costs)[1]
    assert [edits] == align(tasks[1:2], costs), "the rest of the batch has no say"
    pairs = paired(edits, reference, found, "")
    assert ["".join(side) for side in zip(("", ""), *pairs, strict=True)] == [
        "".join(reference),
        "".join(found),
    ]
    assert [edit == "C" for edit in edits] == [first == second for first, second in pairs]
    cost = sum({"C": 0, "S": costs.substitution}.get(edit, costs.gap) for edit in edits)
    weights = (costs.gap, costs.gap, costs.substitution)
    assert cost == Levenshtein.distance(reference, found, weights=weights)


@given(st.lists(st.tuples(*[st.sampled_from(["a", "b", "c", ""])] * 2), min_size=1), WORDS, COSTS)
def test_an_alignment_in_blocks_is_that_of_the_whole_table(slots, found, costs):
    task = Task([[first or "d" for first, _ in slots], [second for _, second in slots]], found)
    whole = align([task, task], costs)[0]
    with patch.multiple(alignment, _TABLE_CELLS=6, _CHECKPOINTS=3):
        assert align([task], costs) == [whole]


def talk(words):
    """A talk, and a hypothesis with one error of each kind in every hundred words."""
    right = [f"w{n}" for n in random.Random(0).choices(range(3000), k=words)]
    errors = {10: "x", 40: "", 70: "{} y"}
    return " ".join(right), " ".join(
        errors.get(n % 100, "{}").format(w) for n, w in enumerate(right)
    )


def test_an_hour_s_talk_is_scored_in_little_memory(wer):
    right, found = talk(8000)
    tracemalloc.start()
    score = wer(f"u {right}", f"u {found}")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert counts(score) == (8000, 80, 80, 80) and peak < 30_000_000


def test_a_long_talk_may_have_alternatives(wer):
    right, found = talk(1000)
    with patch.object(lattice, "_CELLS", 1000):
        score = wer(f"{{ a / b c }} {right} {{ d / @ }} (u)", f"b c {found} (u)", name="trn")
    assert counts(score) == (1002, 10, 10, 10)


def test_an_hour_s_talk_is_voted_on(write, tmp_path):
    right, found = talk(8000)
    files = [write(f"{n}.text", f"u {text}") for n, text in enumerate([found, right, right])]
    rover(files, tmp_path / "out")
    assert lines_of(tmp_path / "out") == [f"u {right}"]


@pytest.mark.parametrize(
    ("reference", "hypothesis", "errors"),
    [
        ("عام 2017", "عام 2017.", 0),
        ("Zoom", "«zoom»،", 0),
        ("École don't e-mail", "école Don’t e mail", 0),
        ("1,000 (25%) 2017-2018", "١٠٠٠ 25 2017 2018", 0),
        ("<UNK> [noise]", "<unk>, [NOISE]", 0),
        ("و3.5", "و3.5.", 0),
        ("3.5", "35", 1),
        ("10:30", "10.30", 1),
        ("C++", "C", 1),
    ],
)
def test_punctuation_and_case_are_no_errors(wer, reference, hypothesis, errors):
    assert counts(wer(f"u قال {reference}", f"u قال {hypothesis}")).total == errors


def test_case_counts_under_none_and_in_buckwalter(wer, write):
    assert counts(wer("u Zoom", "u zoom", normalize="none")).total == 1
    files = write("r.text", "u AlHrb Al>wlY"), write("h.text", "u Alhrb Al>wlY")
    right, found = (Corpus(path, buckwalter=True) for path in files)
    assert counts(score_wer([right], found)) == (2, 1, 0, 0)
    undeclared = score_wer(files[:1], files[1])
    assert (undeclared.normalization, counts(undeclared)) == ("none", (2, 1, 0, 0))


def test_the_leaderboard_s_normalisation_and_costs(wer):
    score = wer(
        "u و قَالَ: أ-ب سماء ڤيديو ٢٥ إلى", "u وقال اب سما فيديو 25 الي", normalize="leaderboard"
    )
    assert counts(score) == (6, 1, 0, 0)
    texts = "u a b c d e", "u x y z a b"
    assert (counts(wer(*texts, normalize="leaderboard")).total, counts(wer(*texts)).total) == (5, 6)


# Each count is sclite's, with -D and -F where the preset is mgb2.
@pytest.mark.parametrize(
    ("reference", "hypothesis", "normalize", "errors"),
    [
        ("قال { نعم / لا } ثم ذهب", "قال لا ثم ذهب", "bare", (4, 0, 0, 0)),
        ("قال {نعم/لا} ثم ذهب", "قال لا ثم ذهب", "none", (4, 0, 0, 0)),
        ("{ a b / @ } c", "c", "bare", (1, 0, 0, 0)),
        ("{a/{b/c d}} c", "c d c", "bare", (3, 0, 0, 0)),
        ("{ a / } c", "c", "bare", (2, 0, 1, 0)),
        ("a b", "{ x / a } b", "bare", (2, 0, 0, 0)),
        ("a / b @ c", "a / b c", "none", (4, 0, 0, 0)),
        ("a (b) c", "a c", "bare", (3, 0, 1, 0)),
        ("a (b) c", "a c", "mgb2", (3, 0, 0, 0)),
        ("a (b) c", "a x c", "mgb2", (3, 1, 0, 0)),
        ("(ab-) c -cd", "abx (q) c xcd", "mgb2", (4, 0, 0, 0)),
        ("مدر- c", "مكتب c", "mgb2", (2, 1, 0, 0)),
    ],
)
def test_nist_markup(wer, reference, hypothesis, normalize, errors):
    assert (
        counts(wer(f"{reference} (u)", f"{hypothesis} (U)", name="trn", normalize=normalize))
        == errors
    )


@pytest.mark.parametrize("text", ["{ nEm / $Ay} } {bn", "{nEm/$Ay}} {bn"])
def test_alternatives_in_buckwalter(write, text):
    files = write("r.trn", f"{text} (u)"), write("h.trn", "$Ay} {bn (u)")
    right, found = (Corpus(path, buckwalter=True) for path in files)
    assert counts(score_wer([right], found)) == (2, 0, 0, 0)


ALT = "r A * * <ALT_BEGIN>\nr A 0 1 x\nr A * * <ALT>\nr A 0 1 {}\nr A * * <ALT_END>\n"


@pytest.mark.parametrize(
    ("stm", "ctm", "errors"),
    [
        ("r A s 0 2 a\nr A t 0 2 b", "r A 0 1 a\nr A 1 1 b", (2, 0, 1, 1)),
        ("r A s 0 9 a c\nr A t 2 4 b", "r A 0 1 a\nr A 2 1 b\nr A 5 1 c", (3, 0, 1, 1)),
        ("Rec A s 0 2 a", "REC a 0 1 a", (1, 0, 0, 0)),
        (
            "r A s 0 2 x ignoretimesegmentinscoring\nr A s 2 4 a",
            "r A 0 1 y\nr A 2 1 a",
            (1, 0, 0, 0),
        ),
        ("r A s 0 2 a b", ALT.format("a") + "r A 1 1 b", (2, 0, 0, 0)),
        ("r A s 0 2 b", ALT.format("@") + "r A 1 1 b", (1, 0, 0, 0)),
    ],
    ids=["same times", "nested", "case", "ignored", "alternatives", "no word"],
)
def test_segments_are_counted_as_in_sclite(write, stm, ctm, errors):
    assert counts(score_wer([write("r.stm", stm)], write("h.ctm", ctm))) == errors


def test_a_filter_keeps_a_ctm_s_alternatives(cli, write):
    assert cli("normalize", write("h.ctm", ALT.format("@"))).stdout == ALT.format("@")


@pytest.mark.parametrize(
    ("name", "reference", "hypothesis"),
    [
        ("txt", "utt1 قال نعم\nutt2 ذهب هو\n", "utt2 ذهب هي\nutt1 قال لا\n"),
        (
            "jsonl",
            jsonl({"id": 1, "text": "a b"}, {"id": 2, "text": "c d"}),
            jsonl({"id": 2, "text": "c x"}, {"id": "1", "text": "a x"}),
        ),
        ("csv", "utterance_id,text\n1,a b\n2,c d\n", "utterance_id,hypothesis\n2,c x\n1,a x\n"),
    ],
    ids=range(3),
)
def test_utterances_are_paired_by_id(wer, name, reference, hypothesis):
    assert counts(wer(reference, hypothesis, name=name)) == (4, 2, 0, 0)


def test_position_decides_only_without_ids_or_on_request(write):
    named, plain = write("r.text", "u1 a b\nu2 c d\n"), write("h.txt", "a b\na d\n")
    with pytest.raises(TextprepError, match="--in-order"):
        score_wer([named], plain)
    assert counts(score_wer([named], plain, in_order=True)) == (4, 1, 0, 0)
    assert counts(score_wer([write("r.csv", "text\na b\n\nc d\n")], plain)) == (4, 1, 0, 0)


def test_a_prediction_manifest_holds_both_sides(cli, write):
    rows = [
        {
            "audio_filepath": "a.wav",
            "text": "a b",
            "pred_text": "a x",
            "mine": "a b",
            "city": "Fez",
        },
        {"audio_filepath": "a.wav", "text": "c d", "pred_text": "", "mine": "c", "city": "Sur"},
    ]
    path = write("pred.json", jsonl(*rows))
    assert counts(score_wer([path])) == counts(score_wer([path], path)) == (4, 1, 2, 0)
    assert counts(score_wer([path], hyp_column="mine")) == (4, 0, 1, 0)
    assert score_wer([path], by="city").references[0].by_group == {
        "Fez": (2, 1, 0, 0),
        "Sur": (2, 0, 2, 0),
    }
    assert "WER 75.00" in cli("score", "wer", path).stdout
    reference, found = write("r.json", jsonl(rows[0])), write("h.json", jsonl(rows[0]))
    assert "WER 50.00" in cli("score", "wer", reference, found, "--column", "text").stdout
    with pytest.raises(TextprepError, match="--hyp-column"):
        score_wer([write("plain.json", jsonl({"text": "a"}))])


def test_a_table_of_hypotheses_is_known_by_its_column(cli, write):
    right = write("r.text", "u1 a b\nu2 c\n")
    for text in ("utt_id,pred_text\nu2,c\nu1,a\n", "id\thyp\nu2\tc\nu1\ta\n"):
        (score,) = score_wer([right], write("decoded.out", text)).references
        assert (score.errors, score.extra) == ((3, 0, 1, 0), 0)
        assert "WER 33.33" in cli("score", "wer", right, "-", stdin=text).stdout


def test_mgb_s_words_stay_whole(write):
    files = write("r.text", "u @@LATو(how EbArpEn"), write("h.text", "u x y")
    right, found = (Corpus(path, buckwalter=True) for path in files)
    assert counts(score_wer([right], found, normalize="mgb3")) == (2, 2, 0, 0)


def test_alternatives_past_the_limit_are_refused(wer):
    text = f"{{ {' / '.join('a' * 900)} }} " * 2 + "(u)"
    with pytest.raises(TextprepError, match="too many words in its alternatives"):
        wer(text, text, name="trn")


def test_confusions_speakers_and_rows(cli, write, tmp_path):
    files = write("text", "u1 a b\nu2 b c\nu3\n"), write("h.text", "u1 a x\nu2 x\nu3 y\n")
    write("utt2spk", "u1 amal\nu2 amal\nu3 badr\n")
    options = "--by", "speaker", "--confusions", "9", "--rows", tmp_path / "rows"
    (figures,) = json.loads(cli("score", "wer", *files, *options, "--json").stdout)["references"]
    assert figures["confusions"] == [["b", "x", 1], ["b", "", 1], ["c", "x", 1], ["", "y", 1]]
    assert {name: own["wer"] for name, own in figures["groups"].items()} == {
        "amal": 75,
        "badr": None,
    }
    rows = [json.loads(line) for line in lines_of(tmp_path / "rows")]
    assert [(row["id"], row["wer"]) for row in rows] == [("u1", 50), ("u2", 100), ("u3", None)]
    assert "[-b-]{+x+}" in cli("score", "wer", *files, *options).stdout


def test_the_multi_reference_wer_is_the_official_one(wer):
    """A substitution costs two gaps, and deletions agree only after equally many others."""
    assert wer("u a b c", "u a b c", "u x y a").combined == (3, 0, 2, 2)
    assert wer("u x a y b", "u a y b", "u a b").combined == (2, 0, 0, 0)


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
        ("u " + "a " * 100_001, "u a", "text", "over 100,000 words"),
        ("{ a / b (u)", "a (u)", "trn", "not closed"),
        ("r A 0 1 a", "r A * * <ALT_BEGIN>\nr A 0 1 a", "ctm", "<ALT_END>"),
        ("17 قال\n4 ذهب", "4 ذهب\n17 قال", "txt", "--format kaldi"),
        ("talk1 قال", "talk1 قال", "txt", "--format kaldi"),
        ("take,text\n7,a\n3,b", "take,text\n3,b\n7,a", "csv", "--id-column take"),
    ],
    ids=range(11),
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


def test_the_first_system_wins_a_tie_against_an_insertion(write, tmp_path):
    files = write("a.text", "u1 a c\nu2 a b c\n"), write("b.text", "u2 a c\nu1 a b c\n")
    rover(files, tmp_path / "out")
    assert lines_of(tmp_path / "out") == ["u1 a c", "u2 a b c"]


def test_rover_and_diacritics_never_pair_ids_by_line(write, tmp_path):
    texts = "utt1 قَالَ\nutt2 نَعَمْ\n", "utt2 نَعَمْ\nutt1 قَالَ\n"
    first, second = (write(f"{n}.txt", text) for n, text in enumerate(texts))
    rover([first, second, second], tmp_path / "out")
    assert lines_of(tmp_path / "out") == lines_of(first)
    assert score_diacritics(first, second).unaligned == 0
    doubtful = [write(f"{n}.txt", text.replace("utt", "")) for n, text in enumerate(texts)]
    with pytest.raises(TextprepError, match="--format kaldi"):
        rover(doubtful)
    with pytest.raises(TextprepError, match="--format kaldi"):
        score_diacritics(*doubtful)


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
