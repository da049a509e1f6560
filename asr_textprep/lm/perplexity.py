"""How well a model predicts a text, per token and per word, and line by line."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.notes import Notes
from asr_textprep.corpus.records import Corpus, no_progress
from asr_textprep.errors import TextprepError
from asr_textprep.lm.files import load_lm
from asr_textprep.lm.text import counted_tokens, read_numbered
from asr_textprep.ngram import NgramModel, NumberedText
from asr_textprep.ngram.model import NEVER, Indices
from asr_textprep.ngram.stored import StoredModel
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


@dataclass(frozen=True)
class LineScore:
    """One line as a sentence. An n-best list can be rescored by `log_prob` and `words`."""

    line: int
    id: str
    """Empty in a file without ids."""
    log_prob: float
    """In log10, with the end of the sentence. A line with no words has only that."""
    words: int
    tokens: int
    unknown_tokens: int


def _token_scores(
    model: NgramModel, text: NumberedText, tokens: Indices
) -> tuple[NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_]]:
    """Each predicted token's log10 probability, and whether it is unknown, and a proclitic.

    `tokens` are those of `text` as the model numbers them.
    """
    words, own_tokens = text.words, text.tokens[tokens != START_ID]
    unknown = tokens[tokens != START_ID] == UNKNOWN_ID
    if unknown.any() and model.log_probs[UNKNOWN_ID + 1] <= NEVER:
        raise TextprepError(
            f"the model has no <unk>, so it cannot score {words[own_tokens[unknown][0]]} and "
            f"{unknown.sum() - 1:,} other unknown tokens. Leave their lines out, or use a model "
            "with an open vocabulary."
        )
    return model.score(tokens), unknown, np.array(list(map(is_clitic, words)))[own_tokens]


def perplexity(model: NgramModel | StoredModel, text: NumberedText) -> Perplexity:
    """Of a model on disk, only the n-grams in `text` are loaded."""
    tokens = text.tokens_in(model.words)
    loaded = model if isinstance(model, NgramModel) else model.load_for(tokens)
    scores, unknown, clitics = _token_scores(loaded, text, tokens)
    return Perplexity(
        text.sentences,
        text.running_words - int(clitics.sum()),
        text.running_words,
        int(unknown.sum()),
        float(scores.sum()),
        float(scores[unknown].sum()),
    )


def score_lm(model: NgramModel | PathLike, text: Corpus | PathLike) -> Perplexity:
    """The perplexity of a model, or of a model file, on the tokens of `text` as they stand."""
    numbered = read_numbered(Corpus.of(text), Notes(), no_progress)
    return perplexity(model if isinstance(model, NgramModel) else load_lm(model), numbered)


def score_lines(model: NgramModel | PathLike, text: Corpus | PathLike) -> Iterator[LineScore]:
    """A score for every utterance of `text`, in order, with its tokens taken as they stand."""
    corpus = Corpus.of(text)
    model = model if isinstance(model, NgramModel) else load_lm(model)
    for chunk in checked_chunks(corpus, arabic=False):
        sentences = [counted_tokens(corpus.spell(record.text)) for record in chunk]
        numbered = NumberedText(sentences)
        tokens = np.array(model.number(numbered.words))[numbered.tokens]
        lengths = list(map(len, sentences))
        starts = np.cumsum([0, *lengths[:-1]]) + np.arange(len(chunk))
        sums = (np.add.reduceat(row, starts) for row in _token_scores(model, numbered, tokens))
        for record, length, score, unknown, clitics in zip(chunk, lengths, *sums, strict=True):
            words = length - int(clitics)
            yield LineScore(record.line, record.id, float(score), words, length, int(unknown))
