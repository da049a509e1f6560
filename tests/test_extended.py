"""Manifests and tables written back with more fields, and the durations that they give."""

import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from asr_textprep.corpus import Corpus
from asr_textprep.corpus.extended import write_extended


def extended(path, **options):
    corpus, stream = Corpus(path, **options), io.BytesIO()
    write_extended(stream, corpus, ["a", "b"], ((r, [r.id, 'x, "y"']) for r in corpus))
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "t.csv",
            'Report,,\nid,text,note\nu1,"قال, ""لا""\nنعم",n\n,,\nu2,لا\n',
            'id,text,note,a,b\nu1,"قال, ""لا""\nنعم",n,u1,"x, ""y"""\nu2,لا,,u2,"x, ""y"""\n',
        ),
        ("t.csv", "b;id;text\r\nold;u1;لا\r\n", 'b;id;text;a\n"x, ""y""";u1;لا;u1\n'),
        ("t.tsv", 'id\tsentence\nu1\t"لا\n', 'id\tsentence\ta\tb\nu1\t"لا\tu1\tx, "y"\n'),
        (
            "t.jsonl",
            '{"id": 7, "text": null, "more": {"text": [1]}}\n\n',
            '{"id": 7, "text": null, "more": {"text": [1]}, "a": "7", "b": "x, \\"y\\""}\n',
        ),
    ],
)
def test_rows_keep_their_fields_and_get_more(write, name, text, expected):
    assert extended(write(name, text)).decode() == expected


def test_lhotse_gets_them_as_custom_fields(write):
    first, second = {"id": "s1", "text": "لا", "custom": {"k": 1}}, {"id": "s2", "text": "نعم"}
    cut = {"id": "c", "supervisions": [first, second], "recording": {"id": "r"}}
    found = json.loads(extended(write("cuts.jsonl", json.dumps(cut))))
    first["custom"] |= {"a": "s1", "b": 'x, "y"'}
    second["custom"] = {"a": "s2", "b": 'x, "y"'}
    assert found == cut


def test_parquet_gets_columns(tmp_path):
    columns = {"id": [1, 2], "audio": [b"\0", b"\xff"], "text": ["لا", None], "duration": [2, 0.5]}
    pq.write_table(pa.table(columns), path := tmp_path / "t.parquet")
    found = pq.read_table(io.BytesIO(extended(path))).to_pydict()
    assert found == columns | {"a": ["1", "2"], "b": ['x, "y"'] * 2}
    assert [record.seconds for record in Corpus(path).records(needs_seconds=True)] == [2, 0.5]


@pytest.mark.parametrize(
    ("name", "text", "seconds"),
    [
        ("t.jsonl", '{"text": "لا", "duration": 2.5}\n{"text": "لا"}\n', [2.5, None]),
        ("t.csv", "text;Duration\nلا;2,5\nلا;\nلا;nan\n", [2.5, None, None]),
        ("t.tsv", "sentence\tduration[ms]\nلا\t2500\n", [2.5]),
        ("t.csv", "text,start,end\nلا,1,3.5\n", [2.5]),
        ("t.stm", "rec A s 1.0 3.5 لا\n", [2.5]),
        ("t.srt", "1\n00:00:01,000 --> 00:00:03,500\nلا\n", [2.5]),
    ],
)
def test_durations(write, name, text, seconds):
    records = Corpus(write(name, text)).records(needs_seconds=True)
    assert [record.seconds for record in records if not record.is_markup] == seconds
