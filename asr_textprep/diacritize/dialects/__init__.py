"""The model that reads Egyptian, Levantine, Gulf and Moroccan words: phones, marks, proclitics."""
