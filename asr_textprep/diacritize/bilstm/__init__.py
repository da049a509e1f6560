"""The two-level BiLSTM: running it, choosing from its scores, and training it."""
