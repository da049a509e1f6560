"""Drops the readings of a headword that are likelier the network's noise than a word.

A tiny probability in each of many occurrences adds up to a large count, so readings are judged by
their share of the headword's occurrences.
"""

import re

import numpy as np

from asr_textprep.diacritize.attested import are_attested
from asr_textprep.diacritize.transcription import SEPARATOR, marked
from asr_textprep.lexicon.counts import Counts
from asr_textprep.ngram.text import Numbering
from asr_textprep.script.letters import ALEF, BEH, FEH, LAM, MARKS, SHADDA, SUKUN, TANWEEN, TEH, WAW

# The least share of a reading whose stem is: the best reading's, so that only its ending differs;
# another that the training text has; new, in a word with no known stem; new beside a known one.
_SAME_STEM, _KNOWN_STEM, _NEW_WORD, _NEW_STEM = 0.01, 0.03, 0.12, 0.25
# A reading in a dialect. This share doubles too.
_IN_DIALECT = 0.01
# A word that is met this often shows its real readings in context, so the first two shares double.
_OFTEN = 30
# No word has both the article and tanween. The lam of iltizam-un, before teh, is no article.
_DOUBLY_MARKED = re.compile(
    f"(?:[{BEH}{WAW}{FEH}].){{0,2}}{ALEF}{LAM}(?:{SUKUN}[^{TEH}]|.{SHADDA}).*[{TANWEEN}]"
)


def without_noise(counts: Counts) -> Counts:
    """`summed` counts without the rows of unlikely readings.

    A headword keeps its best reading, and any that was typed or nearly certain somewhere.
    """
    firsts, pairs = counts.pairs()
    owners, readings = counts.owners[firsts], counts.readings[firsts]
    weights, best = counts.ranked(firsts, pairs)
    totals = np.bincount(counts.owners, counts.weights)
    numbering = Numbering[str]()
    texts = list(map(marked, counts.spoken))
    stems = np.array([numbering[word.rstrip(MARKS)] for word in texts], np.int64)[readings]
    is_known = are_attested(list(numbering))[stems]
    least = np.select(
        [stems == stems[best], is_known, np.bincount(owners, is_known)[owners] == 0],
        [_SAME_STEM, _KNOWN_STEM, _NEW_WORD],
        _NEW_STEM,
    )
    in_dialect = np.array([SEPARATOR in word for word in counts.spoken])[readings]
    least[in_dialect] = _IN_DIALECT
    least = least * np.minimum(1 + totals[owners] / _OFTEN, np.where(least < _NEW_WORD, 2, 1))
    is_possible = np.array([not _DOUBLY_MARKED.match(word) for word in counts.spoken])[readings]
    is_possible |= in_dialect
    is_kept = is_possible & (weights >= least * totals[owners]) | (best == np.arange(len(best)))
    is_kept |= np.bincount(pairs, counts.sure) > 0
    return counts.part(is_kept[pairs])
