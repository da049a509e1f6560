import ast
import subprocess
import sys

import pytest
from conftest import ROOT

PACKAGE = ROOT / "asr_textprep"
# Lowest first. Packages in one group may not import each other.
LAYERS = [
    ["errors"],
    ["script"],
    ["ngram", "corpus"],
    ["models", "utterance"],
    ["normalize", "identify"],
    ["denormalize"],
    ["lm", "score", "english"],
    ["diacritize", "subwords"],
    ["decompose"],
    ["backmap"],
    ["pronounce"],
    ["lexicon"],
    ["prepare"],
    ["cli"],
    ["__main__"],
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names}


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_only_point_down():
    checked = 0
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for module in imported_modules(path):
            package, _, rest = module.partition(".")
            other = rest.partition(".")[0]
            if package == "asr_textprep" and other not in (own, "__version__"):
                assert RANK[other] < RANK[own], f"{path} imports {module}"
                checked += 1
    assert checked > 100


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("asr_textprep.prepare", ["torch", "onnx", "camel_tools"]),
        ("asr_textprep.cli, asr_textprep.normalize", ["numpy", "onnxruntime", "rich"]),
        ("asr_textprep.backmap", ["onnxruntime"]),
    ],
)
def test_a_command_loads_only_what_it_needs(module, unwanted):
    code = f"import sys, {module}; print([name for name in {unwanted} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_bundled_models_fit_their_budget():
    sizes = [path.stat().st_size for path in (PACKAGE / "models").rglob("*") if path.is_file()]
    assert 0 < sum(sizes) <= 50_000_000
