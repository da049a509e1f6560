"""Kills, full disks and dead workers, and going on afterwards."""

import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import EXAMPLE, PROGRAM, snapshot
from strategies import shuffled_lines

from asr_textprep import TextprepError
from asr_textprep.corpus import folders, records
from asr_textprep.corpus.folders import Kind, output_folder
from asr_textprep.prepare import pipeline, prepare


def wait_for(condition, run):
    while not (result := condition()):
        assert run.poll() is None
        time.sleep(0.01)
    return result


@pytest.fixture
def long_text(write):
    return write("long.txt", "\n".join(shuffled_lines(7000)))


def test_prepare_resumes_after_a_real_kill_to_the_same_bytes(cli, long_text, tmp_path):
    arguments = ["prepare", EXAMPLE, "--lm-text", long_text, "--jobs", "1", "-o"]
    cli(*arguments, "whole")
    with subprocess.Popen([*PROGRAM, *arguments, "out"], cwd=tmp_path) as run:
        wait_for(lambda: len(list(tmp_path.glob(".out.work/journal/[!.]*"))) > 1, run)
        run.kill()
    assert not (tmp_path / "out").exists()
    assert "Resumed" in cli(*arguments, "out").stderr
    assert snapshot(tmp_path / "out") == snapshot(tmp_path / "whole")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["long.txt", "out", "whole"]


@pytest.mark.parametrize("change", ["nothing", "corpus", "words", "order", "max_variants"])
def test_a_resumed_run_notices_what_has_changed(write, tmp_path, monkeypatch, change):
    monkeypatch.setattr(records, "_CHUNK_CHARACTERS", 200)
    monkeypatch.setattr(folders, "_WORTH_KEEPING", 0)
    corpus = write("text", EXAMPLE.read_text("utf-8"))
    options = {"words": write("words.txt", "بَلَد\n"), "order": 3, "max_variants": 5}
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(pipeline, "render_report", lambda summary: 1 / 0)
        prepare(corpus, tmp_path / "out", **options)
    done = len(list(tmp_path.glob(".out.work/journal/*"))) - 2  # a language model is two files
    if change == "corpus":
        write("text", EXAMPLE.read_text("utf-8").replace("أخيه", "أبيه"))
    elif change == "words":
        write("words.txt", "بُلُد\n")
    elif change != "nothing":
        options[change] = 2
    reused = prepare(corpus, tmp_path / "out", **options).reused_parts
    # Lexicons are not in the journal, so their limits touch no part of it.
    assert reused == done if change in ("nothing", "max_variants") else reused < done
    assert bool(reused) == (change != "words")
    prepare(corpus, tmp_path / "fresh", **options)
    assert snapshot(tmp_path / "out") == snapshot(tmp_path / "fresh")


def test_a_kill_between_the_last_renames_is_undone_by_the_next_run(prepared, write, tmp_path):
    shutil.copytree(prepared, tmp_path / ".out.work" / "old")
    with pytest.raises(TextprepError, match="no Arabic"):
        prepare(write("a.txt", "hello"), tmp_path / "out")
    assert snapshot(tmp_path / "out") == snapshot(prepared)


def test_two_runs_cannot_write_one_folder(cli, tmp_path):
    with output_folder(tmp_path / "out", Kind("lexicon", 1)) as draft:
        (draft.path / "mine").write_text("a")
        assert "another run is writing out" in cli("lexicon", EXAMPLE, "-o", "out").stderr
    assert (tmp_path / "out" / "mine").exists()


@pytest.mark.parametrize("command", ["prepare", "phonemize"])
def test_a_full_disk_is_named_and_leaves_the_old_output(prepared, write, tmp_path, command):
    shutil.copytree(prepared, tmp_path / "out") if command == "prepare" else write("out", "old")
    before = snapshot(tmp_path)
    run = subprocess.run(
        [*PROGRAM, command, EXAMPLE, "-o", "out"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert run.returncode == 1 and run.stderr.count("\n") == 1 and "disk" in run.stderr
    assert snapshot(tmp_path) == before


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="finds the workers in /proc")
def test_a_dead_worker_is_named_and_leaves_the_old_output(long_text, write, tmp_path):
    def workers():
        children = Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split()
        found = [p for p in children if b"spawn_main" in Path(f"/proc/{p}/cmdline").read_bytes()]
        return found if len(found) == 2 else None

    output = write("out", "old")
    command = [*PROGRAM, "phonemize", long_text, "--jobs", "2", "-o", output]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        os.kill(int(wait_for(workers, run)[0]), signal.SIGKILL)
        try:
            assert "error: a worker process died" in run.communicate(timeout=60)[1]
        finally:
            run.kill()
    assert (run.returncode, output.read_text()) == (1, "old")
