import bz2
import lzma
import os
import pty
import subprocess

import pytest
from conftest import EXAMPLE, PROGRAM, lines_of
from kaldi_rules import valid_arpa, valid_lexicon

from asr_textprep.cli import _parser
from asr_textprep.diacritize import train_phrases
from asr_textprep.lexicon.entries import Limits

COMMANDS = [
    *("prepare", "lexicon", "normalize", "diacritize", "phonemize", "decompose", "backmap"),
    "denormalize",
    *("train diacritizer", "train backmapper", "train lm", "train layered", "train teacher"),
    *("train decomposer", "score wer", "score oov", "score lm", "score diacritics", "rover"),
    *("train subwords", "train pronunciations", "train phrases", "train english"),
]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(cli, command):
    assert (
        f"asr-textprep {command} " in cli(*command.split(), "--help").stdout.split("Examples:")[1]
    )


@pytest.mark.parametrize(
    ("arguments", "line", "result"),
    [
        (["normalize", "--preset", "fold"], "إلى 3!", "الى ثلاثة"),
        (["diacritize", "--restore-spelling"], "الى البيت", "إِلَى الْبَيْتِ"),
        (["phonemize", "--alphabet", "ipa"], "بَابٌ", "b aː b"),
        (["decompose", "--scheme", "d2+al"], "والقمر", "و+ ال+ قمر"),
        (["backmap"], "ل+ الشعب", "للشعب"),
        (["decompose", "--buckwalter"], "wll$Eb", "w+ l+ Al$Eb"),
    ],
)
def test_filters_read_stdin_and_keep_kaldi_ids(cli, arguments, line, result):
    run = cli(*arguments, "--format", "kaldi", stdin=f"utt_1 {line}\nutt_2\n")
    assert (run.returncode, run.stdout) == (0, f"utt_1 {result}\nutt_2\n")


def test_the_name_decides_the_format_and_the_compression(cli, write, tmp_path):
    write("a.txt", "7 نعم\n")
    (tmp_path / "b.text.bz2").write_bytes(bz2.compress("7 نعم\n".encode()))
    cli("normalize", "a.txt", "b.text.bz2", "-o", "both.xz")
    assert lzma.decompress((tmp_path / "both.xz").read_bytes()).decode() == "سبعة نعم\n7 نعم\n"


def test_an_id_keeps_its_tab_but_no_odd_space(cli):
    run = cli("backmap", "--format", "kaldi", stdin="a\tنعم\nb\u00a0نعم\n")
    assert run.stdout == "a\tنعم\nb نعم\n"


def test_output_may_be_the_input(cli, write):
    path = write("a.txt", "نعم!\n")
    cli("normalize", "a.txt", "-o", "a.txt")
    assert lines_of(path) == ["نعم"]


def test_summary_says_what_was_written_dropped_and_guessed(cli):
    run = cli("prepare", EXAMPLE, "-o", "out")
    assert run.stdout == ""
    assert "20 lines each" in run.stderr and "dict/d2-phoneme" in run.stderr
    assert f"Latin words, pronunciation guessed: 1 (first at {EXAMPLE}:7 BBC)" in run.stderr
    assert "punctuation marks, dropped" in run.stderr


def test_files_may_follow_options(cli, write):
    write("a.txt", "نعم!\n")
    assert cli("normalize", "a.txt", "--preset", "tts", "a.txt").stdout == "نعم!\nنعم!\n"


def test_dev_stdout_adds_to_a_log(write):
    log = write("log", "before\n")
    with log.open("ab") as stream:
        command = [*PROGRAM, "normalize", "-o", "/dev/stdout"]
        subprocess.run(command, input="نعم\n".encode(), stdout=stream, check=True)
    assert lines_of(log) == ["before", "نعم"]


def test_a_forgotten_option_gets_a_warning(cli):
    assert "--format kaldi" in cli("train", "lm", "-", "-o", "lm", stdin="101 a\n102 b\n").stderr
    assert "--format kaldi" in cli("normalize", stdin="7 نعم\n12 لا\n").stderr
    assert "--buckwalter" in cli("diacritize", stdin="*hb Alwld\n").stderr


def test_lexicon_and_train_commands_write_usable_outputs(cli, tmp_path):
    cli("lexicon", EXAMPLE, "--units", "grapheme", "-o", "dict")
    assert valid_lexicon(tmp_path / "dict")["بلد"] == {"b l d": 1}
    cli("train", "lm", EXAMPLE, "--order", "2", "-o", "lm.arpa")
    assert ("وزير", "النقل") in valid_arpa(tmp_path / "lm.arpa")
    cli("train", "backmapper", EXAMPLE, "--prune", "0", "-o", "model")
    assert (
        cli("backmap", "--model", "model", stdin="أنا ذاهب إلى السوق").stdout
        == "انا ذاهب الى السوق\n"
    )


def test_a_closed_pipe_ends_quietly(write):
    path = write("long.txt", "ذهب الولد إلى المدرسة\n" * 50_000)
    command = [*PROGRAM, "normalize", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.readline()
        run.stdout.close()
        assert run.stderr.read() == b""


def test_progress_is_shown_on_a_terminal(tmp_path):
    screen, terminal = pty.openpty()
    command = [*PROGRAM, "lexicon", EXAMPLE, "-o", tmp_path / "dict"]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "200"}
    with subprocess.Popen(command, stderr=terminal, env=environment):
        shown = b""
        while b"Wrote" not in shown and b"rror" not in shown:
            shown += os.read(screen, 10_000)
    assert b"100%" in shown


def test_an_archive_that_is_not_written_is_refused(cli, tmp_path):
    result = cli("normalize", "-o", "out.zst", stdin="كتاب")
    assert result.returncode and "Use .gz" in result.stderr
    assert not (tmp_path / "out.zst").exists()


def test_a_ligature_alone_is_arabic_text(cli, write, tmp_path):
    assert not cli("lexicon", write("text.txt", "ﷺ"), "-o", "dict").returncode
    assert "وسلم" in (tmp_path / "dict" / "lexicon.txt").read_text("utf-8")


def test_defaults_that_the_parser_repeats_to_start_quickly_are_those_of_python():
    lexicon = _parser().parse_args(["lexicon", "text", "-o", "out"])
    assert (lexicon.max_variants, lexicon.min_count) == (Limits.max_variants, Limits.min_count)
    phrases = _parser().parse_args(["train", "phrases", "text", "-o", "out"])
    assert phrases.entries == train_phrases.__kwdefaults__["entries"]
