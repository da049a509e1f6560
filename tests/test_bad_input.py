"""Each mistake gets a line that names it, a non-zero exit, and leaves the disk as it was."""

import json
import shutil
import subprocess
import sys

import pytest
from conftest import EXAMPLE, PROGRAM, ROOT, lines_of, snapshot

from asr_textprep import TextprepError
from asr_textprep.backmap import Backmapper
from asr_textprep.cli import main
from asr_textprep.decompose import Decomposer
from asr_textprep.diacritize import Diacritizer
from asr_textprep.normalize import Normalizer
from asr_textprep.prepare import prepare


@pytest.fixture
def refuses(cli, tmp_path):
    def check(arguments, *words, stdin=""):
        before = snapshot(tmp_path)
        result = cli(*arguments, stdin=stdin)
        assert result.returncode == 1
        assert len(result.stderr.splitlines()) == 1, result.stderr
        assert all(word in result.stderr for word in words), result.stderr
        assert snapshot(tmp_path) == before

    return check


@pytest.mark.parametrize(
    "command",
    ["prepare", "lexicon", "normalize", "train lm", "train backmapper", "train diacritizer"],
)
def test_missing_file(refuses, command):
    refuses([*command.split(), "nowhere.txt", "-o", "out"], "nowhere.txt", "no such file")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", ["empty"]),
        ("a\nb \n", ["empty"]),
        ("a hello there\nb good morning\n", ["no Arabic", "--encoding"]),
        ("a *hb Alwld <lY Almdrsp\n", ["no Arabic", "--buckwalter"]),
        ("a قال\nb نعم\na لا\n", ["text:3", "id a", "line 1"]),
        ("a و+ قال ل+ الولد و+ ب+ القلم\n", ["split off already", "backmap"]),
        ("قال الولد\n", ["text:1", "--format text"]),
    ],
)
def test_unusable_corpus(refuses, write, text, words):
    write("text", text)
    refuses(["prepare", "text", "-o", "new/out"], *words)


def test_a_wrong_encoding_leaves_the_file_whole(refuses, write):
    write("text", "a قال الولد\n", "cp1256")
    refuses(["diacritize", "text", "--encoding", "utf-8", "-o", "text"], "text:1", "--encoding")


def test_wrong_names_and_archives(refuses, write):
    write("folder/text", "a قال\n")
    write("broken.txt.gz", "قال")
    refuses(["normalize", "folder/text", "--encoding", "klingon"], "unknown encoding")
    refuses(["prepare", ".", "-o", "out"], "is a folder without text")
    refuses(["normalize", "broken.txt.gz", "-o", "out"], "broken.txt.gz", "cannot be read")
    refuses(["normalize", "folder/text", "-o", "folder"], "is a folder")
    refuses(["prepare", "folder/text", "-o", "broken.txt.gz"], "is a file")
    refuses(["prepare", "folder/text", "-o", "out", "--order", "0"], "order")
    refuses(["train", "lm", "folder/text", "-o", "folder/text"], "is the input")


def test_bad_lm_text_leaves_the_earlier_output(refuses, write, prepared, tmp_path):
    shutil.copytree(prepared, tmp_path / "out")
    write("english.txt", "hello\n")
    refuses(["prepare", EXAMPLE, "--lm-text", "english.txt", "-o", "out"], "english.txt")


def test_someone_else_s_folder(refuses, write):
    write("out/notes.txt", "mine")
    refuses(["prepare", EXAMPLE, "-o", "out"], "notes.txt", "new or empty folder")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("dict/phoneme/notes.txt", "did not write"),
        (".hidden", "did not write"),
        ("dict/phoneme/lexicon.txt", "edited"),
        ("manifest.json", "did not write"),
    ],
)
def test_own_folder_with_the_user_s_work_in_it(write, prepared, tmp_path, name, cause):
    shutil.copytree(prepared, tmp_path / "out")
    write(f"out/{name}", "{}")
    before = snapshot(tmp_path)
    with pytest.raises(TextprepError, match=cause):
        prepare(EXAMPLE, tmp_path / "out")
    assert snapshot(tmp_path) == before


def test_output_folder_that_holds_the_input_or_another_kind(refuses, prepared, tmp_path):
    shutil.copytree(prepared, tmp_path / "out")
    refuses(["prepare", "out/text.normalized", "-o", "out"], "holds the input")
    refuses(["lexicon", EXAMPLE, "-o", "out"], "prepared corpus")
    refuses(["prepare", EXAMPLE, "-o", "."], "in use")
    refuses(["backmap", "--model", "out"], "out/backmapper")


