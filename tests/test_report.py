import os
import re
import shutil
import subprocess

import pytest
from conftest import EXAMPLE, lines_of

from asr_textprep.prepare import prepare
from asr_textprep.script.letters import DAMMA, SUKUN

NAME = "زربلط"


def page_of(folder):
    return (folder / "report.html").read_text("utf-8")


def test_a_doubtful_name_is_listed_and_its_corrected_line_fixes_it(write, tmp_path):
    corpus = write(
        "a.txt", f"ذهب الولد إلى البيت\nزار {NAME} المدينة\nقال {NAME} في BBC إن الأمر سهل\n"
    )
    words = {w.word: w for w in prepare(corpus, tmp_path / "out").doubtful_words}
    assert {NAME, "BBC"} <= set(words) and not {"إلى", "في", "الولد"} & set(words)
    assert (words[NAME].occurrences, words[NAME].line, words[NAME].before) == (2, 2, "زار")
    best = words[NAME].alternatives[0]
    assert f"<mark>{NAME}</mark>" in page_of(tmp_path / "out") and best.ipa.startswith("z")
    meant = "".join(map(str.__add__, NAME, [DAMMA, SUKUN, DAMMA, DAMMA, SUKUN]))
    listed = (tmp_path / "out" / "words-to-check.tsv").read_text("utf-8")
    corrected = write("words.tsv", listed.replace(f"\t{best.vowelized}\t", f"\t{meant}\t"))
    again = prepare(corpus, tmp_path / "out", words=corrected)
    assert all(meant in line for line in lines_of(tmp_path / "out" / "text.vowelized")[1:])
    assert not {NAME, "BBC"} & {word.word for word in again.doubtful_words}


def test_the_list_as_it_stands_changes_nothing(prepared, tmp_path):
    prepare(EXAMPLE, tmp_path / "out", words=prepared / "words-to-check.tsv")
    assert lines_of(tmp_path / "out" / "text.vowelized") == lines_of(prepared / "text.vowelized")


def test_a_notice_shows_for_other_languages_only(prepared, write, tmp_path):
    assert 'class="warning"' not in page_of(prepared)
    backwards = [line.split(" ", 1)[1][::-1] for line in lines_of(EXAMPLE)] * 2
    prepare(write("a.txt", "\n".join(backwards)), tmp_path / "out")
    assert "unlike the training text" in page_of(tmp_path / "out")


def test_the_plots_hold_the_corpus_s_own_figures(write, tmp_path):
    plots = prepare(write("a.txt", "والقمر\n" * 8 + "القمر\nوالبيت\n"), tmp_path / "out").plots
    assert [curve[-1] for curve in plots.growth.values()] == [(10, 3), (10, 3), (10, 4)]
    assert [curve[-1] for curve in plots.out_of_vocabulary.values()] == [
        (2, 100),
        (2, 100),
        (3, 100),
    ]
    assert (plots.phones["q"], plots.phones["b"], plots.phones["z"]) == (9, 1, 0)
    assert sum(plots.variants["dict/phoneme"].values()) == 5


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_in_a_browser_the_page_is_laid_out_and_the_user_s_text_stays_text(write, tmp_path):
    text = EXAMPLE.read_text("utf-8") + f"x <script>document.title=1</script> {NAME} <img src=x>\n"
    prepare(write("<u>.text", text), tmp_path / "out")
    probe = """<script>
      const all = selector => [...document.querySelectorAll(selector)];
      const range = new Range();
      const left = node => (range.selectNode(node), range.getBoundingClientRect().left);
      const context = all('.context').find(c => c.firstChild.length > 1 && c.lastChild.length > 1);
      document.title = [
        all('script').length, all('img, u, link, [src], [href]').length,
        all('svg').filter(svg => svg.getBBox().width > 200).length,
        left(context.firstChild) > left(context.lastChild),
        document.documentElement.scrollWidth <= innerWidth,
      ].join(' ');
    </script>"""
    page = write("probed.html", page_of(tmp_path / "out") + probe)
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --window-size=1100,900 --dump-dom"
    flags += " --no-sandbox" * (os.geteuid() == 0)
    command = ["chromium", *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    assert re.search("<title>(.*)</title>", dom)[1] == "1 0 4 true true"
