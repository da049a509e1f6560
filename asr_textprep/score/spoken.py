"""The preset ``spoken``: only what sounds different is an error.

Words are aligned as usual. Around each error, stretches that spell the same spoken words are then
found, and one side takes the other's spelling. So the reference keeps its count of words,
whichever system it is compared with.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import get_args

from asr_textprep.corpus.files import PathLike
from asr_textprep.corpus.formats.tables import as_tab_separated
from asr_textprep.corpus.records import Corpus
from asr_textprep.corpus.tags import LATIN_PREFIX, RESERVED, Tags
from asr_textprep.errors import TextprepError
from asr_textprep.normalize.cleaner import Cleaner
from asr_textprep.normalize.finders import needs_work
from asr_textprep.score.alignment import CORRECT, DELETION, INSERTION, Alignment
from asr_textprep.score.spellings import Match, ReadWord, Spellings, folded, has_dialect
from asr_textprep.script.dialect import DialectName
from asr_textprep.script.letters import ALEF, ALEF_HAMZA_ABOVE, ALEFS, FATHA, MEEM, NOON, YEH
from asr_textprep.script.tables import Interned
from asr_textprep.utterance import Utterance

Words = Callable[[str], list[str]]

# Some errors, and a right word on either side, which a joined spelling can take in.
_AROUND_ERRORS = re.compile(f"{CORRECT}?(?:[^{CORRECT}]{CORRECT}?){{1,16}}")
# "Uh" and "um", which transcribers spell at will and many recognisers never write. A lone alef
# with hamza is the letter's name, as in "vitamin A".
_HESITATION = re.compile(
    f"(?!{ALEF_HAMZA_ABOVE}$)[{ALEFS}]+|[{ALEFS}]{{2,}}{MEEM}+|[{ALEFS}]?{MEEM}{{3,}}"
)
# The dual that governs a noun, as in alfaa riyaal (2,000), looks like alfan (1,000) without marks.
_BOUND_DUAL = re.compile(f"(?<=..[^{NOON}]){FATHA}{ALEF}$")
_LONGEST_VARIANT = 8
_DIALECTS = [name for name in get_args(DialectName) if name != "msa"]


def _note_other_words(words: list[str], others: list[str]) -> None:
    """Fill in `ReadWord.in_dialects` wherever a dialect's reading of the text differs."""
    for edit, start, end, first, last in SequenceMatcher(None, words, others, False).get_opcodes():
        if start == end or first == last:  # both sides need a word, so take in a neighbour
            start, end, first, last = (
                (start - 1, end, first - 1, last) if start else (start, end + 1, first, last + 1)
            )
        if edit != "equal":
            word = words[start]
            words[start] = word = word if isinstance(word, ReadWord) else ReadWord(word)
            if (other := (end - start, others[first:last])) not in word.in_dialects:
                word.in_dialects += (other,)


class SpokenWords:
    """Text to `folded` words, with numbers and abbreviations read out, and no tags.

    No dialect is guessed: the words are standard, and carry every dialect's reading of a number.
    """

    def __init__(self, bare_words: Words, tags: Tags) -> None:
        self._bare_words, self._tags, self._cleaner = bare_words, tags, Cleaner(tags)
        # A line with a number is read once for each dialect, mostly to the same words.
        self._field_words = Interned(self._words)

    def _untagged(self, tag: re.Match[str]) -> str:
        return f" {tag[0][len(LATIN_PREFIX) :].lower()} " * tag[0].startswith(LATIN_PREFIX) or " "

    def _words(self, text: str) -> list[str]:
        words = self._bare_words(self._tags.pattern.sub(self._untagged, text))
        return [
            folded(word)
            for word in words
            if not (_HESITATION.fullmatch(word) or word in RESERVED or word in self._tags)
        ]

    def __call__(self, text: str) -> list[str]:
        if not needs_work(text):
            return self._words(text)
        words = self._read(text, "msa")
        if any(isinstance(word, ReadWord) for word in words):
            for dialect in _DIALECTS:
                _note_other_words(words, self._read(text, dialect))
        return words

    def _read(self, text: str, dialect: DialectName) -> list[str]:
        utterance = Utterance(text, text, dialect=dialect)
        self._cleaner.normalize([utterance], [])
        words: list[str] = []
        for field, (start, end) in zip(
            utterance.fields, utterance.spans(of_fields=True), strict=True
        ):
            typed = text[start:end]
            if any(map(str.isnumeric, typed)):
                said = _BOUND_DUAL.sub(YEH, field.text) if dialect == "msa" else field.text
                words += map(ReadWord, self._field_words[said])
            else:  # a loose letter is not joined on, since it can be a false start
                is_loose = typed.replace(" ", "") == field.text
                words += self._field_words[typed if is_loose else field.text]
        return words


