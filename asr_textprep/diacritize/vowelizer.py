"""Gives utterances their readings, from the writer's marks, the word list and an engine."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, islice
from typing import get_args

from asr_textprep.diacritize.addressee import make_agree
from asr_textprep.diacritize.colloquial import read_in_dialect
from asr_textprep.diacritize.readings import BARE_WORD, Engine, joined, merged, own_reading
from asr_textprep.diacritize.second_person import Addressee
from asr_textprep.diacritize.tokens import engine_tokens
from asr_textprep.diacritize.wordlist import WordList, as_listed, could_be_pronoun, word_list
from asr_textprep.errors import check_choice
from asr_textprep.models import Models
from asr_textprep.normalize.routing import by_dialect
from asr_textprep.script.compounds import second_word_at
from asr_textprep.script.dialect import DialectName
from asr_textprep.script.letters import FATHA, HEH, KASRA, MARKS, TEH_MARBUTA
from asr_textprep.script.tables import Interned
from asr_textprep.script.words import CLUSTER, Word, parse_word
from asr_textprep.utterance import NBest, Token, Utterance

_MARK = re.compile(f"[{MARKS}]")
# An engine that reads only some words of a line sees this many tokens on each side of them.
_CONTEXT = 6
# A final heh that is not "his": it is teh marbuta, or has the vowels of one, -a before -a or -i.
_NO_PRONOUN = re.compile(f"(?:{TEH_MARBUTA}.?|{FATHA}{HEH}[{FATHA}{KASRA}])$")
# That the user listed the word makes it likelier than the engine knows.
_READINGS, _LEAST_FOR_LISTED = 6, 0.15


def _inputs(formulas: bool, token: Token) -> tuple[str, ...] | None:
    """What an engine reads in place of a token's text, or None if it reads that.

    Two words that were typed as one are read as two.
    """
    if not token.is_arabic:
        return None if (own := engine_tokens(token)) == (token.text,) else own
    letters = token.text if BARE_WORD.fullmatch(token.text) else parse_word(token.text).letters
    at = second_word_at(letters, formulas=formulas)
    if not at or len(clusters := CLUSTER.findall(token.text)) != len(letters):
        return None
    return "".join(clusters[:at]), "".join(clusters[at:])


def _as_marked(token: Token) -> NBest | None:
    """What a token's own marks say, or None if it is a word that they leave in doubt."""
    if not token.is_arabic:
        return {}
    reading = own_reading(token.text)
    return reading and {reading: 1.0}


_INPUTS = {formulas: Interned(partial(_inputs, formulas)) for formulas in (False, True)}
_AS_MARKED = Interned(_as_marked)


def _around(places: Sequence[int]) -> list[slice]:
    """The stretches of a line that hold these places with their context."""
    stretches: list[slice] = []
    for place in places:
        start = max(0, place - _CONTEXT)
        if stretches and stretches[-1].stop >= start:
            start = stretches.pop().start
        stretches.append(slice(start, place + _CONTEXT + 1))
    return stretches


def _joined(first: NBest, second: NBest) -> NBest:
    best, chance = next(iter(first.items()))
    return {joined(best, reading): chance * p for reading, p in second.items()}


