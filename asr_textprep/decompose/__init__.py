"""Split proclitics off and normalise stems, as MADA's D2 does."""

from asr_textprep.decompose.decomposer import Decomposer
from asr_textprep.decompose.schemes import Scheme
from asr_textprep.decompose.train import train_decomposer

__all__ = ["Decomposer", "Scheme", "train_decomposer"]
