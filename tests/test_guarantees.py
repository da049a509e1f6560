"""The guarantees of docs/files.md, as seeded property tests."""

import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import strategies
from conftest import EXAMPLE, PROGRAM, lines_of, snapshot
from hypothesis import example, given, settings
from hypothesis import strategies as st
from kaldi_rules import valid_arpa, valid_lexicon
from strategies import DIALECT_LINES, shuffled_lines

from asr_textprep.backmap import Backmapper
from asr_textprep.decompose import Decomposer
from asr_textprep.denormalize import Denormalizer
from asr_textprep.diacritize import Diacritizer
from asr_textprep.diacritize.bilstm import choices
from asr_textprep.models import Models
from asr_textprep.normalize import Normalizer
from asr_textprep.prepare import prepare
from asr_textprep.pronounce import Phonemizer
from asr_textprep.script.dialect import DIALECTS
from asr_textprep.script.letters import MARKS

FILTERS = [
    *(Normalizer(), Normalizer("tts"), Diacritizer(), Phonemizer(), Decomposer(), Backmapper()),
    *(Denormalizer(), Normalizer("whisper")),
    *(
        Phonemizer(stress=True, emphasis=True, punctuation=True),
        Phonemizer("halabi", endings="none", addressee="female"),
        Diacritizer(normalize=True, addressee="female"),
        Decomposer("d2+al", vowelized=True),
    ),
    Phonemizer("ipa", dialect="egyptian", stress=True, emphasis=True, addressee="female"),
    Diacritizer(dialect="levantine", normalize=True),
    Decomposer(dialect="moroccan", vowelized=True),
]
every_filter = pytest.mark.parametrize("stage", FILTERS, ids=lambda stage: type(stage).__name__)
SCHEMES = ["d2", "d2+al", "d2+s", "d2+rejoin"]
NO_MARKS = dict.fromkeys(map(ord, MARKS))


def kaldi_file(folder, lines):
    path = folder / "text"
    path.write_bytes("".join(f"utt{i} {line}\n" for i, line in enumerate(lines)).encode())
    return path


def ids_in(path):
    return [line.split(" ")[0] for line in path.read_bytes().decode().split("\n")[:-1]]


@every_filter
@settings(max_examples=40)
@given(strategies.lines)
def test_1_one_line_out_for_each_line_in_with_its_id(tmp_path, stage, lines):
    stage.files([kaldi_file(tmp_path, lines)], tmp_path / "result")
    assert ids_in(tmp_path / "result") == [f"utt{i}" for i in range(len(lines))]


@pytest.fixture(params=["bilstm", "layered", "pausal", "none", "egyptian", "moroccan"])
def diacritize(request, layered):
    if request.param in DIALECTS:
        return Diacritizer(dialect=request.param)
    if request.param in ("pausal", "none"):
        return Diacritizer(endings=request.param)
    return Diacritizer(layered if request.param == "layered" else None)


@settings(max_examples=250)
@example(line="للةىً")
@example(line="BBC عمرو")
@example(line="خِلّاِجٌ")
@example(line="الإيراني 300 ٱّثٍسفظ د.")
@given(line=strategies.line)
def test_2_diacritize_only_adds_marks_and_a_second_pass_changes_nothing(diacritize, line):
    result = diacritize(line)
    assert result.translate(NO_MARKS) == line.translate(NO_MARKS)
    remaining = iter(result)
    assert all(char in remaining for char in line), "typed marks are kept, in place"
    assert diacritize(result) == result


@settings(max_examples=40)
@given(strategies.lines)
def test_3_the_layered_engine_reads_each_line_on_its_own(layered, lines):
    stage = Diacritizer(layered)
    assert list(stage.lines(lines)) == [stage(line) for line in lines]


@example("للةىً إلاَداگ")
@given(strategies.line)
def test_2_restoring_the_spelling_also_settles_in_one_pass(line):
    restore = Diacritizer(restore_spelling=True)
    assert restore(restore(line)) == restore(line)


@every_filter
@settings(max_examples=30)
@given(strategies.lines)
def test_3_a_line_does_not_depend_on_its_neighbours(stage, lines):
    assert list(stage.lines(lines)) == [stage(line) for line in lines]


def test_3_the_network_s_scores_are_the_same_bits_in_any_batch(monkeypatch):
    seen = []
    choose = choices.choose_letters
    monkeypatch.setattr(choices, "choose_letters", lambda s, *a: seen.append(s) or choose(s, *a))
    lines = shuffled_lines(60, seed=1)

    def scores_of(batches):
        seen.clear()
        for batch in batches:
            # So that words are encoded in this batch too.
            Models().diacritizer.get()._vocabulary = None
            Diacritizer().process(batch, [])
        return sorted(row.tobytes() for row in np.concatenate(seen))

    assert scores_of([lines]) == scores_of([[line] for line in lines])


