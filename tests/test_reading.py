"""Encodings, line ends, limits and pipes."""

import bz2
import gzip
import json
import lzma
import resource
import subprocess
import sys
from contextlib import suppress
from typing import get_args

import pytest
import strategies
from conftest import EXAMPLE, PROGRAM, lines_of
from hypothesis import given, settings
from hypothesis import strategies as st

from asr_textprep import TextprepError
from asr_textprep.corpus import Corpus
from asr_textprep.corpus.decoding import LONGEST_LINE, LONGEST_TOKEN, LONGEST_WORD
from asr_textprep.corpus.formats import Format
from asr_textprep.diacritize import Diacritizer
from asr_textprep.lexicon.existing import read_lexicon
from asr_textprep.lm import load_lm
from asr_textprep.normalize import Normalizer

TEXT = EXAMPLE.read_text("utf-8")
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1256"]
PACKED = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}


def read(path, data, **options):
    path.write_bytes(data)
    return [line for _, line in Corpus(path, **options).lines()]


@pytest.mark.parametrize("suffix", PACKED)
@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("ascii_lines", [0, 30_000])
def test_the_encoding_is_detected(tmp_path, encoding, suffix, ascii_lines):
    text = "id plain text\n" * ascii_lines + TEXT
    data = PACKED[suffix](text.replace("\n", "\r\n").rstrip().encode(encoding))
    assert read(tmp_path / f"text{suffix}", data) == text.splitlines()


@pytest.mark.parametrize("encoding", [*ENCODINGS, "iso-8859-6"])
def test_a_short_file_is_read_rightly_or_refused(tmp_path, encoding):
    lines, read_rightly = [line.split(" ", 1)[1] for line in lines_of(EXAMPLE)], 0
    for text in [*lines, *strategies.WORDS[::4]]:
        try:
            assert read(tmp_path / "a.txt", f"{text}\n".encode(encoding)) == [text]
            read_rightly += text in lines
        except TextprepError as error:
            assert "--encoding" in str(error)
    assert read_rightly >= len(lines) - 4 or encoding not in ENCODINGS


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (TEXT.encode() + b"x \xff\n", ":21: not utf-8"),
        (TEXT.encode() * 200 + TEXT.encode("cp1256"), ":4001: not utf-8"),
        (TEXT.encode("cp1256") * 200 + TEXT.encode(), ":4001: is UTF-8.*mix"),
        (TEXT.encode() + b"\0", ":21: holds a NUL"),
        ("il était très âgé, et il a dû partir à côté\n".encode("cp1252"), ":1: not utf-8"),
        ("привет, как твои дела сегодня\n".encode("cp1251"), ":1: not utf-8"),
        (TEXT.encode("utf-16")[:-1], "not utf-16"),
        (gzip.compress(TEXT.encode(), mtime=0), "is compressed"),
    ],
    ids=["damaged", "mixed", "mixed-back", "nul", "french", "russian", "cut", "packed"],
)
def test_an_ambiguous_file_is_never_misread(tmp_path, data, cause):
    with pytest.raises(TextprepError, match=cause):
        read(tmp_path / "text", data)


def test_a_named_encoding_wins_and_a_pipe_is_utf_8(tmp_path):
    assert read(tmp_path / "a.txt", b"\xe1\xc7", encoding="cp1256") == ["لا"]
    run = subprocess.run([*PROGRAM, "normalize"], input=TEXT.encode("cp1256"), capture_output=True)
    assert run.returncode == 1 and b"stdin:1: not utf-8" in run.stderr


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        (b"a\rb\rc\r", ["a", "b", "c"]),
        (b"a\rb\rc\rd\n", ["a", "b", "c", "d"]),
        (b"a\r\r\nb\r\r\n", ["a", "b"]),
        (b"a\rb\nc\n", ["a\rb", "c"]),
    ],
)
def test_a_cr_ends_a_line_only_in_a_file_whose_lines_end_so(tmp_path, data, lines):
    assert read(tmp_path / "a.txt", data) == lines


@pytest.mark.parametrize("endless", ["yes | tr '\\n' ' '", "yes | tr -d '\\n'"])
def test_an_endless_line_is_refused_in_little_memory_and_time(endless):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (200 << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    with subprocess.Popen(f"echo a; {endless}", shell=True, stdout=subprocess.PIPE) as source:
        run = subprocess.run(
            [*PROGRAM, "normalize"], stdin=source.stdout, capture_output=True, preexec_fn=cap
        )
    assert run.returncode == 1
    assert f"stdin:2: the line has over {LONGEST_LINE:,}" in run.stderr.decode()


@pytest.mark.parametrize(
    ("letter", "limit", "cause"),
    [("بَ", LONGEST_WORD, "letters with no space"), ("/", LONGEST_TOKEN, "a token has over")],
)
def test_a_token_is_read_up_to_its_limit_and_refused_past_it(write, tmp_path, letter, limit, cause):
    word = letter * limit
    assert len(Diacritizer()(word)) >= len(word)
    with pytest.raises(TextprepError, match=rf"a\.txt:2: .*{cause}"):
        Normalizer().files([write("a.txt", f"نعم\nلا {word}{letter}\n")], tmp_path / "out")
    with pytest.raises(TextprepError, match=f"line 2: .*{cause}"):
        list(Normalizer().lines(["نعم", word + letter]))


def test_the_limit_on_a_word_holds_in_buckwalter(write):
    with pytest.raises(TextprepError, match="letters with no space"):
        list(Corpus(write("a.txt", "b" * (LONGEST_WORD + 1)), buckwalter=True))


@pytest.mark.parametrize("line", [None, float("nan"), 3, b"x", ["نعم"]])
def test_a_line_that_is_no_string_is_named(line):
    with pytest.raises(TextprepError, match=f"line 2 is .* {type(line).__name__}"):
        list(Normalizer().lines(["نعم", line]))


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz"])
@pytest.mark.parametrize("padding", [0, 4, 100_000])
def test_every_stream_of_an_archive_is_read(tmp_path, suffix, padding):
    part = PACKED[suffix](TEXT.encode() * 50) + bytes(padding)
    assert read(tmp_path / f"a{suffix}", part * 3) == TEXT.splitlines() * 150


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda d: b"x" + d[1:],
        lambda d: d[:40] + b"xxxx" + d[44:],
        lambda d: d[:-9],
        lambda d: d[:3],
    ],
)
def test_a_damaged_later_stream_is_refused(tmp_path, suffix, damage):
    part = PACKED[suffix](TEXT.encode())
    with pytest.raises(TextprepError, match=r"cannot be read|damaged"):
        read(tmp_path / f"a{suffix}", part + damage(part))


