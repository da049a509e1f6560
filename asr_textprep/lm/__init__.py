"""The recogniser's language model: training, interpolation and scoring."""

from asr_textprep.lm.files import load_lm
from asr_textprep.lm.perplexity import LineScore, Perplexity, score_lines, score_lm
from asr_textprep.lm.train import LanguageModel, train_lm

__all__ = [
    "LanguageModel",
    "LineScore",
    "Perplexity",
    "load_lm",
    "score_lines",
    "score_lm",
    "train_lm",
]
