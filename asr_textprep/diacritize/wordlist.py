"""The user's own readings for names and other words."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from asr_textprep.corpus.formats.tables import as_tab_separated
from asr_textprep.diacritize.convention import agrees, completed, stays_bare, with_sukuns
from asr_textprep.diacritize.listed_phrases import Phrase, Phrases, loose_form
from asr_textprep.diacritize.readings import make_reading
from asr_textprep.diacritize.transcription import PHONE
from asr_textprep.errors import TextprepError
from asr_textprep.models import Models, WordFile
from asr_textprep.normalize.characters import plain_characters, tidy_token
from asr_textprep.normalize.tokens import tokenizer
from asr_textprep.script.clitics import CLITIC_MARKS, CONJUNCTIONS, SPLITS, attach
from asr_textprep.script.dialect import DIALECTS, MSA, Dialect
from asr_textprep.script.letters import (
    ARTICLE,
    HEH,
    LOAN_LETTERS,
    SHADDA,
    SUKUN,
    TEH_MARBUTA,
    bare_alefs,
    strip_marks,
)
from asr_textprep.script.spelling import SKELETON
from asr_textprep.script.words import WORD, Word, parse_word
from asr_textprep.utterance import Edit, Parse, Reading, Token, Utterance

# A shorter entry would match the end of too many other words: din in badin.
_SHORTEST_STEM = 3
_WITHOUT_LOANS = str.maketrans(LOAN_LETTERS)
# A word, and in place of its vowelized form its pronunciations in a dialect: /qalb|galb/.
_WITH_PHONES = re.compile(r"\s*([^\s/]+)\s+/([^/\t]*)/\s*?(?:\t.*)?")
_NOT_PHONES = str.maketrans({"g": "ɡ", ":": "ː"} | dict.fromkeys("ˈˌ. \u0361"))
# In a phrase, a foreign word that is only context.
_AS_EVER = (Word("", ()),)


def _typed_forms(letters: str) -> list[str]:
    """The spelling itself, and what a hurried typist makes of it."""
    loose = bare_alefs(letters.translate(_WITHOUT_LOANS))
    forms = [letters, letters.translate(_WITHOUT_LOANS), loose]
    return [*forms, *(form[:-1] + HEH for form in forms if form.endswith(TEH_MARBUTA))]


def _proclitics(dialect: Dialect) -> list[str]:
    """What can stand before a noun."""
    return [
        conjunction + preposition
        for conjunction in ("", *dialect.with_role("conjunction"))
        for preposition in ("", *dialect.with_role("preposition"))
        if conjunction != preposition
    ]


def _behind(clitics: str, word: Word, dialect: Dialect) -> Word:
    """In a dialect, the model gives the proclitics their vowels, which replace the article's."""
    letters, own = attach(clitics, word.letters), word.marks
    marks = tuple(CLITIC_MARKS[clitic][0] if dialect is MSA else "" for clitic in clitics)
    if clitics and dialect is not MSA and word.letters.startswith(ARTICLE):
        own = ("", *own[1:])
    return Word(letters, marks + own[len(clitics) + len(word.letters) - len(letters) :])


def _with_typed(typed: Word, listed: Word) -> Word | None:
    """`listed` with the marks that were typed too, or None if they disagree."""
    if len(typed.letters) != len(listed.letters):  # a hamza was taken for the article's alef
        return None
    marks = tuple(new or old for old, new in zip(typed.marks, listed.marks, strict=True))
    merged = Word(listed.letters, marks)
    return merged if agrees(typed, merged) else None


def _columns(line: str) -> tuple[list[str], list[str]]:
    """An entry's written words, and the words that they are said as."""
    written, *said = (
        [tidy_token(word) for word in plain_characters(column).split()]
        for column in line.strip().split("\t")[:2]
    )
    if not written:
        raise ValueError("the first column has no word. Add it.")
    if said and said[0]:
        return written, said[0]
    first, *rest = written
    # A space may stand for the tab after a foreign word, or between two forms of one word.
    is_pair = len(rest) == 1 and rest[0] != first and loose_form(rest[0]) == loose_form(first)
    is_respelling = rest and not WORD.fullmatch(first) and all(map(WORD.fullmatch, rest))
    return (
        ([first], rest)
        if is_respelling or (is_pair and first == strip_marks(first))
        else (written, written)
    )


