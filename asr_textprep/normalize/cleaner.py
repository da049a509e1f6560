"""Raw lines to utterances of plain, spoken words: the steps that all presets share."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any

from asr_textprep.corpus.notes import Note
from asr_textprep.corpus.tags import Tags
from asr_textprep.models import Models
from asr_textprep.normalize.characters import find_reversed_decimals, plain_characters
from asr_textprep.normalize.entities import find_escaped_tags
from asr_textprep.normalize.finders import FINDERS, Finder, needs_work
from asr_textprep.normalize.markup import may_be_markup
from asr_textprep.normalize.numbers.agreement import Chooser, by_word_lists
from asr_textprep.normalize.numbers.chooser import NetworkChooser
from asr_textprep.normalize.numbers.local_signs import find_currency_letters
from asr_textprep.normalize.numbers.reader import find_numbers, find_numbers_in
from asr_textprep.normalize.numbers.words import NumberWords, number_words
from asr_textprep.normalize.proclitics import find_detached
from asr_textprep.normalize.replacements import Replacement
from asr_textprep.normalize.routing import by_dialect, set_dialects
from asr_textprep.normalize.tokens import Tokenizer
from asr_textprep.script.letters import LETTERS, MARKS, strip_marks
from asr_textprep.utterance import Utterance

# A terminal's colour code, or a character that `plain_characters` may drop or expand.
_MAY_RESIZE = re.compile(rf"(?P<colour>\x1b\[[0-9;]*[mK])|[^{LETTERS}{MARKS} -~،؛؟«»]")


def _make_plain(utterance: Utterance) -> None:
    """Apply `plain_characters`. Only a change of length needs an edit, to keep the spans right."""
    if reversed_ := find_reversed_decimals(utterance.text):
        utterance.edit(reversed_)
    if found := list(_MAY_RESIZE.finditer(utterance.text)):
        edits = [(*m.span(), "" if m["colour"] else plain_characters(m[0])) for m in found]
        if resized := [edit for edit in edits if len(edit[2]) != 1]:
            utterance.edit(resized)
        utterance.text = plain_characters(utterance.text)


def _grammar(dialect: str, models: Models | None) -> tuple[Chooser, NumberWords]:
    """A dialect's numbers have no case, so no network is asked about them."""
    words = number_words(dialect)
    return NetworkChooser(models) if words.has_case else by_word_lists, words


def _numbers(
    utterances: Sequence[Utterance], models: Models | None, *, parts_codes: bool
) -> list[list[Replacement]]:
    """The numbers of each utterance, in its dialect."""
    found: dict[int, list[Replacement]] = {}
    for dialect, places in by_dialect(utterances).items():
        texts = [utterances[i].text for i in places]
        own = find_numbers_in(texts, *_grammar(dialect, models), parts_codes=parts_codes)
        found.update(zip(places, own, strict=True))
    return [found[i] for i in range(len(utterances))]


class Cleaner(Tokenizer):
    """Reads markup, makes characters plain, says numbers and short forms, and joins proclitics."""

    def _apply(
        self, finder: Finder, found: list[Replacement], utterance: Utterance, *, marks: bool
    ) -> list[str]:
        """Make the replacements that touch no tag. Returns the stretches that they replace."""
        text = utterance.text
        if inside := {i for tag in self.tags.pattern.finditer(text) for i in range(*tag.span())}:
            found = [r for r in found if inside.isdisjoint(range(r.start, r.end))]
        is_foreign = finder.is_standard and utterance.dialect != "msa"
        if finder.vowelizes and (is_foreign or not marks):
            found = [r._replace(text=strip_marks(r.text)) for r in found]
        utterance.edit(found)
        return [text[start:end] for start, end, _ in found]

    def normalize(
        self,
        utterances: Sequence[Utterance],
        notes: list[Note],
        *,
        marks: Callable[[str], bool] = lambda line: True,
        models: Models | None = None,
        parts_codes: bool = True,
        says: bool = True,
    ) -> None:
        """Rewrite and tokenize utterances, whose text an earlier step may have edited already.

        `marks` says of a raw line whether the words that are put in keep their marks. The
        diacritizer of `models` gives the numbers of all the lines their case, in one call.
        `parts_codes` is as for `find_numbers_in`. Without `says`, nothing is read out.
        Without `models`, every line is Standard Arabic.
        """
        if models:
            set_dialects(utterances, notes, models)
        open_ = {i: u for i, u in enumerate(utterances) if needs_work(u.text)}
        noted: list[Note] = []
        forced = []
        for index, utterance in open_.items():
            if escaped := find_escaped_tags(utterance.text):
                utterance.edit(escaped)
            if may_be_markup(utterance.text):
                from asr_textprep.normalize.markup import reader

                read = reader.MarkupReader(
                    self.tags, *_grammar(utterance.dialect, models), parts_codes
                ).read
                markup = read(utterance, marks=marks(utterance.raw), says=says)
                noted += [Note(index, *event) for event in markup.events]
                forced += [(utterance, markup.forced)] if markup.forced else []
            _make_plain(utterance)
        for finder in (own for own in FINDERS if says or own.keeps_written):
            texts = [utterance.text for utterance in open_.values()]
            results: Iterable[list[Replacement]] = map(finder.find, texts)
            if finder.find is find_numbers:
                results = _numbers(list(open_.values()), models, parts_codes=parts_codes)
            elif finder.find is find_currency_letters:
                results = [find_currency_letters(own.text, own.dialect) for own in open_.values()]
            elif finder.find is find_detached:
                results = map(find_detached, texts, [u.dialect for u in open_.values()])
            for (index, utterance), found in zip(open_.items(), results, strict=True):
                if found:
                    replaced = self._apply(finder, found, utterance, marks=marks(utterance.raw))
                    noted += [Note(index, finder.event, x) for x in replaced if finder.event]
        notes += sorted(noted, key=attrgetter("line_index"))
        for utterance in utterances:
            self.tokenize(utterance, tidy=True)
        for utterance, phones in forced:
            reader.force_phones(utterance, phones)

    def normalized(
        self, lines: Iterable[str], notes: list[Note], **options: Any
    ) -> list[Utterance]:
        """An utterance for each raw line, after `normalize` with these `options`."""
        utterances = [Utterance(line, line) for line in lines]
        self.normalize(utterances, notes, **options)
        return utterances


@lru_cache(8)
def _cleaner(tags: tuple[str, ...]) -> Cleaner:
    return Cleaner(Tags(tags))


def cleaner(tags: Iterable[str] = ()) -> Cleaner:
    """The cleaner that lets `tags` pass besides the built-in ones. Each process keeps its own."""
    return _cleaner(tuple(tags))
