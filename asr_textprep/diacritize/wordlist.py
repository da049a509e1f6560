"""The user's own readings for names and other words."""

from functools import lru_cache

from asr_textprep.corpus.formats.tables import as_tab_separated
from asr_textprep.diacritize.convention import agrees, completed, stays_bare, with_sukuns
from asr_textprep.diacritize.readings import make_reading
from asr_textprep.errors import TextprepError
from asr_textprep.models import Models, WordFile
from asr_textprep.normalize.characters import plain_characters, tidy_token
from asr_textprep.script.clitics import CLITIC_MARKS, CONJUNCTIONS, PREPOSITIONS, SPLITS, attach
from asr_textprep.script.letters import (
    HEH,
    LOAN_LETTERS,
    SHADDA,
    SUKUN,
    TEH_MARBUTA,
    bare_alefs,
)
from asr_textprep.script.spelling import SKELETON
from asr_textprep.script.words import WORD, Word, parse_word
from asr_textprep.utterance import Parse, Reading

_PROCLITICS = [
    conjunction + preposition
    for conjunction in ("", *CONJUNCTIONS)
    for preposition in ("", *PREPOSITIONS)
][1:]
# A shorter entry would match the end of too many other words: din in badin.
_SHORTEST_STEM = 3
_WITHOUT_LOANS = str.maketrans(LOAN_LETTERS)


def _typed_forms(letters: str) -> list[str]:
    """The spelling itself, and what a hurried typist makes of it."""
    loose = bare_alefs(letters.translate(_WITHOUT_LOANS))
    forms = [letters, letters.translate(_WITHOUT_LOANS), loose]
    return [*forms, *(form[:-1] + HEH for form in forms if form.endswith(TEH_MARBUTA))]


def _behind(clitics: str, word: Word) -> Word:
    letters = attach(clitics, word.letters)
    marks = tuple(CLITIC_MARKS[clitic][0] for clitic in clitics)
    return Word(letters, marks + word.marks[len(clitics) + len(word.letters) - len(letters) :])


class WordList:
    """A file with a vowelized word on each line, or a written form, a tab and its vowelized form.

    A written form in another script, such as a Latin name, is said as the Arabic words beside it.
    Further columns, and lines that start with #, are comments. It can be saved as CSV too.
    """

    def __init__(self, file: WordFile) -> None:
        self.respellings: dict[str, tuple[Word, ...]] = {}
        listed: dict[str, Word] = {}
        for number, saved in file.lines:
            line = as_tab_separated(saved)
            if line.strip() and not line.lstrip().startswith("#"):
                try:
                    self._add(line, listed)
                except ValueError as error:
                    raise TextprepError(f"{file.name}:{number}: {error}") from None
        # Later entries win: words behind proclitics, then loose spellings, then the words as given.
        stems = {form: written for written in listed for form in _typed_forms(written)}
        stems |= {written: written for written in listed}
        self._listed = listed
        self._forms = {
            attach(clitics, form): (clitics, written)
            for form, written in stems.items()
            if len(form) >= _SHORTEST_STEM
            for clitics in _PROCLITICS
        } | {form: ("", written) for form, written in stems.items()}

    def _add(self, line: str, listed: dict[str, Word]) -> None:
        columns = line.strip().split("\t")[:2]
        if len(columns[0].split()) > 1 and len(columns) > 1:
            raise ValueError(f"{columns[0]} is more than one word. Give each a line of its own.")
        written, *said = (tidy_token(t) for c in columns for t in plain_characters(c).split())
        if not all(map(WORD.fullmatch, said := said or [written])):
            raise ValueError(
                f"{' '.join(said)} is not in Arabic script. Put two tabs before a comment."
            )
        words = list(map(parse_word, said))
        if not WORD.fullmatch(written):
            self.respellings[written.casefold()] = tuple(map(_completed_foreign, words))
            return
        letters, (word, *others) = parse_word(written).letters, words
        loosely = (
            form.translate(_WITHOUT_LOANS).translate(SKELETON) for form in (letters, word.letters)
        )
        if others or len(set(loosely)) > 1:
            raise ValueError(
                f"{' '.join(said)} does not have the letters of {written}. Give one word a line."
            )
        if not any(word.marks):
            raise ValueError(f"{written} has no vowel marks. Add them.")
        if listed.setdefault(letters, word) != word:
            raise ValueError(f"{letters} is already listed as {listed[letters]}. Keep one of them.")

    def entry(self, token: str) -> Word | None:
        """The listed letters and marks for a token, unless its writer's own marks say otherwise."""
        typed = parse_word(token)
        if typed.letters not in self._forms:
            return None
        clitics, written = self._forms[typed.letters]
        word = _behind(clitics, self._listed[written])
        merged = Word(
            word.letters,
            tuple(new or old for old, new in zip(typed.marks, word.marks, strict=True)),
        )
        return merged if agrees(typed, merged) else None

    def parse(self, token: str) -> Parse | None:
        """A listed word in its listed spelling, with no split but that from its proclitics."""
        entry = self.entry(token)
        if not entry or could_be_pronoun(token, entry):
            return None
        clitics, written = self._forms[parse_word(token).letters]
        letters = attach(clitics, written)
        flags = clitics.startswith(CONJUNCTIONS), clitics.endswith(PREPOSITIONS)
        splits = (split for split in SPLITS if split[:2] == flags)
        return next((Parse(letters, s) for s in splits if s.stem(letters) == written), None)


@lru_cache(4)
def _read(file: WordFile) -> WordList:
    return WordList(file)


def word_list(models: Models) -> WordList | None:
    """The user's word list, which each process reads once."""
    return _read(models.words) if models.words else None


def _completed_foreign(word: Word) -> Word:
    """A foreign word has no ending, and its bare letters have no vowel."""
    if not any(word.marks):
        raise ValueError(f"{word} has no vowel marks. Add them.")
    ended = Word(word.letters, (*word.marks[:-1], with_sukuns(*word)[-1]))
    return completed(ended) or Word(word.letters, with_sukuns(*word))


def could_be_pronoun(token: str, entry: Word) -> bool:
    """Whether `entry` fits only if the token's last heh is a teh marbuta without its dots."""
    return entry.letters.endswith(TEH_MARBUTA) and parse_word(token).letters.endswith(HEH)


def as_listed(token: str, entry: Word, reading: Reading) -> Reading:
    """`reading`, which an engine made of `entry`, as a reading of the `token` that was typed."""
    labels = [
        (listed if listed and listed != SHADDA else found).replace(SUKUN, "")
        for listed, found in zip(entry.marks, reading.meant.marks, strict=True)
    ]
    ends_in_vowel = not entry.marks[-1] and stays_bare(*entry, len(labels) - 1)
    if ends_in_vowel and SHADDA in labels[-1]:  # that would be another word: jaww for Joe
        labels[-1] = ""
    text = str(Word(entry.letters, with_sukuns(entry.letters, labels)))
    return make_reading(token, text, reading.split)