def test_3_output_does_not_depend_on_jobs(tmp_path):
    corpus = kaldi_file(tmp_path, [*DIALECT_LINES, *shuffled_lines(5500), *DIALECT_LINES])
    for jobs in (1, 2):
        prepare(corpus, tmp_path / f"out{jobs}", jobs=jobs)
    assert snapshot(tmp_path / "out1") == snapshot(tmp_path / "out2")


@settings(max_examples=60)
@given(strategies.lines, strategies.lines, st.just("auto") | strategies.dialects)
def test_4_every_lm_word_has_a_pronunciation_in_the_declared_phones(
    tmp_path, lines, extra, dialect
):
    (tmp_path / "extra.txt").write_bytes("\n".join(["نعم", *extra]).encode())
    out = tmp_path / "out"
    prepare(
        kaldi_file(tmp_path, ["قال", *lines]),
        out,
        lm_text=[tmp_path / "extra.txt"],
        dialect=dialect,
    )
    for lm, prefix, text in (("word", "", "normalized"), ("d2", "d2-", "d2")):
        vocabulary = {ngram[0] for ngram in valid_arpa(out / "lm" / f"{lm}.arpa.gz")}
        vocabulary |= {word for line in lines_of(out / f"text.{text}") for word in line.split()[1:]}
        for units in ("phoneme", "grapheme"):
            assert vocabulary - {"<s>", "</s>"} <= set(
                valid_lexicon(out / "dict" / (prefix + units))
            )
    for name in ("normalized", "vowelized", "d2"):
        assert ids_in(out / f"text.{name}") == [f"utt{i}" for i in range(len(lines) + 1)]


@settings(max_examples=300)
@given(strategies.line, st.sampled_from(SCHEMES), strategies.dialects)
def test_5_words_and_literal_pluses_survive_decompose_and_backmap(line, scheme, dialect):
    def outline(text):
        return ["".join(char for char in token if char.isascii()) for token in text.split()]

    assert outline(Backmapper()(Decomposer(scheme, dialect=dialect)(line))) == outline(line)


@given(st.lists(st.sampled_from(["و+", "ف+", "ب+", "ك+", "س+", "ال+", "قمر", "<UNK>", "C++", "5"])))
def test_5_backmap_loses_no_token_of_any_sequence(tokens):
    letters = "".join(token.rstrip("+") if token != "C++" else token for token in tokens)
    assert Backmapper()(" ".join(tokens)).replace(" ", "") == letters


@settings(max_examples=40)
@given(st.integers(0, 45), st.booleans(), st.sampled_from([OSError, KeyboardInterrupt]))
def test_7_a_failure_at_any_write_leaves_the_old_output_or_the_new(
    tmp_path, prepared, at, existed, error
):
    parent = tmp_path / "parent"
    shutil.rmtree(parent, ignore_errors=True)
    parent.mkdir()
    if existed:
        prepare(kaldi_file(tmp_path, ["قال"]), parent / "out")
    before, calls = snapshot(parent), iter(range(1000))

    def failing(method, counts=lambda *arguments: True):
        def call(*arguments, **options):
            if counts(*arguments, *options.values()) and next(calls) == at:
                raise error
            return method(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "open", failing(Path.open, lambda path, mode="r", *_: "r" not in mode))
        patch.setattr(Path, "rename", failing(Path.rename))
        try:
            prepare(EXAMPLE, parent / "out")
            failed = False
        except error:
            failed = True
    assert snapshot(parent) == before if failed else snapshot(parent / "out") == snapshot(prepared)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
@pytest.mark.parametrize("command", ["prepare", "diacritize"])
def test_7_a_killed_command_leaves_the_old_output_whole(tmp_path, prepared, command, stop):
    if command == "prepare":
        shutil.copytree(prepared, tmp_path / "out")
    else:
        (tmp_path / "out").write_bytes(b"old")
    before = snapshot(tmp_path)
    arguments = [*PROGRAM, command, "-", "-o", "out", "--jobs", "1"]
    with subprocess.Popen(
        arguments,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=tmp_path,
        # A test run in the background inherits an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        run.stdin.write("\n".join(shuffled_lines(2000)).encode())
        run.stdin.flush()
        while not any(data for name, data in snapshot(tmp_path).items() if name not in before):
            assert run.poll() is None
            time.sleep(0.02)
        run.send_signal(stop)
        assert run.wait(60) != 0
        assert b"Traceback" not in run.stderr.read()
    after = snapshot(tmp_path)
    # A journal stays to resume from. After SIGKILL nothing can clean up, but the rest is hidden.
    stays = ".out." if stop == signal.SIGKILL else ".out.work/journal"
    after = {n: data for n, data in after.items() if n != ".out.work" and not n.startswith(stays)}
    assert after == before
