"""Every reading that a camel-tools morphology database allows for a word."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from asr_textprep.errors import TextprepError, require_extra
from asr_textprep.script.clitics import (
    CONJUNCTIONS,
    FUTURE,
    PREPOSITIONS,
    WHOLE,
    Article,
    Split,
    fused_split,
    possible_splits,
)
from asr_textprep.script.letters import (
    ALEF,
    ALEF_MAKSURA,
    ALEF_WASLA,
    ARTICLE,
    BEH,
    DAGGER_ALEF,
    FATHA,
    FATHATAN,
    FEH,
    KAF,
    KASRA,
    LAM,
    SHADDA,
    SHORT_VOWELS,
    SUKUN,
    SUN_LETTERS,
    TEH_MARBUTA,
    WAW,
    YEH,
    strip_marks,
)
from asr_textprep.script.spelling import SKELETON
from asr_textprep.script.words import Word, parse_word

# Scores are log10 probabilities. A lemma that the database never counted gets this one.
UNCOUNTED = -6.3
_CLITIC_SCORES = {WAW: -0.9, FEH: -1.8, BEH: -1.2, LAM: -1.2, KAF: -2.3, FUTURE: -1.5}
_PRONOUN_SCORE = -0.9

# In place of a label: the database does not give this ending.
OPEN_ENDING = "?"
_INFLECTED = ("verb", "noun", "noun_prop", "adj", "adj_comp", "noun_num", "noun_quant")
# A short vowel with no vowel letter after it. Foreign names seldom have one.
_SHORT_SYLLABLE = re.compile(f"[{SHORT_VOWELS}{DAGGER_ALEF}][^{ALEF}{WAW}{YEH}]")

_Entry = dict[str, Any]
# The lemma's score, whether a pronoun follows, and how many letters the suffix has.
_Found = tuple[float, bool, int]


class Analysis(NamedTuple):
    """One reading: the correctly spelled word with a label a letter, and how common it is."""

    word: Word
    split: Split
    stem: slice
    """The letters between the prefix and the suffix."""
    lemma_score: float
    score: float

    @property
    def grammatical_split(self) -> Split:
        """The grammar keeps a preposition with its pronoun, whatever the database does."""
        possible = possible_splits(self.word.letters)
        kept = (self.split, self.split._replace(particle=False))
        return next((split for split in kept if split in possible), WHOLE)


def _split_of(prefix: str) -> Split:
    """The split that a bare prefix, such as w-b-al or f-y, stands for."""
    conjunction = prefix.startswith(CONJUNCTIONS)
    particle = prefix[conjunction:].startswith((*PREPOSITIONS, FUTURE))
    article = prefix[conjunction + particle :] in (ARTICLE, LAM)
    return Split(conjunction, particle, Article(article))


def _labelled(prefix: str, rest: str, *, article: bool) -> Word:
    """Join the parts and supply the marks that the database leaves implicit."""
    if article and rest[0] in SUN_LETTERS:
        prefix, rest = prefix.removesuffix(SUKUN), rest[0] + SHADDA + rest[1:]
    elif article and rest[0] in (ALEF, ALEF_WASLA):
        prefix = prefix.removesuffix(SUKUN) + KASRA
    letters, typed = parse_word(prefix + rest.removesuffix(OPEN_ENDING))
    marks = list(typed)
    for i, letter in enumerate(letters):
        following = letters[i + 1 : i + 2]
        plural_waw = letter == WAW and letters[i + 1 :] == ALEF and i > 0 and not marks[i]
        if letter == ALEF:
            marks[i] = ""
        elif following in (ALEF, ALEF_MAKSURA, TEH_MARBUTA) and marks[i] in ("", SHADDA):
            marks[i] += "" if plural_waw else FATHA
    if rest.endswith(OPEN_ENDING):
        marks[-1] = SHADDA if SHADDA in marks[-1] else OPEN_ENDING
    return Word(letters, tuple(mark.replace(SUKUN, "") for mark in marks))


def _with_endings(prefix: str, stem: _Entry, suffix: str) -> list[str]:
    """Stem and suffix. The database lists no mood endings, and no case endings on names."""
    form: str = stem["diac"] + suffix
    if suffix or stem["pos"] not in _INFLECTED:
        return [form]
    if form.endswith(FATHA + ALEF_MAKSURA) and stem["pos"] != "verb" and ARTICLE not in prefix:
        return [form, form[:-2] + FATHATAN + ALEF_MAKSURA]
    foreign = stem["pos"] == "noun_prop" and not _SHORT_SYLLABLE.search(form)
    closed = foreign or form.endswith((ALEF, ALEF_MAKSURA, SUKUN, *SHORT_VOWELS))
    return [form if closed else form + OPEN_ENDING]


class Analyser:
    """Looks words up in the database's own tables.

    camel-tools' ``Analyzer`` also merges some forty features that labels do not need, and is
    ten times slower for it.
    """

    def __init__(self, database: Path) -> None:
        require_extra("camel", "camel_tools")
        try:
            from camel_tools.morphology.database import MorphologyDB
            from camel_tools.morphology.errors import MorphologyError
        except Exception as error:  # its first import downloads a catalogue
            raise TextprepError(
                f"camel-tools did not load: {error} Without a network, set CAMELTOOLS_DATA to a "
                "folder that holds its catalogue.json."
            ) from error

        refusal = TextprepError(
            f"{database}: not a camel-tools morphology database. Unpack it if it is compressed."
        )
        try:
            self._db = MorphologyDB(str(database), "a")
        except (MorphologyError, ValueError, TypeError, LookupError) as error:
            raise refusal from error
        if not self._db.stem_hash:
            raise refusal

    def _matches(self, key: str) -> Iterator[tuple[_Entry, _Entry, list[_Entry]]]:
        """Each prefix and stem that fit the folded spelling `key`, with the suffixes they take."""
        db = self._db
        for start in range(min(len(key), db.max_prefix_size + 1)):
            for end in range(max(start + 1, len(key) - db.max_suffix_size), len(key) + 1):
                stems = db.stem_hash.get(key[start:end], ())
                for (stem_kind, stem), (prefix_kind, prefix) in product(
                    stems, db.prefix_hash.get(key[:start], ())
                ):
                    if stem_kind in db.prefix_stem_compat.get(prefix_kind, ()):
                        yield prefix, stem, [
                            suffix
                            for kind, suffix in db.suffix_hash.get(key[end:], ())
                            if kind in db.stem_suffix_compat.get(stem_kind, ())
                            and kind in db.prefix_suffix_compat.get(prefix_kind, ())
                        ]  # fmt: skip

    def _forms(self, key: str) -> dict[tuple[str, str], _Found]:
        """Vowelized (prefix, rest) pairs."""
        forms: dict[tuple[str, str], _Found] = {}
        for prefix, stem, suffixes in self._matches(key):
            lemma_score = max(UNCOUNTED, float(stem.get("pos_lex_logprob", UNCOUNTED)))
            # A noun is also listed without its case ending, which our convention always writes.
            declined = [suffix for suffix in suffixes if suffix.get("cas") in ("n", "a", "g")]
            before = prefix.get("diac", "")
            for suffix in declined or suffixes:
                after = suffix.get("diac", "")
                found = lemma_score, suffix.get("enc0", "0") != "0", len(strip_marks(after))
                for rest in _with_endings(strip_marks(before), stem, after):
                    forms[before, rest] = max(found, forms.get((before, rest), found))
        return forms

    def __call__(self, letters: str) -> list[Analysis]:
        """The readings of `letters`, including those that differ in hamza or final dots."""
        key = letters.translate(SKELETON)
        forms = self._forms(key)
        at = key.startswith(CONJUNCTIONS)
        if key[at : at + 2] == LAM * 2:  # li + al + l... is written with one lam less
            forms |= self._forms(key[:at] + LAM + key[at:])
        analyses = []
        for (prefix, rest), (lemma_score, pronoun, suffix_length) in forms.items():
            bare_prefix = strip_marks(prefix)
            split = _split_of(bare_prefix)
            word = _labelled(prefix, rest, article=bool(split.article))
            if len(word.letters) > len(letters) and split.article:
                split = split._replace(article=Article.HIDDEN)
                spelled, marks = word
                word = Word(spelled[:at] + spelled[at + 1 :], marks[: at + 1] + marks[at + 2 :])
            elif not split.particle:
                split = fused_split(word.letters) or split
            if word.letters.translate(SKELETON) == key:
                clitics = sum(_CLITIC_SCORES[c] for c in letters[: split.clitic_count])
                score = lemma_score + clitics + pronoun * _PRONOUN_SCORE
                stem = slice(
                    len(letters) - len(strip_marks(rest).removesuffix(OPEN_ENDING)),
                    len(letters) - suffix_length,
                )
                analyses.append(Analysis(word, split, stem, lemma_score, score))
        return analyses


# Loading takes seconds, so each process does it once.
cached_analyser = lru_cache(2)(Analyser)
