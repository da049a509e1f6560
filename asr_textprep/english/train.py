"""From a pronouncing dictionary to a letter-to-sound model."""

from collections import Counter
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.folders import output_folder
from asr_textprep.corpus.records import Corpus
from asr_textprep.english.align import Pair, align
from asr_textprep.english.dictionary import read_dictionary
from asr_textprep.english.model import FILE, LetterToSound, as_sentence
from asr_textprep.errors import TextprepError, check_at_least
from asr_textprep.models.kinds import ENGLISH
from asr_textprep.ngram import NgramModel, NumberedText, estimate, write_binary
from asr_textprep.ngram.estimate import check_settings
from asr_textprep.ngram.shrink import shrink

# A tuple below this share of all letters comes from an abbreviation or a slip: "mr" as "mister".
_RAREST = 3e-6
# Scores are rounded to this step, which halves the file.
_STEP = 1 / 16
# Each round of reading back upsets a few words that were right.
_ROUNDS = 4


class Trained(NamedTuple):
    """The sizes of a model."""

    words: int
    left_out: int
    """The words whose letters do not fit their phones."""
    ngrams: int


def _regular(aligned: dict[str, list[Pair]]) -> dict[str, list[Pair]]:
    counts = Counter(chain.from_iterable(aligned.values()))
    least = _RAREST * counts.total()
    rare = {pair for pair, count in counts.items() if count < least}
    return {word: pairs for word, pairs in aligned.items() if rare.isdisjoint(pairs)}


def _estimate(text: NumberedText, order: int, ngrams: int) -> NgramModel:
    model = shrink(estimate(text.words, text.tokens, order), text.tokens, ngrams)
    log_probs, backoffs = (np.rint(x / _STEP) * _STEP for x in (model.log_probs, model.backoffs))
    return replace(model, log_probs=log_probs, backoffs=backoffs)


def train_english(
    dictionary: Corpus | PathLike, output: PathLike, *, order: int = 8, ngrams: int = 600_000
) -> Trained:
    """Write a folder with a model of each word's first pronunciation in `dictionary`.

    It keeps at most `ngrams` n-grams above order 1, at about six bytes each.
    """
    check_settings(order)
    check_at_least("ngrams", ngrams, 1)
    corpus = Corpus.of(dictionary)
    with output_folder(output, ENGLISH, [corpus.path]) as draft:
        entries = {word: said[0] for word, said in read_dictionary(corpus).items()}
        aligned = _regular(align(entries))
        if not aligned:
            raise TextprepError(f"{corpus.name} has no English words. Give a copy of CMUdict.")
        text = NumberedText(map(as_sentence, aligned.values()))
        model = _estimate(text, order, ngrams)
        # Smoothing outvotes a short irregular word: "the" would end like "bathe". So the words
        # that fit into one n-gram are read back, and one that comes out wrong is counted again,
        # twice as often as the model expects the wrong reading.
        short = [word for word in aligned if len(word) < order]
        for _ in range(_ROUNDS):
            for word, sounded in zip(short, LetterToSound(model).read(short), strict=True):
                if sounded.phones != entries[word]:
                    expected = len(aligned) * 10**sounded.log_prob
                    text.extend([as_sentence(aligned[word])] * (2 + int(2 * expected)))
            model = _estimate(text, order, ngrams)
        write_binary(model, draft.path / FILE, compress=True)
        draft.details["settings"] = {"order": order, "ngrams": ngrams}
        draft.details["inputs"] = [corpus.describe()]
    return Trained(len(aligned), len(entries) - len(aligned), sum(model.counts))
