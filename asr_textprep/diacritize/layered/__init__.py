"""The layered diacritizer of Al-Badrashiny et al.: word, morpheme and character n-grams."""
