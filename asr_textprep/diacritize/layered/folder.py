"""What the folder of a layered model holds."""

WORDS, MORPHEMES, CHARACTERS = LAYERS = "words.npz", "morphemes.npz", "characters.npz"
DATABASE = "morphology.db"
