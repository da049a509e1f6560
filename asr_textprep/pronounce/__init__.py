"""Text to phones."""

from asr_textprep.pronounce.phonemizer import Alphabet, Phonemizer

__all__ = ["Alphabet", "Phonemizer"]
