"""Clean text and read numbers out."""

from asr_textprep.normalize.normalizer import Normalizer, Preset

__all__ = ["Normalizer", "Preset"]