@pytest.mark.parametrize(
    ("written_as", "read_as"),
    [("utf-8", "windows-1256"), ("windows-1256", "latin-1"), ("utf-8", "latin-1")],
)
@pytest.mark.parametrize("text", ["قال", "في", "OK ذَهَبَ إلى بيته"])
def test_text_that_was_garbled_before_it_was_saved_is_refused(write, text, written_as, read_as):
    if (text, written_as) == ("في", "windows-1256"):
        text += "ها"  # two accented letters can be a word
    garbled = text.encode(written_as).decode(read_as)
    for lines in (["نعم", garbled], [json.dumps({"text": own}) for own in ("نعم", garbled)]):
        path = write("a.txt", "\n".join(lines))
        with pytest.raises(TextprepError, match=f"(?i):2: .* in {written_as} .* read as {read_as}"):
            list(Corpus(path))
        assert [record.text for record in Corpus(path, encoding="utf-8")] == ["نعم", garbled]
    assert len(list(Corpus(write("a.csv", f"path,text\n{garbled}.wav,نعم")))) == 1


def test_accented_letters_and_real_tahs_are_not_taken_for_garbled_text(write):
    lines = ["ÉTÉ créée São Þórður", "الحروف ÄÖÜ ألمانية", "ص،ض،ط،ظ،ع", "خطط، حظ… فقط؛ ططط"]
    assert [record.text for record in Corpus(write("a.txt", "\n".join(lines)))] == lines


@pytest.mark.parametrize(
    "command", ["normalize", "diacritize", "phonemize", "decompose", "backmap"]
)
def test_a_filter_answers_each_line_of_an_open_pipe(command):
    arguments = [*PROGRAM, command, "--format", "kaldi", "--jobs", "2"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        for batch in (["a نعم"], ["b"], ["c قال", "d لا"], *(["e نعم"] for _ in range(6))):
            run.stdin.write("".join(f"{line}\n" for line in batch).encode())
            run.stdin.flush()
            assert [run.stdout.readline()[:1].decode() for _ in batch] == [x[0] for x in batch]
        run.stdin.close()
        assert run.stdout.read() == b"" and run.wait() == 0


def test_an_open_pipe_is_answered_in_full_after_a_flood():
    count, arguments = 40_000, [*PROGRAM, "normalize", "--jobs", "2"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        flood = ["sh", "-c", f"yes 'نعم لا!' | head -n {count}"]
        with subprocess.Popen(flood, stdout=run.stdin):
            assert {run.stdout.readline() for _ in range(count)} == {"نعم لا\n".encode()}
        run.stdin.close()


SIGNS = [
    '"',
    ",",
    "\t",
    "|",
    "{",
    "}",
    '"text":',
    "text",
    "(",
    ")",
    "1.5",
    "a 1 0 1",
    "\n",
    "\r",
    " ",
]
anything = st.lists(st.one_of(st.sampled_from(SIGNS), strategies.tokens), max_size=20).map("".join)


@pytest.mark.parametrize("format", get_args(Format))
@given(anything)
def test_any_text_in_any_format_comes_back_whole_or_is_refused(write, format, text):
    corpus = Corpus(write("file", text), format=format)
    with suppress(TextprepError):
        written = "".join(
            r.head + (r.quote or str)(r.text) + r.tail for r in corpus.records() if format != "ctm"
        )
        expected = "".join(line for _, line in corpus.lines())
        if format in ("text", "kaldi", "trn", "stm", "tsv"):
            assert "".join(written.split()) == "".join(expected.split())
        Normalizer().files([corpus], corpus.path.with_name("out"))


@settings(max_examples=60)
@given(st.one_of(anything.map(str.encode), st.binary(max_size=40)))
def test_no_file_makes_a_reader_fail_without_a_message(tmp_path, data):
    (path := tmp_path / "file").write_bytes(data)
    for reader in (
        load_lm,
        lambda p: Diacritizer(words=p),
        lambda p: read_lexicon(Corpus(p), "phoneme"),
    ):
        try:
            reader(path)
        except TextprepError as error:
            assert str(path) in str(error)


def test_a_long_line_takes_no_more_memory_than_its_words_on_many_lines():
    def megabytes(text):
        code = "Diacritizer()(sys.stdin.read()); print(resource.getrusage(0).ru_maxrss >> 10)"
        code = f"import resource, sys; from asr_textprep.diacritize import Diacritizer; {code}"
        return int(subprocess.check_output([sys.executable, "-c", code], input=text.encode()))

    assert megabytes(TEXT.replace("\n", " ") * 40) < 1.3 * megabytes(TEXT * 40)
