"""What the folder of a layered model holds."""

from asr_textprep.corpus.folders import Kind

LAYERED = Kind("layered diacritizer", 1)
WORDS, MORPHEMES, CHARACTERS = LAYERS = "words.npz", "morphemes.npz", "characters.npz"
DATABASE = "morphology.db"
