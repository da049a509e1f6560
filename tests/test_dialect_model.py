"""The dialect model: its labels, its engine, its trainer and its recipe."""

import bz2
import json
import os
import random
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, lines_of, nfc

from asr_textprep.diacritize import train_dialect
from asr_textprep.diacritize.convention import is_complete
from asr_textprep.diacritize.dialects.engine import DialectModel
from asr_textprep.diacritize.dialects.features import NAMES
from asr_textprep.diacritize.dialects.sounds import PHONES, align, plain_ipa, reading_of
from asr_textprep.errors import TextprepError
from asr_textprep.models.handles import BUNDLED
from asr_textprep.script.letters import LETTERS, MARKS
from asr_textprep.script.words import parse_word

FOLDER = BUNDLED / "dialects"
LABELS = ROOT / "labels" / "dialects"


@pytest.fixture(scope="module")
def model():
    return DialectModel(FOLDER)


def said(model, dialect, line, n_best=1):
    """For each word, its readings' phones without spaces."""
    found = model.engine(dialect).rank(line.split(), [len(line.split())], n_best)
    return [[reading.phones.replace(" ", "") for reading in own] for own in found]


def best(model, dialect, line):
    return " ".join(own[0] for own in said(model, dialect, line))


def random_words(count, marks=""):
    rng = random.Random(7)
    return [
        "".join(rng.choice(LETTERS) + rng.choice([*[""] * 8, *marks]) for _ in range(size))
        for size in rng.choices(range(1, 12), k=count)
    ]


@pytest.mark.parametrize(
    ("word", "transcription", "marked", "proclitics"),
    [
        ("كتاب", "kitaːb", "كِتَابْ", 0),
        ("البيت", "ilbeːt", "اِلْبَيْتْ", 0),
        ("الليل", "illeːl", "اِللَّيْلْ", 0),
        ("وبالشمس", "wi+bi+ʃʃams", "وِبِالشَّمْسْ", 2),
        ("مدرسة", "madrase", "مَدْرَسِةْ", 0),
        ("مصريين", "masˤrijjiːn", "مَصْرِيِّينْ", 0),
        ("اللي", "illi", "اِللِّي", 0),
        ("حب", "ħubb", "حُبّْ", 0),
        ("شكرا", "ʃukran", "شُكْرًا", 0),
        ("هايروح", "ha+jruːħ", "هَايْرُوحْ", 2),
        ("هانزل", "h+anzil", "هَانْزِلْ", 1),
        ("وأقول", "w+aʔuːl", "وَأْقُولْ", 1),
        ("مابيقولهاش", "mabi+jʔulhaːʃ", "مَابِيقُولْهَاشْ", 3),
        ("الجو", "ildʒaww", "اِلْجَوّْ", 0),
    ],
)
def test_labels_spell_the_phones_the_marks_and_the_split(word, transcription, marked, proclitics):
    reading = reading_of(word, parse_word(word), align(word, transcription))
    assert reading.phones.replace(" ", "") == transcription.replace("+", "")
    assert nfc(reading.text) == nfc(marked)
    assert reading.split.clitic_count == proclitics


def test_narrow_transcriptions_are_made_plain_and_wrong_ones_do_not_align():
    assert plain_ipa("/ˈgæm.bɪ/") == "ɡambi"
    assert plain_ipa("n u sˤː") == "nusˤsˤ"
    assert plain_ipa("d͡ʒ a: ɾ") == "dʒaːr"
    assert align("كتاب", "madrasa") is None
    assert align("ا", "") is None


@pytest.mark.parametrize(
    ("dialect", "line", "phones"),
    [
        ("egyptian", "مابيشوفهاش كده", "mabijʃufhaːʃ kida"),
        ("egyptian", "القرآن جميل", "ilqurʔaːn ɡamiːl"),
        ("levantine", "شو بدك هلق", "ʃu biddak hallaʔ"),
        ("gulf", "وش تقول الحين", "wiʃ tɡuːl ilħiːn"),
        ("moroccan", "كيفاش كايديرو بزاف", "kiːfaːʃ kaːjdiːru bəzzaːf"),
    ],
)
def test_each_dialect_reads_its_own_words(model, dialect, line, phones):
    assert best(model, dialect, line) == phones


