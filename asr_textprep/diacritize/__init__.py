"""Add the vowel marks, with a BiLSTM or with layers of n-gram models."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from asr_textprep.diacritize.diacritizer import Diacritizer, WordReadings

# Imported on first use, so that running does not wait for training.
_TRAINERS = {
    "train_diacritizer": "train",
    "train_dialect": "dialects.train",
    "train_layered": "layered.train",
    "train_phrases": "bilstm.train_phrases",
    "train_teacher": "accurate.train",
}

if TYPE_CHECKING:
    from asr_textprep.diacritize.accurate.train import train_teacher
    from asr_textprep.diacritize.bilstm.train_phrases import train_phrases
    from asr_textprep.diacritize.dialects.train import train_dialect
    from asr_textprep.diacritize.layered.train import train_layered
    from asr_textprep.diacritize.train import train_diacritizer
else:

    def __getattr__(name):
        if name not in _TRAINERS:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return resolve_name(f"{__name__}.{_TRAINERS[name]}:{name}")


__all__ = [
    "Diacritizer",
    "WordReadings",
    "train_diacritizer",
    "train_dialect",
    "train_layered",
    "train_phrases",
    "train_teacher",
]
