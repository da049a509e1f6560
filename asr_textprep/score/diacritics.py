"""Letter and word error rates of vowel marks."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress
from typing import get_args

from rapidfuzz.distance import Levenshtein

from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.formats.record import Record
from asr_textprep.corpus.records import Corpus
from asr_textprep.errors import TextprepError
from asr_textprep.score.conventions import Convention, is_scored, wrong_letters
from asr_textprep.score.pairing import check_no_hidden_ids, pair_utterances
from asr_textprep.score.transcripts import Transcript
from asr_textprep.script.letters import (
    ALEF,
    ALEF_WASLA,
    ARABIC_LETTERS,
    DAGGER_ALEF,
    FATHATAN,
    MARKS,
    SHADDA,
    TATWEEL,
    WAW,
    WAW_HAMZA,
    YEH,
    YEH_HAMZA,
)
from asr_textprep.script.spelling import SKELETON
from asr_textprep.script.words import WORD, Word

_WORD = f"(?:[{ARABIC_LETTERS}][{MARKS}]*)+"
_TOKEN = re.compile(rf"({_WORD}(?:/{_WORD})*)|(\d+|[^\w\s{MARKS}])")
_LETTER = re.compile(f"(.)([{MARKS}]*)")
_PLAIN = str.maketrans(
    {ALEF_WASLA: ALEF} | dict.fromkeys(f"{TATWEEL}{DAGGER_ALEF}\u0653\u0654\u0655")
)
_ALIGNED = SKELETON | str.maketrans({WAW_HAMZA: WAW, YEH_HAMZA: YEH})
_MOST_ERRORS = 3


@dataclass
class Rates:
    """Counts under one convention. The stem is a word without its last letter."""

    letters: int = 0
    words: int = 0
    last_letters: int = 0
    wrong_words: Counter[tuple[int, bool]] = field(default_factory=Counter)
    """By how many letters are wrong, and whether the last is among them."""

    def _percent(self, *, per_word: bool, stem: bool) -> float:
        sizes = (
            (size - (stem and last), count) for (size, last), count in self.wrong_words.items()
        )
        wrong = sum(count * (bool(size) if per_word else size) for size, count in sizes)
        return (
            100
            * wrong
            / max(1, self.words if per_word else self.letters - stem * self.last_letters)
        )

    @property
    def figures(self) -> dict[str, float]:
        """DER and WER in percent, of whole words and of stems."""
        return {
            name + "_stem" * stem: self._percent(per_word=name == "wer", stem=stem)
            for stem in (False, True)
            for name in ("der", "wer")
        }

    def distribution(self, last_wrong: bool) -> list[float]:
        """The percentages of wrong words that have one, two, and more wrong letters."""
        shares = [0.0] * _MOST_ERRORS
        for (size, last), count in self.wrong_words.items():
            shares[min(size, _MOST_ERRORS) - 1] += (
                (last == last_wrong) * 100 * count / self.wrong_words.total()
            )
        return shares


@dataclass
class DiacriticScore:
    rates: dict[Convention, Rates]
    unaligned: int
    """Reference words that the hypothesis lacks. All their letters are wrong."""
    respelled: int
    confusions: Counter[tuple[str, str, bool]]
    """In the spoken convention: the right marks, the wrong ones, and whether on a last letter."""
    warnings: list[str] = field(default_factory=list)


@lru_cache(100_000)
def _as_written(token: str) -> Word:
    """Unlike `parse_word`, this leaves each mark on the letter where its writer put it."""
    letters, marks = zip(*_LETTER.findall(token), strict=True)
    return Word(
        "".join(letters), tuple(SHADDA * (SHADDA in m) + m.replace(SHADDA, "")[:1] for m in marks)
    )


def _passages(
    reference: Transcript, hypothesis: Transcript
) -> list[tuple[list[Record], list[Record]]]:
    """The records to align: each utterance's if both files have ids, or else all at once."""
    if reference.has_ids and hypothesis.has_ids:
        pairs = pair_utterances(reference, hypothesis).pairs
        return [([first.record], [second.record] if second else []) for _, first, second in pairs]
    check_no_hidden_ids(reference, hypothesis)
    return [(reference.records, hypothesis.records)]


