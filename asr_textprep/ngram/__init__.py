"""The one n-gram engine: estimation, ARPA files and lattice search."""

from asr_textprep.ngram.arpa import write_arpa
from asr_textprep.ngram.estimate import estimate
from asr_textprep.ngram.model import NgramModel
from asr_textprep.ngram.search import best_paths
from asr_textprep.ngram.text import NumberedText

__all__ = ["NgramModel", "NumberedText", "best_paths", "estimate", "write_arpa"]
