import gzip
import hashlib
import json

import pytest
from conftest import EXAMPLE, lines_of, snapshot
from kaldi_rules import valid_arpa, valid_lexicon

from asr_textprep import __version__
from asr_textprep.corpus import Corpus
from asr_textprep.corpus.notes import Event
from asr_textprep.normalize import Normalizer
from asr_textprep.prepare import prepare
from asr_textprep.script.buckwalter import to_buckwalter
from asr_textprep.script.letters import strip_marks


def products(folder):
    """The files that name neither the input nor its lines."""
    return {
        k: v
        for k, v in snapshot(folder).items()
        if k not in ("manifest.json", "report.html", "words-to-check.tsv", "flags.tsv")
    }


def test_the_tree(prepared):
    assert {name for name in snapshot(prepared) if name.count("/") < 2} == {
        *("text.normalized", "text.vowelized", "text.d2", "manifest.json", "report.html"),
        *("words-to-check.tsv", "flags.tsv"),
        *("dict", "dict/phoneme", "dict/grapheme", "dict/d2-phoneme", "dict/d2-grapheme"),
        *("lm", "lm/word.txt", "lm/d2.txt", "lm/word.arpa.gz", "lm/d2.arpa.gz"),
        *(
            "backmapper",
            "backmapper/manifest.json",
            "backmapper/tuples.npz",
            "backmapper/counts.npz",
        ),
    }
    assert max(map(len, valid_arpa(prepared / "lm" / "word.arpa.gz"))) == 4


def test_transcripts_agree_with_the_filters_and_each_other(prepared):
    rows = [line.split(" ", 1) for line in lines_of(EXAMPLE)]
    normalized = [f"{id_} {strip_marks(Normalizer()(text))}" for id_, text in rows]
    assert lines_of(prepared / "text.normalized") == normalized
    assert list(map(strip_marks, lines_of(prepared / "text.vowelized"))) == normalized
    marked = dict(rows)["read-001"]
    assert f"read-001 {Normalizer()(marked)}" in lines_of(prepared / "text.vowelized")
    d2 = lines_of(prepared / "text.d2")
    assert "talk-002 أنا ذاهب إلى السوق ل+ شراء الخبز و+ الحليب" in d2
    assert lines_of(prepared / "lm" / "d2.txt") == [line.split(" ", 1)[1] for line in d2]


def test_manifest_records_versions_settings_and_checksums(prepared):
    manifest = json.loads((prepared / "manifest.json").read_bytes())
    assert manifest["version"] == __version__
    assert set(manifest["versions"]) == {
        "python",
        "numpy",
        "onnxruntime",
        "diacritizer",
        "decomposer",
        "dialects",
        "identifier",
    }
    assert manifest["settings"]["order"] == 4
    assert manifest["inputs"][0]["sha256"] == hashlib.sha256(EXAMPLE.read_bytes()).hexdigest()
    for name, checksum in manifest["files"].items():
        assert hashlib.sha256((prepared / name).read_bytes()).hexdigest() == checksum


def test_lm_text_reaches_models_and_lexicons_but_not_transcripts(prepared, write, tmp_path):
    extra = write("extra.txt", "شاهدنا الزرافة وبالحديقة فيل.\n\n")
    prepare(EXAMPLE, tmp_path / "out", lm_text=[extra], order=2)
    out = tmp_path / "out"
    assert lines_of(out / "text.d2") == lines_of(prepared / "text.d2")
    assert lines_of(out / "lm" / "word.txt")[-1] == "شاهدنا الزرافة وبالحديقة فيل"
    assert ("شاهدنا", "الزرافة") in valid_arpa(out / "lm" / "word.arpa.gz")
    assert "الزرافة" in valid_lexicon(out / "dict" / "phoneme")


def test_empty_utterances_keep_their_ids_and_are_reported(write, tmp_path):
    summary = prepare(write("text", "a قال\nb\nc ؟!\n\nd نعم\n"), tmp_path / "out")
    assert lines_of(tmp_path / "out" / "text.d2") == ["a قال", "b", "c", "d نعم"]
    assert lines_of(tmp_path / "out" / "lm" / "word.txt") == ["قال", "نعم"]
    assert [example.line for example in summary.notes.examples[Event.EMPTY]] == [2, 3]
    assert [example.line for example in summary.notes.examples[Event.BLANK]] == [4]


def test_report_gives_counts_and_escapes_the_user_s_text(write, tmp_path):
    prepare(write("<i>.txt", "قال <UNK> ثم ذهب & <\n"), tmp_path / "out")
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert "symbols, dropped: <b>2</b>" in page
    assert "&lt;UNK&gt;" in page and "<UNK>" not in page and "<i>" not in page


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("text", lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")),
        ("text", lambda text: text.rstrip("\n").replace(" ", "\t").encode()),
        ("text", lambda text: f"\n{text}\n\n".replace(" ", " \u00a0").encode()),
        ("text", lambda text: text.replace("ك", "ک").replace("ي", "ی").encode()),
        ("text.gz", lambda text: gzip.compress(text.encode())),
        ("text", lambda text: text.encode("utf-16")),
        ("text", lambda text: text.encode("cp1256")),
    ],
    ids=["windows", "tabs", "spaces", "persian", "gzip", "utf-16", "cp1256"],
)
def test_files_as_people_save_them_give_the_same_output(prepared, tmp_path, name, save):
    (tmp_path / name).write_bytes(save(EXAMPLE.read_text("utf-8")))
    prepare(tmp_path / name, tmp_path / "out")
    assert products(tmp_path / "out") == products(prepared)


def test_buckwalter_in_gives_buckwalter_out(write, tmp_path):
    corpus = Corpus(write("text", "utt1 <UNK> w*hb <lY Albyt\n"), buckwalter=True)
    prepare(corpus, tmp_path / "out")
    assert lines_of(tmp_path / "out" / "text.d2") == ["utt1 <UNK> w+ *hb <lY Albyt"]
    assert to_buckwalter("البيت") in valid_lexicon(tmp_path / "out" / "dict" / "d2-phoneme")


def test_a_second_run_replaces_the_first_with_the_same_bytes(write, tmp_path):
    prepare(EXAMPLE, tmp_path / "out")
    first = snapshot(tmp_path / "out")
    prepare(write("other.txt", "قال"), tmp_path / "out")
    assert lines_of(tmp_path / "out" / "text.d2") == ["قال"]
    prepare(EXAMPLE, tmp_path / "out")
    assert snapshot(tmp_path / "out") == first
    assert sorted(path.name for path in tmp_path.iterdir()) == ["other.txt", "out"]
