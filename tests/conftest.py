import os
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from asr_textprep.diacritize import Diacritizer, train_layered
from asr_textprep.prepare import prepare
from asr_textprep.script.letters import LETTERS

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "recipes" / "example" / "text"
PROGRAM = [sys.executable, "-m", "asr_textprep"]

# Tests run side by side, and threads on top of that only get in the way.
os.environ.setdefault("OMP_NUM_THREADS", "1")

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


DATABASE = """###DEFINES###
DEFINE diac diac:*open*
###DEFAULTS###
###ORDER###
ORDER diac
###TOKENIZATIONS###
###STEMBACKOFF###
###PREFIXES###
\tP0\t
و\tP0\tdiac:وَ
لل\tPAl\tdiac:لِل
###SUFFIXES###
\tS0\t
\tCase\tdiac:ُ cas:n
\tCase\tdiac:ِ cas:g
\tPast\tdiac:َ
###STEMS###
كتب\tV\tdiac:كَتَب lex:x_1 pos:verb pos_lex_logprob:-3
كتب\tN\tdiac:كُتُب lex:x_1 pos:noun pos_lex_logprob:-3.5
شمس\tN\tdiac:شَمْس lex:x_1 pos:noun pos_lex_logprob:-4
امل\tN\tdiac:أَمَل lex:x_1 pos:noun pos_lex_logprob:-4
###TABLE AB###
P0 V
P0 N
PAl N
###TABLE BC###
V Past
N S0
N Case
###TABLE AC###
P0 S0
P0 Case
P0 Past
PAl Case
"""


@pytest.fixture
def database(write, monkeypatch):
    # Without a catalogue of its data, camel-tools downloads one when it is imported.
    catalogue = write("camel/catalogue.json", '{"version": "1", "packages": {}, "components": {}}')
    monkeypatch.setenv("CAMELTOOLS_DATA", str(catalogue.parent))
    return write("tiny.db", DATABASE)


@pytest.fixture(scope="session")
def layered(tmp_path_factory):
    """A layered model of the example corpus, as the bundled network vowelizes it."""
    folder = tmp_path_factory.mktemp("layered")
    Diacritizer(restore_spelling=True).files([EXAMPLE], folder / "text")
    train_layered([folder / "text"], folder / "model")
    return folder / "model"


def nfc(text):
    return unicodedata.normalize("NFC", text)


def tiny_encoder(folder, width=16):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *LETTERS, *(f"##{letter}" for letter in LETTERS)]
    BertTokenizer({piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": width, "num_hidden_layers": 2, "num_attention_heads": 1}
    torch.manual_seed(0)
    config = BertConfig(vocab_size=len(pieces), intermediate_size=16, **sizes)
    BertModel(config).save_pretrained(folder)
    return str(folder)
