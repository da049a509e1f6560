"""What `prepare` says of each utterance."""

import csv
import json

from conftest import lines_of

from asr_textprep.prepare import prepare

ROWS = [
    ("ذهب الولد إلى المدرسة", 2, ""),
    ("ذَهَبَ الولد إلى المدرسة!", 2, "duplicate"),
    ("[موسيقى]", 30, "empty"),
    (None, 1, "empty"),
    ("في machine learning", 2, "latin doubtful"),
    ("قال الرجل إن الطقس جميل في هذه المدينة", 0.5, "rate"),
    ("قال لا", 20, "rate"),
    ("لا", 3, ""),
    ("في البيت", 0, "rate"),
    ("في المدرسة", None, ""),
]


def test_a_manifest_comes_back_with_texts_and_flags(write, tmp_path):
    rows = [{"id": f"u{n}", "text": text, "duration": own} for n, (text, own, _) in enumerate(ROWS)]
    out = tmp_path / "out"
    summary = prepare(write("m.json", "\n".join(map(json.dumps, rows))), out)
    found = list(map(json.loads, lines_of(out / "corpus.jsonl")))
    assert [{key: row[key] for key in rows[0]} for row in found] == rows
    for name in ("normalized", "vowelized", "d2"):
        lines = [f"{row['id']} {row[f'text_{name}']}".strip() for row in found]
        assert lines == lines_of(out / f"text.{name}")
    assert found[7]["text_phones"].split() == ["l", "aa"]
    assert [row["text_flags"] for row in found] == [flags for _, _, flags in ROWS]
    table = list(csv.DictReader(lines_of(out / "flags.tsv"), delimiter="\t"))
    set_ = [" ".join(k for k, v in row.items() if v == "1" and k != "line") for row in table]
    assert set_ == [flags for _, _, flags in ROWS]
    assert [table[n]["letters_per_second"] for n in (0, 2, 9)] == ["9.0", "", ""]
    assert summary.as_json()["flags"]["rate"] == 3
    assert "rate: <b>3</b>" in (out / "report.html").read_text("utf-8")


def test_durations_of_a_data_directory(write, tmp_path):
    write("data/text", "a قال الرجل\nb ذهب الولد\n")
    write("data/segments", "a r 0 1\nb r 1 1.1\n")
    prepare(tmp_path / "data", tmp_path / "out")
    rates = [line.split("\t")[-3:-1] for line in lines_of(tmp_path / "out" / "flags.tsv")[1:]]
    assert rates == [["0", "8.0"], ["1", "80.0"]]
