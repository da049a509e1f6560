"""A file's format, its texts and its ids, whatever it is called."""

import json

import pytest
from conftest import lines_of

from asr_textprep import TextprepError
from asr_textprep.corpus import Corpus
from asr_textprep.diacritize import Diacritizer
from asr_textprep.normalize import Normalizer
from asr_textprep.prepare import prepare
from asr_textprep.pronounce import Phonemizer

FIRST, SECOND = "قال الرجل", "ذهب الولد مسرعا"
SAMPLES = {
    "kaldi": "u1 {0}\nu2 {1}\n",
    "jsonl": '{{"id": "u1", "text": "{0}"}}\n{{"id": "u2", "text": "{1}"}}\n',
    "csv": "id,text\nu1,{0}\nu2,{1}\n",
    "tsv": "id\tsentence\nu1\t{0}\nu2\t{1}\n",
    "ljspeech": "u1|{0}\nu2|{1}\n",
    "trn": "<s> {0} </s> (u1)\n<s> {1} </s> (u2)\n",
    "stm": "rec A s 0.0 1.5 {0}\nrec A s 1.5 3 {1}\n",
    "srt": "1\n00:00:01,000 --> 00:00:02,000\n{0}\n\n2\n00:00:03,000 --> 00:00:04,000\n{1}\n",
    "vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n{0}\n\n00:03.000 --> 00:04.000\n{1}\n",
}


def pairs(path, **options):
    return [(record.id, record.text) for record in Corpus(path, **options)]


