"""SentencePiece models that keep clitics, tags and each letter with its marks whole."""

from asr_textprep.subwords.train import Subwords, train_subwords

__all__ = ["Subwords", "train_subwords"]
