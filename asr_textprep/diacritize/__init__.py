"""Add the vowel marks, with a BiLSTM or with layers of n-gram models."""

from asr_textprep.diacritize.accurate.train import train_teacher
from asr_textprep.diacritize.bilstm.train_phrases import train_phrases
from asr_textprep.diacritize.diacritizer import Diacritizer, WordReadings
from asr_textprep.diacritize.dialects.train import train_dialect
from asr_textprep.diacritize.layered.train import train_layered
from asr_textprep.diacritize.train import train_diacritizer

__all__ = [
    "Diacritizer",
    "WordReadings",
    "train_diacritizer",
    "train_dialect",
    "train_layered",
    "train_phrases",
    "train_teacher",
]
