"""The decomposer's model: an n-gram over proclitics and correctly spelled stems."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from asr_textprep.corpus.folders import open_model
from asr_textprep.models.kinds import DECOMPOSER
from asr_textprep.ngram import read_binary
from asr_textprep.script.clitics import Split, possible_splits
from asr_textprep.script.markers import MARKER
from asr_textprep.script.spelling import SKELETON

MODEL_FILE = "morphemes.npz"
# Tells al-tizam, "the tizam", from iltizam, "commitment".
_HAS_ARTICLE = "^"


class Parse(NamedTuple):
    """A word in standard spelling, and its proclitics."""

    letters: str
    split: Split

    @property
    def tokens(self) -> list[str]:
        """As the model counts it."""
        clitics = [letter + MARKER for letter in self.letters[: self.split.clitic_count]]
        return [*clitics, _stem_token(self.letters, self.split)]


def _stem_token(letters: str, split: Split) -> str:
    return _HAS_ARTICLE * bool(split.article) + split.stem(letters)


class Vocabulary:
    def __init__(self, folder: Path) -> None:
        open_model(folder, DECOMPOSER, [MODEL_FILE])
        self.ngrams = read_binary(folder / MODEL_FILE)
        self._stems: dict[str, list[str]] = {}
        skeletons = "\n".join(self.ngrams.words).translate(SKELETON).split("\n")
        for skeleton, stem in zip(skeletons, self.ngrams.words, strict=True):
            self._stems.setdefault(skeleton, []).append(stem)

    def parses(self, letters: str) -> Iterator[Parse]:
        """Each way to read `letters` as proclitics and a known stem, in any of its spellings."""
        for split in possible_splits(letters):
            count = split.clitic_count
            for stem in self._stems.get(_stem_token(letters, split).translate(SKELETON), ()):
                # li takes the article's first letters, so the stem is counted from its end.
                yield Parse(letters[:count] + stem[count - len(letters) :], split)