def test_a_feminine_noun_takes_its_t_from_the_next_word(model):
    assert best(model, "levantine", "مدرسة") == "madrase"
    assert best(model, "levantine", "مدرسة البنات") == "madraset ilbanaːt"


def test_regional_variants_are_among_the_readings(model):
    assert {"ʔaːl", "ɡaːl"} <= set(said(model, "levantine", "قال", 4)[0])


def test_a_chain_of_clitics_has_both_its_meanings(model):
    says_it, tells_her = "mabijʔulhaːʃ", "mabijʔullahaːʃ"
    assert set(said(model, "egyptian", "مابيقولهاش", 2)[0]) == {says_it, tells_her}


def test_typed_marks_steer_the_phones(model):
    assert best(model, "egyptian", "عَلِّم عِلْم عَلَم") == "ʕallim ʕilm ʕalam"


@pytest.mark.parametrize("dialect", NAMES)
def test_any_word_gets_complete_readings_that_keep_what_was_typed(model, dialect):
    tokens = [*random_words(150), *random_words(150, MARKS), "ه" * 300, "ا", "ى", "ﷲ", "جـــدا"]
    for token, readings in zip(
        tokens, model.engine(dialect).rank(tokens, [len(tokens)], 8), strict=True
    ):
        typed, chances = parse_word(token), list(readings.values())
        assert chances == sorted(chances, reverse=True) and 0 < sum(chances) < 1.0001
        for reading in readings:
            assert reading.phones and set(reading.phones.split()) <= PHONES
            assert reading.meant.letters == typed.letters
            assert all(
                set(own) <= set(marks)
                for own, marks in zip(typed.marks, reading.meant.marks, strict=True)
            )
            assert is_complete(reading.meant), reading
            assert reading.split.clitic_count < len(typed.letters)


def test_a_line_is_read_the_same_alone_and_in_a_batch(model):
    words = [row.split("\t")[0] for row in lines_of(LABELS / "gulf-words.tsv")[:300]]
    lines = [[*words[i : i + 5], "15", "،"][: 1 + i % 7] for i in range(0, 300, 5)] + [[]]
    tokens = [token for line in lines for token in line]
    together = model.engine("gulf").rank(tokens, list(map(len, lines)), 4)
    fresh = DialectModel(FOLDER).engine("gulf")
    assert [own for line in lines for own in fresh.rank(line, [len(line)], 4)] == together
    assert [bool(own) for own in together] == [token not in ("15", "،") for token in tokens]


def test_fine_tuning_learns_lists_and_marks_and_keeps_the_rest(model, write, cli, tmp_path):
    write("words.tsv", "word\tipa\nقلم\tk a l a m\t12\nقهوة\tˈkahwa|ʔahwa\nكتاب\tmadrasa\n")
    write("marked.txt", "جِبْت اِلزُّنْبُرْك\n")
    arguments = "words.tsv", "marked.txt", "--dialect", "levantine", "--fine-tune", "--steps", 60
    result = cli("train", "dialect", *arguments, "--jobs", 1, "-o", "tuned")
    assert "left out 1 " in result.stderr and "line 4" in result.stderr
    tuned = DialectModel(tmp_path / "tuned")
    assert best(tuned, "levantine", "قلم قهوة الزنبرك") == "kalam kahwa izzunbork"
    words = " ".join(row.split("\t")[0] for row in lines_of(LABELS / "egyptian-words.tsv")[:300])
    pairs = zip(said(model, "egyptian", words), said(tuned, "egyptian", words), strict=True)
    assert sum(old != new for old, new in pairs) <= 9
    shown = cli("phonemize", "--dialect", "levantine", "--model", "tuned", stdin="قلم\n")
    assert shown.stdout == "k a l a m\n"


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("قلم\tʔalam\nقلم جديد\tʔalam\n", {}, r"words.txt:2: give Arabic words, a tab"),
        ("قلم\tʔalam\nقلم\n", {}, r"words.txt:2: give Arabic words, a tab"),
        ("قَلَمْ\n", {}, "add --fine-tune"),
        ("قلم جديد\n", {"fine_tune": True}, "no word to learn from"),
        ("قلم\tʔalam\n", {"dialect": "msa"}, "unknown dialect 'msa'"),
        ("قلم\tʔalam\n", {"dialect": ["gulf", "gulf"]}, "one for each of the 1 files"),
        ("قلم\tʔalam\n", {"fine_tune": BUNDLED / "english"}, "holds an English"),
    ],
)
def test_bad_training_input_is_refused(write, tmp_path, text, options, message):
    with pytest.raises(TextprepError, match=message):
        train_dialect([write("words.txt", text)], tmp_path / "out", **{"dialect": "gulf"} | options)
    assert not (tmp_path / "out").exists()


