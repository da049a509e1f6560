"""Files as other programs save them."""

import json

import pytest
from conftest import lines_of

from asr_textprep.corpus import Corpus
from asr_textprep.errors import TextprepError
from asr_textprep.normalize import Normalizer
from asr_textprep.score import rover, score_wer

LAYOUTS = {
    "txt.done.data": '( ar_0001 "{0}" )\n( ar_0002 "{1}" )\n',
    "orthographic-transcript.txt": '"ARA NORM  0002.wav" "{0}"\n"ARA NORM  0003.wav" "{1}"\n',
    "whisper.txt": "[00:00.000 --> 00:02.500]  {0}\n[01:00:02.500 --> 01:00:04.000]  {1}\n",
    "faster.txt": "[0.00s -> 2.50s] {0}\n[2.50s -> 4.00s] {1}\n",
    "interview.txt": "[00:01:05] {0}\n\n{1}\n",
    "labels.txt": "0.000000\t1.500000\t{0}\n1.500000\t3.250000\t{1}\n",
    "captions.sbv": "0:00:01.000,0:00:02.000\n{0}\n\n0:00:03.000,0:00:04.000\n{1}\n",
    "auto.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000 align:start\n \n{0}\n\n"
    "00:02.000 --> 00:03.000 align:start\n \n{1}\n",
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_ids_and_times_are_not_read_out(write, name):
    path = write(name, LAYOUTS[name].format("عندي 3 كتب!", "ثم عاد."))
    Normalizer().files([path], path)
    assert path.read_text("utf-8") == LAYOUTS[name].format("عندي ثلاثة كتب", "ثم عاد")


def test_a_prompt_keeps_its_id_and_its_escapes(write):
    line = '( a1 "قال \\"نعم\\"" )\n'
    path = write("prompts", line)
    assert [(own.id, own.text) for own in Corpus(path)] == [("a1", 'قال "نعم"')]
    Normalizer("tts").files([path], path)
    assert path.read_text("utf-8") == line


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", "ذهب الولد\n".encode().decode("mac-roman"), ":1: .* Mac Roman"),
        ("a.json", '[\n  {\n    "text": "نعم"\n  }\n]\n', ":1: starts a JSON array"),
        ("a.data", '( a "نعم" )\n( b "لا" )\n( c نعم )\n', ":3: is not"),
    ],
)
def test_the_cause_is_named(write, name, text, cause):
    with pytest.raises(TextprepError, match=cause):
        list(Corpus(write(name, text)))


@pytest.mark.parametrize("header", [",text", '"","text"'])
def test_an_untitled_index_in_another_order_is_not_passed_over(write, header):
    reference = write("ref.csv", f"{header}\n0,قال\n1,ذهب\n2,جاء\n")
    shuffled = write("hyp.csv", f"{header}\n2,جاء\n0,قال\n1,ذهب\n")
    with pytest.raises(TextprepError, match="--id-column 'Unnamed: 0'"):
        score_wer([reference], shuffled)
    first, second = (Corpus(path, id_column="Unnamed: 0") for path in (reference, shuffled))
    assert score_wer([first], second).references[0].errors == (3, 0, 0, 0)
    renumbered = write("new.csv", f"{header}\n7,قال\n8,ذهب\n9,جاء\n")
    assert score_wer([reference], renumbered).references[0].errors == (3, 0, 0, 0)


def test_channels_with_other_names_are_shown(write):
    with pytest.raises(TextprepError, match="'talk A' and 'talk 1'"):
        score_wer([write("r.stm", "talk A s 0 2 نعم\n")], write("h.ctm", "talk 1 0 1 نعم\n"))


def test_rover_votes_on_the_predictions_of_manifests(write, tmp_path):
    def row(offset, words):
        return {"audio_filepath": "a.wav", "offset": offset, "text": "x", "pred_text": words}

    systems = [
        [row(0, "قال لا"), row(2.5, "ذهب")],
        [row(2.5, "جاء"), row(0, "قال نعم")],
        [row(2.5, "جاء"), row(0, "كان نعم")],
    ]
    paths = [write(f"{n}.json", "\n".join(map(json.dumps, own))) for n, own in enumerate(systems)]
    rover(paths, tmp_path / "out")
    assert list(map(json.loads, lines_of(tmp_path / "out"))) == [row(0, "قال نعم"), row(2.5, "جاء")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps([{"text": "a", "pred_text": "a"}], indent=1), ":1: starts a JSON array"),
        (json.dumps([{"text": "a", "pred_text": "a"}]), ":1: starts a JSON array"),
        (json.dumps({"text": "a", "pred_text": "a"}, indent=1), ":1: is not one whole JSON"),
        (json.dumps({"text": "a"}), "has no pred_text"),
    ],
)
def test_an_unreadable_manifest_is_not_said_to_lack_a_hypothesis(write, text, cause):
    with pytest.raises(TextprepError, match=cause):
        score_wer([write("a.json", text)])
