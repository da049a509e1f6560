"""Text to phones."""

from asr_textprep.pronounce.phonemizer import Phonemizer, SpokenWord
from asr_textprep.pronounce.phones import Alphabet

__all__ = ["Alphabet", "Phonemizer", "SpokenWord"]