def _phones(ipa: str) -> str:
    """A pronunciation with spaces between its phones. A long consonant is its phone twice."""
    plain = re.sub("([^aiueoə]ˤ?)ː", r"\1\1", ipa.translate(_NOT_PHONES))
    if (odd := PHONE.sub("", plain)) or not plain:
        what = f"has {odd[0]}, which is no phone of the dialects" if odd else "has no phones"
        raise ValueError(f"/{ipa}/ {what}. Write it in broad IPA, as phonemize does.")
    return " ".join(PHONE.findall(plain))


def _spellings(words: Collection[str], proclitics: Sequence[str]) -> dict[str, tuple[str, str]]:
    """For each way to type one of `words`, its proclitics and that word."""
    # Later entries win: words behind proclitics, then loose spellings, then the words as given.
    stems = {form: written for written in words for form in _typed_forms(written)}
    stems |= {written: written for written in words}
    return {
        attach(clitics, form): (clitics, written)
        for form, written in stems.items()
        if len(form) >= _SHORTEST_STEM
        for clitics in proclitics
    } | {form: ("", written) for form, written in stems.items()}


def _same_word(written: str, said: Sequence[str]) -> Word:
    """The one word of `said`, which must be `written` with its marks."""
    forms = (parse_word(word).letters for word in (written, said[0]) if WORD.fullmatch(word))
    loosely = [form.translate(_WITHOUT_LOANS).translate(SKELETON) for form in forms]
    if len(said) > 1 or loosely[:1] != loosely[1:]:
        raise ValueError(
            f"{' '.join(said)} does not have the letters of {written}. Give the same word."
        )
    return parse_word(said[0])


def _respelling(said: Sequence[str]) -> tuple[Word, ...]:
    if not all(map(WORD.fullmatch, said)):
        raise ValueError(
            f"{' '.join(said)} is not in Arabic script. Add a tab and the Arabic words for it."
        )
    return tuple(_completed_foreign(parse_word(word)) for word in said)


def _phrase(written: Sequence[str], said: Sequence[str]) -> Phrase:
    """Words are paired in order. A foreign phrase of another length is said at its first word."""
    text = " ".join(written)
    if odd := [
        word
        for word in written
        if len(tokenizer().as_typed([word])[0].tokens) > 1 or not word[0].isalpha()
    ]:
        raise ValueError(f"{odd[0]} is not a word. Leave signs and numbers out of a phrase.")
    if not any(map(WORD.fullmatch, written)) and (len(said) != len(written) or said == written):
        return Phrase(tuple(written), (_respelling(said), *[()] * (len(written) - 1)))
    if len(said) != len(written):
        raise ValueError(f"{' '.join(said)} does not have the words of {text}. Give each of them.")
    parts = tuple(
        (_same_word(old, [new]),)
        if WORD.fullmatch(old)
        else _AS_EVER
        if old == new
        else _respelling([new])
        for old, new in zip(written, said, strict=True)
    )
    if not any(any(part[0].marks) for part in parts):
        raise ValueError(f"{text} has no vowel marks. Add them.")
    return Phrase(tuple(written), parts)


