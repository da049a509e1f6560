"""The proclitics of words in a dialect. No word is respelled, since dialects have no standard."""

from collections.abc import Sequence
from functools import lru_cache, partial
from math import log10

from asr_textprep.decompose.vocabulary import MorphemeModel
from asr_textprep.diacritize.readings import DialectModel
from asr_textprep.diacritize.wordlist import word_list
from asr_textprep.models import Models
from asr_textprep.script.clitics import Article, dialect_splits, fused_split
from asr_textprep.script.dialect import DIALECTS
from asr_textprep.script.tables import Interned
from asr_textprep.script.words import parse_word
from asr_textprep.utterance import NBest, Parse, Utterance

_READINGS = 8
_LEAST_SHARE = 0.01
# The dialect model knows how a word is said, and "wala" is said as one. The standard stems settle
# such words, so that they are split alike in every variety.
_STEM_WEIGHT = 0.6
_UNKNOWN_STEM = -7.0
_PROCLITIC = -0.5

Options = dict[Parse, float]


def _options(dialect: str, stems: MorphemeModel, token: str) -> Options:
    """The parses of a token, with what the standard stems say of each."""
    letters = parse_word(token).letters
    fused = fused_split(letters)
    splits = [fused] if fused else dialect_splits(letters, dialect)
    if len(splits) == 1:
        return {Parse(letters, splits[0]): 0.0}
    options = {}
    for split in splits:
        cost = _PROCLITIC * (split.conjunction + bool(split.particle))
        # What looks like the article may be none, as in Allah.
        ways = {split, split._replace(article=Article.ABSENT)}
        found = (stems.log_prob(x) + cost for way in ways for x in stems.spellings(letters, way))
        options[Parse(letters, split)] = _STEM_WEIGHT * max([_UNKNOWN_STEM, *found])
    return options


@lru_cache(len(DIALECTS))
def _known_options(dialect: str, stems: MorphemeModel, model_key: object) -> Interned[str, Options]:
    """A token's options are cut down to one once the dialect model with this key has chosen."""
    return Interned(partial(_options, dialect, stems))


def _likeliest(options: Options, readings: NBest) -> Parse:
    """A reading whose particle is in no option, as in ma-bi-y'ulsh, counts for its conjunction."""
    shares = {parse.split.clitic_count: _LEAST_SHARE for parse in options}
    for reading, share in readings.items():
        count = reading.split.clitic_count
        count = count if count in shares else reading.split.conjunction
        shares[count] = shares.get(count, 0) + share
    return max(options, key=lambda parse: options[parse] + log10(shares[parse.split.clitic_count]))


def split_in_dialect(utterances: Sequence[Utterance], models: Models) -> None:
    """Fill in the `parses` of utterances that all have the same dialect.

    A word has one split wherever it stands, and the dialect model is asked only if it can have two.
    """
    dialect = utterances[0].dialect
    words = word_list(models, dialect)
    known = _known_options(dialect, models.decomposer.get(), models.dialect_model.key)
    chosen: dict[str, Parse] = {}
    asked: dict[str, Options] = {}
    for token in dict.fromkeys(t.text for u in utterances for t in u.tokens if t.is_arabic):
        chosen[token] = next(iter(options := known[token]))
        if words and (listed := words.parse(token)):
            chosen[token] = chosen[token]._replace(split=listed.split)
        elif len(options) > 1:
            asked[token] = options
    if asked:
        model: DialectModel = models.dialect_model.get()
        found = model.engine(dialect).rank([*asked], [1] * len(asked), _READINGS)
        for (token, options), readings in zip(asked.items(), found, strict=True):
            chosen[token] = _likeliest(options, readings)
            known[token] = {chosen[token]: 0.0}
    for utterance in utterances:
        utterance.parses = [chosen[t.text] if t.is_arabic else None for t in utterance.tokens]
