"""Map a recogniser's morphemes back to words."""

from asr_textprep.backmap.backmapper import Backmapper
from asr_textprep.backmap.train import train_backmapper

__all__ = ["Backmapper", "train_backmapper"]