def _words(records: Sequence[Record]) -> tuple[list[list[Word]], list[str]]:
    """Each word with the alternatives after its slashes, and the numbers and signs between."""
    words: list[list[Word]] = []
    others: list[str] = []
    for record in records:
        text = unicodedata.normalize("NFC", record.text).translate(_PLAIN)
        for token, other in _TOKEN.findall(text.replace(ALEF + FATHATAN, FATHATAN + ALEF)):
            forms = [_as_written(form) for form in token.split("/") if form]
            words += [forms] if len({form.letters for form in forms}) == 1 else [[f] for f in forms]
            others += filter(None, [other])
    return words, others


def _aligned_words(references: Sequence[Word], found: Sequence[Word]) -> Iterator[Word | None]:
    """For each reference word, the hypothesis word with the same letters, if there is one."""
    keys = ([word.letters.translate(_ALIGNED) for word in side] for side in (references, found))
    for step in Levenshtein.opcodes(*keys, score_hint=64):
        is_equal, size = step.tag == "equal", step.src_end - step.src_start
        yield from found[step.dest_start : step.dest_end] if is_equal else [None] * size


def score_diacritics(reference: Corpus | PathLike, hypothesis: Corpus | PathLike) -> DiacriticScore:
    """Compare the marks of two texts. Their lines and punctuation need not match.

    If both have ids, each utterance is compared with that of its id.
    """
    right, found = Transcript(Corpus.of(reference)), Transcript(Corpus.of(hypothesis))
    references: list[list[Word]] = []
    others: list[str] = []
    partners: list[Word | None] = []
    for ours, theirs in _passages(right, found):
        words, signs = _words(ours)
        references += words
        others += signs
        partners += _aligned_words(
            *([forms[0] for forms in side] for side in (words, _words(theirs)[0]))
        )
    firsts = [forms[0] for forms in references]
    if not any(WORD.search(unicodedata.normalize("NFKC", record.text)) for record in found.records):
        raise TextprepError(f"{found.name} has no Arabic text. Check it, and --buckwalter.")
    if not any(any(word.marks) for word in firsts):
        raise TextprepError(f"{right.name} has no vowel marks. Give the reference first.")
    score = DiacriticScore({name: Rates() for name in get_args(Convention)}, 0, 0, Counter())
    if right.has_ids != found.has_ids and None in partners:
        score.warnings.append(
            f"only {(right if right.has_ids else found).name} has ids, so the texts were compared "
            "in the order that they have. If the other has ids too, use --format or --id-column."
        )
    # Abandah et al. count numbers and punctuation as words, and digits as letters.
    score.rates["abandah"].words = len(others)
    score.rates["abandah"].letters = sum(len(other) for other in others if other.isdigit())
    for forms, partner, following in zip(references, partners, [*firsts[1:], None], strict=True):
        size, before_alef = len(forms[0].letters), bool(following and following.letters[0] == ALEF)
        score.unaligned += partner is None
        score.respelled += partner is not None and partner.letters != forms[0].letters
        for name, rates in score.rates.items():
            if not is_scored(name, forms[0]):
                continue
            wrong = [partner is None] * size
            if partner and partner.marks != forms[0].marks:
                compared = ((wrong_letters(name, f, partner.marks, before_alef), f) for f in forms)
                wrong, nearest = min(compared, key=lambda pair: sum(pair[0]))
                for i in compress(range(size), wrong) if name == "spoken" else ():
                    score.confusions[nearest.marks[i], partner.marks[i], i == size - 1] += 1
            rates.letters, rates.words, rates.last_letters = (
                rates.letters + size,
                rates.words + 1,
                rates.last_letters + 1,
            )
            if any(wrong):
                rates.wrong_words[sum(wrong), wrong[-1]] += 1
    return score
