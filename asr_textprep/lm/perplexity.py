"""How well a model predicts a text, per token and per word."""

from dataclasses import dataclass

import numpy as np

from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.notes import Notes
from asr_textprep.corpus.records import Corpus, no_progress
from asr_textprep.errors import TextprepError
from asr_textprep.lm.files import load_lm
from asr_textprep.lm.text import read_numbered
from asr_textprep.ngram import NgramModel, NumberedText
from asr_textprep.ngram.model import NEVER
from asr_textprep.ngram.text import START_ID, UNKNOWN_ID
from asr_textprep.script.markers import is_clitic


@dataclass(frozen=True)
class Perplexity:
    """Each sentence's end is predicted too, and an unknown token is scored as ``<UNK>``."""

    sentences: int
    words: int
    """A marked proclitic is a token but not a word."""
    tokens: int
    unknown_tokens: int
    log_prob: float
    unknown_log_prob: float
    """The part of `log_prob`, in log10, that falls on the unknown tokens."""

    @property
    def per_word(self) -> float:
        """Comparable between a word model and a D2 model of the same text."""
        return float(10 ** (-self.log_prob / (self.words + self.sentences)))

    @property
    def per_token(self) -> float:
        return float(10 ** (-self.log_prob / (self.tokens + self.sentences)))

    @property
    def per_known_token(self) -> float:
        known = self.tokens + self.sentences - self.unknown_tokens
        return float(10 ** ((self.unknown_log_prob - self.log_prob) / known))


def perplexity(model: NgramModel, text: NumberedText) -> Perplexity:
    words, own_tokens = text.words, text.tokens
    tokens = np.array(model.number(words))[own_tokens]
    scores = model.score(tokens)
    unknown = tokens[tokens != START_ID] == UNKNOWN_ID
    if unknown.any() and model.log_probs[UNKNOWN_ID + 1] <= NEVER:
        word = words[own_tokens[tokens == UNKNOWN_ID][0]]
        raise TextprepError(
            f"the model has no <unk>, so it cannot score {word} and {unknown.sum() - 1:,} other "
            "unknown tokens. Leave their lines out, or use a model with an open vocabulary."
        )
    clitics = int(np.array(list(map(is_clitic, words)))[own_tokens].sum())
    return Perplexity(
        text.sentences,
        text.running_words - clitics,
        text.running_words,
        int(unknown.sum()),
        float(scores.sum()),
        float(scores[unknown].sum()),
    )


def score_lm(model: NgramModel | PathLike, text: Corpus | PathLike) -> Perplexity:
    """The perplexity of a model, or of a model file, on the tokens of `text` as they stand."""
    numbered = read_numbered(Corpus.of(text), Notes(), no_progress)
    return perplexity(model if isinstance(model, NgramModel) else load_lm(model), numbered)
