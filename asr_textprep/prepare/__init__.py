"""The main job: transcripts in, everything that a recogniser needs out."""

from asr_textprep.prepare.pipeline import prepare
from asr_textprep.prepare.summary import Summary

__all__ = ["Summary", "prepare"]
