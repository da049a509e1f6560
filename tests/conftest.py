import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from asr_textprep.prepare import prepare

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "recipes" / "example" / "text"
PROGRAM = [sys.executable, "-m", "asr_textprep"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def lines_of(path):
    return path.read_text("utf-8").splitlines()


def snapshot(folder):
    """Every path below a folder, with the bytes of each file."""
    return {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
    }


@pytest.fixture
def cli(tmp_path):
    """Runs the program in the test's own folder."""

    def run(*arguments, stdin=""):
        command = [*PROGRAM, *map(str, arguments)]
        return subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", cwd=tmp_path, timeout=200
        )

    return run


@pytest.fixture
def write(tmp_path):
    def write_file(name, text, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return write_file


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    """The output of `prepare` for the example corpus."""
    folder = tmp_path_factory.mktemp("prepared") / "out"
    prepare(EXAMPLE, folder)
    return folder
