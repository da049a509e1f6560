import pytest
import strategies
from conftest import lines_of
from hypothesis import given, settings

from asr_textprep import TextprepError
from asr_textprep.backmap import Backmapper
from asr_textprep.corpus import Corpus
from asr_textprep.decompose import Decomposer
from asr_textprep.diacritize import Diacritizer
from asr_textprep.normalize import Normalizer
from asr_textprep.prepare import prepare
from asr_textprep.pronounce import Phonemizer

# TEXT stands where the utterance does. All else must come back as it is.
FILES = {
    "a.trn": ";; 1 و+\nTEXT (spk-1)\n (spk-2)\n",
    "a.stm": ";; 1\nrec A s 0.5 2 <o,f0,male> TEXT\n"
    "rec A s 2 3 IGNORE_TIME_SEGMENT_IN_SCORING\nrec A s 3 4\n",
    "nemo.json": '{"duration": 1.50,"text":"TEXT", "x": {"text": "3"}, "y": ["text", "3"]}\n\n',
    "cuts.jsonl": '{"id": "c", "supervisions": [{"id": "s", "text": "TEXT"}, {"id": "t"}]}\n',
    "metadata.csv": "LJ-1|نص 3|TEXT\n",
    "metadata_hf.csv": 'file_name,transcription,note\n"a,1.wav",TEXT,"3\n""4"""\n',
    "excel.csv": 'sep=;\nid;Text;n\n1;"TEXT";3\n;;\n',
    "test.tsv": 'client_id\tpath\tsentence\tup_votes\nc\ta.mp3\tTEXT\t"2\n',
}


@pytest.mark.parametrize("name", FILES)
def test_only_the_text_changes(write, tmp_path, name):
    Normalizer().files([write(name, FILES[name].replace("TEXT", "عندي 3 كتب!"))], tmp_path / "out")
    assert (tmp_path / "out").read_text("utf-8") == FILES[name].replace("TEXT", "عندي ثلاثة كتب")


@pytest.mark.parametrize("name", FILES)
def test_prepare_gives_each_utterance_an_id(write, tmp_path, name):
    prepare(write(name, FILES[name].replace("TEXT", "وقال")), tmp_path / "out")
    assert lines_of(tmp_path / "out" / "text.d2")[0].split()[1:] == ["و+", "قال"]


def test_results_are_quoted_as_their_format_needs(write, tmp_path):
    tts = Normalizer("tts")
    tts.files(
        [Corpus(write("a.jsonl", '{"p": "\\u0644\\u0627  \\"a\\""}'), column="p")], tmp_path / "out"
    )
    assert lines_of(tmp_path / "out") == ['{"p": "\\u0644\\u0627 \\"a\\""}']
    tts.files([write("a.csv", "text\nلا\uff0cلا")], tmp_path / "out")
    assert lines_of(tmp_path / "out") == ["text", '"لا,لا"']


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.trn", "نعم\n", ":1: does not end with"),
        ("a.stm", "rec A نعم\n", ":1: does not start with STM"),
        ("a.ctm", "rec 1 0 1 نعم\nrec 1 نعم\n", ":2: is not CTM"),
        ("a.jsonl", '{"text": "نعم"}\n{"text": "نعم"\n', ":2: is not one whole JSON object"),
        ("a.jsonl", '{"words": "نعم"}\n', "--column: words"),
        ("a.jsonl", '{"text": "\\ud800"}\n', "no character"),
        ("a.tsv", "a\tb\n1\tنعم\n", r"--column \(a, b\)"),
        ("a.csv", "id,text\n1,نعم,لا\n", ":2: has 3 fields"),
        ("a.csv", 'id,text\n1,"نعم\n', ":2: a quotation mark"),
        ("metadata.csv", "a|b|c|نعم\n", ":1: is not id"),
    ],
)
def test_a_line_that_breaks_its_format_is_named(write, tmp_path, name, text, cause):
    with pytest.raises(TextprepError, match=cause):
        Normalizer().files([write(name, text)], tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("variant", "word"), [("classic", "b+ Al>$yA'"), ("safe", "b+ AlOcyAC"), ("xml", "b+ AlO$yA'")]
)
def test_buckwalter_variants(cli, variant, word):
    run = cli("decompose", "--buckwalter-variant", variant, stdin=word.replace("+ ", ""))
    assert run.stdout == word + "\n"