def jsonl(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


@pytest.mark.parametrize("name", ["ref.txt", "train.manifest", "train.transcription", "text"])
@pytest.mark.parametrize("format", SAMPLES)
def test_the_content_decides_where_the_name_does_not_fit(write, name, format):
    path = write(name, SAMPLES[format].format(FIRST + " 3", SECOND))
    assert Corpus(path).format == format
    Normalizer().files([path], path)
    assert path.read_text("utf-8") == SAMPLES[format].format(FIRST + " ثلاثة", SECOND)


@pytest.mark.parametrize("format", SAMPLES)
def test_standard_input_is_judged_as_a_file_is(cli, format):
    run = cli("normalize", stdin=SAMPLES[format].format(FIRST + "!", SECOND))
    assert run.stdout == SAMPLES[format].format(FIRST, SECOND)


@pytest.mark.parametrize(
    "ids",
    [
        "0001 0002 0003",
        "01 02",
        "00417 31005",
        "a1 a2",
        "utt7",
        "spk_a spk_b",
        "mona-001 ali-014",
        "1272-128104-0000 84-121123-0001",
        "wavs/a.wav wavs/b.wav",
        "f3a9c01b77de 9b1c77aa02ef",
        "x7Qa b2Lp k9Zr m4Tc q8Wd",
    ],
)
def test_ids_are_recognised(write, ids):
    texts = [FIRST, "", SECOND, "نعم", "لا"]
    rows = list(zip(ids.split(), texts, strict=False))
    assert pairs(write("a.txt", "".join(f"{i} {t}".strip() + "\n" for i, t in rows))) == rows


@pytest.mark.parametrize(
    "text",
    [
        "2017 كان عاما صعبا\n1990 كان أصعب\n",
        "1 كتاب\n2 كتاب\n3 كتب\n",
        "1\n2\n3\n",
        "0501234567 رقمي\n0559876543 رقمه\n",
        "2020-01-05 يوم العيد\n2021-03-04 يوم السفر\n",
        "05:30 صباحا\n06:45 مساء\n",
        "MP3 صيغة\nMP4 صيغة أخرى\n",
        "COVID-19 ينتشر\n",
        "5G شبكة\n4G شبكة\n",
        "قال الرئيس (CNN)\nقال الوزير (2017)\n",
        "{ نعم / لا } قال\n",
        "الأخبار | الرياضة\nالطقس | الاقتصاد\n",
        "he read the text, and left\n",
        "Text, audio, video\nكلها وسائط\n",
    ],
)
def test_sentences_are_not_taken_for_another_format(write, text):
    assert [record.text for record in Corpus(write("a.txt", text))] == text.splitlines()


def test_what_may_be_ids_is_refused_or_flagged_until_the_format_is_given(write):
    path = write("a.txt", f"1 {FIRST}\n2 {SECOND}\n3 جاء الناس\n")
    with pytest.raises(TextprepError, match=r"--format kaldi .* --format text"):
        pairs(path)
    assert pairs(path, format="kaldi")[0] == ("1", FIRST)
    assert not Corpus(path, format="text").may_have_ids
    for text in (f"17 {FIRST}\n4 {SECOND}\n", f"a {FIRST}\nb {SECOND}\n", f"talk1 {FIRST}\n"):
        assert Corpus(write("a.txt", text)).may_have_ids


def test_a_line_that_lost_its_id_is_named(write):
    text = "".join(f"u{i} {FIRST}\n" for i in range(9)) + SECOND
    with pytest.raises(TextprepError, match=r"a\.txt:10: starts with the word"):
        pairs(write("a.txt", text))


@pytest.mark.parametrize(
    ("title", "ids"),
    [
        ("id", [7, 3]),
        ("utterance_id", [7, 3]),
        ("Utt ID", ["b", "a"]),
        ("wav_filename", ["b.wav", "a.wav"]),
        ("promptId", [12, 5]),
        ("anything", ["utt_2", "utt_1"]),
    ],
)
def test_the_id_column_is_found(write, title, ids):
    rows = list(zip(ids, (FIRST, SECOND), strict=True))
    files = {
        "a.jsonl": jsonl(*({"speaker_id": f"s_{i}", title: i, "text": t} for i, t in rows)),
        "a.csv": f"speaker_id,{title},text\n" + "".join(f"s_{i},{i},{t}\n" for i, t in rows),
    }
    for file in files.items():
        assert pairs(write(*file)) == [(str(i), text) for i, text in rows]


def test_the_id_column_can_be_named_and_is_never_replaced_by_line_numbers(write, cli, tmp_path):
    path = write("a.jsonl", jsonl({"id": 1, "n": 40, "text": FIRST}, {"n": 9, "text": SECOND}))
    assert cli("prepare", path, "--id-column", "n", "-o", "out").returncode == 0
    assert lines_of(tmp_path / "out" / "text.normalized") == [f"40 {FIRST}", f"9 {SECOND}"]
    with pytest.raises(TextprepError, match=r":2: has no id\. .*--id-column"):
        pairs(path)
    with pytest.raises(TextprepError, match="--id-column: id, n, text"):
        pairs(path, id_column="utt")
    Normalizer().files([path], tmp_path / "filtered")
    assert lines_of(tmp_path / "filtered") == lines_of(path)
    assert [r.is_numbered for r in Corpus(write("a.csv", f"text,age\n{FIRST},30\n"))] == [True]


def test_rows_cut_from_one_recording_are_separate_utterances(write):
    rows = [{"audio_filepath": "a.wav", "text": FIRST} | own for own in ({}, {"offset": 2.50})]
    table = f"path,start,text\na.wav,0.0,{FIRST}\na.wav,2.50,{FIRST}\n"
    for path in (write("a.json", jsonl(*rows)), write("a.csv", table)):
        assert [name for name, _ in pairs(path)] == ["a.wav", "a.wav-2.5"]


def test_no_row_of_a_manifest_vanishes(write, tmp_path):
    rows = [{"text": FIRST}, {"sentence": SECOND}, {"text": None}, {"text": 25}]
    path = write("a.jsonl", jsonl(*({"id": i} | row for i, row in enumerate(rows))))
    summary = prepare(path, tmp_path / "out")
    expected = [f"0 {FIRST}", f"1 {SECOND}", "2", "3 خمسة وعشرون"]
    assert lines_of(tmp_path / "out" / "text.normalized") == expected
    assert summary.notes.counts["utterances with no words, kept"] == 1
    Diacritizer().files([path], tmp_path / "marked")
    assert lines_of(tmp_path / "marked")[2:] == lines_of(path)[2:]


@pytest.mark.parametrize("row", [{"words": SECOND}, {"text": [SECOND]}, {"text": True}, {}])
def test_a_row_without_a_text_is_refused_by_line(write, row):
    with pytest.raises(TextprepError, match=r'a\.jsonl:2: .*"text"'):
        pairs(write("a.jsonl", jsonl({"text": FIRST}, row)))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("u1|{0}|أحمد\nu2|{1}|منى\n", {}),
        ("u1|{0}|أحمد علي\nu2|{1}|أحمد علي\n", {}),
        ('"u1"|"{0}"|"أحمد"\n"u2"|"{1}"|"منى"\n', {}),
        ("sep=|\nu1|{0}|أحمد|\nu2|{1}|منى|\n", {}),
        ("u1|{0}|0\nu2|{1}|1\n", {}),
        ("u1|أحمد|{0}\nu2|منى|{1}\n", {}),
        ("u1|spk1|{0}\nu2|spk2|{1}\n", {}),
        ("u1|{0}!|{0}\nu2|{1}|\n", {}),
        ("audio_file|text|speaker_name\nu1|{0}|أحمد علي\nu2|{1}|منى حسن\n", {}),
        ("u1|{0}|أحمد علي\nu2|{1}|منى حسن\n", {"column": "2"}),
        ("ar|u1|m|{0}\nar|u2|f|{1}\n", {"column": "4", "id_column": "2"}),
    ],
)
def test_a_speaker_is_never_taken_for_the_text(write, text, options):
    path = write("metadata.csv", text.format(FIRST, SECOND))
    assert pairs(path, **options) == [("u1", FIRST), ("u2", SECOND)]