class WordList:
    """A file with a vowelized word on each line, or a written form, a tab and its vowelized form.

    A written form in another script, such as a Latin name, is said as the Arabic words beside it.
    An entry of several words holds only where they stand together.
    For lines in a dialect, the second column can be IPA between slashes.
    Further columns, and lines that start with #, are comments. It can be saved as CSV too.
    """

    def __init__(self, file: WordFile, dialect: Dialect = MSA) -> None:
        self._dialect, proclitics = dialect, _proclitics(dialect)
        self.respellings: dict[str, tuple[Word, ...]] = {}
        self._phrases = Phrases(proclitics)
        self._said: dict[str, tuple[str, ...]] = {}
        listed: dict[str, Word] = {}
        for number, saved in file.lines:
            line = as_tab_separated(saved)
            if line.strip() and not line.lstrip().startswith("#"):
                try:
                    self._add(line, listed)
                except ValueError as error:
                    raise TextprepError(f"{file.name}:{number}: {error}") from None
        self._listed = listed
        self._forms = _spellings(listed, proclitics)
        self._said_forms = _spellings(self._said, proclitics)

    def _add(self, line: str, listed: dict[str, Word]) -> None:
        if with_phones := _WITH_PHONES.fullmatch(line):
            (word, *others), _ = _columns(with_phones[1])
            if others or not WORD.fullmatch(word):
                raise ValueError(f"{word} is not an Arabic word. Give Arabic words for it.")
            letters, own = parse_word(word).letters, map(_phones, with_phones[2].split("|"))
            self._said[letters] = tuple(dict.fromkeys([*self._said.get(letters, ()), *own]))
            if word == letters:
                return
            line = word
        written, said = _columns(line)
        if foreign := [word for word in said if not WORD.fullmatch(word) and word not in written]:
            raise ValueError(
                f"{' '.join(foreign)} is not in Arabic script. Put two tabs before a comment."
            )
        if len(written) > 1:
            self._phrases.add(_phrase(written, said))
        elif not WORD.fullmatch(written[0]):
            self.respellings[written[0].casefold()] = _respelling(said)
        else:
            entry, letters = _same_word(written[0], said), parse_word(written[0]).letters
            if not any(entry.marks):
                raise ValueError(f"{written[0]} has no vowel marks. Add them.")
            if listed.setdefault(letters, entry) != entry:
                raise ValueError(
                    f"{letters} is already listed as {listed[letters]}. Keep one of them."
                )

    def entry(self, token: str) -> Word | None:
        """The listed letters and marks for a token, unless its writer's own marks say otherwise."""
        typed = parse_word(token)
        if typed.letters not in self._forms:
            return None
        clitics, written = self._forms[typed.letters]
        return _with_typed(typed, _behind(clitics, self._listed[written], self._dialect))

    def pronunciations(self, token: str) -> tuple[int, tuple[str, ...]] | None:
        """If a token's phones are listed: how many proclitics it has, and the phones after them."""
        if self._said and (found := self._said_forms.get(parse_word(token).letters)):
            return len(found[0]), self._said[found[1]]
        return None

    def word_entries(self, tokens: Sequence[Token]) -> dict[int, Word]:
        """The `entry` of each listed word of a line, by place."""
        return {
            i: entry
            for i, token in enumerate(tokens)
            if token.is_arabic and (entry := self.entry(token.text))
        }

    def phrase_entries(self, tokens: Sequence[Token]) -> dict[int, Word]:
        """By place, the `entry` of each Arabic word that a listed phrase gives marks."""
        entries = {}
        for start, clitics, phrase in self._phrases.find(tokens) if self._phrases else ():
            for i, said in enumerate(phrase.said, start):
                if tokens[i].is_arabic and any(said[0].marks):
                    word = _behind(clitics, said[0], self._dialect) if i == start else said[0]
                    if entry := _with_typed(parse_word(tokens[i].text), word):
                        entries[i] = entry
        return entries

    def phrase_respellings(self, tokens: Sequence[Token]) -> dict[int, tuple[str, ...]]:
        """By place, the Arabic words that a listed phrase says for a word in another script."""
        return {
            i: tuple(map(str, said))
            for start, _, phrase in (self._phrases.find(tokens) if self._phrases else ())
            for i, said in enumerate(phrase.said, start)
            if not tokens[i].is_arabic and said != _AS_EVER
        }

    def respell(self, utterance: Utterance) -> bool:
        """Put the listed Arabic for foreign words into a tokenized text. True if there was any."""
        tokens, in_phrases = utterance.tokens, self.phrase_respellings(utterance.tokens)
        spans = Utterance(utterance.text, utterance.text, fields=utterance.fields).spans()
        edits: list[Edit] = []
        for i, (token, (start, end)) in enumerate(zip(tokens, spans, strict=True)):
            if said := in_phrases.get(i, self.respellings.get(token.text.casefold())):
                edits.append((start, end, " ".join(map(str, said))))
            elif i in in_phrases:  # the phrase's first word says it all
                edits[-1] = edits[-1][0], end, edits[-1][2]
        if edits:
            utterance.edit(edits)
        return bool(edits)

    def parse(self, token: str) -> Parse | None:
        """A listed word in its listed spelling, with no split but that from its proclitics."""
        entry = self.entry(token)
        if not entry or could_be_pronoun(token, entry):
            return None
        clitics, written = self._forms[parse_word(token).letters]
        letters = attach(clitics, written)
        conjunction = clitics.startswith(CONJUNCTIONS)
        flags = conjunction, len(clitics) > conjunction
        splits = (split for split in SPLITS if split[:2] == flags)
        return next((Parse(letters, s) for s in splits if s.stem(letters) == written), None)


@lru_cache(4 * len(DIALECTS))
def _read(file: WordFile, dialect: str) -> WordList:
    return WordList(file, DIALECTS[dialect])


def word_list(models: Models, dialect: str = "msa") -> WordList | None:
    """The user's word list with this dialect's proclitics, which each process reads once."""
    return _read(models.words, dialect) if models.words else None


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