def timed(stage, text, write, tmp_path):
    stage.files([write("in.ctm", text)], tmp_path / "out.ctm")
    return (tmp_path / "out.ctm").read_text("utf-8")


def test_joined_rows_span_their_morphemes_and_never_cross_a_channel(write, tmp_path):
    rows = ";; system\nr A 1.00 0.10 و+ 0.9\nr A 1.10 0.10 ل+ 0.6\nr A 1.25 0.50 الشعب 0.8\n"
    rows += "r  A 2.0 .5 حق 1\nr A 3.00 0.10 و+ 0.7\nr B 3.10 0.40 قال 0.5\n;; end\n"
    assert timed(Backmapper(), rows, write, tmp_path) == (
        ";; system\nr A 1.00 0.75 وللشعب 0.6\nr  A 2.0 .5 حق 1\n"
        "r A 3.00 0.10 و 0.7\nr B 3.10 0.40 قال 0.5\n;; end\n"
    )


def test_interleaved_channels_are_joined_but_not_across_a_long_silence(write, tmp_path):
    rows = "r A 0 1 ب+\nr B 0.5 1 نعم\nr A 1 1 القلم\nr A 2 1 و+\nr A 45 1 قال\n"
    assert timed(Backmapper(), rows, write, tmp_path).split()[4::5] == ["بالقلم", "و", "نعم", "قال"]


def test_latin_words_in_buckwalter_pass_through(cli):
    line = "qAl @@LATyoutube @@LAT@@ok\n"
    assert cli("normalize", "--buckwalter", stdin=line).stdout == line


def test_split_rows_share_their_span(write, tmp_path):
    assert (
        timed(Decomposer(), "r 1 2 1 وقال\n", write, tmp_path)
        == "r 1 2.00 0.40 و+\nr 1 2.40 0.60 قال\n"
    )
    assert (
        timed(Normalizer(), "r 1 0 1 ،\nr 1 1 1.1 25\n", write, tmp_path)
        == "r 1 1.00 0.44 خمسة\nr 1 1.44 0.66 وعشرون\n"
    )
    assert timed(Phonemizer(), "r 1 0 0.3 مِنْ\n", write, tmp_path).split()[4::5] == ["m", "i", "n"]


def test_a_long_recording_is_not_cut_after_a_clitic(write, tmp_path):
    rows = "".join(f"r 1 {i} 1 {'و+' if i % 2 else 'قال'}\n" for i in range(4001))
    assert set(timed(Backmapper(), rows, write, tmp_path).split()[9::5]) == {"وقال"}


@pytest.mark.parametrize(
    "stage",
    [
        Normalizer(),
        Normalizer("tts"),
        Diacritizer(),
        Phonemizer(),
        Decomposer("d2+al"),
        Backmapper(),
    ],
    ids=lambda stage: type(stage).__name__,
)
@settings(max_examples=60)
@given(strategies.line)
def test_any_timed_words_give_the_words_of_their_line_in_order(write, tmp_path, stage, line):
    text = "".join(f"r 1 {i} 1 {token}\n" for i, token in enumerate(line.split()))
    rows = [row.split() for row in timed(stage, text, write, tmp_path).split("\n")[:-1]]
    expected = stage(" ".join(line.split())).split()
    assert [row[4] for row in rows] == [
        t for t in expected if t != "_" or not isinstance(stage, Phonemizer)
    ]
    starts = [float(row[2]) for row in rows]
    assert starts == sorted(starts) and all(0 <= start <= len(line.split()) for start in starts)


def test_a_tag_beside_punctuation_stays_a_tag_in_buckwalter(write, tmp_path):
    corpus = Corpus(write("a.txt", "<UNK>, w@@LATx qAl\n"), buckwalter=True)
    Normalizer().files([corpus], tmp_path / "out")
    assert lines_of(tmp_path / "out") == ["<UNK> w @@LATx qAl"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.csv": "text\nنعم\n", "b.csv": "text\nلا\n"}, "one at a time"),
    ],
)
def test_input_that_would_come_out_malformed_is_refused(write, tmp_path, files, cause):
    with pytest.raises(TextprepError, match=cause):
        Normalizer().files([write(*file) for file in files.items()], tmp_path / "out")
