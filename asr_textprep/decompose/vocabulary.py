"""The decomposer's model: an n-gram over proclitics and correctly spelled stems."""

from pathlib import Path

from asr_textprep.corpus.folders import open_model
from asr_textprep.models.kinds import DECOMPOSER
from asr_textprep.ngram import read_binary
from asr_textprep.script.clitics import Split, possible_splits
from asr_textprep.script.markers import MARKER
from asr_textprep.script.spelling import skeleton
from asr_textprep.utterance import Parse

MODEL_FILE = "morphemes.npz"
# Tells al-tizam, "the tizam", from iltizam, "commitment".
_HAS_ARTICLE = "^"


def _stem_token(letters: str, split: Split) -> str:
    return _HAS_ARTICLE + split.stem(letters) if split.article else split.stem(letters)


def model_tokens(parse: Parse) -> list[str]:
    """A parse as the model counts it: its marked proclitics and its stem."""
    clitics = [letter + MARKER for letter in parse.letters[: parse.split.clitic_count]]
    return [*clitics, _stem_token(*parse)]


class MorphemeModel:
    """The n-gram model, and its stems by their letters without hamza and dots."""

    def __init__(self, folder: Path) -> None:
        open_model(folder, DECOMPOSER, [MODEL_FILE])
        self.ngrams = read_binary(folder / MODEL_FILE)
        self._stems: dict[str, str] = {}
        words = self.ngrams.words
        for key, stem in zip(skeleton("\n".join(words)).split("\n"), words, strict=True):
            if self._stems.setdefault(key, stem) is not stem:
                self._stems[key] += f" {stem}"

    def log_prob(self, parse: Parse) -> float:
        """The log10 probability of a parse's stem, out of context."""
        (stem,) = self.ngrams.number([_stem_token(*parse)])
        return float(self.ngrams.log_probs.item(stem + 1))

    def spellings(self, letters: str, split: Split) -> list[Parse]:
        """`letters` with this split, in each known spelling of its stem."""
        count, stems = (
            split.clitic_count,
            self._stems.get(skeleton(_stem_token(letters, split)), ""),
        )
        # li takes the article's first letters, so the stem is counted from its end.
        return [Parse(letters[:count] + x[count - len(letters) :], split) for x in stems.split()]

    def parses(self, letters: str) -> list[Parse]:
        """Each way to read `letters` as proclitics and a known stem, in any of its spellings."""
        return [x for split in possible_splits(letters) for x in self.spellings(letters, split)]
