"""From vowelized text to the three n-gram models."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from asr_textprep.corpus.checks import checked_chunks
from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.filters import as_corpora, map_chunks
from asr_textprep.corpus.folders import output_folder
from asr_textprep.corpus.notes import Event, Note, Notes
from asr_textprep.corpus.parallel import Workers
from asr_textprep.corpus.records import Corpus, Progress, no_progress
from asr_textprep.diacritize.analyser import Analyser
from asr_textprep.diacritize.convention import in_convention, without_helping_vowels
from asr_textprep.diacritize.layered.classes import word_class
from asr_textprep.diacritize.layered.engine import character_tokens
from asr_textprep.diacritize.layered.folder import CHARACTERS, DATABASE, MORPHEMES, WORDS
from asr_textprep.diacritize.layered.morphemes import (
    AffixLearner,
    Database,
    Morphemes,
    placeholder,
    whole,
)
from asr_textprep.diacritize.readings import own_reading
from asr_textprep.diacritize.tokens import TOKEN, stand_in
from asr_textprep.errors import TextprepError
from asr_textprep.models.kinds import LAYERED
from asr_textprep.ngram import NgramModel, NumberedText, estimate, write_binary
from asr_textprep.ngram.estimate import MAX_ORDER
from asr_textprep.ngram.text import END_ID, START_ID, UNKNOWN
from asr_textprep.script.letters import SUKUN
from asr_textprep.script.words import WORD, Word, parse_word

DEFAULT_ORDER = 2
# The paper counts a word as three morphemes, and as four characters.
_MORPHEMES, _CHARACTERS = 3, 4


@lru_cache(400_000)
def _form(token: str) -> str:
    if not WORD.match(token):
        return stand_in(token)
    reading = own_reading(token)
    return str((reading and in_convention(reading.meant)) or UNKNOWN)


def _sentences(lines: Sequence[str], notes: list[Note]) -> list[list[str]]:
    sentences = []
    for index, line in enumerate(lines):
        tokens = TOKEN.findall(without_helping_vowels(line))
        if forms := list(map(_form, tokens)):
            sentences.append(forms)
        if UNKNOWN in forms:
            pairs = zip(tokens, forms, strict=True)
            notes += (Note(index, Event.UNMARKED, t) for t, form in pairs if form == UNKNOWN)
    return sentences


def _analysed(words: Sequence[Word], analyser: Analyser | None) -> list[Morphemes]:
    """Of each word's analyses, the one whose stem is shared by the most words."""
    morphology = Database(analyser) if analyser else AffixLearner(words)
    splits = [morphology.splits(word) or [whole(word)] for word in words]
    stems = Counter(parts.stem for options in splits for parts in options)
    return [max(options, key=lambda p: (stems[p.stem], len(p.stem))) for options in splits]


def _in_parts(
    text: NumberedText, parts: Callable[[str], Iterable[str]], order: int, prune: int = 0
) -> NgramModel:
    """A model of `text` with each word as so many tokens."""
    numbered = NumberedText()
    table = np.array([numbered.number(parts(form)) for form in text.words], np.int32)
    table[[START_ID, END_ID]] = -1
    table[[START_ID, END_ID], 0] = START_ID, END_ID
    tokens = table[text.tokens].ravel()
    return estimate(numbered.words, tokens[tokens >= 0], order, prune=prune)


def _word_model(text: NumberedText, order: int) -> NgramModel:
    if order == 1:  # without context, a class says nothing that its word does not
        return estimate(text.words, text.tokens, order)
    return _in_parts(text, lambda form: (word_class(form), form), 2 * order - 1)


def _morpheme_model(
    text: NumberedText, words: dict[str, Word], analyser: Analyser | None, order: int
) -> NgramModel:
    analyses = dict(zip(words, _analysed([*words.values()], analyser), strict=True))
    # Most long n-grams are seen once, and this layer decides few words.
    return _in_parts(
        text, lambda form: (analyses.get(form) or placeholder(form)).tokens, order, prune=1
    )


def _character_model(words: Iterable[Word], order: int) -> NgramModel:
    """Each distinct word counts once: unknown words are like the rare ones."""
    text = NumberedText(
        [
            t
            for letter, m in zip(*word, strict=True)
            for t in character_tokens(letter, m.replace(SUKUN, ""))
        ]
        for word in words
    )
    return estimate(text.words, text.tokens, order)


def train_layered(
    sources: Iterable[Corpus | PathLike],
    output: PathLike,
    *,
    order: int = DEFAULT_ORDER,
    morph_db: PathLike | None = None,
    progress: Progress = no_progress,
) -> Notes:
    """Write a layered model of vowelized text, for ``model=``.

    `order` is the word layer's. The morpheme layer's is three times that, and the character
    layer's four times. With `morph_db`, a camel-tools database gives the analyses, and is copied
    into the folder. Words that lack marks count as unknown, and are noted.
    """
    if not 1 <= order <= MAX_ORDER // _CHARACTERS:
        raise TextprepError(
            f"the order is {order}. Give a number from 1 to {MAX_ORDER // _CHARACTERS}."
        )
    corpora, notes, text = as_corpora(sources), Notes(), NumberedText()
    analyser = Analyser(Path(morph_db)) if morph_db else None
    with output_folder(output, LAYERED, [corpus.path for corpus in corpora]) as draft:
        for corpus in corpora:
            for _, lines in map_chunks(
                _sentences, corpus, checked_chunks(corpus), notes, Workers(), progress
            ):
                text.extend(lines)
        words = {form: parse_word(form) for form in text.words if WORD.match(form)}
        skipped = notes.counts[Event.UNMARKED]
        if not words or skipped > text.running_words / 2:
            names = ", ".join(corpus.name for corpus in corpora)
            raise TextprepError(
                f"{names}: most words lack some vowel marks. Give fully vowelized text, "
                "or use 'train diacritizer', which learns from partly vowelized text."
            )
        progress("words", None)
        write_binary(_word_model(text, order), draft.path / WORDS)
        progress("morphemes", None)
        model = _morpheme_model(text, words, analyser, _MORPHEMES * order)
        write_binary(model, draft.path / MORPHEMES)
        progress("characters", None)
        write_binary(_character_model(words.values(), _CHARACTERS * order), draft.path / CHARACTERS)
        if morph_db:
            shutil.copyfile(morph_db, draft.path / DATABASE)
        draft.details = {
            "settings": {"order": order, "morph_db": morph_db and str(morph_db)},
            "inputs": [corpus.describe() for corpus in corpora],
        }
    return notes