@pytest.mark.parametrize(
    ("stage", "kind"),
    [
        (Diacritizer, "diacritizer"),
        (Backmapper, "backmapper"),
        (lambda folder: Decomposer(splitter=folder), "decomposer"),
        (lambda folder: Diacritizer(folder, engine="layered"), None),
    ],
)
def test_every_kind_of_damage_to_a_model_is_named(tmp_path, layered, stage, kind):
    bundled = ROOT / "asr_textprep" / "models" / kind if kind else layered
    damages = [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:100]),
    ]
    for name in (path.name for path in bundled.iterdir() if path.name != "weights.npz"):
        for number, damage in enumerate(damages):
            copy = shutil.copytree(bundled, tmp_path / f"{name}-{number}")
            damage(copy / name)
            with pytest.raises(TextprepError, match=f"{name} is missing or damaged"):
                stage(copy)

    manifest = shutil.copytree(bundled, tmp_path / "newer") / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | {"format": 99}))
    with pytest.raises(TextprepError, match=r"format 99.*Upgrade"):
        stage(manifest.parent)


def test_missing_model(refuses):
    refuses(["diacritize", "--model", "nowhere"], "nowhere", "no such folder", stdin="قال")


@pytest.mark.parametrize("name", ["x.zst", "x.ZSTD", "x.zip", "x.tar.gz", "x.lz4"])
def test_an_output_is_never_plain_text_under_an_archive_s_name(write, tmp_path, name):
    with pytest.raises(TextprepError, match=r"not written.*\.gz"):
        Normalizer().files([write("a.txt", "نعم")], tmp_path / name)


def test_an_output_never_replaces_the_word_list_or_a_read_only_file(refuses, write):
    write("a.txt", "قال\n")
    write("words.txt", "قَالَ\n")
    write("kept.txt", "mine").chmod(0o444)
    refuses(["diacritize", "a.txt", "--words", "words.txt", "-o", "./words.txt"], "would replace")
    refuses(["normalize", "a.txt", "-o", "kept.txt"], "read-only")
    refuses(["train", "lm", "a.txt", "-o", "kept.txt"], "read-only")


@pytest.mark.parametrize("from_stdin", [False, True])
def test_adding_to_the_input_is_refused(write, from_stdin):
    path = write("a.txt", "نعم\n")
    with path.open("rb") as source, path.open("ab") as end:
        command = [*PROGRAM, "normalize", "-" if from_stdin else path]
        run = subprocess.run(command, stdin=source, stdout=end, stderr=subprocess.PIPE)
    assert run.returncode == 1 and b"both read and written" in run.stderr
    assert lines_of(path) == ["نعم"]


def test_a_link_that_leads_to_itself_is_named(write, tmp_path):
    (loop := tmp_path / "loop").symlink_to("loop")
    for run in (
        lambda: Normalizer().files([loop]),
        lambda: Normalizer().files([EXAMPLE], loop),
        lambda: Normalizer().files([EXAMPLE], loop / "inner"),
        lambda: prepare(EXAMPLE, loop),
    ):
        with pytest.raises(TextprepError, match="leads back to itself"):
            run()


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("Exception: std::bad_alloc")])
def test_running_out_of_memory_is_one_line(monkeypatch, capsys, error):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(Normalizer, "files", fail)
    monkeypatch.setattr(sys, "argv", ["asr-textprep", "normalize", str(EXAMPLE)])
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("gc.set_threshold", lambda *_: None)
    with pytest.raises(SystemExit, match="1"):
        main()
    assert capsys.readouterr().err.startswith("error: out of memory")


def test_a_rerun_minds_no_file_manager_s_files_and_needs_no_is_mount(
    write, prepared, tmp_path, monkeypatch
):
    monkeypatch.delattr("pathlib.Path.is_mount")  # as on Windows, with Python 3.11
    shutil.copytree(prepared, tmp_path / "out")
    for name in (".DS_Store", "dict/.DS_Store", "lm/Thumbs.db", "._report.html"):
        write(f"out/{name}", "x")
    prepare(write("a.txt", "ﷺ\n"), tmp_path / "out")
    assert lines_of(tmp_path / "out" / "text.normalized") == ["صلى الله عليه وسلم"]
