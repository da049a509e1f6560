"""The filter behind `--dialect auto`, and its recipe. The lines are model-written."""

import json
import subprocess
import sys

import pytest
from conftest import ROOT, lines_of

from asr_textprep.identify import Identifier
from asr_textprep.models.handles import BUNDLED
from asr_textprep.script.letters import FATHA, FOLDINGS, TATWEEL, YEH

identify = Identifier(BUNDLED / "identifier")
LINES = {
    "egyptian": "أنا مش عارف هو عايز إيه دلوقتي بس هكلمه بكرة",
    "levantine": "شو بدك تعمل هلق؟ أنا كتير تعبان وما فيني إجي لعندك",
    "gulf": "وش تبغى تسوي الحين؟ ترى الجو حار وايد وما ودي أطلع",
    "moroccan": "واش بغيتي تمشي معايا دابا للدار؟ عندي بزاف ديال الخدمة",
}
STANDARD = [
    "",
    "OK 123",
    "يا أمي، أنا جائع جدا. هل يمكنني أن آكل شيئا الآن؟",
    "افتح واتساب وشغل البلوتوث",
    "انا لا اعرف الى اين ذهبت هذه السياره",
    "وصل شارل دي غول إلى العاصمة في زيارة رسمية",
    "قرأ الإمام آية من سورة البقرة",
    "حدثنا سفيان عن الزهري قال سمعت أنسا يقول",
]


@pytest.mark.parametrize(("dialect", "line"), LINES.items())
def test_a_line_has_its_dialect_however_it_is_typed(dialect, line):
    persian = line.replace(YEH, "\u06cc")
    marked = "".join(c + (TATWEEL + FATHA) * c.isalpha() for c in line)
    assert identify([line, FOLDINGS["mgb3"](line), persian, marked]) == [dialect] * 4


def test_standard_arabic_stays_in_any_genre():
    lines = [*STANDARD, *lines_of(ROOT / "tests" / "data" / "vowelized.txt")]
    assert identify(lines) == ["msa"] * len(lines)


def test_the_recipe_makes_a_model_as_the_bundled_one_was_made(tmp_path):
    bundled = json.loads((BUNDLED / "identifier" / "manifest.json").read_bytes())
    for source in bundled["inputs"]:
        own = [line for dialect, line in LINES.items() if dialect in source["path"]]
        (path := tmp_path / source["path"].removesuffix(".bz2")).parent.mkdir(0o777, True, True)
        path.write_text("\n".join(own or STANDARD), "utf-8")
    script = ROOT / "recipes" / "identifier" / "train.py"
    subprocess.run([sys.executable, script, "data", "made"], cwd=tmp_path, check=True)
    made = json.loads((tmp_path / "made" / "manifest.json").read_bytes())
    assert made["settings"] == bundled["settings"]
    assert Identifier(tmp_path / "made")([*LINES.values(), STANDARD[2]]) == [*LINES, "msa"]
