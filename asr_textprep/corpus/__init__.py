"""The record stream that every command reads and writes through."""

from asr_textprep.corpus.data_directory import DataDirectory
from asr_textprep.corpus.filters import Filter
from asr_textprep.corpus.notes import Notes
from asr_textprep.corpus.records import Corpus

__all__ = ["Corpus", "DataDirectory", "Filter", "Notes"]