def test_an_interrupted_run_resumes_to_the_same_model(write, tmp_path, monkeypatch):
    def interrupt(message):
        if message.startswith("step 100"):
            raise KeyboardInterrupt

    monkeypatch.setattr("asr_textprep.diacritize.dialects.fitting.TrainingWords.step_tokens", 16)
    words, messages = write("words.tsv", "قلم\tʔalam\nولد\twalad\n"), []
    options = {"dialect": "egyptian", "steps": 105}
    with pytest.raises(KeyboardInterrupt):
        train_dialect([words], tmp_path / "resumed", report=interrupt, **options)
    train_dialect([words], tmp_path / "resumed", report=messages.append, **options)
    train_dialect([words], tmp_path / "whole", **options)
    assert "resuming after step 100" in messages
    assert lines_of(tmp_path / "resumed/manifest.json") == lines_of(
        tmp_path / "whole/manifest.json"
    )
    assert best(DialectModel(tmp_path / "whole"), "egyptian", "قلم ولد") == "ʔalam walad"


def test_the_recipe_makes_the_model_as_the_bundled_one_was_made(write, tmp_path):
    shutil.copytree(ROOT / "recipes" / "dialect_models", tmp_path / "recipes" / "dialect_models")
    (tmp_path / "labels").mkdir()
    for script in ("dialects.py", "marks.py"):
        shutil.copy(ROOT / "labels" / script, tmp_path / "labels")
    line = "الشعب كتب كتاب عن البلد"
    key = runpy.run_path(str(ROOT / "labels" / "marks.py"))["checksum"](line)
    data = {
        "maknuune.tsv": "-\nشعب\t\tʃaʕib\tnoun\tm.\nيقعد\t\tju(q)ʕud\tverb\ti.\n",
        "egyptian-verb-stems.tsv": "-\n-\tIV\tكتِب\t-\t-\t\ttrans\n",
        "inflections-egyptian.tsv": "-\n-\tكَتَبت\t-\n",
    }
    for name in NAMES:
        data[f"text-{name}{'-dialogue' * (name == 'egyptian')}.txt"] = line
        write(f"labels/dialects/{name}-sentences.tsv", f"{key}\tiʃʃaʕeb katab ktaːb ʕan ilbalad\n")
        verb = "كيكتب\tka+jəktəb\n" if name == "moroccan" else "بيكتب\tbi+jiktib\n"
        write(f"labels/dialects/{name}-words.tsv", verb)
        write(f"labels/dialects/{name}-headwords.tsv", "شعب\tʃaʕeb\n")
    for name, text in data.items():
        write(f"data/dialects/{name}.bz2", "").write_bytes(bz2.compress(text.encode()))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = ["bash", "recipes/dialect_models/run.sh", "data", "work"]
    subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"SHRINK": "1000", "PATH": path}, check=True
    )
    assert "شعب\tʃaʕb|ʃaʕeb" in lines_of(tmp_path / "work" / "levantine-headwords.tsv")
    assert lines_of(tmp_path / "work" / "egyptian-chains.tsv")[0].endswith("\tmab+jiktibʃ")
    assert nfc(*lines_of(tmp_path / "work" / "egyptian-verbs.txt")) == nfc("يِكْتِبْ")
    made, bundled = (
        json.loads((folder / "manifest.json").read_bytes())
        for folder in (tmp_path / "work" / "dialects", FOLDER)
    )
    assert made["files"].keys() == bundled["files"].keys()
    assert [x["path"] for x in made["inputs"]] == [x["path"] for x in bundled["inputs"]]
    for setting in ("shares", "rate", "seed", "shape", "dialects", "temperature"):
        assert made["settings"][setting] == bundled["settings"][setting]
