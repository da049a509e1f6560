"""English letter-to-sound: n-grams over (letter, phones) tuples, trained on CMUdict."""

from asr_textprep.english.model import LetterToSound, load_english
from asr_textprep.english.train import train_english

__all__ = ["LetterToSound", "load_english", "train_english"]