@pytest.mark.parametrize(
    "rows",
    [
        'u1,"قال,m\nu2,ذهب,m\nu3,جاء",m\n',
        'u1,"قال,m\nu2,ذهب,m\nu3,"جاء",m\n',
        'u1,"قال,m\nu2,"ذهب, وعاد",m\n',
        'u1,قال,"m\nu2,ذهب,m"\n',
        '"u1,قال,m\nu2,ذهب,m\nu3",جاء,m\n',
    ],
)
def test_a_stray_quotation_mark_swallows_no_rows(write, rows):
    with pytest.raises(TextprepError, match=r"a\.csv:2: a quotation mark"):
        pairs(write("a.csv", f"id,text,speaker\n{rows}"))


def test_a_table_with_every_field_quoted_and_ids_as_floats(write):
    path = write("a.tsv", f'"id"\t"text"\n"12.0"\t"{FIRST} ""نعم"""\n')
    assert pairs(path) == [("12", f'{FIRST} "نعم"')]


def test_a_manifest_under_a_comment_is_not_read_as_a_table(write):
    with pytest.raises(TextprepError, match=":1: is not one whole JSON object"):
        pairs(write("a.txt", "# batch 2\n" + SAMPLES["jsonl"].format(FIRST, SECOND)))


def test_a_quoted_text_can_span_lines(write):
    assert pairs(write("a.csv", 'id,text\nu1,"قال, نعم\nثم ذهب"\n')) == [("u1", "قال, نعم\nثم ذهب")]


@pytest.mark.parametrize("top", ["تفريغ الحلقة 3\n", "Transcript,\n,\n", '"Batch 2, final"\n\n'])
def test_a_title_above_the_header_is_kept(write, top):
    path = write("a.csv", top + SAMPLES["csv"].format(FIRST, SECOND))
    assert pairs(path) == [("u1", FIRST), ("u2", SECOND)]
    Normalizer().files([path], path)
    assert path.read_text("utf-8").startswith(top)


@pytest.mark.parametrize(
    "text",
    [
        '"# Copy this, and correct it.",,\nعلم,عَلَم,"a l a m; 3×, line 4"\n,,\n',
        '# Copy this, and correct it.;;\nعلم;عَلَم;"a l a m; 3×, line 4"\n',
        '"علم"\t"عَلَم"\t"a l a m; 3×, line 4"\n',
        '"علم\tعَلَم\ta l a m; 3×", line 4\n',
    ],
)
def test_a_word_list_can_be_saved_by_a_spreadsheet(write, text):
    assert Diacritizer(words=write("words.csv", text))("علم").startswith("عَلَم")


CUES = """WEBVTT - 3 cues

NOTE made in 2020
by 2 people

intro 1
00:01.000 --> 00:02.500 line:90% align:start
<v Ali>{0}</v>

00:01.000 --> 00:02.500
<i>{1}</i>
{{\\an8}}{2}

01:00:03.000 --> 01:00:04.000
{3}"""


