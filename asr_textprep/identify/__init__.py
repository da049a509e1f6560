"""Which variety of Arabic a line is in."""

from asr_textprep.identify.identifier import Identifier

__all__ = ["Identifier"]
