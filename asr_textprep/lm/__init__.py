"""The recogniser's language model: training, interpolation and perplexity."""

from asr_textprep.lm.files import load_lm
from asr_textprep.lm.perplexity import Perplexity, score_lm
from asr_textprep.lm.train import LanguageModel, train_lm

__all__ = ["LanguageModel", "Perplexity", "load_lm", "score_lm", "train_lm"]
