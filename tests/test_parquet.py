"""Parquet through every kind of command."""

import gzip
import io
import json
import subprocess

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import PROGRAM, lines_of

from asr_textprep import TextprepError
from asr_textprep.backmap import Backmapper
from asr_textprep.corpus import Corpus
from asr_textprep.corpus.files import sha256
from asr_textprep.corpus.formats import parquet
from asr_textprep.normalize import Normalizer
from asr_textprep.prepare import prepare
from asr_textprep.score import rover, score_wer

RAW = ["قال: نعم!", None, "ذهب 3 رجال", "", "لا."]
CLEAN = ["قال نعم", None, "ذهب ثلاثة رجال", "", "لا"]


@pytest.fixture
def save(tmp_path):
    def save_table(name, columns, **options):
        pq.write_table(pa.table(columns), tmp_path / name, **options)
        return tmp_path / name

    return save_table


def speech(kind=None):
    columns = {
        "audio": [{"bytes": bytes([n]) * 99, "path": f"{n}.wav"} for n in range(5)],
        "sentence": pa.array(RAW, kind or pa.string()),
        "votes": pa.array([1, None, 3, 4, 5], pa.int8()),
        "words": [["a"], [], None, ["b", "c"], []],
    }
    return pa.table(columns, metadata={"huggingface": '{"info": {}}'})


@pytest.mark.parametrize(
    "kind",
    [pa.string(), pa.large_string(), pa.string_view(), pa.dictionary(pa.int32(), pa.string())],
)
def test_a_filter_changes_only_the_text(save, kind, monkeypatch):
    monkeypatch.setattr(parquet, "_BATCH_ROWS", 2)
    path = save("a.parquet", speech(kind), row_group_size=3, compression="zstd")
    before = pq.read_table(path)
    Normalizer().files([path], path)
    after = pq.read_table(path)
    assert after["sentence"].to_pylist() == CLEAN
    assert after.schema.equals(before.schema, check_metadata=True)
    assert after.drop_columns("sentence").equals(before.drop_columns("sentence"))
    assert pq.read_metadata(path).row_group(0).column(0).compression == "ZSTD"


