"""Gives lines in a dialect their readings, from the dialect model and the word list."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import islice, pairwise

from asr_textprep.diacritize.readings import DialectModel, merged
from asr_textprep.diacritize.second_person import Addressee
from asr_textprep.diacritize.tokens import engine_tokens
from asr_textprep.diacritize.transcription import Transcription, phones_in, unstressed_phones
from asr_textprep.diacritize.wordlist import word_list
from asr_textprep.models import Models
from asr_textprep.script.clitics import WHOLE
from asr_textprep.script.letters import MARKS, SUKUN, TEH_MARBUTA, WAW, strip_marks
from asr_textprep.script.tables import Interned, read_table
from asr_textprep.script.words import Word, parse_word
from asr_textprep.utterance import NBest, Reading, Token, Utterance

# Where a rule may set the best reading aside, so many are looked through.
_TO_CHOOSE_FROM = 6
_SILENT_TEH = TEH_MARBUTA + SUKUN


def _transcribed(dialect: str, reading: Reading) -> Reading:
    """The reading with its `spoken`."""
    unstressed = unstressed_phones(reading.letters, reading.split, reading.phones)
    spoken = Transcription(reading.text, dialect, reading.phones, unstressed)
    return reading._replace(spoken=str(spoken))


@cache
def _transcriber(dialect: str) -> Interned[Reading, Reading]:
    return Interned(partial(_transcribed, dialect))


@cache
def _number_words(dialect: str) -> tuple[str, ...]:
    # Here, so that plain `diacritize` does not wait for the rules of numbers.
    from asr_textprep.normalize.numbers.words import number_words

    return tuple(alone for alone, _ in number_words(dialect).fixed.values())


def _without_construct(token: str, readings: NBest, dialect: str) -> NBest:
    """A number word with teh marbuta never has the t of a construct, which is another word."""
    if not token.endswith(_number_words(dialect)):
        return readings
    kept = {reading: p for reading, p in readings.items() if not reading.phones.endswith(" t")}
    share = sum(kept.values()) / sum(readings.values())
    return {reading: p / share for reading, p in kept.items()} or readings


def _as_typed(token: str, reading: Reading) -> Reading:
    """The reading of a listed word as one of the `token` that was typed."""
    letters = parse_word(token).letters
    text = str(Word(letters, reading.meant.marks))
    return reading._replace(token=token, text=text, letters=letters)


def _lone_waws(tokens: Sequence[Token]) -> list[int]:
    """The places of each "and" that `normalize` would join to the next word, and so is read."""
    return [
        i
        for i, (token, after) in enumerate(pairwise(tokens))
        if token.text.rstrip(MARKS) == WAW and after.is_arabic and len(strip_marks(after.text)) > 1
    ]


def _part(token: str, is_waw: bool, reading: Reading) -> Reading:
    """Of the reading of a lone waw with the next word, the part that is `token`."""
    phones = reading.phones.split()
    at = phones_in(reading.letters, 1, phones)
    cut, said = (slice(1), phones[:at]) if is_waw else (slice(1, None), phones[at:])
    letters = reading.letters[cut]
    text = str(Word(letters, reading.meant.marks[cut]))
    return Reading(token, text, letters, WHOLE, text, " ".join(said or phones))


def _with_listed_phones(readings: NBest, clitics: int, listed: Sequence[str]) -> NBest:
    """The best reading with each of the `listed` pronunciations after its proclitics."""
    best = next(iter(readings))
    phones = best.phones.split()
    # The model may take the stem's alef for a long vowel, which no proclitic of a noun has.
    before = [phone.rstrip("ː") for phone in phones[: phones_in(best.letters, clitics, phones)]]
    if before and before[-1] in "aiueoə":  # the stem has its own first vowel, or needs none
        listed = [own.removeprefix("i ").removeprefix("ə ") for own in listed]
    return {best._replace(phones=" ".join([*before, own])): 1 / len(listed) for own in listed}


@cache
def _you(dialect: str, addressee: Addressee) -> tuple[tuple[str, str], ...]:
    """Pairs of a word's last phones: as said to the other sex, and as said to this one."""
    return tuple(
        (female, male) if addressee == "male" else (male, female)
        for names, male, female in read_table(__file__, "dialect_addressees")
        if dialect in names.split()
    )


def _addressed(readings: NBest, pairs: Sequence[tuple[str, str]]) -> NBest:
    """With the best reading changed for one that differs only in who "you" is, if there is one."""
    best, by_phones = next(iter(readings)), {r.phones: r for r in reversed(readings)}
    for other, own in pairs:
        if best.phones.endswith(other) and (
            wanted := by_phones.get(best.phones.removesuffix(other) + own)
        ):
            swapped = {best: wanted, wanted: best}
            return {swapped.get(reading, reading): p for reading, p in readings.items()}
    return readings


def read_in_dialect(
    utterances: Sequence[Utterance], n_best: int, models: Models, addressee: Addressee | None
) -> None:
    """Fill in the `readings` of utterances that all have the same dialect."""
    dialect = utterances[0].dialect
    words = word_list(models, dialect)
    listed = [
        words.word_entries(u.tokens) | words.phrase_entries(u.tokens) if words else {}
        for u in utterances
    ]
    rows = [
        [(str(own[i]),) if i in own else engine_tokens(token) for i, token in enumerate(u.tokens)]
        for u, own in zip(utterances, listed, strict=True)
    ]
    waws = [_lone_waws(u.tokens) if WAW in u.text else [] for u in utterances]
    for row, places in zip(rows, waws, strict=True):
        for i in places:
            row[i : i + 2] = (row[i][0] + row[i + 1][0],), ()
    inputs = [text for row in rows for own in row for text in own]
    model: DialectModel = models.dialect_model.get()
    has_rules = addressee or any(_SILENT_TEH in utterance.text for utterance in utterances)
    asked = max(n_best, _TO_CHOOSE_FROM) if has_rules else n_best
    lengths = [sum(map(len, row)) for row in rows]
    found = iter(model.engine(dialect).rank(inputs, lengths, asked) if inputs else ())
    transcribed = _transcriber(dialect)
    for utterance, row, entries, places in zip(utterances, rows, listed, waws, strict=True):
        readings: list[NBest] = []
        for i, (token, own) in enumerate(zip(utterance.tokens, row, strict=True)):
            if i - 1 not in places:
                parts = list(islice(found, len(own)))
            best = parts[0] if token.is_arabic else {}
            if i in places or i - 1 in places:
                best = merged(partial(_part, token.text, i in places), best)
            if best and token.text.endswith(_SILENT_TEH):
                best = _without_construct(token.text, best, dialect)
            if i in entries:
                best = merged(partial(_as_typed, token.text), best)
            if best and words and (said := words.pronunciations(token.text)):
                best = _with_listed_phones(best, *said)
            elif best and addressee:
                best = _addressed(best, _you(dialect, addressee))
            readings.append({transcribed[r]: p for r, p in islice(best.items(), n_best)})
        utterance.readings = readings
