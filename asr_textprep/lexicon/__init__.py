"""Pronunciation lexicons."""

from asr_textprep.lexicon.build import Lexicon, build_lexicon
from asr_textprep.lexicon.entries import Entry
from asr_textprep.lexicon.reestimate import train_pronunciations
from asr_textprep.lexicon.variants import Units

__all__ = ["Entry", "Lexicon", "Units", "build_lexicon", "train_pronunciations"]
