"""Numbers as the words that an educated speaker says, with the vowels that grammar gives them."""
