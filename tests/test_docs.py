"""The examples in the README and the docs give the output that they show."""

import doctest
import os
import re
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
from conftest import ROOT

PAGES = [
    ROOT / "README.md",
    *sorted(ROOT.glob("recipes/**/README.md")),
    *sorted((ROOT / "docs").glob("*.md")),
]


def examples(language):
    return [
        pytest.param(block, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, block in enumerate(
            re.findall(f"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
        )
    ]


@pytest.mark.parametrize("block", examples("console"))
def test_command_line_example(block, tmp_path):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        output = subprocess.check_output(
            command, shell=True, cwd=tmp_path, env=environment, encoding="utf-8"
        )
        assert unicodedata.normalize("NFC", output) == unicodedata.normalize("NFC", shown)


@pytest.mark.parametrize("block", examples("pycon"))
def test_python_example(block, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(block, {}, "example", None, 0)
    result = doctest.DocTestRunner().run(example)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https)([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target
        assert path.exists(), target
        if anchor:
            assert f"#-{anchor}\n" in path.read_text("utf-8").lower().replace(" ", "-")