def read_variants(file: Corpus | PathLike, words: Words) -> list[list[str]]:
    """Each line's spellings, which tabs or commas part, as `words` has them."""
    corpus = file if isinstance(file, Corpus) else Corpus(file, format="text")
    groups = []
    for record in corpus:
        line = as_tab_separated(record.text.replace("\N{ARABIC COMMA}", ","))
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        group = list(filter(None, map(words, line.split("\t"))))
        if len(group) < 2 or max(map(len, group)) > _LONGEST_VARIANT:
            raise TextprepError(
                f"{corpus.name}:{record.line}: give two or more spellings of up to "
                f"{_LONGEST_VARIANT} words, with tabs or commas between them."
            )
        groups.append(list(map(" ".join, group)))
    return groups


def _best_matches(matches: set[Match], firsts: int, seconds: int) -> list[Match]:
    """Those on the path with the fewest errors, and of such paths that with the most matches."""
    ending: dict[tuple[int, int], list[Match]] = {}
    for match in sorted(matches, key=lambda own: (own.first.start, own.second.start)):
        ending.setdefault((match.first.stop, match.second.stop), []).append(match)
    error = firsts + 1
    best: dict[tuple[int, int], tuple[int, list[Match]]] = {(0, 0): (0, [])}
    for i in range(firsts + 1):
        for j in range(seconds + 1):
            cells = ((i - 1, j - 1), (i - 1, j), (i, j - 1))
            paths = [(best[cell][0] + error, best[cell][1]) for cell in cells if cell in best]
            for match in ending.get((i, j), ()):
                cost, path = best[match.first.start, match.second.start]
                paths.append((cost - 1, [*path, match]))
            if paths:
                best[i, j] = min(paths, key=lambda path: path[0])
    return best[firsts, seconds][1]


def forgiven(spellings: Spellings, alignment: Alignment) -> Iterator[Match]:
    """In order, the stretches of the reference and the hypothesis that differ only in spelling."""
    first, second, edits = alignment.reference, alignment.hypothesis, alignment.edits
    is_dialect = has_dialect(first) or has_dialect(second)
    i = j = done = 0
    for around in _AROUND_ERRORS.finditer(edits):
        skipped, done = around.start() - done, around.end()
        i, j = i + skipped, j + skipped
        ours = first[i : i + len(around[0]) - around[0].count(INSERTION)]
        theirs = second[j : j + len(around[0]) - around[0].count(DELETION)]
        matches = spellings.matches(ours, theirs, is_dialect)

        def differs(match: Match, a: Sequence[str] = ours, b: Sequence[str] = theirs) -> bool:
            return [a[n] for n in match.first] != [b[n] for n in match.second]

        if any(map(differs, matches)):
            for a, b in filter(differs, _best_matches(matches, len(ours), len(theirs))):
                yield Match(range(i + a.start, i + a.stop), range(j + b.start, j + b.stop))
        i, j = i + len(ours), j + len(theirs)


def respelled(spellings: Spellings, alignment: Alignment) -> list[str]:
    """The hypothesis, with the reference's spelling wherever the two say the same."""
    words: list[str] = []
    done = 0
    for ours, theirs in forgiven(spellings, alignment):
        words += alignment.hypothesis[done : theirs.start]
        words += alignment.reference[ours.start : ours.stop]
        done = theirs.stop
    return [*words, *alignment.hypothesis[done:]]