def test_audio_is_held_a_batch_at_a_time(save, tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_BATCH_BYTES", 20_000)
    audio = [bytes([n]) * 10_000 for n in range(40)]
    Normalizer().files([save("a.pq", {"audio": audio, "text": ["لا"] * 40})], tmp_path / "b.pq")
    assert pq.read_metadata(tmp_path / "b.pq").num_row_groups == 20
    assert pq.read_table(tmp_path / "b.pq")["audio"].to_pylist() == audio


def test_shards_of_several_files_add_up_to_the_whole(save, tmp_path):
    paths = [save(name, speech(), row_group_size=2) for name in ("a.parquet", "b.parquet")]
    rows = []
    for n in range(1, 13):
        Normalizer().files(paths, tmp_path / "part.parquet", shard=f"{n}/12")
        rows += pq.read_table(tmp_path / "part.parquet").to_pylist()
    assert [row["sentence"] for row in rows] == CLEAN * 2
    assert [row["audio"] for row in rows] == speech()["audio"].to_pylist() * 2


def test_it_goes_through_a_pipe(save):
    data = save("a.parquet", speech()).read_bytes()
    run = subprocess.run([*PROGRAM, "normalize"], input=data, capture_output=True, check=True)
    assert pq.read_table(io.BytesIO(run.stdout))["sentence"].to_pylist() == CLEAN


def test_it_is_known_under_any_name_and_packed(save, tmp_path):
    path = save("train", speech())
    (tmp_path / "train.gz").write_bytes(gzip.compress(path.read_bytes()))
    for own in (path, tmp_path / "train.gz"):
        assert [record.text for record in Corpus(own)] == [text or "" for text in RAW]


@pytest.mark.parametrize(
    ("columns", "ids"),
    [
        ({"id": [7, 3]}, ["7", "3"]),
        ({"audio": [{"path": "a.wav"}, {"path": "b.wav"}]}, ["a.wav", "b.wav"]),
        ({"audio": [{"path": "a.wav"}, {"path": "a.wav"}]}, ["1", "2"]),
        ({"audio": [b"\xff", b"\xfe"], "path": pa.nulls(2, pa.string())}, ["1", "2"]),
        ({"audio_filepath": ["a.wav"] * 2, "offset": [0.0, 2.5]}, ["a.wav", "a.wav-2.5"]),
    ],
)
def test_ids(save, columns, ids):
    assert [r.id for r in Corpus(save("a.parquet", columns | {"text": ["لا", "نعم"]}))] == ids


def test_merged_hypotheses_take_their_rows_with_them(save, prepared, tmp_path):
    columns = {"id": ["u-1", "u-2", "u-3"], "text": ["قال", "قال", "لا"], "cost": [1, 2, 3]}
    backmapper = Backmapper(prepared / "backmapper", merge_nbest=True)
    backmapper.files([save("a.parquet", columns)], tmp_path / "b.parquet")
    assert pq.read_table(tmp_path / "b.parquet")["cost"].to_pylist() == [1, 3]


def test_prepare_reads_it(save, tmp_path):
    path = save("a.parquet", speech())
    prepare(path, tmp_path / "out")
    assert lines_of(tmp_path / "out" / "text.normalized")[:2] == ["0.wav قال نعم", "1.wav"]
    (described,) = json.loads((tmp_path / "out" / "manifest.json").read_text())["inputs"]
    assert (described["format"], described["sha256"]) == ("parquet", sha256(path))


def test_predictions_are_scored_by_group_and_written_as_rows(save, cli, tmp_path):
    columns = {"text": ["قال نعم", "لا"], "pred_text": ["قال لا", "لا"], "age": [20, 30]}
    (score,) = score_wer([save("p.parquet", columns)], by="age").references
    assert {age: errors.wer for age, errors in score.by_group.items()} == {"20": 50, "30": 0}
    assert cli("score", "wer", "p.parquet", "--rows", "rows.parquet").returncode == 0
    assert pq.read_table(tmp_path / "rows.parquet")["wer"].to_pylist() == [50, 0]


def test_rover_votes_on_the_predictions(save, tmp_path):
    systems = [
        save(f"{n}.parquet", {"id": ids, "text": ["مرجع"] * len(ids), "pred_text": said})
        for n, (ids, said) in enumerate(
            [(["a"], ["قال نعم"]), (["b", "a"], ["ربما", "قال لا"]), (["a"], ["كان لا"])]
        )
    ]
    rover(systems, tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").to_pydict() == {
        "id": ["a", "b"],
        "text": ["مرجع", "مرجع"],
        "pred_text": ["قال لا", "ربما"],
    }


def test_what_cannot_be_done_is_refused_and_nothing_is_written(save, write, tmp_path):
    path, text = save("a.parquet", speech()), write("a.txt", "لا\n")
    (cut := tmp_path / "cut.parquet").write_bytes(path.read_bytes()[:-20])
    for sources, name, message in [
        ([path], "out.jsonl", "written back as Parquet"),
        ([text], "out.parquet", "not Parquet"),
        ([path, text], "out.parquet", "one kind a run"),
        ([path, save("b.parquet", {"sentence": ["لا"]})], "out.parquet", "differ in their"),
        ([save("c.parquet", {"arabic": ["لا"]})], "out.parquet", "--column: arabic"),
        ([Corpus(path, column="audio.path")], "out.parquet", "inside another column"),
        ([Corpus(path, format="text")], "out.txt", "is Parquet"),
        ([Corpus(text, format="parquet")], "out.parquet", "is not Parquet"),
        ([cut], "out.parquet", "file is whole"),
    ]:
        with pytest.raises(TextprepError, match=message):
            Normalizer().files(sources, tmp_path / name)
        assert not (tmp_path / name).exists()


def test_the_extra_is_named_if_it_is_missing(save, monkeypatch):
    monkeypatch.setattr("asr_textprep.errors.find_spec", lambda module: None)
    with pytest.raises(TextprepError, match="'parquet' extra"):
        list(Corpus(save("a.parquet", speech())))
