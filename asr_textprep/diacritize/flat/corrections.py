"""The paper's post-processing. Its sukun correction is a way of scoring, and is in `score`."""

from collections.abc import Iterable, Sequence

from rapidfuzz.distance import Levenshtein

from asr_textprep.diacritize.convention import agrees, implies_fatha
from asr_textprep.diacritize.flat.codes import Marked
from asr_textprep.script.letters import ALEF, ALEF_MAKSURA, DAMMA, FATHA, KASRA, WAW, strip_marks
from asr_textprep.script.words import Word, parse_word


def correct_letters(symbols: Sequence[int], output: Marked) -> list[str]:
    """A label for each input symbol: that of the output's letter in its place, right or not."""
    if len(output) == len(symbols):
        return [label for _, label in output]
    labels = [""] * len(symbols)
    for step in Levenshtein.opcodes(list(symbols), [symbol for symbol, _ in output]):
        if step.tag in ("equal", "replace"):
            own = output[step.dest_start : step.dest_end]
            labels[step.src_start : step.src_end] = [label for _, label in own]
    return labels


def correct_fathas(word: Word) -> Word:
    """Another short vowel before alef, alef maksura or teh marbuta becomes fatha.

    The paper has no exceptions. Here mi'a, bi-smi and the plural's waw keep their vowels.
    """
    letters, marks = word.letters, list(word.marks)
    for i, mark in enumerate(marks):
        rest = letters[i + 1 :]
        ends_in_a = rest == ALEF_MAKSURA or (rest == ALEF and letters[i] != WAW)
        if mark.endswith((DAMMA, KASRA)) and (ends_in_a or implies_fatha(word, i)):
            marks[i] = mark[:-1] + FATHA
    return Word(letters, tuple(marks))


class Dictionary:
    """The training text's vowelized forms, commonest first."""

    def __init__(self, forms: Iterable[str]) -> None:
        self._forms: dict[str, list[str]] = {}
        for form in forms:
            self._forms.setdefault(strip_marks(form), []).append(form)

    def correct(self, word: Word, typed: Word) -> Word:
        """The nearest listed form. A word that differs from one only on its last letter stays."""
        forms = [f for f in map(parse_word, self._forms.get(word.letters, ())) if agrees(typed, f)]
        if not forms or any(form.marks[:-1] == word.marks[:-1] for form in forms):
            return word
        return min(forms, key=lambda form: Levenshtein.distance(str(form), str(word)))
