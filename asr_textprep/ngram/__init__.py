"""The one n-gram engine: estimation, interpolation, model files and lattice search."""

from asr_textprep.ngram.arpa_reader import read_arpa
from asr_textprep.ngram.arpa_writer import write_arpa
from asr_textprep.ngram.binary import read_binary, write_binary
from asr_textprep.ngram.estimate import estimate, estimate_on_disk
from asr_textprep.ngram.model import NgramModel
from asr_textprep.ngram.search import Lattices, Paths, best_choices, search
from asr_textprep.ngram.text import NumberedText
from asr_textprep.ngram.workspace import Workspace

__all__ = [
    "Lattices",
    "NgramModel",
    "NumberedText",
    "Paths",
    "Workspace",
    "best_choices",
    "estimate",
    "estimate_on_disk",
    "read_arpa",
    "read_binary",
    "search",
    "write_arpa",
    "write_binary",
]
