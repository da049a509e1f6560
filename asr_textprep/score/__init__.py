"""Measure errors and coverage, and combine systems."""

from asr_textprep.score.diacritics import DiacriticScore, score_diacritics
from asr_textprep.score.oov import Coverage, score_oov
from asr_textprep.score.rover import rover
from asr_textprep.score.wer import WerScore, score_wer

__all__ = [
    "Coverage",
    "DiacriticScore",
    "WerScore",
    "rover",
    "score_diacritics",
    "score_oov",
    "score_wer",
]