class Vowelizer:
    """The stage that fills in `Utterance.readings`, with the diacritizer and words of `models`.

    `addressee` is who is spoken to, where a line does not show it.
    """

    def __init__(self, models: Models, addressee: Addressee | None = None) -> None:
        if addressee is not None:
            check_choice("addressee", addressee, get_args(Addressee))
        self._models, self._addressee = models, addressee
        word_list(models)  # so that a faulty list is refused at once

    def _from_engine(self, stretches: Sequence[Sequence[Token]], n_best: int) -> Iterator[NBest]:
        """The readings of each token of `stretches`."""
        tokens = list(chain.from_iterable(stretches))
        texts, lengths = [token.text for token in tokens], list(map(len, stretches))
        # Nearly every token is read as it stands, so the others are dealt with one by one.
        known = _INPUTS[not self._models.diacritizer.is_from_first_release]
        looked_up = enumerate(map(known.__getitem__, tokens))
        changes = {place: own for place, own in looked_up if own is not None}
        inputs: list[str] = []
        ends, done = list(accumulate(lengths)), 0
        for place, own in changes.items():
            inputs += *texts[done:place], *own
            lengths[bisect_right(ends, place)] += len(own) - 1
            done = place + 1
        inputs += texts[done:]
        engine: Engine | None = self._models.diacritizer.get() if inputs else None
        found = iter(engine.rank(inputs, lengths, n_best) if engine else ())
        readings: list[NBest] = []
        for place, own in changes.items():
            readings += islice(found, place - len(readings))
            parts = list(islice(found, len(own)))
            readings.append(_joined(*parts) if tokens[place].is_arabic else {})
        return chain(readings, found)

    def _entries(self, tokens: Sequence[Token], words: WordList) -> dict[int, Word]:
        """The listed words of a line, by place. The engine decides what a final heh stands for."""
        entries = words.word_entries(tokens)
        if doubtful := [i for i, own in entries.items() if could_be_pronoun(tokens[i].text, own)]:
            found = list(self._from_engine([tokens], _READINGS))
            for i in doubtful:
                shares = (p for r, p in found[i].items() if _NO_PRONOUN.search(r.text))
                if sum(shares) < _LEAST_FOR_LISTED:
                    del entries[i]
        return entries | words.phrase_entries(tokens)

    def __call__(
        self,
        utterances: Sequence[Utterance],
        n_best: int = 1,
        *,
        every_word: bool = False,
        only: Sequence[Sequence[int]] | None = None,
    ) -> None:
        """Give each Arabic word up to `n_best` readings.

        A fully marked stretch skips the engine, so its readings have no split, unless `every_word`
        is set. With `only`, the engine reads just the stretches around those places of each line.
        """
        for name, places in by_dialect(utterances).items():
            own = [utterances[i] for i in places]
            if name == "msa":
                wanted = None if only is None else [only[i] for i in places]
                self._standard(own, n_best, every_word, wanted)
            else:
                read_in_dialect(own, n_best, self._models, self._addressee)

    def _standard(
        self,
        utterances: Sequence[Utterance],
        n_best: int,
        every_word: bool,
        only: Sequence[Sequence[int]] | None,
    ) -> None:
        words, waiting, listed = word_list(self._models), [], []
        for index, utterance in enumerate(utterances):
            tokens, wanted = utterance.tokens, None if only is None else only[index]
            row: list[NBest] = [{}] * len(tokens)
            utterance.readings = row
            if words and (entries := self._entries(tokens, words)):
                listed += [
                    (row, i, partial(as_listed, tokens[i].text, entries[i])) for i in entries
                ]
                tokens = [
                    Token(str(entries[i]), True) if i in entries else t
                    for i, t in enumerate(tokens)
                ]
            if not every_word and _MARK.search(utterance.text):
                marked = list(map(_AS_MARKED.__getitem__, tokens))
                if None not in marked:
                    row[:] = marked  # type: ignore[assignment]
                    continue
                row[:] = [own or {} for own in marked]
                places = range(len(tokens)) if wanted is None else wanted
                wanted = [i for i in places if marked[i] is None]
            stretches = [slice(None)] if wanted is None else _around(wanted)
            waiting += [(row, stretch, tokens[stretch]) for stretch in stretches]
        found = self._from_engine([tokens for _, _, tokens in waiting], n_best)
        for row, stretch, tokens in waiting:
            row[stretch] = islice(found, len(tokens))
        for row, i, change in listed:
            row[i] = merged(change, row[i])
        if self._addressee or not self._models.diacritizer.is_from_first_release:
            for utterance in utterances:
                make_agree(utterance, self._addressee)

    def alone(self, words: Sequence[str], n_best: int, dialect: DialectName = "msa") -> list[NBest]:
        """The readings of Arabic words that each stand on a line of their own."""
        utterances = [
            Utterance(word, word, tokens=[Token(word, True)], dialect=dialect) for word in words
        ]
        self(utterances, n_best, every_word=True)
        return [utterance.readings[0] for utterance in utterances]
