import pytest
import strategies
from conftest import EXAMPLE, lines_of
from hypothesis import given, settings
from kaldi_rules import valid_data_directory

from asr_textprep import TextprepError
from asr_textprep.prepare import prepare
from asr_textprep.pronounce import Phonemizer

TABLES = {
    "text": "b-2 وصل 3 رجال.\r\na-1\tذهب الولد، بالقلم\r\n\r\nb-1\r\n",
    "utt2spk": "\ufeffb-1 b\nb-2\tb\na-1 a\nc-1 c",
    "segments": "a-1 r1 0 1.5\nb-1 r2 0 1\nb-2 r2  1 2\nc-1 r3 0 1\n",
    "wav.scp": "r2 sox 'my file.flac' -t wav - |\nr1 /audio/r1.wav\nr3 r3.wav\n",
    "spk2gender": "a m\nb f\nc f\n",
    "spk2utt": "stale x\n",
}


@pytest.fixture
def folder(write):
    def make(**changes):
        for name, text in (TABLES | changes).items():
            path = write(f"data/{name}", text)
        return path.parent

    return make


def test_an_untidy_directory_gives_valid_ones(folder, tmp_path):
    summary = prepare(folder(), tmp_path / "out")
    texts = {}
    for path in (tmp_path / "out" / "data").iterdir():
        tables = valid_data_directory(path)
        assert set(tables) == set(TABLES)
        assert tables["wav.scp"] == {"r1": "/audio/r1.wav", "r2": "sox 'my file.flac' -t wav - |"}
        assert tables["spk2gender"] == {"a": "m", "b": "f"}
        texts[path.name] = tables["text"]
    assert set(texts) == {"normalized", "vowelized", "d2", "phones"}
    assert texts["d2"] == {"a-1": "ذهب الولد ب+ القلم", "b-1": "", "b-2": "وصل ثلاثة رجال"}
    assert texts["phones"]["a-1"] == Phonemizer()("ذهب الولد، بالقلم")
    assert any(
        "utt2spk: ids with no text, left out: 1, first c-1" in w for w in summary.notes.warnings
    )


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"utt2spk": "a-1 a\n"}, "utt2spk lacks 2 .* b-2"),
        ({"wav.scp": "r1 a.wav\n"}, "wav.scp lacks 1 .* r2"),
        ({"segments": "a-1 r1 0\n"}, "segments:1: expected .* later end"),
        ({"segments": "a-1 r1 0 -1\n"}, "segments:1: .* the recording's length"),
        ({"segments": "a-1 r1 2 1.5\n"}, "segments:1: expected .* later end"),
        ({"utt2spk": "a-1 a\na-1 b\n"}, "utt2spk:2: .* repeated"),
    ],
)
def test_a_broken_table_is_named(folder, tmp_path, changes, cause):
    with pytest.raises(TextprepError, match=cause):
        prepare(folder(**changes), tmp_path / "out")


def test_speakers_out_of_order_get_a_warning(folder, tmp_path):
    summary = prepare(folder(utt2spk="a-1 b\nb-1 a\nb-2 a\n"), tmp_path / "out")
    assert any("speaker order" in warning for warning in summary.notes.warnings)


def test_speakers_come_from_spk2utt_if_need_be_and_backups_are_no_tables(folder, write, tmp_path):
    (folder(spk2utt="a a-1\nb b-1 b-2\n") / "utt2spk").rename(tmp_path / "data" / "utt2dur~")
    prepare(tmp_path / "data", tmp_path / "out")
    tables = valid_data_directory(tmp_path / "out" / "data" / "d2")
    assert set(tables) == set(TABLES) and set(tables["spk2utt"]) == {"a", "b"}


@pytest.mark.parametrize("text", ["a|نعم\nb|في | البيت\n", "a|نعم يا أخي|قال لي لا\n"])
def test_ljspeech_rows_that_would_lose_text_are_refused(write, tmp_path, text):
    with pytest.raises(TextprepError, match=r"metadata.csv:\d: .*text"):
        prepare(write("lj/metadata.csv", text).parent, tmp_path / "out")


def test_an_ljspeech_folder_gives_them_too(write, tmp_path):
    named = write("lj/wavs/s 2.wav", "")
    prepare(
        write("lj/metadata.csv", "file|text|normalized\ns 2.wav|قال نعم\ns1|قال 5|\n").parent,
        tmp_path / "out",
    )
    tables = valid_data_directory(tmp_path / "out" / "data" / "normalized")
    assert tables["wav.scp"]["s1"] == str(tmp_path / "lj" / "wavs" / "s1.wav")
    assert tables["text"] == {"s1": "قال خمسة", "s_2.wav": "قال نعم"}
    assert tables["wav.scp"]["s_2.wav"] == str(named)


@settings(max_examples=15)
@given(strategies.lines)
def test_any_text_gives_valid_directories(write, tmp_path, lines):
    text = write("data/text", "".join(f"u{i} {x}\n" for i, x in enumerate(["نعم", *lines])))
    prepare(text.parent, tmp_path / "out")
    for path in (tmp_path / "out" / "data").iterdir():
        assert len(valid_data_directory(path)["text"]) == len(lines) + 1


def test_the_phones_are_those_of_phonemize(tmp_path):
    prepare(EXAMPLE.parent, tmp_path / "out")
    Phonemizer().files([EXAMPLE], tmp_path / "phones")
    assert lines_of(tmp_path / "out/data/phones/text") == sorted(lines_of(tmp_path / "phones"))