def test_subtitles_keep_their_cues_times_line_breaks_and_styling(write, tmp_path):
    path = write("a.vtt", CUES.format("عندي 3 كتب!", "اشترى 25 قلما،", "ثم عاد.", "...\n"))
    Normalizer().files([path], tmp_path / "out")
    expected = CUES.format("عندي ثلاثة كتب", "اشترى خمسة وعشرين قلما", "ثم عاد", "")
    assert (tmp_path / "out").read_text("utf-8") == expected
    assert [name for name, _ in pairs(path)] == [
        *("00001000-00002500", "00001000-00002500-2", "03603000-03604000")
    ]


def test_marks_are_all_that_subtitles_gain(write, tmp_path):
    text = CUES.format(
        "قال <b>الرجل</b>، نعم", "و<u>ذهب</u>  الولد ", " إلى البيت", "- لا\n- نعم\n"
    )
    Diacritizer().files([write("a.vtt", text)], tmp_path / "out")
    marked = (tmp_path / "out").read_text("utf-8")
    assert "".join(c for c in marked if not "\u064b" <= c <= "\u0652") == text
    assert "<u>ذَهَبَ</u>" in marked


def test_phones_are_broken_into_lines_near_the_same_word(write, tmp_path):
    path = write("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nكَتَبَ كَتَبَ\nكَتَبَ كَتَبَ\n")
    Phonemizer().files([path], tmp_path / "out")
    assert [line.count("k") for line in lines_of(tmp_path / "out")[2:]] == [2, 2]


def test_a_missing_blank_line_loses_no_cue_and_broken_times_are_named(write):
    text = SAMPLES["srt"].format(FIRST, SECOND)
    assert pairs(write("a.srt", text.replace("\n\n", "\n"))) == pairs(write("b.srt", text))
    with pytest.raises(TextprepError, match=r"a\.srt:5: is not under a cue's times"):
        pairs(write("a.srt", text.replace("03,000 -->", "03,000")))


def test_speakers_who_share_their_times_are_two_utterances(write, tmp_path):
    stm = write("a.stm", f"rec A ali 0 1.5 {FIRST}\nrec A huda 0 1.5 {SECOND}\nrec A ali 2 3 لا\n")
    prepare(stm, tmp_path / "out")
    assert lines_of(tmp_path / "out" / "text.normalized") == [
        f"rec-A-0-1.5-ali {FIRST}",
        f"rec-A-0-1.5-huda {SECOND}",
        "rec-A-2-3 لا",
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.stm", "rec A ali 0 1 قال\nrec A ali 1 2 {نعم/لا}\n"),
        (
            "a.ctm",
            "rec A 0.0 0.5 قال\nrec A * * <ALT_BEGIN>\nrec A 0.5 0.5 نعم\nrec A * * <ALT>\n"
            "rec A 0.5 0.5 لا\nrec A * * <ALT_END>\n",
        ),
    ],
)
def test_alternatives_are_not_learned_as_words_in_a_row(write, tmp_path, name, text):
    with pytest.raises(TextprepError, match=f"{name}:2: alternatives"):
        prepare(write(name, text), tmp_path / "out")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tsv", f'id\ttext\tage\nu1\t"{FIRST}\n{SECOND}"\t20\n', ":2: a field in quotation"),
        ("a.tsv", "id\tarabic\n" + "".join(f"u{n}\t{FIRST}\n" for n in range(9)), "--column"),
        ("metadata.csv", f"{FIRST}|u1.wav\n{SECOND}|u2.wav\n", "--column 1 --id-column 2"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(write, name, text, message):
    with pytest.raises(TextprepError, match=message):
        pairs(write(name, text))


def test_bars_with_the_text_first_are_read_as_told(write):
    path = write("metadata.csv", f"{FIRST}|u1\n{SECOND}|u2\n")
    assert pairs(path, column="1", id_column="2") == [("u1", FIRST), ("u2", SECOND)]


def test_garbled_text_is_found_far_into_a_file(write):
    path = write("a.txt", f"{FIRST}\n" * 20_000 + FIRST.encode().decode("windows-1256"))
    with pytest.raises(TextprepError, match=r":20001: .* Windows-1256"):
        pairs(path)
