"""Shards and a real Dask cluster give what one process does."""

import os
import signal

import pytest
from conftest import EXAMPLE, snapshot
from distributed import LocalCluster
from strategies import shuffled_lines
from test_formats import FILES

from asr_textprep import TextprepError
from asr_textprep.backmap import Backmapper
from asr_textprep.corpus import parallel, records
from asr_textprep.lm import train_lm
from asr_textprep.ngram import count
from asr_textprep.normalize import Normalizer
from asr_textprep.prepare import prepare


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(records, "_CHUNK_CHARACTERS", 1500)


@pytest.mark.parametrize("shards", [2, 7])
@pytest.mark.parametrize("name", FILES)
def test_shards_in_order_are_the_whole_output(write, tmp_path, name, shards):
    sources, output = [write(name, FILES[name].replace("TEXT", "5!")), EXAMPLE], tmp_path / "out"

    def result(shard):
        Normalizer().files(sources, output, shard=shard)
        return output.read_bytes()

    parts = [result(f"{i}/{shards}") for i in range(1, shards + 1)]
    assert all(parts) and b"".join(parts) == result(None)


@pytest.mark.parametrize(
    ("stage", "source", "shard", "cause"),
    [
        (Normalizer(), EXAMPLE, "0/4", "from 1"),
        (Normalizer(), EXAMPLE, "5/4", "from 1"),
        (Normalizer(), "-", "1/4", "regular file"),
        (Backmapper(merge_nbest=True), EXAMPLE, "1/4", "n-best"),
    ],
)
def test_a_shard_that_would_lose_lines_is_refused(stage, source, shard, cause):
    with pytest.raises(TextprepError, match=cause):
        stage.files([source], shard=shard)


def test_a_shard_does_not_replace_its_input(write):
    with pytest.raises(TextprepError, match="is an input"):
        Normalizer().files([path := write("a.txt", "نعم\nلا\n")], path, shard="1/2")


def test_prepare_gathers_its_shards(write, tmp_path):
    options = {"lm_text": [write("more.txt", "\n".join(shuffled_lines(100)))]}
    for shard in ("1/2", "2/2"):
        prepare(EXAMPLE, tmp_path / "out", shard=shard, **options)
    done = len(list(tmp_path.glob(".out.work/journal/*")))
    assert prepare(EXAMPLE, tmp_path / "out", **options).reused_parts == done > 4
    prepare(EXAMPLE, tmp_path / "whole", **options)
    assert snapshot(tmp_path / "out") == snapshot(tmp_path / "whole")


def test_a_cluster_gives_the_same_bytes_though_a_worker_is_killed(write, tmp_path, monkeypatch):
    text = write("corpus.txt", "\n".join(shuffled_lines(400)))
    prepare(text, tmp_path / "local")
    monkeypatch.setattr(count, "_RUN_TOKENS", 500)
    size = {"n_workers": 2, "threads_per_worker": 1, "local_directory": str(tmp_path)}
    with LocalCluster(host="127.0.0.1", dashboard_address="127.0.0.1:0", **size) as cluster:
        victims, address = [cluster.workers[0].pid], cluster.scheduler_address

        def kill_midway(task, done):
            while victims:
                os.kill(victims.pop(), signal.SIGKILL)

        prepare(text, tmp_path / "remote", scheduler=address, progress=kill_midway)
        Normalizer().files([text], tmp_path / "remote.txt", scheduler=address)
        before = cluster.scheduler.n_tasks
        train_lm([tmp_path / "local/lm/d2.txt"], tmp_path / "d2.arpa.gz", scheduler=address)
        assert cluster.scheduler.n_tasks > before + 5
    assert not victims and snapshot(tmp_path / "remote") == snapshot(tmp_path / "local")
    assert (tmp_path / "d2.arpa.gz").read_bytes() == (tmp_path / "local/lm/d2.arpa.gz").read_bytes()
    assert (tmp_path / "remote.txt").read_text("utf-8") == Normalizer()(
        text.read_text("utf-8")
    ) + "\n"

    monkeypatch.setattr(parallel, "_CLUSTER_SECONDS", 0.2)
    with pytest.raises(TextprepError, match="no Dask scheduler answers"):
        Normalizer().files([text], tmp_path / "never.txt", scheduler=address)
