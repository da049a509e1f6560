"""Add the vowel marks with a BiLSTM."""

from asr_textprep.diacritize.diacritizer import Diacritizer
from asr_textprep.diacritize.reader import Reader
from asr_textprep.diacritize.readings import Reading
from asr_textprep.diacritize.train import train_diacritizer

__all__ = ["Diacritizer", "Reader", "Reading", "train_diacritizer"]
